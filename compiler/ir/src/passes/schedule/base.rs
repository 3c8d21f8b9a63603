//! The orders that scheduling starts from.

use std::cmp::Reverse;

use crate::graph::Graph;

/// The source order, the same with values made as late as is free, and depth-first orders.
pub(crate) fn base_orders(graph: &Graph) -> Vec<Vec<u32>> {
    let needs = register_needs(graph);
    let outputs = || graph.outputs.iter().filter_map(|id| id.node());
    let mut bases = vec![
        Vec::from_iter(graph.inputs() as u32..graph.nodes.len() as u32),
        depth_first(graph, &needs, anchors(graph)),
        depth_first(graph, &needs, outputs()),
    ];
    if outputs().count() > 1 {
        bases.push(depth_first(graph, &needs, outputs().rev()));
    }
    bases.dedup();
    bases
}

/// The operations that should keep their place. Any other can wait for its first reader, since
/// that keeps at most one operand alive in place of its result.
fn anchors(graph: &Graph) -> impl Iterator<Item = usize> {
    let end = graph.nodes.len();
    let (mut first_read, mut last_read) = (vec![end; end], vec![0; end]);
    let mut anchors = Vec::new();
    for (index, node) in graph.operations().rev() {
        let reads = node.op.reads();
        let prolonged = reads
            .iter()
            .filter(|&&read| last_read[read] < first_read[index]);
        let can_wait = first_read[index] < end && prolonged.count() <= 1;
        let position = if can_wait { first_read[index] } else { index };
        anchors.extend((!can_wait).then_some(index));
        for read in reads {
            first_read[read] = first_read[read].min(position);
            last_read[read] = last_read[read].max(position);
        }
    }
    anchors.into_iter().rev()
}

/// For each node, the registers that it would need as a tree (Sethi and Ullman), and its height.
pub(crate) fn register_needs(graph: &Graph) -> Vec<(u32, u32)> {
    let mut needs: Vec<(u32, u32)> = Vec::with_capacity(graph.nodes.len());
    needs.resize(graph.inputs(), (0, 0));
    for (_, node) in graph.operations() {
        let (mut held, mut count, mut height) = ([0; 5], 0, 0);
        node.op.for_each_read(|read| {
            if read >= graph.inputs() {
                (held[count], height) = (needs[read].0, height.max(needs[read].1));
                count += 1;
            }
        });
        // Each operand is made while the needier ones wait in registers.
        let held = &held[..count];
        let with_rivals = |&need: &u32| need + held.iter().filter(|&&it| it >= need).count() as u32;
        let need = held.iter().map(with_rivals).fold(2, u32::max) - 1;
        needs.push((need, height + 1));
    }
    needs
}

/// Appends each of the `roots` after its ancestors, the neediest operand first. It leaves out the
/// nodes that `is_there` accepts and those whose entry in `marks` is `mark`, and marks the rest.
pub(crate) fn append_cones(
    graph: &Graph,
    needs: &[(u32, u32)],
    roots: impl IntoIterator<Item = usize>,
    is_there: impl Fn(usize) -> bool,
    (marks, mark): (&mut [u32], u32),
    order: &mut Vec<u32>,
) {
    let mut stack = Vec::new();
    for root in roots.into_iter().filter(|&root| !is_there(root)) {
        stack.push((root, false));
        while let Some((node, is_ready)) = stack.pop() {
            if is_ready {
                order.push(node as u32);
            } else if std::mem::replace(&mut marks[node], mark) != mark {
                stack.push((node, true));
                let first = stack.len();
                graph.nodes[node].op.for_each_read(|read| {
                    if marks[read] != mark && !is_there(read) {
                        stack.push((read, false));
                    }
                });
                stack[first..].sort_unstable_by_key(|&(read, _)| (needs[read], Reverse(read)));
            }
        }
    }
}

fn depth_first(
    graph: &Graph,
    needs: &[(u32, u32)],
    roots: impl Iterator<Item = usize>,
) -> Vec<u32> {
    let mut marks = vec![0; graph.nodes.len()];
    let mut order = Vec::with_capacity(marks.len());
    let is_input = |node| node < graph.inputs();
    append_cones(graph, needs, roots, is_input, (&mut marks, 1), &mut order);
    order
}
