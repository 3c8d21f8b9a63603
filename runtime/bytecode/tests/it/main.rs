//! Tests of the public interface.

mod analysis;
mod assembly;
mod file;
mod text;
mod uniforms;

use fmag_bytecode::{Instruction, Operand, Parameter, Program, Register, Signature, assemble};

/// Assembles the lines of a program with this many inputs and outputs.
fn program(inputs: usize, outputs: usize, code: &str) -> Program {
    assemble(&format!(".def test, {inputs}, {outputs}\n{code}")).unwrap()
}

/// A program with awkward names and literals, and perhaps registers to spare.
fn random_program(rng: &mut fastrand::Rng) -> Program {
    fn literal(rng: &mut fastrand::Rng) -> f32 {
        let value = f32::from_bits(rng.u32(..));
        if value.is_finite() { value } else { -0.0 }
    }
    let names = ["", "x", "r0", "a b;c", "é\"\\\n\0\u{200B}", "%r1", "f(f32)"];
    let name = |rng: &mut fastrand::Rng| names[rng.usize(..names.len())];
    let parameter = |rng: &mut fastrand::Rng| {
        let (a, b) = (literal(rng), literal(rng));
        Parameter {
            range: rng.bool().then_some((a.min(b), a.max(b))),
            ..Parameter::new(name(rng), rng.u32(1..=4))
        }
    };
    let signature = Signature {
        name: name(rng).into(),
        parameters: (0..rng.usize(..4)).map(|_| parameter(rng)).collect(),
        results: (0..rng.usize(..4)).map(|_| rng.u32(1..=4)).collect(),
    };
    let last = if rng.bool() { 12 } else { u16::MAX };
    let operand = |rng: &mut fastrand::Rng| match rng.bool() {
        true => Operand::Register(Register(rng.u16(..=last))),
        false => Operand::Literal(literal(rng)),
    };
    let instruction = |rng: &mut fastrand::Rng| Instruction {
        d: Register(rng.u16(..=last)),
        a: Register(rng.u16(..=last)),
        b: operand(rng),
        c: operand(rng),
        guard: operand(rng),
    };
    let code = (0..rng.usize(..30)).map(|_| instruction(rng)).collect();
    Program::new(signature, usize::from(last) + 1, code).unwrap()
}
