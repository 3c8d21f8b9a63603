//! The functions that the compiler provides itself. The library is written with them.

use crate::types::{Header, Type};

/// A built-in function. Each takes only `f32`, and applies to vectors component by component.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "`docs` describes each one")]
pub enum Intrinsic {
    Fmag,
    Fma,
    Select,
    RangeOf,
    Assume,
    IsFast,
    Min,
    Max,
    Abs,
    WithInverse,
    KnownInverse,
}

impl Intrinsic {
    /// Every intrinsic.
    pub const ALL: &[Self] = &[
        Self::Fmag,
        Self::Fma,
        Self::Select,
        Self::RangeOf,
        Self::Assume,
        Self::IsFast,
        Self::Min,
        Self::Max,
        Self::Abs,
        Self::WithInverse,
        Self::KnownInverse,
    ];

    /// The intrinsic with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|it| it.name() == name)
    }

    /// The name that source calls it by.
    pub fn name(self) -> &'static str {
        self.spelling().0
    }

    /// Its parameters and result.
    #[doc(hidden)]
    pub fn function_header(self) -> Header {
        let names = self.spelling().1.iter();
        Header {
            parameters: names.map(|&name| (name.into(), Type::F32)).collect(),
            result: match self {
                Self::RangeOf => Type::of_parts([Type::F32; 3]),
                Self::IsFast => Type::Bool,
                _ => Type::F32,
            },
            is_broken: false,
        }
    }

    /// What it does, as Markdown.
    pub fn docs(self) -> &'static str {
        match self {
            Self::Fmag => "The machine's instruction: `guard > 0 ? fma(a, b, c) : fallback`.",
            Self::Fma => "`a * b + c`, rounded once.",
            Self::Select => "`guard > 0 ? t : f`. The guard is a number; for a `bool`, write `?:`.",
            Self::RangeOf => {
                "What the compiler knows of `x`, as the constants `(low, high, least)`: its \
                 bounds, which may be infinite, and a lower bound on the size of its nonzero values."
            }
            Self::Assume => "`x`, with the promise that it lies between two constants.",
            Self::IsFast => "Whether the nearest caller outside the library is in fast math.",
            Self::Min => "The smaller value, in two instructions. With a NaN it is either one.",
            Self::Max => "The larger value, in two instructions. With a NaN it is either one.",
            Self::Abs => "`x` without its sign, in two instructions.",
            Self::WithInverse => {
                "`x`, with an offer of `1 / x` that costs nothing unless it is used."
            }
            Self::KnownInverse => "What `__with_inverse` offered for `x`, or else the constant 0.",
        }
    }

    /// Whether the result depends on the code around the call, and not only on the arguments.
    pub(crate) fn reads_context(self) -> bool {
        matches!(
            self,
            Self::RangeOf | Self::Assume | Self::IsFast | Self::KnownInverse
        )
    }

    fn spelling(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::Fmag => ("fmag", &["a", "b", "c", "fallback", "guard"]),
            Self::Fma => ("fma", &["a", "b", "c"]),
            Self::Select => ("select", &["t", "f", "guard"]),
            Self::RangeOf => ("range_of", &["x"]),
            Self::Assume => ("assume", &["x", "low", "high"]),
            Self::IsFast => ("is_fast", &[]),
            Self::Min => ("__min", &["a", "b"]),
            Self::Max => ("__max", &["a", "b"]),
            Self::Abs => ("__abs", &["x"]),
            Self::WithInverse => ("__with_inverse", &["x", "inverse"]),
            Self::KnownInverse => ("__known_inverse", &["x"]),
        }
    }
}
