//! Working out a table's separator, header and first row from its first lines.

use super::cells::{Separator, comment, is_blank};
use super::lines::Line;
use super::numbers::{DecimalMark, is_number};
use crate::names::{self, Match};
use crate::wording::{list, quote};
use crate::{Columns, Result, refuse};

/// Where the numbers stand.
pub(super) struct Layout {
    pub(super) separator: Separator,
    /// The lines before the first row of numbers.
    pub(super) skipped: usize,
    /// For each needed column, its cell in a row.
    pub(super) positions: Vec<usize>,
    /// The cells in a row.
    pub(super) width: usize,
    pub(super) has_header: bool,
}

/// The first lines of a table, and what is wanted from it.
pub(super) struct Survey<'a> {
    lines: &'a [Line],
    /// The first line after Excel's `sep=;`, if that is there.
    start: usize,
    separators: Vec<Separator>,
    columns: &'a Columns,
}

impl<'a> Survey<'a> {
    pub(super) fn new(lines: &'a [Line], columns: &'a Columns, mark: Option<DecimalMark>) -> Self {
        let declared = lines.first().and_then(|line| {
            let separator = line.text.trim_matches('"').strip_prefix("sep=")?;
            separator.chars().next().filter(|&c| c != '"')
        });
        let mut separators = match declared {
            Some(separator) => vec![Separator::Character(separator)],
            None => Separator::CANDIDATES.to_vec(),
        };
        if mark == Some(DecimalMark::Comma) && declared.is_none() && columns.width() == 1 {
            // Last of all, a comma may still separate cells in quotes.
            separators.sort_by_key(|&separator| separator == Separator::Character(','));
        }
        Self {
            lines,
            start: usize::from(declared.is_some()),
            separators,
            columns,
        }
    }

    pub(super) fn layout(&self) -> Result<Layout> {
        let first_row = self.content(self.start).find_map(|index| {
            let separator = self.separator_of_numbers(&self.lines[index].text)?;
            Some((index, separator))
        });
        let end = first_row.map_or(self.lines.len(), |(index, _)| index);
        if let Some(layout) = self.by_header(end)? {
            return Ok(layout);
        }
        let Some((first, separator)) = first_row else {
            return match self.content(self.start).next() {
                Some(_) => self.refuse_without_header(end),
                None => Ok(self.in_order(self.lines.len(), None)),
            };
        };
        let mut above = self.content(self.start).take_while(|&index| index < first);
        if !above.all(|index| self.is_harmless(index, separator)) {
            return self.refuse_without_header(first);
        }
        Ok(self.in_order(first, Some(separator)))
    }

    /// The lines from `start` on that are neither blank nor comments.
    fn content(&self, start: usize) -> impl Iterator<Item = usize> {
        (start..self.lines.len()).filter(|&index| {
            let text = &self.lines[index].text;
            !is_blank(text) && comment(text).is_none()
        })
    }

    /// The separators that split a line, each with its cells.
    fn splits(&self, text: &'a str) -> impl Iterator<Item = (Separator, Vec<&'a str>)> {
        let is_declared = self.start > 0;
        self.separators.iter().filter_map(move |&separator| {
            let occurs = match separator {
                Separator::Character(character) => is_declared || text.contains(character),
                Separator::Blanks => text.trim().contains([' ', '\t']),
                Separator::Absent => true,
            };
            occurs.then(|| (separator, separator.cells(text)))
        })
    }

    /// The separator that makes a line nothing but numbers. A lone number in a wider table may
    /// be a title.
    fn separator_of_numbers(&self, text: &'a str) -> Option<Separator> {
        let fewest = self.columns.width().min(2);
        let numeric: Vec<_> = self
            .splits(text)
            .filter(|(_, cells)| cells.len() >= fewest && cells.iter().all(|cell| is_number(cell)))
            .collect();
        // `1,5 2,5` splits at its space, but `1,5` alone stays two cells.
        numeric.first().map(|&(separator, _)| separator)
    }

    fn in_order(&self, skipped: usize, separator: Option<Separator>) -> Layout {
        let width = self.columns.width();
        Layout {
            separator: separator.unwrap_or(Separator::Absent),
            skipped,
            positions: (0..width).collect(),
            width,
            has_header: false,
        }
    }

