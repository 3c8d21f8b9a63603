//! Compares a sequence with the reference on the SIMD engine. It shares no evaluator with the
//! searches, so a fault in them cannot pass for a result.

use std::ops::RangeInclusive;

use fastrand::Rng;
use fmag_bytecode::Program;
use fmag_fit::cases::{Case, Miss};
use fmag_fit::cases::{distance, ulp_of};
use fmag_fit::vectorized;
use fmag_vm::{Engine, Simd};
use rayon::prelude::*;

use crate::sampler::{Sampler, from_ordinal};
use crate::{Error, Problem};

/// The inputs in one piece of work. Its buffers fit a core's cache.
const PIECE: usize = 1 << 13;
/// The lane-instructions between two looks at the clock, roughly.
const WORK_PER_BATCH: usize = 1 << 28;
/// Random pieces in a screening, and in the full check of two inputs.
const SCREEN_PIECES: u64 = 1 << 8;
const DENSE_PIECES: u64 = 1 << 14;
/// A screening sweeps a domain of up to this many pieces.
const SMALL_DOMAIN: usize = 1 << 11;
const MISSES_KEPT: usize = 32;

/// An input on which a sequence is outside the tolerance.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Counterexample {
    /// The inputs.
    pub inputs: Vec<f32>,
    /// The reference's value.
    pub expected: f64,
    /// The sequence's value.
    pub found: f32,
}

/// What running a sequence against the reference showed.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Verification {
    /// Whether every input of the domain was run. Otherwise the other fields describe a sample.
    pub exhaustive: bool,
    /// The number of inputs run.
    pub inputs: u64,
    /// The largest error in units in the last place.
    pub max_ulp: f64,
    /// The largest difference.
    pub max_abs: f64,
    /// The largest error as a share of what the tolerance allows at its input.
    pub max_share: f64,
    /// A failure, if there was one. Verification ends soon after the first.
    pub counterexample: Option<Counterexample>,
}

