//! Measures the standard library against `f64` references.
//!
//! [`ROUTINES`] says what each routine promises. The tests hold it to that on samples, and the
//! `sweep` binary on every `f32`.

mod bound;
mod measure;
mod routines;
mod run;
pub mod samples;
mod workbench;

pub use bound::Bound;
pub use measure::{Errors, Subject};
pub use routines::{ANY, Interval, ROUTINES, Routine, Variant, routine};
pub use run::{Subnormals, run};
pub use workbench::{Mode, Workbench};
