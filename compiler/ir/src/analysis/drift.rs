//! How far fast math can move a value from what it is as written.
//!
//! A tree of loose operations may be evaluated in another order, with fewer roundings and with
//! merged constants. Each of its steps can then shift the result by a unit in the last place of the
//! terms, which is far more than the result's own where they cancel.

use super::interval::{FmaRanges, Range};
use crate::op::is_power_of_two;

/// The tree of loose operations that ends in a value.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Drift {
    /// The operations in it. A value that is computed as written has none.
    steps: f32,
    /// The most that its positive and negative terms take from each other.
    cancelled: f32,
    /// The sizes of its smallest and its largest constant term, if it has one.
    constants: Option<(f32, f32)>,
    /// Whether it is a uniform, which merges with the constants of a tree.
    is_uniform: bool,
}

impl std::hash::Hash for Drift {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        [self.steps, self.cancelled].map(f32::to_bits).hash(state);
    }
}

impl Drift {
    /// A constant, as a term of a tree.
    pub fn of_constant(value: f32) -> Self {
        Self {
            constants: (value != 0.0).then_some((value.abs(), value.abs())),
            ..Self::default()
        }
    }

    /// A uniform of at most that size, as a term of a tree.
    pub fn of_uniform(size: f32) -> Self {
        Self {
            is_uniform: true,
            ..Self::of_constant(if size.is_finite() { size } else { 1.0 })
        }
    }

    /// Whether a constant of `other` may be all that is left once the terms of this tree cancel,
    /// as in `(1 - c) + 1e-8`, and would lose its digits if it were added to one of them first.
    /// Bounds are often far too wide, so variable terms count as no larger than 1.
    pub fn would_swallow(self, other: Self) -> bool {
        let usual = self.constants.map_or(1.0, |(_, largest)| largest.max(1.0));
        let faint = self.cancelled.min(usual) * FAINT;
        other
            .constants
            .is_some_and(|(smallest, _)| smallest < faint)
    }

    pub const NONE: Self = Self {
        steps: 0.0,
        cancelled: 0.0,
        constants: None,
        is_uniform: false,
    };

    pub fn steps(self) -> usize {
        self.steps as usize
    }

    /// Whether fast math leaves the value alone.
    pub fn is_none(self) -> bool {
        self.steps == 0.0
    }

    /// The drift of a loose `a * b + c`, and a range that holds however that is rearranged.
    /// `is_vague` says that a bound of a loose operand rests on a condition. No tree is larger
    /// than the `operations` so far, however often it reads a shared value.
    pub fn after(
        fma: FmaRanges,
        [a, b, c]: [Self; 3],
        is_vague: bool,
        operations: usize,
    ) -> (Self, Range) {
        let scales = [(fma.a, a), (fma.b, b)].map(|(factor, drift)| match drift.is_uniform {
            true => Some(factor.abs().high),
            false => factor.constant(),
        });
        let scaled_constants = match scales.into() {
            (_, Some(scale)) => a.constants.zip(Some(scale.abs())),
            (Some(scale), _) => b.constants.zip(Some(scale.abs())),
            (None, None) => None,
        };
        let constants = (scaled_constants.map(|((least, most), by)| (least * by, most * by)))
            .into_iter()
            .chain(c.constants)
            .reduce(|left, right| (left.0.min(right.0), left.1.max(right.1)));
        let (inner_steps, scaled) = match scales.into() {
            (_, Some(scale)) => (a.steps, scaled(a.cancelled, scale)),
            (Some(scale), _) => (b.steps, scaled(b.cancelled, scale)),
            // Two variable factors are computed first, and can only trade constant factors.
            (None, None) => (a.steps.min(1.0) + b.steps.min(1.0), 0.0),
        };
        let (lowest, highest) = fma.extreme_factors();
        let [low, high] = [lowest, highest].map(|(a, b)| a * b);
        let opposed = high.min(-fma.c.low).max(fma.c.high.min(-low)).max(0.0);
        let drift = Self {
            steps: (inner_steps + c.steps + 1.0)
                .min(operations as f32)
                .min(MOST_STEPS),
            cancelled: scaled as f32 + c.cancelled + opposed,
            constants: constants.filter(|&(least, _)| least > 0.0),
            is_uniform: false,
        };
        let is_rescaled = [(a, b, fma.b), (b, a, fma.a)]
            .iter()
            .any(|(tree, by, factor)| {
                let rounds = |scale: f32| !is_power_of_two(scale) && !is_short(scaled);
                tree.cancelled > 0.0 && (by.is_uniform || factor.constant().is_some_and(rounds))
            });
        let range = fma.result();
        let widened = |bound: f32, (a, b): (f32, f32), c: f32, outward: f32| {
            let exact = f64::from(a) * f64::from(b) + f64::from(c);
            let numbers = [a.into(), b.into(), c.into(), exact];
            let is_exact = numbers.into_iter().all(is_short) && !is_rescaled && !is_vague;
            // A lone step is done as written, but its bound must not look exact to the next.
            let is_safe = is_exact || drift.steps == 1.0 && !is_short(bound.into());
            match is_safe || !bound.is_finite() {
                true => bound,
                false => drift.widen(bound, outward),
            }
        };
        let low = widened(range.low, lowest, fma.c.low, -1.0);
        let high = widened(range.high, highest, fma.c.high, 1.0);
        (drift, range.widened_to(low, high))
    }

    /// Moves a bound down if `outward` is -1, and up if it is 1. The result is never short.
    fn widen(self, bound: f32, outward: f32) -> f32 {
        let error = self.steps * f32::EPSILON * (bound.abs() + 2.0 * self.cancelled);
        let wider = bound + outward * error;
        match wider != 0.0 && is_short(wider.into()) {
            true => outward * (outward * wider).next_up(),
            false => wider,
        }
    }
}

/// A constant that is this fraction of a sum keeps only three of its digits there.
const FAINT: f32 = 1.0 / 8192.0;

/// Keeps the relative error below 1, so that a sum of positive terms stays positive.
const MOST_STEPS: f32 = 1_000_000.0;

fn scaled(cancelled: f32, scale: f32) -> f64 {
    match scale == 0.0 || cancelled == 0.0 {
        true => 0.0,
        false => f64::from(cancelled) * f64::from(scale.abs()),
    }
}

/// Sums and products of numbers with at most 12 bits come out the same in any order.
fn is_short(value: f64) -> bool {
    value.to_bits().trailing_zeros() >= f64::MANTISSA_DIGITS - 12
}
