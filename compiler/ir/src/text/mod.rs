//! The text form of functions, and of the program between passes.
//!
//! ```text
//! fn leaky(x: 1 in -8.0 8.0) -> (1) precise {
//! b0:
//!     branch %0, b2, b1
//! b1:
//!     %1 = mul %0, 0.1 loose
//!     jump b2
//! b2:
//!     %2 = phi b0 %0, b1 %1
//!     return %2
//! }
//! ```
//!
//! A parameter or result is given by its width. The inputs are `%0…`, and the values of the setup
//! program `$0…`. `loose` marks what fast math
//! may rearrange, and `//` starts a comment. A name with unusual characters stands in quotes.

mod parse;
mod print;

pub use parse::ParseError;
pub(crate) use parse::parse;
pub(crate) use print::Listing;

use crate::MathMode;

const MODES: [(MathMode, &str); 3] = [
    (MathMode::Caller, "caller"),
    (MathMode::Fast, "fast"),
    (MathMode::Precise, "precise"),
];

fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_.%+->".contains(character)
}
