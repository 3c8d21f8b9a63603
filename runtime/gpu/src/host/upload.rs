//! Programs on the device, and the dispatches that run them.
//!
//! A batch is cut both ways: into spans of lanes that fit the device's limits and the scratch
//! buffer, and into pieces of the program that fit a uniform buffer.

use fmag_bytecode::Program;
use fmag_vm::Shape;
use wgpu::BufferUsages;

use super::batch::start_of;
use super::error::catching;
use super::interpreter::encoding::Encoded;
use super::interpreter::{Interpreter, THREADS};
use super::pipeline::Pipeline;
use super::transfer::Runnable;
use super::{Batch, Gpu, GpuError};
use crate::Mode;

const STEP_BYTES: usize = size_of::<[u32; 4]>();

/// No device wants a uniform buffer's offset aligned to more.
const OFFSET_ALIGNMENT: usize = 256;

/// The most that the scratch buffer grows to. With less, a large GPU's dispatches are too small.
const SCRATCH_BYTES: u64 = 512 << 20;

/// The most rows times steps in one dispatch, since drivers reset a GPU that is busy for seconds.
const WORK_PER_DISPATCH: u64 = 1 << 33;

/// `struct Dispatch` of the shaders, padded to where the next can start.
type Dispatch = [u32; OFFSET_ALIGNMENT / 4];

#[derive(Debug)]
pub struct Upload {
    gpu: Gpu,
    interpreter: Interpreter,
    pipeline: Pipeline,
    code: wgpu::Buffer,
    table: wgpu::Buffer,
    shape: Shape,
    /// The steps of the longest program.
    steps: usize,
    /// The steps in one piece.
    piece: usize,
    stride: usize,
    slots: usize,
}

impl Upload {
    pub fn new(gpu: &Gpu, programs: &[Program], mode: Mode) -> Result<Self, GpuError> {
        let shape = Shape::of_all(programs)?;
        let encoded = Encoded::new(programs, mode);
        let pipeline = gpu.pipeline(encoded.interpreter)?;
        Self::of(gpu, shape, encoded, pipeline)
    }

    /// `pipeline` is that of the interpreter that the code is for.
    pub fn of(
        gpu: &Gpu,
        shape: Shape,
        encoded: Encoded,
        pipeline: Pipeline,
    ) -> Result<Self, GpuError> {
        let code: &[u8] = bytemuck::cast_slice(&encoded.code);
        let table: &[u8] = bytemuck::cast_slice(&encoded.table);
        gpu.check_size("the programs' code", code.len() as u64)?;
        gpu.check_size("the programs' slots", table.len() as u64)?;
        // A piece leaves room in its window for the step that is fetched past its end.
        let window = gpu.window_steps();
        let piece = window - OFFSET_ALIGNMENT / STEP_BYTES;
        let (steps, usage) = match encoded.interpreter.mode {
            Mode::Shared => (
                encoded.steps / piece * piece + window,
                BufferUsages::UNIFORM,
            ),
            Mode::PerLane => (0, BufferUsages::STORAGE),
        };
        Ok(Self {
            interpreter: encoded.interpreter,
            pipeline,
            gpu: gpu.clone(),
            code: gpu.buffer_with(code, (steps * STEP_BYTES) as u64, usage)?,
            table: gpu.buffer_with(table, 0, BufferUsages::STORAGE)?,
            shape,
            steps: encoded.steps,
            piece,
            stride: encoded.stride,
            slots: encoded.slots as usize,
        })
    }
}

impl Runnable for Upload {
    fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    fn shape(&self) -> Shape {
        self.shape
    }

    fn steps(&self) -> usize {
        self.steps
    }

    fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        batch: &Batch<'_>,
    ) -> Result<(), GpuError> {
        let gpu = &self.gpu;
        let buffers = batch.bindings(gpu, self.shape)?;
        let Some(outputs) = buffers.outputs else {
            return Ok(());
        };
        let lanes = batch.rows.div_ceil(self.interpreter.rows_per_lane());
        let span = self.span(gpu, lanes)?;
        let dispatches = self.dispatches(batch.rows, lanes, span);
        let words: Vec<Dispatch> = dispatches.iter().map(|(words, ..)| *words).collect();
        let words = gpu.buffer_with(bytemuck::cast_slice(&words), 0, BufferUsages::UNIFORM)?;
        let scratch_bytes = (self.scratch_per_lane() * span as u64).max(STEP_BYTES as u64);
        let scratch = gpu.scratch(scratch_bytes)?;
        let is_shared = self.interpreter.mode == Mode::Shared;
        let code_bytes = match is_shared {
            true => (gpu.window_steps() * STEP_BYTES) as u64,
            false => self.code.size(),
        };
        let table = self.table.as_entire_buffer_binding();
        let resources = [
            start_of(&words, OFFSET_ALIGNMENT as u64),
            start_of(&self.code, code_bytes),
            table.clone(),
            // A binding cannot be empty, so programs without inputs get one that they never read.
            buffers.inputs.unwrap_or(table),
            outputs,
            start_of(&scratch, scratch_bytes),
        ];
        // An invalid bind group in the pass would spoil all else in the application's encoder.
        let resources = resources.into_iter().chain(buffers.indices);
        let bind_group = catching(gpu.device(), || Ok(self.bind_group(gpu, resources)))?;

        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: Some("fmag"),
            timestamp_writes: None,
        });
        pass.set_pipeline(&self.pipeline.compute);
        for (index, &(_, first_step, lanes)) in dispatches.iter().enumerate() {
            let offsets = [index * OFFSET_ALIGNMENT, first_step * STEP_BYTES].map(|at| at as u32);
            pass.set_bind_group(0, &bind_group, &offsets[..=usize::from(is_shared)]);
            pass.dispatch_workgroups((lanes as u32).div_ceil(THREADS), 1, 1);
        }
        Ok(())
    }
}

impl Upload {
    /// The scratch bytes that one lane needs.
    fn scratch_per_lane(&self) -> u64 {
        match self.steps > self.piece || self.interpreter.lives_in_scratch() {
            true => ((self.slots + 1) * self.interpreter.rows_per_lane() * size_of::<f32>()) as u64,
            false => 0,
        }
    }

    /// The lanes in one dispatch: as many as the limits allow, but the same in each.
    fn span(&self, gpu: &Gpu, lanes: usize) -> Result<usize, GpuError> {
        let threads = THREADS as usize;
        gpu.check_size("one thread's registers", self.scratch_per_lane())?;
        let scratch = SCRATCH_BYTES.min(gpu.largest_binding());
        let work = self.steps.clamp(1, self.piece) * self.interpreter.rows_per_lane();
        let workgroups = gpu.limits().max_compute_workgroups_per_dimension as usize;
        let most = (scratch / self.scratch_per_lane().max(1)) as usize;
        let most = most.min((WORK_PER_DISPATCH / work as u64) as usize);
        let most = most.min(workgroups.saturating_mul(threads));
        let even = lanes.div_ceil(lanes.div_ceil(most));
        Ok(even.next_multiple_of(threads).min(most).min(lanes))
    }

    /// Each dispatch's words, first step and lanes.
    fn dispatches(&self, rows: usize, lanes: usize, span: usize) -> Vec<(Dispatch, usize, usize)> {
        let saved_slots = match self.interpreter.lives_in_scratch() {
            true => self.slots.min(self.interpreter.fast_slots as usize),
            false => self.slots,
        };
        let mut dispatches = Vec::new();
        for first_lane in (0..lanes).step_by(span) {
            for first_step in (0..self.steps.max(1)).step_by(self.piece) {
                let lanes = span.min(lanes - first_lane);
                let steps = self.piece.min(self.steps - first_step);
                let fields = [
                    first_lane,
                    lanes,
                    Batch::column_length(rows) / self.interpreter.rows_per_lane(),
                    self.shape.programs,
                    first_step,
                    steps,
                    usize::from(first_step + steps == self.steps),
                    self.stride,
                    self.shape.inputs,
                    self.shape.outputs,
                    saved_slots,
                ];
                let words = std::array::from_fn(|i| fields.get(i).map_or(0, |&field| field as u32));
                dispatches.push((words, first_step, lanes));
            }
        }
        dispatches
    }

    fn bind_group<'a>(
        &self,
        gpu: &Gpu,
        buffers: impl Iterator<Item = wgpu::BufferBinding<'a>>,
    ) -> wgpu::BindGroup {
        let entry = |(binding, buffer)| wgpu::BindGroupEntry {
            binding,
            resource: wgpu::BindingResource::Buffer(buffer),
        };
        gpu.device().create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("fmag"),
            layout: &self.pipeline.bindings,
            entries: &Vec::from_iter((0..).zip(buffers).map(entry)),
        })
    }
}
