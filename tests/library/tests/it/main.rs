//! The library's values, lengths and generated files. `UPDATE_EXPECT=1` writes those files again.

mod accuracy;
mod beyond;
mod builder_math;
mod costs;
mod edges;
mod error_facts;
mod exact;
mod examples;
mod formulas;
mod functions;
mod gradients;
mod manual;
mod modules;
mod noise;
mod ranges;
mod spectrum;
mod vectors;

use std::path::{Path, PathBuf};

use fmag_library_tests::{Mode, Workbench};

/// A path in the repository.
fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(path)
}

/// The outputs of a file's `main` for one row.
fn evaluate(bench: &mut Workbench, source: &str, inputs: &[f32], mode: Mode) -> Vec<f32> {
    fmag_vm::evaluate(&bench.compile(source, mode), inputs).unwrap()
}

#[track_caller]
fn assert_close(what: &str, found: &[f32], expected: &[f32], tolerance: f32) {
    let is_close = |(a, b): (&f32, &f32)| (a - b).abs() <= tolerance;
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(is_close),
        "{what} gives {found:?}, not {expected:?}"
    );
}
