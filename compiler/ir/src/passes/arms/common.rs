//! Takes out the arms that several arms have in common. Keeps every value.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::terms::{Side, Term, Terms};

/// How often what is left of a group is searched again.
const MOST_ROUNDS: usize = 8;

/// `min(max(a, b), max(a, c))` is `max(a, min(b, c))`, and `min(a, max(a, b))` is `a`.
pub(super) fn rule(terms: &mut Terms, side: Side, arms: &[Term]) -> Term {
    factor(terms, side, arms, MOST_ROUNDS)
}

fn factor(terms: &mut Terms, side: Side, arms: &[Term], rounds: usize) -> Term {
    let origin = terms.origin;
    let mut sets = Sets::new(terms, side.dual(), arms);
    let shared = sets
        .holders
        .iter()
        .filter(|it| it.1.len() > 1 && rounds > 0);
    let mut queue = BinaryHeap::from_iter(shared.map(|(&it, _)| (sets.saving(it), Reverse(it))));
    let mut new = Vec::new();
    while let Some((promised, Reverse(member))) = queue.pop() {
        let saving = sets.saving(member);
        if saving == 0 || saving < promised {
            queue.extend((saving > 0).then_some((saving, Reverse(member))));
            continue;
        }
        let (group, mut common) = sets.group(member);
        let rests = group.iter().map(|&index| {
            sets.is_taken[index] = true;
            let rest = sets.sets[index].iter().copied();
            let rest = Vec::from_iter(rest.filter(|it| common.binary_search(it).is_err()));
            (!rest.is_empty()).then(|| terms.at(arms[index]).extremum(side.dual(), rest))
        });
        let rests = Vec::from_iter(rests);
        terms.origin = origin;
        if let Some(rests) = rests.into_iter().collect::<Option<Vec<_>>>() {
            let rest = terms.extremum(side, rests);
            common.push(factor(terms, side, &terms.arms(rest, side), rounds - 1));
        }
        new.push(terms.at(arms[group[0]]).extremum(side.dual(), common));
    }
    let left = arms.iter().zip(&sets.is_taken).filter(|it| !it.1);
    terms.origin = origin;
    terms.extremum(side, left.map(|it| *it.0).chain(new))
}

/// Each arm as the sorted set of its own arms.
struct Sets {
    sets: Vec<Rc<[Term]>>,
    is_taken: Vec<bool>,
    holders: FxHashMap<Term, Vec<usize>>,
}

impl Sets {
    fn new(terms: &Terms, inner: Side, arms: &[Term]) -> Self {
        let sets = Vec::from_iter(arms.iter().map(|&arm| terms.arms(arm, inner)));
        let mut holders = FxHashMap::<Term, Vec<usize>>::default();
        for (index, set) in sets.iter().enumerate() {
            (set.iter()).for_each(|&member| holders.entry(member).or_default().push(index));
        }
        Self {
            is_taken: vec![false; sets.len()],
            sets,
            holders,
        }
    }

    /// The sets that are left with this member, and all that they have in common.
    fn group(&self, member: Term) -> (Vec<usize>, Vec<Term>) {
        let holders = self.holders[&member].iter().copied();
        let group = Vec::from_iter(holders.filter(|&index| !self.is_taken[index]));
        let first = group.first().map_or(&[][..], |&index| &self.sets[index]);
        let is_common = |it: &Term| (group.iter()).all(|&i| self.sets[i].binary_search(it).is_ok());
        let common = first.iter().copied().filter(is_common).collect();
        (group, common)
    }

    fn saving(&self, member: Term) -> usize {
        let (group, common) = self.group(member);
        group.len().saturating_sub(1) * common.len()
    }
}
