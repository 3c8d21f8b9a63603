//! A program for each lane: rows are sorted by program, so that each tile runs only one.

use super::{Batch, File, Simd, TILES_TOGETHER};

/// A thread's buffers.
#[derive(Default)]
pub struct Grouping {
    /// The rows, in order of their programs.
    order: Vec<u32>,
    /// Where each program's rows end in `order`.
    ends: Vec<usize>,
    inputs: Vec<f32>,
    outputs: Vec<f32>,
    file: File,
}

impl Grouping {
    pub fn run(&mut self, engine: &Simd, indices: &[u32], inputs: &[f32], outputs: &mut [f32]) {
        self.sort(indices, engine.programs.len());
        let (width_in, width_out) = (engine.shape.inputs, engine.shape.outputs);
        let mut start = 0;
        for (code, &end) in engine.programs.iter().zip(&self.ends) {
            for rows in self.order[start..end].chunks(TILES_TOGETHER * engine.kernels.lanes) {
                self.inputs.clear();
                for &row in rows {
                    let row = &inputs[row as usize * width_in..][..width_in];
                    self.inputs.extend_from_slice(row);
                }
                self.outputs.resize(rows.len() * width_out, 0.0);
                let (results, file) = (&mut self.outputs, &mut self.file);
                (engine.kernels).run(code, rows.len(), Batch::Rows(&self.inputs, results), file);
                for (&row, results) in rows.iter().zip(results.chunks_exact(width_out)) {
                    outputs[row as usize * width_out..][..width_out].copy_from_slice(results);
                }
            }
            start = end;
        }
    }

    /// A counting sort.
    fn sort(&mut self, indices: &[u32], programs: usize) {
        self.ends.clear();
        self.ends.resize(programs, 0);
        for &index in indices {
            self.ends[index as usize] += 1;
        }
        let mut start = 0;
        for next in &mut self.ends {
            start += std::mem::replace(next, start);
        }
        self.order.resize(indices.len(), 0);
        for (row, &index) in (0..).zip(indices) {
            let next = &mut self.ends[index as usize];
            self.order[*next] = row;
            *next += 1;
        }
    }
}
