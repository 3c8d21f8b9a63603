//! Byte offsets to lines and columns, and back. No other file counts in anything but bytes.

/// The unit in which a client counts columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    /// The protocol's name for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "utf-8",
            Self::Utf16 => "utf-16",
            Self::Utf32 => "utf-32",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        let all = [Self::Utf8, Self::Utf16, Self::Utf32];
        all.into_iter().find(|encoding| encoding.name() == name)
    }

    pub fn length(self, text: &str) -> usize {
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

/// A place in a text, from its start, in both ways of counting.
#[derive(Clone, Copy, Debug, Default)]
struct Mark {
    bytes: usize,
    units: usize,
}

/// Converts positions in logarithmic time, however long a generated line is.
#[derive(Debug)]
pub struct LineIndex {
    /// Each line without its ending, which is `\n`, `\r\n` or `\r`.
    lines: Vec<std::ops::Range<usize>>,
    /// The start and end of each character outside ASCII.
    wide: Vec<(Mark, Mark)>,
}

impl LineIndex {
    pub fn new(text: &str, encoding: Encoding) -> Self {
        let (mut lines, mut line_start) = (Vec::new(), 0);
        for ending in memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()) {
            if !(text[..ending].ends_with('\r') && text[ending..].starts_with('\n')) {
                lines.push(line_start..ending);
            }
            line_start = ending + 1;
        }
        lines.push(line_start..text.len());

        let (mut wide, mut saved) = (Vec::new(), 0);
        for line in lines.iter().filter(|&line| !text[line.clone()].is_ascii()) {
            let characters = text[line.clone()].char_indices();
            for (offset, character) in characters.filter(|(_, it)| !it.is_ascii()) {
                let mark = |bytes, saved| Mark {
                    bytes,
                    units: bytes - saved,
                };
                let start = mark(line.start + offset, saved);
                saved += character.len_utf8() - encoding.units(character);
                wide.push((start, mark(start.bytes + character.len_utf8(), saved)));
            }
        }
        Self { lines, wide }
    }

    /// The line that holds `offset`, from 0.
    pub fn line(&self, offset: usize) -> usize {
        self.lines.partition_point(|line| line.start <= offset) - 1
    }

    /// The line and column of `offset`, from 0.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let line = self.line(offset);
        let bytes = &self.lines[line];
        (
            line,
            self.units(offset.min(bytes.end)) - self.units(bytes.start),
        )
    }

    /// The offset of a line and column. One past the line or the text means its end, and one
    /// inside a character means its start.
    pub fn offset(&self, line: usize, column: usize) -> usize {
        match self.lines.get(line) {
            Some(line) => self.bytes(self.units(line.start) + column).min(line.end),
            None => self.lines.last().map_or(0, |line| line.end),
        }
    }

    fn units(&self, bytes: usize) -> usize {
        self.convert(bytes, |mark| mark.bytes, |mark| mark.units)
    }

    fn bytes(&self, units: usize) -> usize {
        self.convert(units, |mark| mark.units, |mark| mark.bytes)
    }

    fn convert(&self, count: usize, from: fn(Mark) -> usize, to: fn(Mark) -> usize) -> usize {
        let passed = self.wide.partition_point(|&(start, _)| from(start) < count);
        match self.wide[..passed].last() {
            None => count,
            Some(&(start, end)) if count < from(end) => to(start),
            Some(&(_, end)) => to(end) + count - from(end),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "\u{FEFF}é = 1\r\n🙂字x\rlast\n";

    #[test]
    fn every_position_round_trips_in_every_encoding() {
        for encoding in [Encoding::Utf8, Encoding::Utf16, Encoding::Utf32] {
            let index = LineIndex::new(TEXT, encoding);
            let (mut line, mut column) = (0, 0);
            for (offset, character) in TEXT.char_indices() {
                if character == '\n' && TEXT[..offset].ends_with('\r') {
                    continue;
                }
                assert_eq!(index.position(offset), (line, column));
                assert_eq!(index.offset(line, column), offset);
                (line, column) = match character {
                    '\r' | '\n' => (line + 1, 0),
                    _ => (line, column + encoding.units(character)),
                };
            }
        }
    }

    #[test]
    fn impossible_positions_land_on_a_character_boundary() {
        let index = LineIndex::new(TEXT, Encoding::Utf16);
        assert_eq!(index.offset(1, 1), TEXT.find('🙂').unwrap());
        assert_eq!(index.offset(0, 99), TEXT.find('\r').unwrap());
        assert_eq!(index.offset(99, 0), TEXT.len());
        assert_eq!(index.position(TEXT.len() + 9), (3, 0));
    }
}
