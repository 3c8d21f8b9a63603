//! `fmagc run`

mod batch;
mod element;
mod headings;
mod table;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use clap::ValueHint;

use crate::engine::EngineOptions;
use crate::program::CompileOptions;
use crate::settings::Settings;

#[derive(clap::Args)]
#[command(override_usage = "fmagc run [OPTIONS] <FILE> [NUMBER]...\n       \
    fmagc run [OPTIONS] <FILE>... --input <IN> [--output <OUT>]")]
pub struct Arguments {
    /// The program, or `-` for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,

    /// One element's inputs, with vectors flattened; or with --input more programs, of which each
    /// row picks one by its `program` column
    #[arg(value_name = "NUMBER|FILE", value_hint = ValueHint::FilePath)]
    rest: Vec<OsString>,

    /// Show each step of one element on standard error
    #[arg(long, conflicts_with_all = ["input", "engine"])]
    trace: bool,

    /// Show each variable that one element reaches on standard error, with its line, round and call
    #[arg(long, conflicts_with = "input")]
    values: bool,

    /// Fail at the first operation that makes a NaN or an infinity, leaves its domain, or breaks a
    /// `@range` or an `assume`
    #[arg(long)]
    checked: bool,

    #[command(flatten)]
    settings: Settings,

    #[command(flatten)]
    tables: table::Tables,

    #[command(flatten)]
    engine: EngineOptions,

    #[command(flatten)]
    pub compile: CompileOptions,
}

pub fn run(arguments: Arguments) -> Result<()> {
    match &arguments.tables.input {
        Some(input) => table::run(&arguments, input),
        None => element::run(&arguments),
    }
}
