//! What several targets check.

use fmag_bytecode::{Program, assemble, disassemble};
use fmag_vm::{Engine, Simd, evaluate, random, same_bits};

/// Any valid program survives its file and its text, and runs alike on both CPU engines.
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

    let inputs = random::wild_inputs(bytes.len() as u64, program.inputs());
    let expected = evaluate(program, &inputs).unwrap();
    let mut found = vec![0.0; program.outputs()];
    let engine = Simd::new(program).with_threads(1);
    engine.run(&inputs, &mut found).unwrap();
    assert!(
        expected
            .iter()
            .zip(&found)
            .all(|(&left, &right)| same_bits(left, right))
    );
}
