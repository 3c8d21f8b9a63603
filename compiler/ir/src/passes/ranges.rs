//! Folding by ranges.
//!
//! Expects the graph that inlining made, with the findings of the range analysis that ran beside
//! it. Keeps every value on the paths that need it, as long as `@range` and `assume` are true.

use crate::Range;
use crate::graph::Graph;
use crate::op::{Fma, Id, Op};

/// A cheaper operation that can stand in for a node wherever its block runs.
pub(crate) struct Finding {
    pub node: Id,
    pub op: Op,
}

/// At a kink, the pass settles which slope a derivative has, and that must not depend on the level.
pub(crate) fn is_wanted(graph: &Graph, optimize: bool) -> bool {
    optimize || graph.has_variables()
}

pub(crate) fn run(graph: &mut Graph, findings: &[Finding]) {
    for finding in findings {
        graph.nodes[finding.node.index()].op = finding.op;
    }
}

/// `a > b ? a : b` and `a < b ? a : b` give `b` for a NaN, which is why the library writes them.
/// Without one they are extrema, which may overwrite either operand, or be decided.
pub(crate) fn as_extremum(graph: &Graph, op: Op, range: impl Fn(Id) -> Range) -> Option<Op> {
    let (a, b, guard) = op.as_select()?;
    let exceeds =
        |a, b| guard == a && b == Id::ZERO || graph.op(guard) == Op::Fma(Fma::difference(a, b));
    let extremum = match (exceeds(a, b), exceeds(b, a)) {
        (true, _) => Op::Max(a, b),
        (_, true) => Op::Min(a, b),
        _ => return None,
    };
    (!range(a).may_be_nan && !range(b).may_be_nan).then_some(extremum)
}

/// What `op` comes to, given its operands' ranges and whether its guard `holds`.
pub(crate) fn decide(op: Op, holds: Option<bool>, range: impl Fn(Id) -> Range) -> Option<Op> {
    let in_order = |a, b| range(a).high <= range(b).low;
    match op {
        Op::Fmag {
            value, fallback, ..
        } => holds.map(|holds| {
            if holds {
                Op::Fma(value)
            } else {
                Op::copy(fallback)
            }
        }),
        Op::Min(a, b) | Op::Max(b, a) if in_order(a, b) => Some(pick(op, a, b)),
        Op::Min(b, a) | Op::Max(a, b) if in_order(a, b) => Some(pick(op, a, b)),
        Op::Abs(a) if in_order(Id::ZERO, a) => Some(Op::copy(a)),
        Op::Abs(a) if in_order(a, Id::ZERO) => Some(Op::Fma(Fma::negation(a))),
        Op::Fma(
            Fma { a, b: Id::ZERO, c }
            | Fma {
                a: Id::ZERO,
                b: a,
                c,
            },
        ) => range(a).is_finite().then_some(Op::copy(c)),
        _ => None,
    }
}

fn pick(extremum: Op, smaller: Id, larger: Id) -> Op {
    Op::copy(if matches!(extremum, Op::Min(..)) {
        smaller
    } else {
        larger
    })
}
