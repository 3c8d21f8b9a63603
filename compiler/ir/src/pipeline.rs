//! The order of the passes, and the entry points that run them.

use std::fmt::Display;

use fmag_bytecode::{Program, disassemble};

use crate::backend::Backend;
use crate::cfg::Cfg;
use crate::graph::Graph;
use crate::link::link;
use crate::passes::allocate::Overflow;
use crate::passes::inline::{self, Inlined};
use crate::passes::{
    cse, dce, extrema, fast_math, fold, fuse, if_convert, legalize, order, peel, ranges, sink,
    ternary,
};
use crate::{CompileError, Compiled, Limit, Module, Options, Pass, checker};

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
    Run::new(options, poll, None).compile(module, entry)
}

/// The program as text, as it is after `pass`. The text is for reading, and its form may change.
pub fn dump(
    module: &Module,
    entry: &str,
    options: &Options,
    pass: Pass,
) -> Result<String, CompileError> {
    let mut run = Run::new(options, &|| {}, Some(pass));
    let compiled = run.compile(module, entry);
    match run.dump {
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
    let linked = link(module, entry)?;
    let (expected, found) = (linked[0].function.signature.inputs(), inputs.len());
    if expected != found {
        return Err(CompileError::InputCount { expected, found });
    }
    let graph = inline::run(&linked, options.fast_math, Some(inputs), &|| {})?
        .cfg
        .graph;
    let outputs = graph.outputs.iter().map(|&output| graph.constant(output));
    let unfolded = || CompileError::Internal("an operation on constants did not fold".to_owned());
    outputs.collect::<Option<_>>().ok_or_else(unfolded)
}

struct Run<'r> {
    options: &'r Options,
    poll: &'r dyn Fn(),
    wanted: Option<Pass>,
    dump: Option<String>,
}

impl<'r> Run<'r> {
    fn new(options: &'r Options, poll: &'r dyn Fn(), wanted: Option<Pass>) -> Self {
        Self {
            options,
            poll,
            wanted,
            dump: None,
        }
    }

    fn compile(&mut self, module: &Module, entry: &str) -> Result<Compiled, CompileError> {
        let linked = link(module, entry)?;
        let Inlined {
            mut cfg,
            findings,
            origins,
            observed,
        } = inline::run(&linked, self.options.fast_math, None, self.poll)?;
        self.after(Pass::Inline, || &cfg);
        self.optional(Pass::Ranges, &mut cfg, |cfg| {
            ranges::run(&mut cfg.graph, &findings)
        });
        self.optional(Pass::Ternary, &mut cfg, ternary::run);
        let graph = self.straight_line_passes(cfg);

        let too_large = |limit, origin| CompileError::TooLarge {
            limit,
            at: origins.owned_chain(origin),
        };
        let mut backend = Backend::new(&graph, self.options, self.poll);
        let attempt = backend.run(self.options);
        let attempt = attempt.map_err(|Overflow(origin)| too_large(Limit::Registers, origin))?;
        self.after(Pass::Schedule, || backend.scheduled(&attempt));
        self.after(Pass::Recompute, || backend.ordered(&attempt.order));
        self.after(Pass::Orient, || backend.oriented(&attempt.order));

        let code = attempt.code;
        if let Some(&origin) = code.origins.get(Limit::Instructions.value()) {
            return Err(too_large(Limit::Instructions, origin));
        }
        let signature = linked[0].function.signature.clone();
        let program = Program::new(signature, code.registers, code.instructions)
            .map_err(|error| CompileError::Internal(error.to_string()))?;
        if cfg!(debug_assertions) {
            let oriented = backend.oriented(&attempt.order);
            checker::check(&oriented, &program).map_err(CompileError::Internal)?;
        }
        let compiled = Compiled {
            program,
            instruction_origins: code.origins,
            origins,
            observed,
        };
        match self.options.max_registers {
            Some(limit) if compiled.program.registers() > limit => {
                let fewest = Box::new(compiled);
                Err(CompileError::TooManyRegisters { limit, fewest })
            }
            _ => Ok(compiled),
        }
    }

    fn straight_line_passes(&mut self, cfg: Cfg) -> Graph {
        let mut graph = if_convert::run(cfg);
        self.after(Pass::IfConvert, || &graph);
        self.optional(Pass::Fold, &mut graph, |graph| *graph = fold::run(graph));
        self.optional(Pass::Order, &mut graph, order::run);
        self.optional(Pass::Cse, &mut graph, |graph| *graph = cse::run(graph));
        self.optional(Pass::Peel, &mut graph, |graph| rewrite(graph, peel::run));
        self.optional(Pass::Extrema, &mut graph, extrema::run);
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
        self.after(Pass::Dce, || &graph);
        legalize::run(&mut graph);
        self.after(Pass::Legalize, || &graph);
        graph
    }

    fn optional<P: Display>(&mut self, pass: Pass, program: &mut P, run: impl FnOnce(&mut P)) {
        if self.options.optimize {
            run(program);
        }
        self.after(pass, || program);
    }

    fn after<P: Display>(&mut self, pass: Pass, program: impl FnOnce() -> P) {
        (self.poll)();
        if self.wanted == Some(pass) {
            self.dump = Some(program().to_string());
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
