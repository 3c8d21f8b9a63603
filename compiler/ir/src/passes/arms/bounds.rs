//! Intervals that are cheap enough to work out for every cell of a grid.

use crate::Range;

/// Both ends are finite, unless nothing at all is known. So a NaN is possible only in that case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Bounds {
    pub low: f32,
    pub high: f32,
}

/// The relative error that covers a few roundings, or one routine.
pub(super) const ROUNDING: f32 = 4.0 * f32::EPSILON;

impl Bounds {
    pub const ALL: Self = Self::new(f32::NEG_INFINITY, f32::INFINITY);

    pub const fn new(low: f32, high: f32) -> Self {
        Self { low, high }
    }

    pub fn of(range: Range) -> Self {
        match range.is_finite() && range.has_numbers() {
            true => Self::new(range.low, range.high),
            false => Self::ALL,
        }
    }

    pub fn is_finite(self) -> bool {
        self.low.is_finite() && self.high.is_finite()
    }

    pub fn size(self) -> f32 {
        self.high.max(-self.low)
    }

    pub fn has_both_signs(self) -> bool {
        self.low < 0.0 && self.high > 0.0
    }

    pub fn scaled(self, factor: f32) -> Self {
        let (low, high) = (self.low * factor, self.high * factor);
        match factor < 0.0 {
            true => Self::new(high, low),
            false => Self::new(low, high),
        }
    }

    pub fn plus(self, other: Self) -> Self {
        Self::new(self.low + other.low, self.high + other.high)
    }

    pub fn times(self, other: Self) -> Self {
        self.scaled(other.low).hull(self.scaled(other.high))
    }

    pub fn abs(self) -> Self {
        Self::new(self.low.max(-self.high).max(0.0), self.size())
    }

    pub fn square(self) -> Self {
        let Self { low, high } = self.abs();
        Self::new(low * low, high * high)
    }

    /// A negative number comes back unchanged.
    pub fn root(self) -> Self {
        let root = |x: f32, margin: f32| if x > 0.0 { x.sqrt() * margin } else { x };
        Self::new(
            root(self.low, 1.0 - ROUNDING),
            root(self.high, 1.0 + ROUNDING),
        )
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn min(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.min(other.high))
    }

    pub fn max(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.max(other.high))
    }

    /// With room for the rounding of terms whose sizes add up to `size`.
    pub fn rounded(self, size: f32) -> Self {
        Self::new(self.low - size * ROUNDING, self.high + size * ROUNDING)
    }
}
