//! Spending a tolerance.
//!
//! Expects an outline with equal values merged, and gives a graph with no boundaries. Each value
//! that a boundary or the entry's tolerance covers stays within it, by bounds that include rounding.
//!
//! An allowance travels backward from the results. A subexpression of one variable takes most of
//! what reaches it, if a fitted curve is shorter, and the rest goes on to that variable. Failing
//! that, a call takes it for the variant that its routine declares.

mod allowance;
mod cone;
mod curves;
mod enclosure;
mod narrow;
mod rebuild;
mod routines;
mod sums;
mod table;
mod variants;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::allowance::Allowance;
use self::cone::{Cone, is_line};
use self::curves::{Curves, Fitted};
use self::rebuild::Quotients;
use self::variants::Variant;
use crate::graph::Graph;
use crate::op::{Call, Id, Op};
use crate::outline::Outline;
use crate::plan::{Argument, Planner, Request};
use crate::routine::{Fact, Meaning};
use crate::{CompileError, Obstacle, Range, Spending, Tolerance};

/// No curve beats a routine that is shorter than this.
const SHORTEST_ROUTINE: usize = 4;

/// What a node's readers have told it so far.
#[derive(Clone, Copy, Default)]
struct Demand {
    /// It is `None` while no reader depends on the node's own value.
    allowance: Option<Allowance>,
    /// Why the allowance is nothing.
    obstacle: Option<Obstacle>,
    /// Whether a reader has counted on the node's own operation.
    is_frozen: bool,
    is_covered: bool,
}

struct Spender<'s, 'm> {
    outline: &'s Outline,
    planner: &'s mut Planner<'m>,
    readers: Vec<u32>,
    /// The outline's, or narrower.
    ranges: Vec<Range>,
    /// For each node, the earliest value of which alone it is a function.
    variables: Vec<Id>,
    /// For each node, about how many routines that could get shorter come before it.
    upstream: Vec<u8>,
    demands: Vec<Demand>,
    curves: Curves,
    /// By a node, its variable and the curve that takes its place.
    fits: FxHashMap<usize, (Cone, Rc<Fitted>)>,
    variants: FxHashMap<usize, Variant>,
    report: Vec<Spending>,
}

pub(crate) fn run(
    outline: &Outline,
    planner: &mut Planner,
    entry: Option<Tolerance>,
) -> Result<(Graph, Vec<Spending>), CompileError> {
    let (outline, quotients) = Quotients::split(outline, planner)?;
    let graph = &outline.graph;
    let mut spender = Spender::new(&outline, planner);
    spender.narrow()?;
    let is_outer = entry.is_some() && spender.planner.linker[0].reaches_tolerance;
    for &output in &graph.outputs {
        match is_outer {
            true => spender.refuse(output, Obstacle::InnerTolerance),
            false => spender.promise(output, entry),
        }
    }
    for (index, node) in graph.operations().rev() {
        match node.op {
            _ if spender.readers[index] == 0 => {}
            Op::Boundary(value, tolerance) => spender.promise(value, tolerance),
            _ if spender.upstream[index] == 0 => {}
            _ => spender.visit(index)?,
        }
    }
    let graph = spender.rebuild(&quotients)?;
    spender.report.reverse();
    Ok((graph, spender.report))
}

impl<'s, 'm> Spender<'s, 'm> {
    fn new(outline: &'s Outline, planner: &'s mut Planner<'m>) -> Self {
        let graph = &outline.graph;
        let calls = graph.nodes.iter().filter_map(|node| node.op.as_call());
        let mut spender = Self {
            outline,
            planner,
            readers: graph.readers(),
            ranges: outline.estimates.iter().map(|it| it.range).collect(),
            variables: (0..graph.nodes.len()).map(Id::of_node).collect(),
            upstream: vec![0; graph.nodes.len()],
            demands: vec![Demand::default(); graph.nodes.len()],
            curves: Curves::new(calls.count()),
            fits: FxHashMap::default(),
            variants: FxHashMap::default(),
            report: Vec::new(),
        };
        for (index, node) in graph.operations() {
            let is_boundary = matches!(node.op, Op::Boundary(..));
            if is_boundary || outline.estimates[index].dependence.is_uniform() {
                continue;
            }
            let reads = node.op.reads();
            let own = u8::from(spender.costly_call(node.op).is_some());
            let earlier = reads.iter().map(|&read| spender.upstream[read]);
            spender.upstream[index] = earlier.fold(own, u8::saturating_add);
            let mut variables = reads.iter().map(|&read| spender.variables[read]);
            let first = variables
                .next()
                .filter(|&first| variables.all(|it| it == first));
            let is_enclosed = node.op.as_call().is_none_or(|call| spender.has_error(call));
            if let Some(variable) = first.filter(|_| is_enclosed) {
                spender.variables[index] = variable;
            }
        }
        spender
    }

