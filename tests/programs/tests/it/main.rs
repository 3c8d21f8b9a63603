//! Whole programs, from source to every engine.

mod exits;
#[cfg(feature = "gpu")]
mod export;
mod generated;
mod idioms;
mod manual;
mod modes;
mod registers;
mod values;
