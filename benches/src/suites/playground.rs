//! The compiler as WebAssembly in V8, against the native one.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use fmag_bench::measure::best;
use fmag_bench::table::{at_most, duration, heading};
use fmag_bench::{Settings, checkout, row};

const EXAMPLES: [&str; 4] = ["gelu", "grade", "marble", "scene"];

/// The most that a compile may take, in native ones.
const TARGET: f64 = 3.0;

pub fn run(settings: &Settings) -> Result<()> {
    let folder = checkout().join("playground");
    let built = Command::new(folder.join("run")).arg("build").status()?;
    ensure!(built.success(), "cannot build the playground");
    heading(
        "Playground: source to bytecode",
        &["Program", "Native", "WebAssembly", "Its first", "Ratio"],
    );
    let rounds = settings.size(40, 1);
    for name in EXAMPLES {
        let path = checkout().join(format!("examples/{name}.sl"));
        let text = std::fs::read_to_string(&path)?;
        let mut node = Command::new("npx");
        node.current_dir(&folder).stderr(Stdio::inherit());
        node.args(["tsx", "time.ts", &rounds.to_string()]).arg(path);
        let output = node.output().context("cannot start npx")?;
        ensure!(output.status.success(), "{node:?} failed");
        let lines = String::from_utf8(output.stdout)?;
        let samples: Vec<f64> = lines.lines().map(str::parse).collect::<Result<_, _>>()?;
        let wasm = samples.iter().copied().fold(f64::INFINITY, f64::min);
        let native = best(rounds, || fmag_lang::compile(&text).map(|it| it.to_bytes()));
        let times = [native, wasm, samples[0]].map(duration);
        row!(
            name,
            times[0],
            times[1],
            times[2],
            at_most(wasm / native, TARGET)
        );
    }
    Ok(())
}
