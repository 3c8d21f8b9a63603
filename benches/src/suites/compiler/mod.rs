//! The compiler: against other shader compilers, in process, and on growing sources.

mod peers;
mod scaling;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use fmag_bench::node_graph::seconds_to_bytecode;
use fmag_bench::table::{duration, heading};
use fmag_bench::{Settings, checkout, row};
use fmag_lang::{Compiler, Options};
use wait4::Wait4;

pub fn run(settings: &Settings) -> Result<()> {
    heading("Builder to bytecode", &["Instructions", "Time"]);
    row!(256, duration(seconds_to_bytecode(settings.size(101, 1))?));
    lengths(settings)?;
    let (fmagc, folder) = (build_fmagc()?, tempfile::tempdir()?);
    peers::run(settings, &fmagc, folder.path())?;
    scaling::run(settings, &fmagc, folder.path())
}

fn lengths(settings: &Settings) -> Result<()> {
    let columns = [
        "Model",
        "Strict",
        "Strict, ranges",
        "Fast, ranges",
        "The same in 16 registers",
    ];
    heading("Instructions / registers of the models", &columns);
    let fast = Options::default().with_fast_math(true);
    for model in settings.models()? {
        let cost = |ranged, options| -> Result<String> {
            let compilation = Compiler::new()
                .options(options)
                .compile("model.sl", model.source(ranged));
            let program = compilation.program.context("a model does not compile")?;
            Ok(format!(
                "{} / {}",
                program.code().len(),
                program.registers()
            ))
        };
        let (plain, ranged) = (
            cost(false, Options::default())?,
            cost(true, Options::default())?,
        );
        row!(
            model.name,
            plain,
            ranged,
            cost(true, fast)?,
            cost(true, fast.with_max_registers(Some(16)))?
        );
    }
    Ok(())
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

/// What a whole process took.
#[derive(Clone, Copy)]
struct Usage {
    seconds: f64,
    peak_bytes: f64,
}

fn run_process(program: impl AsRef<OsStr>, arguments: &[&str], folder: &Path) -> Result<Usage> {
    let mut command = Command::new(program);
    command
        .args(arguments)
        .current_dir(folder)
        .stdout(Stdio::null());
    let start = Instant::now();
    let ended = command.spawn()?.wait4()?;
    ensure!(ended.status.success(), "{command:?} failed");
    Ok(Usage {
        seconds: start.elapsed().as_secs_f64(),
        peak_bytes: ended.rusage.maxrss as f64,
    })
}
