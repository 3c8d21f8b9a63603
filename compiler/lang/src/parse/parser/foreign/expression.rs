//! Operators, separators, methods and type arguments.

use super::{Error, Reader, our_type};
use crate::parse::{BinaryOperator as B, ExpressionId, Name, TokenKind as T, Tokens};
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
                error.fix(
                    "declare one name at a time",
                    [(span, &*format!("; {first}"))],
                )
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

    /// Reports and skips `array<f32, 3>`.
    pub fn foreign_array(&mut self) -> bool {
        let is_array = self.sees_word(&["array"])
            && self.kind(self.at + 1) == Some(T::Less)
            && our_type(self.word(self.at + 2)).is_some();
        if is_array {
            self.fail(self.no_arrays());
            let is_inside = |kind: &&T| matches!(kind, T::Name | T::Less | T::Comma | T::Number);
            self.at += self.rest().iter().take_while(is_inside).count() as u32;
            self.eat(T::Greater);
        }
        is_array
    }

    pub fn no_arrays(&self) -> Error {
        self.habit(Code::Syntax, "there are no arrays")
            .label("not part of the language")
            .hint(habits::INSTEAD_OF_ARRAYS)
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
            let truncates = habits::is_integer(self.word(name + 2))
                && self.kind(tokens.end) == Some(T::OpenParen);
            self.fail(match habits::type_name(self.word(name)) {
                Some(ours) if truncates => error.hint(format!("write `trunc({ours}(…))`")),
                Some(ours) => error.fix(format!("write `{ours}`"), [(span, ours)]),
                None => error,
            });
        }
        length > 0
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
