//! `fmagc check`

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueHint;

use crate::folders;
use crate::program::{CompileOptions, Opened};

#[derive(clap::Args)]
pub struct Arguments {
    /// The programs, libraries or folders, or `-` for standard input
    #[arg(value_name = "PATH", required = true, value_hint = ValueHint::AnyPath)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    pub compile: CompileOptions,
}

pub fn run(Arguments { files, compile }: Arguments) -> Result<()> {
    compile.for_each(&folders::expand(&files)?, |path| {
        match compile.open(path)? {
            Opened::Source(source) => compile.report(&source.diagnostics()),
            Opened::Program(_) => Ok(()),
        }
    })
}
