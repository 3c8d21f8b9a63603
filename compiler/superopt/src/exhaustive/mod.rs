//! Breadth-first search over the states of the register file.
//!
//! A state is the value of each register on a few test inputs, and sequences that reach the same
//! state are merged. Merging can hide a right sequence behind a wrong one, so a sequence that
//! passes the tests and fails verification gives a new test, and its length starts again. A length
//! at which nothing passes the tests has no right sequence at all.

mod finish;
mod state;

use fastrand::Rng;
use fmag_bytecode::{Instruction, Program};
use fmag_fit::cases::Case;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::judge::Judge;
use crate::{LowerBound, Progress};
use state::{LANES, Machine};

/// The most states to keep, which take about 600 MB.
const MAX_STATES: usize = 1 << 22;

/// The most pairs of a state and an instruction in a length that counts as quick.
const QUICK_WORK: usize = 100_000_000;

/// More registers than this are of no use to a sequence short enough to enumerate.
const MAX_REGISTERS: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// Only the lengths that take seconds, and at most half of the time.
    Quick,
    Unlimited,
}

/// The search ran out of time or room.
struct GaveUp;

/// Looks for a sequence shorter than the judge's best, and returns what it ruled out.
pub fn search(judge: &mut Judge, depth: Depth) -> LowerBound {
    let registers = judge.options.max_registers;
    let mut bound = LowerBound {
        length: 0,
        registers: registers
            .unwrap_or(judge.problem.inputs() + 2)
            .min(MAX_REGISTERS),
        constants: judge.constants.clone(),
    };
    let mut tests = first_tests(judge);
    while judge.best_length().is_none_or(|best| bound.length < best) {
        let machine = Machine::new(&tests, judge.problem.inputs(), &bound);
        match find(judge, &machine, bound.length, depth) {
            Err(GaveUp) => break,
            Ok(None) => bound.length += 1,
            Ok(Some(code)) => {
                let program = Program::fitted(judge.problem.signature.clone(), code);
                match judge.admit_verified(program.expect("the constants are finite")) {
                    Ok(()) => break,
                    Err(case) => tests.insert(0, case),
                }
            }
        }
    }
    bound
}

fn first_tests(judge: &Judge) -> Vec<Case> {
    let mut rng = Rng::with_seed(0);
    let inputs: Vec<_> = (0..LANES / 2)
        .map(|_| judge.sampler.ordinary(&mut rng))
        .collect();
    judge.problem.cases(&inputs)
}

/// The first sequence of this length that passes the tests, given that no shorter one does.
fn find(
    judge: &Judge,
    machine: &Machine,
    length: usize,
    depth: Depth,
) -> Result<Option<Vec<Instruction>>, GaveUp> {
    let is_over = || judge.has_used(if depth == Depth::Quick { 0.5 } else { 1.0 });
    match length {
        _ if is_over() => return Err(GaveUp),
        0 => return Ok(machine.passes(&[]).then(Vec::new)),
        1 => return Ok(finish::with_one(machine)),
        _ => {}
    }
    let most_states = match depth {
        Depth::Quick => QUICK_WORK / machine.instructions(),
        Depth::Unlimited => MAX_STATES,
    };
    let prefixes = distinct_prefixes(machine, length - 2, most_states, is_over)?;
    let states = prefixes.len();
    judge
        .options
        .report(Progress::Enumerating { length, states });
    let attempt = |prefix: &Vec<Instruction>| match is_over() {
        true => Some(Err(GaveUp)),
        false => finish::with_two(machine, prefix).map(Ok),
    };
    let attempts = prefixes.par_iter().by_exponential_blocks();
    attempts.find_map_first(attempt).transpose()
}

/// One sequence for each state that takes exactly `length` instructions to reach.
fn distinct_prefixes(
    machine: &Machine,
    length: usize,
    most_states: usize,
    is_over: impl Fn() -> bool,
) -> Result<Vec<Vec<Instruction>>, GaveUp> {
    let mut seen = FxHashSet::default();
    seen.insert(machine.run(&[]).fingerprint());
    let mut level = vec![Vec::new()];
    for _ in 0..length {
        let mut next = Vec::new();
        for prefix in &level {
            machine
                .run(prefix)
                .for_each_fingerprint(|step, fingerprint| {
                    if seen.insert(fingerprint) {
                        next.push([prefix.as_slice(), &[step]].concat());
                    }
                });
            if next.len() > most_states || is_over() {
                return Err(GaveUp);
            }
        }
        level = next;
    }
    Ok(level)
}
