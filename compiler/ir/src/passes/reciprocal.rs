//! Division by a routine that has its reciprocal nearly at hand, as a root does.
//!
//! Expects an outline. Changes values by rounding, and only in fast math. The routine's `divides`
//! fact names the code that takes the place of the quotient.

use crate::CompileError;
use crate::graph::Graph;
use crate::op::{Call, Op};
use crate::origin::Origin;
use crate::plan::{Argument, Planner, Request};
use crate::routine::{Fact, Meaning, Routine};

pub(crate) fn run(graph: &mut Graph, planner: &mut Planner) -> Result<(), CompileError> {
    for index in graph.inputs()..graph.nodes.len() {
        let node = graph.nodes[index];
        if let Op::Call(call) = node.op
            && let Some(call) = quotient_by_routine(graph, planner, call, node.origin)?
        {
            graph.nodes[index].op = Op::Call(call);
        }
    }
    Ok(())
}

fn quotient_by_routine(
    graph: &Graph,
    planner: &mut Planner,
    quotient: Call,
    origin: Origin,
) -> Result<Option<Call>, CompileError> {
    let &[_, divisor] = quotient.arguments() else {
        return Ok(None);
    };
    let Op::Call(divisor) = graph.op(graph.source(divisor)) else {
        return Ok(None);
    };
    let (outer, inner) = (&planner[quotient].request, &planner[divisor].request);
    let applies = outer.mode.fast
        && inner.mode.fast
        && planner.routine(quotient).meaning() == Some(Meaning::Quotient);
    let ids = [quotient.arguments(), divisor.arguments()].concat();
    if !applies || ids.len() > Routine::MOST_ARGUMENTS {
        return Ok(None);
    }
    // The divisor's own ranges lead to its own code, most of which both then share.
    let shifted = inner.arguments.iter().map(|&argument| match argument {
        Argument::Repeat(index) => Argument::Repeat(index + 2),
        _ => argument,
    });
    let arguments = outer.arguments.iter().copied().chain(shifted).collect();
    let mode = outer.mode;
    let Some(function) = planner.helper(inner.function, Fact::Divides)? else {
        return Ok(None);
    };
    let request = Request {
        function,
        mode,
        arguments,
    };
    planner.call(request, &ids, origin).map(Some)
}
