//! `fmagc disasm`

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueHint;
use fmag_bytecode::disassemble;
use fmag_lang::cost::Cost;

use crate::failure::Reported;
use crate::form::Form;
use crate::output::{Contents, Output};
use crate::program::CompileOptions;

#[derive(clap::Args)]
pub struct Arguments {
    /// The program, or `-` for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,

    /// Where to write, or `-` for standard output
    #[arg(short, long, value_name = "OUT", default_value = "-", value_hint = ValueHint::FilePath)]
    output: PathBuf,

    /// Add the source lines and the live registers as comments
    #[arg(long)]
    annotate: bool,

    #[command(flatten)]
    pub compile: CompileOptions,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let Arguments { file, compile, .. } = &arguments;
    let (text, files) = if arguments.annotate {
        let source = compile.open_source(file, "--annotate")?;
        let cost = Cost::of(&source.db, source.build()?.item(), source.options);
        (
            cost.map_err(|_| Reported)?.listing(usize::MAX).text,
            source.files(),
        )
    } else {
        let loaded = compile.load(file)?;
        (disassemble(&loaded.program), loaded.files)
    };
    Output::create(&arguments.output, Contents::Program(Form::Assembly), &files)?
        .save(text.as_bytes())
}
