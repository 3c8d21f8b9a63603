//! Printing diagnostics.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use anyhow::Result;
use fmag_lang::Diagnostic;
use serde_json::json;

use crate::failure::{Reported, unless_fine};
use crate::terminal;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// With the source, labels and hints
    Human,
    /// One line each: `path:line:column: error[CODE]: message`
    Short,
    /// One JSON object a line
    Json,
}

#[derive(clap::Args)]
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

    /// Keeps a stream of JSON whole where a file fails without a place in it to point at.
    pub fn in_format(&self, file: &Path, error: anyhow::Error) -> anyhow::Error {
        if !matches!(self.message_format, Format::Json) || error.is::<Reported>() {
            return error;
        }
        let (message, file) = (format!("{error:#}"), file.display().to_string());
        terminal::say(
            json!({ "severity": "error", "code": null, "message": message, "file": file }),
        );
        Reported.into()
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
