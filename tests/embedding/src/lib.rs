//! Each Rust block of the embedding guide is a doc test of this crate.

#[cfg(doctest)]
#[doc = include_str!("../../../docs/embedding.md")]
struct Guide;
