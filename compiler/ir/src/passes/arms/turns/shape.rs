//! An arm with its affine parts blanked, which is what the arms of a slot have in common.

use rustc_hash::FxHashMap;

use super::super::terms::{Kind, Side, Term, Terms};

/// The slot whose parameters are the blanks.
const BLANK: usize = usize::MAX;

/// An arm as the maximum of a body and some affine edges.
pub(super) struct Shape {
    pub body: Option<Term>,
    /// What stood in the blanks of the body.
    pub parameters: Vec<Term>,
    pub edges: Vec<Term>,
}

#[derive(Default)]
pub(super) struct Shapes {
    keys: FxHashMap<Term, (u64, u64)>,
    parameters: Vec<Term>,
    blanked: FxHashMap<Term, Term>,
}

impl Shapes {
    pub fn of(&mut self, terms: &mut Terms, arm: Term) -> Shape {
        let arms = terms.arms(arm, Side::Max);
        let (edges, rest): (Vec<_>, Vec<_>) = arms.iter().partition(|&&it| terms.is_affine(it));
        let rest = (!rest.is_empty()).then(|| terms.at(arm).extremum(Side::Max, rest));
        self.blanked.clear();
        Shape {
            body: rest.map(|rest| self.blank(terms, rest)),
            parameters: std::mem::take(&mut self.parameters),
            edges,
        }
    }

    fn blank(&mut self, terms: &mut Terms, term: Term) -> Term {
        if terms.is_affine(term) {
            self.parameters.push(term);
            return terms.parameter(BLANK, self.parameters.len() - 1, &[]);
        }
        if let Some(&known) = self.blanked.get(&term) {
            return known;
        }
        // Blanks are numbered as they are met, so terms that commute are met in a fixed order.
        let blanked = match terms.kind(term).clone() {
            Kind::Extremum(side, arms) => {
                let mut arms = arms.to_vec();
                arms.sort_by_key(|&arm| self.key(terms, arm));
                let arms = Vec::from_iter(arms.into_iter().map(|arm| self.blank(terms, arm)));
                terms.at(term).extremum(side, arms)
            }
            Kind::Sum(multiples, constant) => {
                let multiples = multiples.iter().map(|&(part, scale)| (part, scale.0));
                let (affine, mut parts): (Vec<_>, Vec<_>) =
                    multiples.partition(|it| terms.is_affine(it.0));
                parts.sort_by_key(|&(part, scale)| (scale.to_bits(), self.key(terms, part)));
                parts.push((terms.at(term).sum(affine, constant.0), 1.0));
                (parts.iter_mut()).for_each(|it| it.0 = self.blank(terms, it.0));
                terms.at(term).sum(parts, 0.0)
            }
            _ => terms.map(term, |terms, child| self.blank(terms, child)),
        };
        self.blanked.insert(term, blanked);
        blanked
    }

    /// Hashes of the term's structure, and of the directions of its affine parts.
    fn key(&mut self, terms: &Terms, term: Term) -> (u64, u64) {
        if let Some(&known) = self.keys.get(&term) {
            return known;
        }
        let (mut structure, mut directions) = (0_u64, 0_u64);
        let (multiples, _) = terms.as_sum(term);
        for &(part, scale) in multiples.iter() {
            let sign = u64::from(scale.0 > 0.0);
            if terms.is_affine(part) {
                directions = directions.wrapping_add(hash(part.index() as u64, sign));
                continue;
            }
            let kind = match terms.kind(part) {
                Kind::Extremum(side, _) => *side as u64,
                Kind::Call(..) => 2,
                Kind::Product(..) => 3,
                _ => 4,
            };
            for child in terms.children(part) {
                let (inner, slopes) = self.key(terms, child);
                structure = structure.wrapping_add(hash(inner, 2 * kind + sign + 1));
                directions = directions.wrapping_add(slopes);
            }
        }
        self.keys.insert(term, (structure, directions));
        (structure, directions)
    }
}

/// The same on every platform, since the code depends on it.
fn hash(a: u64, b: u64) -> u64 {
    let mix = |it: u64| it.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    mix(mix(!a) ^ b)
}

/// A body with `values` in its blanks.
pub(super) fn fill(
    terms: &mut Terms,
    body: Term,
    values: &[Term],
    done: &mut FxHashMap<Term, Term>,
) -> Term {
    let filled = match (terms.kind(body), done.get(&body)) {
        (_, Some(&known)) => known,
        (Kind::Parameter(BLANK, index), _) => values[*index],
        _ => terms.map(body, |terms, child| fill(terms, child, values, done)),
    };
    done.insert(body, filled);
    filled
}
