//! A whole file as tokens, for questions about text that does not parse yet.

use crate::Span;
use crate::parse::{Token, TokenKind as T, tokenize};

pub(super) struct Words<'a> {
    source: &'a str,
    tokens: Vec<Token>,
    partners: Vec<usize>,
}

impl<'a> Words<'a> {
    pub fn of(source: &'a str) -> Self {
        let tokens: Vec<_> = tokenize(source).filter(|it| !it.kind.is_trivia()).collect();
        let (mut partners, mut open) = (Vec::from_iter(0..tokens.len()), Vec::new());
        for (at, token) in tokens.iter().enumerate() {
            match token.kind {
                T::OpenParen | T::OpenBracket => open.push(at),
                T::CloseParen | T::CloseBracket => partners.swap(at, open.pop().unwrap_or(at)),
                _ => {}
            }
        }
        Self {
            source,
            tokens,
            partners,
        }
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    /// Outside the file there is only white space.
    pub fn kind(&self, at: usize) -> T {
        self.tokens.get(at).map_or(T::Whitespace, |it| it.kind)
    }

    pub fn span(&self, at: usize) -> Span {
        self.tokens
            .get(at)
            .map_or(Span::at(self.source.len()), |it| it.span)
    }

    pub fn text(&self, at: usize) -> &'a str {
        self.quote(at, at)
    }

    pub fn quote(&self, first: usize, last: usize) -> &'a str {
        &self.source[self.span(first).start..self.span(last).end]
    }

    /// The other end of a round or square bracket. Any other token is its own.
    pub fn partner(&self, at: usize) -> usize {
        self.partners.get(at).copied().unwrap_or(at)
    }
}
