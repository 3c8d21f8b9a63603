//! The error that an author allows, and what the compiler made of it.

use std::fmt;

use crate::Place;

/// How far a result may move: by `absolute + relative * |value|`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    absolute: f32,
    relative: f32,
}

// Neither part is NaN or a negative zero.
impl Eq for Tolerance {}

impl std::hash::Hash for Tolerance {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        [self.absolute, self.relative].map(f32::to_bits).hash(state);
    }
}

impl Tolerance {
    /// A tolerance, if both parts are finite and not negative.
    pub fn new(absolute: f32, relative: f32) -> Option<Self> {
        let is_valid = |part: f32| part.is_finite() && part >= 0.0;
        (is_valid(absolute) && is_valid(relative)).then_some(Self {
            absolute: absolute.abs(),
            relative: relative.abs(),
        })
    }

    /// The part that is the same for all values.
    pub fn absolute(self) -> f32 {
        self.absolute
    }

    /// The part that grows with the value.
    pub fn relative(self) -> f32 {
        self.relative
    }
}

/// Two digits of each part that is not 0, as in `1.2e-3 + 5.0e-4 × |value|`.
impl fmt::Display for Tolerance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.absolute, self.relative) {
            (0.0, 0.0) => write!(f, "0"),
            (absolute, 0.0) => write!(f, "{absolute:.1e}"),
            (0.0, relative) => write!(f, "{relative:.1e} × |value|"),
            (absolute, relative) => write!(f, "{absolute:.1e} + {relative:.1e} × |value|"),
        }
    }
}

/// What became of one call of a routine under a tolerance.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spending {
    /// The call, from the entry function inward.
    pub at: Vec<Place>,
    /// The routine's symbol.
    pub callee: String,
    /// How far its result, or that of the curve which it is a part of, was allowed to move.
    pub allowed: Tolerance,
    /// About how many instructions that saved.
    pub saved: usize,
    /// Why it saved none.
    pub obstacle: Option<Obstacle>,
}

/// What keeps a call from getting shorter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "`Display` says what each means")]
pub enum Obstacle {
    Decision,
    Magnified,
    Exact,
    InnerTolerance,
    NoRange,
    SeveralVariables,
    NoShorterCurve,
    TooManyCurves,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Decision => "a comparison, a rounding or a hash depends on its result",
            Self::Magnified => "later code can magnify its error too much, or has no known range",
            Self::Exact => "code outside the tolerance depends on its result",
            Self::InnerTolerance => "a function that is called has a tolerance of its own",
            Self::NoRange => "its argument has no known range",
            Self::SeveralVariables => "it has more than one variable argument",
            Self::NoShorterCurve => "no shorter curve was found for its range and allowance",
            Self::TooManyCurves => "the program has more curves than one build fits",
        })
    }
}
