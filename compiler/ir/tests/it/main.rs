//! Tests of the builder and the passes, through the public interface.

mod builder;
mod gradients;
mod passes;
mod properties;
mod random;
mod uniforms;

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

/// Binds the `arguments` at the indices `uniforms`, and runs the rest as a row. It gives nothing if
/// binding had to replace a literal.
fn run_bound(program: &Program, arguments: &[f32], uniforms: &[usize]) -> Option<Vec<f32>> {
    let part = |is_uniform| {
        let indices = (0..arguments.len()).filter(|it| uniforms.contains(it) == is_uniform);
        Vec::from_iter(indices.map(|index| arguments[index]))
    };
    let mut binding = fmag_bytecode::Binding::new(program);
    let report = binding.set_all(&part(true)).ok()?;
    report
        .is_exact()
        .then(|| run(binding.program(), &part(false)))
}

fn same(left: &[f32], right: &[f32]) -> bool {
    let agree = |(a, b): (&f32, &f32)| a == b || a.is_nan() && b.is_nan();
    left.len() == right.len() && left.iter().zip(right).all(agree)
}
