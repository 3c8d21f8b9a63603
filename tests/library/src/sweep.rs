//! Checks the library's error bounds on every `f32`.

use std::process::ExitCode;

use clap::Parser;
use clap::builder::PossibleValuesParser;
use fmag_library_tests::samples::{self, from_rank, rank};
use fmag_library_tests::{Errors, Mode, ROUTINES, Routine, Subject, Workbench};
use rayon::prelude::*;

/// The inputs that a thread takes at a time.
const BATCH: usize = 1 << 16;

/// The rows to draw for a routine of two arguments, which cannot be swept.
const PAIRS: usize = 1 << 26;

/// Checks routines of the standard library on every f32 of their domains: in strict and fast math,
/// with and without subnormals, and for each known range. Routines of two arguments are sampled.
#[derive(Parser)]
struct Arguments {
    /// The routines to check [default: all]
    #[arg(value_parser = PossibleValuesParser::new(ROUTINES.iter().map(Routine::name)))]
    names: Vec<String>,

    /// Take only every Nth value
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    stride: u16,
}

fn main() -> ExitCode {
    let Arguments { names, stride } = Arguments::parse();
    let is_chosen = |it: &&Routine| names.is_empty() || names.iter().any(|name| name == it.name());
    let mut bench = Workbench::default();
    let mut status = ExitCode::SUCCESS;
    for routine in ROUTINES.iter().filter(is_chosen) {
        for (ranges, mode) in routine
            .ranges()
            .flat_map(|it| Mode::ALL.map(|mode| (it.clone(), mode)))
        {
            let subject = Subject::new(&mut bench, routine, &ranges, mode);
            let errors = sweep(&subject, stride.into());
            let verdict = if errors.is_acceptable() {
                "ok"
            } else {
                "FAILED"
            };
            let length = subject.program.code().len();
            println!("{verdict} {subject}: {length} instructions, {errors}");
            if !errors.is_acceptable() {
                status = ExitCode::FAILURE;
            }
        }
    }
    status
}

fn sweep(subject: &Subject, stride: usize) -> Errors {
    let domain = subject.domain();
    let [(low, high)] = domain[..] else {
        let rows = samples::rows(&domain, PAIRS / stride);
        let batches = rows.par_chunks(BATCH).map(|rows| subject.measure(rows));
        return batches.reduce(Errors::default, Errors::merge);
    };
    let starts: Vec<_> = (rank(low)..=rank(high)).step_by(BATCH * stride).collect();
    let measure_from = |start| {
        let values = (start..=rank(high))
            .step_by(stride)
            .take(BATCH)
            .map(from_rank);
        subject.measure(&values.filter(|it| !it.is_subnormal()).collect::<Vec<_>>())
    };
    let batches = starts.into_par_iter().map(measure_from);
    batches.reduce(Errors::default, Errors::merge)
}
