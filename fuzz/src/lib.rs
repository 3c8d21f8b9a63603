//! What several targets check.

use fmag_bytecode::{Binding, Leaf, Program, assemble, disassemble};
use fmag_vm::{Engine, Simd, evaluate, random, same_bits};

/// Any valid program survives its file and its text, and runs alike on both CPU engines,
/// at the starting values of its uniforms and at others.
pub fn check_program(program: &Program) {
    // Tens of thousands of inputs find nothing new, and slow the search a hundredfold.
    if program.registers() > 1024 && program.inputs().max(program.outputs()) > 64 {
        return;
    }
    let bytes = program.to_bytes();
    assert_eq!(&Program::from_bytes(&bytes).unwrap(), program);
    assert_eq!(assemble(&disassemble(program)).unwrap().to_bytes(), bytes);
    assert!(program.depth() <= program.code().len());
    let most_live = program.pressure().into_iter().max().unwrap_or(0);
    assert!(most_live as usize <= program.registers());

    let seed = bytes.len() as u64;
    let mut engine = Simd::new(program).with_threads(1);
    check_engine(&engine, program, seed);

    let mut binding = Binding::new(program);
    assert_eq!(binding.program().code(), program.code());
    let mut values = random::wild_inputs(seed, binding.values().len());
    for (value, (leaf, _)) in values.iter_mut().zip(Leaf::components(program.uniforms())) {
        if let Some((low, high)) = leaf.range {
            *value = value.max(low).min(high);
        }
    }
    binding.set_all(&values).unwrap();
    let bound = Program::from_bytes(&binding.program().to_bytes()).unwrap();
    assert_eq!(&bound, binding.program());
    engine.bind(&binding).unwrap();
    check_engine(&engine, &bound, seed);
}

fn check_engine(engine: &Simd, program: &Program, seed: u64) {
    let inputs = random::wild_inputs(seed, program.inputs());
    let expected = evaluate(program, &inputs).unwrap();
    let mut found = vec![0.0; program.outputs()];
    engine.run(&inputs, &mut found).unwrap();
    assert!(
        expected
            .iter()
            .zip(&found)
            .all(|(&left, &right)| same_bits(left, right))
    );
}
