//! Batches in columns: one slice for each input and each output.

use std::ops::Range;

use crate::{Engine, RunError, Shape};

/// The most values that an engine without columns of its own turns into rows at once.
const VALUES_AT_ONCE: usize = 1 << 22;

/// One input of a batch in columns.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Column<'a> {
    /// Its value in each row.
    Values(&'a [f32]),
    /// Its value in all rows.
    Constant(f32),
}

impl Column<'_> {
    pub(crate) fn part(self, rows: Range<usize>) -> Self {
        match self {
            Self::Values(values) => Self::Values(&values[rows]),
            constant => constant,
        }
    }
}

impl Shape {
    /// Checks the arguments of [`Engine::run_columns`] and counts their rows.
    pub fn rows_in_columns(
        self,
        inputs: &[Column<'_>],
        outputs: &[&mut [f32]],
    ) -> Result<usize, RunError> {
        let (expected, found) = ((self.inputs, self.outputs), (inputs.len(), outputs.len()));
        if expected != found {
            return Err(RunError::ColumnCount { expected, found });
        }
        let inputs = inputs.iter().filter_map(|column| match column {
            Column::Values(values) => Some(values.len()),
            Column::Constant(_) => None,
        });
        let mut lengths = inputs.chain(outputs.iter().map(|column| column.len()));
        let rows = lengths.next().unwrap_or(0);
        match lengths.find(|&length| length != rows) {
            Some(other) => Err(RunError::UnevenColumns(rows, other)),
            None => Ok(rows),
        }
    }
}

/// Runs columns on an engine that takes only rows.
pub(crate) fn through_rows(
    engine: &(impl Engine + ?Sized),
    inputs: &[Column<'_>],
    outputs: &mut [&mut [f32]],
) -> Result<(), RunError> {
    let rows = engine.shape().rows_in_columns(inputs, outputs)?;
    let (width_in, width_out) = (inputs.len(), outputs.len());
    let piece = VALUES_AT_ONCE / width_in.max(width_out).max(1);
    let (mut given, mut results) = (Vec::new(), Vec::new());
    for first in (0..rows).step_by(piece) {
        let count = piece.min(rows - first);
        given.resize(count * width_in, 0.0);
        results.resize(count * width_out, 0.0);
        for (index, column) in inputs.iter().enumerate() {
            let places = given[index..].iter_mut().step_by(width_in);
            match *column {
                Column::Values(values) => places
                    .zip(&values[first..])
                    .for_each(|(to, from)| *to = *from),
                Column::Constant(value) => places.for_each(|to| *to = value),
            }
        }
        engine.run(&given, &mut results)?;
        for (index, column) in outputs.iter_mut().enumerate() {
            let values = results[index..].iter().step_by(width_out);
            values
                .zip(&mut column[first..])
                .for_each(|(from, to)| *to = *from);
        }
    }
    Ok(())
}
