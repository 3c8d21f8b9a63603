//! What every reader gives: rows, or a refusal with its place.

use std::{fmt, io};

use crate::columns::Columns;

/// Why a table cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum TableError {
    /// The file or stream failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The contents are wrong or ambiguous.
    #[error("{0}")]
    Contents(String),
}

pub(crate) type Result<T> = std::result::Result<T, TableError>;

pub(crate) fn refuse<T>(message: impl Into<String>) -> Result<T> {
    Err(TableError::Contents(message.into()))
}

/// A row and a column of the file, counted from 1 as a spreadsheet does.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub(crate) row: u64,
    pub(crate) column: usize,
}

impl Place {
    /// The row alone.
    pub fn row(self) -> u64 {
        self.row
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {}, column {}", self.row, self.column)
    }
}

/// A table that is being read.
pub trait Rows {
    /// Replaces `values` with up to `limit` rows. It is left empty at the end of the table.
    fn read(&mut self, limit: usize, values: &mut Vec<f32>) -> Result<()>;

    /// Where a value of the last `read` stands in the file.
    fn place(&self, row: usize, column: usize) -> Place;

    /// Whether the columns were found by their names, and not by position.
    fn has_header(&self) -> bool {
        false
    }

    /// The columns that the table has, where it may have left out some with defaults. `None`
    /// means all that were asked for.
    fn columns(&self) -> Option<&Columns> {
        None
    }

    /// The headings of the columns that are read, and those of the others.
    fn headings(&self) -> (Vec<String>, Vec<String>) {
        Default::default()
    }

    /// The number of rows, where the file states it.
    fn total(&self) -> Option<u64> {
        None
    }
}
