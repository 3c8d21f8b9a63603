//! The choices of a build.

/// How code is generated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Options {
    /// Whether functions without `@precise` use fast math. It is off by default.
    pub fast_math: bool,
    /// Whether the optimizer runs. It is on by default.
    pub optimize: bool,
    /// The registers that the program must fit, at the price of computing values again.
    pub max_registers: Option<usize>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            fast_math: false,
            optimize: true,
            max_registers: None,
        }
    }
}

impl Options {
    /// The same options, with fast math on or off.
    #[must_use]
    pub fn with_fast_math(self, fast_math: bool) -> Self {
        Self { fast_math, ..self }
    }

    /// The same options, with the optimizer on or off.
    #[must_use]
    pub fn with_optimize(self, optimize: bool) -> Self {
        Self { optimize, ..self }
    }

    /// The same options, with or without a bound on the registers.
    #[must_use]
    pub fn with_max_registers(self, max_registers: Option<usize>) -> Self {
        Self {
            max_registers,
            ..self
        }
    }
}

impl From<Options> for fmag_ir::Options {
    fn from(options: Options) -> Self {
        Self {
            fast_math: options.fast_math,
            optimize: options.optimize,
            max_registers: options.max_registers,
        }
    }
}
