//! Programs compiled into shaders of their own.

use fmag_bytecode::{Operand, Program, assemble};
use fmag_gpu::{Baking, Gpu, GpuEngine, wgpu};
use fmag_gpu_tests::Application;
use fmag_vm::{Engine, random};

use crate::engine::crowded;
use crate::{UNWRITTEN, assert_matches, size};

#[track_caller]
fn check_engine(engine: &GpuEngine, program: &Program, rows: usize) {
    for inputs in [random::inputs, random::wild_inputs] {
        let inputs = inputs(3, rows * program.inputs());
        let mut outputs = vec![UNWRITTEN; rows * program.outputs()];
        engine.run(&inputs, &mut outputs).unwrap();
        assert_matches(std::slice::from_ref(program), None, &inputs, &outputs);
    }
}

/// Runs the program while it bakes, and afterwards.
#[track_caller]
fn check(gpu: &Gpu, program: &Program, rows: usize) {
    let engine = gpu.engine(program).unwrap();
    engine.bake();
    check_engine(&engine, program, rows);
    assert_eq!(engine.wait_for_bake(), Baking::Done);
    check_engine(&engine, program, rows);
}

#[test]
fn wild_programs_match_the_reference() {
    let Some(gpu) = Gpu::for_tests() else { return };
    for seed in 0..24 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let size = size([rng.usize(..5), rng.usize(..7), 7, rng.usize(..40)]);
        check(gpu, &random::wild_program(seed, size), 67);
    }
}

#[test]
fn the_driver_cancels_nothing() {
    let Some(gpu) = Gpu::for_tests() else { return };
    let text = ".def round, 1, 2
        %r1 = fmag %r0, 0, %r1, 1
        %r0 = fmag %r0, 1, 12582912, 1
        %r0 = fmag %r0, 1, -12582912, 1";
    let (engine, mut outputs) = (gpu.engine(&assemble(text).unwrap()).unwrap(), [0.0; 4]);
    engine.bake();
    assert_eq!(engine.wait_for_bake(), Baking::Done);
    engine.run(&[2.5, f32::INFINITY], &mut outputs).unwrap();
    assert_eq!(format!("{outputs:?}"), "[2.0, 0.0, inf, NaN]");
}

#[test]
fn long_programs_bake_in_pieces() {
    let Some(gpu) = Gpu::for_tests() else { return };
    check(gpu, &random::program(5, size([3, 2, 12, 1800])), 70);
    // A small window makes small pieces, and the small buffers make many spans of rows.
    let limits = wgpu::Limits {
        max_storage_buffer_binding_size: 1 << 16,
        max_uniform_buffer_binding_size: 1 << 9,
        max_compute_workgroups_per_dimension: 3,
        ..Default::default()
    };
    let gpu = &Application::open(|_| limits).unwrap().gpu;
    check(gpu, &random::program(6, size([3, 2, 20, 150])), 3001);
    check(gpu, &random::wild_program(7, size([30, 50, 50, 60])), 70);
    check(gpu, &crowded(40), 70);
}

#[test]
fn edited_constants_need_no_compile() {
    let Some(gpu) = Gpu::for_tests() else { return };
    let program = random::program(8, size([3, 2, 9, 60]));
    check(gpu, &program, 9);
    for edit in [|_| 0.5, |value: f32| -value, |value| value * 0.75] {
        let mut code = program.code().to_vec();
        for operand in code.iter_mut().flat_map(|it| [&mut it.b, &mut it.c]) {
            if let Operand::Literal(value) = operand
                && ![0.0, 1.0].contains(&value.abs())
            {
                *value = edit(*value);
            }
        }
        let edited = Program::fitted(program.signature().clone(), code).unwrap();
        let engine = gpu.engine(&edited).unwrap();
        engine.bake();
        assert_eq!(engine.baking(), Baking::Done);
        check_engine(&engine, &edited, 67);
    }
}

#[test]
fn a_lost_device_ends_the_bake() {
    if Gpu::for_tests().is_none() {
        return;
    }
    let gpu = Application::open(|limits| limits).unwrap().gpu;
    let program = random::program(9, size([3, 2, 8, 100_000]));
    let engine = gpu.engine(&program).unwrap();
    engine.bake();
    gpu.device().destroy();
    let lost = Baking::Failed(fmag_gpu::GpuError::Lost);
    assert_eq!(engine.wait_for_bake(), lost);
}
