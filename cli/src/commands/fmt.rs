//! `fmagc fmt`

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::ValueHint;
use fmag_bytecode::text::Encoding;
use fmag_lang::format::format;
use fmag_lang::limits::MAX_SOURCE_BYTES;
use fmag_lang::syntax::is_well_formed;
use fmag_lang::{Compiler, Diagnostic};

use crate::failure::unless_fine;
use crate::form::{self, Form};
use crate::input;
use crate::messages::MessageOptions;
use crate::output::{self, Contents, Output};

#[derive(clap::Args)]
pub struct Arguments {
    /// The source files to rewrite, or `-` to go from standard input to standard output
    #[arg(value_name = "FILE", required = true, value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,

    /// Change nothing; list the files that would change, and fail if there are any
    #[arg(long)]
    check: bool,

    #[command(flatten)]
    pub messages: MessageOptions,
}

pub fn run(arguments: Arguments) -> Result<()> {
    arguments
        .messages
        .for_each(&arguments.files, |path| format_file(&arguments, path))
}

fn format_file(arguments: &Arguments, path: &Path) -> Result<()> {
    let name = input::name(path);
    let (form, bytes) = form::read(path)?;
    ensure!(
        form == Form::Source,
        "{}: only source can be formatted",
        name.display()
    );
    let text = form::decode(path, bytes.clone())?;
    let is_filter = input::is_standard(path) && !arguments.check;
    let Some(formatted) = format_as_saved(&bytes, &text) else {
        if is_filter {
            // An editor may replace its buffer with whatever comes out.
            output::print(&bytes)?;
        }
        return refuse(&arguments.messages, name, text);
    };
    if is_filter {
        output::print(formatted)
    } else if formatted == bytes {
        Ok(())
    } else if arguments.check {
        output::print(format!("{}\n", name.display()))?;
        unless_fine(false)
    } else {
        ensure!(
            path.is_file(),
            "{}: only a regular file can be rewritten",
            name.display()
        );
        Output::create(path, Contents::Program(Form::Source), &[])?.save(&formatted)
    }
}

/// Formats the text of `bytes`, and stores it as they were stored.
fn format_as_saved(bytes: &[u8], text: &str) -> Option<Vec<u8>> {
    let (encoding, mark) = Encoding::detect(bytes);
    let (mark, body) = bytes.split_at(mark);
    let formatted = format(text)?;
    let body = match encoding {
        Encoding::Utf16Le => formatted
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
        Encoding::Utf16Be => formatted
            .encode_utf16()
            .flat_map(u16::to_be_bytes)
            .collect(),
        _ if body == text.as_bytes() => formatted.into_bytes(),
        // The code page of the comments is unknown, so each byte passes through as one character.
        _ => {
            let formatted = format(&body.iter().copied().map(char::from).collect::<String>())?;
            formatted.chars().map(|character| character as u8).collect()
        }
    };
    Some([mark, &body].concat())
}

/// Says why a file was left as it is.
fn refuse(messages: &MessageOptions, name: &Path, text: String) -> Result<()> {
    if is_well_formed(&text) {
        let (name, limit) = (name.display(), MAX_SOURCE_BYTES >> 20);
        bail!("{name}: formatted, it would be over the source size limit of {limit} MiB");
    }
    let mut errors = Compiler::new().check(name, text);
    errors.retain(Diagnostic::is_error);
    messages.print(&errors);
    unless_fine(false)
}
