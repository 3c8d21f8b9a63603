//! Operators, casts, methods and type arguments.

use super::{Error, Reader, our_type};
use crate::syntax::{BinaryOperator as B, ExpressionId, Name, TokenKind as T, Tokens};
use crate::{Code, Diagnostic, Span, habits};

impl Reader<'_> {
    /// Like [`expected`](Self::expected), after a complete expression.
    pub fn unexpected(&self, wanted: &str) -> Error {
        let span = self.token_span(self.at);
        match self.rest() {
            [T::Equal, ..] if wanted != "`;`" => self
                .habit(Code::Syntax, "an assignment is not an expression")
                .label("`=` assigns")
                .fix("compare with `==`", [(span, "==")]),
            [T::Name, T::Name, ..] if self.sees_word(&["as"]) => {
                let cast = Span::new(self.gap().end, self.token_span(self.at + 1).end);
                self.habit(Code::ForeignOperator, "there are no casts")
                    .label("every number is an `f32` already")
                    .fix("remove the cast", [(cast, "")])
            }
            [T::Number, ..] if self.word(self.at).starts_with('.') && span.start == self.gap().end => self
.habit(Code::Tuple, "there are no numbered fields")
.label("not a component")
.hint("take a tuple apart with `let (a, b) = …`; a vector has `.x`, `.y` and so on"),
[T::Plus, T::Plus, ..] | [T::Minus, T::Minus, ..] => self
.habit(Code::ForeignOperator, format!("there is no `{0}{0}`", self.word(self.at)))
.label("not an operator")
.hint(format!("write `{}= 1` as a statement of its own", self.word(self.at))),
[T::Comma, T::Number, ..] if wanted == "`;`" && self.kind(self.at - 1) == Some(T::Number) => {
    self.expected(wanted).fix("write a decimal point", [(span, ".")])
}
[T::Name | T::Number | T::OpenParen, ..] if self.follows_cast() => {
    let cast = self.span_up_to(self.at - 3, self.at);
    Diagnostic::new(Code::ForeignOperator, cast, "there are no casts")
        .label("every number is an `f32` already")
        .fix("remove the cast", [(cast, "")])
}
[T::Colon, T::Colon, ..] => self
                .habit(Code::ForeignOperator, "there is no `::`")
                .label("names have no paths")
                .hint("call a function by its plain name, as in `sin(x)` or `f32x3(x, y, z)`"),
            [T::CloseParen | T::CloseBracket, ..] if wanted == "`;`" || wanted == "`{`" => self
                .habit(
                    Code::Syntax,
                    format!("a `{}` closes nothing", self.word(self.at)),
                )
                .label("no bracket is open")
                .fix("remove it", [(span, "")]),
            _ => self.expected(wanted),
        }
    }

    /// Whether the last tokens were like `(float)`.
    fn follows_cast(&self) -> bool {
        self.at >= 3
            && self.kind(self.at - 3) == Some(T::OpenParen)
            && self.kind(self.at - 1) == Some(T::CloseParen)
            && our_type(self.word(self.at - 2)).is_some()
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
                .fix(format!("for `bool`s, write `{ours}`"), [(span, ours)]),
            _ => error.fix(format!("write `{ours}`"), [(span, ours)]),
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
        let call = format!("pow({}, {})", self.quote(base), self.word(self.at + 1));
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
                .fix(format!("write `{sign}= 1`"), [(span, &*edit)]),
        );
    }

    /// The length of the `<f32>` at a token, as WGSL has it after `vec3`, or 0.
    pub fn type_arguments(&self, index: u32) -> u32 {
        let has_shape = (index..)
            .zip([T::Less, T::Name, T::Greater])
            .all(|(at, it)| self.kind(at) == Some(it));
        if has_shape && our_type(self.word(index + 1)).is_some() {
            3
        } else {
            0
        }
    }

    /// Reports `vec3<f32>`, if it starts at `name`.
    pub fn refuse_type_arguments(&mut self, name: u32) -> bool {
        let length = self.type_arguments(name + 1);
        if length > 0 {
            let tokens = Tokens::new(name, name + 1 + length);
            let (span, written) = (self.span(tokens), self.quote(tokens));
            let error = Diagnostic::new(
                Code::UnknownType,
                span,
                format!("there is no type `{written}`"),
            );
            let error = error.label("types take no arguments");
            self.fail(match habits::type_name(self.word(name)) {
                Some(ours) => error.fix(format!("write `{ours}`"), [(span, ours)]),
                None => error,
            });
        }
        length > 0
    }

    /// Reports and skips the arguments of `x.max(0)` or `Math.sin(x)`.
    pub fn refuse_method(&mut self, receiver: ExpressionId, method: &Name) {
        let receiver = self.tree[receiver].tokens;
        let (object, name) = (self.quote(receiver), &method.text);
        let call = match (object, self.kind(self.at + 1)) {
            ("Math" | "math" | "Mathf" | "np" | "glm", _) => format!("{name}("),
            (_, Some(T::CloseParen)) => format!("{name}({object}"),
            _ => format!("{name}({object}, "),
        };
        let head = self.span(receiver.to(Tokens::one(self.at)));
        let error = Diagnostic::new(
            Code::Syntax,
            self.span(method.tokens),
            "there are no methods",
        );
        let error = error.label("only components can follow a `.`");
        self.fail(error.fix(format!("call `{name}` as a function"), [(head, &*call)]));
        self.at += 1;
        self.at = self
            .find_closer(T::CloseParen)
            .map_or(self.at, |close| close + 1);
    }
}
