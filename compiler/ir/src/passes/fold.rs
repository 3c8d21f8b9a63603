//! Constant folding and identities.
//!
//! Keeps every value, apart from the sign of a zero. Constants fold with the machine's own
//! operation. `x * 0` stays, because `x` may be infinite. Later passes build through [`push`], so
//! their results are folded too.

use super::order::canonical;
use crate::graph::{Graph, Node};
use crate::op::{Fma, Id, Op};
use crate::origin::Origin;

pub(crate) fn run(graph: &Graph) -> Graph {
    graph.rewrite(|graph, _, node| push_node(graph, node))
}

/// Appends an operation, unless it folds to a value that exists.
pub(crate) fn push(graph: &mut Graph, op: Op, origin: Origin) -> Id {
    let loose = false;
    push_node(graph, Node { op, loose, origin })
}

#[inline(always)]
pub(crate) fn push_node(graph: &mut Graph, mut node: Node) -> Id {
    node.op = simplify(graph, node.op);
    copied(node.op).unwrap_or_else(|| graph.push_node(node))
}

pub(crate) fn copied(op: Op) -> Option<Id> {
    op.as_fma()?.copied()
}

/// The simplest equal operation. That is a copy if the value exists already.
#[inline(always)]
pub(crate) fn simplify(graph: &mut Graph, op: Op) -> Op {
    if let Some(value) = op.evaluate(|id| graph.constant(id)) {
        return Op::copy(graph.constants.intern(value));
    }
    if !graph.constants.uniforms().is_empty() && op.operands().all(Id::is_constant) {
        return Op::copy(graph.constants.compute(canonical(op), None));
    }
    match op {
        Op::Fma(fma) => Op::Fma(simplify_fma(graph, fma)),
        Op::Fmag {
            value,
            fallback,
            guard,
        } => simplify_fmag(graph, value, fallback, guard),
        Op::Min(a, b) | Op::Max(a, b) if a == b => Op::copy(a),
        Op::Abs(a) => match graph.op(a) {
            Op::Abs(_) => Op::copy(a),
            inner => Op::Abs(inner.as_fma().and_then(Fma::negated).unwrap_or(a)),
        },
        _ => op,
    }
}

#[inline(always)]
fn simplify_fmag(graph: &mut Graph, value: Fma, fallback: Id, mut guard: Id) -> Op {
    let value = simplify_fma(graph, value);
    let arms_agree = value.copied() == Some(fallback)
        || canonical(graph.op(fallback)) == canonical(Op::Fma(value));
    // Growing a number cannot turn it into zero.
    if let Op::Fma(Fma { a, b, c: Id::ZERO }) = graph.op(guard)
        && graph.constant(b).is_some_and(|factor| factor >= 1.0)
    {
        guard = a;
    }
    match graph.constant(guard).map(|guard| guard > 0.0) {
        Some(true) => Op::Fma(value),
        Some(false) => Op::copy(fallback),
        None if arms_agree => Op::copy(fallback),
        None => Op::Fmag {
            value,
            fallback,
            guard,
        },
    }
}

#[inline(always)]
pub(crate) fn simplify_fma(graph: &mut Graph, fma: Fma) -> Fma {
    let Fma { a, b, c } = fma;
    match (graph.constant(a), graph.constant(b), graph.constant(c)) {
        (Some(a), Some(b), Some(c)) => Fma::copy(graph.constants.intern(a.mul_add(b, c))),
        (Some(a), Some(b), None) if f64::from(a * b) == f64::from(a) * f64::from(b) => {
            Fma::sum(c, graph.constants.intern(a * b))
        }
        _ if a.is_constant() && b.is_constant() => with_uniform_product(graph, fma),
        (Some(1.0), None, Some(0.0)) => Fma::copy(b),
        (None, Some(-1.0), Some(0.0)) => {
            let twice_negated = graph.op(a).as_fma().and_then(Fma::negated);
            twice_negated.map_or(fma, Fma::copy)
        }
        (None, None, _) if a == b => match graph.op(a) {
            Op::Abs(inner) => Fma::new(inner, inner, c),
            _ => fma,
        },
        _ => fma,
    }
}

/// Leaves to the setup program what it can do of `a * b + c` without rounding once more.
#[cold]
fn with_uniform_product(graph: &mut Graph, fma @ Fma { a, b, c }: Fma) -> Fma {
    let is_sign = |id| matches!(id, Id::ONE | Id::MINUS_ONE);
    if c.is_constant() {
        Fma::copy(graph.constants.compute(Op::Fma(fma), None))
    } else if is_sign(a) || is_sign(b) {
        let product = Fma::product(a.max(b), a.min(b));
        Fma::sum(c, graph.constants.compute(Op::Fma(product), None))
    } else {
        fma
    }
}
