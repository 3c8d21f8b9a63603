//! The interface of the server and the command line. **Any release may change it.**
//!
//! It is the crate's root with the compiler's own trees and types in place of the frozen ones.
//! The methods that lead to those are hidden from the documentation, and are no promise either.

pub use crate::check::{Mention, Semantics};
pub use crate::fix::fixed;
pub use crate::lower::Leaves;
pub use crate::types::{Array, Field, Header, Struct, Type};
pub use crate::*;

/// The table of attributes.
pub mod attributes {
    pub use crate::attributes::*;
}

/// Where files come from.
pub mod host {
    pub use crate::host::*;
}

/// The units of columns.
pub mod lines {
    pub use crate::lines::*;
}

/// Where a new import goes.
pub mod preamble {
    pub use crate::preamble::*;
}

/// `fmag.toml`, and the settings that it gives.
pub mod project {
    pub use crate::project::*;
}

/// Tokens and syntax trees.
pub mod syntax {
    pub use crate::parse::*;
}

/// Running `@test` functions.
pub mod testing {
    pub use crate::testing::*;
}

/// Runs with every value in view.
pub mod values {
    pub use crate::values::*;
}
