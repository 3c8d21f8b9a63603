//! Deciding which of the columns with defaults a table has.

use std::cmp::Reverse;

use super::comment::without_label;
use super::header;
use super::survey::Survey;
use crate::columns::Columns;

/// The columns that a header names, or without one those that the first row has values for. In
/// doubt it is all of them, so that reading names what is missing.
pub(super) fn present(survey: &Survey<'_>) -> Columns {
    let all = survey.columns;
    if all.fewest() == all.width() {
        return all.clone();
    }
    let first_row = survey.first_row();
    let end = first_row.map_or(survey.lines.len(), |(index, _)| index);
    let comments = survey.comments_above(end);
    let comments = comments.map(|(index, text)| (index, without_label(text).trim_start()));
    let mut choices = Vec::new();
    for (_, text) in survey.content_above(end).chain(comments) {
        for (_, cells) in survey.headings(text) {
            if survey.missing(&cells).len() < all.width() {
                choices.push(all.headed(&cells));
            }
        }
    }
    // A title or a remark may name columns too, but the rows do not fit under it.
    choices.sort_by_key(|choice| Reverse(choice.width()));
    choices.dedup_by(|a, b| a.names == b.names);
    let mut unconfirmed = None;
    for choice in choices {
        let narrowed = survey.for_columns(&choice);
        match header::find(&narrowed, end, first_row.map(|(_, separator)| separator)) {
            Ok(Some(layout)) if header::fits_next_row(&narrowed, &layout) => return choice,
            Ok(None) => {}
            _ => unconfirmed = unconfirmed.or(Some(choice)),
        }
    }
    let counted = || {
        let (index, separator) = first_row?;
        all.counted(separator.cells(&survey.lines[index].text).len())
    };
    unconfirmed.or_else(counted).unwrap_or_else(|| all.clone())
}
