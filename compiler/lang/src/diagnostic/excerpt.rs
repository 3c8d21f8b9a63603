//! The lines that a diagnostic shows.
//!
//! Ariadne indexes all the text that it is given, prints whole lines, and breaks lines at
//! characters where we do not. So it gets only the labelled lines, cut short and made printable.

use std::ops::Range;

use crate::{Source, Span};

/// A longer line is cut down to the surroundings of its labels.
pub(super) const LONGEST_LINE: usize = 160;
/// The bytes that are kept on each side of a label's ends.
const CONTEXT: usize = 40;

pub(super) struct Excerpt {
    /// The other lines are there but empty, which keeps the numbering.
    pub text: String,
    /// Where each span is in the text. A span of several lines is cut to its first.
    pub ranges: Vec<Range<usize>>,
}

impl Excerpt {
    pub fn new(source: &Source, spans: &[Span]) -> Self {
        let lines: Vec<_> = spans
            .iter()
            .map(|span| source.line_at(span.start))
            .collect();
        let mut shown = lines.clone();
        shown.sort_unstable();
        shown.dedup();
        let mut excerpt = Self {
            text: String::new(),
            ranges: vec![0..0; spans.len()],
        };
        let mut previous = 1;
        for line in shown {
            excerpt.text += &"\n".repeat(line - previous);
            previous = line;
            let whole = source.line_span(line);
            let clamp = |offset: usize| offset.clamp(whole.start, whole.end);
            let own = (0..spans.len()).filter(|&index| lines[index] == line);
            let own: Vec<_> = own
                .map(|index| (index, clamp(spans[index].start), clamp(spans[index].end)))
                .collect();
            excerpt.add_line(source.text(), whole, &own);
        }
        // A label at the very end needs a character to point at.
        excerpt.text.push('\n');
        excerpt
    }

    /// `labels` has the index, start and end of each span on the line.
    fn add_line(&mut self, text: &str, line: Span, labels: &[(usize, usize, usize)]) {
        let reach = if line.range().len() > LONGEST_LINE {
            CONTEXT
        } else {
            LONGEST_LINE
        };
        let mut points: Vec<_> = labels
            .iter()
            .flat_map(|&(_, start, end)| [start, end])
            .collect();
        points.sort_unstable();
        let mut copied = line.start;
        let mut moved = Vec::new();
        for (index, &point) in points.iter().enumerate() {
            let from = text.ceil_char_boundary(point.saturating_sub(reach).max(copied));
            if from > copied {
                self.text.push('…');
            }
            self.copy(&text[from..point]);
            moved.push(self.text.len());
            let next = points.get(index + 1).copied().unwrap_or(line.end);
            copied = text.floor_char_boundary((point + reach).min(next));
            self.copy(&text[point..copied]);
        }
        self.text.push(if copied < line.end { '…' } else { ' ' });
        let place = |offset| moved[points.partition_point(|&point| point < offset)];
        for &(index, start, end) in labels {
            let (start, end) = (place(start), place(end));
            self.ranges[index] = start..self.text.ceil_char_boundary(end.max(start + 1));
        }
    }

    fn copy(&mut self, text: &str) {
        let is_hidden = |c| {
            fmag_bytecode::text::confusable(c).is_some_and(|it| matches!(it.replacement, "" | "\n"))
        };
        self.text.extend(
            text.chars()
                .map(|c| if is_hidden(c) { '\u{fffd}' } else { c }),
        );
    }
}
