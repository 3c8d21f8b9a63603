//! `fmagc cost`

mod baseline;
mod table;

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueHint;
use fmag_bytecode::{Estimates, Program};
use fmag_lang::{Code, Diagnostic};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::failure::{Reported, unless_fine};
use crate::program::{CompileOptions, Opened};
use crate::source::Source;
use crate::{describe, input, output};
use baseline::Comparison;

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

/// The cost of one function. Baselines hold these, so every field that is added must be optional.
#[derive(Serialize, Deserialize)]
struct Function {
    name: String,
    /// The parameter types, as in `shade(f32x2, f32)`. `--entry` takes this.
    #[serde(default)]
    signature: String,
    instructions: usize,
    registers: usize,
    depth: Option<usize>,
}

impl Function {
    fn new(program: &Program, types: impl Iterator<Item = String>) -> Self {
        Self {
            name: program.name().to_owned(),
            signature: format!("{}({})", program.name(), Vec::from_iter(types).join(", ")),
            instructions: program.code().len(),
            registers: program.registers(),
            depth: Some(program.depth()),
        }
    }

    fn estimates(&self) -> Estimates {
        Estimates::new(self.registers, self.depth.unwrap_or(0))
    }
}

pub fn run(arguments: Arguments) -> Result<()> {
    input::check_one_stdin(arguments.baseline.iter().chain([&arguments.file]))?;
    let old = arguments
        .baseline
        .as_deref()
        .map(baseline::read)
        .transpose()?;
    let (functions, is_fine) = match arguments.compile.open(&arguments.file)? {
        Opened::Source(source) => measure(&source, &arguments.compile)?,
        Opened::Program(program) => {
            let parameters = program.signature().parameters.iter();
            let types = parameters.map(|parameter| describe::type_name(parameter.width));
            (vec![Function::new(&program, types)], true)
        }
    };
    let is_whole_file = arguments.compile.entry.is_none() && is_fine;
    let comparison = old
        .as_ref()
        .map(|old| Comparison::new(&functions, old, is_whole_file));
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

/// The functions that compile, and whether all is well. Whoever is over a budget, or short of
/// registers in one function, needs the table most.
fn measure(source: &Source<'_>, compile: &CompileOptions) -> Result<(Vec<Function>, bool)> {
    let Source { db, file, .. } = source;
    let mut diagnostics = file.diagnostics_with_imports(db, compile.options());
    let mut items: Vec<_> = file
        .items(db)
        .iter()
        .copied()
        .filter(|it| it.is_function(db))
        .collect();
    if let Some(name) = &compile.entry {
        match file.entry(db, Some(name)) {
            Ok(entry) => items = vec![entry],
            Err(error) => diagnostics.push(*error),
        }
    }
    let stops_all = |it: &Diagnostic| it.is_error() && it.code != Code::Budget;
    if diagnostics.iter().any(stops_all) {
        compile.messages.print(&diagnostics);
        return Err(Reported.into());
    }
    let mut functions = Vec::new();
    for &item in &items {
        match item.compile(db, compile.options()) {
            Ok(built) => {
                let types = item
                    .header(db)
                    .into_iter()
                    .flat_map(|it| it.parameter_types());
                functions.push(Function::new(
                    built.program(),
                    types.map(ToString::to_string),
                ));
            }
            Err(failure) => {
                let error = failure
                    .diagnostic(db)
                    .filter(|it| !diagnostics.contains(it));
                diagnostics.extend(error);
            }
        }
    }
    let is_fine = compile.messages.report(&diagnostics).is_ok() && functions.len() == items.len();
    Ok((functions, is_fine))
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
