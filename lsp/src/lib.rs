//! The language server for `.sl` and `.fasm` files.

mod server;

pub use server::serve;
