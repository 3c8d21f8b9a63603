//! `--engine gpu`, which bakes its program once the job has proved long enough to repay that.

use std::cell::Cell;
use std::io::Write;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use anyhow::Result;
use fmag_bytecode::Program;
use fmag_gpu::{Baking, Gpu, GpuEngine};
use fmag_vm::{Engine, RunError, Shape};

use crate::terminal;

/// About what a driver takes to compile a program, and each of its instructions.
const COMPILE_TIME: Duration = Duration::from_millis(100);
const COMPILE_TIME_PER_INSTRUCTION: Duration = Duration::from_micros(300);

/// The device that bakes. Dropping it would wait for the driver, so it stays till the end.
static BAKING: OnceLock<Gpu> = OnceLock::new();

pub struct BakingEngine {
    gpu: Gpu,
    engine: GpuEngine,
    /// A table's length may be unknown, so the sign of a long job is that it has already run for as
    /// long as baking takes. This is what is left of that time.
    patience: Cell<Duration>,
    has_warned: Cell<bool>,
}

impl BakingEngine {
    pub fn new(gpu: Gpu, programs: &[Program]) -> Result<Self> {
        let engine = gpu.engine_per_lane(programs)?;
        let instructions = programs[0].code().len() as u32;
        Ok(Self {
            gpu,
            engine,
            patience: Cell::new(COMPILE_TIME + COMPILE_TIME_PER_INSTRUCTION * instructions),
            has_warned: Cell::new(false),
        })
    }
}

impl Engine for BakingEngine {
    fn shape(&self) -> Shape {
        self.engine.shape()
    }

    fn run(&self, inputs: &[f32], outputs: &mut [f32]) -> Result<(), RunError> {
        if self.patience.get().is_zero() {
            BAKING.get_or_init(|| self.gpu.clone());
            self.engine.bake();
        }
        let start = Instant::now();
        self.engine.run(inputs, outputs)?;
        (self.patience).update(|left| left.saturating_sub(start.elapsed()));
        if let Baking::Failed(error) = self.engine.baking()
            && !self.has_warned.replace(true)
        {
            terminal::say(format_args!("note: going on with the interpreter: {error}"));
        }
        Ok(())
    }

    fn run_per_lane(
        &self,
        indices: &[u32],
        inputs: &[f32],
        outputs: &mut [f32],
    ) -> Result<(), RunError> {
        self.engine.run_per_lane(indices, inputs, outputs)
    }
}

/// Ends the process if a driver may still be compiling. The usual exit would free what it is using.
pub fn exit_if_begun(code: u8) {
    if BAKING.get().is_some() {
        _ = std::io::stdout().flush();
        signal_hook::low_level::exit(code.into());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_job_that_goes_on_is_baked() {
        let Some(gpu) = Gpu::for_tests() else { return };
        let program = fmag_bytecode::assemble(".def double, 1, 1\n%r0 = fmag %r0, 2, 0, 1");
        let engine = BakingEngine::new(gpu.clone(), &[program.unwrap()]).unwrap();
        engine.patience.set(Duration::from_nanos(1));
        for after in [Baking::Off, Baking::Done, Baking::Done] {
            let mut outputs = [0.0];
            engine.run(&[1.5], &mut outputs).unwrap();
            assert_eq!((outputs, engine.engine.wait_for_bake()), ([3.0], after));
        }
    }
}
