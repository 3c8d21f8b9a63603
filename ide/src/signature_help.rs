//! The overloads of the call that the cursor is in. It goes by tokens, as the call is unfinished.

use fmag_lang::Span;
use fmag_lang::internal::syntax::TokenKind as T;

use crate::names::mention_at;
use crate::{Context, Description};

pub struct SignatureHelp {
    pub overloads: Vec<Description>,
    /// The overload that fits what has been typed.
    pub best: usize,
    /// The argument that the cursor is in.
    pub argument: usize,
}

pub fn signature_help(context: Context, offset: usize) -> Option<SignatureHelp> {
    let (name, argument) = open_call(context, offset)?;
    let mut overloads = Description::of_name(context, context.text(name));
    overloads.retain(|(item, _)| item.is_none_or(|item| item.is_function(context.db)));
    let resolved = mention_at(context, name.start).and_then(|mention| mention.definition.item());
    let fit = |index: &usize| {
        let (item, description) = &overloads[*index];
        (argument < description.parameters.len(), *item == resolved)
    };
    let best = (0..overloads.len()).rev().max_by_key(fit)?;
    let overloads = overloads
        .into_iter()
        .map(|(_, description)| description)
        .collect();
    Some(SignatureHelp {
        overloads,
        best,
        argument,
    })
}

/// The name of the innermost call that is open at the cursor, and its commas so far.
fn open_call(context: Context, offset: usize) -> Option<(Span, usize)> {
    let mut open: Vec<(Option<Span>, usize)> = Vec::new();
    let (mut previous, mut callee) = (T::Whitespace, None);
    for token in context
        .tokens_before(offset)
        .filter(|token| !token.kind.is_trivia())
    {
        match (token.kind, open.last_mut()) {
            (T::OpenParen, _) => open.push((callee, 0)),
            (T::CloseParen, _) => drop(open.pop()),
            (T::Comma, Some((_, commas))) => *commas += 1,
            (T::Semicolon | T::OpenBrace | T::CloseBrace, _) => open.clear(),
            _ => {}
        }
        let is_callee = token.kind == T::Name && !matches!(previous, T::Fn | T::At);
        (previous, callee) = (token.kind, is_callee.then_some(token.span));
    }
    open.into_iter()
        .rev()
        .find_map(|(callee, commas)| Some((callee?, commas)))
}
