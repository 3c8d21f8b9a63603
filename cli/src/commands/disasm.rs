//! `fmagc disasm`

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueHint;
use fmag_bytecode::disassemble;

use crate::output::Output;
use crate::program::CompileOptions;

#[derive(clap::Args)]
pub struct Arguments {
    /// The program, or `-` for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,

    /// Where to write, or `-` for standard output
    #[arg(short, long, value_name = "OUT", default_value = "-", value_hint = ValueHint::FilePath)]
    output: PathBuf,

    #[command(flatten)]
    compile: CompileOptions,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let loaded = arguments.compile.load(&arguments.file)?;
    let text = disassemble(&loaded.program);
    Output::create(&arguments.output, &loaded.files)?.save(text.as_bytes())
}
