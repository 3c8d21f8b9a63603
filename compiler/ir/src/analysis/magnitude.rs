//! Which values are finite on every path, taken or not.
//!
//! Range analysis speaks only of where a value is needed. A register that serves as the factor
//! of a constant load has to be finite everywhere, so this relies on the inputs' ranges alone.

use crate::graph::Graph;
use crate::op::{Fma, Id, Op};

/// For each node, a bound on its size; infinity where it may be infinite or NaN.
pub(crate) struct Magnitudes(Vec<f32>);

impl Magnitudes {
    pub fn of(graph: &Graph) -> Self {
        let mut sizes = Self(Vec::with_capacity(graph.nodes.len()));
        sizes.0.extend(&graph.input_sizes);
        sizes.catch_up(graph);
        sizes
    }

    /// Covers the nodes that the graph has gained since the last call.
    pub fn catch_up(&mut self, graph: &Graph) {
        for node in &graph.nodes[self.0.len()..] {
            self.0.push(of_op(node.op, |id| self.get(graph, id)));
        }
    }

    #[inline(always)]
    pub fn get(&self, graph: &Graph, id: Id) -> f32 {
        match id.node() {
            Some(index) => self.0[index],
            None if id.is_uniform() => graph.constants.size(id).min(f32::MAX),
            None => graph.constants.size(id),
        }
    }

    pub fn is_finite(&self, graph: &Graph, id: Id) -> bool {
        self.get(graph, id).is_finite()
    }
}

/// The bound for an operation, given those of its operands.
#[inline(always)]
pub(crate) fn of_op(op: Op, size: impl Fn(Id) -> f32) -> f32 {
    let of_fma = |Fma { a, b, c }| match size(a) {
        f32::INFINITY => f32::INFINITY,
        a => or_infinite(a.mul_add(size(b), size(c))),
    };
    match op {
        Op::Given | Op::Call(_) | Op::Slope(..) | Op::Boundary(..) => f32::INFINITY,
        Op::Fma(value) => of_fma(value),
        Op::Fmag {
            value, fallback, ..
        } => of_fma(value).max(size(fallback)),
        Op::Min(a, b) | Op::Max(a, b) => size(a).max(size(b)),
        Op::Abs(a) | Op::Variable(a) => size(a),
    }
}

pub(crate) fn or_infinite(size: f32) -> f32 {
    if size.is_nan() { f32::INFINITY } else { size }
}
