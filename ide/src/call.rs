//! The call that the cursor is in. It goes by tokens, as the call is unfinished.

use fmag_lang::Span;
use fmag_lang::internal::syntax::{Token, TokenKind as T};

use crate::{Context, Description};

#[derive(Default)]
pub struct OpenCall<'db> {
    /// The `shapes` of `shapes.ring(`.
    module: Option<&'db str>,
    pub callee: Option<Span>,
    /// The name of each argument so far, if it has one. The last is the one at the cursor.
    pub labels: Vec<Option<&'db str>>,
    is_array: bool,
}

impl<'db> OpenCall<'db> {
    /// The innermost one.
    pub fn at(context: Context<'db>, offset: usize) -> Option<Self> {
        let tokens = context.tokens_before(offset);
        let tokens = Vec::from_iter(tokens.filter(|token| !token.kind.is_trivia()));
        let mut open: Vec<Self> = Vec::new();
        for (index, token) in tokens.iter().enumerate() {
            match (token.kind, open.last_mut(), &tokens[..index]) {
                (T::OpenParen, _, before) => open.push(Self::after(context, before)),
                (T::OpenBracket, ..) => open.push(Self {
                    is_array: true,
                    ..Self::default()
                }),
                (T::CloseParen | T::CloseBracket, ..) => drop(open.pop()),
                (T::Comma, Some(call), _) => call.labels.push(None),
                (T::Equal, Some(call), [.., name]) if name.kind == T::Name => {
                    call.labels.pop();
                    call.labels.push(Some(context.text(name.span)));
                }
                (T::Semicolon, Some(call), _) if call.is_array => {}
                (T::Semicolon | T::OpenBrace | T::CloseBrace, ..) => open.clear(),
                _ => {}
            }
        }
        open.into_iter().rfind(|call| call.callee.is_some())
    }

    fn after(context: Context<'db>, before: &[Token]) -> Self {
        let (module, callee) = match before {
            [.., lead, _] if matches!(lead.kind, T::Fn | T::At) => (None, None),
            [.., module, dot, name] if dot.kind == T::Dot => (Some(module), Some(name)),
            _ => (None, before.last()),
        };
        Self {
            module: module.map(|it| context.text(it.span)),
            callee: callee.filter(|it| it.kind == T::Name).map(|it| it.span),
            labels: vec![None],
            is_array: false,
        }
    }

    /// All that it may call, nearest first.
    pub fn overloads(&self, context: Context<'db>) -> Vec<Description<'db>> {
        let name = self.callee.map_or("", |it| context.text(it));
        let mut all = Description::of_name(context, self.module, name);
        all.retain(|it| it.is_callable);
        all
    }

    /// The parameter that the argument at the cursor is for. It may be past the last.
    pub fn parameter(&self, overload: &Description) -> usize {
        let mut parameters = overload.parameters.iter();
        match self.labels.last() {
            Some(Some(label)) => {
                (parameters.position(|it| it.name == *label)).unwrap_or(overload.parameters.len())
            }
            _ => self
                .open_parameters(overload)
                .next()
                .unwrap_or(self.labels.len() - 1),
        }
    }

    /// The parameters that no earlier argument has filled.
    pub fn open_parameters(&self, overload: &Description) -> impl Iterator<Item = usize> {
        let earlier = &self.labels[..self.labels.len() - 1];
        let by_position = earlier.iter().take_while(|it| it.is_none()).count();
        let is_open = move |&it: &usize| !earlier.contains(&Some(&overload.parameters[it].name));
        (by_position..overload.parameters.len()).filter(is_open)
    }
}
