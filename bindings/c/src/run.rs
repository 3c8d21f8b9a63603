//! Running

use std::mem::MaybeUninit;

use fmag_bytecode::{Parameter, Program};
use fmag_vm::{Engine, RunError, evaluate};

use crate::FmagProgram;
use crate::pointers::{array, expect_count, object, places};
use crate::status::{Failure, FmagStatus, Result, edge};

impl From<RunError> for Failure {
    fn from(error: RunError) -> Self {
        FmagStatus::WRONG_SIZE.because(error)
    }
}

/// Runs one element on the reference machine. The counts must be the program's own. `inputs` and
/// `outputs` may be the same array.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_run(
    program: *const FmagProgram,
    inputs: *const f32,
    input_count: usize,
    outputs: *mut f32,
    output_count: usize,
) -> FmagStatus {
    edge(|| {
        // SAFETY: the caller keeps the header's rules.
        let program = &unsafe { object(program, "program") }?.program;
        expect_counts(program, 1, input_count, output_count)?;
        // SAFETY: as above.
        let inputs = unsafe { array(inputs, input_count, "inputs") }?;
        let checked = program.signature().check_inputs(inputs);
        checked.map_err(|error| FmagStatus::OUT_OF_RANGE.because(error))?;
        let results = evaluate(program, inputs)?;
        // SAFETY: as above, and `inputs` is no longer in use.
        unsafe { places(outputs, output_count, "outputs") }?.write_copy_of_slice(&results);
        Ok(())
    })
}

/// Runs `rows` elements on the SIMD engine, with the same bits as `fmag_run`. Each array holds one
/// element after another, so its count is `rows` times the program's; they must not overlap. It
/// uses at most `threads` threads, the caller's included; 0 means one for each core.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fmag_run_batch(
    program: *const FmagProgram,
    rows: usize,
    inputs: *const f32,
    input_count: usize,
    outputs: *mut f32,
    output_count: usize,
    threads: u32,
) -> FmagStatus {
    edge(|| {
        // SAFETY: the caller keeps the header's rules.
        let held = unsafe { object(program, "program") }?;
        let program = &held.program;
        expect_counts(program, rows, input_count, output_count)?;
        // SAFETY: as above.
        let inputs = unsafe { array(inputs, input_count, "inputs") }?;
        expect_apart(inputs, outputs, output_count)?;
        check_ranges(program, inputs)?;
        // SAFETY: as above, and the arrays do not overlap.
        let outputs = unsafe { places(outputs, output_count, "outputs") }?;
        outputs.fill(MaybeUninit::new(0.0));
        // SAFETY: the line above initialized them.
        let outputs = unsafe { outputs.assume_init_mut() };
        Ok(held.engine(threads).run(inputs, outputs)?)
    })
}

fn expect_counts(program: &Program, rows: usize, inputs: usize, outputs: usize) -> Result {
    expect_count(inputs, rows.saturating_mul(program.inputs()), "input_count")?;
    expect_count(
        outputs,
        rows.saturating_mul(program.outputs()),
        "output_count",
    )
}

fn expect_apart(inputs: &[f32], outputs: *const f32, output_count: usize) -> Result {
    let (inputs, end) = (inputs.as_ptr_range(), outputs.wrapping_add(output_count));
    if !outputs.is_null() && inputs.start.max(outputs) < inputs.end.min(end) {
        return Err(FmagStatus::INVALID_ARGUMENT.because("`inputs` and `outputs` overlap"));
    }
    Ok(())
}

fn check_ranges(program: &Program, inputs: &[f32]) -> Result {
    let (signature, width) = (program.signature(), program.inputs());
    let first_bad_row = |(column, (parameter, _)): (usize, (&Parameter, u32))| {
        parameter.range?;
        let mut values = inputs.iter().skip(column).step_by(width);
        values.position(|&value| !parameter.admits(value))
    };
    let Some(row) = signature
        .components()
        .enumerate()
        .filter_map(first_bad_row)
        .min()
    else {
        return Ok(());
    };
    let checked = signature.check_inputs(&inputs[row * width..][..width]);
    checked.map_err(|error| FmagStatus::OUT_OF_RANGE.because(format_args!("row {row}: {error}")))
}
