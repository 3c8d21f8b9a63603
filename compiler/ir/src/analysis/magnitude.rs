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
            let (size_so_far, other) = match node.op {
                Op::Given => (f32::INFINITY, Id::ZERO),
                Op::Fma(value) => (self.of_fma(graph, value), Id::ZERO),
                Op::Fmag {
                    value, fallback, ..
                } => (self.of_fma(graph, value), fallback),
                Op::Min(a, b) | Op::Max(a, b) => (size(a), b),
                Op::Abs(a) => (size(a), Id::ZERO),
            };
            self.0.push(size_so_far.max(size(other)));
        }
    }

    #[inline(always)]
    fn of_fma(&self, graph: &Graph, Fma { a, b, c }: Fma) -> f32 {
        match self.get(graph, a) {
            f32::INFINITY => f32::INFINITY,
            a => or_infinite(a.mul_add(self.get(graph, b), self.get(graph, c))),
        }
    }

    #[inline(always)]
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
