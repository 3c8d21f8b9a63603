//! Recognition of minima, maxima and absolute values that are written as selects.
//!
//! As operations of their own they can overwrite either operand. Keeps every value: a select has
//! one right answer for a NaN, so it becomes a minimum or maximum only between finite values.

use rustc_hash::FxHashMap;

use crate::analysis::magnitude::Magnitudes;
use crate::graph::{Graph, Node};
use crate::op::{Fma, Id, Op};

pub(crate) fn run(graph: &mut Graph) {
    if !graph
        .nodes
        .iter()
        .any(|node| may_be_extremum(graph, node.op))
    {
        return;
    }
    let readers = graph.readers();
    let sizes = Magnitudes::of(graph);
    for index in graph.inputs()..graph.nodes.len() {
        let Some((then, otherwise, guard)) = graph.nodes[index].op.as_select() else {
            continue;
        };
        // With a negation that is needed anyway, the select is already one instruction.
        let negated = |id: Id| {
            graph
                .op(id)
                .as_fma()?
                .negated()
                .filter(|_| readers[id.index()] == 1)
        };
        let is_finite = |id| sizes.is_finite(graph, id);
        // A shared comparison is cheaper than one for each extremum.
        let is_free = || is_finite(then) && is_finite(otherwise) && readers[guard.index()] == 1;
        graph.nodes[index].op = if guard == then && negated(otherwise) == Some(then) {
            Op::Abs(then)
        } else if guard == then && negated(then) == Some(otherwise) {
            Op::Abs(otherwise)
        } else if is_difference(graph, guard, then, otherwise) && is_free() {
            Op::Max(then, otherwise)
        } else if is_difference(graph, guard, otherwise, then) && is_free() {
            Op::Min(then, otherwise)
        } else {
            continue;
        };
    }
}

/// The other way round: a minimum or maximum whose operands are subtracted anyway is one select.
pub(crate) fn share_differences(graph: &Graph) -> Option<Graph> {
    let pair = |a: Id, b: Id| Some((a.node()?.min(b.node()?), a.node()?.max(b.node()?)));
    let extrema = graph.nodes.iter().filter_map(|node| match node.op {
        Op::Min(a, b) | Op::Max(a, b) => Some((pair(a, b)?, None)),
        _ => None,
    });
    let mut differences = FxHashMap::from_iter(extrema);
    let mut readers = None;
    for (index, node) in graph.operations() {
        if let Op::Fma(Fma {
            a,
            b: Id::MINUS_ONE,
            c,
        }) = node.op
            && let Some(difference) = pair(a, c).and_then(|pair| differences.get_mut(&pair))
            && readers.get_or_insert_with(|| graph.readers())[index] > 0
        {
            *difference = Some((*node, c));
        }
    }
    differences.values().any(Option::is_some).then_some(())?;
    Some(graph.rewrite(|new, index, node| {
        let (Op::Min(a, b) | Op::Max(a, b), Op::Min(old_a, old_b) | Op::Max(old_a, old_b)) =
            (node.op, graph.nodes[index].op)
        else {
            return new.push_node(node);
        };
        let Some((difference, first)) = pair(old_a, old_b).and_then(|it| differences[&it]) else {
            return new.push_node(node);
        };
        let (a, b) = if first == old_a { (a, b) } else { (b, a) };
        let op = Op::Fma(Fma::difference(a, b));
        let guard = new.push_node(Node { op, ..difference });
        let (then, otherwise) = if matches!(node.op, Op::Max(..)) {
            (a, b)
        } else {
            (b, a)
        };
        new.push(Op::select(then, otherwise, guard), node.origin)
    }))
}

/// Whether `op` is a select whose guard is made of its arms.
fn may_be_extremum(graph: &Graph, op: Op) -> bool {
    op.as_select().is_some_and(|(then, otherwise, guard)| {
        guard == then
            || is_difference(graph, guard, then, otherwise)
            || is_difference(graph, guard, otherwise, then)
    })
}

fn is_difference(graph: &Graph, id: Id, left: Id, right: Id) -> bool {
    graph.op(id) == Op::Fma(Fma::difference(left, right))
        || matches!(graph.op(id), Op::Fma(Fma { a, b: Id::ONE, c }) if a == left
            && graph.constant(c).is_some_and(|k| graph.constant(right) == Some(-k)))
}
