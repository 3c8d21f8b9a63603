//! Operators, separators and methods.

use super::{Error, Reader, our_type};
use crate::habits::Form;
use crate::parse::{
    BinaryOperator as B, ExpressionId, ExpressionKind as E, Name, TokenKind as T, Tokens,
};
use crate::{Code, Diagnostic, habits};

impl Reader<'_> {
    /// Like [`expected`](Self::expected), after a complete expression.
    pub fn unexpected(&self, wanted: &str) -> Error {
        let habit = self.cast().or_else(|| self.foreign_sign(wanted));
        let habit = habit.or_else(|| self.wrong_separator(wanted));
        habit.unwrap_or_else(|| self.expected(wanted))
    }

    /// An operator of another language, or of mathematics, that is more than one token here.
    fn foreign_sign(&self, wanted: &str) -> Option<Error> {
        let (word, span) = (self.word(self.at), self.token_span(self.at));
        let is_joined = |index| self.space_before(index).is_empty();
        Some(match self.rest() {
            [T::Equal, T::Greater | T::Less | T::Bang, ..] if is_joined(self.at + 1) => {
                let (pair, next) = (Tokens::new(self.at, self.at + 2), self.word(self.at + 1));
                let (span, meant) = (self.span(pair), format!("{next}="));
                Diagnostic::new(
                    Code::ForeignOperator,
                    span,
                    format!("there is no `={next}`"),
                )
                .label("not an operator")
                .fix(format!("write `{meant}`"), [(span, &*meant)])
            }
            [T::Equal, ..] if wanted != "`;`" => self
                .habit(Code::Syntax, "an assignment is not an expression")
                .label("`=` assigns")
                .fix("compare with `==`", [(span, "==")]),
            [T::Number, ..] if word.starts_with('.') && is_joined(self.at) => self
                .habit(Code::Tuple, "there are no numbered fields")
                .label("not a component")
                .hint(
                    "take a tuple apart with `let (a, b) = …`; a vector has `.x`, `.y` and so on",
                ),
            [T::Plus, T::Plus, ..] | [T::Minus, T::Minus, ..] => self
                .habit(Code::ForeignOperator, format!("there is no `{word}{word}`"))
                .label("not an operator")
                .hint(format!("write `{word}= 1` as a statement of its own")),
            [T::OpenBrace, T::Name, T::Colon, ..] if self.kind(self.at - 1) == Some(T::Name) => {
                self.habit(Code::Syntax, "a struct is built like a call")
                    .label("expected `(`")
                    .hint(format!(
                        "write `{:.40}({} = …)`",
                        self.word(self.at - 1),
                        self.word(self.at + 1)
                    ))
            }
            [T::Colon, T::Colon, ..] => self
                .habit(Code::ForeignOperator, "there is no `::`")
                .label("names have no paths")
                .hint("call a function by its plain name, as in `sin(x)` or `f32x3(x, y, z)`"),
            [T::OpenParen, ..] if is_joined(self.at) => {
                let (error, advice) = (self.expected(wanted), "to multiply, write `*`");
                match self.last_operand()?.1 {
                    // `1 / 2(x)` is read in two ways.
                    Some(B::Divide | B::Remainder) => error.hint(advice),
                    _ => error.fix(advice, [(self.gap(), " * ")]),
                }
            }
            _ => return None,
        })
    }

    /// A comma, a range or a bracket where something else was meant.
    fn wrong_separator(&self, wanted: &str) -> Option<Error> {
        let (span, error) = (self.token_span(self.at), self.expected(wanted));
        let (ends_statement, first) = (wanted == "`;`", self.word(self.start));
        let is_declaration = matches!(first, "let" | "var" | "const") || our_type(first).is_some();
        Some(match self.rest() {
            [T::Comma, T::Number, ..]
                if ends_statement && self.kind(self.at - 1) == Some(T::Number) =>
            {
                error.fix("write a decimal point", [(span, ".")])
            }
            [T::Comma, T::Name, T::Equal | T::Colon, ..] if ends_statement && is_declaration => {
                error.sure_fix(
                    "declare one name at a time",
                    [(span, &*format!("; {first}"))],
                )
            }
            [T::Comma | T::Equal, ..]
                if ends_statement && let Some(error) = self.several_assignments() =>
            {
                error
            }
            [T::DotDot, rest @ ..] if wanted == "`,` or `)`" => {
                let length = 1 + u32::from(rest.first() == Some(&T::Equal));
                let dots = self.span(Tokens::new(self.at, self.at + length));
                error.fix("put a comma between the bounds", [(dots, ", ")])
            }
            [T::CloseParen | T::CloseBracket, ..] if ends_statement || wanted == "`{`" => self
                .habit(
                    Code::Syntax,
                    format!("a `{}` closes nothing", self.word(self.at)),
                )
                .label("no bracket is open")
                .fix("remove it", [(span, "")]),
            _ => return None,
        })
    }

    /// C's `a = 1, b = 2;` and `a = b = 0;`, which stop at the `,` or at the second `=`.
    fn several_assignments(&self) -> Option<Error> {
        let assigned = |start: u32| {
            let sign = self.operand_from(start).end;
            let is_sign = ["=", "+=", "-=", "*=", "/="].contains(&self.word(sign));
            (self.kind(start) == Some(T::Name) && is_sign).then_some(sign)
        };
        let (sign, mut edits) = (assigned(self.start)?, Vec::new());
        let mut end = self.value_from(sign + 1).end;
        if self.sees(T::Equal) {
            let (outer, inner) = (
                Tokens::new(self.start, sign + 1),
                Tokens::new(sign + 1, self.at),
            );
            assigned(inner.start).filter(|&it| it == self.at)?;
            let again = format!("; {} {}", self.quote(outer), self.quote(inner));
            edits.push((self.span_up_to(outer.start, inner.start), String::new()));
            edits.push((self.span(Tokens::new(end, end)), again));
        }
        while self.kind(end) == Some(T::Comma) {
            edits.push((self.token_span(end), ";".into()));
            end = self.value_from(assigned(end + 1)?).end;
        }
        if self.kind(end) != Some(T::Semicolon) {
            return None;
        }
        // They may be the whole body of an `if` or a `for`.
        let before = self.kind(self.start.checked_sub(1)?)?;
        if !matches!(before, T::OpenBrace | T::CloseBrace | T::Semicolon) {
            edits.insert(
                0,
                (self.span(Tokens::new(self.start, self.start)), " {".into()),
            );
            edits.push((self.span(Tokens::one(end).after()), " }".into()));
        }
        let error = self.habit(
            Code::ForeignOperator,
            "an assignment is a statement of its own",
        );
        let edits = edits.iter().map(|(span, text)| (*span, text.as_str()));
        Some(
            error
                .label("expected `;`")
                .sure_fix("write one after the other", edits),
        )
    }

    /// Whether the last operand is a comparison in parentheses, and so no integer.
    fn follows_comparison(&self) -> bool {
        let inner = &self.tree[self.tree.ungrouped(self.operand())];
        matches!(inner.kind, E::Binary { operator, .. } if !operator.is_arithmetic())
    }

    /// Reports a binary operator that we lack, and gives one to read it as.
    pub fn foreign_infix(&mut self) -> Option<B> {
        if !self.sees(T::ForeignOperator) && !self.sees_word(&["and", "or"]) {
            return None;
        }
        let (word, span) = (self.word(self.at), self.token_span(self.at));
        let error = self.habit(
            Code::ForeignOperator,
            format!("there is no `{word}` operator"),
        );
        let error = error.label("not an operator");
        let operator = match word {
            "&" | "and" => B::And,
            "|" | "or" => B::Or,
            "===" => B::Equal,
            "!==" => B::NotEqual,
            _ => B::Multiply,
        };
        let (ours, floats) = (
            operator.symbol(),
            "there are no integers, so there are no bits",
        );
        let error = match word {
            "^" | "**" => self.suggest_power(error),
            "<<" | ">>" => error.note(floats).hint("multiply by a power of two"),
            "&" | "|" => error
                .note(floats)
                .fix(format!("for `bool`s, write `{ours}`"), [(span, ours)])
                .certain_if(
                    self.follows_comparison() && self.kind(self.at + 1) == Some(T::OpenParen),
                ),
            _ => error.sure_fix(format!("write `{ours}`"), [(span, ours)]),
        };
        self.fail(error);
        Some(operator)
    }

    fn suggest_power(&self, error: Error) -> Error {
        let is_simple = match self.rest() {
            [
                _,
                _,
                T::OpenParen | T::OpenBracket | T::Dot | T::ForeignOperator,
                ..,
            ] => false,
            [_, T::Name | T::Number, ..] => true,
            _ => false,
        };
        if !is_simple || self.is_troubled() {
            return error.hint("for a power, write `pow(base, exponent)`");
        }
        let base = self.tree[self.operand()].tokens;
        let is_literal = self.kind(self.at + 1) == Some(T::Number)
            || matches!(self.tree[self.operand()].kind, E::Number(_));
        let operands = [self.quote(base), self.word(self.at + 1)].map(|it| (it, Form::Operand));
        let call = habits::instantiate(habits::power(is_literal), &operands, false);
        let whole = self.span(base.to(Tokens::one(self.at + 1)));
        error.fix("for a power, call `pow`", [(whole, &*call)])
    }

    pub fn sees_increment(&self) -> bool {
        matches!(
            self.rest(),
            [T::Plus, T::Plus, T::Semicolon, ..] | [T::Minus, T::Minus, T::Semicolon, ..]
        )
    }

    pub fn refuse_increment(&mut self) {
        let (sign, span) = (
            self.word(self.at),
            self.span(Tokens::new(self.at, self.at + 2)),
        );
        let error = Diagnostic::new(
            Code::ForeignOperator,
            span,
            format!("there is no `{sign}{sign}`"),
        );
        let edit = format!(" {sign}= 1");
        self.fail(
            error
                .label("not an operator")
                .sure_fix(format!("write `{sign}= 1`"), [(span, &*edit)]),
        );
    }

    /// Reports and skips the arguments of `x.max(0)` or `Math.sin(x)`.
    pub fn refuse_method(&mut self, receiver: ExpressionId, method: &Name) {
        let receiver = self.tree[receiver].tokens;
        let has_arguments = self.kind(self.at + 1) != Some(T::CloseParen);
        let places = [method.tokens, receiver.to(Tokens::one(self.at))].map(|it| self.span(it));
        self.fail(habits::method(
            self.quote(receiver),
            &method.text,
            has_arguments,
            places,
        ));
        self.at += 1;
        self.at = self
            .find_closer(T::CloseParen)
            .map_or(self.at, |close| close + 1);
    }
}
