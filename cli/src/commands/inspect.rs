//! `fmagc inspect`

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueHint;
use fmag_bytecode::{Estimates, Parameter, Program};
use fmag_table::number::show;
use serde_json::{Value, json};

use crate::describe::{estimates_as_json, short, type_name};
use crate::output;
use crate::program::CompileOptions;

#[derive(clap::Args)]
pub struct Arguments {
    /// The program, or `-` for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    pub compile: CompileOptions,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let program = arguments.compile.load(&arguments.file)?.program;
    match arguments.json {
        true => output::print_json(&as_json(&program)),
        false => output::print(as_text(&program)),
    }
}

fn as_json(program: &Program) -> Value {
    let signature = program.signature();
    let parameter = |Parameter { name, width, range }: &Parameter| {
        let range = range.map(|(low, high)| [short(low), short(high)]);
        json!({ "name": name, "width": width, "range": range })
    };
    json!({
        "name": program.name(),
        "inputs": program.inputs(),
        "outputs": program.outputs(),
        "registers": program.registers(),
        "instructions": program.code().len(),
        "depth": program.depth(),
        "parameters": Value::from_iter(signature.parameters.iter().map(parameter)),
        "results": signature.results,
        "estimates": estimates_as_json(program.estimates()),
    })
}

fn as_text(program: &Program) -> String {
    let signature = program.signature();
    let parameters: Vec<_> = signature.parameters.iter().map(parameter).collect();
    let results: Vec<_> = signature.results.iter().copied().map(type_name).collect();
    let estimates = program.estimates();
    let slowdown = estimates.slowdown.map_or(String::new(), |times| {
        format!(", measured at {times:.1}x the time of the smallest")
    });
    format!(
        "name:         {}\n\
         inputs:       {}\n\
         outputs:      {}\n\
         registers:    {}\n\
         instructions: {}\n\
         depth:        {}\n\
         signature:    ({}) -> ({})\n\
         interpreter:  {} registers{slowdown}\n\
         latency:      {} cycles (estimate)\n\
         occupancy:    {} of {} warps (estimate)\n",
        program.name().escape_debug(),
        program.inputs(),
        program.outputs(),
        program.registers(),
        program.code().len(),
        program.depth(),
        parameters.join(", "),
        results.join(", "),
        estimates.interpreter_registers,
        estimates.latency_cycles,
        estimates.occupancy_warps,
        Estimates::MAX_WARPS,
    )
}

fn parameter(Parameter { name, width, range }: &Parameter) -> String {
    let range = range.map_or(String::new(), |(low, high)| {
        format!("@range({}, {}) ", show(low), show(high))
    });
    format!("{range}{}: {}", name.escape_debug(), type_name(*width))
}
