//! Byte offsets to lines and columns, and back. No other file counts in anything but bytes.

use std::ops::Range;

/// The bytes between two marks. A column is counted from the nearest one.
const STRIDE: usize = 256;

/// The unit in which columns are counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// Bytes.
    Utf8,
    /// What most editors count.
    #[default]
    Utf16,
    /// Characters.
    Utf32,
}

impl Encoding {
    const ALL: [Self; 3] = [Self::Utf8, Self::Utf16, Self::Utf32];

    /// The length of a text in this unit.
    pub fn length(self, text: &str) -> usize {
        if text.is_ascii() {
            return text.len();
        }
        text.chars().map(|character| self.units(character)).sum()
    }

    fn units(self, character: char) -> usize {
        match self {
            Self::Utf8 => character.len_utf8(),
            Self::Utf16 => character.len_utf16(),
            Self::Utf32 => 1,
        }
    }
}

/// Converts positions in logarithmic time, however long a generated line is.
pub(crate) struct LineIndex {
    /// Each line without its ending, which is `\n`, `\r\n` or `\r`.
    pub lines: Vec<Range<usize>>,
    /// The length of ever longer starts of the text, in each encoding.
    marks: Vec<[usize; 3]>,
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let (mut lines, mut line_start) = (Vec::new(), 0);
        for ending in memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()) {
            if !(text[..ending].ends_with('\r') && text[ending..].starts_with('\n')) {
                lines.push(line_start..ending);
            }
            line_start = ending + 1;
        }
        lines.push(line_start..text.len());

        let (mut marks, mut mark) = (Vec::new(), [0; 3]);
        while marks.is_empty() || mark[0] < text.len() {
            marks.push(mark);
            let piece = &text[mark[0]..text.ceil_char_boundary(mark[0] + STRIDE)];
            mark = Encoding::ALL.map(|it| mark[it as usize] + it.length(piece));
        }
        Self { lines, marks }
    }

    /// The line that holds `offset`, from 0.
    pub fn line(&self, offset: usize) -> usize {
        self.lines.partition_point(|line| line.start <= offset) - 1
    }

    /// The length of `text[..offset]`.
    pub fn units(&self, text: &str, offset: usize, encoding: Encoding) -> usize {
        let mark = self.mark_before(offset, Encoding::Utf8);
        mark[encoding as usize] + encoding.length(&text[mark[0]..text.floor_char_boundary(offset)])
    }

    /// The longest start of the text that has no more than so many units.
    pub fn offset(&self, text: &str, units: usize, encoding: Encoding) -> usize {
        let mark = self.mark_before(units, encoding);
        let mut passed = mark[encoding as usize];
        let beyond = text[mark[0]..].find(|character| {
            passed += encoding.units(character);
            passed > units
        });
        beyond.map_or(text.len(), |at| mark[0] + at)
    }

    fn mark_before(&self, units: usize, encoding: Encoding) -> [usize; 3] {
        let passed = (self.marks).partition_point(|mark| mark[encoding as usize] <= units);
        self.marks[passed - 1]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Source;

    const TEXT: &str = "\u{FEFF}é = 1\r\n🙂字x\rlast\n";

    #[test]
    fn every_position_round_trips_in_every_encoding() {
        let text = TEXT.repeat(20) + &"é🙂 ".repeat(200);
        let source = Source::new("", text.as_str());
        for encoding in Encoding::ALL {
            let (mut line, mut column) = (0, 0);
            for (offset, character) in text.char_indices() {
                if character == '\n' && text[..offset].ends_with('\r') {
                    continue;
                }
                assert_eq!(source.line_and_column(offset, encoding), (line, column));
                assert_eq!(source.offset_at(line, column, encoding), offset);
                (line, column) = match character {
                    '\r' | '\n' => (line + 1, 0),
                    _ => (line, column + encoding.units(character)),
                };
            }
        }
    }

    #[test]
    fn impossible_positions_land_on_a_character_boundary() {
        let source = Source::new("", TEXT);
        let offset = |line, column| source.offset_at(line, column, Encoding::Utf16);
        assert_eq!(offset(1, 1), TEXT.find('🙂').unwrap());
        assert_eq!(offset(0, 99), TEXT.find('\r').unwrap());
        assert_eq!(offset(99, 0), TEXT.len());
        let past = source.line_and_column(TEXT.len() + 9, Encoding::Utf16);
        assert_eq!(past, (3, 0));
    }
}
