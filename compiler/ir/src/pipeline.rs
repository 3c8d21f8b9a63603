//! The order of the passes, and the entry points that run them.

use std::cmp::Reverse;
use std::fmt::Display;
use std::sync::Arc;

use fmag_bytecode::{Program, Setup, Signature, disassemble};

use crate::backend::Backend;
use crate::backend::goal::{self, Goal};
use crate::compiled::Notes;
use crate::graph::Graph;
use crate::origin::Origin;
use crate::outline::Outline;
use crate::passes::allocate::{Code, Overflow};
use crate::passes::inline::{self, Calls};
use crate::passes::{
    arms, cse, dce, derive, expand, extrema, fast_math, fold, fuse, hoist, if_convert, legalize,
    merge, order, peel, radicand, ranges, reciprocal, share, sink, spend, ternary, tidy,
};
use crate::plan::{Argument, Planner, Request};
use crate::text::Listing;
use crate::{CompileError, Compiled, Limit, Module, Obstacle, Options, Pass, Spending, checker};

/// Compiles the function with the symbol `entry`. Equal arguments give equal bytes everywhere.
pub fn compile(module: &Module, entry: &str, options: &Options) -> Result<Compiled, CompileError> {
    compile_cancellable(module, entry, options, &|| {})
}

/// [`compile`], calling `poll` every so often. To cancel, `poll` unwinds.
pub fn compile_cancellable(
    module: &Module,
    entry: &str,
    options: &Options,
    poll: &dyn Fn(),
) -> Result<Compiled, CompileError> {
    let mut exact = Run::new(module, entry, options, poll)?;
    let mut tolerant = match exact.has_tolerance() {
        true => Run::new(module, entry, options, poll)?,
        false => return exact.compile(),
    };
    tolerant.planner.spends = true;
    let length = |compiled: &Compiled| compiled.program.code().len();
    let is_over = |it: &Compiled| it.program.registers() > Goal::of(options).registers;
    let is_better =
        |new: &Compiled, old: &Compiled| length(new) < length(old) && is_over(new) <= is_over(old);
    // Wider ranges and lost sharing can cost more than the curves save.
    match (tolerant.compile(), exact.compile()) {
        (Ok(mut shorter), Ok(exact)) if is_better(&shorter, &exact) => {
            shorter.saved = length(&exact) - length(&shorter);
            Ok(shorter)
        }
        (Ok(tried), Ok(mut exact)) => {
            exact.spending = tried.spending;
            for call in exact
                .spending
                .iter_mut()
                .filter(|call| call.obstacle.is_none())
            {
                (call.saved, call.obstacle) = (0, Some(Obstacle::NoShorterCurve));
            }
            Ok(exact)
        }
        (tolerant, exact) => tolerant.or(exact),
    }
}

/// The program as text, as it is after `pass`. The text is for reading, and its form may change.
pub fn dump(
    module: &Module,
    entry: &str,
    options: &Options,
    pass: Pass,
) -> Result<String, CompileError> {
    let mut run = Run::new(module, entry, options, &|| {})?;
    (run.wanted, run.planner.spends) = (Some(pass), run.has_tolerance());
    let compiled = run.compile();
    match run.record.dump {
        Some(text) => Ok(text),
        None => Ok(disassemble(&compiled?.program)),
    }
}

/// Runs a function on numbers, without optimizing it or making bytecode.
pub fn evaluate(
    module: &Module,
    entry: &str,
    inputs: &[f32],
    options: &Options,
) -> Result<Vec<f32>, CompileError> {
    let mut planner = Planner::new(module, entry, options, &|| {})?;
    let any = planner.entry(options);
    let (expected, found) = (any.arguments.len(), inputs.len());
    if expected != found {
        return Err(CompileError::InputCount { expected, found });
    }
    let arguments = inputs.iter().copied().map(Argument::Number).collect();
    let request = Request { arguments, ..any };
    let (outline, _) = planner.outline(&request, Calls::KeepRoutines, Origin::NONE)?;
    let mut graph = derive::run(outline, &mut planner)?.graph;
    if !graph.outputs.iter().all(|output| output.is_constant()) {
        graph = fold::run(&expand::run(graph, &mut planner));
    }
    let outputs = graph.outputs.iter().map(|&output| graph.constant(output));
    let unfolded = || CompileError::Internal("an operation on constants did not fold".to_owned());
    outputs.collect::<Option<_>>().ok_or_else(unfolded)
}

