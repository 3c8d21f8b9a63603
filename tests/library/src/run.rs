//! Runs a program as a CPU does, or as a GPU that flushes subnormals does.

use fmag_bytecode::{Operand, Program, fmag};
use fmag_vm::{Engine, Simd};

/// What a device does with numbers below 2^-126.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subnormals {
    /// They work as IEEE 754 says.
    Kept,
    /// They count as zero, both as operands and as results.
    Flushed,
}

impl Subnormals {
    /// Both kinds.
    pub const ALL: [Self; 2] = [Self::Kept, Self::Flushed];
}

/// The rows that the flushing interpreter takes through each instruction together.
const LANES: usize = 64;

/// The rows of outputs for rows of inputs, computed on this thread.
pub fn run(program: &Program, inputs: &[f32], subnormals: Subnormals) -> Vec<f32> {
    let mut outputs = vec![0.0; inputs.len() / program.inputs() * program.outputs()];
    if subnormals == Subnormals::Kept {
        let engine = Simd::new(program).with_threads(1);
        engine.run(inputs, &mut outputs).expect("whole rows");
        return outputs;
    }
    let tiles = inputs.chunks(LANES * program.inputs());
    for (inputs, outputs) in tiles.zip(outputs.chunks_mut(LANES * program.outputs())) {
        run_flushed(program, inputs, outputs);
    }
    outputs
}

fn run_flushed(program: &Program, inputs: &[f32], outputs: &mut [f32]) {
    let mut registers = vec![[0.0; LANES]; program.registers()];
    for (index, &value) in inputs.iter().enumerate() {
        registers[index % program.inputs()][index / program.inputs()] = flush(value);
    }
    for instruction in program.code() {
        let read = |operand| match operand {
            Operand::Register(register) => registers[register.index()],
            Operand::Literal(value) => [flush(value); LANES],
        };
        let [b, c, guard] = [instruction.b, instruction.c, instruction.guard].map(read);
        let a = registers[instruction.a.index()];
        for (lane, d) in registers[instruction.d.index()].iter_mut().enumerate() {
            *d = flush(fmag(a[lane], b[lane], c[lane], *d, guard[lane]));
        }
    }
    for (index, value) in outputs.iter_mut().enumerate() {
        *value = registers[index % program.outputs()][index / program.outputs()];
    }
}

fn flush(value: f32) -> f32 {
    if value.abs() < f32::MIN_POSITIVE {
        0.0
    } else {
        value
    }
}
