//! The GPU engine against its rivals. Every result is checked before its time counts.

#![allow(
    unsafe_code,
    reason = "the rivals' shaders run without checks, as ours do"
)]

mod bench;
mod compiling;
mod native;
mod per_lane;
mod plain;
mod whole;

use anyhow::Result;
use fmag_bench::Settings;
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
    plain::run(&bench)?;
    per_lane::run(&bench)?;
    whole::run(&bench, settings)?;
    compiling::run(&bench)
}
