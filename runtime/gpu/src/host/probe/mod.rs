//! Finding out what a device really does.
//!
//! No specification promises that `fma` is fused, and shader compilers rewrite what they can see.
//! So every answer here comes from running dependent chains of instructions on the interpreters.

mod report;
mod trial;

use fmag_bytecode::assemble;

use super::interpreter::Interpreter;
use super::{Gpu, GpuError, adapter};
use crate::Mode;
pub use report::Report;
pub(super) use trial::Trial;
pub use trial::meets_subnormal;

/// Tries the adapter that [`Gpu::new`] would open or, if it would refuse all, the best of them.
pub fn system() -> Result<Report, GpuError> {
    device(&Gpu::new().or_else(|_| adapter::find(|_| Ok(())))?)
}

/// Tries every interpreter on one device.
pub fn device(gpu: &Gpu) -> Result<Report, GpuError> {
    let smallest = &gpu.trial(Interpreter::fitting(Mode::Shared, 0))?;
    let subnormal = f32::MIN_POSITIVE / 4.0;
    let agrees = |code, inputs| agrees(smallest, code, &[inputs]);
    let mut report = Report {
        adapter: gpu.device().adapter_info(),
        fused: true,
        keeps_subnormal_operands: agrees("%r0 = fmag %r0, 1e10, 0, 1", [subnormal, 0.0])?,
        keeps_subnormal_results: agrees("%r0 = fmag %r0, 0.25, 0, 1", [f32::MIN_POSITIVE, 0.0])?,
        keeps_subnormal_guards: agrees("%r0 = fmag %r0, 2, 0, %r1", [1.0, subnormal])?,
        guards_hold: true,
        read_after_write: read_after_write(smallest)?,
        programs: 0,
        compared: 0,
        differing: 0,
    };
    for interpreter in [Mode::Shared, Mode::PerLane]
        .into_iter()
        .flat_map(Interpreter::all)
    {
        let trial = &gpu.trial(interpreter)?;
        let [fuses, ..] = trial.self_test()?;
        report.fused &= fuses;
        report.guards_hold &= guards_hold(trial)?;
        for _ in 0..4 {
            let tally = trial.generated(report.programs as u64, 32)?;
            report.programs += 1 + usize::from(interpreter.mode == Mode::PerLane);
            report.compared += tally.compared;
            report.differing += tally.differing;
        }
    }
    Ok(report)
}

/// The product is NaN or infinite, and must reach the result only under a true guard.
fn guards_hold(trial: &Trial<'_>) -> Result<bool, GpuError> {
    let guards = [f32::NAN, -f32::NAN, 0.0, -0.0, -1.0, 1.0, f32::INFINITY];
    let code = "%r2 = fmag %r0, 3e38, 0, 1
        %r1 = fmag %r1, 1, -0.0, 1
        %r0 = fmag %r2, 0, 5, %r1";
    agrees(trial, code, &guards.map(|guard| [7.0, guard]))
}

/// In each chain every instruction reads the one before through a single operand. It runs twice:
/// back to back, and with other work between, which takes the value through the register file.
fn read_after_write(trial: &Trial<'_>) -> Result<[(&'static str, bool); 5], GpuError> {
    let links = [
        ("a", "%r0 = fmag %r0, 1.0625, 0.5, 1"),
        ("b", "%r0 = fmag %r1, %r0, 0.5, 1"),
        ("c", "%r0 = fmag %r1, 0.5, %r0, 1"),
        (
            "guard",
            "%r3 = fmag %r1, 0, 1, 1\n%r3 = fmag %r1, 0, -1, %r0\n%r0 = fmag %r3, 2, 0, 1",
        ),
        (
            "fallback",
            "%r0 = fmag %r0, 1, 1, 1\n%r0 = fmag %r1, 0, -9, %r1",
        ),
    ];
    let rows = [[1.0, 0.75], [-2.0, -1.25], [0.5, -0.5]];
    let mut results = links.map(|(operand, _)| (operand, true));
    for ((_, sees), (_, link)) in results.iter_mut().zip(links) {
        for between in ["\n", "\n%r2 = fmag %r2, 1, 1, 1\n"] {
            let link = link.replace('\n', between) + between;
            let code = link.repeat(33) + "%r0 = fmag %r2, 1, %r0, 1";
            *sees &= agrees(trial, &code, &rows)?;
        }
    }
    Ok(results)
}

/// Whether the device and the reference agree on some assembly with two inputs and one output.
fn agrees(trial: &Trial<'_>, code: &str, rows: &[[f32; 2]]) -> Result<bool, GpuError> {
    let program = assemble(&format!(".def probe, 2, 1\n{code}")).expect("the probes assemble");
    trial.agrees(program, rows)
}
