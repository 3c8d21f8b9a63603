//! Common subexpression elimination.
//!
//! Equal operations on equal operands become one, which keeps the first one's origin. An operation
//! that fast math may rearrange never stands in for one that it may not. Keeps every value.

use rustc_hash::FxHashMap;

use super::fold;
use super::order::canonical;
use crate::graph::Graph;

pub(crate) fn run(graph: &Graph) -> Graph {
    let readers = graph.readers();
    let mut seen = FxHashMap::with_capacity_and_hasher(graph.nodes.len(), Default::default());
    graph.rebuild(graph.needed(&readers), |graph, _, mut node| {
        node.op = canonical(fold::simplify(graph, node.op));
        fold::copied(node.op).unwrap_or_else(|| {
            *seen
                .entry((node.op, node.loose))
                .or_insert_with(|| graph.push_node(node))
        })
    })
}
