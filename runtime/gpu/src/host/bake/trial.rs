//! What baked shaders must pass before they take over.

use fmag_bytecode::{Binding, Leaf, Program};
use fmag_vm::{random, same_bits};

use super::split;
use crate::host::interpreter::Interpreted;
use crate::host::pipeline::Pipeline;
use crate::host::probe::meets_subnormal;
use crate::host::transfer;
use crate::host::upload::Runnable;
use crate::{Gpu, GpuError, Mode};

/// The rows in range, and again those with extremes, infinities and NaN.
const ROWS: usize = 256;

/// A wide program gets fewer rows.
const MOST_VALUES: usize = 1 << 18;

/// Fails unless the pipelines give the interpreter's bits: with the uniforms at their start, and
/// at random values, since a start of zero can hide much of a program.
pub fn compare(gpu: &Gpu, program: &Program, pipelines: &[Pipeline]) -> Result<(), GpuError> {
    let mut interpreted = Interpreted::new(gpu, std::slice::from_ref(program), Mode::Shared)?;
    let (_, mut literals) = split(gpu, program)?;
    let (width_in, width_out) = (program.inputs(), program.outputs());
    let rows = ROWS.min(MOST_VALUES / width_in.max(width_out).max(1));
    let ranges = program.signature().components().map(|(it, _)| it.range);
    let mut inputs = within(&Vec::from_iter(ranges), rows);
    inputs.extend(random::wild_inputs(1, rows * width_in));
    let run = |code: Runnable<'_>| {
        let mut outputs = vec![0.0; 2 * rows * width_out];
        transfer::run(code, None, &inputs, &mut outputs).map(|()| outputs)
    };
    for binding in bindings(program) {
        interpreted.bind(0, binding.literals());
        literals.bind(binding.literals());
        let upload = &literals;
        let expected = run(interpreted.runnable())?;
        let found = run(Runnable { upload, pipelines })?;
        let differs = |row: usize| {
            let mut outputs = row * width_out..(row + 1) * width_out;
            outputs.any(|at| !same_bits(found[at], expected[at]))
                && !meets_subnormal(binding.program(), &inputs[row * width_in..][..width_in])
        };
        if (0..2 * rows).any(differs) {
            let adapter = gpu.name();
            return Err(GpuError::BakedDiffers { adapter });
        }
    }
    Ok(())
}

fn bindings(program: &Program) -> impl Iterator<Item = Binding> {
    let start = Binding::new(program);
    let ranges = Vec::from_iter(Leaf::components(program.uniforms()).map(|(it, _)| it.range));
    let mut moved = start.clone();
    let is_moved = !ranges.is_empty() && moved.set_all(&within(&ranges, 1)).is_ok();
    [start].into_iter().chain(is_moved.then_some(moved))
}

/// Rows of random values in these ranges, or else in [-1, 1].
fn within(ranges: &[Option<(f32, f32)>], rows: usize) -> Vec<f32> {
    let values = random::inputs(1, rows * ranges.len()).into_iter();
    let scale = |(value, range): (f32, &Option<(f32, f32)>)| match *range {
        Some((low, high)) => {
            let share = 0.5 + 0.5 * value;
            (low * (1.0 - share) + high * share).max(low).min(high)
        }
        None => value,
    };
    values.zip(ranges.iter().cycle()).map(scale).collect()
}
