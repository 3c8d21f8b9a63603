//! The formatter, shared by `fmagc fmt` and the language server.
//!
//! It changes only the whitespace between tokens, so it can lose no comment and change no
//! meaning. Statements get a line each, and spacing and indentation are fixed. Where to break a
//! long statement is left to its author.

mod layout;
mod spacing;
#[cfg(test)]
mod tests;

use layout::Layout;

use crate::limits::MAX_SOURCE_BYTES;
use crate::parse::{TokenKind, is_well_formed, tokenize};
use crate::source::mark_length;

/// Formats a file, keeping its byte order mark and its kind of line ending.
///
/// There is no result for text with a syntax error, or where indenting would take it past
/// [`MAX_SOURCE_BYTES`].
///
/// ```
/// use fmag_lang::format::format;
///
/// assert_eq!(format("const A=-1 ;// low").unwrap(), "const A = -1; // low\n");
/// assert_eq!(format("const A = ;"), None);
/// ```
pub fn format(text: &str) -> Option<String> {
    if text.len() > MAX_SOURCE_BYTES || !is_well_formed(text) {
        return None;
    }
    let (mark, body) = text.split_at(mark_length(text));
    let mut layout = Layout::new(line_ending(body));
    let mut gap = "";
    for token in tokenize(body) {
        let spelling = &body[token.span.range()];
        match token.kind {
            TokenKind::Whitespace => {
                gap = spelling;
                continue;
            }
            kind if kind.is_comment() => layout.comment(kind, spelling, gap),
            kind => layout.token(kind, spelling, gap, &body[token.span.end..]),
        }
        gap = "";
        if layout.len() > MAX_SOURCE_BYTES {
            return None;
        }
    }
    Some(layout.finish(mark)).filter(|formatted| formatted.len() <= MAX_SOURCE_BYTES)
}

/// How the first line outside a comment ends. Those inside one are not the formatter's to change.
fn line_ending(text: &str) -> &'static str {
    let gaps = tokenize(text).filter(|token| token.kind == TokenKind::Whitespace);
    let mut rests = gaps.filter_map(|gap| {
        let gap = &text[gap.span.range()];
        Some(&gap[gap.find(['\r', '\n'])?..])
    });
    let first = rests.next().unwrap_or_default();
    let mut endings = ["\r\n", "\r"].into_iter();
    endings
        .find(|ending| first.starts_with(ending))
        .unwrap_or("\n")
}
