//! `fmagc`: the compiler, runner and language server.
//!
//! Results go to stdout, diagnostics and progress to stderr. The exit code is 0 on success, 1 on
//! bad input and 2 on bad usage.

// These macros panic on a closed pipe; `output::print` and `terminal::say` do not.
#![deny(clippy::print_stdout, clippy::print_stderr)]

#[cfg(feature = "gpu")]
mod baking;
mod commands;
mod depfile;
mod describe;
mod engine;
mod failure;
mod folders;
mod form;
mod input;
mod inspection;
mod messages;
mod options;
mod output;
mod program;
mod project;
mod rewrite;
mod settings;
mod source;
mod terminal;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;

/// Compile, run and inspect programs for the one-instruction FMAG machine
///
/// Wherever a program is taken it may be source (.sl), assembly (.fasm) or bytecode (.fmag), and
/// `-` is standard input.
#[derive(Parser)]
#[command(name = "fmagc", version, args_override_self = true)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    let cli = Cli::parse_from(arguments());
    let messages = cli.command.messages();
    let code = match cli.command.run() {
        Ok(()) => 0,
        Err(error) => messages.conclude(&error),
    };
    #[cfg(feature = "gpu")]
    baking::exit_if_begun(code);
    ExitCode::from(code)
}

/// The arguments, with a space before each negative number of `run`: clap would take `-.5`,
/// `-1e-3` and `-inf` for flags.
fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<_> = std::env::args_os().collect();
    if let [_, command, rest @ ..] = arguments.as_mut_slice()
        && (command == "run" || command == "-r")
    {
        let is_negative = |word: &&str| word.starts_with('-') && word.parse::<f32>().is_ok();
        for argument in rest {
            if let Some(number) = argument.to_str().filter(is_negative) {
                *argument = format!(" {number}").into();
            }
        }
    }
    arguments
}
