//! Finding the line that names the columns.

use super::cells::Separator;
use super::comment::without_label;
use super::layout::Layout;
use super::numbers::is_number;
use super::survey::Survey;
use crate::names::{self, Match, without_unit};
use crate::rows::{Result, refuse};
use crate::wording::quote;

/// A line that names every column.
struct Candidate {
    row: u64,
    layout: Result<Layout>,
    /// Whether the next row fits it. A title may happen to name the columns too.
    is_confirmed: bool,
}

/// Looks above line `end` for a header. `separator` is that of the numbers, where it is known.
pub(super) fn find(
    survey: &Survey<'_>,
    end: usize,
    separator: Option<Separator>,
) -> Result<Option<Layout>> {
    let lines = survey.content_above(end);
    let mut unconfirmed = None;
    for candidate in lines.filter_map(|(index, text)| in_line(survey, index, text)) {
        if candidate.is_confirmed {
            return candidate.layout.map(Some);
        }
        unconfirmed = Some(candidate.layout);
    }
    let comments = survey.comments_above(end);
    let (confirmed, others): (Vec<_>, Vec<_>) = comments
        .filter_map(|(index, text)| in_comment(survey, index, text, separator))
        .partition(|candidate| candidate.is_confirmed);
    // Reading under an unconfirmed header names the cell at fault.
    let unconfirmed = unconfirmed.or(others.into_iter().next_back().map(|it| it.layout));
    agreed(confirmed)?.map(Ok).or(unconfirmed).transpose()
}

/// The first of some headers, unless another differs from it.
fn agreed(candidates: Vec<Candidate>) -> Result<Option<Layout>> {
    let mut candidates = candidates.into_iter();
    let Some(Candidate { row, layout, .. }) = candidates.next() else {
        return Ok(None);
    };
    let layout = layout?;
    for other in candidates {
        if other.layout?.positions != layout.positions {
            return refuse(format!(
                "rows {row} and {} name the columns in different orders; remove one",
                other.row
            ));
        }
    }
    Ok(Some(layout))
}

fn in_line(survey: &Survey<'_>, index: usize, text: &str) -> Option<Candidate> {
    let mut readings = survey.headings(text);
    readings.find_map(|(separator, cells)| candidate(survey, index, separator, &cells))
}

/// NumPy writes a header as a comment, with whatever separator its author typed.
fn in_comment(
    survey: &Survey<'_>,
    index: usize,
    text: &str,
    of_numbers: Option<Separator>,
) -> Option<Candidate> {
    let text = without_label(text);
    let mut unconfirmed = None;
    // Before a tab, the `#` may be the heading of the first column.
    let readings = survey.headings(text.trim_start());
    for (separator, cells) in readings.chain(survey.headings(text)) {
        let is_only_names = cells.len() == survey.columns.width();
        let separators = [Some(separator), of_numbers.filter(|_| is_only_names)];
        for separator in separators.into_iter().flatten() {
            match candidate(survey, index, separator, &cells) {
                Some(found) if found.is_confirmed => return Some(found),
                found if is_only_names || is_list(separator, &cells) => {
                    unconfirmed = unconfirmed.or(found);
                }
                _ => {}
            }
        }
    }
    unconfirmed
}

/// Whether cells are single words between separators, as prose is not.
pub(super) fn is_list(separator: Separator, cells: &[&str]) -> bool {
    matches!(separator, Separator::Character(_))
        && cells.iter().all(|cell| !without_unit(cell).contains(' '))
}

fn candidate(
    survey: &Survey<'_>,
    index: usize,
    separator: Separator,
    cells: &[&str],
) -> Option<Candidate> {
    let (names, row) = (&survey.columns.names, survey.lines[index].number);
    if cells.len() < names.len() {
        return None;
    }
    let position = |(found, name): (Match, &String)| match found {
        Match::Missing => None,
        Match::At(position) => Some(Ok(position)),
        Match::Twice(first, second) => Some(refuse(format!(
            "row {row}: columns {} and {} are both named {}",
            first + 1,
            second + 1,
            quote(name)
        ))),
    };
    let positions = names::find(names, cells).into_iter().zip(names);
    let positions: Vec<_> = positions.map(position).collect::<Option<_>>()?;
    let positions: Result<Vec<_>> = positions.into_iter().collect();
    let layout = positions.map(|positions| Layout {
        separator,
        skipped: index + 1,
        headings: cells.iter().map(|&cell| cell.to_owned()).collect(),
        positions,
        width: cells.len(),
        has_header: true,
    });
    let is_confirmed = layout.as_ref().is_ok_and(|it| fits_next_row(survey, it));
    Some(Candidate {
        row,
        layout,
        is_confirmed,
    })
}

pub(super) fn fits_next_row(survey: &Survey<'_>, layout: &Layout) -> bool {
    let Some((_, text)) = survey.content(layout.skipped).next() else {
        return false;
    };
    let mut cells = Vec::new();
    let count = layout.separator.split(text, &mut cells);
    let is_there = |&at: &usize| cells.get(at).is_some_and(|it| is_number(&text[it.clone()]));
    let has_width = |count| match layout.separator {
        Separator::Blanks => cells.len() == layout.width,
        _ => (cells.len()..=count).contains(&layout.width),
    };
    count.is_ok_and(has_width) && layout.positions.iter().all(is_there)
}
