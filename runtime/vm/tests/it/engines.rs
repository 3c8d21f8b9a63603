use fmag_bytecode::{Instruction, MAX_REGISTERS, Operand, Program, Register, Signature};
use fmag_vm::plan::{Forwarding, Plan, Rules};
use fmag_vm::random::{self, Size};
use fmag_vm::{Column, Engine, InstructionSet, Reference, SetError, Simd, same_bits};

pub fn size(inputs: usize, outputs: usize, registers: usize, instructions: usize) -> Size {
    Size {
        inputs,
        outputs,
        registers,
        instructions,
    }
}

/// Runs on outputs that start as a value no program makes, so that an unwritten one shows.
pub fn results(
    engine: &dyn Engine,
    indices: Option<&[u32]>,
    rows: usize,
    inputs: &[f32],
) -> Vec<f32> {
    let mut outputs = vec![12345.678; rows * engine.shape().outputs];
    match indices {
        Some(indices) => engine.run_per_lane(indices, inputs, &mut outputs),
        None => engine.run(inputs, &mut outputs),
    }
    .unwrap();
    outputs
}

#[track_caller]
fn check(programs: &[Program], indices: Option<&[u32]>, rows: usize, seed: u64) {
    let inputs = random::wild_inputs(seed, rows * programs[0].inputs());
    let reference = Reference::per_lane(programs).unwrap();
    let expected = results(&reference, indices, rows, &inputs);
    for set in InstructionSet::available() {
        let engine = Simd::per_lane(programs).unwrap().with_threads(3);
        let engine = engine.with_instruction_set(set).unwrap();
        let found = results(&engine, indices, rows, &inputs);
        let wrong = (0..found.len()).find(|&i| !same_bits(found[i], expected[i]));
        assert_eq!(wrong, None, "{set}, seed {seed}");
    }
}

/// Runs a batch in columns, of which every third is a constant, and compares it with its rows.
#[track_caller]
fn check_columns(program: &Program, rows: usize, seed: u64) {
    let width = program.inputs();
    let values =
        Vec::from_iter((0..width).map(|at| random::wild_inputs(seed + at as u64, rows + 1)));
    let is_constant = |at: usize| (seed as usize + at).is_multiple_of(3);
    let column = |at: usize| match is_constant(at) {
        true => Column::Constant(values[at][0]),
        false => Column::Values(&values[at][1..]),
    };
    let value = |(row, at): (usize, usize)| values[at][if is_constant(at) { 0 } else { row + 1 }];
    let inputs = Vec::from_iter((0..rows * width).map(|i| value((i / width, i % width))));
    let reference = Reference::new(program);
    let expected = results(&reference, None, rows, &inputs);
    let simd = |set| Simd::new(program).with_threads(3).with_instruction_set(set);
    let engines = Vec::from_iter(InstructionSet::available().flat_map(simd));
    for engine in engines
        .iter()
        .map(|it| it as &dyn Engine)
        .chain([&reference as _])
    {
        let mut found = vec![vec![12345.678; rows]; program.outputs()];
        let mut outputs = Vec::from_iter(found.iter_mut().map(Vec::as_mut_slice));
        engine
            .run_columns(&Vec::from_iter((0..width).map(column)), &mut outputs)
            .unwrap();
        let is_right = |i: usize| same_bits(found[i % found.len()][i / found.len()], expected[i]);
        assert!((0..expected.len()).all(is_right), "seed {seed}");
    }
}

#[test]
fn columns_give_the_bits_of_rows() {
    for seed in 0..300 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let size = size(
            rng.usize(..7),
            rng.usize(..7),
            rng.usize(..9),
            rng.usize(..24),
        );
        let rows = [0, 1, 17, 224, 500][rng.usize(..5)];
        check_columns(&random::wild_program(seed, size), rows, seed);
    }
    check_columns(&random::program(1, size(3, 2, 20, 600)), 25_001, 1);
}

#[test]
fn every_instruction_set_matches_the_reference() {
    for seed in 0..4000 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let size = size(
            rng.usize(..7),
            rng.usize(..7),
            rng.usize(..9),
            rng.usize(..24),
        );
        let rows = [0, 1, 7, 17, 70, 300][rng.usize(..6)];
        check(&[random::wild_program(seed, size)], None, rows, seed);
    }
}

