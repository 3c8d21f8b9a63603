//! The examples and models, against the same source run with the GPU's own divide, root and sine:
//! by an opcode interpreter, and as a compiled shader.

use anyhow::{Context, Result};
use fmag_bench::table::{duration, figure, heading, times};
use fmag_bench::workload::Workload;
use fmag_bench::{Settings, row};

use super::bench::Bench;
use super::compiling;
use super::native::{self, Opcodes};

pub fn run(bench: &Bench, settings: &Settings) -> Result<()> {
    heading(
        "Whole programs, in ps a row; a ratio below 1 is a loss",
        &[
            "Program",
            "Instructions",
            "Opcodes",
            "FMAG",
            "Opcode interpreter",
            "Ratio",
            "Compiled",
            "Ratio",
            "Compile time",
            "Break-even, rows",
        ],
    );
    for workload in Workload::all(settings)? {
        compare(bench, &workload).with_context(|| format!("cannot measure {}", workload.name))?;
    }
    Ok(())
}

fn compare(bench: &Bench, workload: &Workload) -> Result<()> {
    let rows = bench.rows(&workload.program);
    let ours = bench.time_engine(&rows, std::slice::from_ref(&workload.program), &[])?;
    let expected = bench.results(&rows)?;
    let graph = native::translate(&workload.source)?;

    let opcodes = Opcodes::new(&graph)?;
    let interpreted = opcodes.time(bench, &rows)?;
    bench.check_near(&rows, "the opcode interpreter", &expected)?;

    let (kernel, compile_time) = compiling::compile(bench, &rows, &graph);
    let compiled = bench.time_kernel(&rows, &kernel, 1, &[])?;
    // A driver may rearrange what it can see, which a hash does not survive.
    let note = match bench.check_near(&rows, "the compiled shader", &expected) {
        Ok(()) => "",
        Err(_) => " (other values)",
    };

    let break_even = match ours > compiled {
        true => figure(compile_time / (ours - compiled) / 1e6) + " million",
        false => "never".to_owned(),
    };
    row!(
        workload.name,
        workload.program.code().len(),
        graph.nodes.len(),
        figure(ours * 1e12),
        figure(interpreted * 1e12),
        times(interpreted / ours),
        figure(compiled * 1e12) + note,
        times(compiled / ours),
        duration(compile_time),
        break_even,
    );
    Ok(())
}
