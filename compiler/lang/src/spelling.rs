//! Which name a misspelt word was meant to be.

use std::cmp::Reverse;

/// How many edits make a misspelling. Any two short names are a letter or two apart.
fn allowed_edits(word: &str) -> usize {
    word.len() / 3
}

/// A quick test that is false for most words that are too far apart.
pub(crate) fn may_be_close(word: &str, candidate: &str) -> bool {
    /// Comparing takes time in the product of the lengths.
    const LONGEST: usize = 64;
    let letters = |text: &str| {
        text.bytes()
            .fold(0_u128, |set, it| set | 1 << (it.to_ascii_lowercase() & 127))
    };
    word.len() <= LONGEST
        && word.len().abs_diff(candidate.len()) <= allowed_edits(word)
        && (letters(word) & !letters(candidate)).count_ones() as usize <= allowed_edits(word)
}

/// The candidate that `word` is most likely a misspelling of.
pub(crate) fn closest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let lowercase = word.to_lowercase();
    // People get the start of a word right more often than its end.
    let shared_start = |it: &str| {
        word.bytes()
            .zip(it.bytes())
            .take_while(|(a, b)| a == b)
            .count()
    };
    candidates
        .into_iter()
        .filter(|&it| it != word && may_be_close(word, it))
        .map(|it| (strsim::osa_distance(&lowercase, &it.to_lowercase()), it))
        .filter(|&(distance, _)| distance <= allowed_edits(word))
        .min_by_key(|&(distance, it)| (distance, Reverse(shared_start(it)), it))
        .map(|(_, candidate)| candidate)
}
