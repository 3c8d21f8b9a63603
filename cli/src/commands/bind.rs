//! `fmagc bind`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::ValueHint;
use fmag_bytecode::{Instruction, Operand, Parameter, Program, Register, Signature};

use crate::form::Form;
use crate::output::{Contents, Output};
use crate::program::CompileOptions;
use crate::settings::Settings;

#[derive(clap::Args)]
pub struct Arguments {
    /// The program, or `-` for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,

    /// Where to write, or `-` for standard output
    #[arg(short, long, value_name = "OUT.fmag", value_hint = ValueHint::FilePath)]
    output: PathBuf,

    #[command(flatten)]
    settings: Settings,

    #[command(flatten)]
    pub compile: CompileOptions,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let loaded = arguments.compile.load_to_ship(&arguments.file)?;
    let messages = &arguments.compile.messages;
    let settled = arguments.settings.apply(&loaded.program, messages)?;
    let program = fix_inputs(settled.binding.program(), &settled.given)?;
    let form = Contents::Program(Form::Bytecode);
    Output::create(&arguments.output, form, &loaded.files)?.save(&program.to_bytes())
}

/// A program that takes only the other inputs. It starts by moving them up to where the code
/// expects them, and loading the given values between them.
fn fix_inputs(program: &Program, given: &[Option<f32>]) -> Result<Program> {
    if given.iter().all(Option::is_none) {
        return Ok(program.clone());
    }
    let register = |index: usize| u16::try_from(index).map(Register);
    // The first register past the inputs still holds +0, and +0 × -0 + x is x, even for -0.
    let zero = register(given.len()).context("no register is left to load the values with")?;
    let mut left = given.iter().filter(|value| value.is_none()).count();
    let mut code = Vec::new();
    for (index, value) in given.iter().enumerate().rev() {
        left -= usize::from(value.is_none());
        let (a, b, c) = match *value {
            Some(value) => (zero, -0.0, value),
            None if left == index => break,
            None => (register(left)?, 1.0, -0.0),
        };
        ensure!(
            c.is_finite(),
            "an input can be fixed only to a finite number, not {c}"
        );
        code.push(Instruction {
            d: register(index)?,
            a,
            b: Operand::Literal(b),
            c: Operand::Literal(c),
            guard: Operand::ALWAYS,
        });
    }
    code.extend(program.code());
    let signature = Signature {
        parameters: parameters_left(program.signature(), given),
        ..program.signature().clone()
    };
    Ok(Program::fitted(signature, code)?)
}

/// A vector that loses some of its components becomes scalars.
fn parameters_left(signature: &Signature, mut given: &[Option<f32>]) -> Vec<Parameter> {
    let mut left = Vec::new();
    for parameter in &signature.parameters {
        let own;
        (own, given) = given.split_at(parameter.width as usize);
        if own.iter().all(Option::is_none) {
            left.push(parameter.clone());
            continue;
        }
        let components = (0..).zip(own).filter(|(_, value)| value.is_none());
        left.extend(components.map(|(component, _)| Parameter {
            range: parameter.range,
            ..Parameter::new(parameter.component_name(component), 1)
        }));
    }
    left
}
