//! Programs on the device, and the dispatches that run them.
//!
//! A batch is cut both ways: into spans of lanes that fit the device's limits and the scratch
//! buffer, and into pieces of the program that fit a uniform buffer.

use std::sync::OnceLock;

use fmag_bytecode::{Binding, Program};
use fmag_vm::Shape;
use wgpu::BufferUsages;

use super::batch::start_of;
use super::dataflow::Value;
use super::error::catching;
use super::pipeline::Pipeline;
use super::{Batch, Gpu, GpuError};
use crate::Mode;

/// The bindings that every shader here has.
pub const DISPATCH_WGSL: &str = include_str!("dispatch.wgsl");

/// The threads in a workgroup.
pub const THREADS: u32 = 64;

pub const STEP_BYTES: usize = size_of::<[u32; 4]>();

/// No device wants a uniform buffer's offset aligned to more.
pub const OFFSET_ALIGNMENT: usize = 256;

/// The most that the scratch buffer grows to. With less, a large GPU's dispatches are too small.
const SCRATCH_BYTES: u64 = 512 << 20;

/// The most rows times steps in one dispatch, since drivers reset a GPU that is busy for seconds.
const WORK_PER_DISPATCH: u64 = 1 << 33;

/// With fewer, part of a large GPU would stand idle.
const FEWEST_WORKGROUPS: u32 = 8192;

/// `struct Dispatch` of the shaders, padded to where the next can start.
type Dispatch = [u32; OFFSET_ALIGNMENT / 4];

/// The part of a program that one dispatch runs.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub first_step: usize,
    pub steps: usize,
    /// In the shared mode, the byte at which its window on the code starts.
    pub offset: usize,
}

/// Words for the device.
#[derive(Debug, Default)]
pub struct Code {
    pub words: Vec<u32>,
    /// The words that binding writes, each with its result of the setup program.
    bound: Vec<(usize, usize)>,
}

impl Code {
    /// Adds a literal.
    pub fn push(&mut self, literal: Value) {
        if let Value::Bound(result) = literal {
            self.bound.push((self.words.len(), result));
        }
        self.words.push(match literal {
            Value::Literal(bits) => bits,
            _ => 0,
        });
    }

    /// Pads the words to where a window can start.
    pub fn start_piece(&mut self, first_step: usize, steps: usize) -> Piece {
        let offset = size_of_val(&*self.words).next_multiple_of(OFFSET_ALIGNMENT);
        self.words.resize(offset / size_of::<u32>(), 0);
        Piece {
            first_step,
            steps,
            offset,
        }
    }

    /// Gives the uniforms their starting values.
    pub fn start(mut self, program: &Program) -> Self {
        if !self.bound.is_empty() {
            self.bind(Binding::new(program).literals());
        }
        self
    }

    fn bind(&mut self, literals: &[f32]) {
        for &(word, result) in &self.bound {
            self.words[word] = literals[result].to_bits();
        }
    }
}

/// How some code is run.
#[derive(Debug)]
pub struct Layout {
    pub mode: Mode,
    pub rows_per_lane: usize,
    /// The most lanes that one thread should run in turn.
    pub turns: u32,
    /// There is at least one.
    pub pieces: Vec<Piece>,
    /// The values that each row keeps in the scratch buffer.
    pub scratch_columns: usize,
    /// The fields of `struct Dispatch` that only an interpreter reads.
    pub stride: usize,
    pub saved_slots: usize,
}

impl Layout {
    pub fn steps(&self) -> usize {
        self.pieces.iter().map(|piece| piece.steps).sum()
    }
}

#[derive(Debug)]
pub struct Upload {
    pub gpu: Gpu,
    pub shape: Shape,
    pub layout: Layout,
    code: Code,
    /// The code on the device. An edit makes a new buffer, since a write to this one would also
    /// reach the passes that are recorded but not yet submitted.
    buffer: OnceLock<wgpu::Buffer>,
    table: wgpu::Buffer,
}

/// Code with the pipeline of each of its pieces, or one for all of them.
#[derive(Clone, Copy)]
pub struct Runnable<'a> {
    pub upload: &'a Upload,
    pub pipelines: &'a [Pipeline],
}

impl Runnable<'_> {
    /// Adds a compute pass to `encoder`, or nothing if it fails.
    pub fn record(
        self,
        encoder: &mut wgpu::CommandEncoder,
        batch: &Batch<'_>,
    ) -> Result<(), GpuError> {
        self.upload.record(self.pipelines, encoder, batch)
    }
}

impl Upload {
    pub fn new(
        gpu: &Gpu,
        shape: Shape,
        layout: Layout,
        code: Code,
        table: &[u32],
    ) -> Result<Self, GpuError> {
        gpu.check_size("the programs' code", size_of_val(&*code.words) as u64)?;
        gpu.check_size("the programs' slots", size_of_val(table) as u64)?;
        let upload = Self {
            gpu: gpu.clone(),
            shape,
            layout,
            code,
            buffer: OnceLock::new(),
            table: gpu.buffer_with(bytemuck::cast_slice(table), 0, BufferUsages::STORAGE)?,
        };
        upload.buffer()?;
        Ok(upload)
    }

    /// The words of the code, which go to the device again with the next batch.
    pub fn edit(&mut self) -> &mut [u32] {
        self.buffer.take();
        &mut self.code.words
    }

    /// Writes the results of the setup program to the words that [`Code::push`] kept for them.
    pub fn bind(&mut self, literals: &[f32]) {
        if !self.code.bound.is_empty() {
            self.buffer.take();
            self.code.bind(literals);
        }
    }

