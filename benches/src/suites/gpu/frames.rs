//! Whether a bake holds up the thread that records.

use std::time::Duration;

use anyhow::{Result, ensure};
use fmag_bench::measure::{once, percentile};
use fmag_bench::row;
use fmag_bench::table::{at_most, duration, heading};
use fmag_gpu::{Baking, GpuEngine};
use fmag_vm::random::{self, Size};

use super::bench::{Bench, Rows};

/// The pause between two frames.
const PAUSE: Duration = Duration::from_millis(4);

pub fn run(bench: &Bench) -> Result<()> {
    let size = Size {
        inputs: 3,
        outputs: 1,
        registers: 16,
        instructions: if bench.is_brief { 50 } else { 4000 },
    };
    // Drivers keep what they have compiled, even between runs.
    let program = random::program(fastrand::u64(..), size);
    let (gpu, rows) = (&bench.application.gpu, bench.rows(&program));
    let [baking, plain] = [gpu.engine(&program)?, gpu.engine(&program)?];
    frame(bench, &baking, &rows)?;
    baking.bake();
    let mut during = vec![frame(bench, &baking, &rows)?];
    while baking.baking() == Baking::Compiling {
        during.push(frame(bench, &baking, &rows)?);
    }
    ensure!(baking.baking() == Baking::Done, "{:?}", baking.baking());
    let usual = during.iter().map(|_| frame(bench, &plain, &rows));
    let usual = usual.collect::<Result<Vec<_>>>()?;
    heading(
        &format!(
            "`record` in {} frames, of a program of {} instructions",
            during.len(),
            size.instructions
        ),
        &["Frame", "Without a bake", "During a bake", "Ratio (2x)"],
    );
    for (name, percent) in [("Median", 50), ("99th percentile", 99), ("Longest", 100)] {
        let [usual, during] = [&usual, &during].map(|times| percentile(times, percent));
        row!(
            name,
            duration(usual),
            duration(during),
            at_most(during / usual, 2.0)
        );
    }
    Ok(())
}

/// The seconds that `record` takes.
fn frame(bench: &Bench, engine: &GpuEngine, rows: &Rows) -> Result<f64> {
    std::thread::sleep(PAUSE);
    let (batch, mut seconds) = (rows.first((1 << 16).min(rows.count)), 0.0);
    bench.application.submit(|encoder| {
        let mut recorded = Ok(());
        seconds = once(|| recorded = engine.record(encoder, &batch));
        Ok(recorded?)
    })?;
    Ok(seconds)
}
