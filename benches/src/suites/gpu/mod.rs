//! The GPU engine against its rivals. Every result is checked before its time counts.

#![allow(
    unsafe_code,
    reason = "the rivals' shaders run without checks, as ours do"
)]

mod bench;
mod compiling;
mod frames;
mod native;
mod per_lane;
mod plain;
pub mod profile;
mod whole;

use anyhow::Result;
use fmag_bench::Settings;
use fmag_bench::workload::Workload;
use fmag_gpu::GpuError;

use bench::Bench;

pub fn run(settings: &Settings) -> Result<()> {
    let bench = match Bench::open(settings) {
        Err(error) if error.is::<GpuError>() => {
            eprintln!("skipped the gpu suite: {error}");
            return Ok(());
        }
        other => other?,
    };
    let mut programs = Vec::new();
    for workload in Workload::with_tolerances(settings)? {
        let graph = native::graph(&workload)?;
        programs.push((workload, graph));
    }
    whole::run(&bench, &programs)?;
    per_lane::run(&bench, &programs)?;
    plain::run(&bench)?;
    frames::run(&bench)?;
    compiling::run(&bench)
}
