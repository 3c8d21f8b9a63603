//! Splitting a row into cells.
//!
//! CSV libraries forgive a stray quote by merging the rows after it into one cell. Here that
//! would drop elements without a word, so quotes must close, and close at the end of a cell.

use std::ops::Range;

use crate::names::is_padding;

/// What stands between cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Separator {
    Character(char),
    /// Any run of spaces and tabs.
    Blanks,
    /// The table has one column.
    Absent,
}

impl Separator {
    pub(super) const COMMA: Self = Self::Character(',');
    pub(super) const TAB: Self = Self::Character('\t');

    /// The rarer a character is inside a cell, the earlier it is tried.
    pub(super) const CANDIDATES: [Self; 6] = [
        Self::TAB,
        Self::Character(';'),
        Self::Character('|'),
        Self::COMMA,
        Self::Blanks,
        Self::Absent,
    ];

    fn is(self, character: char) -> bool {
        match self {
            Self::Character(separator) => character == separator,
            Self::Blanks => matches!(character, ' ' | '\t'),
            Self::Absent => false,
        }
    }

    /// Finds the cells of a row, without their quotes and padding, up to the last one with text.
    ///
    /// Returns the number of cells, the empty ones at the end included. After an error, `cells`
    /// holds those before the faulty one.
    pub(super) fn split(
        self,
        row: &str,
        cells: &mut Vec<Range<usize>>,
    ) -> Result<usize, QuoteError> {
        cells.clear();
        let offset = |rest: &str| row.len() - rest.len();
        let is_skipped = |c| is_padding(c) && (self == Self::Blanks || !self.is(c));
        let mut rest = row;
        loop {
            rest = rest.trim_start_matches(is_skipped);
            let (start, cell, after) = match rest.strip_prefix('"') {
                Some(quoted) => {
                    let length = closing_quote(quoted).ok_or(QuoteError::Unclosed)?;
                    let after = &quoted[length + 1..];
                    let after = after.trim_start_matches(|c| is_padding(c) && !self.is(c));
                    (offset(quoted), &quoted[..length], after)
                }
                None => {
                    let (cell, after) =
                        rest.split_at(rest.find(|c| self.is(c)).unwrap_or(rest.len()));
                    (offset(rest), cell, after)
                }
            };
            let next = after.strip_prefix(|c| self.is(c));
            if next.is_none() && !after.is_empty() {
                return Err(QuoteError::TextAfter);
            }
            let trimmed = cell.trim_start_matches(is_padding);
            let start = start + cell.len() - trimmed.len();
            cells.push(start..start + trimmed.trim_end_matches(is_padding).len());
            match next {
                Some(next) => rest = next,
                None => break,
            }
        }
        let count = cells.len();
        while cells.pop_if(|cell| cell.start == cell.end).is_some() {}
        Ok(count)
    }

    /// The cells of a line, or none where its quotes are wrong.
    pub(super) fn cells(self, line: &str) -> Vec<&str> {
        let mut cells = Vec::new();
        match self.split(line, &mut cells) {
            Ok(_) => cells.into_iter().map(|cell| &line[cell]).collect(),
            Err(_) => Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum QuoteError {
    #[error("the quote that opens this cell is never closed")]
    Unclosed,
    #[error("text follows the closing quote of this cell")]
    TextAfter,
}

/// The offset of the first quote that is not doubled.
pub(super) fn closing_quote(text: &str) -> Option<usize> {
    let mut start = 0;
    loop {
        let quote = start + text[start..].find('"')?;
        if !text[quote + 1..].starts_with('"') {
            return Some(quote);
        }
        start = quote + 2;
    }
}

/// Whether a line holds nothing but separators and padding, as a spreadsheet's blank row does.
///
/// Spreadsheets quote no empty cell. `""` is how a program writes a value that is missing.
pub(super) fn is_blank(line: &str) -> bool {
    line.chars()
        .all(|c| is_padding(c) || matches!(c, ',' | ';' | '|'))
}
