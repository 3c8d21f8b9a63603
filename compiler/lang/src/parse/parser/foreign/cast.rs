//! Casts, and types that come before a name. A fix keeps the conversion that they stand for.

use super::{Error, Reader, our_type};
use crate::parse::{TokenKind as T, Tokens};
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
            Some((_, "")) => return Some(error.fix("remove the cast", [(cast, "")])),
            Some(around) => around,
            None => {
                return Some(error.hint("remove the cast; for a `bool`, compare as in `x != 0`"));
            }
        };
        let span = self.span(operand);
        let whole = Span::new(span.start.min(cast.start), span.end.max(cast.end));
        let converted = format!("{before}{}{after}", self.quote(operand));
        Some(error.fix(format!("write `{before}…{after}`"), [(whole, &*converted)]))
    }

    /// Whether the last tokens were like `(float)`.
    fn follows_cast(&self) -> bool {
        self.at >= 3
            && self.kind(self.at - 3) == Some(T::OpenParen)
            && self.kind(self.at - 1) == Some(T::CloseParen)
            && our_type(self.word(self.at - 2)).is_some()
    }

    /// Reports a declaration such as `float3 a = 0`, whose type is at `index`. `removal` is the
    /// edit that takes the type away.
    pub fn refuse_leading_type(
        &mut self,
        error: Error,
        index: u32,
        advice: &str,
        removal: (Span, &str),
    ) {
        let Some((value, before, after)) = self.implicit_conversion(index) else {
            return self.mend(error.fix(advice, [removal]));
        };
        let edits = [
            removal,
            (Span::at(value.start), &*before),
            (Span::at(value.end), after),
        ];
        // Without the conversion, the name would have the wrong type.
        self.fail(error.fix(
            format!("{advice}, and convert with `{before}…{after}`"),
            edits,
        ));
    }

    /// The value of such a declaration and what to put around it, unless it plainly has the type.
    fn implicit_conversion(&self, index: u32) -> Option<(Span, String, &'static str)> {
        let name = self.word(index);
        let (before, after) = habits::conversion(name).filter(|it| !it.1.is_empty())?;
        let value = (self.kind(index + 2) == Some(T::Equal)).then(|| self.value_from(index + 3))?;
        let is_whole_number = self.quote(value).parse::<i64>().is_ok();
        let is_constructed = self.word(value.start) == name && self.value_is_one_call(value);
        let is_scalar = our_type(name) == Some("f32");
        let is_plain = value.is_empty() || is_constructed || is_scalar && is_whole_number;
        (!is_plain).then(|| (self.span(value), before, after))
    }

    fn value_is_one_call(&self, value: Tokens) -> bool {
        self.operand_from(value.start) == value && self.kind(value.end - 1) == Some(T::CloseParen)
    }
}
