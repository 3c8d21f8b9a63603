//! Printing diagnostics and other errors in the format that was asked for.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anstream::{AutoStream, ColorChoice};
use anyhow::Result;
use fmag_lang::Diagnostic;
use serde_json::json;

use crate::failure::{Reported, Usage, is_closed_pipe, unless_fine};
use crate::{input, terminal};

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// With the source, labels and hints
    #[default]
    Human,
    /// One line each: `path:line:column: error[CODE]: message`
    Short,
    /// One JSON object a line
    Json,
}

#[derive(Clone, Copy, Default, clap::Args)]
#[command(next_help_heading = "Diagnostics")]
pub struct MessageOptions {
    /// How to print diagnostics on standard error
    #[arg(long, value_name = "FORMAT", value_enum, default_value = "human")]
    message_format: Format,

    /// Fail on a warning
    #[arg(long)]
    deny_warnings: bool,
}

impl MessageOptions {
    /// Whether a diagnostic makes the command fail.
    pub fn is_fatal(&self, diagnostic: &Diagnostic) -> bool {
        self.deny_warnings || diagnostic.is_error()
    }

    /// Prints the diagnostics, and fails if one of them is fatal.
    pub fn report(&self, diagnostics: &[Diagnostic]) -> Result<()> {
        self.print(diagnostics);
        unless_fine(
            !diagnostics
                .iter()
                .any(|diagnostic| self.is_fatal(diagnostic)),
        )
    }

    /// Prints an error that has no place in a source to point at.
    pub fn print_error(&self, file: Option<&Path>, message: impl Display) {
        self.print_placeless("error", file, message);
    }

    fn print_placeless(&self, severity: &str, file: Option<&Path>, message: impl Display) {
        let Format::Json = self.message_format else {
            return terminal::say(format_args!("{severity}: {message}"));
        };
        let file = file.map(|file| input::name(file).display().to_string());
        let message = message.to_string();
        terminal::say(
            json!({ "severity": severity, "code": null, "message": message, "file": file }),
        );
    }

    /// Tells of something that went well.
    pub fn note(&self, message: impl Display) {
        self.print_placeless("note", None, message);
    }

    /// Prints a warning that has no place in a source, and fails under `--deny-warnings`.
    pub fn warn(&self, message: impl Display) -> Result<()> {
        self.print_placeless("warning", None, message);
        unless_fine(!self.deny_warnings)
    }

    /// Prints an error that `file` is the cause of, and leaves only the failure.
    pub fn blame(&self, file: &Path, error: anyhow::Error) -> anyhow::Error {
        if !error.is::<Reported>() {
            self.print_error(Some(file), format_args!("{error:#}"));
        }
        Reported.into()
    }

    /// Does the work for each file even after a failure, and fails at the end if any did.
    pub fn for_each(
        &self,
        files: &[PathBuf],
        mut work: impl FnMut(&Path) -> Result<()>,
    ) -> Result<()> {
        input::check_one_stdin(files)?;
        let mut outcome = Ok(());
        for file in files {
            if let Err(error) = work(file) {
                outcome = Err(self.blame(file, error));
            }
        }
        outcome
    }

    /// Prints the error that ends a command, and gives its exit code.
    pub fn conclude(&self, error: &anyhow::Error) -> u8 {
        if is_closed_pipe(error) {
            return 0;
        }
        if !error.is::<Reported>() {
            self.print_error(None, format_args!("{error:#}"));
        }
        if error.is::<Usage>() { 2 } else { 1 }
    }

    pub fn print(&self, diagnostics: &[Diagnostic]) {
        let has_color = AutoStream::choice(&io::stderr()) != ColorChoice::Never;
        let mut stderr = BufWriter::new(io::stderr().lock());
        // If stderr is closed, there is nobody to tell.
        let _ = diagnostics
            .iter()
            .try_for_each(|diagnostic| match self.message_format {
                Format::Human => writeln!(stderr, "{}\n", diagnostic.human(has_color).trim_end()),
                Format::Short => writeln!(stderr, "{}", diagnostic.short()),
                Format::Json => writeln!(stderr, "{}", diagnostic.json()),
            });
    }
}
