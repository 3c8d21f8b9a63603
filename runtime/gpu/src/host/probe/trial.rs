//! Programs on one chosen interpreter, beside the reference.

use fmag_bytecode::Program;
use fmag_vm::random::{self, Size};
use fmag_vm::{Shape, TraceStep, evaluate, same_bits, trace};

use crate::host::interpreter::encoding::Encoded;
use crate::host::interpreter::{Interpreted, Interpreter};
use crate::host::pipeline::Pipeline;
use crate::host::transfer;
use crate::shader::{SELF_TEST_BITS, self_test};
use crate::{Gpu, GpuError, Mode};

/// An interpreter whose results nothing has vouched for.
pub struct Trial<'a> {
    pub gpu: &'a Gpu,
    pub interpreter: Interpreter,
    pub pipeline: Pipeline,
}

/// Outputs that were compared with the reference's.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub compared: usize,
    pub differing: usize,
}

impl Trial<'_> {
    /// Refuses a pipeline that would return wrong values. A driver compiles each on its own, and
    /// may fuse in one and not in the next.
    pub fn admit(&self) -> Result<(), GpuError> {
        let adapter = self.gpu.name();
        match self.self_test()? {
            [false, ..] => Err(GpuError::NotFused { adapter }),
            [true, true, true] if self.generated(0, 8)?.differing == 0 => Ok(()),
            _ => Err(GpuError::Disagrees { adapter }),
        }
    }

    /// Whether each output of the self-test is right.
    pub fn self_test(&self) -> Result<[bool; 3], GpuError> {
        let found = self.run(&[self_test()], 1, &[])?;
        let is_right = |index: usize| found[index].to_bits() == SELF_TEST_BITS[index];
        Ok(std::array::from_fn(is_right))
    }

    /// Runs random code that fills the interpreter's file.
    pub fn generated(&self, seed: u64, rows: usize) -> Result<Tally, GpuError> {
        // The last interpreter has no limit.
        let registers = self.interpreter.capacity().min(300);
        let size = Size {
            inputs: 3,
            outputs: 4,
            registers,
            instructions: 256.max(4 * registers),
        };
        let count = match self.interpreter.mode {
            Mode::Shared => 1,
            Mode::PerLane => 2,
        };
        let program = |index| random::program(seed * count + index, size);
        let programs = Vec::from_iter((0..count).map(program));
        let inputs = random::inputs(seed, rows * size.inputs);
        let found = self.run(&programs, rows, &inputs)?;
        let rows = inputs.chunks(size.inputs).zip(found.chunks(size.outputs));
        let mut tally = Tally::default();
        for ((inputs, found), program) in rows.zip(programs.iter().cycle()) {
            let differing = differences(program, inputs, found);
            if differing == 0 || !meets_subnormal(program, inputs) {
                tally.compared += found.len();
                tally.differing += differing;
            }
        }
        Ok(tally)
    }

    /// Whether every output is the reference's, subnormals and all.
    pub fn agrees(&self, program: Program, rows: &[[f32; 2]]) -> Result<bool, GpuError> {
        let programs = [program];
        let found = self.run(&programs, rows.len(), rows.as_flattened())?;
        let mut rows = rows.iter().zip(found.chunks(programs[0].outputs()));
        Ok(rows.all(|(inputs, found)| differences(&programs[0], inputs, found) == 0))
    }

    /// The rows take the programs in turn.
    fn run(&self, programs: &[Program], rows: usize, inputs: &[f32]) -> Result<Vec<f32>, GpuError> {
        let shape = Shape::of_all(programs)?;
        let encoded = Encoded::on(self.interpreter, programs, self.gpu.window_steps());
        let code = Interpreted::of(self.gpu, shape, encoded, self.pipeline.clone())?;
        let indices = Vec::from_iter((0..programs.len() as u32).cycle().take(rows));
        let indices = (self.interpreter.mode == Mode::PerLane).then_some(&*indices);
        let mut outputs = vec![0.0; rows * shape.outputs];
        transfer::run(code.runnable(), indices, inputs, &mut outputs)?;
        Ok(outputs)
    }
}

fn differences(program: &Program, inputs: &[f32], found: &[f32]) -> usize {
    let expected = evaluate(program, inputs).expect("the row fits the program");
    let pairs = found.iter().zip(expected);
    pairs.filter(|&(&a, b)| !same_bits(a, b)).count()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pipeline_that_computes_otherwise_is_refused() {
        let Some(gpu) = Gpu::for_tests() else { return };
        // The driver cannot see that `programs` is 1, so it must round the product.
        let unfused = "fn unfused(a: Value, b: Value, c: Value) -> Value {
            return fma(fma(a, b, Value(f32(dispatch.programs - 1u))), Value(f32(dispatch.programs)), c);
        }";
        for mode in [Mode::Shared, Mode::PerLane] {
            let interpreter = Interpreter::fitting(mode, 16);
            let source = interpreter.source(gpu.window_steps());
            let verdict = |source: String| {
                let pipeline = Pipeline::compile(gpu, mode, &source).unwrap();
                let trial = Trial {
                    gpu,
                    interpreter,
                    pipeline,
                };
                trial.admit().unwrap_err()
            };
            let refusal = verdict(source.replace("fma(", "unfused(") + unfused);
            assert!(matches!(refusal, GpuError::NotFused { .. }), "{refusal}");
            // Only a program that uses the whole file meets this fault.
            let refusal = verdict(
                source
                    .replace(" + thread]", " % 192u + thread]")
                    .replace("slot * THREADS % 192u", "(slot * THREADS) % 192u"),
            );
            assert!(matches!(refusal, GpuError::Disagrees { .. }), "{refusal}");
        }
    }
}
