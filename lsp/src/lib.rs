//! The language server for `.sl` and `.fasm` files.
//!
//! `fmag-ide` answers in bytes and plain data, from a snapshot of the `workspace`. Only `server`
//! knows the protocol. [`serve`] is the whole public interface.

mod abilities;
mod server;
mod settings;
mod workspace;

pub use server::serve;
