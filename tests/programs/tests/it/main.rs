//! Whole programs, from source to every engine.

mod algebra;
mod exits;
#[cfg(feature = "gpu")]
mod export;
mod generated;
mod idioms;
mod manual;
mod modes;
mod registers;
mod scenes;
mod tolerance;
mod values;
