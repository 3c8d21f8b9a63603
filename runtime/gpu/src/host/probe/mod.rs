//! Finding out what a device really does.
//!
//! No specification promises that `fma` is fused, and shader compilers rewrite what they can see.
//! So every answer here comes from running dependent chains of instructions on the interpreters.

mod report;

use fmag_bytecode::{Program, assemble};
use fmag_vm::random::{self, Size};
use fmag_vm::{Engine, Reference, TraceStep, same_bits, trace};

use super::interpreter::Interpreter;
use super::{Gpu, GpuError, adapter};
use crate::Mode;
pub use report::Report;

/// Tries the adapter that [`Gpu::new`] would open or, if it would refuse all, the best of them.
pub fn system() -> Result<Report, GpuError> {
    device(&Gpu::new().or_else(|_| adapter::find(|_| Ok(())))?)
}

/// Tries one device.
pub fn device(gpu: &Gpu) -> Result<Report, GpuError> {
    let subnormal = f32::MIN_POSITIVE / 4.0;
    let agrees = |code, inputs| agrees(gpu, code, &[inputs]);
    let mut report = Report {
        adapter: gpu.device().adapter_info(),
        fused: is_fused(gpu)?,
        keeps_subnormal_operands: agrees("%r0 = fmag %r0, 1e10, 0, 1", [subnormal, 0.0])?,
        keeps_subnormal_results: agrees("%r0 = fmag %r0, 0.25, 0, 1", [f32::MIN_POSITIVE, 0.0])?,
        keeps_subnormal_guards: agrees("%r0 = fmag %r0, 2, 0, %r1", [1.0, subnormal])?,
        guards_hold: guards_hold(gpu)?,
        read_after_write: read_after_write(gpu)?,
        programs: 0,
        compared: 0,
        differing: 0,
    };
    for mode in [Mode::Shared, Mode::PerLane] {
        for interpreter in Interpreter::all(mode) {
            // The last interpreter has no limit.
            let registers = interpreter.capacity().min(512);
            compare_generated(gpu, mode, registers, &mut report)?;
        }
    }
    Ok(report)
}

/// Refuses a device that would return wrong values.
pub(super) fn admit(gpu: &Gpu) -> Result<(), GpuError> {
    let adapter = gpu.name();
    match (is_fused(gpu)?, guards_hold(gpu)?) {
        (false, _) => Err(GpuError::NotFused { adapter }),
        (_, false) => Err(GpuError::Disagrees { adapter }),
        _ => Ok(()),
    }
}

/// `a * b - round(a * b)` is the product's rounding error if fused, and zero if not.
fn is_fused(gpu: &Gpu) -> Result<bool, GpuError> {
    let code = "%r2 = fmag %r0, %r1, 0, 1
        %r2 = fmag %r2, -1, 0, 1
        %r0 = fmag %r0, %r1, %r2, 1";
    agrees(gpu, code, &[[0.1, 0.7], [1.0001, 3.3], [-12345.67, 0.0009]])
}

/// The product is NaN or infinite, and must reach the result only under a true guard.
fn guards_hold(gpu: &Gpu) -> Result<bool, GpuError> {
    let guards = [f32::NAN, -f32::NAN, 0.0, -0.0, -1.0, 1.0, f32::INFINITY];
    let code = "%r2 = fmag %r0, 3e38, 0, 1
        %r1 = fmag %r1, 1, -0.0, 1
        %r0 = fmag %r2, 0, 5, %r1";
    agrees(gpu, code, &guards.map(|guard| [7.0, guard]))
}

/// In each chain every instruction reads the one before through a single operand. It runs twice:
/// back to back, and with other work between, which takes the value through the register file.
fn read_after_write(gpu: &Gpu) -> Result<[(&'static str, bool); 5], GpuError> {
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
            *sees &= agrees(gpu, &code, &rows)?;
        }
    }
    Ok(results)
}

/// Whether the device and the reference agree on some assembly with two inputs and one output.
fn agrees(gpu: &Gpu, code: &str, rows: &[[f32; 2]]) -> Result<bool, GpuError> {
    let program = assemble(&format!(".def probe, 2, 1\n{code}")).expect("the probes assemble");
    let results = run_both(gpu, &[program], None, rows.as_flattened())?;
    Ok(results
        .iter()
        .all(|&(found, expected)| same_bits(found, expected)))
}

fn compare_generated(
    gpu: &Gpu,
    mode: Mode,
    registers: usize,
    report: &mut Report,
) -> Result<(), GpuError> {
    const PROGRAMS: u32 = 4;
    const ROWS: u32 = 128;
    let size = Size {
        inputs: 3,
        outputs: 1,
        registers,
        instructions: 256.max(8 * registers),
    };
    let seeds = (0..PROGRAMS).map(|index| (report.programs as u32 + index).into());
    let programs: Vec<Program> = seeds.map(|seed| random::program(seed, size)).collect();
    let inputs = random::inputs(registers as u64, ROWS as usize * size.inputs);
    let indices: Vec<u32> = (0..ROWS).map(|row| row % PROGRAMS).collect();
    let (together, indices) = match mode {
        Mode::Shared => (1, None),
        Mode::PerLane => (programs.len(), Some(indices.as_slice())),
    };
    for programs in programs.chunks(together) {
        let results = run_both(gpu, programs, indices, &inputs)?;
        for (row, (found, expected)) in results.into_iter().enumerate() {
            let program = &programs[indices.map_or(0, |indices| indices[row] as usize)];
            let is_same = same_bits(found, expected);
            if is_same || !meets_subnormal(program, &inputs[row * size.inputs..][..size.inputs]) {
                report.compared += 1;
                report.differing += usize::from(!is_same);
            }
        }
    }
    report.programs += programs.len();
    Ok(())
}

/// Whether a row's result may depend on subnormals, which a GPU is free to flush.
#[doc(hidden)]
pub fn meets_subnormal(program: &Program, inputs: &[f32]) -> bool {
    let meets = |step: TraceStep| {
        [step.a, step.b, step.c, step.guard, step.result]
            .iter()
            .any(|value| value.is_subnormal())
    };
    trace(program, inputs).is_ok_and(|mut steps| steps.any(meets))
}

/// The device's and the reference's result for each row, of programs with one output.
fn run_both(
    gpu: &Gpu,
    programs: &[Program],
    indices: Option<&[u32]>,
    inputs: &[f32],
) -> Result<Vec<(f32, f32)>, GpuError> {
    let rows = inputs.len() / programs[0].inputs();
    let (mut found, mut expected) = (vec![0.0; rows], vec![0.0; rows]);
    let engine = gpu.engine_per_lane(programs)?;
    engine.run_rows(indices, inputs, &mut found)?;
    Reference::per_lane(programs)?
        .run_per_lane(indices.unwrap_or(&vec![0; rows]), inputs, &mut expected)
        .expect("the rows fit the programs");
    Ok(found.into_iter().zip(expected).collect())
}
