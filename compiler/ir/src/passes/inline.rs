//! Inlining.
//!
//! Expects linked functions, so no recursion. Gives one control flow graph with no calls, and keeps
//! every value. Library routines choose their code by `range_of`, so ranges, constants and the
//! branches that they decide are settled during the same walk, at every optimization level.

mod calls;
mod control;
mod knowledge;

use rustc_hash::FxHashMap;

use self::control::Edge;
use super::ranges::{self, Finding};
use crate::analysis::facts::{Analysis, Applied, Facts};
use crate::cfg::{Block, Cfg, Exit};
use crate::function::{Kind, Statement};
use crate::graph::{Graph, Node};
use crate::link::Linked;
use crate::op::{Id, Op};
use crate::origin::{Origin, Origins};
use crate::{CompileError, Function, Limit, Range, Site};

const STEPS_BETWEEN_POLLS: usize = 1 << 15;

pub(crate) struct Inlined {
    pub cfg: Cfg,
    pub findings: Vec<Finding>,
    pub origins: Origins,
    pub observed: FxHashMap<Site, Vec<Range>>,
}

/// One call that is being inlined.
#[derive(Clone, Copy)]
struct Frame<'m> {
    function: &'m Function,
    index: usize,
    call: Origin,
    /// Whether sums and products may be rearranged.
    loose: bool,
    /// The answer to `is_fast`.
    fast: bool,
    block: usize,
    statement: usize,
    /// The size of everything when the call began. The frame's own entries start there.
    base: Sizes,
    /// For a library routine that other code calls: its last argument's number and range.
    routine_argument: Option<(Id, Range)>,
}

#[derive(Clone, Copy)]
struct Sizes {
    values: usize,
    arrivals: usize,
    edges: usize,
    origins: usize,
    output: usize,
    range_questions: usize,
}

struct Inliner<'m> {
    linked: &'m [Linked<'m>],
    fast_math: bool,
    /// Each linked function's constants, as ids of the graph. Empty until it is first called.
    constants: Vec<Vec<Id>>,
    graph: Graph,
    blocks: Vec<Block>,
    analysis: Analysis,
    facts: Facts,
    findings: Vec<Finding>,
    origins: Origins,
    observed: FxHashMap<Site, Vec<Range>>,
    callers: Vec<Frame<'m>>,
    /// The result of each statement of each open frame.
    values: Vec<Id>,
    /// The latest edge into each block of each open frame, and then into its return.
    arrivals: Vec<Option<u32>>,
    edges: Vec<Edge>,
    /// The arguments or results in transit.
    passing: Vec<Id>,
    /// The range for which a costly routine was already expanded, by routine and argument.
    expanded: FxHashMap<(usize, Id), Range>,
    /// The inverses that `with_inverse` has offered, by its results.
    inverses: FxHashMap<Id, Id>,
    range_questions: usize,
    steps: usize,
}

/// Inlines all calls of the entry function. With `inputs`, it runs on those constants.
pub(crate) fn run(
    linked: &[Linked],
    fast_math: bool,
    inputs: Option<&[f32]>,
    poll: &dyn Fn(),
) -> Result<Inlined, CompileError> {
    let mut inliner = Inliner::new(linked, fast_math);
    if let Some(inputs) = inputs {
        let constants = &mut inliner.graph.constants;
        inliner.passing = inputs
            .iter()
            .map(|&input| constants.intern(input))
            .collect();
    }
    let mut frame = inliner.open(0, Origin::NONE, fast_math, fast_math);
    let mut next_poll = 0;
    loop {
        inliner.check_limits(&frame)?;
        if inliner.steps >= next_poll {
            next_poll = inliner.steps + STEPS_BETWEEN_POLLS;
            poll();
        }
        if frame.statement < frame.function.blocks[frame.block].statements.end {
            inliner.execute(&mut frame);
        } else if !inliner.next_block(&mut frame) && !inliner.return_from(&mut frame) {
            return Ok(inliner.finish());
        }
    }
}

