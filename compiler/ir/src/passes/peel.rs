//! Guard peeling.
//!
//! A truth value costs instructions to make, but the guard behind it is free. This pass tests the
//! guard itself wherever a choice between two constants is tested, and combines the guards of
//! `&&`, `||` and nested selects directly. A NaN guard is false, so a negated guard swaps the arms
//! and never flips its sign. Keeps every value.

mod truth;

use self::truth::{Choice, Test, and};
use super::fold;
use super::rules::{self, Guarded, Rewriter};
use crate::graph::{Graph, Node};
use crate::op::{Fma, Id, Op};

/// `test ? then : otherwise`.
type Select = (Test, Id, Id);

pub(crate) fn run(graph: &Graph) -> Graph {
    rules::rewrite(graph, |r, node| {
        let op = match Guarded::of(node.op) {
            Some(it) => guarded(r, it),
            None => compute_in_arms(r, node.op).unwrap_or(node.op),
        };
        let loose = node.loose && op == node.op;
        fold::push_node(r.graph, Node { op, loose, ..node })
    })
}

fn guarded(r: &mut Rewriter, it: Guarded) -> Op {
    let test = r.first(&[test_behind_choice, square_for_inequality], it.guard);
    let test = test.unwrap_or(Test::positive(it.guard));
    match it.value.copied() {
        Some(then) => {
            let select = (test, then, it.fallback);
            let joined = r.first(&[join_choices, join_true_arm, join_false_arm], select);
            joined.unwrap_or(test.select(then, it.fallback))
        }
        None if test.holds => Guarded::new(it.value, it.fallback, test.guard).op(),
        None => test.select(r.push_fma(it.value), it.fallback),
    }
}

/// `f(g > 0 ? j : k)` is `g > 0 ? f(j) : f(k)`, a choice between constants again.
fn compute_in_arms(r: &mut Rewriter, op: Op) -> Option<Op> {
    let frees_choice = op.operands().any(|id| r.is_lone(id));
    let choice = frees_choice.then(|| Choice::through(r, op))??;
    let [then, otherwise] = [choice.then, choice.otherwise].map(|k| r.constant(k));
    Some(Op::select(then, otherwise, choice.guard))
}

/// `(g > 0 ? j : k) > 0` is `g > 0`, or its opposite, or known.
fn test_behind_choice(r: &mut Rewriter, guard: Id) -> Option<Test> {
    Some(Choice::of(r, guard)?.test(|value| value > 0.0))
}

/// `|x - k| > 0` is `(x - k)² > 0`, unless `k` is so small that the square can underflow.
fn square_for_inequality(r: &mut Rewriter, guard: Id) -> Option<Test> {
    let Op::Abs(difference) = r.op(guard) else {
        return None;
    };
    let Fma { b, c, .. } = r.op(difference).as_fma()?;
    let is_safe = matches!(b, Id::ONE | Id::MINUS_ONE) && r.number(c)?.abs() > 1e-10;
    is_safe.then(|| Test::positive(r.push_fma(Fma::product(difference, difference))))
}

/// A select whose arms have only two values between them is one choice.
fn join_choices(r: &mut Rewriter, (test, then, otherwise): Select) -> Option<Op> {
    let arms = [Choice::of(r, then)?, Choice::of(r, otherwise)?];
    let values = arms.map(|arm| [arm.then, arm.otherwise]);
    let (first, mut values) = (arms[0].then, values.into_iter().flatten());
    let second = values.find(|&value| value != first)?;
    if values.any(|value| value != first && value != second) || second.is_nan() {
        return None;
    }
    let [then, otherwise] = arms.map(|arm| arm.test(|value| value == first));
    let is_first = match (then.guard, otherwise.guard) {
        (_, Id::ZERO) => and(r, test, then),
        (_, Id::ONE) => !and(r, test, !then),
        (Id::ZERO, _) => and(r, !test, otherwise),
        (Id::ONE, _) => !and(r, !test, !otherwise),
        _ if then.holds == otherwise.holds => Test {
            guard: r.push(test.select(then.guard, otherwise.guard)),
            holds: then.holds,
        },
        _ => return None,
    };
    Some(is_first.select(r.constant(first), r.constant(second)))
}

/// `a ? (b ? x : y) : y` is `a && b ? x : y`, and needs no second copy of `y`.
fn join_true_arm(r: &mut Rewriter, (outer, inner, shared): Select) -> Option<Op> {
    let (then, otherwise, guard) = r.lone(inner)?.as_select()?;
    let (value, inner) = match shared {
        _ if shared == otherwise => (then, Test::positive(guard)),
        _ if shared == then => (otherwise, !Test::positive(guard)),
        _ => return None,
    };
    Some(and(r, outer, inner).select(value, shared))
}

/// `a ? y : (b ? x : y)` is `!a && b ? x : y`.
fn join_false_arm(r: &mut Rewriter, (outer, shared, inner): Select) -> Option<Op> {
    join_true_arm(r, (!outer, inner, shared))
}
