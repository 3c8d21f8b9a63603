//! Tests of the superoptimizer through its public interface.

mod curves;
mod searches;
mod sequences;
mod verification;

use fmag_bytecode::{Program, Signature, assemble};

/// A program from lines of `d = a, b, c, guard`, where `r1` stands for `%r1`.
fn program(inputs: usize, lines: &[&str]) -> Program {
    let code = lines.join("\n").replace('r', "%r").replace('=', "= fmag");
    assemble(&format!(".def f, {inputs}, 1\n{code}")).unwrap()
}

fn ranged(low: f32, high: f32) -> Signature {
    let mut signature = Signature::scalars("f", 1, 1);
    signature.parameters[0].range = Some((low, high));
    signature
}
