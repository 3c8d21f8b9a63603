//! Tests of the builder and the passes, through the public interface.

mod builder;
mod passes;
mod properties;
mod random;

use fmag_ir::{Options, Program};

const STRICT: Options = Options::new();
const FAST: Options = STRICT.with_fast_math(true);
const UNOPTIMIZED: Options = STRICT.with_optimize(false);

fn run(program: &Program, inputs: &[f32]) -> Vec<f32> {
    let mut registers = inputs.to_vec();
    registers.resize(program.registers(), 0.0);
    program
        .code()
        .iter()
        .for_each(|step| step.execute(&mut registers));
    registers[..program.outputs()].to_vec()
}

fn same(left: &[f32], right: &[f32]) -> bool {
    let agree = |(a, b): (&f32, &f32)| a == b || a.is_nan() && b.is_nan();
    left.len() == right.len() && left.iter().zip(right).all(agree)
}
