//! Rewrites for a term of which only the sign is read.
//!
//! Each gives a term that is positive in the same places. That holds at zero too.

use rustc_hash::FxHashMap;

use super::terms::{Kind, Role, Side, Term, Terms};

/// A shared extremum is copied for each offset, so the terms may grow by only this factor.
const MOST_GROWTH: usize = 8;

type Rule = fn(&mut Terms, Term, f32, Term) -> Option<Term>;

pub(super) fn run(terms: &mut Terms, top: Term) -> Term {
    let mut signs = Signs {
        most_terms: (terms.len() + 8) * MOST_GROWTH,
        done: FxHashMap::default(),
    };
    signs.simplify(terms, top)
}

struct Signs {
    most_terms: usize,
    done: FxHashMap<Term, Term>,
}

impl Signs {
    fn simplify(&mut self, terms: &mut Terms, term: Term) -> Term {
        if let Some(&done) = self.done.get(&term) {
            return done;
        }
        let bounds = terms[term].bounds;
        let new = if bounds.low > 0.0 || bounds.high <= 0.0 {
            terms.constant(f32::from(bounds.low > 0.0))
        } else if let Some((side, arms)) = terms.as_extremum(term) {
            let arms = Vec::from_iter(arms.iter().map(|&arm| self.simplify(terms, arm)));
            without_constants(terms.at(term), side, arms)
        } else {
            let simpler = (terms.len() < self.most_terms).then(|| step(terms, term));
            (simpler.flatten()).map_or(term, |simpler| self.simplify(terms, simpler))
        };
        self.done.insert(term, new);
        new
    }
}

/// A constant arm decides the sign, or has no say in it.
fn without_constants(terms: &mut Terms, side: Side, mut arms: Vec<Term>) -> Term {
    let decides = |value: f32| (value > 0.0) == (side == Side::Max);
    let first = arms[0];
    if let Some(&arm) = (arms.iter()).find(|&&arm| terms.as_constant(arm).is_some_and(decides)) {
        return arm;
    }
    arms.retain(|&arm| terms.as_constant(arm).is_none());
    match arms.is_empty() {
        true => first,
        false => terms.extremum(side, arms),
    }
}

/// Reads `term` as `scale * part + rest`, for the first part that a rule applies to.
fn step(terms: &mut Terms, term: Term) -> Option<Term> {
    const MOST_PARTS: usize = 6;
    let (multiples, _) = terms.as_sum(term);
    if multiples.len() > MOST_PARTS {
        return None;
    }
    let rules: [Rule; 3] = [compare_arms, square_both_sides, multiply_by_divisor];
    rules.into_iter().find_map(|rule| {
        multiples.iter().rev().find_map(|&(part, scale)| {
            let is_open = matches!(terms.kind(part), Kind::Extremum(..) | Kind::Call(..));
            let rest = is_open.then(|| terms.at(term).without(term, part))?;
            rule(terms, part, scale.0, rest)
        })
    })
}

/// `min(a, b) + r` is `min(a + r, b + r)`.
fn compare_arms(terms: &mut Terms, part: Term, scale: f32, rest: Term) -> Option<Term> {
    terms.as_extremum(part)?;
    let is_plain = |term| terms.as_extremum(term).is_none();
    let is_only = terms.as_sum(rest).0.iter().all(|it| is_plain(it.0));
    is_only.then(|| terms.spread(part, scale, rest))
}

/// `sqrt(q) > r` is `q > r²` where `r` is positive, and `q > r` elsewhere.
fn square_both_sides(terms: &mut Terms, part: Term, scale: f32, rest: Term) -> Option<Term> {
    let Kind::Call(_, Role::Root, arguments) = terms.kind(part).clone() else {
        return None;
    };
    let radius = terms.scaled(rest, -1.0 / scale);
    // A tiny radius must still be above a root of 0 once it is squared.
    let may_tie = scale < 0.0 && terms[arguments[0]].bounds.low <= 0.0;
    let square = terms.unrooted(radius, if may_tie { f32::MIN_POSITIVE } else { 0.0 });
    let sign = scale.signum();
    Some(terms.sum([(arguments[0], sign), (square, -sign)], 0.0))
}

/// `a / b + r` has the sign of `a + r * b`.
fn multiply_by_divisor(terms: &mut Terms, part: Term, scale: f32, rest: Term) -> Option<Term> {
    let Kind::Call(_, Role::Quotient, arguments) = terms.kind(part).clone() else {
        return None;
    };
    let product = terms.product(rest, arguments[1]);
    Some(terms.add(arguments[0], scale, product))
}
