//! One file a command, each with its `Arguments` and a `run` that takes them.

mod asm;
mod bind;
mod build;
mod check;
mod completions;
mod cost;
mod disasm;
mod explain;
mod export;
mod fix;
mod fmt;
mod inspect;
mod lsp;
mod probe;
mod render;
mod run;
mod shader;
mod superopt;
mod test;

use anyhow::Result;

use crate::messages::MessageOptions;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Compile source to bytecode
    #[command(short_flag = 'c')]
    Build(build::Arguments),
    /// Report errors and warnings, and write nothing
    Check(check::Arguments),
    /// Run a program on one element, or on each row of a table
    #[command(short_flag = 'r')]
    Run(run::Arguments),
    /// Draw a program as a PNG image
    Render(render::Arguments),
    /// Write a plain version 1 program with the uniforms fixed
    Bind(bind::Arguments),
    /// Print the entry function in C, GLSL, HLSL, MSL or WGSL
    Export(export::Arguments),
    /// Assemble text to bytecode
    #[command(short_flag = 'a')]
    Asm(asm::Arguments),
    /// Print a program as assembly
    #[command(short_flag = 'd')]
    Disasm(disasm::Arguments),
    /// Print a program's signature, size and estimated cost
    #[command(short_flag = 'i')]
    Inspect(inspect::Arguments),
    /// Print the cost of each function, or compare it with a baseline
    Cost(cost::Arguments),
    /// Print an interpreter shader to embed in an engine
    Shader(shader::Arguments),
    /// Search for the shortest sequence that computes a function
    Superopt(superopt::Arguments),
    /// Try this machine's GPU: fusion, subnormals, agreement with the reference
    Probe,
    /// Run the functions that have `@test`
    Test(test::Arguments),
    /// Format source files
    Fmt(fmt::Arguments),
    /// Apply the hints that have one right answer, as for pasted GLSL or WGSL
    Fix(fix::Arguments),
    /// Explain a diagnostic's code
    Explain(explain::Arguments),
    /// Print a completion script for a shell
    Completions(completions::Arguments),
    /// Serve an editor over standard input and output
    Lsp(lsp::Arguments),
}

impl Command {
    /// How the command prints its errors.
    pub fn messages(&self) -> MessageOptions {
        match self {
            Self::Build(arguments) => arguments.compile.messages,
            Self::Check(arguments) => arguments.compile.messages,
            Self::Run(arguments) => arguments.compile.messages,
            Self::Render(arguments) => arguments.compile.messages,
            Self::Bind(arguments) => arguments.compile.messages,
            Self::Export(arguments) => arguments.compile.messages,
            Self::Asm(arguments) => arguments.compile.messages,
            Self::Disasm(arguments) => arguments.compile.messages,
            Self::Inspect(arguments) => arguments.compile.messages,
            Self::Cost(arguments) => arguments.compile.messages,
            Self::Superopt(arguments) => arguments.compile.messages,
            Self::Test(arguments) => arguments.compile.messages,
            Self::Fix(arguments) => arguments.compile.messages,
            Self::Fmt(arguments) => arguments.messages,
            Self::Shader(_)
            | Self::Probe
            | Self::Explain(_)
            | Self::Completions(_)
            | Self::Lsp(_) => MessageOptions::default(),
        }
    }

    pub fn run(self) -> Result<()> {
        match self {
            Self::Build(arguments) => build::run(arguments),
            Self::Check(arguments) => check::run(arguments),
            Self::Run(arguments) => run::run(arguments),
            Self::Render(arguments) => render::run(arguments),
            Self::Bind(arguments) => bind::run(arguments),
            Self::Export(arguments) => export::run(arguments),
            Self::Asm(arguments) => asm::run(arguments),
            Self::Disasm(arguments) => disasm::run(arguments),
            Self::Inspect(arguments) => inspect::run(arguments),
            Self::Cost(arguments) => cost::run(arguments),
            Self::Shader(arguments) => shader::run(arguments),
            Self::Superopt(arguments) => superopt::run(arguments),
            Self::Probe => probe::run(),
            Self::Test(arguments) => test::run(arguments),
            Self::Fix(arguments) => fix::run(arguments),
            Self::Fmt(arguments) => fmt::run(arguments),
            Self::Explain(arguments) => explain::run(arguments),
            Self::Completions(arguments) => completions::run(arguments),
            Self::Lsp(arguments) => lsp::run(arguments),
        }
    }
}
