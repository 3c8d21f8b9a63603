//! Common subexpression elimination.
//!
//! Equal operations on equal operands become one, which keeps the first one's origin. An operation
//! that fast math may rearrange never stands in for one that it may not. Keeps every value.

use super::fold;
use super::order::canonical;
use crate::analysis::equals::Equals;
use crate::graph::{Graph, Node};
use crate::op::Id;

pub(crate) fn run(graph: &Graph) -> Graph {
    let readers = graph.readers();
    let mut equals = Equals::default();
    let key = |node: &Node| (node.op, node.loose);
    graph.rebuild(graph.needed(&readers), |graph, _, mut node| {
        node.op = canonical(fold::simplify(graph, node.op));
        fold::copied(node.op).unwrap_or_else(|| {
            let next = Id::of_node(graph.nodes.len());
            match equals.first(key(&node), next, |earlier| key(&graph.nodes[earlier])) {
                first if first == next => graph.push_node(node),
                first => first,
            }
        })
    })
}
