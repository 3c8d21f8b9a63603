//! Text tables as people and spreadsheets save them.

mod cells;
mod comment;
mod header;
mod layout;
mod lines;
mod numbers;
mod optional;
mod preamble;
mod survey;

use std::io::Read;
use std::ops::Range;

use cells::{QuoteError, Separator};
use fmag_bytecode::text::counted;
use layout::Layout;
use lines::{Line, Lines, MAX_ROW_BYTES};
pub use numbers::DecimalMark;
use numbers::{Numbers, is_number};
use survey::Survey;

use crate::columns::Columns;
use crate::format::Format;
use crate::rows::{Place, Result, Rows, refuse};
use crate::wording::quote;

pub(super) struct Text<R> {
    lines: Lines<R>,
    columns: Columns,
    layout: Layout,
    numbers: Numbers,
    /// Whether a comma is both the separator and the decimal mark, and no quoted number shows how
    /// the table keeps them apart.
    is_comma_in_doubt: bool,
    /// The row that is being read, and its cells.
    line: Line,
    cells: Vec<Range<usize>>,
    /// The line number of each row of the last batch.
    rows: Vec<u64>,
}

/// Decides the layout of a table from its first lines.
fn recognize(survey: &Survey<'_>, format: Format, mark: Option<DecimalMark>) -> Result<Layout> {
    let (first, separator) = survey.first_row().unzip();
    let end = first.unwrap_or(survey.lines.len());
    let mut layout = match header::find(survey, end, separator)? {
        Some(layout) => layout,
        None => preamble::pass(survey, end, separator)?,
    };
    let is_one_column = || {
        survey
            .content(layout.skipped)
            .all(|(_, row)| is_number(row.trim()))
    };
    let is_comma_certain = layout.has_header || survey.declares_separator();
    layout.separator = match (layout.separator, format) {
        (Separator::Absent, Format::Tsv) => Separator::TAB,
        (Separator::COMMA, Format::Tsv) if !is_comma_certain && is_one_column() => Separator::TAB,
        // In a single column, `2,5` may as well be a row with a cell too many.
        (Separator::Absent, _) if mark != Some(DecimalMark::Comma) => Separator::COMMA,
        (separator, _) => separator,
    };
    Ok(layout)
}

impl<R: Read> Text<R> {
    pub(super) fn open(
        stream: R,
        format: Format,
        columns: &Columns,
        mark: Option<DecimalMark>,
    ) -> Result<Self> {
        let mut lines = Lines::new(stream)?;
        let survey = Survey::read(&mut lines, columns, mark)?;
        let columns = optional::present(&survey);
        let layout = recognize(&survey.for_columns(&columns), format, mark)?;
        let mut numbers = Numbers::new(mark, layout.separator);
        let mut is_comma_in_doubt =
            layout.separator == Separator::COMMA && mark == Some(DecimalMark::Comma);
        for (index, text) in survey.content(layout.skipped) {
            let cells = layout.separator.cells(text);
            for cell in layout.positions.iter().filter_map(|&at| cells.get(at)) {
                numbers.preview(cell, survey.lines[index].number);
                is_comma_in_doubt &= !cell.contains(',');
            }
        }
        lines.ahead = survey
            .lines
            .into_owned()
            .into_iter()
            .skip(layout.skipped)
            .collect();
        Ok(Self {
            lines,
            columns,
            layout,
            numbers,
            is_comma_in_doubt,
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
            Separator::COMMA if found > width && width == 1 => {
                "; if the comma is a decimal comma, pass `--decimal comma`"
            }
            Separator::COMMA if found > width => {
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

    /// Refuses a bare comma between digits. Under a header, whole numbers leave no doubt.
    fn check_commas(&self) -> Result<()> {
        let text = &self.line.text;
        for (position, pair) in self.cells.windows(2).enumerate() {
            let both = &text[pair[0].start..pair[1].end];
            if &text[pair[0].end..pair[1].start] == ","
                && pair.iter().all(|cell| is_number(&text[cell.clone()]))
                && (!self.layout.has_header || both.contains('.'))
            {
                let cause = format!(
                    "the comma in {} cannot be both a separator and a decimal comma; leave out \
                     `--decimal comma`, or put the cells in quotes or semicolons between them",
                    quote(both)
                );
                return self.refuse_cell(position, cause);
            }
        }
        Ok(())
    }

    /// Whether the line is neither blank nor a comment.
    fn is_row(&self) -> Result<bool> {
        let text = &self.line.text;
        if comment::text(text).is_none() {
            return Ok(!cells::is_blank(text));
        }
        if self.layout.may_be_row(text) {
            let cause = format!(
                "{} may be a row or a comment; start a comment with `# `, \
                 or put a cell that starts with `#` in quotes",
                quote(text)
            );
            return self.refuse_cell(0, cause);
        }
        Ok(false)
    }

    fn read_row(&mut self, values: &mut Vec<f32>) -> Result<()> {
        let count = self.split()?;
        if self.is_comma_in_doubt {
            self.check_commas()?;
        }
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

impl<R: Read> Rows for Text<R> {
    fn read(&mut self, limit: usize, values: &mut Vec<f32>) -> Result<()> {
        values.clear();
        self.rows.clear();
        while self.rows.len() < limit && self.lines.next(&mut self.line)? {
            if self.is_row()? {
                self.read_row(values)?;
                self.rows.push(self.line.number);
            }
        }
        Ok(())
    }

    fn has_header(&self) -> bool {
        self.layout.has_header
    }

    fn columns(&self) -> Option<&Columns> {
        Some(&self.columns)
    }

    fn headings(&self) -> (Vec<String>, Vec<String>) {
        let mut unread = Vec::from_iter(self.layout.headings.iter().cloned().map(Some));
        let positions = self.layout.positions.iter();
        let read = Vec::from_iter(positions.filter_map(|&at| unread.get_mut(at)?.take()));
        (read, unread.into_iter().flatten().collect())
    }

    fn place(&self, row: usize, column: usize) -> Place {
        Place {
            row: self.rows[row],
            column: self.layout.positions[column] + 1,
        }
    }
}
