//! A table's separator, header and first row.

use super::cells::Separator;
use super::comment;
use super::numbers::is_number;
use crate::columns::Columns;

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
    pub(super) headings: Vec<String>,
}

impl Layout {
    /// The layout without a header.
    pub(super) fn in_order(columns: &Columns, skipped: usize, separator: Separator) -> Self {
        Self {
            separator,
            skipped,
            positions: (0..columns.width()).collect(),
            width: columns.width(),
            has_header: false,
            headings: Vec::new(),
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
