//! Enclosures of graphs that call routines.
//!
//! Bounds cannot see through a routine's code, so they rest on its facts. Its value at a point, less
//! its `error`, pins the true function down there, and its `derivative` or its being monotone
//! carries that over a stretch.

use std::cell::Cell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::enclosure::{Enclosure, times};
use crate::analysis::facts::Estimate;
use crate::graph::Graph;
use crate::op::{Call, Id, Op};
use crate::origin::Origin;
use crate::passes::dce;
use crate::passes::inline::Calls;
use crate::plan::{Argument, Mode, Planner, Request};
use crate::routine::{Fact, Meaning};
use crate::{CompileError, Range};

/// How many derivatives deep a bound may look.
const DEPTH: usize = 2;

/// A routine for any arguments but those that are constant.
struct Oracle {
    value: Call,
    /// Whether its extremes lie where each argument is at an end or at 0.
    is_monotone: bool,
    domain: Option<Graph>,
    error: Option<Graph>,
    slopes: Option<Graph>,
}

#[derive(Default)]
pub(super) struct Oracles {
    /// By the plan of a call.
    known: FxHashMap<u32, Rc<Oracle>>,
    /// The operations enclosed so far.
    pub work: Cell<usize>,
}

impl Oracles {
    /// Gets ready for the calls in `graph`, and makes those of one routine look alike.
    pub fn prepare(
        &mut self,
        planner: &mut Planner,
        graph: &mut Graph,
    ) -> Result<(), CompileError> {
        self.prepare_within(planner, graph, DEPTH)
    }

    fn prepare_within(
        &mut self,
        planner: &mut Planner,
        graph: &mut Graph,
        depth: usize,
    ) -> Result<(), CompileError> {
        for node in &mut graph.nodes {
            let Op::Call(call) = &mut node.op else {
                continue;
            };
            let mut request = planner[*call].request.clone();
            request.mode = Mode::STRICT;
            for argument in &mut request.arguments {
                if !matches!(argument, Argument::Number(_)) {
                    *argument = Argument::Value(Estimate::ANY);
                }
            }
            *call = planner.call(request.clone(), call.arguments(), Origin::NONE)?;
            let known = self.known.get(&call.plan);
            if known.is_none_or(|oracle| depth > 0 && oracle.slopes.is_none()) {
                let oracle = self.oracle(planner, *call, &request, depth)?;
                self.known.insert(call.plan, Rc::new(oracle));
            }
        }
        Ok(())
    }

    fn oracle(
        &mut self,
        planner: &mut Planner,
        value: Call,
        request: &Request,
        depth: usize,
    ) -> Result<Oracle, CompileError> {
        let mut helper = |fact: Fact| -> Result<Option<Graph>, CompileError> {
            let wanted = depth > 0 || fact != Fact::Derivative;
            let Some(function) = planner.helper(request.function, fact)?.filter(|_| wanted) else {
                return Ok(None);
            };
            let mut request = Request {
                function,
                ..request.clone()
            };
            let result = (fact != Fact::Domain).then_some(Argument::Value(Estimate::ANY));
            request.arguments.extend(result);
            let mut graph = planner
                .outline(&request, Calls::KeepRoutines, Origin::NONE)?
                .0
                .graph;
            for (slope, argument) in graph.outputs.iter_mut().zip(&request.arguments) {
                if fact == Fact::Derivative && matches!(argument, Argument::Number(_)) {
                    *slope = Id::ZERO;
                }
            }
            graph = dce::run(&graph);
            self.prepare_within(planner, &mut graph, depth.saturating_sub(1))?;
            Ok(Some(graph))
        };
        let (domain, error, slopes) = (
            helper(Fact::Domain)?,
            helper(Fact::Error)?,
            helper(Fact::Derivative)?,
        );
        let facts = planner.routine(value);
        let has_monotone_sides =
            matches!(facts.meaning(), Some(Meaning::Quotient | Meaning::Power));
        Ok(Oracle {
            value,
            is_monotone: facts.trend().is_some() || has_monotone_sides,
            domain,
            error,
            slopes,
        })
    }

