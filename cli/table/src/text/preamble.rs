//! The titles and comments above a table that has no header.
//!
//! Its columns are read by position, so nothing there may be a damaged row or a failed header.

use super::cells::{Separator, is_blank};
use super::comment::without_label;
use super::header::is_list;
use super::layout::Layout;
use super::numbers::is_number;
use super::survey::Survey;
use crate::names::{self, Match};
use crate::rows::{Result, refuse};
use crate::wording::list;

/// The layout of a table that has no complete header above line `end`. `separator` is that of the
/// numbers there, if there are any.
pub(super) fn pass(
    survey: &Survey<'_>,
    end: usize,
    separator: Option<Separator>,
) -> Result<Layout> {
    let mut skipped = survey.start;
    for (index, _) in survey.content_above(end) {
        if !separator.is_some_and(|separator| is_harmless(survey, index, separator)) {
            return explain(survey, end);
        }
        skipped = index + 1;
    }
    if separator.is_some() {
        check_commented_headers(survey, end)?;
    }
    let separator = separator.unwrap_or(Separator::Absent);
    Ok(Layout::in_order(survey.columns, skipped, separator))
}

/// Whether a line above the numbers can be passed over.
fn is_harmless(survey: &Survey<'_>, index: usize, separator: Separator) -> bool {
    const MISSING_VALUES: [&str; 4] = ["n/a", "na", "null", "none"];
    let (columns, text) = (survey.columns, &survey.lines[index].text);
    let cells = separator.cells(text);
    let is_words = |cell: &&str| {
        cell.starts_with(char::is_alphabetic)
            && !MISSING_VALUES.contains(&cell.to_lowercase().as_str())
            && !is_number(cell)
    };
    let next = survey.lines.get(index + 1);
    let is_title = match separator {
        Separator::Character(_) => cells.len() < columns.width(),
        Separator::Blanks | Separator::Absent => next.is_some_and(|next| is_blank(&next.text)),
    };
    let is_label = |cell: &&str| is_words(cell) || is_title && separator == Separator::Blanks;
    let names_nothing = |(_, cells): (_, Vec<_>)| survey.missing(&cells).len() == columns.width();
    cells.first().is_some_and(is_words)
        && cells.iter().all(is_label)
        && survey.headings(text).all(names_nothing)
        && (is_title || !columns.are_named())
}

/// Refuses a comment that has a heading for each column, but not the right names. A remark may
/// split that way too, so it passes where the names that it has are in their places, or where
/// only blanks split it and no more than half of its words are names.
fn check_commented_headers(survey: &Survey<'_>, end: usize) -> Result<()> {
    let names = &survey.columns.names;
    for (index, text) in survey.comments_above(end) {
        let readings = survey.headings(without_label(text).trim_start());
        for (separator, cells) in readings.filter(|(_, cells)| cells.len() == names.len()) {
            let matches = names::find(names, &cells).into_iter().enumerate();
            let named = Vec::from_iter(matches.filter(|&(_, found)| found != Match::Missing));
            let is_remark = separator == Separator::Blanks && 2 * named.len() <= cells.len();
            let is_list = is_list(separator, &cells);
            let is_wrong = |&(column, found): &_| is_list || found != Match::At(column);
            if !is_remark && named.iter().any(is_wrong) {
                return refuse_header(survey, index, &cells);
            }
        }
    }
    Ok(())
}

/// Finds the fault in lines before `end` that are not just titles.
fn explain(survey: &Survey<'_>, end: usize) -> Result<Layout> {
    let width = survey.columns.width();
    let readings = survey.content_above(end).flat_map(|(index, text)| {
        let readings = survey.headings(text);
        readings.map(move |(separator, cells)| (index, separator, cells))
    });
    // The likeliest header or row: most names, then nearest the right width, then the first.
    let best = readings.min_by_key(|(_, separator, cells)| {
        let is_prose = *separator == Separator::Blanks && !cells.iter().any(|c| is_number(c));
        let distance = width.saturating_sub(cells.len());
        (survey.missing(cells).len(), is_prose, distance)
    });
    let (index, separator, cells) = best.expect("a line with content can be left unsplit");
    let is_no_word = |cell: &&str| cell.starts_with(|c: char| !c.is_alphabetic());
    let looks_like_row = cells.is_empty() || cells.iter().any(is_no_word);
    if survey.missing(&cells).len() == width && looks_like_row {
        // Reading from here on names the cell at fault, unless a row above would be lost by it.
        let mut above = survey.content_above(index);
        let damaged = above.find(|&(above, _)| !is_harmless(survey, above, separator));
        let first = damaged.map_or(index, |(above, _)| above);
        return Ok(Layout::in_order(survey.columns, first, separator));
    }
    refuse_header(survey, index, &cells)
}

fn refuse_header<T>(survey: &Survey<'_>, index: usize, cells: &[&str]) -> Result<T> {
    refuse(format!(
        "row {}: the header has no column named {}; it has {}, and the program needs {}",
        survey.lines[index].number,
        list(&survey.missing(cells)),
        list(cells),
        survey.columns.describe(),
    ))
}
