//! The C interface of the FMAG toolchain: build or compile a program, inspect it and run it.
//!
//! Errors. A function that can fail returns a `FmagStatus`, and `fmag_last_error` then says why.
//! Null pointers, wrong sizes, objects of the wrong kind and another builder's values or blocks
//! are such errors. A fault inside the library is one too: it never unwinds into the caller.
//!
//! Pointers. None may be null unless its comment says so, or it is an array with a count of 0.
//! Strings are UTF-8 and end in a zero byte. Counts are in elements, and sizes in bytes. The
//! library cannot detect a pointer that dangles, or an array that is shorter than its count.
//!
//! Ownership. The library keeps no pointer that it is given. An object or a buffer that it hands
//! out is yours until you pass it to its `_free` function, once and in any order; those accept
//! null. A call that fails hands out null, apart from the diagnostics of source. Strings
//! inside a struct belong to the object that filled it, and last as long.
//!
//! Threads. There is nothing to initialize, and objects may move between threads. Any number of
//! threads may use an object through `const` pointers at once. A call through any other pointer
//! needs the object to itself. Each thread has its own last error. A stack of 64 KiB is enough.
//!
//! Floating point. On x86-64 and AArch64 a call sets the default modes, and gives the caller's back
//! after it. Elsewhere the calling thread must round to nearest, keep subnormals and not trap.

#![allow(unsafe_code, reason = "this crate is the C edge")]
#![allow(
    clippy::missing_safety_doc,
    reason = "the rules above hold for every function"
)]

// The header and the Odin bindings are generated from these modules, in the order that
// `tests/it/generate` lists them.
mod binding;
mod blocks;
mod buffer;
mod builder;
mod compile;
mod diagnostics;
mod export;
mod leaves;
mod module;
mod operations;
mod program;
mod run;
mod status;

mod floats;
mod pointers;

pub use binding::*;
pub use blocks::*;
pub use buffer::*;
pub use builder::*;
pub use compile::*;
pub use diagnostics::*;
pub use export::*;
pub use leaves::*;
pub use module::*;
pub use operations::*;
pub use program::*;
pub use run::*;
pub use status::*;
