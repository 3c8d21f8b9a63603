//! Source text and positions in it. Every offset counts bytes.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::lines::{Encoding, LineIndex};

/// A range of bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, salsa::SalsaValue)]
pub struct Span {
    /// The first byte.
    pub start: usize,
    /// One past the last byte.
    pub end: usize,
}

impl Span {
    /// The bytes from `start` up to `end`.
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// The empty span at an offset.
    pub fn at(offset: usize) -> Self {
        Self::new(offset, offset)
    }

    /// The span as a range, for slicing.
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }

    /// Whether a cursor at `offset` is in the span or at either end.
    pub fn touches(self, offset: usize) -> bool {
        (self.start..=self.end).contains(&offset)
    }

    /// The same span, `offset` bytes further on.
    #[must_use]
    pub fn shifted(self, offset: usize) -> Self {
        Self::new(self.start + offset, self.end + offset)
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self::new(range.start, range.end)
    }
}

/// A line and a column, both from 1. Columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The line.
    pub line: usize,
    /// The column.
    pub column: usize,
}

/// One version of a file's text. Clones share it.
#[derive(Clone)]
pub struct Source(Arc<Contents>);

struct Contents {
    path: PathBuf,
    text: String,
    index: OnceLock<LineIndex>,
}

impl Source {
    /// Wraps text under the path that messages call it by.
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        Self(Arc::new(Contents {
            path: path.into(),
            text: text.into(),
            index: OnceLock::new(),
        }))
    }

    /// The path that messages call the file by.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The line and column of an offset.
    pub fn position(&self, offset: usize) -> Position {
        let line = self.line_at(offset);
        let start = self.line_span(line).start.min(offset);
        let column = self.units(start..offset, Encoding::Utf32) + 1;
        Position { line, column }
    }

    /// The line of an offset, from 1. LF, CRLF and CR each end a line.
    pub fn line_at(&self, offset: usize) -> usize {
        self.index().line(offset) + 1
    }

    /// The bytes of a line, counted from 1, without its ending.
    pub fn line_span(&self, line: usize) -> Span {
        let Range { start, end } = self.index().lines[line - 1];
        Span::new(start.max(mark_length(self.text())), end)
    }

    /// The line and column of an offset as an editor has them: from 0, with a byte order mark.
    #[doc(hidden)]
    pub fn line_and_column(&self, offset: usize, encoding: Encoding) -> (usize, usize) {
        let line = self.index().line(offset);
        let Range { start, end } = self.index().lines[line];
        (line, self.units(start..offset.min(end), encoding))
    }

    /// The way back. A place past the line or the text means its end, and one inside a character
    /// means its start.
    #[doc(hidden)]
    pub fn offset_at(&self, line: usize, column: usize, encoding: Encoding) -> usize {
        let (index, text) = (self.index(), self.text());
        index.lines.get(line).map_or(text.len(), |line| {
            let units = index
                .units(text, line.start, encoding)
                .saturating_add(column);
            index.offset(text, units, encoding).min(line.end)
        })
    }

    /// A span of this text.
    pub fn locate(&self, span: Span) -> Location {
        let source = self.clone();
        Location { source, span }
    }

    fn units(&self, bytes: Range<usize>, encoding: Encoding) -> usize {
        let before = |offset| self.index().units(self.text(), offset, encoding);
        before(bytes.end) - before(bytes.start)
    }

    fn index(&self) -> &LineIndex {
        self.0.index.get_or_init(|| LineIndex::new(self.text()))
    }
}

/// The length of the byte order mark that `text` starts with, or 0.
pub(crate) fn mark_length(text: &str) -> usize {
    text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len()
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.path(), self.text()) == (other.path(), other.text())
    }
}

impl Eq for Source {}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path().fmt(f)
    }
}

/// A span together with its text, so that it stays meaningful without the database.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The file.
    pub source: Source,
    /// The bytes.
    pub span: Span,
}

impl Location {
    /// The text of the span.
    pub fn text(&self) -> &str {
        &self.source.text()[self.span.range()]
    }
}

/// `path:line:column`.
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Position { line, column } = self.source.position(self.span.start);
        write!(f, "{}:{line}:{column}", self.source.path().display())
    }
}
