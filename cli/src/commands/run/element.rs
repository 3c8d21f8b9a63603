//! Running one element, whose inputs are on the command line.

use std::ffi::OsString;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Result, bail};
use fmag_bytecode::{InputError, Program};
use fmag_table::Columns;
use fmag_table::number::{self, show};
use fmag_vm::TraceStep;

use super::Arguments;
use crate::failure::usage;
use crate::output;

pub fn run(arguments: &Arguments) -> Result<()> {
    let inputs = arguments
        .rest
        .iter()
        .map(input)
        .collect::<Result<Vec<_>>>()?;
    let program = arguments.compile.load(&arguments.file)?.program;
    match program.signature().check_inputs(&inputs) {
        Err(error @ InputError::Count { expected: 1.., .. }) => {
            bail!(
                "{error}; it needs {}",
                Columns::new(program.signature(), false).names()
            )
        }
        checked => checked?,
    }
    if arguments.trace {
        let steps = fmag_vm::trace(&program, &inputs)?;
        // The outputs matter even if nobody reads the trace to its end.
        let _ = write_trace(steps, &mut BufWriter::new(io::stderr().lock()));
    }
    let mut line = String::new();
    number::push_line(&mut line, &outputs(arguments, program, &inputs)?, ' ');
    output::print(line)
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
