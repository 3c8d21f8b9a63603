//! The functions that the compiler provides itself. The library is written with them.

use crate::types::{Header, Type};

/// A built-in function. Those that take only `f32` apply to vectors component by component.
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
    Len,
    Any,
    All,
    Transpose,
    Gradient,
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
        Self::Len,
        Self::Any,
        Self::All,
        Self::Transpose,
        Self::Gradient,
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
        let (taken, result) = match self {
            Self::RangeOf => (Type::F32, Type::of_parts([Type::F32; 3])),
            Self::IsFast => (Type::F32, Type::Bool),
            Self::Len => (Type::Family("array"), Type::F32),
            Self::Any | Self::All => (Type::Family("boolxN"), Type::Bool),
            Self::Transpose => (Type::Family("f32xCxR"), Type::Family("f32xRxC")),
            Self::Gradient => (Type::Family("numbers"), Type::Family("numbers")),
            _ => (Type::F32, Type::F32),
        };
        let names = self.spelling().1;
        Header {
            parameters: names
                .iter()
                .map(|&name| (name.into(), taken.clone()))
                .collect(),
            has_default: vec![false; names.len()],
            result,
            ..Header::default()
        }
    }

    /// Whether the type of its result follows from those of its arguments by a rule of its own.
    pub(crate) fn is_generic(self) -> bool {
        matches!(
            self,
            Self::Len | Self::Any | Self::All | Self::Transpose | Self::Gradient
        )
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
            Self::Len => "How many elements an array has. It is known while compiling.",
            Self::Any => "Whether at least one component is `true`.",
            Self::All => "Whether every component is `true`.",
            Self::Transpose => "The matrix with its columns as rows. It costs nothing.",
            Self::Gradient => {
                "The derivative of `value` by `x`, which is a parameter, a `let`, or a part of one. \
                 A scalar value gives `x`'s type, a scalar `x` gives the value's type, and two \
                 vectors give a matrix whose column `i` is the derivative by `x[i]`."
            }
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
            Self::RangeOf | Self::Assume | Self::IsFast | Self::KnownInverse | Self::Gradient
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
            Self::Len => ("len", &["array"]),
            Self::Any => ("any", &["conditions"]),
            Self::All => ("all", &["conditions"]),
            Self::Transpose => ("transpose", &["m"]),
            Self::Gradient => ("gradient", &["value", "x"]),
            Self::WithInverse => ("__with_inverse", &["x", "inverse"]),
            Self::KnownInverse => ("__known_inverse", &["x"]),
        }
    }
}
