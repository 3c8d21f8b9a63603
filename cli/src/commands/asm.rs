//! `fmagc asm`

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueHint;

use crate::form::Form;
use crate::output::{self, Contents, Output};
use crate::program::CompileOptions;

#[derive(clap::Args)]
pub struct Arguments {
    /// The assembly, or `-` for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,

    /// Where to write, or `-` for standard output [default: FILE, ending in .fmag]
    #[arg(short, long, value_name = "OUT", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,

    #[command(flatten)]
    pub compile: CompileOptions,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let loaded = arguments.compile.load(&arguments.file)?;
    let path = arguments
        .output
        .unwrap_or_else(|| output::beside(&arguments.file));
    Output::create(&path, Contents::Program(Form::Bytecode), &loaded.files)?
        .save(&loaded.program.to_bytes())
}
