//! The engine on an application's own device and buffers.

use fmag_gpu::{Batch, Gpu, GpuError, Mode, wgpu};
use fmag_gpu_tests::{Application, columns};
use fmag_vm::{Engine, evaluate, random};

use crate::engine::{check, crowded};
use crate::{UNWRITTEN, size};

fn open(limits: wgpu::Limits) -> Option<Application> {
    Gpu::for_tests().map(|_| Application::open(|_| limits).unwrap())
}

#[test]
fn programs_chain_on_the_device_and_swap_without_a_pipeline() {
    const ROWS: usize = 1001;
    let Some(application) = open(wgpu::Limits::default()) else {
        return;
    };
    let gpu = &application.gpu;
    gpu.prepare(64, Mode::Shared).unwrap();
    let built = gpu.pipelines_built();
    let mut state = random::inputs(1, ROWS * 3);
    let mut buffers = [(); 2].map(|()| application.buffer(&columns(&state, 3)));
    let frames = |encoder: &mut wgpu::CommandEncoder| {
        for registers in [64, 4, 30, 12] {
            let program = random::program(2, size([3, 3, registers, 300]));
            let batch = Batch::new(ROWS, &buffers[0], &buffers[1]);
            gpu.engine(&program)?.record(encoder, &batch)?;
            buffers.swap(0, 1);
            let step = |row| evaluate(&program, row).unwrap();
            state = state.chunks(3).flat_map(step).collect();
        }
        Ok(())
    };
    application.submit(frames).unwrap();
    assert_eq!(gpu.pipelines_built(), built);
    for column in 0..3 {
        let found = application.read(&buffers[0], column * Batch::column_length(ROWS), ROWS);
        let expected = state.iter().skip(column).step_by(3);
        let mut pairs = found.unwrap().into_iter().zip(expected);
        assert!(pairs.all(|(found, &expected)| fmag_vm::same_bits(found, expected)));
    }
}

#[test]
fn an_index_out_of_range_gives_nan() {
    let Some(application) = open(wgpu::Limits::default()) else {
        return;
    };
    let inputs = application.buffer(&[1.0_f32; 4]);
    let indices = application.buffer(&[0, 1, 2, u32::MAX]);
    for (programs, expected) in [
        (vec![crowded(1)], "[1.0, NaN, NaN, NaN]"),
        (vec![crowded(1), crowded(2)], "[1.0, 1.375, NaN, NaN]"),
    ] {
        let outputs = application.buffer(&[UNWRITTEN; 4]);
        let engine = application.gpu.engine_per_lane(&programs).unwrap();
        let batch = Batch::new(4, &inputs, &outputs).per_lane(&indices);
        application
            .submit(|encoder| Ok(engine.record(encoder, &batch)?))
            .unwrap();
        let found = application.read(&outputs, 0, 4).unwrap();
        assert_eq!(format!("{found:?}"), expected);
    }
}

#[test]
fn unfit_buffers_are_refused() {
    let Some(application) = open(wgpu::Limits::default()) else {
        return;
    };
    let device = application.gpu.device();
    let engine = application.gpu.engine(&crowded(2)).unwrap();
    let [short, long] = [5, 8].map(|values| application.buffer(&vec![0.0_f32; values]));
    let vertices = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: 64,
        usage: wgpu::BufferUsages::VERTEX,
        mapped_at_creation: false,
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut refusal = |rows, inputs, outputs| {
        let batch = Batch::new(rows, inputs, outputs);
        engine.record(&mut encoder, &batch).unwrap_err().to_string()
    };
    assert_eq!(
        refusal(5, &long, &short),
        "the buffer of the outputs has 20 bytes, but the batch needs 32"
    );
    assert!(refusal(4, &vertices, &long).contains("STORAGE"));
    assert!(refusal(4, &long, &long).contains("of their own"));
    assert!(refusal(usize::MAX, &short, &long).contains("binds at most"));
}

#[test]
fn a_small_device_runs_in_pieces_or_says_why_not() {
    let limits = wgpu::Limits {
        max_storage_buffer_binding_size: 1 << 16,
        max_uniform_buffer_binding_size: 1 << 10,
        max_compute_workgroups_per_dimension: 3,
        ..Default::default()
    };
    let Some(Application { gpu }) = &open(limits) else {
        return;
    };
    for registers in [6, 300] {
        let program = |seed| random::program(seed, size([3, 2, registers, 3 * registers]));
        check(gpu, &[program(1)], 7001, random::inputs);
        check(gpu, &[program(1), program(2)], 7001, random::inputs);
    }
    let refusal = gpu.engine_per_lane(&[crowded(2), crowded(9000)]);
    assert!(matches!(refusal, Err(GpuError::TooLarge { .. })));
}

#[test]
fn a_refused_batch_leaves_the_encoder_usable() {
    let Some(application) = open(wgpu::Limits::default()) else {
        return;
    };
    let engine = application.gpu.engine(&crowded(1)).unwrap();
    let [inputs, outputs, gone] = [1.0_f32, UNWRITTEN, 0.0].map(|x| application.buffer(&[x; 4]));
    gone.destroy();
    let frame = |encoder: &mut wgpu::CommandEncoder| {
        let refusal = engine.record(encoder, &Batch::new(4, &gone, &outputs));
        assert!(refusal.unwrap_err().to_string().contains("destroyed"));
        Ok(engine.record(encoder, &Batch::new(4, &inputs, &outputs))?)
    };
    application.submit(frame).unwrap();
    assert_eq!(application.read(&outputs, 0, 4).unwrap(), [1.0; 4]);
}

#[test]
fn a_destroyed_device_refuses_all_work() {
    let Some(application) = open(wgpu::Limits::default()) else {
        return;
    };
    let gpu = &application.gpu;
    let engine = gpu.engine(&crowded(2)).unwrap();
    let [inputs, outputs] = [(); 2].map(|()| application.buffer(&[0.0_f32; 4]));
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    gpu.device().destroy();
    let batch = Batch::new(4, &inputs, &outputs);
    assert_eq!(engine.record(&mut encoder, &batch), Err(GpuError::Lost));
    assert_eq!(engine.run(&[1.0], &mut [0.0]), Err(GpuError::Lost.into()));
    assert_eq!(gpu.engine(&crowded(2)).unwrap_err(), GpuError::Lost);
    assert_eq!(gpu.prepare(16, Mode::Shared), Err(GpuError::Lost));
}
