//! A small language client for the tests and the benchmarks.
//!
//! It speaks JSON-RPC over real pipes and counts positions by itself, so it shares no mistake with
//! the server. Like a test, it panics on anything unexpected.

mod connection;
mod editor;
mod text;

pub use connection::Connection;
pub use editor::Editor;
