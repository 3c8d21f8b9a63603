//! Runs a canvas's program at positions, and reports progress between batches.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::{Canvas, ImageError};
use crate::{Column, Engine};

/// It bounds the memory used beside the image.
const LARGEST_BATCH: usize = 1 << 18;

const FIRST_BATCH: usize = 4096;

/// A batch that took less than this is followed by a larger one.
const QUICK: Duration = Duration::from_millis(50);

pub struct Sampler<'a> {
    pub canvas: &'a Canvas,
    /// How many positions to give [`Self::run`] next.
    pub batch: usize,
    engine: &'a dyn Engine,
    progress: &'a mut dyn FnMut(u64, u64) -> ControlFlow<()>,
    done: u64,
}

impl<'a> Sampler<'a> {
    pub fn new(
        canvas: &'a Canvas,
        engine: &'a dyn Engine,
        progress: &'a mut dyn FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Self {
        Self {
            canvas,
            batch: FIRST_BATCH,
            engine,
            progress,
            done: 0,
        }
    }

    /// A column for each output, with its value at each position. Components that the kind lacks
    /// are ignored.
    pub fn run<const N: usize>(
        &mut self,
        positions: &[[f32; N]],
    ) -> Result<Vec<Vec<f32>>, ImageError> {
        let Canvas { row, kind, .. } = self.canvas;
        let component = |axis: usize| Vec::from_iter(positions.iter().map(|it| it[axis]));
        let components = Vec::from_iter((0..kind.dimensions()).map(component));
        let mut inputs = Vec::from_iter(row.iter().copied().map(Column::Constant));
        let mut outputs = vec![vec![0.0; positions.len()]; self.canvas.outputs];
        let batch = self.batch;
        for first in (0..positions.len()).step_by(batch) {
            let rows = first..positions.len().min(first + batch);
            for (input, component) in inputs.iter_mut().zip(&components) {
                *input = Column::Values(&component[rows.clone()]);
            }
            let mut parts = Vec::from_iter(outputs.iter_mut().map(|it| &mut it[rows.clone()]));
            // A browser's WebAssembly has no clock.
            let start = (!cfg!(target_family = "wasm")).then(Instant::now);
            self.engine.run_columns(&inputs, &mut parts)?;
            if rows.len() == self.batch && start.is_some_and(|it| it.elapsed() < QUICK) {
                self.batch = LARGEST_BATCH.min(self.batch * 4);
            }
            self.advance(0)?;
        }
        Ok(outputs)
    }

    /// The first output at each point.
    pub fn distances(&mut self, points: &[[f32; 3]]) -> Result<Vec<f32>, ImageError> {
        Ok(self.run(points)?.swap_remove(0))
    }

    /// Counts pixels as done, and stops if nobody wants the rest.
    pub fn advance(&mut self, pixels: usize) -> Result<(), ImageError> {
        self.done += pixels as u64;
        let total = u64::from(self.canvas.width) * u64::from(self.canvas.height);
        match (self.progress)(self.done, total) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(ImageError::Cancelled),
        }
    }
}
