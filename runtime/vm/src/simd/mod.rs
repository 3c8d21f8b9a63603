//! The SIMD engine: it splits a batch among threads, and each runs tiles through a kernel.

mod batch;
mod code;
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
mod form;
mod grouping;
#[allow(unsafe_code, reason = "it calls the kernel that the processor has")]
mod instruction_set;
#[allow(unsafe_code, reason = "it runs intrinsics on slots checked beforehand")]
mod kernel;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code, reason = "these are kernels in assembly")]
mod threaded;
mod transpose;
#[allow(unsafe_code, reason = "intrinsics need their instruction set")]
mod vector;

use std::num::NonZero;
use std::ops::Range;
use std::sync::{Mutex, OnceLock, PoisonError};

use fmag_bytecode::{BindError, Binding, Program};

use crate::{Column, Engine, RunError, SetError, Shape};
use batch::Batch;
use code::Code;
use grouping::Grouping;
pub use instruction_set::InstructionSet;
use instruction_set::Kernels;
use kernel::{File, TILES_TOGETHER};

/// Lane-instructions that take about as long as starting a few threads.
const WORK_PER_THREAD: usize = 1 << 22;

/// What moving a row in and out costs, in instructions.
const ROW_OVERHEAD: usize = 16;

/// The fast CPU engine. Making one takes time in proportion to the programs' length, so keep it
/// for all their batches. It can be shared between threads.
#[derive(Clone, Debug)]
pub struct Simd {
    programs: Vec<Code>,
    shape: Shape,
    kernels: Kernels,
    threads: usize,
}

impl Simd {
    /// An engine for one program, on all cores.
    pub fn new(program: &Program) -> Self {
        Self::prepare(std::slice::from_ref(program), Shape::of(program))
    }

    /// An engine for several programs, of which each row picks one.
    pub fn per_lane(programs: &[Program]) -> Result<Self, SetError> {
        Ok(Self::prepare(programs, Shape::of_all(programs)?))
    }

    fn prepare(programs: &[Program], shape: Shape) -> Self {
        Self {
            programs: programs.iter().map(Code::new).collect(),
            shape,
            kernels: Kernels::fastest(),
            threads: 0,
        }
    }

    /// Gives the first program new values for its uniforms, which start as [`Binding::new`] has
    /// them. Nothing is planned again: the time is in proportion to the number of slots.
    pub fn bind(&mut self, binding: &Binding) -> Result<(), BindError> {
        self.bind_lane(0, binding)
    }

    /// As [`Self::bind`], for the rows that pick program `index`.
    pub fn bind_lane(&mut self, index: usize, binding: &Binding) -> Result<(), BindError> {
        let programs = self.programs.len();
        let code = self.programs.get_mut(index);
        code.ok_or(BindError::NoSuchProgram { index, programs })?
            .bind(binding)
    }

    /// Uses at most this many threads, the caller's included; 0 means one for each core.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Uses another instruction set than the fastest. `None` if the processor lacks it.
    pub fn with_instruction_set(self, set: InstructionSet) -> Option<Self> {
        Kernels::new(set).map(|kernels| Self { kernels, ..self })
    }

    /// The instruction set in use.
    pub fn instruction_set(&self) -> InstructionSet {
        self.kernels.set
    }

    /// How many threads `rows` rows of this length are worth.
    fn threads_for(&self, rows: usize, instructions: usize) -> usize {
        static CORES: OnceLock<usize> = OnceLock::new();
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        let worth = rows.saturating_mul(instructions + ROW_OVERHEAD) / WORK_PER_THREAD;
        let worth = worth.min(rows.div_ceil(self.kernels.lanes)).max(1);
        match self.threads {
            0 if worth > 1 => worth.min(*CORES.get_or_init(cores)),
            threads => worth.min(threads.max(1)),
        }
    }

    /// The threads for the first program, and the rows that each takes at a time.
    fn split(&self, rows: usize) -> (usize, usize) {
        let (length, lanes) = (self.programs[0].operations.len(), self.kernels.lanes);
        let threads = self.threads_for(rows, length);
        // Pieces are small, so that a thread that loses its core delays the others little.
        let piece = WORK_PER_THREAD / 2 / (length + ROW_OVERHEAD);
        let piece = piece.max(1).next_multiple_of(TILES_TOGETHER * lanes);
        (
            threads,
            piece.min(rows.div_ceil(threads).next_multiple_of(lanes)),
        )
    }

