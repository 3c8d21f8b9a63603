//! Tables of numbers, one row an element. They stream, so memory does not grow with the rows.
//!
//! A table is read exactly or refused with its row, column and cause. Nothing is guessed.

mod columns;
mod names;
mod npy;
pub mod number;
mod raw;
mod text;
mod wording;
mod writer;

use std::fmt;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

pub use columns::Columns;
pub use text::DecimalMark;
pub use writer::{Destination, Writer};

/// How a table is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Format {
    /// Text with commas; on input also semicolons, tabs, bars or spaces
    Csv,
    /// Text with tabs
    Tsv,
    /// A NumPy array
    Npy,
    /// Raw little-endian f32, row after row
    F32,
}

impl Format {
    /// The format that a file's extension names.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "csv" | "txt" => Some(Self::Csv),
            "tsv" => Some(Self::Tsv),
            "npy" => Some(Self::Npy),
            "f32" => Some(Self::F32),
            _ => None,
        }
    }
}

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

type Result<T> = std::result::Result<T, TableError>;

fn refuse<T>(message: impl Into<String>) -> Result<T> {
    Err(TableError::Contents(message.into()))
}

/// A row and a column of the file, counted from 1 as a spreadsheet does.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    row: u64,
    column: usize,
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

    /// The number of rows, where the file states it.
    fn total(&self) -> Option<u64> {
        None
    }
}

/// Starts to read a table of at least one column. A NumPy file is known by its first bytes.
///
/// `file` is the regular file behind `stream`, if there is one: column-major arrays must seek.
pub fn open<'a>(
    mut stream: impl Read + 'a,
    file: Option<File>,
    format: Format,
    columns: &Columns,
    decimal_mark: Option<DecimalMark>,
) -> Result<Box<dyn Rows + 'a>> {
    let mut start = Vec::new();
    stream.by_ref().take(256).read_to_end(&mut start)?;
    let is_npy = start.starts_with(npy::MAGIC);
    if format == Format::F32 && raw::looks_like_text(&start) {
        return refuse("this is text, not raw f32; name it `.csv`, or pass `--input-format csv`");
    }
    if format != Format::F32 && start.starts_with(b"PK\x03\x04") {
        return refuse("this is a zip archive, such as .xlsx or .npz; save it as .csv or .npy");
    }
    let stream = Cursor::new(start).chain(stream);
    match format {
        _ if is_npy => npy::open(stream, file, columns),
        Format::Npy => refuse("not a NumPy file: it does not start with `\\x93NUMPY`"),
        Format::F32 => {
            let length = file.map(|file| file.metadata()).transpose()?;
            let length = length.map(|metadata| metadata.len());
            Ok(Box::new(raw::Raw::new(stream, columns.width(), length)))
        }
        Format::Csv | Format::Tsv => Ok(Box::new(text::Text::open(
            stream,
            format,
            columns,
            decimal_mark,
        )?)),
    }
}
