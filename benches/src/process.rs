//! The time and memory of a whole process.
//!
//! A child's peak memory starts at its parent's, and the benchmark's can be large. So a new copy
//! of the benchmark, which has done nothing yet, starts each process and reports on it.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

/// What a whole process took.
#[derive(Clone, Copy)]
pub struct Usage {
    /// From its start to its end.
    pub seconds: f64,
    /// The most resident memory.
    pub peak_bytes: f64,
}

/// Runs a program in `folder`, and fails if it does.
pub fn run_process(program: impl AsRef<OsStr>, arguments: &[&str], folder: &Path) -> Result<Usage> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["usage", "--"]).arg(program).args(arguments);
    let output = command.current_dir(folder).output()?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} failed: {errors}");
    let report = String::from_utf8(output.stdout)?;
    let (seconds, peak_bytes) = report
        .trim()
        .split_once(' ')
        .context("it reported nothing")?;
    Ok(Usage {
        seconds: seconds.parse()?,
        peak_bytes: peak_bytes.parse()?,
    })
}

/// The other half of [`run_process`].
pub fn print_usage(program: &Path, arguments: &[String]) -> Result<()> {
    let mut command = Command::new(program);
    command.args(arguments).stdout(Stdio::null());
    let start = Instant::now();
    let ended = command.spawn()?.wait4()?;
    let seconds = start.elapsed().as_secs_f64();
    ensure!(ended.status.success(), "{}", ended.status);
    println!("{seconds} {}", ended.rusage.maxrss);
    Ok(())
}
