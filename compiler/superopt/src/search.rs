//! Runs the searches in turn, then verifies what they found.

use crate::exhaustive::{self, Depth};
use crate::judge::Judge;
use crate::{Error, Options, Outcome, Problem, Strategy, stochastic};

/// Finds the shortest sequence that it can within the options' limits, and verifies it.
///
/// If the start is within the tolerance, the result is never longer than it.
pub fn superoptimize(problem: &Problem, options: &Options) -> Result<Outcome, Error> {
    if !options
        .constants
        .iter()
        .all(|constant| constant.is_finite())
    {
        return Err(Error::Constant);
    }
    if let Some(registers) = options
        .max_registers
        .filter(|&most| most < problem.inputs())
    {
        return Err(Error::TooFewRegisters(registers));
    }
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(options.threads)
        .build();
    let pool = pool.map_err(|error| Error::Threads(error.to_string()))?;
    pool.install(|| run(problem, options))
}

fn run(problem: &Problem, options: &Options) -> Result<Outcome, Error> {
    let mut judge = Judge::new(problem, options);
    judge.admit_start();
    let lower_bound = match options.strategy {
        Strategy::Auto => Some(exhaustive::search(&mut judge, Depth::Quick)),
        Strategy::Exhaustive => Some(exhaustive::search(&mut judge, Depth::Unlimited)),
        Strategy::Stochastic => None,
    };
    // With a tolerance, fitted constants may beat a length that is minimal for the candidates.
    let is_settled = match (judge.best_length(), &lower_bound) {
        (Some(best), Some(bound)) if problem.tolerance.is_exact() => best <= bound.length,
        (best, _) => best.is_some_and(|best| best <= 1),
    };
    if options.strategy != Strategy::Exhaustive && !is_settled {
        stochastic::search(&mut judge);
    }
    let find = judge.verdict().ok_or(Error::NotFound)?;
    Ok(Outcome {
        program: find.program,
        verification: find.verification,
        lower_bound,
        rounds: find.rounds,
        seed: options.seed,
        tolerance: problem.tolerance,
        exact_at: problem.exact_at.clone(),
        start_length: problem.start.as_ref().map(|start| start.code().len()),
    })
}
