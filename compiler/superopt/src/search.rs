//! Runs the searches in turn, then verifies what they found.

use crate::evolution::Population;
use crate::exhaustive::{self, Depth};
use crate::judge::Judge;
use crate::stochastic::Walks;
use crate::{Error, Options, Outcome, Problem, Progress, Strategy};

/// The length to try for when there is no start.
const LENGTH_WITHOUT_START: usize = 16;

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
    if options.strategy == Strategy::Evolution && !is_curve(problem) {
        return Err(Error::NoCurve);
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
        Strategy::Stochastic | Strategy::Evolution => None,
    };
    // With a tolerance, fitted constants may beat a length that is minimal for the candidates.
    let is_settled = match (judge.best_length(), &lower_bound) {
        (Some(best), Some(bound)) if problem.tolerance.is_exact() => best <= bound.length,
        (best, _) => best.is_some_and(|best| best <= 1),
    };
    if options.strategy != Strategy::Exhaustive && !is_settled {
        search_in_rounds(&mut judge);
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

fn is_curve(problem: &Problem) -> bool {
    problem.inputs() == 1 && !problem.tolerance.is_exact()
}

/// Runs the random searches, a round of each in turn, until the time or the rounds are used up.
fn search_in_rounds(judge: &mut Judge) {
    let strategy = judge.options.strategy;
    let evolves = strategy != Strategy::Stochastic && is_curve(judge.problem);
    let mut population = evolves.then(|| Population::new(judge));
    let mut walks = (strategy != Strategy::Evolution).then(|| Walks::new(judge));
    while judge.options.rounds.is_none_or(|most| judge.rounds < most) {
        let Some(target) = target_length(judge) else {
            break;
        };
        let bred = population.as_mut().and_then(|it| it.breed(judge, target));
        let walked = walks.as_mut().and_then(|it| it.walk(judge, target));
        // A round that was cut short could not be repeated.
        if judge.has_used(1.0) {
            break;
        }
        judge.rounds += 1;
        let closest = bred.into_iter().chain(walked).reduce(f64::min);
        judge.options.report(Progress::Walking {
            rounds: judge.rounds,
            target,
            closest: closest.filter(|&error| error < 1e6 && !judge.problem.tolerance.is_exact()),
        });
        if let Some(population) = &mut population {
            population.conclude(judge, target);
        }
        if let Some(walks) = &mut walks {
            walks.conclude(judge);
        }
    }
}

fn target_length(judge: &Judge) -> Option<usize> {
    match (judge.best_length(), &judge.problem.start) {
        (Some(best), _) => best.checked_sub(1),
        // The start is not accurate enough, so it may have to grow.
        (None, Some(start)) => Some(start.code().len() + 2),
        (None, None) => Some(LENGTH_WITHOUT_START),
    }
}
