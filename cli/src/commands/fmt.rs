//! `fmagc fmt`

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::ValueHint;
use fmag_lang::format::format;
use fmag_lang::internal::syntax::is_well_formed;
use fmag_lang::limits::MAX_SOURCE_BYTES;
use fmag_lang::{Compiler, Diagnostic};

use crate::failure::Reported;
use crate::messages::MessageOptions;
use crate::rewrite::rewrite;
use crate::{folders, input};

#[derive(clap::Args)]
pub struct Arguments {
    /// The source files or folders to rewrite, or `-` to go from standard input to standard output
    #[arg(value_name = "PATH", required = true, value_hint = ValueHint::AnyPath)]
    files: Vec<PathBuf>,

    /// Change nothing; list the files that would change, and fail if there are any
    #[arg(long)]
    check: bool,

    #[command(flatten)]
    pub messages: MessageOptions,
}

pub fn run(
    Arguments {
        files,
        check,
        messages,
    }: Arguments,
) -> Result<()> {
    messages.for_each(&folders::expand(&files)?, |path| {
        rewrite(path, check, |text| {
            format(text).ok_or_else(|| refusal(&messages, input::name(path), text))
        })
    })
}

/// Says why a file is left as it is.
fn refusal(messages: &MessageOptions, name: &Path, text: &str) -> anyhow::Error {
    if is_well_formed(text) {
        let (name, limit) = (name.display(), MAX_SOURCE_BYTES >> 20);
        return anyhow!("{name}: formatted, it would be over the source size limit of {limit} MiB");
    }
    let mut errors = Compiler::new().check(name, text);
    errors.retain(Diagnostic::is_error);
    messages.print(&errors);
    Reported.into()
}
