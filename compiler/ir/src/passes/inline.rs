//! Inlining.
//!
//! Expects linked functions, so no recursion. Gives one control flow graph, and keeps every value.
//! The same walk serves the program, where routines stay calls, and the plan of one routine. It
//! answers `range_of`, so it knows each value's range and follows only the branches that can be
//! taken, at every optimization level.

mod calls;
mod control;
mod knowledge;
mod marks;
mod routines;
mod sharpen;

use rustc_hash::FxHashMap;

use self::control::{Edge, Fork, Path};
use super::ranges::{self, Finding};
use crate::analysis::dependence::Dependence;
use crate::analysis::facts::{Analysis, Applied, Estimate, Facts};
use crate::audit::Breach;
use crate::cfg::{Block, Cfg, Exit};
use crate::compiled::Notes;
use crate::function::{Kind, Label, Statement};
use crate::graph::{Graph, Node};
use crate::op::{Id, Op};
use crate::origin::Origin;
use crate::plan::{Argument, Mode, Planner, Request};
use crate::trace::{Event, Mark};
use crate::{CompileError, Function, Limit, Range, Site};

const STEPS_BETWEEN_POLLS: usize = 1 << 15;

/// What becomes of calls.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Calls {
    InlineAll,
    KeepRoutines,
    /// As `KeepRoutines`, and looks for arguments that cannot be right.
    Audit,
    /// As `KeepRoutines`, and leaves the marks of a trace.
    Trace,
}

pub(crate) struct Inlined {
    pub cfg: Cfg,
    pub analysis: Analysis,
    pub findings: Vec<Finding>,
    pub results: Vec<Estimate>,
    pub notes: Notes,
    pub breaches: Vec<Breach>,
    pub marks: Vec<Mark>,
    /// The value in each of the marks' slots.
    pub marked: Vec<Id>,
}

/// What a statement came to. Most numbers only serve to choose code, and never reach the graph.
#[derive(Clone, Copy, PartialEq)]
enum Value {
    Number(f32),
    Node(Id),
}

impl Value {
    /// The graph has one zero.
    fn of(number: f32) -> Self {
        Self::Number(number + 0.0)
    }

    fn number(self) -> Option<f32> {
        match self {
            Self::Number(number) => Some(number),
            Self::Node(_) => None,
        }
    }
}

/// One call that is being inlined.
#[derive(Clone, Copy)]
struct Frame<'m> {
    function: &'m Function,
    index: usize,
    call: Origin,
    mode: Mode,
    block: usize,
    statement: usize,
    /// The size of everything when the call began. The frame's own entries start there.
    base: Sizes,
}

#[derive(Clone, Copy)]
struct Sizes {
    values: usize,
    arrivals: usize,
    edges: usize,
    origins: usize,
    /// Grows with everything that has an origin.
    output: usize,
}

struct Inliner<'p, 'm> {
    planner: &'p mut Planner<'m>,
    calls: Calls,
    graph: Graph,
    blocks: Vec<Block>,
    analysis: Analysis,
    facts: Facts,
    path: Path,
    forks: Vec<Fork>,
    findings: Vec<Finding>,
    observed: FxHashMap<Site, Vec<Range>>,
    breaches: Vec<Breach>,
    marks: Vec<Mark>,
    marked: Vec<Id>,
    callers: Vec<Frame<'m>>,
    /// The result of each statement of each open frame.
    values: Vec<Value>,
    /// The latest edge into each block of each open frame, and then into its return.
    arrivals: Vec<Option<u32>>,
    edges: Vec<Edge>,
    /// The arguments or results in transit.
    passing: Vec<Value>,
    /// What a costly routine was planned for, by the routine and its last argument.
    planned: FxHashMap<(usize, Id), Estimate>,
    /// The inverses that `with_inverse` has offered, by its results.
    inverses: FxHashMap<Id, Value>,
    /// The operations that the routines will add.
    deferred: usize,
}

pub(crate) fn run(
    planner: &mut Planner,
    request: &Request,
    calls: Calls,
) -> Result<Inlined, CompileError> {
    let mut inliner = Inliner::new(planner, request, calls);
    let mut frame = inliner.open(request.function, Origin::NONE, request.mode);
    let mut next_poll = inliner.planner.steps + STEPS_BETWEEN_POLLS;
    loop {
        inliner.check_limits(&frame)?;
        if inliner.planner.steps >= next_poll {
            next_poll = inliner.planner.steps + STEPS_BETWEEN_POLLS;
            (inliner.planner.poll)();
        }
        if frame.statement < frame.function.blocks[frame.block].statements.end {
            inliner.execute(&mut frame)?;
        } else if !inliner.next_block(&mut frame) && !inliner.return_from(&mut frame) {
            return Ok(inliner.finish(frame.function));
        }
    }
}

