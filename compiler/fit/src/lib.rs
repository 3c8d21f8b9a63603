//! Fits short sequences to a function that is given as cases. The compiler spends a tolerance with
//! it, and the superoptimizer searches with it. Every processor gets the same bits.
//!
//! This crate is no promise, and may change in any release.

#![allow(missing_docs, reason = "only the toolchain's own crates use it")]

#[macro_use]
#[allow(unsafe_code, reason = "it calls the kernel that the processor has")]
pub mod vectorized;

pub mod cases;
pub mod curve;
mod draw;
pub mod fit;
pub mod graft;
pub mod graph;
mod lower;
pub mod pool;
mod ranking;

pub use ranking::ranked;
