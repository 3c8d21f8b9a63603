//! A table's separator, header and first row.

use super::cells::Separator;
use super::numbers::{DecimalMark, is_number};
use super::survey::Survey;
use super::{comment, header, preamble};
use crate::{Columns, Format, Result};

/// Where the numbers stand.
pub(super) struct Layout {
    pub(super) separator: Separator,
    /// The surveyed lines that are titles or the header.
    pub(super) skipped: usize,
    /// For each needed column, its cell in a row.
    pub(super) positions: Vec<usize>,
    /// The cells in a row.
    pub(super) width: usize,
    pub(super) has_header: bool,
}

impl Layout {
    pub(super) fn new(
        survey: &Survey<'_>,
        format: Format,
        mark: Option<DecimalMark>,
    ) -> Result<Self> {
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
            (Separator::COMMA, Format::Tsv) if !is_comma_certain && is_one_column() => {
                Separator::TAB
            }
            // In a single column, `2,5` may as well be a row with a cell too many.
            (Separator::Absent, _) if mark != Some(DecimalMark::Comma) => Separator::COMMA,
            (separator, _) => separator,
        };
        Ok(layout)
    }

    /// The layout without a header.
    pub(super) fn in_order(columns: &Columns, skipped: usize, separator: Separator) -> Self {
        Self {
            separator,
            skipped,
            positions: (0..columns.width()).collect(),
            width: columns.width(),
            has_header: false,
        }
    }

    /// Whether a comment could as well be a row whose first cell is a label or a bad value.
    pub(super) fn may_be_row(&self, line: &str) -> bool {
        let mut cells = Vec::new();
        if comment::is_certain(line) || self.separator.split(line, &mut cells) != Ok(self.width) {
            return false;
        }
        let cell = |position: usize| &line[cells.get(position).cloned().unwrap_or_default()];
        let fits = |&position: &usize| match position {
            0 if self.width == 1 => comment::is_overflow(cell(0)),
            0 => !is_number(cell(0).trim_start_matches('#')),
            _ => is_number(cell(position)),
        };
        self.positions.iter().all(fits)
    }
}
