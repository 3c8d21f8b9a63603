//! Cuts a file into items without parsing them.
//!
//! Braces decide where they are balanced. Where they are not, indentation does: a `fn` that stands
//! no deeper than the item before it starts a new item even though a `}` is missing, and indented
//! text after a surplus `}` stays with the item that it came from.

use super::{Token, TokenKind as T, tokenize};
use crate::Span;
use crate::limits::POLL_INTERVAL;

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
}

/// `poll` is called now and then, and may unwind to cancel.
pub(crate) fn split(text: &str, poll: &dyn Fn()) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut open: Option<Open> = None;
    let mut gap = Gap::default();
    for (index, token) in tokenize(text).enumerate() {
        if index % POLL_INTERVAL == 0 {
            poll();
        }
        if token.kind.is_trivia() {
            gap.add(token, text);
            continue;
        }
        if let Some(done) = open.take_if(|open| open.ends_before(token, &gap, text)) {
            pieces.push(done.piece);
        }
        open.get_or_insert_with(|| Open::new(token, &gap))
            .add(token, text);
        gap.docs = None;
        gap.is_inside_line = true;
    }
    pieces.extend(open.map(|open| open.piece));
    pieces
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
    indent: usize,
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
            },
            stage: Stage::Attributes,
            indent: gap.indent,
            braces: 0,
            parens: 0,
            previous: T::Whitespace,
        }
    }

    fn ends_before(&self, token: Token, gap: &Gap, text: &str) -> bool {
        let is_outdented = !gap.is_inside_line && gap.indent <= self.indent;
        let is_outside = self.braces == 0;
        match (self.stage, token.kind) {
            (Stage::Attributes, _) => false,
            (Stage::Directive, _) => !gap.is_inside_line,
            (_, T::Fn) => is_outside || is_outdented || gap.is_inside_line,
            (_, T::Const | T::Import) => is_outdented || is_outside && self.parens == 0,
            (Stage::Complete, T::At | T::UnclosedComment) => true,
            (_, T::At) => is_outdented && !text[token.span.end..].trim_start().starts_with("range"),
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
