//! The passes, one a file. Each states what it expects and what it keeps.

pub(crate) mod allocate;
pub(crate) mod arms;
pub(crate) mod cse;
pub(crate) mod dce;
pub(crate) mod derive;
pub(crate) mod expand;
pub(crate) mod extrema;
pub(crate) mod fast_math;
pub(crate) mod fold;
pub(crate) mod fuse;
pub(crate) mod hoist;
pub(crate) mod if_convert;
pub(crate) mod inline;
pub(crate) mod legalize;
pub(crate) mod merge;
pub(crate) mod order;
pub(crate) mod orient;
pub(crate) mod peel;
pub(crate) mod radicand;
pub(crate) mod ranges;
pub(crate) mod reciprocal;
pub(crate) mod recompute;
mod rules;
pub(crate) mod schedule;
pub(crate) mod share;
pub(crate) mod sink;
pub(crate) mod spend;
pub(crate) mod ternary;
pub(crate) mod tidy;

use std::fmt;
use std::str::FromStr;

macro_rules! passes {
    ($($variant:ident $name:literal $summary:literal,)*) => {
        /// A pass of the compiler. [`dump`](crate::dump) shows the program after any of them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Pass {
            $(#[doc = $summary] $variant,)*
        }

        impl Pass {
            /// All passes, in the order in which they run.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name that `FromStr` reads.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

passes! {
    Inline "inline" "Replaces calls by their bodies, but for routines, and works out ranges.",
    Ranges "ranges" "Removes the tests that the ranges decide.",
    Ternary "ternary" "Turns diamonds of blocks into selects.",
    IfConvert "if-convert" "Flattens the control flow that is left.",
    Derive "derive" "Replaces each `gradient` by the operations that compute it.",
    Tidy "tidy" "Folds, and computes equal values once, while routines are still nodes.",
    Merge "merge" "Merges quotients, roots, exponentials and logarithms.",
    Arms "arms" "Rewrites trees of minima and maxima, and values of which only the sign is read.",
    Share "share" "Lets branches that exclude each other share a routine.",
    Radicand "radicand" "Keeps a sum of squares away from zero, where its root is added to something.",
    Spend "spend" "Puts shorter curves in place of routines, within a tolerance.",
    Reciprocal "reciprocal" "Divides by a routine in the way that it declares for fast math.",
    Expand "expand" "Replaces each routine by its code for the ranges of its arguments.",
    Hoist "hoist" "Moves what depends on uniforms alone to the setup program.",
    Fold "fold" "Folds constants and identities.",
    Order "order" "Puts operands in one canonical order.",
    Cse "cse" "Computes equal values once.",
    Peel "peel" "Turns truth values back into guards.",
    Extrema "extrema" "Recognizes selects that are a minimum, a maximum or an absolute value.",
    FastMath "fast-math" "Contracts and reassociates where fast math allows it.",
    Sink "sink" "Does the work that both arms of a select have in common once, after choosing.",
    Fuse "fuse" "Merges operations in ways that keep every value.",
    Dce "dce" "Removes what no output needs.",
    Legalize "legalize" "Loads the constants that no instruction slot can hold.",
    Schedule "schedule" "Orders operations for few registers and few copies.",
    Recompute "recompute" "Computes values again instead of keeping them.",
    Orient "orient" "Chooses which operand a minimum or maximum overwrites.",
    Allocate "allocate" "Assigns registers and shuffles the outputs into place.",
}

impl fmt::Display for Pass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A name that belongs to no pass.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "there is no pass `{0}`; the passes are {names}",
    names = Vec::from_iter(Pass::ALL.iter().map(|pass| pass.name())).join(", ")
)]
pub struct UnknownPass(String);

impl FromStr for Pass {
    type Err = UnknownPass;

    fn from_str(name: &str) -> Result<Self, UnknownPass> {
        let pass = Self::ALL.iter().find(|pass| pass.name() == name);
        pass.copied().ok_or_else(|| UnknownPass(name.to_owned()))
    }
}
