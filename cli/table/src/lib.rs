//! Tables of numbers, one row an element. They stream, so memory does not grow with the rows.
//!
//! A table is read exactly or refused with its row, column and cause. Nothing is guessed.

mod npy;
pub mod number;
mod raw;
mod text;
mod writer;

use std::fmt;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use fmag_bytecode::Signature;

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

/// The columns that a table must supply, in the order of a row without a header.
#[derive(Clone, Debug)]
pub struct Columns {
    names: Vec<String>,
    /// Whether the program's author chose the names, so that a header must use them.
    are_named: bool,
}

impl Columns {
    /// The program's inputs, after a `program` column where each row picks a program.
    pub fn new(signature: &Signature, has_program_index: bool) -> Self {
        let index = has_program_index.then(|| "program".to_owned());
        let inputs = signature.components();
        let inputs = inputs.map(|(parameter, component)| parameter.component_name(component));
        let unnamed = Signature::scalars("", signature.inputs(), 0);
        Self {
            names: index.into_iter().chain(inputs).collect(),
            are_named: signature.parameters != unnamed.parameters,
        }
    }

    /// The number of values in a row.
    pub fn width(&self) -> usize {
        self.names.len()
    }

    /// The names of the columns, for a message.
    pub fn names(&self) -> String {
        list(&self.names)
    }

    /// The number of columns and their names, for a message.
    fn describe(&self) -> String {
        format!("{} ({})", self.width(), self.names())
    }
}

/// Some names in quotes, cut to a readable length.
fn list(names: &[impl AsRef<str>]) -> String {
    const MOST: usize = 12;
    let shown = names.iter().take(MOST).map(|name| quote(name.as_ref()));
    let more = (names.len() > MOST).then(|| "…".to_owned());
    shown.chain(more).collect::<Vec<_>>().join(", ")
}

/// Text from a file in quotes, cut short and safe for a terminal.
fn quote(text: &str) -> String {
    const LONGEST: usize = 40;
    let shown = text.chars().take(LONGEST);
    let shown: String = shown
        .map(|c| if c.is_control() { ' ' } else { c })
        .collect();
    let more = text.chars().nth(LONGEST).map_or("", |_| "…");
    format!("`{shown}{more}`")
}

/// A table that is being read.
pub trait Rows {
    /// Replaces `values` with up to `limit` rows. It is left empty at the end of the table.
    fn read(&mut self, limit: usize, values: &mut Vec<f32>) -> Result<()>;

    /// Where a value of the last `read` stands in the file.
    fn place(&self, row: usize, column: usize) -> Place;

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
        Format::Csv | Format::Tsv => Ok(Box::new(text::Text::open(stream, columns, decimal_mark)?)),
    }
}