    fn has_error(&self, call: Call) -> bool {
        self.planner.routine(call).get(Fact::Error).is_some()
    }

    fn costly_call(&self, op: Op) -> Option<Call> {
        let is_long = self.planner.length(op) >= SHORTEST_ROUTINE;
        let call = op
            .as_call()
            .filter(|&call| is_long && self.has_error(call))?;
        // The setup program takes the work of inverting a uniform.
        let is_product = self.planner.routine(call).meaning() == Some(Meaning::Quotient)
            && self
                .outline
                .estimate(call.arguments()[1])
                .dependence
                .is_uniform();
        (!is_product).then_some(call)
    }

    fn op(&self, id: Id) -> Op {
        self.outline.graph.op(id)
    }

    fn range(&self, id: Id) -> Range {
        (id.node()).map_or_else(|| self.outline.estimate(id).range, |it| self.ranges[it])
    }

    /// The request behind a call, with what the walk has learned of its arguments.
    fn request(&self, call: Call) -> Request {
        let mut request = self.planner[call].request.clone();
        for (argument, &id) in request.arguments.iter_mut().zip(call.arguments()) {
            if let Argument::Value(estimate) = argument {
                estimate.range = estimate.range.intersection(self.range(id));
            }
        }
        request
    }

    fn upstream(&self, id: Id) -> u8 {
        id.node().map_or(0, |index| self.upstream[index])
    }

    /// Lets a function's result move by its tolerance, or holds a value exact.
    fn promise(&mut self, id: Id, tolerance: Option<Tolerance>) {
        let allowance = tolerance.map_or(Allowance::NOTHING, Allowance::of);
        self.demand(id, allowance, Obstacle::Exact, tolerance.is_some());
    }

    fn demand(&mut self, id: Id, allowance: Allowance, obstacle: Obstacle, is_covered: bool) {
        let range = self.range(id);
        let Some(demand) = id.node().map(|index| &mut self.demands[index]) else {
            return;
        };
        let both = (demand.allowance).map_or(allowance, |old| old.meet(allowance, range));
        demand.obstacle = demand.obstacle.or(both.is_nothing().then_some(obstacle));
        demand.allowance = Some(both);
        demand.is_covered |= is_covered;
    }

    /// Hands an allowance on from a node that has one.
    fn allow(&mut self, id: Id, allowance: Allowance) {
        self.demand(id, allowance, Obstacle::Magnified, true);
    }

    fn refuse(&mut self, id: Id, obstacle: Obstacle) {
        self.demand(id, Allowance::NOTHING, obstacle, true);
    }

    fn visit(&mut self, index: usize) -> Result<(), CompileError> {
        let (demand, op) = (self.demands[index], self.outline.graph.nodes[index].op);
        let Some(mut allowance) = demand.allowance else {
            return Ok(());
        };
        if let Some(obstacle) = demand.obstacle {
            for operand in op.operands() {
                self.demand(operand, Allowance::NOTHING, obstacle, demand.is_covered);
            }
            if demand.is_covered {
                self.note(index, Allowance::NOTHING, Err(obstacle));
            }
            return Ok(());
        }
        (self.planner.poll)();
        // A line merges with its readers.
        let cones = if is_line(op) {
            Vec::new()
        } else {
            self.cones(index)
        };
        let Err(obstacle) = self.fit(index, &cones, allowance)? else {
            return Ok(());
        };
        match self.take_variant(index, allowance)? {
            Some(left) => allowance = left,
            None => self.note(index, allowance, Err(obstacle)),
        }
        if !self.pass_through_curve(&cones, allowance)? {
            self.pass_through_operation(index, allowance);
        }
        Ok(())
    }

    /// Replaces the largest of the cones by a curve, or the smallest if that does better.
    fn fit(
        &mut self,
        index: usize,
        cones: &[Cone],
        allowance: Allowance,
    ) -> Result<Result<(), Obstacle>, CompileError> {
        let mut obstacle = Obstacle::SeveralVariables;
        let is_open = |cone: &&Cone| !self.demands[index].is_frozen && !cone.routines.is_empty();
        let mut open = cones.iter().filter(is_open);
        let mut best: Option<(&Cone, Rc<Fitted>)> = None;
        for cone in [open.next_back(), open.next()].into_iter().flatten() {
            if best
                .as_ref()
                .is_some_and(|best| best.0.routines != cone.routines)
            {
                break;
            }
            let later_fits = self.upstream(cone.base);
            // A second curve has to save more than the first.
            let saved = best.as_ref().map_or(0, |best| best.0.cost - best.1.length);
            let longest = cone.cost.saturating_sub(saved + 1);
            match (self.curves).fit(self.planner, cone, allowance, longest, later_fits)? {
                Ok(fitted) => best = Some((cone, fitted)),
                Err(found) => obstacle = found,
            }
        }
        let Some((cone, fitted)) = best else {
            return Ok(Err(obstacle));
        };
        self.allow(cone.base, fitted.left);
        let length = |&routine: &Id| self.planner.length(self.op(routine));
        let lengths = Vec::from_iter(cone.routines.iter().map(length));
        let total: usize = lengths.iter().sum();
        for (routine, length) in cone.routines.iter().zip(lengths) {
            let saved = length * (cone.cost - fitted.length) / total;
            self.note(routine.index(), allowance, Ok(saved));
        }
        self.fits.insert(index, (cone.clone(), fitted));
        Ok(Ok(()))
    }

