//! Dead code removal.
//!
//! Drops each operation that no output depends on, through any of its five reads.

use crate::graph::Graph;

pub(crate) fn run(graph: &Graph) -> Graph {
    graph.reordered(graph.needed(&graph.readers()))
}