type Derive = fn(Outline, &mut Planner) -> Result<Outline, CompileError>;

struct Run<'r> {
    options: Options,
    planner: Planner<'r>,
    wanted: Option<Pass>,
    record: Record,
}

/// What is told of the way to one candidate for the code.
#[derive(Clone, Default)]
struct Record {
    dump: Option<String>,
    spending: Vec<Spending>,
}

impl<'r> Run<'r> {
    fn new(
        module: &'r Module,
        entry: &str,
        options: &Options,
        poll: &'r dyn Fn(),
    ) -> Result<Self, CompileError> {
        Ok(Self {
            options: *options,
            planner: Planner::new(module, entry, options, poll)?,
            wanted: None,
            record: Record::default(),
        })
    }

    fn has_tolerance(&self) -> bool {
        let mut functions = self.planner.linker.functions();
        let has_any =
            self.options.tolerance.is_some() || functions.any(|it| it.tolerance.is_some());
        has_any && self.options.optimize
    }

    fn compile(&mut self) -> Result<Compiled, CompileError> {
        let (outline, notes) = self.outline()?;
        let interface = self.planner.linker[0].function.interface();
        let (program, code) = match outline.graph.has_variables() && self.options.optimize {
            true => self.best_with_derivatives(outline, interface.signature())?,
            false => self.code(outline, derive::run, interface.signature())?,
        };
        let has_uniforms = !interface.uniforms.is_empty();
        let setup = has_uniforms.then(|| self.setup(&code)).transpose()?;
        let (setup, setup_origins) = setup.unzip();
        let origins = Arc::new(std::mem::take(&mut self.planner.origins));
        let of_setup = |(setup, instruction_origins): (&Setup, _)| {
            Box::new(Compiled {
                program: setup.program().clone(),
                interface: setup.program().interface().into_owned(),
                setup: None,
                instruction_origins,
                origins: origins.clone(),
                notes: Notes::default(),
                spending: Vec::new(),
                saved: 0,
            })
        };
        let compiled = Compiled {
            setup: setup.as_ref().zip(setup_origins).map(of_setup),
            program: program.with_interface(interface.clone(), setup)?,
            interface,
            instruction_origins: code.origins,
            origins,
            notes,
            spending: std::mem::take(&mut self.record.spending),
            saved: 0,
        };
        match self.options.max_registers {
            Some(limit) if compiled.program.registers() > limit => {
                let fewest = Box::new(compiled);
                Err(CompileError::TooManyRegisters { limit, fewest })
            }
            _ => Ok(compiled),
        }
    }

    /// From the functions to one flat graph, with routines as nodes.
    fn outline(&mut self) -> Result<(Outline, Notes), CompileError> {
        let request = self.planner.entry(&self.options);
        let inlined = inline::run(&mut self.planner, &request, Calls::KeepRoutines)?;
        let mut cfg = inlined.cfg;
        self.after(Pass::Inline, &cfg);
        if ranges::is_wanted(&cfg.graph, self.options.optimize) {
            ranges::run(&mut cfg.graph, &inlined.findings);
        }
        self.after(Pass::Ranges, &cfg);
        self.optional(Pass::Ternary, &mut cfg, ternary::run);
        let outline = Outline::new(if_convert::run(cfg), &inlined.analysis);
        self.after(Pass::IfConvert, &outline.graph);
        Ok((outline, inlined.notes))
    }

    fn code(
        &mut self,
        outline: Outline,
        derive: Derive,
        signature: Signature,
    ) -> Result<(Program, Code), CompileError> {
        let outline = derive(outline, &mut self.planner)?;
        self.after(Pass::Derive, &outline.graph);
        match self.algebra(&outline) {
            Some(rewritten) => self.cheaper(rewritten, outline, signature),
            None => {
                let graph = self.lower(outline)?;
                self.generate(&graph, signature)
            }
        }
    }

