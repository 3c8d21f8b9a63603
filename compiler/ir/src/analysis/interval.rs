//! Interval arithmetic on `f32`. Rounding is monotonic, so the bounds are exact machine results.

/// What is known about a value.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Range {
    /// No number that the value takes is below this.
    pub low: f32,
    /// No number that the value takes is above this.
    pub high: f32,
    /// No nonzero number that the value takes is closer to zero than this.
    pub least: f32,
    /// Whether the value can be NaN.
    pub may_be_nan: bool,
}

const INFINITY: f32 = f32::INFINITY;

impl Range {
    /// Any number or NaN.
    pub const ANY: Self = Self {
        low: -INFINITY,
        high: INFINITY,
        least: 0.0,
        may_be_nan: true,
    };

    /// No value at all.
    pub(crate) const EMPTY: Self = Self {
        low: INFINITY,
        high: -INFINITY,
        least: INFINITY,
        may_be_nan: false,
    };

    pub(crate) fn between(low: f32, high: f32) -> Self {
        Self::ANY.without_nan().at_least(low).at_most(high)
    }

    pub(crate) fn exactly(value: f32) -> Self {
        if value.is_nan() {
            return Self::EMPTY.or_nan(true);
        }
        Self {
            low: value,
            high: value,
            least: if value == 0.0 { INFINITY } else { value.abs() },
            may_be_nan: false,
        }
    }

    /// The value, if there is only one.
    pub fn constant(&self) -> Option<f32> {
        (self.low == self.high && !self.may_be_nan).then_some(self.low)
    }

    /// Whether `value` is among the possible ones.
    pub fn contains(&self, value: f32) -> bool {
        if value.is_nan() {
            return self.may_be_nan;
        }
        self.low <= value && value <= self.high && (value == 0.0 || value.abs() >= self.least)
    }

    /// Whether every value of `other` is among the possible ones.
    pub(crate) fn covers(self, other: Self) -> bool {
        self.union(other) == self
    }

    pub(crate) fn has_numbers(self) -> bool {
        self.low <= self.high
    }

    pub(crate) fn is_empty(self) -> bool {
        !self.has_numbers() && !self.may_be_nan
    }

    pub(crate) fn is_finite(self) -> bool {
        !self.may_be_nan && !self.has_infinity()
    }

    fn has_infinity(self) -> bool {
        self.low == -INFINITY || self.high == INFINITY
    }

    fn has_zero(self) -> bool {
        self.low <= 0.0 && 0.0 <= self.high
    }

    pub(crate) fn without_nan(self) -> Self {
        Self {
            may_be_nan: false,
            ..self
        }
    }

    pub(crate) fn or_nan(self, may_be_nan: bool) -> Self {
        Self {
            may_be_nan: self.may_be_nan || may_be_nan,
            ..self
        }
    }

    pub(crate) fn at_least(self, low: f32) -> Self {
        self.intersection(Self { low, ..Self::ANY })
    }

    pub(crate) fn at_most(self, high: f32) -> Self {
        self.intersection(Self { high, ..Self::ANY })
    }

    pub(crate) fn intersection(self, other: Self) -> Self {
        Self {
            low: self.low.max(other.low),
            high: self.high.min(other.high),
            least: self.least.max(other.least),
            may_be_nan: self.may_be_nan && other.may_be_nan,
        }
        .tightened()
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            least: self.least.min(other.least),
            may_be_nan: self.may_be_nan || other.may_be_nan,
        }
    }

    /// The same with bounds that lie further out. What has come within reach may be any size.
    pub(crate) fn widened_to(self, low: f32, high: f32) -> Self {
        if !self.has_numbers() {
            return self;
        }
        let moved = |old: f32, new: f32| if old == new { 0.0 } else { (new - old).abs() };
        let least = match (self.low > 0.0, self.high < 0.0) {
            (true, _) => self.least - moved(self.low, low),
            (_, true) => self.least - moved(self.high, high),
            _ => self.least.min(f32::MAX),
        };
        let least = least.max(0.0);
        // A bound that has crossed zero must not be drawn back by `least`.
        let crosses = low < 0.0 && low > -least || high > 0.0 && high < least;
        Self {
            low,
            high,
            least: if crosses { 0.0 } else { least },
            ..self
        }
    }

    /// Lets the bounds and `least` improve each other.
    fn tightened(mut self) -> Self {
        if self.low > -self.least {
            self.low = self.low.max(if self.low > 0.0 { self.least } else { 0.0 });
        }
        if self.high < self.least {
            self.high = self
                .high
                .min(if self.high < 0.0 { -self.least } else { 0.0 });
        }
        if !self.has_numbers() {
            return Self::EMPTY.or_nan(self.may_be_nan);
        }
        self.least = self.least.max(self.low).max(-self.high);
        self
    }

    /// Where a value can get to if it moves by up to `absolute + relative * |value|`.
    pub(crate) fn moved_by(self, absolute: f64, relative: f64) -> Self {
        // The compiler never spends more, and so a value keeps its order.
        let relative = relative.min(0.5);
        let moved = |bound: f32, side: f64| {
            let step = (absolute + relative * f64::from(bound.abs())) * 1.000001;
            let moved = (f64::from(bound) + side * step) as f32;
            match step > 0.0 && bound.is_finite() {
                true if side > 0.0 => moved.next_up(),
                true => moved.next_down(),
                false => bound,
            }
        };
        let least = if absolute > 0.0 {
            0.0
        } else {
            moved(self.least, -1.0).max(0.0)
        };
        Self {
            low: moved(self.low, -1.0),
            high: moved(self.high, 1.0),
            least,
            ..self
        }
    }

    pub(crate) fn times(self, other: Self) -> Self {
        let product = FmaRanges {
            a: self,
            b: other,
            c: Self::exactly(0.0),
            kinship: Kinship::Unknown,
        };
        product.result()
    }

    pub(crate) fn negated(self) -> Self {
        Self {
            low: -self.high,
            high: -self.low,
            ..self
        }
    }

    pub(crate) fn abs(self) -> Self {
        self.at_least(0.0).union(self.negated().at_least(0.0))
    }

    /// The values whose size lies in `self`.
    pub(crate) fn with_either_sign(self) -> Self {
        let sizes = self.at_least(0.0);
        sizes.union(sizes.negated())
    }

    pub(crate) fn min(self, other: Self) -> Self {
        // Against a NaN, an operand may come through as it is.
        let limit = |range: Self| {
            if range.may_be_nan {
                INFINITY
            } else {
                range.high
            }
        };
        self.at_most(limit(other)).union(other.at_most(limit(self)))
    }

    pub(crate) fn max(self, other: Self) -> Self {
        self.negated().min(other.negated()).negated()
    }
}

