//! An order for a graph's nodes that keeps few values alive, as FMAG's compiler finds for its own.

use super::graph::{Node, Value};

/// The nodes that `outputs` need, in the best of a few orders.
pub fn order(nodes: &[Node], outputs: &[Value]) -> Vec<usize> {
    let late = as_late_as_possible(nodes, outputs);
    let mut written = late.clone();
    written.sort_unstable();
    let mut readers = vec![Vec::new(); nodes.len()];
    for &index in &written {
        reads(&nodes[index].operands).for_each(|read| readers[read].push(index));
    }
    reads(outputs).for_each(|read| readers[read].push(usize::MAX));
    let eager = [&late, &written].map(|order| freeing_early(nodes, &readers, order));
    let orders = [late, written].into_iter().chain(eager);
    let best = orders.min_by_key(|order| interpreter_size(nodes, &readers, order));
    best.expect("there are four")
}

/// The nodes among some values, each once.
fn reads(values: &[Value]) -> impl Iterator<Item = usize> {
    values
        .iter()
        .enumerate()
        .filter_map(|(place, value)| match *value {
            Value::Node(index) if !values[..place].contains(value) => Some(index),
            _ => None,
        })
}

fn as_late_as_possible(nodes: &[Node], outputs: &[Value]) -> Vec<usize> {
    let (mut order, mut is_done) = (Vec::new(), vec![false; nodes.len()]);
    for output in reads(outputs) {
        let mut stack = vec![output];
        while let Some(&index) = stack.last() {
            // The oldest first, as in the source.
            match reads(&nodes[index].operands)
                .filter(|&read| !is_done[read])
                .min()
            {
                Some(read) => stack.push(read),
                None => {
                    order.extend(stack.pop().filter(|_| !is_done[index]));
                    is_done[index] = true;
                }
            }
        }
    }
    order
}

/// The same order, except that a node runs as soon as it is ready and the last to read a value.
fn freeing_early(nodes: &[Node], readers: &[Vec<usize>], order: &[usize]) -> Vec<usize> {
    let (mut result, mut is_done) = (Vec::new(), vec![false; nodes.len()]);
    let mut unread = Vec::from_iter(readers.iter().map(Vec::len));
    for &next in order {
        let mut candidates = vec![next];
        while let Some(index) = candidates.pop() {
            let operands = || reads(&nodes[index].operands);
            if index == usize::MAX
                || is_done[index]
                || operands().any(|read| !is_done[read])
                || index != next && operands().all(|read| unread[read] > 1)
            {
                continue;
            }
            is_done[index] = true;
            result.push(index);
            for read in operands() {
                unread[read] -= 1;
                candidates.extend(readers[read].iter().filter(|_| unread[read] == 1));
            }
            candidates.extend(&readers[index]);
        }
    }
    result
}

/// The most results alive at once, rounded up to a multiple of 8.
fn interpreter_size(nodes: &[Node], readers: &[Vec<usize>], order: &[usize]) -> usize {
    let mut unread = Vec::from_iter(readers.iter().map(Vec::len));
    let (mut alive, mut most) = (0, 0);
    for &index in order {
        for read in reads(&nodes[index].operands) {
            unread[read] -= 1;
            alive -= usize::from(unread[read] == 0);
        }
        alive += 1;
        most = alive.max(most);
    }
    most.next_multiple_of(8)
}
