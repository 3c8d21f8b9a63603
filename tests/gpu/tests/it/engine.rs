//! The engine on slices.

use fmag_bytecode::{Instruction, MAX_REGISTERS, Operand, Program, Register, Signature};
use fmag_gpu::{Gpu, GpuError, probe};
use fmag_vm::{Engine, RunError, random};

use crate::{UNWRITTEN, assert_matches, size};

/// Runs the programs per lane if there are several.
#[track_caller]
pub fn check(gpu: &Gpu, programs: &[Program], rows: usize, inputs: fn(u64, usize) -> Vec<f32>) {
    let rng = &mut fastrand::Rng::with_seed(rows as u64);
    let inputs = inputs(rng.u64(..), rows * programs[0].inputs());
    let indices: Vec<u32> = (0..rows)
        .map(|_| rng.u32(..programs.len() as u32))
        .collect();
    let mut outputs = vec![UNWRITTEN; rows * programs[0].outputs()];
    let engine = gpu.engine_per_lane(programs).unwrap();
    match programs {
        [_] => engine.run(&inputs, &mut outputs),
        _ => engine.run_per_lane(&indices, &inputs, &mut outputs),
    }
    .unwrap();
    assert_matches(programs, Some(&indices), &inputs, &outputs);
}

/// Writes every register and then sums them all, so that all are alive at once.
pub fn crowded(registers: usize) -> Program {
    let instruction = |d: usize, a: usize, b, c| Instruction {
        d: Register(d as u16),
        a: Register(a as u16),
        b: Operand::Literal(b),
        c,
        guard: Operand::ALWAYS,
    };
    let writes = (1..registers).map(|r| instruction(r, 0, r as f32, Operand::Literal(0.5)));
    let sums = (1..registers).map(|r| instruction(0, r, 0.25, Operand::Register(Register(0))));
    Program::fitted(
        Signature::scalars("crowded", 1, 1),
        writes.chain(sums).collect(),
    )
    .unwrap()
}

#[test]
fn wild_programs_match_the_reference() {
    let Some(gpu) = Gpu::for_tests() else { return };
    for seed in 0..600 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let most = [6, 6, 14, 30, 70, 300][rng.usize(..6)];
        let (inputs, outputs) = (rng.usize(..most), rng.usize(..most));
        let program = |index| {
            let length = rng.usize(..4 * most);
            random::wild_program(seed * 8 + index, size([inputs, outputs, most, length]))
        };
        let programs: Vec<Program> = (0..=seed % 3).map(program).collect();
        let rows = [0, 1, 3, 17, 67, 259][rng.usize(..6)];
        check(gpu, &programs, rows, random::wild_inputs);
    }
}

#[test]
fn every_interpreter_runs_a_full_register_file() {
    let Some(gpu) = Gpu::for_tests() else { return };
    for registers in [8, 16, 32, 64, 128, 256]
        .into_iter()
        .flat_map(|r| [r, r + 1, r + 2])
    {
        check(gpu, &[crowded(registers)], 300, random::inputs);
        check(gpu, &[crowded(registers), crowded(2)], 300, random::inputs);
    }
}

#[test]
fn long_programs_run_in_pieces() {
    let Some(gpu) = Gpu::for_tests() else { return };
    for registers in [8, 40, 400] {
        let program = |length| random::program(7, size([3, 2, registers, length]));
        check(gpu, &[program(13_000)], 70, random::inputs);
        check(
            gpu,
            &[program(9000), program(5), program(4100)],
            70,
            random::inputs,
        );
    }
    // Every length around the end of the first piece.
    for registers in 2038..2045 {
        check(gpu, &[crowded(registers)], 5, random::inputs);
    }
}

#[test]
fn the_largest_programs_run() {
    let Some(gpu) = Gpu::for_tests() else { return };
    check(gpu, &[crowded(MAX_REGISTERS)], 9, random::inputs);
    check(
        gpu,
        &[crowded(3), crowded(MAX_REGISTERS)],
        9,
        random::inputs,
    );
    let widest = size([MAX_REGISTERS, MAX_REGISTERS, MAX_REGISTERS, 100]);
    check(gpu, &[random::wild_program(1, widest)], 2, random::inputs);
    let count = crowded(2).code()[0];
    let count = Instruction {
        d: Register(0),
        ..count
    };
    let long = Program::fitted(Signature::scalars("long", 1, 1), vec![count; 2_000_000]);
    check(gpu, &[long.unwrap()], 5, random::inputs);
}

#[test]
fn one_long_program_runs_among_many_short_ones() {
    let Some(gpu) = Gpu::for_tests() else { return };
    let program = |seed| random::program(seed, size([2, 1, 12, if seed == 9 { 5000 } else { 9 }]));
    check(
        gpu,
        &Vec::from_iter((0..40).map(program)),
        500,
        random::inputs,
    );
}

#[test]
fn bad_batches_are_refused() {
    let Some(gpu) = Gpu::for_tests() else { return };
    let engine = gpu.engine_per_lane(&[crowded(2), crowded(3)]).unwrap();
    let refusal = engine.run_per_lane(&[0, 2], &[0.0; 2], &mut [0.0; 2]);
    assert!(matches!(
        refusal,
        Err(RunError::ProgramIndex { row: 1, .. })
    ));
    let refusal = engine.run(&[0.0; 2], &mut [0.0; 3]);
    assert!(matches!(refusal, Err(RunError::OutputCount { .. })));
    assert!(matches!(gpu.engine_per_lane(&[]), Err(GpuError::Set(_))));
}

#[test]
fn the_probe_passes_the_device() {
    let Some(gpu) = Gpu::for_tests() else { return };
    let report = probe::device(gpu).unwrap();
    assert_eq!(report.verdict(), Ok(()), "{report}");
    assert!(report.compared > 4000, "{report}");
}
