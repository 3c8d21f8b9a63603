//! What can be written at the cursor. It goes by the tokens before it, as the code is half typed.

use fmag_lang::Span;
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
    Type,
    /// After the dot at this offset.
    Swizzle(usize),
    Attribute {
        is_on_parameter: bool,
    },
    BudgetLabel,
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

fn after(context: Context, tokens: &[Token]) -> Place {
    let Some(last) = tokens.last() else {
        return Place::Item;
    };
    let count = |tokens: &[Token], kind| tokens.iter().filter(|token| token.kind == kind).count();
    let is_in_body = count(tokens, T::OpenBrace) > count(tokens, T::CloseBrace);
    let is_boundary =
        |token: &Token| matches!(token.kind, T::Semicolon | T::OpenBrace | T::CloseBrace);
    let clause = &tokens[tokens.iter().rposition(is_boundary).map_or(0, |at| at + 1)..];
    let has = |kind| count(clause, kind) > 0;
    let is_declaration = has(T::Let) || has(T::Var) || has(T::Const);
    let is_in_parentheses = count(clause, T::OpenParen) > count(clause, T::CloseParen);
    match last.kind {
        T::Dot => Place::Swizzle(last.span.start),
        T::At => Place::Attribute {
            is_on_parameter: is_in_parentheses,
        },
        T::Fn | T::For | T::Import => Place::Nowhere,
        T::Else => Place::Keyword("if"),
        T::Name if has(T::For) && !has(T::In) => Place::Keyword("in"),
        _ if is_declaration && !has(T::Equal) => {
            if has(T::Colon) {
                Place::Type
            } else {
                Place::Nowhere
            }
        }
        _ if is_in_body && clause.is_empty() => Place::Statement,
        _ if is_in_body || is_declaration => Place::Expression,
        kind => match open_attribute(clause).map(|name| context.text(name)) {
            Some("budget") if kind != T::Equal => Place::BudgetLabel,
            Some(_) => Place::Expression,
            None if kind == T::Colon || has(T::Arrow) => Place::Type,
            None if has(T::Fn) => Place::Nowhere,
            None => Place::Item,
        },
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
