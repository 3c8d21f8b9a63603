//! The compiler: against other shader compilers, in process, and on growing sources.

mod peers;
mod scaling;

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use fmag_bench::node_graph::seconds_to_bytecode;
use fmag_bench::table::{duration, heading};
use fmag_bench::{Settings, checkout, row};

pub fn run(settings: &Settings) -> Result<()> {
    heading("Builder to bytecode", &["Instructions", "Time"]);
    row!(256, duration(seconds_to_bytecode(settings.size(101, 1))?));
    let (fmagc, folder) = (build_fmagc()?, tempfile::tempdir()?);
    peers::run(settings, &fmagc, folder.path())?;
    scaling::run(settings, &fmagc, folder.path())
}

/// The `fmagc` that users get, built in this program's profile and found beside it.
fn build_fmagc() -> Result<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .current_dir(checkout())
        .args(["build", "--quiet", "--package", "fmagc"]);
    cargo.args((!cfg!(debug_assertions)).then_some("--release"));
    cargo.args((!cfg!(feature = "gpu")).then_some("--no-default-features"));
    ensure!(
        cargo.status().context("cannot run cargo")?.success(),
        "cannot build fmagc"
    );
    let name = format!("fmagc{}", std::env::consts::EXE_SUFFIX);
    Ok(std::env::current_exe()?.with_file_name(name))
}
