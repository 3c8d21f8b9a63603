//! What can be written at the cursor. It goes by the tokens before it, as the code is half typed.

use fmag_lang::Span;
use fmag_lang::internal::attributes::{AttributeKind, Home};
use fmag_lang::internal::syntax::{Token, TokenKind as T};

use crate::Context;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// In a comment or a number, or where a new name goes.
    Nowhere,
    /// Where only this word can come.
    Keyword(&'static str),
    Item,
    Statement,
    Expression,
    /// Where an argument may begin.
    Argument,
    Type,
    /// After the dot at this offset.
    Member {
        dot: usize,
        is_type: bool,
    },
    Attribute(Home),
    /// Where an argument of this attribute begins.
    Slot(AttributeKind),
    ImportPath,
}

/// The place, and the part of a word or path that has been typed.
pub fn classify(context: Context, offset: usize) -> (Place, Span) {
    let mut tokens: Vec<_> = context.tokens_before(offset).collect();
    let typed = tokens.pop_if(|last| {
        !matches!(last.kind, T::Whitespace | T::BlockComment) && !is_sign(last.kind)
    });
    tokens.retain(|token| !token.kind.is_trivia());
    let Some(Token { kind, span }) = typed else {
        return (after(context, &tokens), Span::at(offset));
    };
    let is_import = tokens.last().is_some_and(|token| token.kind == T::Import);
    match kind {
        T::String if is_import && !context.text(span)[1..].ends_with('"') => {
            (Place::ImportPath, Span::new(span.start + 1, offset))
        }
        _ if kind == T::Name || kind.is_keyword() => (after(context, &tokens), span),
        _ => (Place::Nowhere, span),
    }
}

fn is_sign(kind: T) -> bool {
    !(kind.is_keyword()
        || kind.is_comment()
        || matches!(kind, T::Name | T::Number | T::String | T::UnclosedComment))
}

fn count(tokens: &[Token], kind: T) -> usize {
    tokens.iter().filter(|token| token.kind == kind).count()
}

fn is_open(tokens: &[Token], opening: T, closing: T) -> bool {
    count(tokens, opening) > count(tokens, closing)
}

fn after(context: Context, tokens: &[Token]) -> Place {
    let Some((last, earlier)) = tokens.split_last() else {
        return Place::Item;
    };
    let is_in_braces = is_open(tokens, T::OpenBrace, T::CloseBrace);
    let is_word = |token: &Token, word| token.kind == T::Name && context.text(token.span) == word;
    let is_struct = is_word(&tokens[0], "struct");
    let clause = last_clause(tokens);
    let has = |kind| count(clause, kind) > 0;
    let is_declaration = has(T::Let) || has(T::Var) || has(T::Const);
    let expression = match last.kind {
        T::OpenParen | T::Comma if !is_open(clause, T::OpenBracket, T::CloseBracket) => {
            Place::Argument
        }
        _ => Place::Expression,
    };
    match last.kind {
        T::Dot => Place::Member {
            dot: last.span.start,
            is_type: match earlier {
                [before @ .., _] if before.last().is_none_or(|it| it.kind != T::Dot) => {
                    after(context, before) == Place::Type
                }
                _ => false,
            },
        },
        T::At if is_struct && is_in_braces => Place::Attribute(Home::Field),
        T::At if is_open(clause, T::OpenParen, T::CloseParen) => Place::Attribute(Home::Parameter),
        T::At => Place::Attribute(Home::Function),
        T::String if has(T::Import) => Place::Keyword("as"),
        _ if has(T::Import) => Place::Nowhere,
        T::Fn | T::For => Place::Nowhere,
        T::Else => Place::Keyword("if"),
        T::Name if has(T::For) && !has(T::In) => Place::Keyword("in"),
        _ if is_declaration && !has(T::Equal) => match has(T::Colon) {
            true => in_type(clause),
            false => Place::Nowhere,
        },
        _ if is_in_braces && !is_struct && clause.is_empty() => Place::Statement,
        _ if is_in_braces && !is_struct || is_declaration => expression,
        kind if let Some(name) = open_attribute(clause) => {
            match AttributeKind::named(context.text(name)) {
                Some(attribute) if matches!(kind, T::OpenParen | T::Comma) => {
                    Place::Slot(attribute)
                }
                _ => Place::Expression,
            }
        }
        _ if has(T::Arrow) => in_type(clause),
        _ if has(T::Fn) => in_member(last_member(clause, 1), expression),
        _ if is_struct && is_in_braces => in_member(last_member(clause, 0), expression),
        _ if is_struct && !clause.is_empty() && clause.len() == tokens.len() => Place::Nowhere,
        _ => Place::Item,
    }
}

/// The tokens after the last brace or `;`. The `;` of an array ends nothing.
fn last_clause(tokens: &[Token]) -> &[Token] {
    let (mut start, mut brackets) = (0, 0_usize);
    for (index, token) in tokens.iter().enumerate() {
        match token.kind {
            T::OpenBracket => brackets += 1,
            T::CloseBracket => brackets = brackets.saturating_sub(1),
            T::Semicolon if brackets > 0 => {}
            T::Semicolon | T::OpenBrace | T::CloseBrace => (start, brackets) = (index + 1, 0),
            T::Let | T::Var | T::Return if brackets > 0 => (start, brackets) = (index, 0),
            _ => {}
        }
    }
    &tokens[start..]
}

/// The parameter or field that the cursor is in, among those that are so deep in brackets.
fn last_member(clause: &[Token], level: usize) -> &[Token] {
    let (mut start, mut depth) = (0, 0_usize);
    for (index, token) in clause.iter().enumerate() {
        match token.kind {
            T::OpenParen | T::OpenBracket => depth += 1,
            T::CloseParen | T::CloseBracket => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth < level || depth == level && matches!(token.kind, T::Comma | T::Fn) {
            start = index + 1;
        }
    }
    &clause[start..]
}

fn in_member(member: &[Token], expression: Place) -> Place {
    match member.iter().position(|it| it.kind == T::Colon) {
        Some(colon) if count(&member[colon..], T::Equal) > 0 => expression,
        Some(_) => in_type(member),
        None => Place::Nowhere,
    }
}

/// The length of an array is an expression.
fn in_type(tokens: &[Token]) -> Place {
    let is_mark = |it: &&Token| matches!(it.kind, T::Semicolon | T::OpenBracket | T::CloseBracket);
    match tokens.iter().rfind(is_mark) {
        Some(mark) if mark.kind == T::Semicolon => Place::Expression,
        _ => Place::Type,
    }
}

/// The name of the attribute whose parentheses are open.
fn open_attribute(tokens: &[Token]) -> Option<Span> {
    let at = tokens.iter().rposition(|token| token.kind == T::At)?;
    let [_, name, open, rest @ ..] = &tokens[at..] else {
        return None;
    };
    let is_open = open.kind == T::OpenParen && rest.iter().all(|token| token.kind != T::CloseParen);
    is_open.then_some(name.span)
}
