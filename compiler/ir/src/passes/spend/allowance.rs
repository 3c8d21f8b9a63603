//! How far one value may move.

use crate::{Range, Tolerance};

/// A relative part beyond this buys nothing, and would let second-order terms matter.
const MOST_RELATIVE: f64 = 0.125;

/// `absolute + relative * |value|`, where `value` is what the program gives without a tolerance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Allowance {
    pub absolute: f64,
    pub relative: f64,
}

pub(super) fn least_size(range: Range) -> f64 {
    range.low.max(-range.high).max(0.0).into()
}

pub(super) fn greatest_size(range: Range) -> f64 {
    range.high.max(-range.low).max(0.0).into()
}

impl Allowance {
    pub const NOTHING: Self = Self {
        absolute: 0.0,
        relative: 0.0,
    };

    /// A part that is too small to be of use, or NaN, counts as 0.
    pub fn new(absolute: f64, relative: f64) -> Self {
        Self {
            absolute: if absolute > 1e-30 {
                absolute.min(1e30)
            } else {
                0.0
            },
            relative: if relative > 1e-7 {
                relative.min(MOST_RELATIVE)
            } else {
                0.0
            },
        }
    }

    /// The reserve is for fast math, which may round the code around a curve differently.
    pub fn of(tolerance: Tolerance) -> Self {
        Self::new(tolerance.absolute().into(), tolerance.relative().into()).share(0.98)
    }

    pub fn tolerance(self) -> Tolerance {
        Tolerance::new(self.absolute as f32, self.relative as f32).unwrap_or_default()
    }

    pub fn is_nothing(self) -> bool {
        self == Self::NOTHING
    }

    /// For a value of this size.
    pub fn at(self, size: f64) -> f64 {
        match self.relative {
            0.0 => self.absolute,
            relative => self.absolute + relative * size,
        }
    }

    /// For any value in `range`.
    pub fn at_least(self, range: Range) -> f64 {
        self.at(least_size(range))
    }

    pub fn share(self, share: f64) -> Self {
        Self::new(self.absolute * share, self.relative * share)
    }

    /// For the value times `factor`.
    pub fn scaled(self, factor: f64) -> Self {
        Self::new(self.absolute * factor, self.relative)
    }

    pub fn as_relative(self, range: Range) -> Self {
        Self::new(0.0, self.relative + self.absolute / greatest_size(range))
    }

    /// What is left of it after a relative error of a value in `range`.
    pub fn less_rounding(self, error: f64, range: Range) -> Self {
        if self.relative > 2.0 * error {
            return Self::new(self.absolute, self.relative - error);
        }
        match self.absolute - error * greatest_size(range) {
            left if left >= 0.0 => Self::new(left, self.relative),
            _ => Self::NOTHING,
        }
    }

    pub fn at_most(self, most: Self) -> Self {
        Self::new(
            self.absolute.min(most.absolute),
            self.relative.min(most.relative),
        )
    }

    /// A line that lies below both over `range`. Their minimum is concave, so its chord does.
    pub fn meet(self, other: Self, range: Range) -> Self {
        let lower = |size: f64| self.at(size).min(other.at(size));
        let (near, far) = (least_size(range), greatest_size(range));
        let relative = match far.is_finite() && far > near {
            true => (lower(far) - lower(near)) / (far - near),
            false => self.relative.min(other.relative),
        };
        Self::new(lower(near) - relative * near, relative)
    }

    /// Where a value in `range` can move to.
    pub fn widen(self, range: Range) -> Range {
        range.moved_by(self.absolute, self.relative)
    }

    /// The same or a little less, from a few values, so that like calls share their curve.
    pub fn coarse(self) -> Self {
        let [absolute, relative] =
            [self.absolute, self.relative].map(|it| f64::from_bits(it.to_bits() >> 51 << 51));
        Self { absolute, relative }
    }
}
