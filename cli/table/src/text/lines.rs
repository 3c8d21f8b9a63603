//! Numbered lines from a stream, whatever its encoding and line endings.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use fmag_bytecode::text::Encoding;

use crate::rows::{Result, refuse};

/// The longest row. It holds a number for every register, several times over.
pub(super) const MAX_ROW_BYTES: usize = 1 << 22;

#[derive(Clone, Default)]
pub(super) struct Line {
    pub(super) number: u64,
    pub(super) text: String,
}

type Utf8<R> = BufReader<DecodeReaderBytes<io::Chain<io::Cursor<Vec<u8>>, R>, Vec<u8>>>;

pub(super) struct Lines<R> {
    stream: Utf8<R>,
    bytes: Vec<u8>,
    number: u64,
    /// Whether the last line ended with a CR, which an LF may follow.
    is_after_return: bool,
    /// Lines that were looked at, and come again.
    pub(super) ahead: VecDeque<Line>,
}

impl<R: Read> Lines<R> {
    pub(super) fn new(mut stream: R) -> io::Result<Self> {
        let mut start = Vec::new();
        stream.by_ref().take(4).read_to_end(&mut start)?;
        let (encoding, mark) = Encoding::detect(&start);
        let stream = DecodeReaderBytesBuilder::new()
            .bom_sniffing(false)
            .encoding(encoding.utf16())
            .build(io::Cursor::new(start.split_off(mark)).chain(stream));
        Ok(Self {
            stream: BufReader::with_capacity(1 << 16, stream),
            bytes: Vec::new(),
            number: 0,
            is_after_return: false,
            ahead: VecDeque::new(),
        })
    }

    /// Reads the next line into `line`, or says that there is none.
    pub(super) fn next(&mut self, line: &mut Line) -> Result<bool> {
        if let Some(ahead) = self.ahead.pop_front() {
            *line = ahead;
            return Ok(true);
        }
        self.number += 1;
        if !self.read_bytes()? {
            return Ok(false);
        }
        line.number = self.number;
        line.text.clear();
        line.text.extend(Encoding::Utf8.decode(&self.bytes));
        Ok(true)
    }

    fn read_bytes(&mut self) -> Result<bool> {
        let row = self.number;
        self.bytes.clear();
        if std::mem::take(&mut self.is_after_return) && self.stream.fill_buf()?.starts_with(b"\n") {
            self.stream.consume(1);
        }
        loop {
            let buffer = self.stream.fill_buf()?;
            let end = buffer
                .iter()
                .position(|byte| matches!(byte, b'\n' | b'\r' | 0));
            let length = end.unwrap_or(buffer.len());
            let ending = buffer.get(length).copied();
            self.bytes.extend(&buffer[..length]);
            self.stream.consume(length + usize::from(end.is_some()));
            match ending {
                _ if self.bytes.len() > MAX_ROW_BYTES => {
                    return refuse(format!(
                        "row {row} is longer than the limit of {MAX_ROW_BYTES} bytes"
                    ));
                }
                Some(0) => {
                    return refuse(format!(
                        "row {row} has a NUL byte, so this is not a text table; \
                         for raw floats, pass `--input-format f32`"
                    ));
                }
                Some(ending) => {
                    self.is_after_return = ending == b'\r';
                    return Ok(true);
                }
                None if length == 0 => return Ok(!self.bytes.is_empty()),
                None => {}
            }
        }
    }
}
