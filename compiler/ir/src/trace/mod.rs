//! A program that keeps the values on its way, for debugging.
//!
//! It takes the passes of a build up to `expand`, so its routines and derivatives are the build's
//! own code. What its functions observe are further outputs, and so is whether each block runs.

mod derived;
mod run;

use std::ops::Range;

pub use self::run::Run;
use crate::cfg::{Block, Exit};
use crate::graph::Graph;
use crate::op::{Id, Op};
use crate::origin::Origin;
use crate::outline::Outline;
use crate::passes::inline::{self, Calls};
use crate::passes::{derive, expand, if_convert, ranges, reciprocal, ternary};
use crate::plan::Planner;
use crate::{CompileError, Function, Module, Options, Signature, Site};

/// What happens at a [`Mark`], and what its slots hold. Functions are given by their indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the variants say what their fields mean")]
pub enum Event {
    /// The values that [`observe`](crate::FunctionBuilder::observe) was given.
    Observed,
    /// A call of a function outside the library begins.
    Call { callee: usize },
    /// That call ends.
    Return,
    /// One of a callee's inputs, and the two ends of its range.
    Argument { callee: usize, input: usize },
    /// A value, and the two ends that it is assumed to lie between.
    Assumption,
    /// Whether a routine is in its domain, so many arguments, and its results. Only this event
    /// also happens inside the library.
    Domain { routine: usize, arguments: usize },
}

/// A point in the inlined program.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mark {
    /// What happens there.
    pub event: Event,
    /// The index of the function that it is in.
    pub function: usize,
    /// Where in that function.
    pub site: Site,
    /// Where a [`Run`] has its values.
    pub slots: Range<usize>,
    pub(crate) block: usize,
}

/// A function that is ready to be run with all of its values.
#[derive(Debug)]
pub struct Trace {
    entry: Function,
    /// Its outputs are the slots.
    graph: Graph,
    marks: Vec<Mark>,
    results: Range<usize>,
    /// For each block, what is 1 where it runs and 0 elsewhere.
    runs: Vec<Id>,
    functions: Vec<(String, Signature)>,
}

impl Trace {
    /// Prepares the function with the symbol `entry`. To cancel, `poll` unwinds.
    pub fn new(
        module: &Module,
        entry: &str,
        options: &Options,
        poll: &dyn Fn(),
    ) -> Result<Self, CompileError> {
        let mut planner = Planner::new(module, entry, options, poll)?;
        let request = planner.entry(options);
        let inlined = inline::run(&mut planner, &request, Calls::Trace)?;
        let (mut cfg, mut slots) = (inlined.cfg, inlined.marked);
        let results = slots.len()..slots.len() + cfg.graph.outputs.len();
        slots.append(&mut cfg.graph.outputs);
        let blocks = cfg.blocks.clone();
        slots.extend(blocks.iter().filter_map(|block| match block.exit {
            Exit::Branch { guard, .. } => Some(guard),
            _ => None,
        }));
        cfg.graph.outputs = slots;
        if ranges::is_wanted(&cfg.graph, options.optimize) {
            ranges::run(&mut cfg.graph, &inlined.findings);
            ternary::run(&mut cfg);
        }
        let outline = Outline::new(if_convert::run(cfg), &inlined.analysis);
        poll();
        let mut graph = derive::run(outline, &mut planner)?.graph;
        reciprocal::run(&mut graph, &mut planner)?;
        let mut graph = expand::run(graph, &mut planner);
        let guards = graph.outputs.split_off(results.end);
        let linked = (0..planner.linker.functions().count()).map(|it| planner.linker[it].function);
        Ok(Self {
            entry: planner.linker[0].function.clone(),
            runs: where_blocks_run(&mut graph, &blocks, guards),
            graph,
            marks: inlined.marks,
            results,
            functions: linked
                .map(|it| (it.symbol.clone(), it.signature.clone()))
                .collect(),
        })
    }

    /// The function that is traced.
    pub fn entry(&self) -> &Function {
        &self.entry
    }

    /// The symbol and the signature of each function, by index. The entry is the first.
    pub fn functions(&self) -> &[(String, Signature)] {
        &self.functions
    }

    /// The marks on all paths. Those on any one path are in the order in which it meets them.
    pub fn marks(&self) -> &[Mark] {
        &self.marks
    }

    /// The slots of the entry's results.
    pub fn results(&self) -> Range<usize> {
        self.results.clone()
    }
}

/// `guards` has the guard of each block that branches.
fn where_blocks_run(graph: &mut Graph, blocks: &[Block], guards: Vec<Id>) -> Vec<Id> {
    let mut select = |then, otherwise, guard| match (then, otherwise) {
        (Id::ONE, Id::ZERO) if guard == Id::ONE => Id::ONE,
        _ => graph.push(Op::select(then, otherwise, guard), Origin::NONE),
    };
    let (mut runs, mut guards) = (vec![Id::ZERO; blocks.len()], guards.into_iter());
    runs[0] = Id::ONE;
    for (index, block) in blocks.iter().enumerate() {
        let own = runs[index];
        match block.exit {
            Exit::Jump { target, .. } => {
                runs[target as usize] = select(Id::ONE, runs[target as usize], own);
            }
            Exit::Branch { targets, .. } => {
                let guard = guards.next().unwrap_or(Id::ZERO);
                runs[targets[0] as usize] = select(own, Id::ZERO, guard);
                runs[targets[1] as usize] = select(Id::ZERO, own, guard);
            }
            Exit::Return => {}
        }
    }
    runs
}
