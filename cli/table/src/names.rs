//! Matching the cells of a header to the columns that a program needs.

use std::collections::HashMap;

use fmag_bytecode::text::confusable;

/// What a header says about one needed column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Match {
    Missing,
    At(usize),
    Twice(usize, usize),
}

type Spelling = fn(&str) -> String;

/// Finds each name among the cells: as it is written, or else in another case or punctuation, or
/// else before a unit.
pub(crate) fn find(names: &[String], cells: &[&str]) -> Vec<Match> {
    let mut matches = vec![Match::Missing; names.len()];
    let mut is_taken = vec![false; cells.len()];
    let spellings: [(Spelling, Spelling); 5] = [
        (str::to_owned, str::to_owned),
        (loose, loose),
        (as_colour, loose),
        (loose, loose_without_unit),
        (as_colour, loose_without_unit),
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

/// Whether two names differ only in case and punctuation.
pub(crate) fn is_alike(first: &str, second: &str) -> bool {
    loose(first) == loose(second)
}

/// `uv.x`, `UV_X` and `Uv x` all become `uv x`, and `w[2]` becomes `w 2`. The gap stays, as `u.x`
/// is not `ux`.
fn loose(name: &str) -> String {
    let words = name.split(|c| matches!(c, '.' | '_' | '[' | ']') || is_padding(c));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    words.join(" ").to_lowercase()
}

fn loose_without_unit(cell: &str) -> String {
    loose(without_unit(cell))
}

/// `x (m)` and `x [m/s]` become `x`, and `w[2] [m]` becomes `w[2]`.
pub(crate) fn without_unit(cell: &str) -> &str {
    let round = cell.strip_suffix(')').and_then(|it| it.split_once('('));
    let square = || cell.strip_suffix(']')?.rsplit_once('[');
    round.or_else(square).map_or(cell, |it| it.0.trim_end())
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

/// Spaces of every kind, and invisible characters.
#[inline]
pub(crate) fn is_padding(character: char) -> bool {
    if character.is_ascii() {
        return character.is_ascii_whitespace();
    }
    confusable(character).is_some_and(|pasted| pasted.replacement.trim().is_empty())
}
