//! Text tables as people and spreadsheets save them.

mod cells;
mod layout;
mod lines;
mod numbers;

use std::io::Read;
use std::ops::Range;

pub(crate) use cells::is_padding;
use cells::{QuoteError, Separator};
use layout::{Layout, Survey};
use lines::{Line, Lines, MAX_ROW_BYTES};
pub use numbers::DecimalMark;
use numbers::Numbers;

use super::{Columns, Place, Result, Rows, refuse};
use crate::wording::{counted, quote};

/// The layout is decided from this many lines with text, or from fewer if they are long.
const SURVEYED_LINES: usize = 100;
const SURVEYED_BYTES: usize = 1 << 20;

pub(super) struct Text<R> {
    lines: Lines<R>,
    columns: Columns,
    layout: Layout,
    numbers: Numbers,
    /// The row that is being read, and its cells.
    line: Line,
    cells: Vec<Range<usize>>,
    /// The line number of each row of the last batch.
    rows: Vec<u64>,
}

impl<R: Read> Text<R> {
    pub(super) fn open(stream: R, columns: &Columns, mark: Option<DecimalMark>) -> Result<Self> {
        let mut lines = Lines::new(stream)?;
        let mut head = first_lines(&mut lines)?;
        let mut layout = Survey::new(&head, columns, mark).layout()?;
        if layout.separator == Separator::Absent && mark != Some(DecimalMark::Comma) {
            // In a single column, `2,5` may as well be a row with a cell too many.
            layout.separator = Separator::Character(',');
        }
        head.drain(..layout.skipped);
        let mut numbers = Numbers::new(mark, layout.separator);
        for line in head
            .iter()
            .filter(|line| cells::comment(&line.text).is_none())
        {
            let cells = layout.separator.cells(&line.text);
            for cell in layout
                .positions
                .iter()
                .filter_map(|&position| cells.get(position))
            {
                numbers.preview(cell, line.number);
            }
        }
        lines.ahead = head.into();
        Ok(Self {
            lines,
            columns: columns.clone(),
            layout,
            numbers,
            line: Line::default(),
            cells: Vec::new(),
            rows: Vec::new(),
        })
    }

    fn refuse_cell<T>(&self, position: usize, cause: impl std::fmt::Display) -> Result<T> {
        let place = Place {
            row: self.line.number,
            column: position + 1,
        };
        refuse(format!("{place}: {cause}"))
    }

    /// Splits the line, joining the following ones while a quote is open. Counts the cells.
    fn split(&mut self) -> Result<usize> {
        loop {
            match self
                .layout
                .separator
                .split(&self.line.text, &mut self.cells)
            {
                Ok(count) => return Ok(count),
                Err(QuoteError::Unclosed) if self.join_until_quote()? => {}
                Err(error) => return self.refuse_cell(self.cells.len(), error),
            }
        }
    }

    /// Appends lines up to one that closes the open quote, or says that none does.
    fn join_until_quote(&mut self) -> Result<bool> {
        /// Each such cell splits the row anew, so their number is bounded.
        const MAX_CELLS_BEFORE: usize = 1000;
        let mut next = Line::default();
        while self.cells.len() < MAX_CELLS_BEFORE
            && self.line.text.len() < MAX_ROW_BYTES
            && self.lines.next(&mut next)?
        {
            self.line.text.extend(["\n", &next.text]);
            if cells::closing_quote(&next.text).is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn check_width(&self, count: usize) -> Result<()> {
        let (width, filled) = (self.layout.width, self.cells.len());
        if (filled..=count).contains(&width) {
            return Ok(());
        }
        let found = if filled > width { filled } else { count };
        let wanted = match self.layout.has_header {
            true => format!("the header has {width}"),
            false => format!("the program needs {}", self.columns.describe()),
        };
        let hint = match self.layout.separator {
            Separator::Character(',') if found > width && width == 1 => {
                "; if the comma is a decimal comma, pass `--decimal comma`"
            }
            Separator::Character(',') if found > width => {
                "; a number with a comma in it needs quotes, or semicolons between the cells"
            }
            _ => "",
        };
        let cause = format!(
            "the row has {}, but {wanted}{hint}",
            counted(found, "column")
        );
        self.refuse_cell(found.min(width), cause)
    }

    fn read_row(&mut self, values: &mut Vec<f32>) -> Result<()> {
        let count = self.split()?;
        self.check_width(count)?;
        for (&position, name) in self.layout.positions.iter().zip(&self.columns.names) {
            let cell = &self.line.text[self.cells.get(position).cloned().unwrap_or_default()];
            match self.numbers.read(cell, self.line.number) {
                Ok(value) => values.push(value),
                Err(_) if cell.is_empty() => {
                    return self.refuse_cell(position, format!("the cell for `{name}` is empty"));
                }
                Err(cause) => {
                    return self.refuse_cell(position, format!("{} {cause}", quote(cell)));
                }
            }
        }
        Ok(())
    }
}

/// The start of the table, with each run of blank lines cut to one.
fn first_lines(lines: &mut Lines<impl Read>) -> Result<Vec<Line>> {
    let mut head: Vec<Line> = Vec::new();
    let (mut count, mut bytes) = (0, 0);
    let mut line = Line::default();
    while count < SURVEYED_LINES
        && (bytes < SURVEYED_BYTES || count < 3)
        && lines.next(&mut line)?
    {
        let is_blank = cells::is_blank(&line.text);
        let is_comment = cells::comment(&line.text).is_some();
        if is_blank && head.last().is_none_or(|last| cells::is_blank(&last.text)) {
            continue;
        }
        // Only the last comments can be a header, so a long preamble need not be kept.
        if count == 0 && head.len() == SURVEYED_LINES {
            bytes -= head.remove(0).text.len();
        }
        count += usize::from(!is_blank && (!is_comment || count > 0));
        bytes += line.text.len();
        head.push(std::mem::take(&mut line));
    }
    Ok(head)
}

impl<R: Read> Rows for Text<R> {
    fn read(&mut self, limit: usize, values: &mut Vec<f32>) -> Result<()> {
        values.clear();
        self.rows.clear();
        while self.rows.len() < limit && self.lines.next(&mut self.line)? {
            if !cells::is_blank(&self.line.text) && cells::comment(&self.line.text).is_none() {
                self.read_row(values)?;
                self.rows.push(self.line.number);
            }
        }
        Ok(())
    }

    fn place(&self, row: usize, column: usize) -> Place {
        Place {
            row: self.rows[row],
            column: self.layout.positions[column] + 1,
        }
    }
}
