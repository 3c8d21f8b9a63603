//! Writing the results of a batch.

use std::fs::File;
use std::io::{self, Seek, Write};

use crate::format::Format;
use crate::{npy, number};

/// Where a table goes.
pub trait Destination: Write {
    /// The new file that takes the bytes, unless they go to a stream.
    fn file(&mut self) -> Option<&mut File>;
}

/// A table that is being written. Unless it is given a header, its rows match those of the input.
pub struct Writer<'a, D> {
    destination: &'a mut D,
    format: Format,
    width: usize,
    rows: u64,
    /// Holds a NumPy array on its way to a stream, as its header needs the number of rows.
    spool: Option<File>,
}

impl<'a, D: Destination> Writer<'a, D> {
    /// Starts a table of at least one column.
    pub fn new(destination: &'a mut D, format: Format, width: usize) -> io::Result<Self> {
        let mut spool = None;
        if format == Format::Npy {
            match destination.file() {
                Some(file) => file.write_all(&npy::header(0, width))?,
                None => spool = Some(tempfile::tempfile()?),
            }
        }
        Ok(Self {
            destination,
            format,
            width,
            rows: 0,
            spool,
        })
    }

    /// Names the columns of a text table, before its first row. The binary formats have no names.
    pub fn write_header(&mut self, names: &[String]) -> io::Result<()> {
        let separator = match self.format {
            Format::Csv => ",",
            Format::Tsv => "\t",
            Format::Npy | Format::F32 => return Ok(()),
        };
        let cell = |name: &String| match name.contains([',', '\t', '"', '\r', '\n']) {
            true => format!("\"{}\"", name.replace('"', "\"\"")),
            false => name.clone(),
        };
        let cells: Vec<_> = names.iter().map(cell).collect();
        writeln!(self.destination, "{}", cells.join(separator))
    }

    /// Appends whole rows.
    pub fn write(&mut self, values: &[f32]) -> io::Result<()> {
        let text = |separator| {
            let mut text = String::new();
            for row in values.chunks(self.width) {
                number::push_line(&mut text, row, separator);
            }
            text.into_bytes()
        };
        let bytes = match self.format {
            Format::Csv => text(','),
            Format::Tsv => text('\t'),
            Format::Npy | Format::F32 => {
                let words: Vec<_> = values.iter().map(|value| value.to_le_bytes()).collect();
                words.into_flattened()
            }
        };
        self.rows += (values.len() / self.width) as u64;
        match &mut self.spool {
            Some(spool) => spool.write_all(&bytes),
            None => self.destination.write_all(&bytes),
        }
    }

    /// Completes the table.
    pub fn finish(mut self) -> io::Result<()> {
        let header = npy::header(self.rows, self.width);
        if let Some(spool) = &mut self.spool {
            self.destination.write_all(&header)?;
            spool.rewind()?;
            io::copy(spool, self.destination)?;
        } else if let (Format::Npy, Some(file)) = (self.format, self.destination.file()) {
            file.rewind()?;
            file.write_all(&header)?;
        }
        Ok(())
    }
}