/// A value, a comparison and a guarded copy, on so few registers that they often are a minimum
/// or a maximum, and more often nearly are.
pub fn near_extremum(rng: &mut fastrand::Rng) -> [Instruction; 3] {
    let [value, kept, guard] = [(); 3].map(|()| Register(rng.u16(..4)));
    let mut literal = |choices: &[f32]| Operand::Literal(choices[rng.usize(..choices.len())]);
    let producer = Instruction {
        d: value,
        a: value,
        b: literal(&[1.0, -1e-30, -0.5]),
        c: literal(&[0.0, -0.0, 1e-45, 0.5]),
        guard: Operand::ALWAYS,
    };
    let select = Instruction {
        d: kept,
        a: value,
        b: literal(&[1.0, 1.0, -1.0, 2.0]),
        c: literal(&[0.0, 0.0, -0.0, 1.0]),
        guard: Operand::Register(guard),
    };
    let b = literal(&[1.0, -1.0, -1.0, 0.5]);
    let (a, c) = if rng.bool() {
        (value, kept)
    } else {
        (kept, value)
    };
    let comparison = Instruction {
        d: guard,
        a,
        b,
        c: Operand::Register(c),
        guard: Operand::ALWAYS,
    };
    [producer, comparison, select]
}

#[test]
fn minima_and_maxima_keep_their_bits_as_one_step() {
    let rules = Rules {
        forwarding: Forwarding::Everything,
        fast_slots: 0,
        extrema: true,
    };
    let mut found = 0;
    for seed in 0..6000 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let code = Vec::from_iter((0..rng.usize(1..4)).flat_map(|_| near_extremum(rng)));
        let signature = Signature::scalars("main", 4, rng.usize(1..=4));
        let program = Program::new(signature, 4, code).unwrap();
        let guards = Plan::new(&program, rules)
            .steps
            .into_iter()
            .flat_map(|it| it.guard);
        found += guards.filter(|guard| guard.tested().is_none()).count();
        check(&[program], None, 300, seed);
    }
    assert!(found > 300, "{found}");
}

#[test]
fn a_long_program_runs_in_stages_on_any_number_of_rows() {
    for (registers, rows) in [(9, 1), (9, 97), (9, 4000), (3000, 700)] {
        let program = random::program(2, size(3, 2, registers, 5000));
        check(&[program], None, rows, 2);
    }
}

#[test]
fn threads_share_a_large_batch() {
    check(&[random::program(1, size(3, 2, 40, 500))], None, 30_011, 1);
}

#[test]
fn each_row_runs_its_own_program() {
    for (count, rows) in [(1, 100), (2, 70_001), (64, 5000), (700, 700), (3, 0)] {
        let rng = &mut fastrand::Rng::with_seed(count);
        let programs: Vec<Program> = (0..count)
            .map(|seed| random::program(seed, size(3, 2, rng.usize(..30), rng.usize(..300))))
            .collect();
        let indices: Vec<u32> = (0..rows).map(|_| rng.u32(..count as u32)).collect();
        check(&programs, Some(&indices), rows, count);
    }
}

#[test]
fn wide_rows_and_huge_register_files_run() {
    for (width, rows) in [(5, 451), (8, 226), (13, 30), (MAX_REGISTERS, 30)] {
        let program = random::wild_program(1, size(width, width - 1, width, 2000));
        check(&[program], None, rows, 1);
    }
}

#[test]
fn bad_batches_are_refused_and_leave_the_outputs() {
    let programs = [1, 2].map(|seed| random::program(seed, size(2, 1, 4, 9)));
    let (reference, simd) = (Reference::per_lane(&programs), Simd::per_lane(&programs));
    for engine in [&reference.unwrap() as &dyn Engine, &simd.unwrap()] {
        let outputs = &mut [7.0; 2];
        let refusals = [
            engine.run(&[0.0; 3], outputs),
            engine.run(&[0.0; 6], outputs),
            engine.run_per_lane(&[0], &[0.0; 4], outputs),
            engine.run_per_lane(&[1, 2], &[0.0; 4], outputs),
            engine.run_columns(&[Column::Constant(1.0)], &mut [outputs]),
            engine.run_columns(&[Column::Values(&[0.0; 3]); 2], &mut [outputs]),
        ];
        assert_eq!(
            refusals.map(|refusal| refusal.unwrap_err().to_string()),
            [
                "3 input values are not a whole number of rows of 2",
                "expected room for 3 output values, but got room for 2",
                "expected 2 input values, but got 4",
                "row 1 asks for program 2, but there are only 2 programs",
                "expected 2 input and 1 output columns, but got 1 and 1",
                "one column has 3 rows, but another has 2",
            ]
        );
        assert_eq!(*outputs, [7.0; 2]);
    }
    let other = random::program(1, size(3, 1, 4, 9));
    let refusal = Simd::per_lane(&[programs[0].clone(), other]);
    assert!(matches!(refusal, Err(SetError::Mismatch { index: 1, .. })));
}
