//! `fmagc superopt`

mod reporter;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ValueEnum, ValueHint};
use fmag_lang::internal::{Header, Type};
use fmag_superopt::{Booleans, MathFunction, Options, Problem, Strategy, Tolerance, superoptimize};

use crate::form::Form;
use crate::output::{Contents, Output};
use crate::program::CompileOptions;
use crate::terminal;
use reporter::Reporter;

#[derive(clap::Args)]
pub struct Arguments {
    /// A program with one or two inputs and one output, or `-` for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,

    /// Where to write, or `-` for standard output
    #[arg(short, long, value_name = "OUT", default_value = "-", value_hint = ValueHint::FilePath)]
    output: PathBuf,

    /// The form of the result
    #[arg(long, value_enum, default_value = "asm")]
    emit: Emit,

    /// Allow an error of N units in the last place
    #[arg(long, value_name = "N", value_parser = amount)]
    ulp: Option<f64>,

    /// Allow an absolute error of E; with --ulp, the larger of the two at each input
    #[arg(long, value_name = "E", value_parser = amount)]
    abs: Option<f64>,

    /// Allow an error of R times the value, on top of --abs
    #[arg(long, value_name = "R", value_parser = amount)]
    rel: Option<f64>,

    /// Allow no error at these inputs, separated by commas
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        allow_hyphen_values = true
    )]
    exact_at: Vec<f32>,

    /// Measure against this function in f64, and use the program only as the start
    #[arg(long, value_name = "FUNCTION", value_parser = math_function())]
    against: Option<MathFunction>,

    /// Which search to run
    #[arg(long, value_enum, default_value = "auto")]
    search: Search,

    /// More candidate constants, separated by commas
    #[arg(long, value_name = "LIST", value_delimiter = ',', allow_hyphen_values = true,
        value_parser = constant)]
    constants: Vec<f32>,

    /// The seed of the random searches
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// End the random searches after N rounds, which repeats on any machine
    #[arg(long, value_name = "N")]
    rounds: Option<u64>,

    /// The time for searching [default: 20, or no limit with --rounds]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,

    /// The time for verifying [default: until 50 have passed in all, or no limit with --rounds or
    /// --time-limit]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    verify_limit: Option<Duration>,

    /// The number of threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    #[command(flatten)]
    pub compile: CompileOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum Emit {
    /// Assembly
    Asm,
    /// A function to paste into a program
    Sl,
}

#[derive(Clone, Copy, ValueEnum)]
enum Search {
    /// Exhaustive as far as that is quick, then the others if they may help
    Auto,
    /// Every sequence of the candidate constants, shortest first
    Exhaustive,
    /// Random changes to the compiler's output
    Stochastic,
    /// Breed sequences of every length and fit their literals; for one input, with a tolerance
    Evolution,
}

fn amount(text: &str) -> Result<f64, &'static str> {
    let amount = text
        .parse()
        .ok()
        .filter(|amount| (0.0..f64::INFINITY).contains(amount));
    amount.ok_or("expected a finite number that is not negative")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    Ok(Duration::try_from_secs_f64(amount(text)?).unwrap_or(Duration::MAX))
}

fn constant(text: &str) -> Result<f32, &'static str> {
    let constant = text
        .trim()
        .parse()
        .ok()
        .filter(|value: &f32| value.is_finite());
    constant.ok_or("expected a finite f32")
}

fn math_function() -> impl TypedValueParser<Value = MathFunction> {
    let names = MathFunction::ALL.iter().map(|function| function.name());
    PossibleValuesParser::new(names).try_map(|name| MathFunction::named(&name).ok_or("unknown"))
}

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub fn run(arguments: Arguments) -> Result<()> {
    let loaded = arguments.compile.load(&arguments.file)?;
    let form = match arguments.emit {
        Emit::Asm => Form::Assembly,
        Emit::Sl => Form::Source,
    };
    let output = Output::create(&arguments.output, Contents::Program(form), &loaded.files)?;
    let problem = match arguments.against {
        Some(function) => function.problem(&loaded.program),
        None => Problem::from_program(&loaded.program),
    };
    let problem = problem?
        .with_exact_at(arguments.exact_at.clone())?
        .with_relative_tolerance(arguments.rel.unwrap_or(0.0))?
        .with_tolerance(Tolerance {
            ulp: arguments.ulp.unwrap_or(0.0),
            abs: arguments.abs.unwrap_or(0.0),
        })?;
    let interrupt = || INTERRUPTED.store(true, Ordering::Relaxed);
    ctrlc::set_handler(interrupt).context("cannot listen for Ctrl-C")?;

    let reporter = Mutex::new(Reporter::start());
    let report = |progress| {
        reporter
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .show(progress)
    };
    let options = Options {
        stop: Some(&INTERRUPTED),
        progress: Some(&report),
        ..arguments.options()
    };
    let outcome = superoptimize(&problem, &options);
    drop(reporter);
    if INTERRUPTED.load(Ordering::Relaxed) {
        terminal::say("interrupted; the result is the best so far");
    }
    let text = match arguments.emit {
        Emit::Asm => outcome?.to_assembly(),
        Emit::Sl => outcome?.to_source(loaded.header.as_ref().map(booleans).unwrap_or_default()),
    };
    output.save(text.as_bytes())
}

fn booleans(header: &Header) -> Booleans {
    Booleans {
        parameters: [0, 1].map(|index| header.parameter_types().nth(index) == Some(&Type::Bool)),
        result: header.result == Type::Bool,
    }
}

impl Arguments {
    /// The default limits keep a run under a minute. Whoever sets the effort gets a whole sweep.
    fn options<'a>(&self) -> Options<'a> {
        let defaults = Options::default();
        let time_limit = self.time_limit.or(self.rounds.map(|_| Duration::MAX));
        let verify_limit = self.verify_limit.or(time_limit.map(|_| Duration::MAX));
        Options {
            strategy: match self.search {
                Search::Auto => Strategy::Auto,
                Search::Exhaustive => Strategy::Exhaustive,
                Search::Stochastic => Strategy::Stochastic,
                Search::Evolution => Strategy::Evolution,
            },
            constants: self.constants.clone(),
            max_registers: self.compile.max_registers(),
            seed: self.seed,
            rounds: self.rounds,
            time_limit: time_limit.unwrap_or(defaults.time_limit),
            verify_limit,
            threads: self.threads.map_or(0, usize::from),
            ..defaults
        }
    }
}
