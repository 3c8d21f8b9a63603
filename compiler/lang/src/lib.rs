//! The compiler for `.sl`, the FMAG shading language.
//!
//! [`compile`] turns text into a program in one call, and a [`Compiler`] adds options and imports.
//!
//! ```
//! let program = fmag_lang::compile("
//!     fn main(@range(0, 1) uv: f32x2) -> f32 { return length(uv - 0.5) - 0.25; }
//! ").unwrap();
//! assert_eq!((program.inputs(), program.outputs()), (2, 1));
//! ```
//!
//! Tools that keep sources open use a [`Database`], which computes again only what an edit has
//! changed. Its [`File`]s and [`Item`]s lead to trees, types, diagnostics and code.

mod assembly;
mod build;
mod check;
mod compiler;
mod constants;
pub mod cost;
mod database;
mod diagnostic;
mod disk;
mod entry;
mod file;
pub mod format;
mod graph;
mod habits;
mod intrinsic;
mod item;
pub mod library;
pub mod limits;
#[doc(hidden)]
pub mod lines;
mod live;
mod lower;
mod names;
#[doc(hidden)]
pub mod preamble;
mod report;
mod source;
mod spelling;
pub mod syntax;
mod types;
pub mod wording;

pub use assembly::assemble;
pub use build::{Built, Failure};
pub use check::{ATTRIBUTES, Semantics, Target};
pub use compiler::{Compilation, Compiler, compile};
pub use database::{Database, Db};
pub use diagnostic::{Code, Diagnostic, Edit, Hint, Label, Severity};
pub use file::File;
pub use fmag_ir::Options;
pub use intrinsic::Intrinsic;
pub use item::Item;
pub use live::{LiveValue, Peak};
pub use lower::{Budget, Node};
pub use names::{Import, Scope};
pub use source::{Location, Position, Source, Span};
pub use types::{Header, Type};
