//! NumPy's `.npy`: a header that is a Python dictionary, then the array.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use fmag_bytecode::text::counted;

use crate::columns::Columns;
use crate::rows::{Place, Result, Rows, TableError, refuse};
use crate::wording::quote;

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";

/// NumPy's own reader takes 10,000.
const MAX_HEADER_BYTES: usize = 1 << 16;

/// The header of an f32 array. Its length does not depend on `rows`, so it can be written last.
pub(super) fn header(rows: u64, columns: usize) -> Vec<u8> {
    const LENGTH: u16 = 118;
    let dictionary =
        format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({rows}, {columns}), }}");
    let padded = format!("{dictionary:0$}\n", usize::from(LENGTH) - 1);
    [MAGIC, &[1, 0], &LENGTH.to_le_bytes(), padded.as_bytes()].concat()
}

/// Reads the header, and checks the array's shape against the columns.
pub(super) fn open<'a>(
    mut stream: impl Read + 'a,
    file: Option<File>,
    columns: &Columns,
) -> Result<Box<dyn Rows + 'a>> {
    let (dictionary, header_bytes) = read_dictionary(&mut stream)?;
    let header = Header::parse(&dictionary)?;
    let columns = header.columns(columns);
    let width = columns.width();
    let rows = header.rows(&columns)?;
    let storage = match file {
        _ if !header.is_column_major || width == 1 || rows <= 1 => Storage::ByRow(stream),
        Some(file) => Storage::ByColumn(file, header_bytes),
        None => {
            let mut copy = tempfile::tempfile()?;
            io::copy(&mut stream, &mut copy)?;
            Storage::ByColumn(copy, 0)
        }
    };
    let array = Array {
        storage,
        element: header.element,
        rows,
        width,
        columns,
        batch: 0..0,
        bytes: Vec::new(),
    };
    if let Storage::ByColumn(file, start) = &array.storage {
        let needed = u128::from(rows) * (width * header.element.bytes) as u128;
        if u128::from(file.metadata()?.len()) != u128::from(*start) + needed {
            return Err(wrong_length(rows));
        }
    }
    Ok(Box::new(array))
}

fn wrong_length(rows: u64) -> TableError {
    TableError::Contents(format!(
        "the file is truncated or damaged: its length does not fit the {rows} rows in its header"
    ))
}

/// The header's text, and the offset of the array.
fn read_dictionary(stream: &mut impl Read) -> Result<(String, u64)> {
    let mut fill = |bytes: &mut [u8]| match stream.read_exact(bytes) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
            refuse("the file is truncated: it ends inside its NumPy header")
        }
        other => Ok(other?),
    };
    let mut start = [0; 8];
    fill(&mut start)?;
    let length_bytes = match start[6] {
        1 => 2,
        2 | 3 => 4,
        version => return refuse(format!("NumPy format version {version} is not supported")),
    };
    let mut length = [0; 4];
    fill(&mut length[..length_bytes])?;
    let length = u32::from_le_bytes(length) as usize;
    if length > MAX_HEADER_BYTES {
        return refuse(format!(
            "the NumPy header claims {length} bytes, more than the limit of {MAX_HEADER_BYTES}"
        ));
    }
    let mut text = vec![0; length];
    fill(&mut text)?;
    let offset = start.len() + length_bytes + length;
    Ok((String::from_utf8_lossy(&text).into_owned(), offset as u64))
}

#[derive(Clone, Copy)]
struct Element {
    bytes: usize,
    is_big_endian: bool,
}

impl Element {
    /// The nearest f32, or the value itself where that would overflow.
    fn read(self, bytes: &[u8]) -> std::result::Result<f32, f64> {
        let push = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = match self.is_big_endian {
            true => bytes.iter().fold(0, push),
            false => bytes.iter().rfold(0, push),
        };
        if self.bytes == size_of::<f32>() {
            return Ok(f32::from_bits(bits as u32));
        }
        let wide = f64::from_bits(bits);
        match wide as f32 {
            narrow if narrow.is_infinite() && wide.is_finite() => Err(wide),
            narrow => Ok(narrow),
        }
    }
}

struct Header {
    element: Element,
    is_column_major: bool,
    shape: Vec<u64>,
}

