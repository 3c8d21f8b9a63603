//! Operations and calls

use std::ffi::c_char;

use fmag_ir::{FunctionBuilder, Value};

use crate::builder::{open, values};
use crate::pointers::{expect_count, place, places, text};
use crate::status::{FmagStatus, Result, edge};
use crate::{FmagBuilder, FmagValue};

/// An operation on the operands a, b, c and so on. Truth values are 1 and 0. Division and the math
/// routines are calls.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FmagOp(pub u32);

impl FmagOp {
    /// `a + b`
    pub const ADD: Self = Self(0);
    /// `a - b`
    pub const SUB: Self = Self(1);
    /// `a * b`
    pub const MUL: Self = Self(2);
    /// `-a`
    pub const NEG: Self = Self(3);
    /// `|a|`
    pub const ABS: Self = Self(4);
    /// The smaller of a and b.
    pub const MIN: Self = Self(5);
    /// The larger of a and b.
    pub const MAX: Self = Self(6);
    /// `a * b + c`, rounded once.
    pub const FMA: Self = Self(7);
    /// `e > 0 ? fma(a, b, c) : d`
    pub const FMAG: Self = Self(8);
    /// `c > 0 ? a : b`
    pub const SELECT: Self = Self(9);
    /// `a < b`
    pub const LESS: Self = Self(10);
    /// `a > b`
    pub const GREATER: Self = Self(11);
    /// `a <= b`
    pub const LESS_EQUAL: Self = Self(12);
    /// `a >= b`
    pub const GREATER_EQUAL: Self = Self(13);
    /// `a == b`
    pub const EQUAL: Self = Self(14);
    /// `a != b`
    pub const NOT_EQUAL: Self = Self(15);
    /// `a > 0`
    pub const IS_POSITIVE: Self = Self(16);
    /// `!a`
    pub const NOT: Self = Self(17);
    /// `a && b`
    pub const AND: Self = Self(18);
    /// `a || b`
    pub const OR: Self = Self(19);
    /// `a`, with the promise that it lies between the constants b and c.
    pub const ASSUME: Self = Self(20);
    /// `a`, as something to take a gradient by. Only what is computed from the result depends on it.
    pub const VARIABLE: Self = Self(21);
    /// The derivative of a by the variable b. Gradients that follow each other share their work.
    pub const GRADIENT: Self = Self(22);

    fn build(self, f: &mut FunctionBuilder, operands: &[Value]) -> Result<Value> {
        let built =
            match self {
                Self::ADD => exactly(operands).map(|[a, b]| f.add(a, b)),
                Self::SUB => exactly(operands).map(|[a, b]| f.sub(a, b)),
                Self::MUL => exactly(operands).map(|[a, b]| f.mul(a, b)),
                Self::NEG => exactly(operands).map(|[a]| f.neg(a)),
                Self::ABS => exactly(operands).map(|[a]| f.abs(a)),
                Self::MIN => exactly(operands).map(|[a, b]| f.min(a, b)),
                Self::MAX => exactly(operands).map(|[a, b]| f.max(a, b)),
                Self::FMA => exactly(operands).map(|[a, b, c]| f.fma(a, b, c)),
                Self::FMAG => exactly(operands).map(|[a, b, c, d, e]| f.fmag(a, b, c, d, e)),
                Self::SELECT => exactly(operands).map(|[a, b, c]| f.select(a, b, c)),
                Self::LESS => exactly(operands).map(|[a, b]| f.less(a, b)),
                Self::GREATER => exactly(operands).map(|[a, b]| f.greater(a, b)),
                Self::LESS_EQUAL => exactly(operands).map(|[a, b]| f.less_equal(a, b)),
                Self::GREATER_EQUAL => exactly(operands).map(|[a, b]| f.greater_equal(a, b)),
                Self::EQUAL => exactly(operands).map(|[a, b]| f.equal(a, b)),
                Self::NOT_EQUAL => exactly(operands).map(|[a, b]| f.not_equal(a, b)),
                Self::IS_POSITIVE => exactly(operands).map(|[a]| f.is_positive(a)),
                Self::NOT => exactly(operands).map(|[a]| f.not(a)),
                Self::AND => exactly(operands).map(|[a, b]| f.and(a, b)),
                Self::OR => exactly(operands).map(|[a, b]| f.or(a, b)),
                Self::ASSUME => exactly(operands).map(|[a, b, c]| f.assume(a, b, c)),
                Self::VARIABLE => exactly(operands).map(|[a]| f.variable(a)),
                Self::GRADIENT => exactly(operands).map(|[a, b]| f.gradient(a, b)),
                Self(other) => Err(FmagStatus::INVALID_ARGUMENT
                    .because(format_args!("there is no operation {other}"))),
            };
        Ok(built??)
    }
}

fn exactly<const N: usize>(operands: &[Value]) -> Result<[Value; N]> {
    expect_count(operands.len(), N, "operand_count")?;
    Ok(std::array::from_fn(|index| operands[index]))
}

/// Adds an operation to the current block. `result` may be one of the operands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_builder_op(
    builder: *mut FmagBuilder,
    op: FmagOp,
    operands: *const FmagValue,
    operand_count: usize,
    result: *mut FmagValue,
) -> FmagStatus {
    // SAFETY: the caller keeps the header's rules.
    edge(|| unsafe {
        let (function, operands) = (open(builder)?, values(operands, operand_count, "operands")?);
        place(result, "result")?.write(op.build(function, &operands)?.into());
        Ok(())
    })
}

/// Adds a call to a math routine or a function of yours, which the module must have when it is
/// compiled. `results` may overlap `arguments`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_builder_call(
    builder: *mut FmagBuilder,
    symbol: *const c_char,
    arguments: *const FmagValue,
    argument_count: usize,
    results: *mut FmagValue,
    result_count: usize,
) -> FmagStatus {
    // SAFETY: the caller keeps the header's rules.
    edge(|| unsafe {
        let (function, symbol) = (open(builder)?, text(symbol, "symbol")?);
        let arguments = values(arguments, argument_count, "arguments")?;
        let results = places(results, result_count, "results")?;
        let returned = function.call(symbol, &arguments, result_count)?;
        for (result, value) in results.iter_mut().zip(returned) {
            result.write(value.into());
        }
        Ok(())
    })
}