    /// Calls `work` on pieces of `piece` rows, with their outputs and a state for each thread.
    fn share_rows<State: Default>(
        &self,
        threads: usize,
        piece: usize,
        outputs: &mut [f32],
        work: impl Fn(&mut State, Range<usize>, &mut [f32]) + Sync,
    ) {
        let width = self.shape.outputs;
        if outputs.is_empty() {
            return;
        }
        let pieces = outputs.chunks_mut(piece * width).enumerate();
        share(threads, pieces, |state, (index, outputs)| {
            let first = index * piece;
            work(state, first..first + outputs.len() / width, outputs);
        });
    }

    fn inputs_of<'a>(&self, rows: &Range<usize>, inputs: &'a [f32]) -> &'a [f32] {
        &inputs[rows.start * self.shape.inputs..rows.end * self.shape.inputs]
    }
}

/// Lets the threads take pieces in turn. Each has a state of its own.
fn share<State: Default, Piece>(
    threads: usize,
    pieces: impl Iterator<Item = Piece> + Send,
    work: impl Fn(&mut State, Piece) + Sync,
) {
    let pieces = Mutex::new(pieces);
    let next = || pieces.lock().unwrap_or_else(PoisonError::into_inner).next();
    let worker = || {
        let mut state = State::default();
        while let Some(piece) = next() {
            work(&mut state, piece);
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..threads {
            // If the system has no more threads to give, those that run do all the work.
            let thread = std::thread::Builder::new().spawn_scoped(scope, worker);
            if thread.is_err() {
                break;
            }
        }
        worker();
    });
}

impl Engine for Simd {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn run(&self, inputs: &[f32], outputs: &mut [f32]) -> Result<(), RunError> {
        let (threads, piece) = self.split(self.shape.rows(inputs, outputs)?);
        self.share_rows(threads, piece, outputs, |file: &mut File, rows, outputs| {
            let batch = Batch::Rows(self.inputs_of(&rows, inputs), outputs);
            self.kernels.run(&self.programs[0], rows.len(), batch, file);
        });
        Ok(())
    }

    fn run_columns(
        &self,
        inputs: &[Column<'_>],
        outputs: &mut [&mut [f32]],
    ) -> Result<(), RunError> {
        let rows = self.shape.rows_in_columns(inputs, outputs)?;
        let (code, (threads, piece)) = (&self.programs[0], self.split(rows));
        if threads == 1 {
            let batch = Batch::Columns(inputs, outputs);
            self.kernels.run(code, rows, batch, &mut File::default());
            return Ok(());
        }
        let mut columns = Vec::from_iter(outputs.iter_mut().map(|it| it.chunks_mut(piece)));
        let pieces = (0..rows).step_by(piece).map(|first| {
            let outputs = Vec::from_iter(columns.iter_mut().flat_map(Iterator::next));
            (first..rows.min(first + piece), outputs)
        });
        share(threads, pieces, |file: &mut File, (rows, mut outputs)| {
            let inputs = Vec::from_iter(inputs.iter().map(|column| column.part(rows.clone())));
            let batch = Batch::Columns(&inputs, &mut outputs);
            self.kernels.run(code, rows.len(), batch, file);
        });
        Ok(())
    }

    fn run_per_lane(
        &self,
        indices: &[u32],
        inputs: &[f32],
        outputs: &mut [f32],
    ) -> Result<(), RunError> {
        let rows = self.shape.rows_per_lane(indices, inputs, outputs)?;
        let lengths = self.programs.iter().map(|code| code.operations.len());
        let threads = self.threads_for(rows, lengths.sum::<usize>() / self.programs.len());
        // Pieces are large, so that each program has rows enough to fill its tiles.
        let piece = self.programs.len().saturating_mul(8 * self.kernels.lanes);
        let piece = piece.min(1 << 20).min(rows.div_ceil(threads));
        let work = |grouping: &mut Grouping, rows: Range<usize>, outputs: &mut [f32]| {
            let inputs = self.inputs_of(&rows, inputs);
            grouping.run(self, &indices[rows], inputs, outputs);
        };
        self.share_rows(threads, piece, outputs, work);
        Ok(())
    }
}
