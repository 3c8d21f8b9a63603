//! Prepares an outline for algebra, which has to see what is equal and what is shared.
//!
//! Folds, and makes equal operations one. A copy stays only if it narrows a range, and a routine
//! that is a single operation, such as a division by a constant, becomes that. So does a choice
//! of the smaller or the larger of two numbers in fast math. Keeps every other value.

use super::order::canonical;
use super::{fold, ranges};
use crate::Range;
use crate::analysis::equals::Equals;
use crate::analysis::facts::Estimate;
use crate::graph::{Graph, Node};
use crate::op::{Call, Id, Op};
use crate::outline::Outline;
use crate::plan::Planner;

pub(crate) fn run(old: &Outline, planner: &mut Planner) -> Outline {
    let mut estimates = old.estimates[..old.graph.inputs()].to_vec();
    let mut equals = Equals::default();
    let key = |node: &Node| (node.op, node.loose);
    let readers = old.graph.readers();
    let graph = (old.graph).rebuild(old.graph.needed(&readers), |graph, index, mut node| {
        let estimate = old.estimates[index];
        if let Op::Call(call) = node.op {
            node = single_operation(graph, planner, call, node).unwrap_or(node);
        }
        if let Some(op) = loose_extremum(graph, &estimates, node.op) {
            (node.op, node.loose) = (op, true);
        }
        node.op = canonical(fold::simplify(graph, node.op));
        let is_known = |&id: &Id| {
            id.node()
                .is_none_or(|it| estimate.range.covers(estimates[it].range))
        };
        if let Some(source) = fold::copied(node.op).filter(is_known) {
            return source;
        }
        let next = Id::of_node(graph.nodes.len());
        let first = match node.op {
            // Two variables with one value have slopes of their own.
            Op::Variable(_) => next,
            _ => equals.first(key(&node), next, |earlier| key(&graph.nodes[earlier])),
        };
        match estimates.get_mut(first.index()) {
            Some(known) => known.range = known.range.union(estimate.range),
            None => {
                estimates.push(estimate);
                graph.push_node(node);
            }
        }
        first
    });
    Outline { graph, estimates }
}

fn loose_extremum(graph: &Graph, estimates: &[Estimate], op: Op) -> Option<Op> {
    let (then, otherwise, truth) = op.as_select()?;
    let (then, otherwise, guard) = match graph.op(truth).as_select()? {
        (Id::ONE, Id::ZERO, guard) => (then, otherwise, guard),
        (Id::ZERO, Id::ONE, guard) => (otherwise, then, guard),
        _ => return None,
    };
    let op = Op::select(then, otherwise, guard);
    let range = |id: Id| match graph.constant(id) {
        Some(number) => Range::exactly(number),
        None => estimates[id.index()].range,
    };
    (graph.nodes[guard.node()?].loose).then(|| ranges::as_extremum(graph, op, range))?
}

fn single_operation(
    graph: &mut Graph,
    planner: &mut Planner,
    call: Call,
    at: Node,
) -> Option<Node> {
    let (plan, arguments) = (&planner.plans[call.plan as usize], call.arguments());
    let result = plan.results[usize::from(call.result)].0;
    let only = match *plan.operations {
        [] => {
            return Some(Node {
                op: Op::copy(arguments[result.node()?]),
                loose: false,
                ..at
            });
        }
        [only] => only,
        _ => return None,
    };
    (result == Id::of_node(arguments.len())).then(|| Node {
        op: only.op.map(|id| match id.node() {
            Some(index) => arguments[index],
            None => graph.constants.intern(plan.numbers[id.index()]),
        }),
        loose: only.loose,
        origin: (planner.origins.graft(at.origin, only.origin)).computing(at.origin.value()),
    })
}