    /// Hands the allowance to the variable of a cone that stays, by the slopes of the whole. That
    /// is one call, or else has none, so that every call gets an allowance of its own.
    fn pass_through_curve(
        &mut self,
        cones: &[Cone],
        allowance: Allowance,
    ) -> Result<bool, CompileError> {
        let is_whole = |cone: &&Cone| match cone.calls() {
            0 => !cone.is_plain(),
            _ => cone.nodes.len() == 1,
        };
        let Some(cone) = cones.iter().rfind(is_whole) else {
            return Ok(false);
        };
        if self.upstream(cone.base) == 0 {
            return Ok(true);
        }
        let Some(passed) = self.curves.pass(self.planner, cone, allowance)? else {
            return Ok(false);
        };
        self.allow(cone.base, passed);
        (cone.nodes.iter()).for_each(|node| self.demands[node.index()].is_frozen = true);
        Ok(true)
    }

    fn pass_through_operation(&mut self, index: usize, allowance: Allowance) {
        let id = Id::of_node(index);
        match self.op(id) {
            Op::Min(a, b) | Op::Max(a, b) => {
                [a, b].into_iter().for_each(|it| self.allow(it, allowance))
            }
            Op::Abs(a) => self.allow(a, allowance),
            Op::Call(call) if self.planner.routine(call).meaning() == Some(Meaning::Blend) => {
                self.pass_through_blend(call, self.range(id), allowance)
            }
            Op::Call(call) => self.pass_through_call(call, self.range(id), allowance),
            op => self.pass_through_arithmetic(op, self.range(id), allowance),
        }
    }

    /// Without bounds, only powers and logarithms are sure not to magnify a relative error.
    fn pass_through_call(&mut self, call: Call, result: Range, allowance: Allowance) {
        /// Above the error of each of these routines, wherever its result is normal.
        const OWN_ERROR: f64 = 2e-4;
        let (facts, arguments) = (
            self.planner.routine(call),
            &self.planner[call].request.arguments,
        );
        let share = allowance.as_relative(result).relative;
        let last = *call.arguments().last().unwrap_or(&Id::ZERO);
        let size_of_last = allowance::greatest_size(self.range(last));
        let relative = match (facts.meaning(), &arguments[..]) {
            (Some(Meaning::Root | Meaning::InverseRoot), _) => share - OWN_ERROR / 100.0,
            (Some(Meaning::Quotient), [Argument::Number(_), _]) => share - OWN_ERROR / 100.0,
            (Some(Meaning::Power), _) if self.upstream(last) == 0 && size_of_last <= 64.0 => {
                (share - OWN_ERROR) / size_of_last.max(1.0)
            }
            (Some(Meaning::Logarithm | Meaning::BinaryLogarithm), _) => {
                (allowance.at_least(result) - OWN_ERROR) / 2.0
            }
            _ => 0.0,
        };
        // The margin is for the terms of higher order.
        let passed = Allowance::new(0.0, relative.min(0.01) * 0.7);
        let is_linear = facts.meaning() == Some(Meaning::Quotient) && self.upstream(last) == 0;
        let obstacle = facts
            .shape()
            .map_or(Obstacle::Magnified, |_| Obstacle::Decision);
        match call.arguments() {
            &[dividend, divisor] if is_linear => {
                let whole = allowance.less_rounding(OWN_ERROR / 100.0, result);
                self.allow(
                    dividend,
                    whole.scaled(allowance::least_size(self.range(divisor))),
                );
            }
            arguments => (arguments.iter()).for_each(|&it| self.demand(it, passed, obstacle, true)),
        }
    }

    fn note(&mut self, index: usize, allowed: Allowance, outcome: Result<usize, Obstacle>) {
        let node = self.outline.graph.nodes[index];
        if let Some(call) = self.costly_call(node.op) {
            self.report.push(Spending {
                at: self.planner.origins.owned_chain(node.origin),
                callee: self.planner.function(call).symbol().to_owned(),
                allowed: allowed.tolerance(),
                saved: outcome.unwrap_or(0),
                obstacle: outcome.err(),
            });
        }
    }
}