    /// The result of a prepared graph of one input. `ranges` may tell more of each node.
    pub fn enclose(
        &self,
        planner: &Planner,
        graph: &Graph,
        ranges: &[Range],
        variable: Enclosure,
    ) -> Option<Enclosure> {
        self.outputs(planner, graph, ranges, &[variable], DEPTH)[0]
    }

    fn outputs(
        &self,
        planner: &Planner,
        graph: &Graph,
        ranges: &[Range],
        inputs: &[Enclosure],
        depth: usize,
    ) -> Vec<Option<Enclosure>> {
        self.work.update(|work| work + graph.nodes.len());
        Enclosure::of_graph(graph, ranges, inputs, |call, arguments| {
            self.call(planner, &self.known[&call.plan], arguments, depth)
        })
    }

    fn call(
        &self,
        planner: &Planner,
        oracle: &Oracle,
        mut arguments: Vec<Enclosure>,
        depth: usize,
    ) -> Option<Enclosure> {
        let helper = |graph: &Graph, inputs: &[Enclosure]| {
            self.outputs(planner, graph, &[], inputs, depth.saturating_sub(1))
        };
        if let Some(domain) = &oracle.domain {
            helper(domain, &arguments)[0].filter(|holds| holds.low > 0.0)?;
        }
        let (plan, count) = (&planner[oracle.value], arguments.len());
        let whole = plan.results[0].1.range;
        let mut bounds = Enclosure::between(whole.low.into(), whole.high.into());
        if oracle.is_monotone {
            let corners = corners(&arguments)
                .into_iter()
                .map(|it| plan.evaluate(&it[..count]));
            let (low, high) = corners
                .map(f64::from)
                .try_fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), it| {
                    (!it.is_nan()).then(|| (low.min(it), high.max(it)))
                })?;
            bounds = Enclosure::between(low, high);
        }
        arguments.push(bounds);
        // Both the value that is computed here and the one in the program may be off.
        let error = 2.0 * helper(oracle.error.as_ref()?, &arguments)[0]?.high;
        if !error.is_finite() {
            return None;
        }
        bounds = Enclosure::between(bounds.low - error, bounds.high + error).within(whole);
        arguments[count] = bounds;
        let wants_line = depth == DEPTH || depth > 0 && !oracle.is_monotone;
        let slopes = oracle.slopes.as_ref().filter(|_| wants_line);
        let slopes = slopes.and_then(|it| {
            helper(it, &arguments)
                .into_iter()
                .collect::<Option<Vec<_>>>()
        });
        let Some(slopes) = slopes else {
            return Some(bounds);
        };
        let middle = Vec::from_iter(
            arguments[..count]
                .iter()
                .map(|it| it.center.clamp(it.low, it.high) as f32),
        );
        let mut line = Enclosure {
            center: plan.evaluate(&middle).into(),
            slope: 0.0,
            error,
            ..bounds
        };
        for ((argument, middle), slope) in arguments.iter().zip(middle).zip(slopes) {
            let slope = Enclosure::between(slope.low, slope.high);
            let offset = argument.center - f64::from(middle);
            let reach = offset.abs() + argument.slope.abs() + argument.error;
            line.center += slope.center * offset;
            line.slope += slope.center * argument.slope;
            line.error += times(slope.error, reach) + times(slope.center.abs(), argument.error);
        }
        Some(if line.center.is_finite() {
            line.tightened()
        } else {
            bounds
        })
    }
}

/// The points at which each argument is at one of its ends, or at 0 between them.
fn corners(arguments: &[Enclosure]) -> Vec<[f32; 4]> {
    let mut corners = vec![[0.0; 4]];
    for (index, argument) in arguments.iter().enumerate() {
        let (low, high) = (argument.low as f32, argument.high as f32);
        let low = if f64::from(low) > argument.low {
            low.next_down()
        } else {
            low
        };
        let high = if f64::from(high) < argument.high {
            high.next_up()
        } else {
            high
        };
        let others = [
            (high > low).then_some(high),
            (low < 0.0 && high > 0.0).then_some(0.0),
        ];
        corners.iter_mut().for_each(|corner| corner[index] = low);
        let first = corners.clone();
        for other in others.into_iter().flatten() {
            corners.extend(first.iter().copied().map(|mut corner| {
                corner[index] = other;
                corner
            }));
        }
    }
    corners
}
