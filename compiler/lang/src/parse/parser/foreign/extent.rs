//! How far an expression reaches, for fixes that put something around it.

use super::Reader;
use crate::parse::parser::recovery::is_boundary;
use crate::parse::{BinaryOperator as B, ExpressionKind as E, TokenKind as T, Tokens};

impl Reader<'_> {
    /// The tokens from `start` to the end of the statement that lie outside brackets. An opening
    /// bracket stands for all that it holds.
    fn outermost(&self, start: u32) -> impl Iterator<Item = (u32, T)> {
        let mut depth = 0;
        let tokens = (start..).map_while(|index| Some((index, self.kind(index)?)));
        let tokens = tokens.take_while(|&(_, kind)| !is_boundary(kind));
        tokens.filter(move |&(_, kind)| {
            let is_outside = depth == 0;
            depth += i32::from(matches!(kind, T::OpenParen | T::OpenBracket));
            depth -= i32::from(matches!(kind, T::CloseParen | T::CloseBracket));
            is_outside
        })
    }

    /// From `start` to the first token outside brackets that `ends`, or else to the statement's end.
    fn extent(&self, start: u32, ends: impl Fn(u32, T) -> bool) -> Tokens {
        let found = self
            .outermost(start)
            .find(|&(index, kind)| ends(index, kind));
        let boundary = || (start..).find(|&index| self.kind(index).is_none_or(is_boundary));
        Tokens::new(
            start,
            found.map(|it| it.0).or_else(boundary).unwrap_or(start),
        )
    }

    /// The expression that starts at a token.
    pub fn value_from(&self, start: u32) -> Tokens {
        self.extent(start, |_, kind| {
            matches!(kind, T::Comma | T::CloseParen | T::CloseBracket)
        })
    }

    /// The name, number or group that starts at a token, with its arguments and suffixes.
    pub fn operand_from(&self, start: u32) -> Tokens {
        self.extent(start, |index, kind| {
            let is_suffix = matches!(kind, T::OpenParen | T::OpenBracket | T::Dot);
            index > start && !is_suffix && self.kind(index - 1) != Some(T::Dot)
        })
    }

    /// Whether no operator among the tokens binds more loosely than `+`.
    pub fn is_sum(&self, tokens: Tokens) -> bool {
        let mut own = self
            .outermost(tokens.start)
            .take_while(|it| it.0 < tokens.end);
        own.all(|(_, kind)| is_in_sum(kind))
    }

    /// From a token to the first operator that binds more loosely than `+`.
    pub fn sum_from(&self, start: u32) -> Tokens {
        self.extent(start, |_, kind| !is_in_sum(kind))
    }

    /// Whether no operator among the tokens binds more loosely than `&&`.
    pub fn is_conjunction(&self, tokens: Tokens) -> bool {
        let mut own = self
            .outermost(tokens.start)
            .take_while(|it| it.0 < tokens.end);
        !tokens.is_empty() && !own.any(|(_, kind)| matches!(kind, T::OrOr | T::Question | T::Comma))
    }

    /// The last operand of the expression that ends here, and the operator before it.
    pub fn last_operand(&self) -> Option<(Tokens, Option<B>)> {
        let (mut last, mut before) = (self.tree.expressions.last()?, None);
        loop {
            (last, before) = match last.kind {
                E::Binary {
                    operator, right, ..
                } => (&self.tree[right], Some(operator)),
                E::Conditional { otherwise, .. } => (&self.tree[otherwise], None),
                _ => return (last.tokens.end == self.at).then_some((last.tokens, before)),
            };
        }
    }
}

fn is_in_sum(kind: T) -> bool {
    matches!(
        kind,
        T::Name | T::Number | T::Dot | T::OpenParen | T::OpenBracket
    ) || matches!(kind, T::Plus | T::Minus | T::Star | T::Slash | T::Percent)
}
