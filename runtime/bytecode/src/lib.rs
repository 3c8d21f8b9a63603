//! The FMAG instruction, file format, assembler and disassembler.
//!
//! The machine has one instruction, `r[d] = guard > 0 ? fma(r[a], b, c) : r[d]`, and no jumps.
//! A [`Program`] can only be made through its validator, so engines index registers freely.
//!
//! ```
//! use fmag_bytecode::{Program, assemble, disassemble};
//!
//! let text = ".def double, 1, 1\n%r0 = fmag %r0, 2.0, -0.0, 1.0\n";
//! let bytes = assemble(text).unwrap().to_bytes();
//! let program = Program::from_bytes(&bytes).unwrap();
//! assert_eq!(disassemble(&program), text);
//! ```

mod analysis;
mod assembly;
mod binding;
mod estimates;
mod file;
mod inputs;
mod instruction;
mod interface;
mod leaf;
mod program;
mod setup;
mod signature;
pub mod text;

pub use assembly::{
    AssemblyError, assemble, disassemble, disassemble_header, disassemble_instruction,
};
pub use binding::{BindError, BindReport, Binding};
pub use estimates::Estimates;
pub use file::{FORMAT_VERSION, LoadError, MAGIC, MAX_FILE_BYTES};
pub use inputs::InputError;
pub use instruction::{Instruction, Operand, OperandError, Register, fmag};
pub use interface::Interface;
pub use leaf::Leaf;
pub use program::{MAX_INSTRUCTIONS, MAX_NAME_BYTES, MAX_REGISTERS, Program, ValidationError};
pub use setup::{Setup, Slot, Word};
pub use signature::{Parameter, Signature};
