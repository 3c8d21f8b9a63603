//! Why a module does not compile.

use std::fmt;

use fmag_bytecode::{MAX_INSTRUCTIONS, MAX_REGISTERS, ValidationError};

use crate::{Compiled, Place};

/// A bound that keeps the compiler's time and memory in check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// Operations after inlining, and instructions in the program.
    Instructions,
    /// Operations visited while inlining, with those that fold away.
    Steps,
    /// Registers in the program.
    Registers,
}

impl Limit {
    /// The most that is allowed.
    pub const fn value(self) -> usize {
        match self {
            Self::Instructions => MAX_INSTRUCTIONS,
            Self::Steps => 1 << 25,
            Self::Registers => MAX_REGISTERS,
        }
    }

    /// The limit that so many operations or steps are past, if any.
    pub(crate) fn passed(operations: usize, steps: usize) -> Option<Self> {
        let counts = [(Self::Instructions, operations), (Self::Steps, steps)];
        let passed = counts
            .into_iter()
            .find(|&(limit, count)| count > limit.value());
        passed.map(|(limit, _)| limit)
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = match self {
            Self::Instructions => "instructions after inlining and unrolling",
            Self::Steps => "steps of inlining",
            Self::Registers => "registers",
        };
        write!(f, "{} {unit}", self.value())
    }
}

/// Why a function could not be compiled.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CompileError {
    /// The entry function or a callee is not in the module.
    #[error("the module has no function `{0}`")]
    UnknownFunction(String),
    /// A call does not fit its callee's signature.
    #[error(
        "`{callee}` has {} inputs and {} outputs, but `{}` calls it with {} and {}",
        expected.0, expected.1, at.symbol, found.0, found.1
    )]
    CallMismatch {
        /// The call.
        at: Place,
        /// The symbol that is called.
        callee: String,
        /// The callee's inputs and outputs.
        expected: (usize, usize),
        /// The call's arguments and results.
        found: (usize, usize),
    },
    /// A function can reach itself.
    #[error("recursion cannot be inlined: {}", describe_cycle(cycle))]
    Recursion {
        /// Each call goes to the function of the next, and the last to that of the first.
        cycle: Vec<Place>,
    },
    /// The program is past a limit.
    #[error("the program needs more than the limit of {limit}")]
    TooLarge {
        /// The limit.
        limit: Limit,
        /// Where it was passed, from the entry function inward. It may be empty.
        at: Vec<Place>,
    },
    /// Recomputing values did not bring the program within `max_registers`.
    #[error(
        "the program does not fit in {limit} registers; the fewest found is {}",
        fewest.program.registers()
    )]
    TooManyRegisters {
        /// The requested bound.
        limit: usize,
        /// The program with the fewest registers. Its [`Compiled::peak`] shows what fills them.
        fewest: Box<Compiled>,
    },
    /// [`evaluate`](crate::evaluate) was given the wrong number of inputs.
    #[error("the function has {expected} inputs, but {found} were given")]
    InputCount {
        /// The function's inputs.
        expected: usize,
        /// The values given.
        found: usize,
    },
    /// The program does not fit in a file, as when its setup is too long.
    #[error(transparent)]
    Unstorable(#[from] ValidationError),
    /// The compiler caught a fault of its own instead of emitting wrong code.
    #[error("internal compiler error: {0}")]
    Internal(String),
}

fn describe_cycle(cycle: &[Place]) -> String {
    let around = cycle.iter().chain(cycle.first());
    let symbols: Vec<_> = around.map(|call| call.symbol.as_str()).collect();
    symbols.join(" -> ")
}
