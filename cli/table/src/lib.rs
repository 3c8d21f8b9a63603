//! Tables of numbers, one row an element. They stream, so memory does not grow with the rows.
//!
//! A table is read exactly or refused with its row, column and cause. Nothing is guessed.

mod columns;
mod format;
mod names;
mod npy;
pub mod number;
mod raw;
mod rows;
mod text;
mod wording;
mod writer;

use std::fs::File;
use std::io::{Cursor, Read};

pub use columns::Columns;
pub use format::Format;
pub use rows::{Place, Rows, TableError};
use rows::{Result, refuse};
pub use text::DecimalMark;
pub use writer::{Destination, Writer};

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
