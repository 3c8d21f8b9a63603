//! Chains of differences: `max(n, l)` is `l + relu(n - l)`.
//!
//! If `l` is affine, `- l` moves into the leaves of `n`, and an arm takes two instructions in place
//! of three. That rounds where `max` did not, by a unit in the last place of the largest arm. So it
//! is kept to arms of like size, in values that cross zero and so have absolute errors anyway.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::super::terms::{Side, Term, Terms};
use super::Writer;
use crate::op::{Fma, Id};

/// The most that one arm of a chain can be larger than another.
const MOST_SIZE_RATIO: f32 = 16.0;

const MOST_LINKS: usize = 32;

/// A sum such as `x + y` is mostly in a register already.
const SHARED_SUM: f32 = 1.2;

pub(super) struct Chains {
    /// For each term, how many others read it. A shared extremum is computed as it is.
    readers: Vec<u32>,
    /// By an extremum and what is added to it.
    plans: FxHashMap<(Term, Term), Rc<Plan>>,
}

#[derive(Default)]
struct Plan {
    length: f32,
    links: Vec<Term>,
    others: Vec<Term>,
    /// Whether the other arms start the chain, or are compared with its end.
    starts_with_others: bool,
}

impl Chains {
    pub fn new(terms: &Terms, top: Term) -> Self {
        let mut readers = vec![0; terms.len()];
        for child in terms
            .below(top)
            .into_iter()
            .flat_map(|it| terms.children(it))
        {
            readers[child.index()] += 1;
        }
        Self {
            readers,
            plans: FxHashMap::default(),
        }
    }

    fn is_open(&self, terms: &Terms, term: Term) -> bool {
        terms.as_extremum(term).is_some() && self.readers.get(term.index()) == Some(&1)
    }

    /// The instructions for `term + shift`, but for those that no chain changes.
    fn length(&mut self, terms: &mut Terms, term: Term, shift: Term) -> f32 {
        if self.is_open(terms, term) {
            return self.plan(terms, term, shift).length;
        }
        sum_length(terms, term, 1.0, shift)
    }

    fn group_length(&mut self, terms: &mut Terms, arms: &[Term], shift: Term) -> f32 {
        let lengths = arms.iter().map(|&arm| self.length(terms, arm, shift) + 2.0);
        lengths.sum::<f32>() - 2.0
    }

    fn plan(&mut self, terms: &mut Terms, term: Term, shift: Term) -> Rc<Plan> {
        if let Some(known) = self.plans.get(&(term, shift)) {
            return known.clone();
        }
        let arms = Vec::from_iter(terms.children(term));
        let mut best = Plan {
            length: self.group_length(terms, &arms, shift),
            others: arms.clone(),
            ..Plan::default()
        };
        let (mut links, others, most) = links(terms, &arms);
        let others_fit = others.iter().all(|&it| terms[it].bounds.size() <= most);
        let pairs = links.iter().zip(links.iter().cycle().skip(1));
        let gaps = Vec::from_iter(pairs.map(|(&a, &b)| sum_length(terms, a, -1.0, b) + 1.0));
        let (ring, beside) = (
            gaps.iter().sum::<f32>(),
            self.group_length(terms, &others, shift),
        );
        // The ring of links is cut at one gap, and followed either way.
        for gap in gaps {
            links.rotate_left(1);
            for _ in 0..2 {
                links.reverse();
                let own = ring - gap + sum_length(terms, links[links.len() - 1], 1.0, shift);
                let minus_first = terms.scaled(links[0], -1.0);
                let within = (others_fit && !others.is_empty())
                    .then(|| self.group_length(terms, &others, minus_first) + 1.0)
                    .filter(|&within| within < beside + 2.0);
                let length = own + within.unwrap_or(beside + 2.0);
                if length < best.length {
                    best = Plan {
                        length,
                        links: links.clone(),
                        others: others.clone(),
                        starts_with_others: within.is_some(),
                    };
                }
            }
        }
        let best = Rc::new(best);
        self.plans.insert((term, shift), best.clone());
        best
    }
}

