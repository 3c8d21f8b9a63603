//! Writes a term of which only the sign is read: `min` is `and`, and `max` is `or`.
//!
//! An `and` with a leaf is the leaf's own instruction, guarded by its destination.

use super::super::terms::{Side, Term};
use super::Writer;
use crate::op::{Fma, Id, Op};

/// `guard > 0`, or the opposite.
#[derive(Clone, Copy)]
pub(super) struct Test {
    guard: Id,
    holds: bool,
}

impl Test {
    /// Itself for `Min`, and its opposite for `Max`, which makes an `or` an `and`.
    fn seen_from(self, side: Side) -> Self {
        let holds = self.holds == (side == Side::Min);
        Self { holds, ..self }
    }
}

impl Writer<'_> {
    /// A value that is positive where `term` is.
    pub(super) fn guard(&mut self, term: Term) -> Id {
        let Test { guard, holds } = self.test(term);
        let opposite = Op::select(Id::ZERO, Id::ONE, guard);
        // `peel` turns the opposite into swapped arms.
        let length = self.draft.length;
        let result = if holds {
            guard
        } else {
            self.push(opposite, term)
        };
        self.draft.length = length;
        result
    }

    fn test(&mut self, term: Term) -> Test {
        let Some((side, arms)) = self.terms.as_extremum(term) else {
            let guard = self.value(term);
            return Test { guard, holds: true };
        };
        if let Some(&known) = self.tests.get(&term) {
            return known;
        }
        let mut arms = self.in_order(&arms);
        // What is subtracted from a sum of squares needs that sum, which others can then read.
        arms.chunk_by_mut(|&a, &b| self.terms[a].weight == self.terms[b].weight)
            .for_each(|alike| alike.sort_by_key(|&it| self.starts_positive(it)));
        let mut all: Option<Test> = None;
        for arm in arms {
            let leaf = self.leaf(arm, side);
            all = Some(match (all, leaf) {
                (Some(Test { guard, holds: true }), Some(leaf)) => Test {
                    guard: self.push_guarded(leaf, guard, guard, arm),
                    holds: true,
                },
                _ => {
                    let next = match leaf {
                        Some(leaf) => Test {
                            guard: self.push(Op::Fma(leaf), arm),
                            holds: true,
                        },
                        None => self.test(arm).seen_from(side),
                    };
                    all.map_or(next, |all| self.and(all, next, term))
                }
            });
        }
        let test = all.expect("an extremum has arms").seen_from(side);
        self.tests.insert(term, test);
        test
    }

    fn starts_positive(&self, term: Term) -> bool {
        (self.terms.as_sum(term).0.first()).is_none_or(|it| it.1.0 > 0.0)
    }

    /// The instruction that is positive where a leaf does not settle an extremum of that side.
    fn leaf(&mut self, arm: Term, side: Side) -> Option<Fma> {
        if self.terms.as_extremum(arm).is_some() {
            return None;
        }
        if side == Side::Min {
            return Some(self.last_step(arm));
        }
        // `-v > 0` is not the opposite of `v > 0` at zero or for a NaN. So this takes a finite
        // `v` whose last step adds a number, and moves that number on by one place.
        let (multiples, _) = self.terms.as_sum(arm);
        let negated = self.terms.at(arm).scaled(arm, -1.0);
        let is_line = multiples.len() == 1 && !self.is_product(multiples[0].0);
        let ends_in_number = is_line || self.base(negated).is_some();
        if !self.style.is_loose || !self.terms[arm].bounds.is_finite() || !ends_in_number {
            return None;
        }
        let Fma { a, b, c } = self.last_step(negated);
        let moved = match self.draft.constants.get(c)? {
            0.0 => f32::MIN_POSITIVE,
            number => number.next_up(),
        };
        Some(Fma::new(a, b, self.number(moved)))
    }

    /// Each case is one instruction, which overwrites one of the two guards.
    fn and(&mut self, left: Test, right: Test, source: Term) -> Test {
        let (a, b) = (left.guard, right.guard);
        let guard = match (left.holds, right.holds) {
            (true, true) => self.push(Op::select(b, a, a), source),
            (true, false) => self.push_guarded(Fma::negation(b), a, b, source),
            (false, true) => self.push_guarded(Fma::negation(a), b, a, source),
            (false, false) => self.push(Op::select(b, a, b), source),
        };
        let holds = left.holds || right.holds;
        Test { guard, holds }
    }
}
