//! The SSA builder, optimizer and register allocator for the FMAG machine.
//!
//! Build functions with a [`FunctionBuilder`], put them in a [`Module`], and [`compile`] one of
//! them to bytecode, or [`export`] it as native code. [`Module::with_math`] brings division and the
//! math routines.
//!
//! ```
//! use fmag_ir::{FunctionBuilder, Module, Options, Signature, compile};
//!
//! let mut f = FunctionBuilder::new(Signature::scalars("ramp", 2, 1))?;
//! let inputs = f.inputs();
//! let scaled = f.mul(inputs[0], inputs[1])?;
//! let one = f.constant(1.0);
//! let shifted = f.add(scaled, one)?;
//! f.ret(&[shifted])?;
//!
//! let mut module = Module::new();
//! module.add(f.finish()?);
//! let options = Options::default().with_fast_math(true);
//! let program = compile(&module, "ramp", &options)?.program;
//! assert_eq!(program.code()[0].to_string(), "%r0 = fmag %r0, %r1, 1.0, 1.0");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analysis;
mod audit;
mod backend;
mod builder;
mod cfg;
mod checker;
mod compiled;
mod constants;
mod error;
mod export;
mod function;
mod graph;
mod link;
mod module;
mod op;
mod options;
mod origin;
mod outline;
mod passes;
mod pipeline;
mod plan;
mod routine;
mod text;
mod tolerance;
mod trace;

pub use analysis::interval::Range;
pub use builder::{Block, BuildError, FunctionBuilder, Value};
pub use compiled::{Compiled, Held, Peak};
pub use error::{CompileError, Limit};
pub use export::{Export, ExportError, Language, export};
pub use fmag_bytecode::{Interface, Leaf, Parameter, Program, Signature};
pub use function::{Function, MathMode, Site};
pub use module::Module;
pub use options::Options;
pub use origin::Place;
pub use passes::{Pass, UnknownPass};
pub use pipeline::{compile, compile_cancellable, dump, evaluate};
pub use text::ParseError;
pub use tolerance::{Obstacle, Spending, Tolerance};

/// What the rest of the toolchain needs. It is no promise, and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::audit::{Breach, breaches};
    pub use crate::export::{Namer, export_named, native};
    pub use crate::routine::{Fact, Meaning, Routine, Shape, Trend};
    pub use crate::trace::{Event, Mark, Run, Trace};
}
