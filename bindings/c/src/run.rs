//! Running

use std::mem::MaybeUninit;
use std::sync::{Arc, Mutex, PoisonError};

use fmag_bytecode::{BindError, Binding, Parameter, Program};
use fmag_vm::{Engine, RunError, Simd, evaluate};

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
        let program = &unsafe { object(program, "program") }?.runner.program;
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
    // SAFETY: the caller keeps the header's rules.
    edge(|| unsafe {
        let runner = &object(program, "program")?.runner;
        let engine = runner.engine(threads, None)?;
        runner.run(
            &engine,
            rows,
            (inputs, input_count),
            (outputs, output_count),
        )
    })
}

/// A program, and the engine of its last batch with that one's number of threads.
pub(crate) struct Runner {
    pub(crate) program: Program,
    engine: Mutex<Option<(u32, Arc<Simd>)>>,
}

impl Runner {
    pub(crate) fn new(program: Program) -> Self {
        let engine = Mutex::default();
        Self { program, engine }
    }

    /// Plans the program for its first batch, with the values that it has by then.
    pub(crate) fn engine(&self, threads: u32, binding: Option<&Binding>) -> Result<Arc<Simd>> {
        let mut last = self.engine.lock().unwrap_or_else(PoisonError::into_inner);
        let engine = match &*last {
            Some((made_for, engine)) if *made_for == threads => return Ok(engine.clone()),
            Some((_, engine)) => Simd::clone(engine),
            None => {
                let mut engine = Simd::new(&self.program);
                binding.map(|binding| engine.bind(binding)).transpose()?;
                engine
            }
        };
        let engine = Arc::new(engine.with_threads(threads as usize));
        Ok(last.insert((threads, engine)).1.clone())
    }

    pub(crate) fn bind(&mut self, binding: &Binding) -> std::result::Result<(), BindError> {
        match self
            .engine
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner)
        {
            Some((_, engine)) => Arc::make_mut(engine).bind(binding),
            None => Ok(()),
        }
    }

    pub(crate) unsafe fn run(
        &self,
        engine: &Simd,
        rows: usize,
        (inputs, input_count): (*const f32, usize),
        (outputs, output_count): (*mut f32, usize),
    ) -> Result {
        expect_counts(&self.program, rows, input_count, output_count)?;
        // SAFETY: the caller keeps the header's rules.
        let inputs = unsafe { array(inputs, input_count, "inputs") }?;
        expect_apart(inputs, outputs, output_count)?;
        check_ranges(&self.program, inputs)?;
        // SAFETY: as above, and the arrays do not overlap.
        let outputs = unsafe { places(outputs, output_count, "outputs") }?;
        outputs.fill(MaybeUninit::new(0.0));
        // SAFETY: the line above initialized them.
        let outputs = unsafe { outputs.assume_init_mut() };
        Ok(engine.run(inputs, outputs)?)
    }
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
