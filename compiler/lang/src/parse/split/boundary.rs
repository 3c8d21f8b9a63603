//! Where one item ends and the next begins.
//!
//! Braces decide where they are balanced. Where they are not, indentation does: a `fn` that stands
//! no deeper than the item before it starts a new item even though a `}` is missing, and indented
//! text after a surplus `}` stays with the item that it came from.

use super::{ItemKind, Piece};
use crate::Span;
use crate::attributes::{AttributeKind, Home};
use crate::parse::token::lex;
use crate::parse::{Token, TokenKind as T};

/// What came between two tokens.
#[derive(Default)]
pub(super) struct Gap {
    pub is_inside_line: bool,
    /// The indentation of the current line, in bytes.
    pub indent: usize,
    pub docs: Option<usize>,
}

impl Gap {
    pub fn add(&mut self, token: Token, text: &str) {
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

pub(super) struct Open {
    pub piece: Piece,
    stage: Stage,
    braces: usize,
    parens: usize,
    brackets: usize,
    previous: T,
    /// Constants and imports before this offset are known to stand in the body.
    body_reaches: usize,
}

impl Open {
    pub fn new(first: Token, gap: &Gap) -> Self {
        let start = first.span.start;
        Self {
            piece: Piece {
                kind: ItemKind::Invalid,
                span: Span::at(gap.docs.unwrap_or(start)),
                name: Span::at(start),
                first: (start, gap.indent),
                is_unclosed: false,
            },
            stage: Stage::Attributes,
            braces: 0,
            parens: 0,
            brackets: 0,
            previous: T::Whitespace,
            body_reaches: 0,
        }
    }

    pub fn ends_before(&mut self, token: Token, gap: &Gap, text: &str) -> bool {
        let is_outdented = !gap.is_inside_line && gap.indent <= self.piece.first.1;
        let is_outside = self.braces == 0;
        let following = || {
            let next = tokens_from(text, token.span.end).next();
            next.map_or("", |next| &text[next.span.range()])
        };
        match (self.stage, token.kind) {
            (Stage::Attributes, _) => false,
            (Stage::Directive, _) => !gap.is_inside_line,
            (_, T::Fn) => {
                is_outside && self.parens == 0
                    || is_outdented
                    || gap.is_inside_line && following().starts_with(char::is_alphabetic)
            }
            (_, T::Name) if starts_struct(token, text) => {
                is_outdented || is_outside && self.parens == 0
            }
            (_, T::Const | T::Import) if is_outside => is_outdented || self.parens == 0,
            (_, T::Const | T::Import) => is_outdented && !self.is_in_body(token, text),
            (Stage::Complete, T::At | T::UnclosedComment) => true,
            (_, T::At) => {
                let is_inner = |kind: AttributeKind| !kind.is_at_home(Home::Function);
                is_outdented && !AttributeKind::named(following()).is_some_and(is_inner)
            }
            (Stage::Complete, T::CloseBrace) => false,
            (Stage::Complete, T::Name) if is_outside && gap.is_inside_line => {
                starts_c_function(token, text)
            }
            (Stage::Complete, _) if self.piece.kind == ItemKind::Function => {
                is_outdented && is_outside
            }
            (Stage::Complete, _) => !gap.is_inside_line && is_outside,
            _ => false,
        }
    }

    /// Whether an unindented `const` or `import` is misplaced, and no sign of a lost `}`.
    fn is_in_body(&mut self, keyword: Token, text: &str) -> bool {
        let start = keyword.span.start;
        if self.body_reaches <= start {
            self.body_reaches = statement_after_items(text, start).unwrap_or(0);
        }
        start < self.body_reaches
    }

    pub fn add(&mut self, token: Token, text: &str) {
        self.piece.span.end = token.span.end;
        match token.kind {
            T::OpenBrace => (self.braces, self.parens) = (self.braces + 1, 0),
            T::CloseBrace => (self.braces, self.parens) = (self.braces.saturating_sub(1), 0),
            T::OpenBracket => self.brackets += 1,
            T::CloseBracket => self.brackets = self.brackets.saturating_sub(1),
            T::OpenParen => self.parens += 1,
            T::CloseParen => self.parens = self.parens.saturating_sub(1),
            _ => {}
        }
        self.stage = self.stage_after(token, text);
        self.previous = token.kind;
        self.piece.is_unclosed = self.braces > 0;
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
            (Stage::Attributes, T::Name)
                if &text[token.span.range()] == "struct"
                    && self.parens == 0
                    && self.previous != T::At =>
            {
                declare(ItemKind::Struct)
            }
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
            (_, T::Semicolon) if self.braces + self.brackets == 0 && !is_function => {
                Stage::Complete
            }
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
    [" fn ", " const ", " struct "]
        .iter()
        .any(|keyword| rest.starts_with(keyword))
}

/// `struct` is no keyword, but no other name is ever followed by a name.
fn starts_struct(token: Token, text: &str) -> bool {
    &text[token.span.range()] == "struct"
        && tokens_from(text, token.span.end)
            .next()
            .is_some_and(|next| next.kind == T::Name)
}

/// `float f(`
fn starts_c_function(result: Token, text: &str) -> bool {
    let next = tokens_from(text, result.span.end).map(|it| it.kind);
    next.take(2).eq([T::Name, T::OpenParen])
}

fn tokens_from(text: &str, start: usize) -> impl Iterator<Item = Token> {
    lex(text, start).filter(|token| !token.kind.is_trivia())
}

/// Where the body goes on after a run of constants and imports, if it does.
fn statement_after_items(text: &str, start: usize) -> Option<usize> {
    let mut previous = T::Semicolon;
    for token in tokens_from(text, start) {
        match (previous, token.kind) {
            (T::Semicolon, T::Const | T::Import) => {}
            (_, T::Name) if starts_struct(token, text) => break,
            (
                T::Semicolon,
                T::Name
                | T::CloseBrace
                | T::Let
                | T::Var
                | T::If
                | T::For
                | T::Return
                | T::Break
                | T::Continue,
            ) => return Some(token.span.start),
            (T::Semicolon, _)
            | (_, T::Fn | T::Const | T::Import | T::At | T::OpenBrace | T::CloseBrace) => break,
            _ => {}
        }
        previous = token.kind;
    }
    None
}