    /// Looks before line `end` for a header that names every column.
    fn by_header(&self, end: usize) -> Result<Option<Layout>> {
        let mut unconfirmed = None;
        for (index, line) in self.lines.iter().enumerate().take(end).skip(self.start) {
            // NumPy writes a header as a comment.
            let commented = comment(&line.text);
            for (separator, cells) in self.splits(commented.unwrap_or(&line.text)) {
                let matches = names::find(&self.columns.names, &cells);
                if matches.contains(&Match::Missing) {
                    continue;
                }
                let layout = self.under_header(index, separator, cells.len(), &matches);
                // A title may happen to name the columns too, but no numbers follow it.
                match layout {
                    Ok(layout) if self.has_numbers(&layout) => return Ok(Some(layout)),
                    _ if commented.is_some()
                        && separator == Separator::Blanks
                        && cells.len() > matches.len() => {}
                    _ => unconfirmed = Some(layout),
                }
                break;
            }
        }
        unconfirmed.transpose()
    }

    fn under_header(
        &self,
        index: usize,
        separator: Separator,
        width: usize,
        matches: &[Match],
    ) -> Result<Layout> {
        let position = |(found, name): (&Match, &String)| match *found {
            Match::Twice(first, second) => refuse(format!(
                "row {}: columns {} and {} are both named {}",
                self.lines[index].number,
                first + 1,
                second + 1,
                quote(name)
            )),
            Match::At(position) => Ok(position),
            Match::Missing => unreachable!("a header names every column"),
        };
        let positions = matches.iter().zip(&self.columns.names).map(position);
        Ok(Layout {
            separator,
            skipped: index + 1,
            positions: positions.collect::<Result<_>>()?,
            width,
            has_header: true,
        })
    }

    fn has_numbers(&self, layout: &Layout) -> bool {
        self.content(layout.skipped).next().is_some_and(|index| {
            let cells = layout.separator.cells(&self.lines[index].text);
            let is_there = |&position| {
                cells
                    .get(position)
                    .is_some_and(|cell: &&str| is_number(cell))
            };
            (layout.separator != Separator::Blanks || cells.len() == layout.width)
                && layout.positions.iter().all(is_there)
        })
    }

    /// Whether a line above the numbers can be passed over: it must be neither a damaged row nor
    /// a header that might put the columns in another order.
    fn is_harmless(&self, index: usize, separator: Separator) -> bool {
        const MISSING_VALUES: [&str; 4] = ["n/a", "na", "null", "none"];
        let cells = separator.cells(&self.lines[index].text);
        let is_words = |cell: &&str| {
            cell.starts_with(char::is_alphabetic)
                && !MISSING_VALUES.contains(&cell.to_lowercase().as_str())
                && !is_number(cell)
        };
        let is_set_apart = self
            .lines
            .get(index + 1)
            .is_some_and(|next| is_blank(&next.text));
        let names_nothing = |(_, cells): (_, Vec<&str>)| {
            let matches = names::find(&self.columns.names, &cells);
            matches.iter().all(|&found| found == Match::Missing)
        };
        let is_title = match separator {
            Separator::Character(_) => cells.len() < self.columns.width(),
            Separator::Blanks | Separator::Absent => is_set_apart,
        };
        let is_label = |cell: &&str| is_words(cell) || is_title && separator == Separator::Blanks;
        cells.first().is_some_and(is_words)
            && cells.iter().all(is_label)
            && self.splits(&self.lines[index].text).all(names_nothing)
            && (is_title || !self.columns.are_named)
    }

    /// Explains a table whose lines before `end` hold no complete header, and are not just titles.
    fn refuse_without_header(&self, end: usize) -> Result<Layout> {
        let candidates = self.content(self.start).take_while(|&index| index < end);
        let readings = candidates.flat_map(|index| {
            let splits = self.splits(&self.lines[index].text);
            splits.map(move |(separator, cells)| (index, separator, cells))
        });
        let missing = |cells: &[&str]| -> Vec<&String> {
            let matches = names::find(&self.columns.names, cells).into_iter();
            let names = self.columns.names.iter().zip(matches);
            names
                .filter(|&(_, found)| found == Match::Missing)
                .map(|(name, _)| name)
                .collect()
        };
        // The likeliest header or row: most names, then nearest the right width, then the first.
        let best = readings.min_by_key(|(_, separator, cells)| {
            let is_prose = *separator == Separator::Blanks && !cells.iter().any(|c| is_number(c));
            let distance = self.columns.width().saturating_sub(cells.len());
            (missing(cells).len(), is_prose, distance)
        });
        let (index, separator, cells) = best.expect("a line with content can be left unsplit");
        let (row, missing) = (self.lines[index].number, missing(&cells));
        let looks_like_row = cells.is_empty()
            || cells
                .iter()
                .any(|cell| cell.starts_with(|c: char| !c.is_alphabetic()));
        if missing.len() == self.columns.width() && looks_like_row {
            // Reading from here on names the cell at fault.
            return Ok(self.in_order(index, Some(separator)));
        }
        refuse(format!(
            "row {row}: the header has no column named {}; it has {}, and the program needs {}",
            list(&missing),
            list(&cells),
            self.columns.describe(),
        ))
    }
}
