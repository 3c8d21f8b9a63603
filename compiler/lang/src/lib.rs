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
//! changed. Its [`File`]s and [`Item`]s lead to diagnostics, costs and code.

// The stages, in order. Each uses only those above it, which `tests/it/stages.rs` holds it to.

// Words and places.
mod attributes;
mod diagnostic;
mod graph;
mod habits;
pub mod limits;
mod lines;
mod source;
mod spelling;
pub mod wording;

// Syntax.
pub mod format;
mod parse;
mod preamble;

// Files and items.
mod database;
mod definition;
mod disk;
mod file;
mod host;
mod item;

// Names.
mod names;

// Types.
mod check;
mod intrinsic;
mod types;

// Lowering.
mod lower;

// Build.
mod build;
pub mod cost;
mod live;

// Reports.
mod fix;
mod project;
mod report;
mod testing;
mod values;

// The interfaces.
mod assembly;
mod compiler;
#[doc(hidden)]
pub mod internal;
pub mod library;
mod released;

pub use assembly::assemble;
pub use build::{Built, Failure};
pub use check::Target;
pub use compiler::{Compilation, Compiler, Exported, compile};
pub use database::Database;
pub use diagnostic::{Code, Diagnostic, Edit, Hint, Label, Severity};
pub use file::{Db, File};
pub use fmag_ir::{Export, ExportError, Language, Options, Tolerance};
pub use intrinsic::Intrinsic;
pub use item::Item;
pub use live::{LiveValue, Peak};
pub use lower::Budget;
pub use names::{Import, Scope};
pub use parse::Node;
#[allow(deprecated, reason = "they stay where they were released")]
pub use released::{ATTRIBUTES, Header, Semantics, Type, syntax};
pub use source::{Location, Position, Source, Span};
