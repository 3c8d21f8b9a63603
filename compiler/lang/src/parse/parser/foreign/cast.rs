//! Casts. A fix keeps the conversion that they stand for.

use super::{Error, Reader, our_type};
use crate::parse::TokenKind as T;
use crate::{Code, Diagnostic, Span, habits};

impl Reader<'_> {
    /// The error for `(int)x` or `x as i32`, if the next token shows one.
    pub fn cast(&self) -> Option<Error> {
        let (place, name, cast, operand) = match self.rest() {
            [T::Name, T::Name, ..] if self.sees_word(&["as"]) => {
                let cast = Span::new(self.gap().end, self.token_span(self.at + 1).end);
                (
                    self.token_span(self.at),
                    self.at + 1,
                    cast,
                    self.last_operand()?.0,
                )
            }
            [T::Name | T::Number | T::OpenParen, ..] if self.follows_cast() => {
                let cast = self.span_up_to(self.at - 3, self.at);
                (cast, self.at - 2, cast, self.operand_from(self.at))
            }
            _ => return None,
        };
        let error = Diagnostic::new(Code::ForeignOperator, place, "there are no casts")
            .label("every number is an `f32` already");
        let (before, after) = match habits::conversion(self.word(name)) {
            Some((before, _)) if before.is_empty() => {
                return Some(error.sure_fix("remove the cast", [(cast, "")]));
            }
            Some(around) => around,
            None => {
                return Some(error.hint("remove the cast; for a `bool`, compare as in `x != 0`"));
            }
        };
        let span = self.span(operand);
        let whole = Span::new(span.start.min(cast.start), span.end.max(cast.end));
        let converted = format!("{before}{}{after}", self.quote(operand));
        Some(error.sure_fix(format!("write `{before}…{after}`"), [(whole, &*converted)]))
    }

    /// Whether the last tokens were like `(float)`.
    fn follows_cast(&self) -> bool {
        self.at >= 3
            && self.kind(self.at - 3) == Some(T::OpenParen)
            && self.kind(self.at - 1) == Some(T::CloseParen)
            && our_type(self.word(self.at - 2)).is_some()
    }
}
