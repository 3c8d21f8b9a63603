//! Cuts a file into items without parsing them.
//!
//! Braces decide where they are balanced. Where they are not, indentation does: a `fn` that stands
//! no deeper than the item before it starts a new item even though a `}` is missing, and indented
//! text after a surplus `}` stays with the item that it came from.

use super::token::lex;
use super::{Token, TokenKind as T};
use crate::Span;
use crate::limits::{MAX_ITEMS, POLL_INTERVAL};
use crate::source::mark_length;

/// What an item declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ItemKind {
    /// `fn`
    Function,
    /// `const`
    Constant,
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
    // Where a piece ends depends on what follows, so the last two before the edit are cut again.
    let restart = old
        .partition_point(|piece| piece.span.end < prefix)
        .checked_sub(2);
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
            .as_ref()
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

/// What came between two tokens.
#[derive(Default)]
struct Gap {
    is_inside_line: bool,
    /// The indentation of the current line, in bytes.
    indent: usize,
    docs: Option<usize>,
}

impl Gap {
    fn add(&mut self, token: Token, text: &str) {
        let text = &text[token.span.range()];
        match token.kind {
            T::DocComment if !self.is_inside_line => {
                self.docs.get_or_insert(token.span.start);
            }
            T::Whitespace => {
                if let Some(ending) = text.bytes().rposition(|c| c == b'\n' || c == b'\r') {
                    self.is_inside_line = false;
                    self.indent = text.len() - ending - 1;
                } else if token.span.start == 0 && text.is_ascii() {
                    self.indent = text.len();
                }
            }
            _ => {}
        }
    }
}

/// How far an item has got.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Attributes,
    Name,
    Rest,
    /// A line such as `#define`.
    Directive,
    Complete,
}

struct Open {
    piece: Piece,
    stage: Stage,
    braces: usize,
    parens: usize,
    previous: T,
}

impl Open {
    fn new(first: Token, gap: &Gap) -> Self {
        let start = first.span.start;
        Self {
            piece: Piece {
                kind: ItemKind::Invalid,
                span: Span::at(gap.docs.unwrap_or(start)),
                name: Span::at(start),
                first: (start, gap.indent),
            },
            stage: Stage::Attributes,
            braces: 0,
            parens: 0,
            previous: T::Whitespace,
        }
    }

    fn ends_before(&self, token: Token, gap: &Gap, text: &str) -> bool {
        let is_outdented = !gap.is_inside_line && gap.indent <= self.piece.first.1;
        let is_outside = self.braces == 0;
        let following = || text[token.span.end..].trim_start();
        match (self.stage, token.kind) {
            (Stage::Attributes, _) => false,
            (Stage::Directive, _) => !gap.is_inside_line,
            (_, T::Fn) => {
                is_outside && self.parens == 0
                    || is_outdented
                    || gap.is_inside_line && following().starts_with(char::is_alphabetic)
            }
            (_, T::Const | T::Import) => is_outdented || is_outside && self.parens == 0,
            (Stage::Complete, T::At | T::UnclosedComment) => true,
            (_, T::At) => is_outdented && !following().starts_with("range"),
            (Stage::Complete, T::CloseBrace) => false,
            (Stage::Complete, _) if self.piece.kind == ItemKind::Function => {
                is_outdented && is_outside
            }
            (Stage::Complete, _) => !gap.is_inside_line && is_outside,
            _ => false,
        }
    }

    fn add(&mut self, token: Token, text: &str) {
        self.piece.span.end = token.span.end;
        match token.kind {
            T::OpenBrace => (self.braces, self.parens) = (self.braces + 1, 0),
            T::CloseBrace => (self.braces, self.parens) = (self.braces.saturating_sub(1), 0),
            T::OpenParen => self.parens += 1,
            T::CloseParen => self.parens = self.parens.saturating_sub(1),
            _ => {}
        }
        self.stage = self.stage_after(token, text);
        self.previous = token.kind;
    }

    fn stage_after(&mut self, token: Token, text: &str) -> Stage {
        let is_function = self.piece.kind == ItemKind::Function;
        let mut declare = |kind| {
            self.piece.kind = kind;
            Stage::Name
        };
        match (self.stage, token.kind) {
            (Stage::Attributes, T::Fn) => declare(ItemKind::Function),
            (Stage::Attributes, T::Const) => declare(ItemKind::Constant),
            (Stage::Attributes, T::Import) => declare(ItemKind::Import),
            (Stage::Attributes, T::String) if self.parens == 0 => declare(ItemKind::Import),
            (Stage::Attributes, T::Unknown) if &text[token.span.range()] == "#" => Stage::Directive,
            // The parser reports and drops a stray character.
            (stage, T::Unknown) => stage,
            (Stage::Directive, T::Name) if text[..token.span.start].ends_with("define ") => {
                self.piece.name = token.span;
                Stage::Directive
            }
            (Stage::Directive, _) => Stage::Directive,
            (_, T::CloseBrace) if self.braces == 0 => Stage::Complete,
            (_, T::Semicolon) if self.braces == 0 && !is_function => Stage::Complete,
            (Stage::Attributes, T::At | T::CloseParen) => Stage::Attributes,
            (Stage::Attributes, _) if self.previous == T::At => Stage::Attributes,
            (Stage::Attributes, _) if self.parens > 0 && self.braces == 0 => Stage::Attributes,
            // `pub fn`, `static const`: the parser drops the word.
            (Stage::Attributes, T::Name) if precedes_keyword(token, text) => Stage::Attributes,
            // `GAIN = 1;` or `shade(x: f32)`, with the keyword left out.
            (Stage::Attributes, T::Name) => {
                self.piece.name = token.span;
                Stage::Name
            }
            (Stage::Attributes, _) => Stage::Name,
            // The last of several, as in `const float GAIN`.
            (Stage::Name, T::Name) if !(is_function && self.previous == T::Name) => {
                self.piece.name = token.span;
                Stage::Name
            }
            (Stage::Name, _) => Stage::Rest,
            (stage, _) => stage,
        }
    }
}

fn precedes_keyword(token: Token, text: &str) -> bool {
    let rest = &text[token.span.end..];
    rest.starts_with(" fn ") || rest.starts_with(" const ")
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
            ";",
            "(",
            "1e",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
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
