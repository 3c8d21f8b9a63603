//! The formatter's result as an edit.

use fmag_lang::Span;

/// The smallest run of whole lines to replace, so that cursors and marks outside it stay put.
/// Broken or tidy code gets none.
pub fn edit(text: &str) -> Option<(Span, String)> {
    let formatted = fmag_lang::format::format(text).filter(|formatted| formatted != text)?;
    let start = shared(lines(text).zip(lines(&formatted)));
    let (old, new) = (&text[start..], &formatted[start..]);
    let end = shared(lines(old).rev().zip(lines(new).rev()));
    Some((
        Span::new(start, text.len() - end),
        new[..new.len() - end].to_owned(),
    ))
}

fn lines(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split_inclusive('\n')
}

/// The bytes in the pairs of lines before the first pair that differs.
fn shared<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> usize {
    let equal = pairs.take_while(|(old, new)| old == new);
    equal.map(|(line, _)| line.len()).sum()
}