    /// A derivative reads the insides of a minimum, which then stays as it is written. So its arms
    /// are also tried first. Code that is short of registers also tries the other direction.
    fn best_with_derivatives(
        &mut self,
        mut outline: Outline,
        signature: Signature,
    ) -> Result<(Program, Code), CompileError> {
        let (goal, earlier) = (Goal::of(&self.options), self.record.clone());
        let mut best = self.code(outline.clone(), derive::run, signature.clone())?;
        let wins = |run: &mut Self, best: &mut (Program, Code), outline, derive: Derive| {
            let record = std::mem::replace(&mut run.record, earlier.clone());
            let tried = run.code(outline, derive, signature.clone()).ok();
            let better = tried.filter(|it| goal.rank(&it.1) < goal.rank(&best.1));
            better.map(|it| *best = it).or_else(|| {
                run.record = record;
                None
            })
        };
        if let Some(gathered) = arms::before_derivatives(&outline, &mut self.planner)
            && wins(self, &mut best, gathered.clone(), derive::run).is_some()
        {
            outline = gathered;
        }
        if goal.is_crowded(&best.1) {
            wins(self, &mut best, outline, derive::forward);
        }
        Ok(best)
    }

    /// The outline after the rewrites that seem to shorten it, if there are any.
    fn algebra(&mut self, written: &Outline) -> Option<Outline> {
        type Rewrite = fn(&Outline, &mut Planner) -> Option<Outline>;
        let rewrites: [(Pass, Rewrite); 4] = [
            (Pass::Merge, merge::run),
            (Pass::Arms, arms::run),
            (Pass::Share, share::run),
            (Pass::Radicand, radicand::run),
        ];
        let applies = self.options.optimize
            && (!self.planner.plans.is_empty() || arms::may_apply(&written.graph));
        if !applies && self.wanted.is_none() {
            return None;
        }
        let mut outline = match applies {
            true => tidy::run(written, &mut self.planner),
            false => written.clone(),
        };
        self.after(Pass::Tidy, &outline.graph);
        let mut has_changed = false;
        for (pass, rewrite) in rewrites {
            if let Some(new) = applies
                .then(|| rewrite(&outline, &mut self.planner))
                .flatten()
            {
                (outline, has_changed) = (tidy::run(&new, &mut self.planner), true);
            }
            self.after(pass, &outline.graph);
        }
        has_changed.then_some(outline)
    }

    /// The code for the rewritten outline, if that beats the code for the one as it was written.
    fn cheaper(
        &mut self,
        rewritten: Outline,
        written: Outline,
        signature: Signature,
    ) -> Result<(Program, Code), CompileError> {
        let (goal, earlier) = (Goal::of(&self.options), self.record.clone());
        let new_graph = self.lower(rewritten)?;
        let new = self.generate(&new_graph, signature.clone());
        let new_record = std::mem::replace(&mut self.record, earlier);
        let old_graph = self.lower(written)?;
        let is_settled = new.as_ref().is_ok_and(|(_, code)| {
            goal.is_met(code) && goal::is_clearly_better(&new_graph, code.registers, &old_graph)
        });
        if !is_settled {
            let old = self.generate(&old_graph, signature);
            let rank = |it: &Result<(Program, Code), _>| {
                it.as_ref().ok().map(|it| Reverse(goal.rank(&it.1)))
            };
            if rank(&old) >= rank(&new) {
                return old;
            }
        }
        self.record = new_record;
        new
    }

    /// From an outline to a legal graph.
    fn lower(&mut self, outline: Outline) -> Result<Graph, CompileError> {
        let graph = self.expand(outline)?;
        Ok(self.shorten(graph))
    }

    /// From routines to multiply-adds and guards.
    fn expand(&mut self, outline: Outline) -> Result<Graph, CompileError> {
        let mut graph = self.spend(outline)?;
        self.after(Pass::Spend, &graph);
        reciprocal::run(&mut graph, &mut self.planner)?;
        self.after(Pass::Reciprocal, &graph);
        graph = expand::run(graph, &mut self.planner);
        self.after(Pass::Expand, &graph);
        let entry = self.planner.linker[0].function;
        if !entry.uniforms.is_empty() {
            graph = hoist::run(&graph, entry.uniform_components());
        }
        self.after(Pass::Hoist, &graph);
        Ok(graph)
    }

    fn spend(&mut self, outline: Outline) -> Result<Graph, CompileError> {
        if !self.planner.spends {
            return Ok(outline.graph);
        }
        let entry = (self.options.tolerance).or(self.planner.linker[0].function.tolerance);
        let outline = tidy::run(&outline, &mut self.planner);
        let graph;
        (graph, self.record.spending) = spend::run(&outline, &mut self.planner, entry)?;
        Ok(graph)
    }