/// The affine arms by direction, the other arms, and the largest size that a chain can take in.
fn links(terms: &Terms, arms: &[Term]) -> (Vec<Term>, Vec<Term>, f32) {
    let size = |arm: Term| terms[arm].bounds.size();
    let is_line = |arm: Term| terms.is_affine(arm) && !terms[arm].is_uniform;
    let lines = arms.iter().copied().filter(|&arm| is_line(arm));
    let most = (lines.map(size).fold(f32::INFINITY, f32::min) * MOST_SIZE_RATIO).min(1e30);
    let (mut links, mut others): (Vec<_>, Vec<_>) = arms
        .iter()
        .partition(|&&arm| is_line(arm) && size(arm) <= most);
    links.sort_by_cached_key(|&arm| Vec::from_iter(terms.as_sum(arm).0.iter().map(|it| it.0)));
    others.extend(links.drain(links.len().min(MOST_LINKS)..));
    (links, others, most)
}

/// The instructions for `scale * term + rest`, given its parts.
fn sum_length(terms: &mut Terms, term: Term, scale: f32, rest: Term) -> f32 {
    let sum = terms.at(term).add(term, scale, rest);
    let (multiples, constant) = terms.as_sum(sum);
    match *multiples {
        [(_, scale)] if scale.0 == 1.0 && constant == 0.0 => 0.0,
        [(_, a), (_, b)] if a.0.abs() == b.0.abs() && terms.is_affine(sum) => SHARED_SUM,
        _ => multiples.len().max(1) as f32,
    }
}

impl Writer<'_> {
    /// An extremum by chains, where they are allowed.
    pub(super) fn chained(&mut self, term: Term) -> Option<Id> {
        let applies = self.chains.is_some() && self.terms[term].bounds.has_both_signs();
        let zero = applies.then(|| self.terms.constant(0.0))?;
        self.follow(term, zero, 1.0)
    }

    /// `sign * (term + shift)`.
    fn shifted(&mut self, term: Term, shift: Term, sign: f32) -> Id {
        let is_open = self
            .chains
            .as_ref()
            .is_some_and(|it| it.is_open(self.terms, term));
        let followed = is_open.then(|| self.follow(term, shift, sign)).flatten();
        followed.unwrap_or_else(|| {
            let sum = self.terms.at(term).sum([(term, sign), (shift, sign)], 0.0);
            self.value(sum)
        })
    }

    fn follow(&mut self, term: Term, shift: Term, sign: f32) -> Option<Id> {
        let (side, _) = self.terms.as_extremum(term)?;
        let plan = self.chains.as_mut()?.plan(self.terms, term, shift);
        let others = |writer: &mut Self, shift: Term, sign: f32| {
            let value = |writer: &mut Self, arm| writer.shifted(arm, shift, sign);
            writer.extremum(side.scaled(sign), &plan.others, term, value)
        };
        let up = side.sign();
        // How far the arms so far win over the next link, where that is positive.
        let (mut lead, mut beside) = (None, None);
        if plan.starts_with_others {
            let minus_first = self.terms.scaled(plan.links[0], -1.0);
            lead = Some(others(self, minus_first, up));
        } else if !plan.others.is_empty() {
            beside = Some(others(self, shift, sign));
        }
        for (position, &link) in plan.links.iter().enumerate() {
            let (parts, gain) = match plan.links.get(position + 1) {
                Some(&next) => ([(link, up), (next, -up)], 1.0),
                None => ([(link, sign), (shift, sign)], up * sign),
            };
            let own = self.terms.at(link).sum(parts, 0.0);
            let (own, gain) = (self.value(own), self.number(gain));
            lead = Some(lead.map_or(own, |lead| {
                self.push_guarded(Fma::new(lead, gain, own), own, lead, term)
            }));
        }
        let join = |a, b| self.push(Side::op(side.scaled(sign), a, b), term);
        beside.into_iter().chain(lead).reduce(join)
    }
}
