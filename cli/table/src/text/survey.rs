//! The first lines of a table, from which its layout is decided.

use std::borrow::Cow;
use std::io::Read;

use super::cells::{Separator, is_blank};
use super::comment;
use super::lines::{Line, Lines, MAX_ROW_BYTES};
use super::numbers::{DecimalMark, is_number};
use crate::columns::Columns;
use crate::names::{self, Match, without_unit};
use crate::rows::{Result, refuse};

/// A survey takes this many lines with text, or fewer if they are long.
const SURVEYED_LINES: usize = 100;
const SURVEYED_BYTES: usize = 1 << 20;

/// The most comments above a table that may be its header or one of its rows.
const MAX_COMMENTS: usize = 10_000;

pub(super) struct Survey<'a> {
    pub(super) lines: Cow<'a, [Line]>,
    /// The first line after Excel's `sep=;`, if that is there.
    pub(super) start: usize,
    pub(super) columns: &'a Columns,
    separators: Vec<Separator>,
}

impl<'a> Survey<'a> {
    pub(super) fn read(
        lines: &mut Lines<impl Read>,
        columns: &'a Columns,
        mark: Option<DecimalMark>,
    ) -> Result<Self> {
        let mut survey = Self {
            lines: Cow::default(),
            start: 0,
            columns,
            separators: Separator::CANDIDATES.to_vec(),
        };
        if mark == Some(DecimalMark::Comma) && columns.fewest() <= 1 {
            // Last of all, a comma may still separate cells in quotes.
            survey.separators.sort_by_key(|&it| it == Separator::COMMA);
        }
        survey.take_first(lines)?;
        Ok(survey)
    }

    /// The same lines, for a program that needs other columns.
    pub(super) fn for_columns<'b>(&'b self, columns: &'b Columns) -> Survey<'b> {
        Survey {
            lines: Cow::Borrowed(&self.lines),
            start: self.start,
            columns,
            separators: self.separators.clone(),
        }
    }

    /// Takes the start of the table, with each run of blank lines cut to one, and without the
    /// comments that have no bearing on it. So a preamble of any length hides no header.
    fn take_first(&mut self, lines: &mut Lines<impl Read>) -> Result<()> {
        let (mut count, mut bytes) = (0, 0);
        let (mut comments, mut comment_bytes) = (0, 0);
        let mut line = Line::default();
        while count < SURVEYED_LINES
            && (bytes < SURVEYED_BYTES || count < 3)
            && comments <= MAX_COMMENTS
            && comment_bytes <= MAX_ROW_BYTES
            && lines.next(&mut line)?
        {
            if is_blank(&line.text) {
                if self.lines.last().is_none_or(|last| is_blank(&last.text)) {
                    continue;
                }
                line.text = String::new();
            } else if let Some(text) = comment::text(&line.text) {
                if comment::is_certain(&line.text) && !self.may_be_header(text) {
                    continue;
                }
                (comments, comment_bytes) = (comments + 1, comment_bytes + line.text.len());
            } else {
                (count, bytes) = (count + 1, bytes + line.text.len());
            }
            if self.lines.is_empty()
                && let Some(separator) = declared_separator(&line.text)
            {
                (self.start, self.separators) = (1, vec![Separator::Character(separator)]);
            }
            self.lines.to_mut().push(std::mem::take(&mut line));
        }
        match self.lines.last() {
            Some(last)
                if count == 0 && (comments > MAX_COMMENTS || comment_bytes > MAX_ROW_BYTES) =>
            {
                refuse(format!(
                    "row {}: the comments above the table are over the limit of {MAX_COMMENTS} lines \
                 or {MAX_ROW_BYTES} bytes",
                    last.number
                ))
            }
            _ => Ok(()),
        }
    }

    /// Whether a comment has enough cells for a header, and the name of a column among them.
    fn may_be_header(&self, comment: &str) -> bool {
        let (width, fewest) = (self.columns.width(), self.columns.fewest());
        self.headings(comment::without_label(comment).trim_start())
            .any(|(_, cells)| cells.len() >= fewest && self.missing(&cells).len() < width)
    }

    /// The needed names that are not among the cells.
    pub(super) fn missing(&self, cells: &[&str]) -> Vec<&'a String> {
        let names = &self.columns.names;
        let matches = names.iter().zip(names::find(names, cells));
        let missing = matches.filter(|&(_, found)| found == Match::Missing);
        missing.map(|(name, _)| name).collect()
    }

    pub(super) fn declares_separator(&self) -> bool {
        self.start > 0
    }

    /// The lines from `start` on that are neither blank nor comments, each with its index.
    pub(super) fn content(&self, start: usize) -> impl Iterator<Item = (usize, &str)> {
        let texts = self.lines.iter().map(|line| line.text.as_str());
        (start..)
            .zip(texts.skip(start))
            .filter(|(_, text)| !is_blank(text) && comment::text(text).is_none())
    }

    /// The content before line `end`.
    pub(super) fn content_above(&self, end: usize) -> impl Iterator<Item = (usize, &str)> {
        self.content(self.start)
            .take_while(move |&(index, _)| index < end)
    }

    /// The text of each comment before line `end`, with its index.
    pub(super) fn comments_above(&self, end: usize) -> impl Iterator<Item = (usize, &str)> {
        let lines = self.lines[..end].iter().enumerate();
        lines.filter_map(|(index, line)| Some((index, comment::text(&line.text)?)))
    }

    /// The separators that split a line, each with its cells.
    fn splits<'t>(&self, text: &'t str) -> impl Iterator<Item = (Separator, Vec<&'t str>)> {
        self.separators.iter().filter_map(move |&separator| {
            let occurs = match separator {
                Separator::Character(it) => self.declares_separator() || text.contains(it),
                Separator::Blanks => text.trim().contains([' ', '\t']),
                Separator::Absent => true,
            };
            occurs.then(|| (separator, separator.cells(text)))
        })
    }

    /// The ways to read a line as a header. Between blanks, a unit is no heading of its own.
    pub(super) fn headings<'t>(
        &self,
        text: &'t str,
    ) -> impl Iterator<Item = (Separator, Vec<&'t str>)> {
        self.splits(text).map(|(separator, mut cells)| {
            cells.retain(|cell| {
                separator != Separator::Blanks || cell.is_empty() || !without_unit(cell).is_empty()
            });
            (separator, cells)
        })
    }

    /// The first line that is nothing but numbers, and the separator that makes it so. A lone
    /// number in a wider table may be a title.
    pub(super) fn first_row(&self) -> Option<(usize, Separator)> {
        let fewest = self.columns.fewest().clamp(1, 2);
        self.content(self.start).find_map(|(index, text)| {
            // `1,5 2,5` splits at its space, but `1,5` alone stays two cells.
            let (separator, _) = self.splits(text).find(|(_, cells)| {
                cells.len() >= fewest && cells.iter().all(|cell| is_number(cell))
            })?;
            Some((index, separator))
        })
    }
}

/// The `;` of Excel's first line `sep=;`.
fn declared_separator(line: &str) -> Option<char> {
    let separator = line.trim_matches('"').strip_prefix("sep=")?;
    separator.chars().next().filter(|&c| c != '"')
}
