//! Raw little-endian f32, row after row.

use std::io::Read;

use fmag_bytecode::text::counted;

use crate::rows::{Place, Result, Rows, refuse};

/// Whether these first bytes are lines of printable text, which real floats hardly ever spell.
pub(super) fn looks_like_text(start: &[u8]) -> bool {
    let is_text = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let has_number_line = |pair: &[u8]| pair[0].is_ascii_digit() && b"\r\n".contains(&pair[1]);
    start.len() > 4 && start.iter().all(is_text) && start.windows(2).any(has_number_line)
}

pub(super) struct Raw<R> {
    stream: R,
    width: usize,
    bytes: Vec<u8>,
    /// The rows before the last batch.
    rows_before: u64,
    /// The bytes in the file, unless it is a stream.
    length: Option<u64>,
}

impl<R: Read> Raw<R> {
    pub(super) fn new(stream: R, width: usize, length: Option<u64>) -> Self {
        Self {
            stream,
            width,
            bytes: Vec::new(),
            rows_before: 0,
            length,
        }
    }
}

impl<R: Read> Rows for Raw<R> {
    fn read(&mut self, limit: usize, values: &mut Vec<f32>) -> Result<()> {
        let row_bytes = self.width * size_of::<f32>();
        self.rows_before += (self.bytes.len() / row_bytes) as u64;
        self.bytes.clear();
        let mut batch = self.stream.by_ref().take((limit * row_bytes) as u64);
        batch.read_to_end(&mut self.bytes)?;
        let left_over = self.bytes.len() % row_bytes;
        if left_over > 0 {
            return refuse(format!(
                "{}: the file ends after {} of this row, but a row of {} takes {row_bytes}",
                self.place(self.bytes.len() / row_bytes, left_over / size_of::<f32>()),
                counted(left_over, "byte"),
                counted(self.width, "value"),
            ));
        }
        values.clear();
        let (words, _) = self.bytes.as_chunks();
        values.extend(words.iter().map(|&word| f32::from_le_bytes(word)));
        Ok(())
    }

    fn place(&self, row: usize, column: usize) -> Place {
        Place {
            row: self.rows_before + row as u64 + 1,
            column: column + 1,
        }
    }

    fn total(&self) -> Option<u64> {
        Some(self.length? / (self.width * size_of::<f32>()) as u64)
    }
}