    fn buffer(&self) -> Result<&wgpu::Buffer, GpuError> {
        if let Some(code) = self.buffer.get() {
            return Ok(code);
        }
        let last = self.layout.pieces.last().map_or(0, |piece| piece.offset);
        let (size, usage) = match self.window_bytes() {
            Some(window) => (last as u64 + window, BufferUsages::UNIFORM),
            None => (0, BufferUsages::STORAGE),
        };
        let code = (self.gpu).buffer_with(bytemuck::cast_slice(&self.code.words), size, usage)?;
        Ok(self.buffer.get_or_init(|| code))
    }

    /// How much of the code a dispatch sees, unless it sees all.
    fn window_bytes(&self) -> Option<u64> {
        (self.layout.mode == Mode::Shared).then(|| (self.gpu.window_steps() * STEP_BYTES) as u64)
    }

    fn record(
        &self,
        pipelines: &[Pipeline],
        encoder: &mut wgpu::CommandEncoder,
        batch: &Batch<'_>,
    ) -> Result<(), GpuError> {
        let gpu = &self.gpu;
        let buffers = batch.bindings(gpu, self.shape)?;
        let Some(outputs) = buffers.outputs else {
            return Ok(());
        };
        let lanes = batch.rows.div_ceil(self.layout.rows_per_lane);
        let span = self.span(lanes)?;
        let dispatches = self.dispatches(batch.rows, lanes, span);
        let words: Vec<Dispatch> = dispatches.iter().map(|(words, ..)| *words).collect();
        let words = gpu.buffer_with(bytemuck::cast_slice(&words), 0, BufferUsages::UNIFORM)?;
        let scratch_bytes = (self.scratch_per_lane() * span as u64).max(STEP_BYTES as u64);
        let scratch = gpu.scratch(scratch_bytes)?;
        let (code, window) = (self.buffer()?, self.window_bytes());
        let table = self.table.as_entire_buffer_binding();
        let resources = [
            start_of(&words, OFFSET_ALIGNMENT as u64),
            start_of(code, window.unwrap_or(code.size())),
            table.clone(),
            // A binding cannot be empty, so programs without inputs get one that they never read.
            buffers.inputs.unwrap_or(table),
            outputs,
            start_of(&scratch, scratch_bytes),
        ];
        // An invalid bind group in the pass would spoil all else in the application's encoder.
        let resources = resources.into_iter().chain(buffers.indices);
        let bind_group = catching(gpu.device(), || Ok(bind(gpu, &pipelines[0], resources)))?;

        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: Some("fmag"),
            timestamp_writes: None,
        });
        for (index, &(_, piece, lanes)) in dispatches.iter().enumerate() {
            let offsets = [index * OFFSET_ALIGNMENT, self.layout.pieces[piece].offset];
            let offsets = offsets.map(|at| at as u32);
            pass.set_pipeline(&pipelines[piece % pipelines.len()].compute);
            pass.set_bind_group(0, &bind_group, &offsets[..=usize::from(window.is_some())]);
            let groups = (lanes as u32).div_ceil(THREADS);
            let turns = (groups / FEWEST_WORKGROUPS).clamp(1, self.layout.turns);
            pass.dispatch_workgroups(groups.div_ceil(turns), 1, 1);
        }
        Ok(())
    }

    /// The scratch bytes that one lane needs.
    fn scratch_per_lane(&self) -> u64 {
        (self.layout.scratch_columns * self.layout.rows_per_lane * size_of::<f32>()) as u64
    }

    /// The lanes in one dispatch: as many as the limits allow, but the same in each.
    fn span(&self, lanes: usize) -> Result<usize, GpuError> {
        let (gpu, threads) = (&self.gpu, THREADS as usize);
        gpu.check_size("one thread's registers", self.scratch_per_lane())?;
        let scratch = SCRATCH_BYTES.min(gpu.largest_binding());
        let work = self.layout.pieces[0].steps.max(1) * self.layout.rows_per_lane;
        let workgroups = gpu.limits().max_compute_workgroups_per_dimension as usize;
        let most = (scratch / self.scratch_per_lane().max(1)) as usize;
        let most = most.min((WORK_PER_DISPATCH / work as u64) as usize);
        let most = most.min(workgroups.saturating_mul(threads));
        let even = lanes.div_ceil(lanes.div_ceil(most));
        Ok(even.next_multiple_of(threads).min(most).min(lanes))
    }

    /// Each dispatch's words, piece and lanes.
    fn dispatches(&self, rows: usize, lanes: usize, span: usize) -> Vec<(Dispatch, usize, usize)> {
        let layout = &self.layout;
        let mut dispatches = Vec::new();
        for first_lane in (0..lanes).step_by(span) {
            for (index, piece) in layout.pieces.iter().enumerate() {
                let lanes = span.min(lanes - first_lane);
                let fields = [
                    first_lane,
                    lanes,
                    Batch::column_length(rows) / layout.rows_per_lane,
                    self.shape.programs,
                    piece.first_step,
                    piece.steps,
                    usize::from(index + 1 == layout.pieces.len()),
                    layout.stride,
                    self.shape.inputs,
                    self.shape.outputs,
                    layout.saved_slots,
                ];
                let words = std::array::from_fn(|i| fields.get(i).map_or(0, |&field| field as u32));
                dispatches.push((words, index, lanes));
            }
        }
        dispatches
    }
}

fn bind<'a>(
    gpu: &Gpu,
    pipeline: &Pipeline,
    buffers: impl Iterator<Item = wgpu::BufferBinding<'a>>,
) -> wgpu::BindGroup {
    let entry = |(binding, buffer)| wgpu::BindGroupEntry {
        binding,
        resource: wgpu::BindingResource::Buffer(buffer),
    };
    gpu.device().create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("fmag"),
        layout: &pipeline.bindings,
        entries: &Vec::from_iter((0..).zip(buffers).map(entry)),
    })
}