impl<'m> Inliner<'m> {
    fn new(linked: &'m [Linked<'m>], fast_math: bool) -> Self {
        let signature = &linked[0].function.signature;
        let graph = Graph::new(signature);
        let mut analysis = Analysis::default();
        for (parameter, _) in signature.components() {
            let promised = parameter.range.map(|(low, high)| Range::between(low, high));
            analysis.push(&graph, Op::Given, promised.unwrap_or(Range::ANY));
        }
        let symbols = linked.iter().map(|linked| linked.function.symbol.clone());
        Self {
            linked,
            fast_math,
            constants: vec![Vec::new(); linked.len()],
            blocks: vec![Block {
                start: graph.inputs() as u32,
                phis: 0,
                exit: Exit::Return,
            }],
            passing: (0..graph.inputs()).map(Id::of_node).collect(),
            graph,
            analysis,
            facts: Facts::default(),
            findings: Vec::new(),
            origins: Origins::new(symbols.collect()),
            observed: FxHashMap::default(),
            callers: Vec::new(),
            values: Vec::new(),
            arrivals: Vec::new(),
            edges: Vec::new(),
            expanded: FxHashMap::default(),
            inverses: FxHashMap::default(),
            range_questions: 0,
            steps: 0,
        }
    }

    fn finish(mut self) -> Inlined {
        self.graph.outputs = self.passing;
        Inlined {
            cfg: Cfg {
                graph: self.graph,
                blocks: self.blocks,
            },
            findings: self.findings,
            origins: self.origins,
            observed: self.observed,
        }
    }

    fn sizes(&self) -> Sizes {
        Sizes {
            values: self.values.len(),
            arrivals: self.arrivals.len(),
            edges: self.edges.len(),
            origins: self.origins.len(),
            output: self.graph.nodes.len() + self.blocks.len(),
            range_questions: self.range_questions,
        }
    }

    fn check_limits(&mut self, frame: &Frame) -> Result<(), CompileError> {
        let size = self.sizes().output.max(self.graph.constants.values().len());
        let limit = if size > Limit::Instructions.value() {
            Limit::Instructions
        } else if self.steps > Limit::Steps.value() {
            Limit::Steps
        } else {
            return Ok(());
        };
        let latest = frame
            .function
            .statements
            .get(frame.statement.saturating_sub(1));
        let origin = self.origin(frame, latest.map_or(Site::default(), |latest| latest.site));
        let at = self.origins.owned_chain(origin);
        Err(CompileError::TooLarge { limit, at })
    }

    /// Takes the values in `passing` as the results of the next statements.
    fn define_passing(&mut self, frame: &mut Frame) {
        let start = frame.base.values + frame.statement;
        self.values[start..][..self.passing.len()].copy_from_slice(&self.passing);
        frame.statement += self.passing.len();
    }

    fn execute(&mut self, frame: &mut Frame<'m>) {
        let slot = frame.base.values + frame.statement;
        let Statement { kind, site } = &frame.function.statements[frame.statement];
        frame.statement += 1;
        self.steps += 1;
        match *kind {
            Kind::Op { op, loose } => {
                let op = op.map(|id| self.operand(frame, id));
                self.values[slot] = self.emit(frame, op, loose && frame.loose, *site);
            }
            Kind::Assume { value, low, high } => {
                let [value, low, high] = [value, low, high].map(|id| self.operand(frame, id));
                let promise = Range::between(self.range(low).low, self.range(high).high);
                let origin = self.origin(frame, *site);
                self.values[slot] = self.assume(frame, value, promise, origin);
            }
            Kind::WithInverse { value, inverse } => {
                let [value, inverse] = [value, inverse].map(|id| self.operand(frame, id));
                self.values[slot] = self.offer_inverse(frame, value, inverse, *site);
            }
            Kind::KnownInverse(value) => {
                self.values[slot] = self.known_inverse(self.operand(frame, value));
            }
            Kind::IsFast => self.values[slot] = if frame.fast { Id::ONE } else { Id::ZERO },
            Kind::RangeOf(value) => {
                self.answer_range_of(self.operand(frame, value));
                self.define_passing(frame);
            }
            Kind::Call {
                callee,
                ref arguments,
                ..
            } => {
                let callee = self.linked[frame.index].callees[callee as usize];
                self.call(frame, callee, arguments, *site);
            }
            Kind::Observe(ref values) if self.callers.is_empty() => {
                self.observe(frame, values, *site);
            }
            Kind::Observe(_) | Kind::Phi(_) => {}
        }
    }

    fn emit(&mut self, frame: &Frame, mut op: Op, loose: bool, site: Site) -> Id {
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
                Some(chosen) => return chosen,
                None => op = Op::Fma(value),
            }
        }
        if let Some(value) = op.evaluate(|id| self.graph.constant(id)) {
            return self.graph.constants.intern(value);
        }
        if frame.function.library {
            op = ranges::as_maximum(&self.graph, op, |id| self.range(id)).unwrap_or(op);
        }
        let loose = loose && !self.analysis.guards_a_cancellation(&self.graph, op);
        let Applied {
            range,
            holds,
            drift,
        } = self.analysis.apply(&self.graph, op, loose, self.facts);
        let simpler = match range.constant() {
            Some(value) => Some(Op::copy(self.graph.constants.intern(value))),
            None => ranges::decide(op, holds, |id| self.range(id)),
        };
        let origin = self.origin(frame, site);
        let drift = match simpler {
            Some(simpler) if drift.is_none() => self.analysis.inherited_drift(simpler),
            _ => drift,
        };
        (self.analysis).push_drifting(&self.graph, (op, loose), range, drift);
        let node = self.graph.push_node(Node { op, loose, origin });
        self.findings.extend(simpler.map(|op| Finding { node, op }));
        node
    }

    fn operand(&self, frame: &Frame, id: Id) -> Id {
        match id.node() {
            Some(statement) => self.values[frame.base.values + statement],
            None => self.constants[frame.index][id.index()],
        }
    }

    fn range(&self, id: Id) -> Range {
        self.analysis.range(&self.graph, id, self.facts)
    }

    fn origin(&mut self, frame: &Frame, site: Site) -> Origin {
        self.origins.add(frame.call, frame.index, site)
    }
}
