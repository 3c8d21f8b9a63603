//! Cuts a file into items without parsing them, and after an edit cuts only what may differ.

mod boundary;

use super::token::lex;

use crate::Span;
use crate::limits::{MAX_ITEMS, POLL_INTERVAL};
use crate::source::mark_length;
use boundary::{Gap, Open};

/// What an item declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ItemKind {
    /// `fn`
    Function,
    /// `const`
    Constant,
    /// `struct`
    Struct,
    /// `import`
    Import,
    /// Text that is none of these.
    Invalid,
}

/// One item's place in its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Piece {
    pub kind: ItemKind,
    /// From the doc comment, if any, to the last token.
    pub span: Span,
    /// Empty if there is none. For an invalid item such as `float f(…)`, the name that it meant
    /// to declare, so that its uses raise no further errors.
    pub name: Span,
    /// The offset of the first token, and the indentation of its line. With the start, they are all
    /// that cutting needs in order to go on from here.
    first: (usize, usize),
    /// Whether it lacks a `}`.
    is_unclosed: bool,
}

impl Piece {
    /// The same piece after an edit before it has changed the text's length.
    fn moved(mut self, old_length: usize, new_length: usize) -> Self {
        let (span, name) = (&mut self.span, &mut self.name);
        for offset in [
            &mut span.start,
            &mut span.end,
            &mut name.start,
            &mut name.end,
            &mut self.first.0,
        ] {
            *offset = *offset + new_length - old_length;
        }
        self
    }
}

/// It may stop once it has more than [`MAX_ITEMS`]. `poll` is called now and then, and may unwind
/// to cancel.
pub(crate) fn split(text: &str, poll: &dyn Fn()) -> Vec<Piece> {
    split_again(text, "", &[], poll)
}

/// The same as [`split`], but it reads only around what differs from a text that was split before.
pub(crate) fn split_again(
    text: &str,
    old_text: &str,
    old: &[Piece],
    poll: &dyn Fn(),
) -> Vec<Piece> {
    let (prefix, suffix) = common_ends(text.as_bytes(), old_text.as_bytes());
    let restart = restart(old, prefix);
    let mut pieces = old[..restart.unwrap_or(0)].to_vec();
    let (from, mut gap) = match restart.map(|index| old[index]) {
        Some(Piece {
            span,
            first: (from, indent),
            ..
        }) => (
            from,
            Gap {
                is_inside_line: true,
                indent,
                docs: Some(span.start),
            },
        ),
        None => (mark_length(text), Gap::default()),
    };
    let moved = |piece: &Piece| piece.moved(old_text.len(), text.len());
    let after_edit =
        &old[old.partition_point(|piece| piece.span.start < old_text.len() - suffix)..];
    let mut unchanged = after_edit.iter().map(moved).peekable();
    let mut open: Option<Open> = None;
    for (index, token) in lex(text, from).enumerate() {
        if index % POLL_INTERVAL == 0 {
            poll();
        }
        if pieces.len() > MAX_ITEMS {
            return pieces;
        }
        if token.kind.is_trivia() {
            gap.add(token, text);
            continue;
        }
        if open
            .as_mut()
            .is_none_or(|open| open.ends_before(token, &gap, text))
        {
            let next = Open::new(token, &gap);
            let start = (next.piece.span.start, next.piece.first);
            pieces.extend(open.replace(next).map(|done| done.piece));
            while unchanged
                .next_if(|piece| piece.span.start < start.0)
                .is_some()
            {}
            if unchanged
                .peek()
                .is_some_and(|piece| (piece.span.start, piece.first) == start)
            {
                pieces.extend(unchanged);
                return pieces;
            }
        }
        if let Some(open) = &mut open {
            open.add(token, text);
        }
        gap.docs = None;
        gap.is_inside_line = true;
    }
    pieces.extend(open.map(|open| open.piece));
    pieces
}

/// The first piece to cut again for an edit at an offset, unless cutting starts from the top.
fn restart(old: &[Piece], edit: usize) -> Option<usize> {
    // Where a piece ends depends on what follows, so the last two before the edit are cut again.
    let near = old
        .partition_point(|piece| piece.span.end < edit)
        .checked_sub(2)?;
    // An unclosed piece looks past all the constants and imports after it.
    let is_looked_past =
        |piece: &Piece| matches!(piece.kind, ItemKind::Constant | ItemKind::Import);
    let far = old[..=near]
        .iter()
        .rposition(|piece| piece.is_unclosed || !is_looked_past(piece));
    Some(far.filter(|&index| old[index].is_unclosed).unwrap_or(near))
}

/// How many bytes two texts share at the start, and how many more at the end.
fn common_ends(a: &[u8], b: &[u8]) -> (usize, usize) {
    /// Whole blocks compare much faster than bytes, and a little too few does no harm.
    const BLOCK: usize = 32;
    let shared = |(a, b): &(&[u8], &[u8])| a == b;
    let prefix = a
        .chunks_exact(BLOCK)
        .zip(b.chunks_exact(BLOCK))
        .take_while(shared)
        .count()
        * BLOCK;
    let (a, b) = (
        a[prefix..].rchunks_exact(BLOCK),
        b[prefix..].rchunks_exact(BLOCK),
    );
    (prefix, a.zip(b).take_while(shared).count() * BLOCK)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splitting_again_equals_splitting_afresh() {
        let snippets = [
            "/// Docs.\nfn f(x: f32) -> f32 {\n    return x;\n}\n",
            "const A = 1;\n",
            "@fast\n",
            "\n",
            "  ",
            "{",
            "}",
            "/*",
            "*/",
            "//",
            "\"",
            "@",
            "range",
            "#define B 2\n",
            "pub ",
            "fn ",
            "struct ",
            "A ",
            "[",
            ";",
            "(",
            "1e",
            "\nconst A = 1;\nconst B = 2;\nconst C = 3;\nconst D = 4;\nconst E = 5;\nconst F = 6;\n",
            "\nreturn ",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let mut text = snippets[..3].concat().repeat(6);
            let mut pieces = split(&text, &|| {});
            for _ in 0..10 {
                let (old, at) = (text.clone(), random.usize(..=text.len()));
                let end = text.len().min(at + random.usize(..2) * random.usize(..40));
                text.replace_range(at..end, snippets[random.usize(..snippets.len())]);
                pieces = split_again(&text, &old, &pieces, &|| {});
                assert_eq!(pieces, split(&text, &|| {}), "{old:?} -> {text:?}");
            }
        }
    }
}
