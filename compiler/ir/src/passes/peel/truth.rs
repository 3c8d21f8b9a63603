//! Truth values that exist only as the guards behind them.

use std::ops::Not;

use crate::op::{Fma, Id, Op};
use crate::passes::rules::{Guarded, Rewriter};

/// `guard > 0`, or the opposite.
#[derive(Clone, Copy)]
pub(super) struct Test {
    pub guard: Id,
    pub holds: bool,
}

impl Test {
    pub fn positive(guard: Id) -> Self {
        Self { guard, holds: true }
    }

    pub fn select(self, then: Id, otherwise: Id) -> Op {
        match self.holds {
            true => Op::select(then, otherwise, self.guard),
            false => Op::select(otherwise, then, self.guard),
        }
    }
}

impl Not for Test {
    type Output = Self;

    fn not(self) -> Self {
        let holds = !self.holds;
        Self { holds, ..self }
    }
}

/// `guard > 0 ? then : otherwise`. A constant is one too, with equal arms.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub guard: Id,
    pub then: f32,
    pub otherwise: f32,
}

impl Choice {
    /// `id` as a choice, directly or through one operation.
    pub fn of(r: &Rewriter, id: Id) -> Option<Self> {
        Self::plain(r, id).or_else(|| Self::through(r, r.op(id)))
    }

    fn plain(r: &Rewriter, id: Id) -> Option<Self> {
        let (then, otherwise, guard) = r.op(id).as_select().unwrap_or((id, id, Id::ONE));
        Some(Self {
            guard,
            then: r.number(then)?,
            otherwise: r.number(otherwise)?,
        })
    }

    /// The results of `op`, if it reads nothing but one choice.
    pub fn through(r: &Rewriter, op: Op) -> Option<Self> {
        let [only] = *op.reads() else {
            return None;
        };
        let inner = Self::plain(r, Id::of_node(only))?;
        let at = |value| op.evaluate(|id| id.node().map_or(r.number(id), |_| Some(value)));
        Some(Self {
            guard: inner.guard,
            then: at(inner.then)?,
            otherwise: at(inner.otherwise)?,
        })
    }

    /// The test for the value having some property.
    pub fn test(self, property: impl Fn(f32) -> bool) -> Test {
        match (property(self.then), property(self.otherwise)) {
            (true, true) => Test::positive(Id::ONE),
            (false, false) => Test::positive(Id::ZERO),
            (holds, _) => Test {
                guard: self.guard,
                holds,
            },
        }
    }
}

/// Each case is one instruction, which overwrites one of the two guards.
pub(super) fn and(r: &mut Rewriter, left: Test, right: Test) -> Test {
    let known = |test: Test| r.number(test.guard).map(|k| (k > 0.0) == test.holds);
    match (known(left), known(right)) {
        (Some(true), _) | (_, Some(false)) => return right,
        (Some(false), _) | (_, Some(true)) => return left,
        (None, None) => {}
    }
    let (a, b) = (left.guard, right.guard);
    let unless = |guard, fallback| Guarded::new(Fma::negation(guard), fallback, guard).op();
    let is_either = |op: Op| op.as_select().is_some_and(|(then, _, guard)| then == guard);
    let (op, holds) = match (left.holds, right.holds) {
        // Down a chain of exits, "still going" lets each step overwrite the results in place,
        // which is worth turning the guard over once.
        (false, false) if r.is_shared && is_either(r.op(a)) => {
            (unless(b, r.push(unless(a, Id::ONE))), true)
        }
        (true, true) => (Op::select(b, a, a), true),
        (true, false) => (unless(b, a), true),
        (false, true) => (unless(a, b), true),
        (false, false) => (Op::select(b, a, b), false),
    };
    let guard = r.push(op);
    Test { guard, holds }
}
