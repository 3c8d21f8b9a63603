//! Expansion.
//!
//! Expects an outline, and gives a graph with no calls: each is replaced by the code that was
//! planned for it. Keeps every value.

use crate::graph::{Graph, Node};
use crate::op::{Call, Id, Op};
use crate::origin::Origin;
use crate::plan::Planner;

pub(crate) fn run(outline: Graph, planner: &mut Planner) -> Graph {
    if planner.plans.is_empty() {
        return outline;
    }
    // The results of one call are neighbours, and share its code.
    let (mut latest, mut results) = (None, Vec::new());
    outline.rebuild(outline.needed(&outline.readers()), |graph, _, node| {
        let Op::Call(call) = node.op else {
            return graph.push_node(node);
        };
        if latest.replace(call.with_result(0)) != Some(call.with_result(0)) {
            results = splice(graph, planner, call, node.origin);
        }
        let result = results[usize::from(call.result)];
        if let Some(index) = result
            .node()
            .filter(|_| !call.arguments().contains(&result))
        {
            let origin = &mut graph.nodes[index].origin;
            *origin = origin.computing(node.origin.value());
        }
        result
    })
}

/// Appends the code of a call, and gives all of its results.
fn splice(graph: &mut Graph, planner: &mut Planner, call: Call, origin: Origin) -> Vec<Id> {
    let plan = &planner.plans[call.plan as usize];
    let intern = |&number: &f32| graph.constants.intern(number);
    let numbers = Vec::from_iter(plan.numbers.iter().map(intern));
    let (arguments, start) = (call.arguments(), graph.nodes.len());
    let placed = |id: Id| match id.node() {
        None => numbers[id.index()],
        Some(index) if index < arguments.len() => arguments[index],
        Some(index) => Id::of_node(start + index - arguments.len()),
    };
    graph.nodes.extend(plan.operations.iter().map(|node| Node {
        op: node.op.map(placed),
        loose: node.loose,
        origin: planner.origins.graft(origin, node.origin),
    }));
    plan.results.iter().map(|result| placed(result.0)).collect()
}
