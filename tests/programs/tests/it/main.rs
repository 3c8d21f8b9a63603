//! Whole programs, from source to every engine.

mod exits;
mod generated;
mod idioms;
mod manual;
mod modes;
mod registers;
