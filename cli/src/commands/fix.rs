//! `fmagc fix`

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueHint;

use crate::failure::Reported;
use crate::folders;
use crate::program::CompileOptions;
use crate::rewrite::rewrite;
use crate::source::Source;

#[derive(clap::Args)]
pub struct Arguments {
    /// The source files or folders to rewrite, or `-` to go from standard input to standard output
    #[arg(value_name = "PATH", required = true, value_hint = ValueHint::AnyPath)]
    files: Vec<PathBuf>,

    /// Change nothing; list the files that would change, and fail if there are any
    #[arg(long)]
    check: bool,

    #[command(flatten)]
    pub compile: CompileOptions,
}

pub fn run(
    Arguments {
        files,
        check,
        compile,
    }: Arguments,
) -> Result<()> {
    let files = folders::expand(&files)?;
    // What is left to say about a file may depend on the fixes to one that it imports.
    let mut fixed = Vec::new();
    let mut outcome = compile.for_each(&files, |path| {
        rewrite(path, check, |text| {
            let mut source = Source::new(path, text.to_owned(), &compile)?;
            let text = fmag_lang::internal::fixed(&mut source.db, source.file);
            fixed.push((path.to_owned(), text.clone()));
            Ok(text)
        })
    });
    for (path, text) in fixed.into_iter().filter(|_| !check) {
        let source = Source::new(&path, text, &compile)?;
        if compile.report(&source.diagnostics()).is_err() {
            outcome = Err(Reported.into());
        }
    }
    outcome
}