impl<'p, 'm> Inliner<'p, 'm> {
    fn new(planner: &'p mut Planner<'m>, request: &Request, calls: Calls) -> Self {
        let graph = Graph::new(&planner.linker[request.function].function.signature);
        let (mut analysis, mut passing) = (Analysis::default(), Vec::new());
        for (index, &argument) in request.arguments.iter().enumerate() {
            let (value, estimate) = match argument {
                Argument::Number(number) => (Value::of(number), Estimate::ANY),
                Argument::Value(estimate) => (Value::Node(Id::of_node(index)), estimate),
                Argument::Repeat(earlier) => (passing[earlier], Estimate::ANY),
            };
            analysis.push_estimated(&graph, (Op::Given, false), estimate);
            passing.push(value);
        }
        Self {
            planner,
            calls,
            blocks: vec![Block {
                start: graph.inputs() as u32,
                phis: 0,
                exit: Exit::Return,
            }],
            graph,
            analysis,
            facts: Facts::default(),
            path: Path::default(),
            forks: Vec::new(),
            findings: Vec::new(),
            observed: FxHashMap::default(),
            breaches: Vec::new(),
            marks: Vec::new(),
            marked: Vec::new(),
            callers: Vec::new(),
            values: Vec::new(),
            arrivals: Vec::new(),
            edges: Vec::new(),
            passing,
            planned: FxHashMap::default(),
            inverses: FxHashMap::default(),
            deferred: 0,
        }
    }

    fn finish(mut self, function: &Function) -> Inlined {
        let outputs = self.passing_ids();
        let estimate = |&id: &Id| self.analysis.estimate(&self.graph, id, self.facts);
        let results = outputs.iter().map(estimate).collect();
        self.graph.outputs = outputs;
        let labelled =
            |&(statement, Label { site, .. }): &(Id, Label)| match self.values[statement.index()] {
                Value::Node(id) => Some((self.graph.source(id), site)),
                Value::Number(_) => None,
            };
        Inlined {
            notes: Notes {
                labels: function.labels.iter().rev().filter_map(labelled).collect(),
                observed: self.observed,
            },
            cfg: Cfg {
                graph: self.graph,
                blocks: self.blocks,
            },
            analysis: self.analysis,
            findings: self.findings,
            results,
            breaches: self.breaches,
            marks: self.marks,
            marked: self.marked,
        }
    }

    fn sizes(&self) -> Sizes {
        Sizes {
            values: self.values.len(),
            arrivals: self.arrivals.len(),
            edges: self.edges.len(),
            origins: self.planner.origins.len(),
            output: self.graph.nodes.len() + self.blocks.len() + self.planner.plans.len(),
        }
    }

    fn check_limits(&mut self, frame: &Frame) -> Result<(), CompileError> {
        let size = self.graph.nodes.len() + self.blocks.len() + self.deferred;
        let Some(limit) = Limit::passed(size, self.planner.steps) else {
            return Ok(());
        };
        let latest = frame
            .function
            .statements
            .get(frame.statement.saturating_sub(1));
        let origin = self.origin(frame, latest.map_or(Site::default(), |latest| latest.site));
        Err(self.planner.too_large(limit, origin))
    }

    /// Takes the values in `passing` as the results of the next statements.
    fn define_passing(&mut self, frame: &mut Frame) {
        let start = frame.base.values + frame.statement;
        self.values[start..][..self.passing.len()].copy_from_slice(&self.passing);
        frame.statement += self.passing.len();
    }

    fn execute(&mut self, frame: &mut Frame<'m>) -> Result<(), CompileError> {
        let slot = frame.base.values + frame.statement;
        let Statement { kind, site } = &frame.function.statements[frame.statement];
        frame.statement += 1;
        self.planner.steps += 1;
        match *kind {
            Kind::Op { op, loose } => {
                self.values[slot] = match op.evaluate(|id| self.operand(frame, id).number()) {
                    Some(number) => Value::of(number),
                    None => {
                        let op = op.map(|id| self.id(self.operand(frame, id)));
                        self.emit(frame, op, loose && frame.mode.loose, *site)
                    }
                };
            }
            Kind::Assume { value, low, high } => {
                let [value, low, high] = [value, low, high].map(|id| self.operand(frame, id));
                if self.traces(frame) {
                    self.mark(frame, Event::Assumption, *site, &[value, low, high]);
                }
                let promise = Range::between(self.range(low).low, self.range(high).high);
                let origin = self.origin(frame, *site);
                self.values[slot] = self.assume(frame, value, promise, origin);
            }
            Kind::WithInverse { value, inverse } => {
                let [value, inverse] = [value, inverse].map(|id| self.operand(frame, id));
                self.values[slot] = self.offer_inverse(frame, value, inverse, *site);
            }
            Kind::KnownInverse(value) => {
                let offered = self.known_inverse(self.operand(frame, value));
                self.values[slot] = offered.unwrap_or(Value::Number(0.0));
            }
            Kind::Sharpen(value) => {
                self.values[slot] = self.sharpen(frame, self.operand(frame, value), *site)?;
            }
            Kind::IsFast => self.values[slot] = Value::Number(f32::from(frame.mode.fast)),
            Kind::RangeOf(value) => {
                self.answer_range_of(self.operand(frame, value));
                self.define_passing(frame);
            }
            Kind::Call {
                callee,
                ref arguments,
                ..
            } => {
                let callee = self.planner.linker[frame.index].callees[callee as usize];
                self.call(frame, callee, arguments, *site)?;
            }
            Kind::Observe(ref ids) if self.calls == Calls::Trace => {
                let values = Vec::from_iter(ids.iter().map(|&id| self.operand(frame, id)));
                self.mark(frame, Event::Observed, *site, &values);
            }
            Kind::Observe(ref values) if self.callers.is_empty() => {
                self.observe(frame, values, *site);
            }
            Kind::Observe(_) | Kind::Phi(_) => {}
        }
        Ok(())
    }

