//! `fmagc check`

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use clap::ValueHint;

use crate::failure::unless_fine;
use crate::program::{CompileOptions, Opened};

#[derive(clap::Args)]
pub struct Arguments {
    /// The programs or libraries, or `-` for standard input
    #[arg(value_name = "FILE", required = true, value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    pub compile: CompileOptions,
}

pub fn run(Arguments { files, compile }: Arguments) -> Result<()> {
    // Several of the files may import the same faulty one.
    let mut seen = HashSet::new();
    compile.messages.for_each(&files, |path| {
        let Opened::Source(source) = compile.open(path)? else {
            return Ok(());
        };
        let mut diagnostics = source.diagnostics();
        let is_fine = !diagnostics.iter().any(|it| compile.messages.is_fatal(it));
        diagnostics.retain(|diagnostic| seen.insert(diagnostic.short()));
        compile.messages.print(&diagnostics);
        unless_fine(is_fine)
    })
}