/// Checks `program` on every finite f32 in the range of one input. For two inputs, it checks every
/// pair of zeros, extremes and binade edges, and 2^27 random pairs.
pub fn verify(problem: &Problem, program: &Program) -> Result<Verification, Error> {
    problem.check_candidate(program)?;
    let sampler = Sampler::new(problem);
    Ok(check(problem, &sampler, program, Effort::Full, |_| true).verification)
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effort {
    /// A fraction of a second.
    Screen,
    Full,
}

/// A verification, and the worst failures for a search to learn from.
#[derive(Default)]
pub(crate) struct Checked {
    pub verification: Verification,
    pub misses: Vec<Miss>,
}

impl Checked {
    fn fail(&mut self, case: Case, inputs: usize, found: f32) {
        let error = case.error(found);
        self.misses.push(Miss { error, case });
        self.verification.counterexample = Some(Counterexample {
            inputs: case.input[..inputs].to_vec(),
            expected: case.want,
            found,
        });
    }

    fn merge(mut self, other: Self) -> Self {
        let (this, that) = (&mut self.verification, other.verification);
        this.inputs += that.inputs;
        this.max_ulp = this.max_ulp.max(that.max_ulp);
        this.max_abs = this.max_abs.max(that.max_abs);
        this.max_share = this.max_share.max(that.max_share);
        this.counterexample = this.counterexample.take().or(that.counterexample);
        self.misses.extend(other.misses);
        self.misses.sort_by(|a, b| b.error.total_cmp(&a.error));
        self.misses.truncate(MISSES_KEPT);
        self
    }
}

/// Checks `program` until `go_on`, which is told the share that is done, says no.
pub(crate) fn check(
    problem: &Problem,
    sampler: &Sampler,
    program: &Program,
    effort: Effort,
    go_on: impl Fn(f64) -> bool,
) -> Checked {
    let engine = Simd::new(program).with_threads(1);
    let pieces = plan(sampler, effort);
    let length = program.code().len() + problem.start.as_ref().map_or(0, |s| s.code().len());
    let batch = (WORK_PER_BATCH / PIECE / (length + 32)).max(8);
    let mut total = check_exact_values(problem, &engine);
    for (index, some) in pieces.chunks(batch).enumerate() {
        let done = (index * batch) as f64 / pieces.len() as f64;
        if !total.misses.is_empty() || (index > 0 && !go_on(done)) {
            return total;
        }
        let results = some
            .par_iter()
            .map_init(Buffers::default, |buffers, piece| {
                piece.fill(sampler, &mut buffers.rows);
                buffers.compare(problem, &engine)
            });
        total = total.merge(results.reduce(Checked::default, Checked::merge));
    }
    total.verification.exhaustive = matches!(pieces[0], Piece::Run(_));
    total
}

fn check_exact_values(problem: &Problem, engine: &Simd) -> Checked {
    let mut checked = Checked::default();
    for case in problem.exact_cases() {
        let mut got = [0.0];
        engine
            .run(&case.input[..1], &mut got)
            .expect("such problems have one input");
        if case.error(got[0]) > 1.0 {
            checked.fail(case, 1, got[0]);
        }
    }
    checked
}

enum Piece {
    /// Consecutive f32 values, by their ordinals.
    Run(RangeInclusive<i32>),
    /// Random inputs from this seed.
    Random(u64),
    /// This first input, with every edge of the second.
    Edges(f32),
}

fn plan(sampler: &Sampler, effort: Effort) -> Vec<Piece> {
    let random = |count| (0..count).map(Piece::Random);
    let (first, last) = sampler.axes[0].ordinals();
    let is_small = first.abs_diff(last) as usize / PIECE <= SMALL_DOMAIN;
    if sampler.axes.len() == 1 && (effort == Effort::Full || is_small) {
        let mut starts: Vec<i32> = (first..=last).step_by(PIECE).collect();
        // Most failures lie among numbers of modest size, so those go first.
        starts.sort_by_key(|&start| (from_ordinal(start).to_bits() >> 23 & 0xFF).abs_diff(127));
        let run = |start: i32| Piece::Run(start..=last.min(start + (PIECE as i32 - 1)));
        return starts.into_iter().map(run).collect();
    }
    match effort {
        Effort::Screen => random(SCREEN_PIECES).collect(),
        Effort::Full => {
            let edges = sampler.axes[0].edges.iter().copied().map(Piece::Edges);
            edges.chain(random(DENSE_PIECES)).collect()
        }
    }
}

impl Piece {
    fn fill(&self, sampler: &Sampler, rows: &mut Vec<f32>) {
        match *self {
            Self::Run(ref run) => {
                rows.resize(run.start().abs_diff(*run.end()) as usize + 1, 0.0);
                let start = *run.start();
                vectorized! {
                    for (offset, row) in (0..PIECE as i32).zip(rows) {
                        *row = from_ordinal(start.wrapping_add(offset));
                    }
                }
            }
            Self::Random(seed) => {
                let mut rng = Rng::with_seed(!seed);
                rows.clear();
                for _ in 0..PIECE {
                    rows.extend(&sampler.draw(&mut rng)[..sampler.axes.len()]);
                }
            }
            Self::Edges(x) => {
                rows.clear();
                rows.extend(sampler.axes[1].edges.iter().flat_map(|&y| [x, y]));
            }
        }
    }
}

#[derive(Default)]
struct Buffers {
    rows: Vec<f32>,
    got: Vec<f32>,
    wanted: Vec<f64>,
}

impl Buffers {
    fn compare(&mut self, problem: &Problem, engine: &Simd) -> Checked {
        let count = self.rows.len() / problem.inputs();
        self.got.resize(count, 0.0);
        self.wanted.resize(count, 0.0);
        problem.evaluate(&self.rows, &mut self.got, &mut self.wanted);
        let outcome = engine.run(&self.rows, &mut self.got);
        outcome.expect("the candidate has the problem's shape");
        let mut checked = Checked::default();
        checked.verification.inputs = count as u64;
        if !self.are_equal() && !self.measure(problem, &mut checked.verification) {
            self.record_worst(problem, &mut checked);
        }
        checked
    }

    /// The quick test that settles most pieces of an exact problem.
    fn are_equal(&self) -> bool {
        vectorized! {
            let mut are_equal = true;
            for (&got, &want) in self.got.iter().zip(&self.wanted) {
                are_equal &= f64::from(got) == want;
            }
            are_equal
        }
    }

    /// Notes the largest errors, and returns whether all are within the tolerance.
    fn measure(&self, problem: &Problem, verification: &mut Verification) -> bool {
        let tolerance = problem.tolerance;
        vectorized! {
            // Errors are never negative or NaN, so their bits are in the same order.
            let (mut max_abs, mut max_ulp, mut max_share, mut passes) = (0, 0, 0, true);
            for (&got, &want) in self.got.iter().zip(&self.wanted) {
                let error = distance(got, want);
                max_abs = error.to_bits().max(max_abs);
                max_ulp = (error / ulp_of(want)).to_bits().max(max_ulp);
                let allowed = tolerance.allowed(want);
                max_share = (error / allowed.max(f64::MIN_POSITIVE)).to_bits().max(max_share);
                passes &= error <= allowed;
            }
            verification.max_abs = f64::from_bits(max_abs);
            verification.max_ulp = f64::from_bits(max_ulp);
            verification.max_share = f64::from_bits(max_share);
            passes
        }
    }

    fn record_worst(&self, problem: &Problem, checked: &mut Checked) {
        let rows = self.rows.chunks(problem.inputs());
        let cases = rows
            .zip(&self.wanted)
            .map(|(row, &want)| problem.case([row[0], row[row.len() - 1]], want));
        let error = |&(case, &got): &(Case, &f32)| case.error(got).to_bits();
        if let Some((case, &found)) = cases.zip(&self.got).max_by_key(error) {
            checked.fail(case, problem.inputs(), found);
        }
    }
}
