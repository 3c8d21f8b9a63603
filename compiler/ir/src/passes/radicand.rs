//! Starts a sum of squares from a tiny number in place of 0, where its root is only added to
//! something larger.
//!
//! Expects a tidy outline. It costs nothing, and spares the root its steps for tiny numbers. Only
//! in fast math, where `length(p) - r` then moves by at most a unit in the last place of `r`.

use std::borrow::Cow;

use crate::graph::Graph;
use crate::op::{Fma, Id, Op};
use crate::outline::Outline;
use crate::plan::{Argument, Planner, Request};
use crate::routine::Meaning;

/// The most operations between a root and the starts of its sums.
const MOST_OPERATIONS: usize = 512;

/// `None` if no root gets shorter.
pub(crate) fn run(old: &Outline, planner: &mut Planner) -> Option<Outline> {
    let is_root = |planner: &Planner, call| planner.routine(call).meaning() == Some(Meaning::Root);
    let calls =
        (old.graph.operations()).filter_map(|(at, node)| Some((at, node, node.op.as_call()?)));
    let roots = Vec::from_iter(calls.filter(|it| it.1.loose && is_root(planner, it.2)));
    (!roots.is_empty()).then_some(())?;
    let (readers, mut new) = (old.graph.readers(), Cow::Borrowed(old));
    let radii = radii(old, &readers);
    for (index, node, call) in roots {
        let Argument::Value(mut estimate) = planner[call].request.arguments[0] else {
            continue;
        };
        // A power of two, so that roots of like size share a plan.
        let error = f32::from_bits((radii[index] * f32::EPSILON).to_bits() & 0xff80_0000);
        let floor = error * error;
        let is_tiny = floor > estimate.range.least && floor < estimate.range.high * f32::EPSILON;
        let starts = is_tiny.then(|| starts(&old.graph, &readers, call.arguments()[0]));
        let Some(starts) = starts.flatten() else {
            continue;
        };
        estimate.range = estimate.range.at_least(floor);
        let request = Request {
            arguments: vec![Argument::Value(estimate)],
            ..planner[call].request
        };
        let shorter = planner.call(request, call.arguments(), node.origin).ok()?;
        if planner[shorter].length() < planner[call].length() {
            let graph = &mut new.to_mut().graph;
            graph.nodes[index].op = Op::Call(shorter);
            let c = graph.constants.intern(floor);
            for (start, square) in starts {
                graph.nodes[start].op = Op::Fma(Fma { c, ..square });
            }
        }
    }
    matches!(new, Cow::Owned(_)).then(|| new.into_owned())
}

/// For each node, the least size of what its readers add to it. That is 0 if one does more.
fn radii(outline: &Outline, readers: &[u32]) -> Vec<f32> {
    let graph = &outline.graph;
    let mut radii = vec![f32::INFINITY; graph.nodes.len()];
    (graph.outputs.iter().filter_map(|id| id.node())).for_each(|output| radii[output] = 0.0);
    for index in graph.needed(readers) {
        let op = graph.nodes[index].op;
        let size = |id: Id| outline.estimate(id).range.abs().low;
        op.for_each_read(|read| {
            let line = op
                .as_fma()
                .and_then(|it| Some((it, graph.constant(it.b)?.abs())));
            radii[read] = radii[read].min(match line {
                Some((Fma { a, c, .. }, scale)) if a.index() == read && a != c => size(c) / scale,
                Some((Fma { a, c, .. }, scale)) if a != c => size(a) * scale,
                _ => 0.0,
            });
        });
    }
    radii
}

/// The first square of each sum that keeps `top` above whatever they start from.
fn starts(graph: &Graph, readers: &[u32], top: Id) -> Option<Vec<(usize, Fma)>> {
    let is_square = |id: Id| {
        graph
            .op(id)
            .as_fma()
            .is_some_and(|it| it.a == it.b && it.c == Id::ZERO)
    };
    let is_lone = |id: Id| id.node().is_some_and(|index| readers[index] == 1);
    let (mut starts, mut pending) = (Vec::new(), vec![top]);
    for _ in 0..MOST_OPERATIONS {
        let Some(id) = pending.pop() else {
            return Some(starts);
        };
        match is_lone(id).then(|| graph.op(id))? {
            Op::Fma(square) if is_square(id) => starts.push((id.index(), square)),
            Op::Fma(Fma { a, b, c }) if a == b => pending.push(c),
            Op::Fma(Fma { a, b: Id::ONE, c }) if is_square(c) && is_lone(a) => pending.push(a),
            Op::Fma(Fma { a, b: Id::ONE, c }) if is_square(a) => pending.push(c),
            Op::Min(a, b) => pending.extend([a, b]),
            Op::Max(a, b) => {
                let is_sum = graph.op(a).as_fma().is_some() || matches!(graph.op(a), Op::Min(..));
                pending.push(if is_sum { a } else { b });
            }
            _ => return None,
        }
    }
    None
}
