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
            let size = |id| self.get(graph, id);
            let fma = |Fma { a, b, c }: Fma| or_infinite(size(a).mul_add(size(b), size(c)));
            self.0.push(match node.op {
                Op::Given => f32::INFINITY,
                Op::Fma(value) => fma(value),
                Op::Fmag {
                    value, fallback, ..
                } => fma(value).max(size(fallback)),
                Op::Min(a, b) | Op::Max(a, b) => size(a).max(size(b)),
                Op::Abs(a) => size(a),
            });
        }
    }

    pub fn get(&self, graph: &Graph, id: Id) -> f32 {
        match graph.constant(id) {
            Some(value) => or_infinite(value.abs()),
            None => self.0[id.index()],
        }
    }

    pub fn is_finite(&self, graph: &Graph, id: Id) -> bool {
        self.get(graph, id).is_finite()
    }
}

fn or_infinite(size: f32) -> f32 {
    if size.is_nan() { f32::INFINITY } else { size }
}
