//! Numbers with either decimal mark, and perhaps with their digits in groups.

use super::cells::Separator;
use crate::number;

/// The character before a number's fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum DecimalMark {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

impl DecimalMark {
    fn character(self) -> char {
        match self {
            Self::Point => '.',
            Self::Comma => ',',
        }
    }

    fn other(self) -> Self {
        match self {
            Self::Point => Self::Comma,
            Self::Comma => Self::Point,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Point => "point",
            Self::Comma => "comma",
        }
    }

    /// Reads a number with this mark. The other mark or a space may group thousands.
    fn read(self, cell: &str) -> Result<f32, String> {
        let cell = cell.replace('−', "-");
        let (whole, fraction) = match cell.split_once(self.character()) {
            Some((whole, fraction)) => (whole, format!(".{fraction}")),
            None => (cell.as_str(), String::new()),
        };
        let other = self.other().character();
        let grouping = [other, ' ', '\u{A0}', '\u{202F}', '\u{2009}', '\'', '’']
            .into_iter()
            .find(|&mark| is_grouped(whole, mark));
        match grouping {
            Some(mark) => number::parse(&(whole.replace(mark, "") + &fraction)),
            None if whole.contains(other) => Err("is not a number".to_owned()),
            None => number::parse(&format!("{whole}{fraction}")),
        }
    }
}

/// Whether a whole number has `mark` between its thousands.
fn is_grouped(whole: &str, mark: char) -> bool {
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let Some((first, rest)) = whole.trim_start_matches(['+', '-', '−']).split_once(mark) else {
        return false;
    };
    (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && is_digits(first)
        && rest
            .split(mark)
            .all(|group| group.len() == 3 && is_digits(group))
}

/// Whether a cell is a number with either mark.
pub(super) fn is_number(cell: &str) -> bool {
    DecimalMark::Point.read(cell).is_ok() || DecimalMark::Comma.read(cell).is_ok()
}

/// Reads the numbers of one table, which must all use the same mark.
pub(super) struct Numbers {
    chosen: Option<DecimalMark>,
    /// The mark that a number has shown beyond doubt, and its row.
    seen: Option<(DecimalMark, u64)>,
    /// The mark that goes with the separator. It decides `1.234` while nothing speaks against it.
    usual: DecimalMark,
    /// The first row where `usual` decided.
    assumed_in: Option<u64>,
}

impl Numbers {
    pub(super) fn new(chosen: Option<DecimalMark>, separator: Separator) -> Self {
        Self {
            chosen,
            seen: None,
            usual: match separator {
                Separator::Character(';') => DecimalMark::Comma,
                _ => DecimalMark::Point,
            },
            assumed_in: None,
        }
    }

    /// Learns the mark from a cell that is still to be read.
    pub(super) fn preview(&mut self, cell: &str, row: u64) {
        match (DecimalMark::Point.read(cell), DecimalMark::Comma.read(cell)) {
            _ if self.seen.is_some() => {}
            (Ok(_), Err(_)) => self.seen = Some((DecimalMark::Point, row)),
            (Err(_), Ok(_)) => self.seen = Some((DecimalMark::Comma, row)),
            _ => {}
        }
    }

    /// Reads a cell. The error completes a sentence that quotes it.
    pub(super) fn read(&mut self, cell: &str, row: u64) -> Result<f32, String> {
        let known = self.chosen.or(self.seen.map(|(mark, _)| mark));
        // Nearly every cell of a large table ends here.
        if (known == Some(DecimalMark::Point) || !cell.contains('.'))
            && let Ok(value) = cell.parse::<f32>()
            && value.is_finite()
        {
            return Ok(value);
        }
        if let Some(mark) = self.chosen {
            return mark
                .read(cell)
                .map_err(|cause| format!("{cause} with a decimal {}", mark.name()));
        }
        let (mark, value) = match (DecimalMark::Point.read(cell), DecimalMark::Comma.read(cell)) {
            (Err(_), Err(cause)) if cell.contains(',') => return Err(cause),
            (Err(cause), Err(_)) => return Err(cause),
            (Ok(value), Ok(_)) if !cell.contains(['.', ',']) => return Ok(value),
            (Ok(point), Ok(comma)) => return self.decide(cell, row, point, comma),
            (Ok(value), Err(_)) => (DecimalMark::Point, value),
            (Err(_), Ok(value)) => (DecimalMark::Comma, value),
        };
        let assumed = self.assumed_in.map(|row| (self.usual, row));
        match *self.seen.get_or_insert(assumed.unwrap_or((mark, row))) {
            (earlier, _) if earlier == mark => Ok(value),
            (earlier, row) => Err(format!(
                "has a decimal {}, but row {row} has a decimal {}",
                mark.name(),
                earlier.name()
            )),
        }
    }

    /// Picks between the two readings of a cell such as `1,234`.
    fn decide(&mut self, cell: &str, row: u64, point: f32, comma: f32) -> Result<f32, String> {
        let mark = self.seen.map_or(self.usual, |(mark, _)| mark);
        if !cell.contains(mark.character()) {
            let (point, comma) = (number::show(point), number::show(comma));
            return Err(format!(
                "is ambiguous: pass `--decimal point` to read it as {point}, \
                 or `--decimal comma` to read it as {comma}"
            ));
        }
        if self.seen.is_none() {
            self.assumed_in.get_or_insert(row);
        }
        Ok(if mark == DecimalMark::Point {
            point
        } else {
            comma
        })
    }
}
