//! `fmagc inspect`

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueHint;
use fmag_bytecode::text::counted;
use fmag_bytecode::{Estimates, Leaf, Program};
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
    let interface = program.interface();
    let leaf = |leaf: &Leaf| {
        let range = leaf.range.map(|(low, high)| [short(low), short(high)]);
        let mut object = json!({ "name": leaf.name, "width": leaf.width, "range": range });
        // Version 1 cannot tell.
        if program.format_version() > 1 {
            let default = leaf
                .default
                .as_ref()
                .map(|it| Vec::from_iter(it.iter().copied().map(short)));
            object["default"] = json!(default);
            object["bool"] = json!(leaf.is_bool);
            object["doc"] = json!(leaf.doc);
        }
        object
    };
    let name = |result: &Leaf| json!((!result.name.is_empty()).then_some(&result.name));
    json!({
        "name": program.name(),
        "inputs": program.inputs(),
        "outputs": program.outputs(),
        "registers": program.registers(),
        "instructions": program.code().len(),
        "depth": program.depth(),
        "parameters": Value::from_iter(interface.inputs.iter().map(leaf)),
        "results": program.signature().results,
        "result_names": Value::from_iter(interface.results.iter().map(name)),
        "uniforms": Value::from_iter(interface.uniforms.iter().map(leaf)),
        "setup_instructions": program.setup_instructions(),
        "estimates": estimates_as_json(program.estimates()),
    })
}

fn as_text(program: &Program) -> String {
    let interface = program.interface();
    let parameters: Vec<_> = interface.inputs.iter().map(declaration).collect();
    let results: Vec<_> = interface.results.iter().map(declaration).collect();
    let uniforms = uniforms_as_text(program);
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
         {uniforms}\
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

/// As source would declare it.
fn declaration(leaf: &Leaf) -> String {
    let mut text = leaf.range.map_or(String::new(), |(low, high)| {
        format!("@range({}, {}) ", show(low), show(high))
    });
    if !leaf.name.is_empty() {
        text += &format!("{}: ", leaf.name.escape_debug());
    }
    text += &type_name(leaf.width).replace("f32", if leaf.is_bool { "bool" } else { "f32" });
    let value = |&value: &f32| match leaf.is_bool {
        true => (value > 0.0).to_string(),
        false => show(value),
    };
    match leaf.default.as_deref() {
        None => text,
        Some([only]) => format!("{text} = {}", value(only)),
        Some(values) => format!(
            "{text} = ({})",
            Vec::from_iter(values.iter().map(value)).join(", ")
        ),
    }
}

fn uniforms_as_text(program: &Program) -> String {
    let line = |uniform: &Leaf| {
        let summary = uniform
            .doc
            .split(char::is_control)
            .next()
            .filter(|it| !it.is_empty());
        let comment = summary.map_or(String::new(), |summary| format!("  // {summary}"));
        format!("uniform:      {}{comment}\n", declaration(uniform))
    };
    let setup = program.setup().map(|_| {
        let length = counted(program.setup_instructions(), "instruction");
        format!(
            "setup:        {length}, for {}\n",
            counted(program.slots().len(), "slot")
        )
    });
    program.uniforms().iter().map(line).chain(setup).collect()
}
