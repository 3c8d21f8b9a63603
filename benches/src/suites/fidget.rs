//! Fidget's VM and JIT. They are in a package of their own, so that normal builds skip them.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use fmag_bench::workload::Workload;
use fmag_bench::{Settings, checkout};

pub fn run(settings: &Settings) -> Result<()> {
    let models = settings.models()?;
    if models.is_empty() {
        eprintln!("skipped the fidget suite: it needs `--models`");
        return Ok(());
    }
    let folder = tempfile::tempdir()?;
    let mut cargo = Command::new("cargo");
    cargo.current_dir(checkout().join("benches/fidget"));
    cargo.args(["run", "--release", "--", settings.size("20", "1")]);
    for model in &models {
        let program = folder.path().join(&model.name);
        std::fs::write(&program, Workload::of_model(model)?.program.to_bytes())?;
        cargo.arg(model.path.canonicalize()?).arg(program);
    }
    let status = cargo.status().context("cannot start cargo")?;
    ensure!(status.success(), "the Fidget benchmark failed");
    Ok(())
}
