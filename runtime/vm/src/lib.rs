//! The reference and SIMD engines of the FMAG machine.
//!
//! [`evaluate`] runs one element and defines the machine. An [`Engine`] runs a batch: a slice of
//! rows, each holding one element's inputs, gives a slice of rows of outputs. Every engine gives
//! the same bits, apart from NaN payloads.
//!
//! ```
//! use fmag_bytecode::{Instruction, Operand, Program, Register, Signature};
//! use fmag_vm::{Engine, Simd, evaluate};
//!
//! // r0 = r0 * r1 + 1
//! let (r0, r1) = (Register(0), Register(1));
//! let (b, c) = (Operand::Register(r1), Operand::Literal(1.0));
//! let code = vec![Instruction { d: r0, a: r0, b, c, guard: Operand::ALWAYS }];
//! let program = Program::fitted(Signature::scalars("main", 2, 1), code)?;
//! assert_eq!(evaluate(&program, &[2.0, 3.0])?, [7.0]);
//!
//! let engine = Simd::new(&program);
//! let mut outputs = [0.0; 2];
//! engine.run(&[2.0, 3.0, 4.0, 5.0], &mut outputs)?;
//! assert_eq!(outputs, [7.0, 21.0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod columns;
mod engine;
pub mod image;
#[doc(hidden)]
pub mod plan;
pub mod random;
mod reference;
mod simd;

pub use columns::Column;
pub use engine::{Engine, RunError, SetError, Shape, same_bits};
pub use reference::{Reference, TraceStep, evaluate, trace};
pub use simd::{InstructionSet, Simd};
