//! Tests of the C library, the single header and the Odin bindings.

#![allow(
    unsafe_code,
    clippy::undocumented_unsafe_blocks,
    reason = "the tests call the library as C does"
)]

mod examples;
mod export;
mod generate;
mod misuse;
mod odin;
mod single_header;
mod tolerance;
mod tools;
mod uniforms;
