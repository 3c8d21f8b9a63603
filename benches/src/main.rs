//! The benchmark: `cargo run --release -p fmag-bench -- [SUITE…] [--models FOLDER]`.
//!
//! Each suite prints Markdown tables. A ratio always compares times from the same run.

mod suites;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use fmag_bench::Settings;
use fmag_bench::model::Model;
use fmag_bench::process::print_usage;

use suites::Suite;

/// Measure the FMAG toolchain
#[derive(Parser)]
#[command(args_conflicts_with_subcommands = true)]
struct Cli {
    /// What to measure [default: all but `playground`, which needs more than Rust]
    #[arg(value_enum)]
    suites: Vec<Suite>,

    #[command(flatten)]
    settings: Settings,

    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Print a Fidget `.vm` model as an `.sl` program
    Convert {
        model: PathBuf,
        /// Promise inputs in [-1, 1]
        #[arg(long)]
        range: bool,
        /// Add a `main` for `fmagc render`
        #[arg(long)]
        image: bool,
    },
    /// Print the table of chains for the GPU interpreter, from a profile of the programs
    #[cfg(feature = "gpu")]
    Chains(Settings),
    /// Run a command, and print its seconds and its peak memory in bytes
    #[command(hide = true)]
    Usage {
        program: PathBuf,
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
}

fn main() -> Result<()> {
    let cli = Cli::parse();
    match cli.command {
        Some(Command::Convert {
            model,
            range,
            image,
        }) => {
            let convert = match image {
                true => Model::picture_source,
                false => Model::source,
            };
            print!("{}", convert(&Model::read(&model)?, range));
            return Ok(());
        }
        #[cfg(feature = "gpu")]
        Some(Command::Chains(settings)) => return suites::gpu::profile::print(&settings),
        Some(Command::Usage { program, arguments }) => return print_usage(&program, &arguments),
        None => {}
    }
    if cfg!(debug_assertions) && !cli.settings.quick {
        eprintln!("warning: this is a debug build; measure with `--release`");
    }
    let mut suites = cli.suites;
    if suites.is_empty() {
        suites.extend(Suite::value_variants());
        suites.retain(|suite| !matches!(suite, Suite::Playground));
    }
    suites.iter().try_for_each(|suite| suite.run(&cli.settings))
}
