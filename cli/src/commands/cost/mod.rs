//! `fmagc cost`

mod baseline;
mod measure;
mod table;

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueHint;
use serde_json::{Value, json};

use crate::failure::unless_fine;
use crate::program::{CompileOptions, Opened};
use crate::{describe, input, output};
use baseline::Comparison;
use measure::{Costs, Function};

#[derive(clap::Args)]
pub struct Arguments {
    /// The program or library, or `-` for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,

    /// Print one JSON object, which can serve as a baseline
    #[arg(long)]
    json: bool,

    /// Show what has changed, and fail if a function has more instructions or registers
    #[arg(long, value_name = "OLD.json", value_hint = ValueHint::FilePath)]
    baseline: Option<PathBuf>,

    #[command(flatten)]
    pub compile: CompileOptions,
}

pub fn run(arguments: Arguments) -> Result<()> {
    input::check_one_stdin(arguments.baseline.iter().chain([&arguments.file]))?;
    let old = arguments
        .baseline
        .as_deref()
        .map(baseline::read)
        .transpose()?;
    let Costs {
        functions,
        declared,
        is_fine,
    } = match arguments.compile.open(&arguments.file)? {
        Opened::Source(source) => Costs::of_source(&source, &arguments.compile)?,
        Opened::Program(program) => Costs::of_program(&program),
    };
    let is_whole_file = arguments.compile.entry.is_none() && is_fine;
    let comparison = old
        .as_ref()
        .map(|old| Comparison::new(&functions, &declared, old, is_whole_file));
    match arguments.json {
        true => output::print_json(&as_json(&functions, comparison.as_ref()))?,
        false => output::print(table::draw(&functions, comparison.as_ref()))?,
    }
    let complaints = comparison.map_or(Vec::new(), |it| it.complaints(&functions));
    for complaint in &complaints {
        arguments
            .compile
            .messages
            .print_error(Some(&arguments.file), complaint);
    }
    unless_fine(is_fine && complaints.is_empty())
}

fn as_json(functions: &[Function], comparison: Option<&Comparison<'_>>) -> Value {
    let entry = |(index, function): (usize, &Function)| {
        let mut entry = json!(function);
        entry["estimates"] = describe::estimates_as_json(function.estimates());
        if let Some(comparison) = comparison {
            entry["baseline"] = json!(comparison.old[index]);
        }
        entry
    };
    json!({ "functions": Value::from_iter(functions.iter().enumerate().map(entry)) })
}
