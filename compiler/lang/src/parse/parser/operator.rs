//! Precedence. Operators wait on a stack for their right operand, so a chain needs no recursion.

use super::reader::Reader;
use crate::parse::{BinaryOperator as B, ExpressionId, ExpressionKind, TokenKind as T, Tokens};
use crate::{Code, Diagnostic};

/// An operator that lacks its last operand.
#[derive(Clone, Copy)]
pub(super) enum Waiting {
    /// The start of an expression, which no operator reaches past.
    Floor,
    /// The index of a `-` or a `!`.
    Prefix(u32),
    Binary(ExpressionId, B, u32),
    Conditional(ExpressionId, ExpressionId),
}

const CONDITIONAL: u8 = 1;

impl Waiting {
    fn precedence(self) -> u8 {
        match self {
            Self::Floor => 0,
            Self::Conditional(..) => CONDITIONAL,
            Self::Binary(_, operator, _) => operator.precedence(),
            Self::Prefix(_) => u8::MAX,
        }
    }
}

impl B {
    /// As in C. Higher binds tighter.
    fn precedence(self) -> u8 {
        match self {
            B::Or => 2,
            B::And => 3,
            B::Equal | B::NotEqual => 4,
            B::Less | B::LessEqual | B::Greater | B::GreaterEqual => 5,
            B::Add | B::Subtract => 6,
            B::Multiply | B::Divide | B::Remainder => 7,
        }
    }
}

fn binary(kind: T) -> Option<B> {
    Some(match kind {
        T::Plus => B::Add,
        T::Minus => B::Subtract,
        T::Star => B::Multiply,
        T::Slash => B::Divide,
        T::Percent => B::Remainder,
        T::Less => B::Less,
        T::LessEqual => B::LessEqual,
        T::Greater => B::Greater,
        T::GreaterEqual => B::GreaterEqual,
        T::EqualEqual => B::Equal,
        T::BangEqual => B::NotEqual,
        T::AndAnd => B::And,
        T::OrOr => B::Or,
        _ => return None,
    })
}

impl Reader<'_> {
    /// The latest expression is always the operand that was just completed.
    pub fn operand(&self) -> ExpressionId {
        ExpressionId(self.tree.expressions.len() as u32 - 1)
    }

    pub fn prefixes(&mut self) {
        loop {
            match self.peek() {
                Some(T::Minus | T::Bang) => self.operators.push(Waiting::Prefix(self.at)),
                Some(T::Plus) if self.kind(self.at + 1) == Some(T::Plus) => {
                    self.fail(self.unexpected("an expression"))
                }
                Some(T::Plus) => {
                    let span = self.token_span(self.at);
                    let error =
                        Diagnostic::new(Code::ForeignOperator, span, "there is no unary `+`");
                    self.mend(
                        error
                            .label("it would do nothing")
                            .fix("remove it", [(span, "")])
                            .certain_if(self.kind(self.at.saturating_sub(1)) != Some(T::Plus)),
                    );
                }
                Some(T::Name)
                    if self.rest().get(1) == Some(&T::Name) && self.sees_word(&["not"]) =>
                {
                    let span = self.span_up_to(self.at, self.at + 1);
                    let error = Diagnostic::new(Code::ForeignOperator, span, "there is no `not`");
                    self.fail(error.label("not an operator").hint("write `!(…)`"));
                }
                _ => return,
            }
            self.at += 1;
        }
    }

    /// Takes a binary operator, if one is next.
    pub fn infix(&mut self) -> bool {
        if self.sees_increment() {
            return false;
        }
        let Some(operator) = self
            .peek()
            .and_then(binary)
            .or_else(|| self.foreign_infix())
        else {
            return false;
        };
        let left = self.reduce(operator.precedence());
        self.operators
            .push(Waiting::Binary(left, operator, self.at));
        self.at += 1;
        true
    }

    /// Takes a `?` and gives its condition. Earlier `?:` wait on: they group to the right.
    pub fn question(&mut self) -> Option<ExpressionId> {
        self.eat(T::Question).then(|| self.reduce(CONDITIONAL + 1))
    }

    pub fn end_expression(&mut self) -> ExpressionId {
        let whole = self.reduce(CONDITIONAL);
        self.operators.pop();
        whole
    }

    /// Completes the waiting operators that bind at least as tightly as `precedence`.
    fn reduce(&mut self, precedence: u8) -> ExpressionId {
        let mut right = self.operand();
        while let Some(waiting) = self.operators.pop_if(|it| it.precedence() >= precedence) {
            let (first, kind) = match waiting {
                Waiting::Floor => break,
                Waiting::Prefix(sign) if self.kind(sign) == Some(T::Bang) => {
                    (Tokens::one(sign), ExpressionKind::Not(right))
                }
                Waiting::Prefix(sign) => (Tokens::one(sign), ExpressionKind::Negate(right)),
                Waiting::Binary(left, operator, sign) => {
                    let sign = Tokens::one(sign);
                    let kind = ExpressionKind::Binary {
                        operator,
                        sign,
                        left,
                        right,
                    };
                    (self.tree[left].tokens, kind)
                }
                Waiting::Conditional(condition, then) => {
                    let otherwise = right;
                    let kind = ExpressionKind::Conditional {
                        condition,
                        then,
                        otherwise,
                    };
                    (self.tree[condition].tokens, kind)
                }
            };
            right = self.add_expression(kind, first.to(self.tree[right].tokens));
        }
        right
    }
}
