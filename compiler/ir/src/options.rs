//! The choices of a build.

use crate::Tolerance;

/// How code is generated. Start from the default, and change it with the `with_` methods.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Options {
    /// Whether functions that choose no math mode of their own use fast math. Off by default.
    pub fast_math: bool,
    /// Whether to run the passes that only shorten the program. On by default.
    pub optimize: bool,
    /// The registers that the program must fit, at the price of computing values again.
    pub max_registers: Option<usize>,
    /// The entry function's tolerance, in place of its own.
    pub tolerance: Option<Tolerance>,
    /// The instructions and the registers that the program should stay within.
    pub(crate) budget: (Option<usize>, Option<usize>),
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}

impl Options {
    /// The default.
    pub const fn new() -> Self {
        Self {
            fast_math: false,
            optimize: true,
            max_registers: None,
            tolerance: None,
            budget: (None, None),
        }
    }

    /// The same options, with fast math on or off.
    #[must_use]
    pub const fn with_fast_math(self, fast_math: bool) -> Self {
        Self { fast_math, ..self }
    }

    /// The same options, with the optimizer on or off.
    #[must_use]
    pub const fn with_optimize(self, optimize: bool) -> Self {
        Self { optimize, ..self }
    }

    /// The same options, with or without a bound on the registers.
    #[must_use]
    pub const fn with_max_registers(self, max_registers: Option<usize>) -> Self {
        Self {
            max_registers,
            ..self
        }
    }

    /// The same options, with or without a tolerance for the entry function.
    #[must_use]
    pub const fn with_tolerance(self, tolerance: Option<Tolerance>) -> Self {
        Self { tolerance, ..self }
    }

    /// The same options, with a length and a number of registers to aim for. Of the programs that
    /// the optimizer finds, it prefers those within both. Missing them is no error.
    #[must_use]
    pub const fn with_budget(self, instructions: Option<usize>, registers: Option<usize>) -> Self {
        Self {
            budget: (instructions, registers),
            ..self
        }
    }
}
