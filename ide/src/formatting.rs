//! The formatter's result as an edit.

use fmag_lang::Span;

/// Broken or tidy code gets none.
pub fn edit(text: &str) -> Option<(Span, String)> {
    difference(text, &fmag_lang::format::format(text)?)
}

/// The smallest run of whole lines to replace, so that cursors and marks outside it stay put.
pub(crate) fn difference(text: &str, changed: &str) -> Option<(Span, String)> {
    let start = (text != changed).then(|| shared(lines(text).zip(lines(changed))))?;
    let (old, new) = (&text[start..], &changed[start..]);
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
