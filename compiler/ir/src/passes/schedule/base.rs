//! The orders that scheduling starts from.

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
    let mut needs = vec![(0, 0); graph.inputs()];
    for (_, node) in graph.operations() {
        let mut reads = node.op.reads();
        reads.sort_unstable_by_key(|&read| std::cmp::Reverse(needs[read]));
        let computed = reads.iter().filter(|&&read| read >= graph.inputs());
        let (need, height) = computed
            .zip(0..)
            .fold((1, 0), |(need, height), (&read, held)| {
                (need.max(needs[read].0 + held), height.max(needs[read].1))
            });
        needs.push((need, height + 1));
    }
    needs
}

/// Appends `root` after those of its ancestors that `take` grants, the neediest operand first.
/// `take` must grant a node only once.
pub(crate) fn append_cone(
    graph: &Graph,
    needs: &[(u32, u32)],
    root: usize,
    mut take: impl FnMut(usize) -> bool,
    order: &mut Vec<u32>,
) {
    let mut stack = vec![(root, false)];
    while let Some((node, is_ready)) = stack.pop() {
        if is_ready {
            order.push(node as u32);
        } else if take(node) {
            stack.push((node, true));
            let mut reads = graph.nodes[node].op.reads();
            reads.sort_unstable_by_key(|&read| (needs[read], std::cmp::Reverse(read)));
            stack.extend(reads.iter().map(|&read| (read, false)));
        }
    }
}

fn depth_first(
    graph: &Graph,
    needs: &[(u32, u32)],
    roots: impl Iterator<Item = usize>,
) -> Vec<u32> {
    let mut seen = vec![false; graph.nodes.len()];
    seen[..graph.inputs()].fill(true);
    let mut order = Vec::with_capacity(seen.len());
    for root in roots {
        let take = |node: usize| !std::mem::replace(&mut seen[node], true);
        append_cone(graph, needs, root, take, &mut order);
    }
    order
}
