//! Whole programs, from source to every engine.

mod generated;
mod idioms;
mod manual;
