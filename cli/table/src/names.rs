//! Matching the cells of a header to the columns that a program needs.

use std::collections::HashMap;

use crate::text::is_padding;

/// What a header says about one needed column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Match {
    Missing,
    At(usize),
    Twice(usize, usize),
}

type Spelling = fn(&str) -> String;

/// Finds each name among the cells: as it is written, or else in another case or punctuation.
pub(crate) fn find(names: &[String], cells: &[&str]) -> Vec<Match> {
    let mut matches = vec![Match::Missing; names.len()];
    let mut is_taken = vec![false; cells.len()];
    let spellings: [(Spelling, Spelling); 3] = [
        (str::to_owned, str::to_owned),
        (loose, loose),
        (as_colour, loose),
    ];
    for (spell_name, spell_cell) in spellings {
        let mut columns = HashMap::new();
        for (index, cell) in cells
            .iter()
            .enumerate()
            .filter(|&(index, _)| !is_taken[index])
        {
            let column = columns.entry(spell_cell(cell)).or_insert(Match::Missing);
            *column = match *column {
                Match::Missing => Match::At(index),
                Match::At(first) => Match::Twice(first, index),
                twice => twice,
            };
        }
        columns.remove("");
        for (name, found) in names.iter().zip(&mut matches) {
            if *found == Match::Missing
                && let Some(column) = columns.remove(&spell_name(name))
            {
                *found = column;
                if let Match::At(index) = column {
                    is_taken[index] = true;
                }
            }
        }
    }
    matches
}

/// `uv.x`, `UV_X` and `Uv x` all become `uv x`. The gap stays, as `u.x` is not `ux`.
fn loose(name: &str) -> String {
    let words = name.split(|c| matches!(c, '.' | '_') || is_padding(c));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    words.join(" ").to_lowercase()
}

/// `tint.x` may be headed `tint.r`.
fn as_colour(name: &str) -> String {
    let letter = |component| ["x", "y", "z", "w"].iter().position(|&c| c == component);
    match name
        .rsplit_once('.')
        .and_then(|(vector, c)| Some((vector, letter(c)?)))
    {
        Some((vector, index)) => loose(&format!("{vector}.{}", ["r", "g", "b", "a"][index])),
        None => String::new(),
    }
}
