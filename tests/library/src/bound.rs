//! Error bounds.

/// How far a result may be from the true value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bound {
    /// It is the true value, rounded to the nearest `f32`.
    Exact,
    /// Units in the last place.
    Ulp(f64),
    /// A difference.
    Absolute(f64),
    /// A difference and units in the last place, both at once.
    Both(f64, f64),
    /// WGSL's bound for `exp` and `exp2`: 3 + 2|x| ULP.
    Exponential,
    /// A difference for arguments in [0.5, 2], and units in the last place elsewhere.
    AroundOne(f64, f64),
    /// A difference in the angle whose tangent the result is.
    Angle(f64),
}

impl Bound {
    /// The largest difference allowed from `truth`, given the first argument and the result.
    pub fn tolerance(self, x: f32, result: f32, truth: f64) -> f64 {
        match self {
            Self::Exact => 0.0,
            Self::Ulp(units) => units * ulp(truth),
            Self::Absolute(difference) => difference,
            Self::Both(difference, units) => difference.min(units * ulp(truth)),
            Self::Exponential => (3.0 + 2.0 * f64::from(x.abs())) * ulp(truth),
            Self::AroundOne(difference, _) if (0.5..=2.0).contains(&x) => difference,
            Self::AroundOne(_, units) => units * ulp(truth),
            // The tangent of a difference is (a - b) / (1 + a * b).
            Self::Angle(difference) => difference * (1.0 + truth * f64::from(result)).abs(),
        }
    }

    /// The figures that a doc comment must have to state this bound.
    pub fn figures(self) -> Vec<String> {
        let units = |units: f64| format!("{units} ULP");
        let difference = |difference: f64| format!("{difference:e}");
        match self {
            Self::Exact => vec![],
            Self::Ulp(bound) => vec![units(bound)],
            Self::Absolute(bound) | Self::Angle(bound) => vec![difference(bound)],
            Self::Both(a, b) | Self::AroundOne(a, b) => vec![difference(a), units(b)],
            Self::Exponential => vec!["3 + 2|x| ULP".into()],
        }
    }
}

/// The spacing of the `f32` values around `value`.
pub(crate) fn ulp(value: f64) -> f64 {
    const EXPONENT: u64 = 0x7FF << 52;
    let binade = f64::from_bits(value.to_bits() & EXPONENT);
    binade.max(f32::MIN_POSITIVE.into()) * f64::from(f32::EPSILON)
}
