//! The FMAG instruction, file format, assembler and disassembler.
//!
//! The machine has one instruction, `r[d] = guard > 0 ? fma(r[a], b, c) : r[d]`, and no jumps.
//! A [`Program`] can only be made through its validator, so engines index registers freely.

mod analysis;
mod instruction;
mod program;
mod signature;

pub use instruction::{Instruction, Operand, OperandError, Register, fmag};
pub use program::{MAX_INSTRUCTIONS, MAX_REGISTERS, Program, ValidationError};
pub use signature::{Parameter, Signature};
