//! `.sl` programs as a GPU would run them without FMAG: with its own divide, root, sine and so on.

mod graph;
mod opcodes;
mod operation;
mod translate;

pub use graph::{Graph, Value};
pub use opcodes::Opcodes;
pub use operation::{Operation, wgsl_switch};
pub use translate::translate;
