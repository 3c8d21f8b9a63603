//! The program as its author wrote it: flat, with routines as nodes and a range for each value.

use crate::analysis::facts::{Analysis, Estimate, Facts};
use crate::graph::{Graph, Node};
use crate::op::{Id, Op};
use crate::origin::Origin;
use crate::passes::fold;
use crate::passes::inline::Calls;
use crate::plan::{Argument, Callee, Planner, Request};
use crate::{CompileError, Range};

/// A graph that may hold calls.
#[derive(Clone)]
pub(crate) struct Outline {
    pub graph: Graph,
    /// For each node, what holds wherever its value can reach a result. A call's plan has what is
    /// known of its arguments at the call, which may be more.
    pub estimates: Vec<Estimate>,
}

impl Outline {
    /// `graph` is the flat form of the program that `analysis` describes.
    pub fn new(graph: Graph, analysis: &Analysis) -> Self {
        let estimate = |(index, node): (usize, &Node)| match node.origin.value() {
            Some(value) => analysis.recorded(value.index()),
            None if index < graph.inputs() => analysis.recorded(index),
            None => Estimate::ANY,
        };
        let estimates = graph.nodes.iter().enumerate().map(estimate).collect();
        Self { graph, estimates }
    }

    pub fn push(&mut self, node: Node, estimate: Estimate) -> Id {
        self.estimates.push(estimate);
        self.graph.push_node(node)
    }

    pub fn estimate(&self, id: Id) -> Estimate {
        match self.graph.constant(id) {
            Some(number) => Estimate::within(Range::exactly(number)),
            None => self.estimates[id.index()],
        }
    }
}

/// Builds the outline that follows from another, and keeps the ranges up to date.
pub(crate) struct Rewriter<'p, 'm> {
    pub planner: &'p mut Planner<'m>,
    pub graph: Graph,
    analysis: Analysis,
}

impl<'p, 'm> Rewriter<'p, 'm> {
    /// Starts with the inputs and the constants of `old`.
    pub fn new(old: &Outline, planner: &'p mut Planner<'m>) -> Self {
        let (graph, mut analysis) = (old.graph.blank(), Analysis::default());
        for &estimate in &old.estimates[..graph.inputs()] {
            analysis.push_estimated(&graph, (Op::Given, false), estimate);
        }
        Self {
            planner,
            graph,
            analysis,
        }
    }

    pub fn estimate(&self, id: Id) -> Estimate {
        self.analysis.estimate(&self.graph, id, Facts::default())
    }

    /// Appends a node of which as much is known as before.
    pub fn keep(&mut self, node: Node, estimate: Estimate) -> Id {
        (self.analysis).push_estimated(&self.graph, (node.op, node.loose), estimate);
        self.graph.push_node(node)
    }

    /// Appends a new operation, unless it folds to a value that exists.
    pub fn push(&mut self, op: Op, loose: bool, origin: Origin) -> Id {
        let op = fold::simplify(&mut self.graph, op);
        fold::copied(op).unwrap_or_else(|| {
            let applied = (self.analysis).apply(&self.graph, op, loose, Facts::default());
            (self.analysis).push_drifting(&self.graph, (op, loose), applied.range, applied.drift);
            self.graph.push_node(Node { op, loose, origin })
        })
    }

    /// Appends a call, with the code for what is known of its arguments.
    pub fn call(
        &mut self,
        callee: Callee,
        arguments: &[Id],
        origin: Origin,
    ) -> Result<Id, CompileError> {
        let Callee {
            function,
            mode,
            result,
        } = callee;
        let request = Request {
            function,
            mode,
            arguments: Argument::all(&self.graph, &self.analysis, arguments, Facts::default()),
        };
        let call = self.planner.call(request, arguments, origin)?;
        let plan = &self.planner[call];
        let (value, estimate) = plan.results[result];
        if value.is_constant() {
            return Ok(self.graph.constants.intern(plan.numbers[value.index()]));
        }
        let (op, loose) = (Op::Call(call.with_result(result)), mode.loose && mode.fast);
        Ok(self.keep(Node { op, loose, origin }, estimate))
    }

    /// Appends the body of a function, with routines as nodes, and gives its results.
    pub fn inline(
        &mut self,
        request: &Request,
        arguments: &[Id],
        origin: Origin,
    ) -> Result<Vec<Id>, CompileError> {
        let (body, _) = self.planner.outline(request, Calls::KeepRoutines, origin)?;
        let numbers = body.graph.constants.values().iter();
        let numbers = Vec::from_iter(numbers.map(|&number| self.graph.constants.intern(number)));
        let placed = |id: Id, map: &[Id]| id.node().map_or_else(|| numbers[id.index()], |n| map[n]);
        let mut map = arguments.to_vec();
        for (index, node) in body.graph.operations() {
            let node = Node {
                op: node.op.map(|id| placed(id, &map)),
                loose: node.loose,
                origin: self.planner.origins.graft(origin, node.origin),
            };
            map.push(self.keep(node, body.estimates[index]));
        }
        let results = body.graph.outputs.iter();
        Ok(results.map(|&id| placed(id, &map)).collect())
    }

    pub fn finish(mut self, outputs: Vec<Id>) -> Outline {
        self.graph.outputs = outputs;
        let estimates = (0..self.graph.nodes.len()).map(|index| self.analysis.recorded(index));
        Outline {
            estimates: estimates.collect(),
            graph: self.graph,
        }
    }
}