    fn shorten(&mut self, mut graph: Graph) -> Graph {
        self.optional(Pass::Fold, &mut graph, |graph| *graph = fold::run(graph));
        self.optional(Pass::Order, &mut graph, order::run);
        self.optional(Pass::Cse, &mut graph, |graph| *graph = cse::run(graph));
        self.optional(Pass::Peel, &mut graph, |graph| rewrite(graph, peel::run));
        self.optional(Pass::Extrema, &mut graph, |graph| {
            extrema::run(graph);
            if let Some(shared) = extrema::share_differences(graph) {
                *graph = cse::run(&shared);
            }
        });
        self.optional(Pass::FastMath, &mut graph, |graph| {
            if graph.nodes.iter().any(|node| node.loose) {
                rewrite(graph, fast_math::run);
            }
        });
        self.optional(Pass::Sink, &mut graph, |graph| {
            if sink::may_apply(graph) {
                rewrite(graph, sink::run);
            }
        });
        self.optional(Pass::Fuse, &mut graph, |graph| rewrite(graph, fuse::run));
        graph = dce::run(&graph);
        self.after(Pass::Dce, &graph);
        legalize::run(&mut graph);
        self.after(Pass::Legalize, &graph);
        graph
    }

    /// The program that computes the literals of `code`, with the origin of each instruction.
    fn setup(&mut self, code: &Code) -> Result<(Setup, Vec<Origin>), CompileError> {
        let (graph, slots) = hoist::setup(code);
        // It runs on the host, where no limit on the registers applies.
        let unbounded = Options::new().with_optimize(self.options.optimize);
        let options = std::mem::replace(&mut self.options, unbounded);
        self.wanted = None;
        let graph = self.shorten(graph);
        let signature = Signature::scalars("", graph.inputs(), graph.outputs.len());
        let generated = self.generate(&graph, signature);
        self.options = options;
        generated.map(|(program, code)| (Setup::new(program, slots), code.origins))
    }

    /// From a legal graph to bytecode. The program takes the instructions out of the code.
    fn generate(
        &mut self,
        graph: &Graph,
        signature: Signature,
    ) -> Result<(Program, Code), CompileError> {
        let mut backend = Backend::new(graph, &self.options, self.planner.poll);
        let too_large = |Overflow(at)| self.planner.too_large(Limit::Registers, at);
        let attempt = backend.run(&self.options).map_err(too_large)?;
        match self.wanted {
            Some(pass @ Pass::Schedule) => self.after(pass, &backend.scheduled(&attempt)),
            Some(pass @ Pass::Recompute) => self.after(pass, &backend.ordered(&attempt.order)),
            Some(pass @ Pass::Orient) => self.after(pass, &backend.oriented(&attempt.order)),
            _ => {}
        }
        let mut code = attempt.code;
        if let Some(&origin) = code.origins.get(Limit::Instructions.value()) {
            return Err(self.planner.too_large(Limit::Instructions, origin));
        }
        let instructions = std::mem::take(&mut code.instructions);
        let program = Program::new(signature, code.registers, instructions)?;
        if cfg!(debug_assertions) {
            let oriented = backend.oriented(&attempt.order);
            checker::check(&oriented, &program, &code.uniforms).map_err(CompileError::Internal)?;
        }
        Ok((program, code))
    }

    fn optional<P: AsRef<Graph>>(&mut self, pass: Pass, program: &mut P, run: impl FnOnce(&mut P))
    where
        for<'a> Listing<'a, P>: Display,
    {
        if self.options.optimize {
            run(program);
        }
        self.after(pass, program);
    }

    fn after<P: AsRef<Graph>>(&mut self, pass: Pass, program: &P)
    where
        for<'a> Listing<'a, P>: Display,
    {
        (self.planner.poll)();
        debug_assert_eq!(program.as_ref().verify(pass), Ok(()), "after {pass}");
        if self.wanted == Some(pass) {
            self.record.dump = Some(Listing(program, &self.planner).to_string());
        }
    }
}

/// Runs a pass that makes new operations, and merges those that turn out equal.
fn rewrite(graph: &mut Graph, pass: fn(&Graph) -> Graph) {
    let new = pass(graph);
    *graph = match new.nodes == graph.nodes {
        true => new,
        false => cse::run(&new),
    };
}