impl Header {
    fn parse(dictionary: &str) -> Result<Self> {
        let compact: String = dictionary.replace('"', "'").split_whitespace().collect();
        let between = |start, end: &[char]| Some(compact.split_once(start)?.1.split_once(end)?.0);
        let damaged = || TableError::Contents("the NumPy header is damaged".to_owned());
        let kind = match between("'descr':'", &['\'']) {
            Some(kind) => kind,
            None if compact.contains("'descr':[") => "structured",
            None => return Err(damaged()),
        };
        let bytes = match kind {
            "<f4" | ">f4" => 4,
            "<f8" | ">f8" => 8,
            _ => {
                return refuse(format!(
                    "the array's dtype is {}, not float32 or float64; convert it with \
                     `.astype(numpy.float32)`",
                    quote(kind)
                ));
            }
        };
        let is_column_major = match between("'fortran_order':", &[',', '}']) {
            Some("True") => true,
            Some("False") => false,
            _ => return Err(damaged()),
        };
        let shape = between("'shape':(", &[')']).ok_or_else(damaged)?;
        // Python 2 ended a long integer with `L`.
        let side = |side: &str| side.trim_end_matches('L').parse().map_err(|_| damaged());
        Ok(Self {
            element: Element {
                bytes,
                is_big_endian: kind.starts_with('>'),
            },
            is_column_major,
            shape: shape
                .split_terminator(',')
                .map(side)
                .collect::<Result<_>>()?,
        })
    }

    /// Those of the columns that the shape has room for. An array of one side is a column if the
    /// program can do with one.
    fn columns(&self, all: &Columns) -> Columns {
        let counted = |&values: &u64| all.counted(values.try_into().ok().filter(|&it| it > 0)?);
        let found = match &self.shape[..] {
            [values] => counted(&1).or_else(|| counted(values)),
            sides => sides.last().and_then(counted),
        };
        found.unwrap_or_else(|| all.clone())
    }

    fn rows(&self, columns: &Columns) -> Result<u64> {
        let width = columns.width() as u64;
        match self.shape[..] {
            [rows] if width == 1 || rows == 0 => Ok(rows),
            [values] if values == width => Ok(1),
            [rows, values] if values == width => Ok(rows),
            _ => {
                let sides: Vec<_> = self.shape.iter().take(8).map(u64::to_string).collect();
                refuse(format!(
                    "the array has shape ({}), but must have (rows, {width}): {} for {}{}",
                    sides.join(", "),
                    counted(columns.width(), "column"),
                    columns.names(),
                    columns.choices(),
                ))
            }
        }
    }
}

enum Storage<R> {
    ByRow(R),
    /// The file, and the offset of the array in it.
    ByColumn(File, u64),
}

struct Array<R> {
    storage: Storage<R>,
    element: Element,
    rows: u64,
    width: usize,
    columns: Columns,
    /// The rows that were read last.
    batch: std::ops::Range<u64>,
    bytes: Vec<u8>,
}

impl<R: Read> Array<R> {
    /// Reads the batch, and gives the steps in `bytes` from row to row and from column to column.
    fn fill(&mut self, count: usize) -> Result<(usize, usize)> {
        let size = self.element.bytes;
        let length = count * self.width * size;
        match &mut self.storage {
            Storage::ByRow(stream) => {
                // One byte more than the last batch holds shows whether anything follows it.
                let asked = length as u64 + u64::from(self.batch.end == self.rows);
                self.bytes.clear();
                if stream.take(asked).read_to_end(&mut self.bytes)? != length {
                    return Err(wrong_length(self.rows));
                }
                Ok((self.width * size, size))
            }
            Storage::ByColumn(file, start) => {
                self.bytes.resize(length, 0);
                let pieces = self.bytes.chunks_mut((count * size).max(1));
                for (column, piece) in (0..).zip(pieces) {
                    let first = column * self.rows + self.batch.start;
                    file.seek(SeekFrom::Start(*start + first * size as u64))?;
                    file.read_exact(piece)?;
                }
                Ok((size, count * size))
            }
        }
    }
}

impl<R: Read> Rows for Array<R> {
    fn read(&mut self, limit: usize, values: &mut Vec<f32>) -> Result<()> {
        let count = (self.rows - self.batch.end).min(limit as u64);
        self.batch = self.batch.end..self.batch.end + count;
        let (row_step, column_step) = self.fill(count as usize)?;
        values.clear();
        for row in 0..count as usize {
            for column in 0..self.width {
                let start = row * row_step + column * column_step;
                match self
                    .element
                    .read(&self.bytes[start..][..self.element.bytes])
                {
                    Ok(value) => values.push(value),
                    Err(wide) => {
                        let place = self.place(row, column);
                        return refuse(format!("{place}: {wide:e} is too large for an f32"));
                    }
                }
            }
        }
        Ok(())
    }

    fn place(&self, row: usize, column: usize) -> Place {
        Place {
            row: self.batch.start + row as u64 + 1,
            column: column + 1,
        }
    }

    fn columns(&self) -> Option<&Columns> {
        Some(&self.columns)
    }

    fn total(&self) -> Option<u64> {
        Some(self.rows)
    }
}
