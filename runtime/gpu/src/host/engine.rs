//! The GPU engine: on an application's buffers, or on slices that it copies there and back.

use std::sync::{OnceLock, mpsc};

use fmag_bytecode::Program;
use fmag_vm::{Engine, RunError, Shape};
use wgpu::BufferUsages;

use super::error::catching;
use super::upload::Upload;
use super::{Batch, Gpu, GpuError};
use crate::Mode;

/// The most bytes of inputs, or of outputs, that are on the device at once.
const TRANSFER_BYTES: u64 = 32 << 20;

/// The most rows times steps in one submission, unless that leaves most of a GPU idle.
const WORK_PER_SUBMISSION: u64 = 1 << 34;
const FEWEST_ROWS_WORTH_SUBMITTING: u64 = 1 << 14;

/// Programs on a [`Gpu`]. To swap a program, make another engine: that is only an upload.
#[derive(Debug)]
pub struct GpuEngine {
    gpu: Gpu,
    shape: Shape,
    /// The first program, for all lanes.
    shared: Upload,
    /// All the programs. With only one, it waits for a batch that has indices.
    per_lane: OnceLock<Upload>,
    first: Program,
}

impl GpuEngine {
    pub(super) fn new(gpu: &Gpu, programs: &[Program]) -> Result<Self, GpuError> {
        let shape = Shape::of_all(programs)?;
        catching(gpu.device(), || {
            Ok(Self {
                gpu: gpu.clone(),
                shape,
                shared: Upload::new(gpu, &programs[..1], Mode::Shared)?,
                per_lane: match programs {
                    [_] => OnceLock::new(),
                    _ => Upload::new(gpu, programs, Mode::PerLane)?.into(),
                },
                first: programs[0].clone(),
            })
        })
    }

    /// Adds a compute pass that runs `batch` to `encoder`. Nothing waits and nothing is read back.
    /// A batch that is refused adds nothing.
    ///
    /// ```
    /// use fmag_gpu::{Batch, Gpu, GpuError, wgpu};
    ///
    /// /// One frame of a particle system, whose state stays on the device.
    /// fn step(
    ///     gpu: &Gpu,
    ///     program: &fmag_bytecode::Program,
    ///     particles: usize,
    ///     [old, new]: [&wgpu::Buffer; 2],
    /// ) -> Result<(), GpuError> {
    ///     let mut encoder = gpu.device().create_command_encoder(&Default::default());
    ///     gpu.engine(program)?.record(&mut encoder, &Batch::new(particles, old, new))?;
    ///     gpu.queue().submit([encoder.finish()]);
    ///     Ok(())
    /// }
    /// ```
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        batch: &Batch<'_>,
    ) -> Result<(), GpuError> {
        catching(self.gpu.device(), || {
            let upload = self.upload(batch.indices.is_some())?;
            upload.record(&self.gpu, encoder, batch)
        })
    }

    fn upload(&self, is_per_lane: bool) -> Result<&Upload, GpuError> {
        match self.per_lane.get() {
            _ if !is_per_lane => Ok(&self.shared),
            Some(upload) => Ok(upload),
            None => {
                let programs = std::slice::from_ref(&self.first);
                let upload = Upload::new(&self.gpu, programs, Mode::PerLane)?;
                Ok(self.per_lane.get_or_init(|| upload))
            }
        }
    }

    /// Runs checked slices, a submission at a time.
    pub(super) fn run_rows(
        &self,
        indices: Option<&[u32]>,
        inputs: &[f32],
        outputs: &mut [f32],
    ) -> Result<(), GpuError> {
        let shape = self.shape;
        if outputs.is_empty() {
            return Ok(());
        }
        let row_bytes = (shape.inputs.max(shape.outputs) * size_of::<f32>()) as u64;
        let fitting = TRANSFER_BYTES.min(self.gpu.largest_binding()) / row_bytes;
        let steps = self.upload(indices.is_some())?.steps.max(1) as u64;
        let quick = (WORK_PER_SUBMISSION / steps).max(FEWEST_ROWS_WORTH_SUBMITTING);
        let most = (fitting.min(quick) as usize / 4).max(1) * 4;
        for (index, outputs) in outputs.chunks_mut(most * shape.outputs).enumerate() {
            let (first, rows) = (index * most, outputs.len() / shape.outputs);
            let inputs = &inputs[first * shape.inputs..][..rows * shape.inputs];
            let indices = indices.map(|indices| &indices[first..][..rows]);
            catching(self.gpu.device(), || {
                let results = self.submit(rows, indices, inputs)?;
                self.read_back(&results, outputs)
            })?;
        }
        Ok(())
    }

    /// Returns a buffer that will hold the columns of outputs.
    fn submit(
        &self,
        rows: usize,
        indices: Option<&[u32]>,
        inputs: &[f32],
    ) -> Result<wgpu::Buffer, GpuError> {
        let (gpu, width, column) = (&self.gpu, self.shape.inputs, Batch::column_length(rows));
        let mut columns = vec![0.0; column * width];
        for (index, column) in columns.chunks_exact_mut(column).enumerate() {
            for (value, row) in column.iter_mut().zip(inputs.chunks_exact(width)) {
                *value = row[index];
            }
        }
        let storage = |bytes| gpu.buffer_with(bytes, 4, BufferUsages::STORAGE);
        let inputs = storage(bytemuck::cast_slice(&columns))?;
        let indices = indices.map(bytemuck::cast_slice).map(storage).transpose()?;
        let size = (column * self.shape.outputs * size_of::<f32>()) as u64;
        let outputs = gpu.buffer(size, BufferUsages::STORAGE | BufferUsages::COPY_SRC)?;
        let results = gpu.buffer(size, BufferUsages::MAP_READ | BufferUsages::COPY_DST)?;
        let mut batch = Batch::new(rows, &inputs, &outputs);
        batch.indices = indices.as_ref();
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        self.record(&mut encoder, &batch)?;
        encoder.copy_buffer_to_buffer(&outputs, 0, &results, 0, size);
        gpu.queue().submit([encoder.finish()]);
        Ok(results)
    }

    fn read_back(&self, results: &wgpu::Buffer, outputs: &mut [f32]) -> Result<(), GpuError> {
        let (sender, receiver) = mpsc::channel();
        results.map_async(wgpu::MapMode::Read, .., move |done| _ = sender.send(done));
        let wait = wgpu::PollType::wait_indefinitely();
        self.gpu.device().poll(wait).map_err(GpuError::device)?;
        let mapped = receiver.recv().map_err(GpuError::device)?;
        mapped.map_err(GpuError::device)?;
        let view = results.get_mapped_range(..).map_err(GpuError::device)?;
        let (values, _) = view.as_chunks();
        let width = self.shape.outputs;
        for (index, column) in values.chunks_exact(values.len() / width).enumerate() {
            for (row, &value) in outputs.chunks_exact_mut(width).zip(column) {
                row[index] = f32::from_le_bytes(value);
            }
        }
        Ok(())
    }
}

impl Engine for GpuEngine {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn run(&self, inputs: &[f32], outputs: &mut [f32]) -> Result<(), RunError> {
        self.shape.rows(inputs, outputs)?;
        Ok(self.run_rows(None, inputs, outputs)?)
    }

    fn run_per_lane(
        &self,
        indices: &[u32],
        inputs: &[f32],
        outputs: &mut [f32],
    ) -> Result<(), RunError> {
        self.shape.rows_per_lane(indices, inputs, outputs)?;
        let indices = (self.shape.programs > 1).then_some(indices);
        Ok(self.run_rows(indices, inputs, outputs)?)
    }
}
