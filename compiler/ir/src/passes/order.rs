//! Canonical operand order.
//!
//! Commuting operands go in the order of their definitions, with constants last. So a lone
//! constant factor lands in `b`, where an instruction can hold it, and equal values look equal.
//! Keeps every value.

use crate::graph::Graph;
use crate::op::{Fma, Id, Op};

pub(crate) fn run(graph: &mut Graph) {
    for node in &mut graph.nodes {
        node.op = canonical(node.op);
    }
}

#[inline]
pub(crate) fn canonical(op: Op) -> Op {
    match op {
        Op::Fma(fma) => Op::Fma(canonical_fma(fma)),
        Op::Fmag {
            value,
            fallback,
            guard,
        } => Op::Fmag {
            value: canonical_fma(value),
            fallback,
            guard,
        },
        Op::Min(a, b) => Op::Min(a.min(b), a.max(b)),
        Op::Max(a, b) => Op::Max(a.min(b), a.max(b)),
        _ => op,
    }
}

#[inline]
pub(crate) fn canonical_fma(Fma { a, b, c }: Fma) -> Fma {
    let (a, b) = if b.is_constant() {
        (a, b)
    } else {
        (a.min(b), a.max(b))
    };
    if b == Id::ONE && !c.is_constant() {
        Fma::sum(a.min(c), a.max(c))
    } else {
        Fma::new(a, b, c)
    }
}
