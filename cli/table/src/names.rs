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

/// `uv.x`, `UV_X` and `Uv x` all become `uv x`. The gap stays, as `u.x` is not `ux`.
fn loose(name: &str) -> String {
    let words = name.split(|c| matches!(c, '.' | '_') || is_padding(c));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    words.join(" ").to_lowercase()
}

fn loose_without_unit(cell: &str) -> String {
    loose(without_unit(cell))
}

/// `x (m)` and `x [m/s]` become `x`.
pub(crate) fn without_unit(cell: &str) -> &str {
    let name = |(open, close)| Some(cell.strip_suffix(close)?.split_once(open)?.0);
    let name = [('(', ')'), ('[', ']')].into_iter().find_map(name);
    name.map_or(cell, str::trim_end)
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

/// The words by which running text may refer to the columns.
pub(crate) struct Vocabulary(HashMap<String, usize>);

impl Vocabulary {
    pub(crate) fn new(names: &[String]) -> Self {
        // `uv` and `x` stand for `uv.x` too, unless they are columns of their own.
        let spellings: [Spelling; 4] = [
            loose,
            as_colour,
            |name| loose(name.rsplit_once('.').unwrap_or_default().0),
            |name| loose(name.rsplit_once('.').unwrap_or_default().1),
        ];
        let mut columns = HashMap::new();
        for spell in spellings {
            for (column, name) in names.iter().enumerate() {
                columns.entry(spell(name)).or_insert(column);
            }
        }
        columns.remove("");
        Self(columns)
    }

    /// The column of each word that refers to one.
    pub(crate) fn mentions(&self, text: &str) -> impl Iterator<Item = usize> {
        let words = text.split(|c: char| !c.is_alphanumeric() && !matches!(c, '.' | '_' | '\''));
        words.filter_map(|word| self.0.get(&loose(word.trim_matches('\''))).copied())
    }
}
