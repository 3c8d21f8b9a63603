//! A thread's part of a batch, and its way in and out of a tile's register file.

use std::ops::Range;

use super::code::Code;
use super::transpose::{columns_to_rows, rows_to_columns};
use crate::Column;

pub enum Batch<'a, 'b> {
    Rows(&'a [f32], &'a mut [f32]),
    Columns(&'a [Column<'a>], &'a mut [&'b mut [f32]]),
}

impl Batch<'_, '_> {
    /// Puts the inputs of some rows in their slots, which lie `lanes` values apart.
    #[inline(always)]
    pub fn load(&self, code: &Code, rows: Range<usize>, file: &mut [f32], lanes: usize) {
        match self {
            Self::Rows(inputs, _) => {
                let width = code.inputs.len();
                let inputs = &inputs[rows.start * width..rows.end * width];
                rows_to_columns(inputs, &code.inputs, file, lanes);
            }
            Self::Columns(inputs, _) => {
                for (column, &slot) in inputs.iter().zip(&code.inputs) {
                    let slot = &mut file[slot as usize * lanes..][..lanes];
                    match *column {
                        Column::Values(values) => {
                            slot[..rows.len()].copy_from_slice(&values[rows.clone()])
                        }
                        Column::Constant(value) => slot.fill(value),
                    }
                }
            }
        }
    }

    /// The reverse of [`Self::load`], for the outputs.
    #[inline(always)]
    pub fn store(&mut self, code: &Code, rows: Range<usize>, file: &[f32], lanes: usize) {
        match self {
            Self::Rows(_, outputs) => {
                let width = code.outputs.len();
                let outputs = &mut outputs[rows.start * width..rows.end * width];
                columns_to_rows(file, lanes, &code.outputs, outputs);
            }
            Self::Columns(_, outputs) => {
                for (column, &slot) in outputs.iter_mut().zip(&code.outputs) {
                    let slot = &file[slot as usize * lanes..][..rows.len()];
                    column[rows.clone()].copy_from_slice(slot);
                }
            }
        }
    }
}
