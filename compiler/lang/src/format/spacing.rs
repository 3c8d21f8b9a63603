//! What stands between two tokens on one line.

use crate::parse::TokenKind::{self, *};

/// A token, and what its neighbours have shown it to be.
#[derive(Clone, Copy)]
pub(super) struct Word {
    pub(super) kind: TokenKind,
    /// Whether nothing stands between it and the token before it, as in `x: f32` and `f(`.
    pub(super) clings_left: bool,
    /// Whether nothing stands between it and the next token, as in `-x`.
    pub(super) clings_right: bool,
    /// Whether it is a number such as `1.`, which would share its point with a `..`.
    ends_in_point: bool,
}

impl Word {
    /// `is_in_conditional` says that a `?` still waits for its `:`.
    pub(super) fn new(
        kind: TokenKind,
        spelling: &str,
        previous: Option<Self>,
        is_in_conditional: bool,
    ) -> Self {
        let follows_operand = previous.is_some_and(|word| {
            matches!(
                word.kind,
                Name | Number | True | False | CloseParen | CloseBracket
            )
        });
        Self {
            kind,
            clings_left: match kind {
                CloseParen | CloseBracket | Comma | Semicolon | Times | Dot | DotDot => true,
                OpenParen | OpenBracket => follows_operand,
                Colon => !is_in_conditional,
                _ => false,
            },
            clings_right: match kind {
                OpenParen | OpenBracket | At | Dot | DotDot | Bang => true,
                Minus | Plus => !follows_operand,
                _ => false,
            },
            ends_in_point: kind == Number && spelling.ends_with('.'),
        }
    }

    pub(super) fn needs_space_before(self, next: Self) -> bool {
        match (self.kind, next.kind) {
            // Joined, these would read as other tokens.
            (Number, Dot) | (Minus, Minus) | (Plus, Plus) | (OpenBrace, Semicolon) => true,
            (Number, DotDot) => self.ends_in_point,
            (OpenBrace, CloseBrace) => false,
            _ => !self.clings_right && !next.clings_left,
        }
    }
}
