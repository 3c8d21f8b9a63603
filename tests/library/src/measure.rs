//! Compares a compiled routine with its reference.

use std::fmt;

use fmag_bytecode::Program;

use crate::bound::ulp;
use crate::{Bound, Interval, Mode, Routine, Subnormals, Workbench, run};

/// A routine, compiled for some ranges in one mode.
pub struct Subject {
    routine: &'static Routine,
    ranges: Vec<Interval>,
    mode: Mode,
    /// The range that the routine tells the optimizer about.
    stated: Interval,
    /// Its code.
    pub program: Program,
}

/// The worst that a set of inputs showed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Errors {
    /// How many rows had a result to compare.
    pub count: u64,
    /// The largest error in units in the last place.
    pub ulp: f64,
    /// The largest difference.
    pub absolute: f64,
    /// The largest error as a share of the bound. Above 1, the bound is broken.
    pub share: f64,
    /// The arguments, the result and the true value where `share` was largest.
    pub worst: ([f32; 2], f32, f64),
    /// Arguments and a result that lies outside the range which the routine states.
    pub stray: Option<([f32; 2], f32)>,
}

impl Subject {
    /// Compiles a routine for arguments that are promised to lie in `ranges`.
    pub fn new(
        bench: &mut Workbench,
        routine: &'static Routine,
        ranges: &[Interval],
        mode: Mode,
    ) -> Self {
        Self {
            routine,
            ranges: ranges.to_vec(),
            mode,
            stated: bench.range_of(routine.call, ranges, mode),
            program: bench.expression(routine.call, ranges, mode),
        }
    }

    /// The part of the routine's domain that lies within the promised ranges.
    pub fn domain(&self) -> Vec<Interval> {
        let pairs = self.routine.domain.iter().zip(&self.ranges);
        pairs.map(|(a, b)| (a.0.max(b.0), a.1.min(b.1))).collect()
    }

    /// The errors on rows of arguments, both with and without subnormals.
    pub fn measure(&self, rows: &[f32]) -> Errors {
        let bound = self.routine.bound(self.mode);
        let results = Subnormals::ALL.map(|subnormals| run(&self.program, rows, subnormals));
        let mut errors = Errors::default();
        for (index, row) in rows.chunks(self.ranges.len()).enumerate() {
            let arguments = [row[0], row[row.len() - 1]];
            let Some(truth) = self.routine.truth(arguments) else {
                continue;
            };
            errors.count += 1;
            let [kept, flushed] = [results[0][index], results[1][index]];
            errors.record(arguments, kept, truth, bound);
            if flushed != kept && (self.routine.survives_flushing)(arguments) {
                errors.record(arguments, flushed, truth, bound);
            }
            if kept < self.stated.0 || kept > self.stated.1 {
                errors.stray = Some((arguments, kept));
            }
        }
        errors
    }
}

/// `sqrt(x) in Fast math for [(1.0, 2.0)]`
impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} in {:?} math", self.routine.call, self.mode)?;
        if self.ranges.iter().any(|&range| range != crate::ANY) {
            write!(f, " for {:?}", self.ranges)?;
        }
        Ok(())
    }
}

impl Errors {
    fn record(&mut self, arguments: [f32; 2], result: f32, truth: f64, bound: Bound) {
        if bound == Bound::Exact && result == truth as f32 {
            return;
        }
        let error = if result.is_nan() {
            f64::INFINITY
        } else {
            (f64::from(result) - truth).abs()
        };
        self.absolute = self.absolute.max(error);
        self.ulp = self.ulp.max(error / ulp(truth));
        let share = error / bound.tolerance(arguments[0], result, truth);
        let share = if error.is_finite() { share } else { error };
        if share > self.share {
            (self.share, self.worst) = (share, (arguments, result, truth));
        }
    }

    /// The worst of both.
    pub fn merge(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            ulp: self.ulp.max(other.ulp),
            absolute: self.absolute.max(other.absolute),
            stray: self.stray.or(other.stray),
            ..if other.share > self.share {
                other
            } else {
                self
            }
        }
    }

    /// Whether every result was within the bound and within the stated range.
    pub fn is_acceptable(&self) -> bool {
        self.share <= 1.0 && self.stray.is_none()
    }
}

impl fmt::Display for Errors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            count,
            ulp,
            absolute,
            share,
            ..
        } = self;
        write!(f, "{count} inputs, {share:.3} of the bound")?;
        if *share > 0.0 {
            let (arguments, result, truth) = self.worst;
            let ulp = if *ulp < 1e4 {
                format!("{ulp:.2} ULP, ")
            } else {
                String::new()
            };
            write!(
                f,
                " ({ulp}{absolute:.2e}); {arguments:?} gives {result:?} for {truth:?}"
            )?;
        }
        if let Some((arguments, result)) = self.stray {
            write!(
                f,
                "; {arguments:?} gives {result:?}, outside the stated range"
            )?;
        }
        Ok(())
    }
}