    fn emit(&mut self, frame: &Frame, mut op: Op, loose: bool, site: Site) -> Value {
        if let Op::Fmag {
            value,
            fallback,
            guard,
        } = op
            && let Some(guard) = self.graph.constant(guard)
        {
            match if guard > 0.0 {
                value.copied()
            } else {
                Some(fallback)
            } {
                Some(chosen) => return self.value(chosen),
                None => op = Op::Fma(value),
            }
            if let Some(number) = op.evaluate(|id| self.graph.constant(id)) {
                return Value::of(number);
            }
        }
        if frame.function.library {
            op =
                ranges::as_extremum(&self.graph, op, |id| self.range(self.value(id))).unwrap_or(op);
        }
        if let Op::Slope(value, _) = op
            && !self.may_have_slope(self.analysis.dependence(value))
        {
            return Value::Number(0.0);
        }
        let dependence = self.analysis.dependence_of(op);
        let loose = loose
            && !dependence.is_uniform()
            && !self.analysis.guards_a_cancellation(&self.graph, op);
        let Applied {
            range,
            holds,
            drift,
        } = self.analysis.apply(&self.graph, op, loose, self.facts);
        let simpler = match range
            .constant()
            .filter(|_| !self.may_have_slope(dependence))
        {
            Some(value) => Some(Op::copy(self.graph.constants.intern(value))),
            None => ranges::decide(op, holds, |id| self.range(self.value(id))),
        };
        let origin = self.origin(frame, site);
        let drift = match simpler {
            Some(simpler) if drift.is_none() => self.analysis.inherited_drift(simpler),
            _ => drift,
        };
        (self.analysis).push_drifting(&self.graph, (op, loose), range, drift);
        let node = self.push(op, loose, origin);
        self.findings.extend(simpler.map(|op| Finding { node, op }));
        Value::Node(node)
    }

    /// Such a value stays a node even where it has only one possible number.
    fn may_have_slope(&self, dependence: Dependence) -> bool {
        self.calls != Calls::InlineAll && dependence.contains(Dependence::VARIABLE)
    }

    fn passing_dependence(&self) -> Dependence {
        Dependence::of_all(self.passing.iter().map(|&value| match value {
            Value::Number(_) => Dependence::NONE,
            Value::Node(id) => self.analysis.dependence(id),
        }))
    }

    /// Appends a node that the analysis has just recorded.
    fn push(&mut self, op: Op, loose: bool, origin: Origin) -> Id {
        let origin = origin.computing(Some(Id::of_node(self.graph.nodes.len())));
        self.graph.push_node(Node { op, loose, origin })
    }

    fn operand(&self, frame: &Frame, id: Id) -> Value {
        match frame.function.constants.get(id) {
            Some(number) => Value::Number(number),
            None => self.values[frame.base.values + id.index()],
        }
    }

    fn id(&mut self, value: Value) -> Id {
        match value {
            Value::Number(number) => self.graph.constants.intern(number),
            Value::Node(id) => id,
        }
    }

    fn passing_ids(&mut self) -> Vec<Id> {
        let ids = (0..self.passing.len()).map(|index| self.id(self.passing[index]));
        ids.collect()
    }

    fn value(&self, id: Id) -> Value {
        (self.graph.constant(id)).map_or(Value::Node(id), Value::Number)
    }

    fn range(&self, value: Value) -> Range {
        match value {
            Value::Number(number) => Range::exactly(number),
            Value::Node(id) => self.analysis.range(&self.graph, id, self.facts),
        }
    }

    fn origin(&mut self, frame: &Frame, site: Site) -> Origin {
        self.planner.origins.add(frame.call, frame.index, site)
    }
}
