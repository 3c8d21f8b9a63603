//! Running one element, whose inputs are on the command line.

use std::ffi::OsString;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Result, bail};
use fmag_bytecode::{InputError, Program};
use fmag_table::number::{self, show};
use fmag_vm::TraceStep;

use super::Arguments;
use crate::failure::usage;
use crate::inspection::Inspector;
use crate::output;
use crate::settings::Settled;

pub fn run(arguments: &Arguments) -> Result<()> {
    let numbers = arguments.rest.iter().map(input);
    let numbers = numbers.collect::<Result<Vec<_>>>()?;
    let flag =
        (arguments.values.then_some("--values")).or(arguments.checked.then_some("--checked"));
    let (loaded, source) = arguments.compile.load_for(&arguments.file, flag)?;
    let messages = &arguments.compile.messages;
    let settled = arguments.settings.apply(&loaded.program, messages)?;
    let (inputs, program) = (
        complete(&settled, &numbers)?,
        settled.binding.program().clone(),
    );
    program.signature().check_inputs(&inputs)?;
    if arguments.trace {
        let steps = fmag_vm::trace(&program, &inputs)?;
        // The outputs matter even if nobody reads the trace to its end.
        let _ = write_trace(steps, &mut BufWriter::new(io::stderr().lock()));
    }
    if let Some(source) = &source {
        let inspector = Inspector::new(source, &settled)?;
        if arguments.values {
            inspector.print_values(&inputs);
        }
        if arguments.checked {
            messages.report(inspector.fault(&inputs).as_slice())?;
        }
    }
    let mut line = String::new();
    number::push_line(&mut line, &outputs(arguments, program, &inputs)?, ' ');
    output::print(line)
}

/// Every input: the numbers go to those that `--set` leaves, and defaults fill the rest.
fn complete(settled: &Settled, numbers: &[f32]) -> Result<Vec<f32>> {
    let all = settled.columns(false);
    let Some(columns) = all.counted(numbers.len()) else {
        let (expected, found) = (all.width(), numbers.len());
        let error = InputError::Count { expected, found };
        let rest = if expected < settled.given.len() {
            " beside those of `--set`"
        } else {
            ""
        };
        match expected {
            0 => bail!("{error}{rest}"),
            _ => bail!("{error}{rest}; it needs {}{}", all.names(), all.choices()),
        }
    };
    let mut inputs: Vec<_> = settled.fallbacks().map(Option::unwrap_or_default).collect();
    for (input, &number) in columns.inputs().zip(numbers) {
        inputs[input] = number;
    }
    Ok(inputs)
}

fn input(word: &OsString) -> Result<f32> {
    let text = word.to_string_lossy();
    number::parse(text.trim()).or_else(|cause| {
        let hint = if Path::new(word).is_file() {
            "; a table goes after `--input`, and several programs need one"
        } else if text.contains(',') {
            "; put spaces between the inputs, and write a decimal point"
        } else {
            ""
        };
        usage(format!("`{text}` {cause}{hint}"))
    })
}

fn outputs(arguments: &Arguments, program: Program, inputs: &[f32]) -> Result<Vec<f32>> {
    if !arguments.engine.is_chosen() {
        return Ok(fmag_vm::evaluate(&program, inputs)?);
    }
    let mut outputs = vec![0.0; program.outputs()];
    arguments
        .engine
        .start(&[program])?
        .run(inputs, &mut outputs)?;
    Ok(outputs)
}

fn write_trace(steps: impl Iterator<Item = TraceStep>, to: &mut impl Write) -> io::Result<()> {
    for (index, step) in steps.enumerate() {
        let [a, b, c, guard, result] = [step.a, step.b, step.c, step.guard, step.result].map(show);
        write!(to, "{index:>4}  {:<44} ; ", step.instruction.to_string())?;
        match step.taken() {
            true => writeln!(to, "{a} * {b} + {c} = {result}")?,
            false => writeln!(to, "guard is {guard}, so it keeps {result}")?,
        }
    }
    to.flush()
}