/// The operands of `a * b + c`.
#[derive(Clone, Copy)]
pub(crate) struct FmaRanges {
    pub a: Range,
    pub b: Range,
    pub c: Range,
    pub kinship: Kinship,
}

/// What two factors have to do with each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kinship {
    Unknown,
    Same,
    /// Multiples of one value, such as `2 * x` and `x`.
    SameSign,
    OppositeSigns,
}

impl FmaRanges {
    /// The range of the result, as written.
    pub fn result(self) -> Range {
        let Self { a, b, c, .. } = self;
        let inherits_nan = a.may_be_nan || b.may_be_nan || c.may_be_nan;
        if !(a.has_numbers() && b.has_numbers() && c.has_numbers()) {
            return Range::EMPTY.or_nan(inherits_nan);
        }
        let (lowest, highest) = self.extreme_factors();
        let (low_product, high_product) = (product(lowest), product(highest));
        let zero_meets_infinity = self.kinship == Kinship::Unknown
            && (a.has_zero() && b.has_infinity() || b.has_zero() && a.has_infinity());
        let infinities_cancel = high_product == f64::INFINITY && c.low == -INFINITY
            || low_product == -f64::INFINITY && c.high == INFINITY;
        let mut range = Range {
            low: bound(lowest, c.low, -1.0),
            high: bound(highest, c.high, 1.0),
            least: 0.0,
            may_be_nan: inherits_nan || zero_meets_infinity || infinities_cancel,
        };
        let signs_agree =
            low_product >= 0.0 && c.low >= 0.0 || high_product <= 0.0 && c.high <= 0.0;
        range.least = self.least(signs_agree);
        range.tightened()
    }

    /// The factors of the least and of the greatest product.
    pub fn extreme_factors(self) -> ((f32, f32), (f32, f32)) {
        let Self { a, b, .. } = self;
        if self.kinship == Kinship::Same {
            let size = a.abs();
            return ((size.low, size.low), (size.high, size.high));
        }
        let corner = |x: f32, y: f32| {
            if x == 0.0 || y == 0.0 {
                (0.0, 0.0)
            } else {
                (x, y)
            }
        };
        let first = corner(a.low, b.low);
        let (mut lowest, mut highest) = (first, first);
        for pair in [
            corner(a.low, b.high),
            corner(a.high, b.low),
            corner(a.high, b.high),
        ] {
            if product(pair) < product(lowest) {
                lowest = pair;
            } else if product(pair) > product(highest) {
                highest = pair;
            }
        }
        match self.kinship {
            Kinship::SameSign if product(lowest) < 0.0 => ((0.0, 0.0), highest),
            Kinship::OppositeSigns if product(highest) > 0.0 => (lowest, (0.0, 0.0)),
            _ => (lowest, highest),
        }
    }

    /// A lower bound on the size of nonzero results.
    fn least(self, signs_agree: bool) -> f32 {
        let Self { a, b, c, .. } = self;
        let least_product = match a.least * b.least {
            underflow if underflow.is_nan() || underflow < f32::MIN_POSITIVE => 0.0,
            least => least.min(f32::MAX),
        };
        if c.low == 0.0 && c.high == 0.0 {
            return least_product;
        }
        // Terms that nearly cancel still differ by a unit in the last place of the finer one.
        let is_plain_sum = [a, b]
            .iter()
            .any(|factor| factor.abs().constant() == Some(1.0));
        let survives = match (signs_agree, is_plain_sum) {
            (true, _) => 1.0,
            (false, true) => 2f32.powi(-25),
            (false, false) => 2f32.powi(-50),
        };
        let mut least = least_product.max(c.least.min(f32::MAX)) * survives;
        if a.has_zero() || b.has_zero() {
            least = least.min(c.least);
        }
        if c.has_zero() {
            least = least.min(least_product);
        }
        if least < f32::MIN_POSITIVE {
            0.0
        } else {
            least
        }
    }
}

/// Exact, since an `f64` holds the product of any two `f32`.
fn product((a, b): (f32, f32)) -> f64 {
    f64::from(a) * f64::from(b)
}

/// One bound of `a * b + c`; `outward` is -1 for the lower and 1 for the upper.
fn bound((a, b): (f32, f32), c: f32, outward: f32) -> f32 {
    let bound = a.mul_add(b, c);
    if bound.is_nan() {
        outward * INFINITY
    } else {
        bound
    }
}
