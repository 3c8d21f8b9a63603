//! Running rows from slices: there in columns, and back.

use std::sync::mpsc;

use wgpu::BufferUsages;

use super::error::catching;
use super::upload::Runnable;
use super::{Batch, Gpu, GpuError};

/// The most bytes of inputs, or of outputs, that are on the device at once.
const TRANSFER_BYTES: u64 = 32 << 20;

/// The most rows times steps in one submission, unless that leaves most of a GPU idle.
const WORK_PER_SUBMISSION: u64 = 1 << 34;
const FEWEST_ROWS_WORTH_SUBMITTING: u64 = 1 << 14;

/// Runs checked slices, a submission at a time.
pub fn run(
    code: Runnable<'_>,
    indices: Option<&[u32]>,
    inputs: &[f32],
    outputs: &mut [f32],
) -> Result<(), GpuError> {
    let (gpu, shape) = (&code.upload.gpu, code.upload.shape);
    if outputs.is_empty() {
        return Ok(());
    }
    let row_bytes = (shape.inputs.max(shape.outputs) * size_of::<f32>()) as u64;
    let fitting = TRANSFER_BYTES.min(gpu.largest_binding()) / row_bytes;
    let quick = WORK_PER_SUBMISSION / code.upload.layout.steps().max(1) as u64;
    let most = fitting.min(quick.max(FEWEST_ROWS_WORTH_SUBMITTING));
    let most = (most as usize / 4).max(1) * 4;
    for (index, outputs) in outputs.chunks_mut(most * shape.outputs).enumerate() {
        let (first, rows) = (index * most, outputs.len() / shape.outputs);
        let inputs = &inputs[first * shape.inputs..][..rows * shape.inputs];
        let indices = indices.map(|indices| &indices[first..][..rows]);
        catching(gpu.device(), || {
            let results = submit(code, rows, indices, inputs)?;
            read_back(gpu, &results, shape.outputs, outputs)
        })?;
    }
    Ok(())
}

/// Returns a buffer that will hold the columns of outputs.
fn submit(
    code: Runnable<'_>,
    rows: usize,
    indices: Option<&[u32]>,
    inputs: &[f32],
) -> Result<wgpu::Buffer, GpuError> {
    let (gpu, shape, column) = (
        &code.upload.gpu,
        code.upload.shape,
        Batch::column_length(rows),
    );
    let mut columns = vec![0.0; column * shape.inputs];
    for (index, column) in columns.chunks_exact_mut(column).enumerate() {
        for (value, row) in column.iter_mut().zip(inputs.chunks_exact(shape.inputs)) {
            *value = row[index];
        }
    }
    let storage = |bytes| gpu.buffer_with(bytes, 4, BufferUsages::STORAGE);
    let inputs = storage(bytemuck::cast_slice(&columns))?;
    let indices = indices.map(bytemuck::cast_slice).map(storage).transpose()?;
    let size = (column * shape.outputs * size_of::<f32>()) as u64;
    let outputs = gpu.buffer(size, BufferUsages::STORAGE | BufferUsages::COPY_SRC)?;
    let results = gpu.buffer(size, BufferUsages::MAP_READ | BufferUsages::COPY_DST)?;
    let mut batch = Batch::new(rows, &inputs, &outputs);
    batch.indices = indices.as_ref();
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    code.record(&mut encoder, &batch)?;
    encoder.copy_buffer_to_buffer(&outputs, 0, &results, 0, size);
    gpu.queue().submit([encoder.finish()]);
    Ok(results)
}

fn read_back(
    gpu: &Gpu,
    results: &wgpu::Buffer,
    width: usize,
    outputs: &mut [f32],
) -> Result<(), GpuError> {
    let (sender, receiver) = mpsc::channel();
    results.map_async(wgpu::MapMode::Read, .., move |done| _ = sender.send(done));
    wait(gpu.device())?;
    let mapped = receiver.recv().map_err(GpuError::device)?;
    mapped.map_err(GpuError::device)?;
    let view = results.get_mapped_range(..).map_err(GpuError::device)?;
    let (values, _) = view.as_chunks();
    for (index, column) in values.chunks_exact(values.len() / width).enumerate() {
        for (row, &value) in outputs.chunks_exact_mut(width).zip(column) {
            row[index] = f32::from_le_bytes(value);
        }
    }
    Ok(())
}

/// Waits for all that has been submitted.
fn wait(device: &wgpu::Device) -> Result<(), GpuError> {
    match device.as_core() {
        // The public `poll` panics if the device is lost meanwhile.
        Some(core) => core
            .poll(wgpu::wgt::PollType::wait_indefinitely())
            .map_err(GpuError::device),
        None => device
            .poll(wgpu::PollType::wait_indefinitely())
            .map_err(GpuError::device),
    }
    .map(drop)
}
