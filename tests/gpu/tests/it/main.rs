//! The GPU engine and the printed shaders, against the reference.

mod application;
mod baking;
mod engine;
mod shaders;
mod uniforms;

use fmag_bytecode::Program;
use fmag_gpu::probe::meets_subnormal;
use fmag_vm::random::Size;
use fmag_vm::{evaluate, same_bits};

/// A value that no program makes, so that an unwritten output shows.
const UNWRITTEN: f32 = 12345.678;

fn size([inputs, outputs, registers, instructions]: [usize; 4]) -> Size {
    Size {
        inputs,
        outputs,
        registers,
        instructions,
    }
}

/// Checks rows of outputs, except where a GPU may have flushed a subnormal.
#[track_caller]
fn assert_matches(programs: &[Program], indices: Option<&[u32]>, inputs: &[f32], found: &[f32]) {
    let (width_in, width_out) = (programs[0].inputs(), programs[0].outputs());
    for (row, found) in found.chunks(width_out.max(1)).enumerate() {
        let program = &programs[indices.map_or(0, |indices| indices[row] as usize)];
        let inputs = &inputs[row * width_in..][..width_in];
        let expected = evaluate(program, inputs).unwrap();
        let wrong = (0..width_out).find(|&i| !same_bits(found[i], expected[i]));
        if let Some(i) = wrong.filter(|_| !meets_subnormal(program, inputs)) {
            let (found, expected) = (found[i], expected[i]);
            let (registers, length) = (program.registers(), program.code().len());
            panic!(
                "row {row}, output {i}: {found:?}, not {expected:?} \
                 ({registers} registers, {length} instructions)"
            );
        }
    }
}
