use fmag_bytecode::{BindError, Binding, Program, Signature};
use fmag_vm::{InstructionSet, Reference, Simd, evaluate, random, same_bits};

use crate::engines::{near_extremum, results, size};

/// Gives each of several copies of the program its own values, twice over. The expected results
/// come from the plain programs that binding makes, which no engine has planned.
#[track_caller]
fn check(plain: &Program, seed: u64) {
    const COPIES: usize = 3;
    const ROWS: usize = 40;
    let program = random::with_uniforms(seed, plain);
    let programs = vec![program.clone(); COPIES];
    let mut reference = Reference::per_lane(&programs).unwrap();
    let simd = Simd::per_lane(&programs).unwrap();
    let sets = InstructionSet::available();
    let mut engines = Vec::from_iter(sets.flat_map(|set| simd.clone().with_instruction_set(set)));
    let mut bindings = vec![Binding::new(&program); COPIES];
    let indices = Vec::from_iter((0..ROWS).map(|row| (row % COPIES) as u32));
    let inputs = random::wild_inputs(seed, ROWS * program.inputs());
    for round in 0..2 {
        // The first copy keeps its starting values.
        for (index, binding) in bindings.iter_mut().enumerate().skip(1) {
            let values = random::wild_inputs(seed * 8 + round * 4 + index as u64, 4);
            binding.set("u", &values).unwrap();
            reference.bind_lane(index, binding).unwrap();
            for engine in &mut engines {
                engine.bind_lane(index, binding).unwrap();
            }
        }
        let rows = inputs.chunks(program.inputs()).zip(bindings.iter().cycle());
        let expected = rows.flat_map(|(row, binding)| evaluate(binding.program(), row).unwrap());
        let simd = engines
            .iter()
            .map(|it| results(it, Some(&indices), ROWS, &inputs));
        let expected: Vec<f32> = expected.collect();
        for found in simd.chain([results(&reference, Some(&indices), ROWS, &inputs)]) {
            let agrees = found.iter().zip(&expected).all(|(&a, &b)| same_bits(a, b));
            assert!(agrees, "seed {seed}, round {round}");
        }
    }
}

#[test]
fn a_bound_engine_gives_the_bits_of_the_bound_program() {
    for seed in 0..500 {
        check(&random::wild_program(seed, size(3, 3, 5, 16)), seed);
    }
    check(&random::program(1, size(3, 2, 9, 3000)), 1);
}

#[test]
fn no_minimum_or_maximum_rests_on_a_starting_value() {
    for seed in 0..1500 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let code = Vec::from_iter((0..2).flat_map(|_| near_extremum(rng)));
        let signature = Signature::scalars("main", 4, rng.usize(1..=4));
        check(&Program::new(signature, 4, code).unwrap(), seed);
    }
}

#[test]
fn an_engine_refuses_the_binding_of_another_program() {
    let plain = random::program(1, size(3, 2, 9, 30));
    let [own, other] = [1, 2].map(|seed| random::with_uniforms(seed, &plain));
    let (mut simd, mut reference) = (Simd::new(&own), Reference::new(&own));
    for binding in [&other, &plain].map(Binding::new) {
        assert_eq!(simd.bind(&binding), Err(BindError::OtherProgram));
        assert_eq!(reference.bind(&binding), Err(BindError::OtherProgram));
    }
    let reloaded = Binding::new(&Program::from_bytes(&own.to_bytes()).unwrap());
    assert_eq!(
        (simd.bind(&reloaded), reference.bind(&reloaded)),
        (Ok(()), Ok(()))
    );
    let (index, programs) = (1, 1);
    let missing = Err(BindError::NoSuchProgram { index, programs });
    assert_eq!(simd.bind_lane(1, &reloaded), missing);
    assert_eq!(reference.bind_lane(1, &reloaded), missing);
}
