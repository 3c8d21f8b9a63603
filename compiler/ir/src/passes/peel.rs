//! Guard peeling.
//!
//! A truth value costs instructions to make, but the guard behind it is free. This pass tests the
//! guard itself wherever a choice between two constants is tested, and combines the guards of
//! `&&`, `||` and nested selects directly. A NaN guard is false, so a negated guard swaps the arms
//! and never flips its sign. Keeps every value.

use std::ops::Not;

use super::fold;
use crate::graph::{Graph, Node};
use crate::op::{Fma, Id, Op};
use crate::origin::Origin;

/// `guard > 0`, or the opposite.
#[derive(Clone, Copy)]
struct Test {
    guard: Id,
    holds: bool,
}

impl Test {
    fn positive(guard: Id) -> Self {
        Self { guard, holds: true }
    }

    fn select(self, then: Id, otherwise: Id) -> Op {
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
struct Choice {
    guard: Id,
    then: f32,
    otherwise: f32,
}

impl Choice {
    /// The test for the value having some property.
    fn test(self, property: impl Fn(f32) -> bool) -> Test {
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

struct Peeler<'g> {
    graph: &'g mut Graph,
    origin: Origin,
    /// Whether several operations read the one at hand.
    is_shared: bool,
}

pub(crate) fn run(old: &Graph) -> Graph {
    let readers = old.readers();
    let is_lone = |id: Id| id.node().is_some_and(|index| readers[index] == 1);
    old.rebuild(old.needed(&readers), |graph, index, node| {
        let before = old.nodes[index].op;
        let origin = node.origin;
        let mut peeler = Peeler {
            graph,
            origin,
            is_shared: readers[index] > 1,
        };
        let op = match (node.op, before.as_select()) {
            (Op::Fmag { .. }, Some((then, otherwise, _))) => {
                peeler.guarded(node.op, &[then, otherwise].map(is_lone))
            }
            (Op::Fmag { .. }, None) => peeler.guarded(node.op, &[false; 2]),
            (op, _) if before.operands().any(is_lone) => peeler.absorb(op).unwrap_or(op),
            (op, _) => op,
        };
        let loose = node.loose && op == node.op;
        fold::push_node(graph, Node { op, loose, origin })
    })
}

impl Peeler<'_> {
    /// `lone_arms` tells whether nothing else reads the true and the false arm.
    fn guarded(&mut self, op: Op, lone_arms: &[bool; 2]) -> Op {
        let Op::Fmag {
            value,
            fallback,
            guard,
        } = op
        else {
            return op;
        };
        let test = match self.choice(guard) {
            Some(choice) => choice.test(|value| value > 0.0),
            None => Test::positive(self.cheaper_inequality(guard).unwrap_or(guard)),
        };
        let Some(then) = value.copied() else {
            return match test.holds {
                true => Op::Fmag {
                    value,
                    fallback,
                    guard: test.guard,
                },
                false => test.select(self.push(Op::Fma(value)), fallback),
            };
        };
        self.join_choices(test, then, fallback)
            .or_else(|| {
                self.join_nested(test, then, fallback)
                    .filter(|_| lone_arms[0])
            })
            .or_else(|| {
                self.join_nested(!test, fallback, then)
                    .filter(|_| lone_arms[1])
            })
            .unwrap_or(test.select(then, fallback))
    }

    /// Arithmetic on a choice between constants is a choice between its results.
    fn absorb(&mut self, op: Op) -> Option<Op> {
        let choice = self.choice_through(op)?;
        let [then, otherwise] = [choice.then, choice.otherwise].map(|k| self.constant(k));
        Some(Op::select(then, otherwise, choice.guard))
    }

    fn choice(&self, id: Id) -> Option<Choice> {
        self.plain_choice(id)
            .or_else(|| self.choice_through(self.graph.op(id)))
    }

    fn plain_choice(&self, id: Id) -> Option<Choice> {
        let (then, otherwise, guard) = self.graph.op(id).as_select().unwrap_or((id, id, Id::ONE));
        Some(Choice {
            guard,
            then: self.graph.constant(then)?,
            otherwise: self.graph.constant(otherwise)?,
        })
    }

    fn choice_through(&self, op: Op) -> Option<Choice> {
        let [only] = *op.reads() else {
            return None;
        };
        let inner = self.plain_choice(Id::of_node(only))?;
        let at = |value| op.evaluate(|id| Some(self.graph.constant(id).unwrap_or(value)));
        Some(Choice {
            guard: inner.guard,
            then: at(inner.then)?,
            otherwise: at(inner.otherwise)?,
        })
    }

    /// One choice for a select whose arms have only two values between them.
    fn join_choices(&mut self, test: Test, then: Id, otherwise: Id) -> Option<Op> {
        let (then, otherwise) = (self.choice(then)?, self.choice(otherwise)?);
        let values = [
            then.then,
            then.otherwise,
            otherwise.then,
            otherwise.otherwise,
        ];
        let first = values[0];
        let second = values.into_iter().find(|&value| value != first)?;
        if values
            .iter()
            .any(|&value| value != first && value != second)
        {
            return None;
        }
        let [then, otherwise] = [then, otherwise].map(|arm| arm.test(|value| value == first));
        let is_first = match (then.guard, otherwise.guard) {
            (_, Id::ZERO) => self.and(test, then),
            (_, Id::ONE) => !self.and(test, !then),
            (Id::ZERO, _) => self.and(!test, otherwise),
            (Id::ONE, _) => !self.and(!test, !otherwise),
            _ if then.holds == otherwise.holds => Test {
                guard: self.push(test.select(then.guard, otherwise.guard)),
                holds: then.holds,
            },
            _ => return None,
        };
        Some(is_first.select(self.constant(first), self.constant(second)))
    }

    /// `a ? (b ? x : y) : y` is `a && b ? x : y`, and needs no second copy of `y`.
    fn join_nested(&mut self, outer: Test, inner: Id, shared: Id) -> Option<Op> {
        let (then, otherwise, guard) = self.graph.op(inner).as_select()?;
        let (value, inner) = match shared {
            _ if shared == otherwise => (then, Test::positive(guard)),
            _ if shared == then => (otherwise, !Test::positive(guard)),
            _ => return None,
        };
        Some(self.and(outer, inner).select(value, shared))
    }

    /// Each case is one instruction, which overwrites one of the two guards.
    fn and(&mut self, left: Test, right: Test) -> Test {
        let known = |test: Test| {
            self.graph
                .constant(test.guard)
                .map(|k| (k > 0.0) == test.holds)
        };
        match (known(left), known(right)) {
            (Some(true), _) | (_, Some(false)) => return right,
            (Some(false), _) | (_, Some(true)) => return left,
            (None, None) => {}
        }
        let (l, r) = (left.guard, right.guard);
        let unless = |guard: Id, fallback: Id| Op::Fmag {
            value: Fma::negation(guard),
            fallback,
            guard,
        };
        let is_either = |op: Op| op.as_select().is_some_and(|(then, _, guard)| then == guard);
        let (op, holds) = match (left.holds, right.holds) {
            // Down a chain of exits, "still going" lets each step overwrite the results in place,
            // which is worth turning the guard over once.
            (false, false) if self.is_shared && is_either(self.graph.op(l)) => {
                (unless(r, self.push(unless(l, Id::ONE))), true)
            }
            (true, true) => (Op::select(r, l, l), true),
            (true, false) => (unless(r, l), true),
            (false, true) => (unless(l, r), true),
            (false, false) => (Op::select(r, l, r), false),
        };
        let guard = self.push(op);
        Test { guard, holds }
    }

    /// `|x - k| > 0` is `(x - k)² > 0`, unless `k` is so small that the square can underflow.
    fn cheaper_inequality(&mut self, guard: Id) -> Option<Id> {
        let Op::Abs(difference) = self.graph.op(guard) else {
            return None;
        };
        let Fma { b, c, .. } = self.graph.op(difference).as_fma()?;
        let is_safe = matches!(b, Id::ONE | Id::MINUS_ONE) && self.graph.constant(c)?.abs() > 1e-10;
        is_safe.then(|| self.push(Op::Fma(Fma::product(difference, difference))))
    }

    fn constant(&mut self, value: f32) -> Id {
        self.graph.constants.intern(value)
    }

    fn push(&mut self, op: Op) -> Id {
        fold::push(self.graph, op, self.origin)
    }
}
