//! The grammar of expressions.

use chumsky::prelude::*;

use super::combinators::{Grammar, Rule, attempt, step, when};
use super::lexical;
use super::operator::Waiting;
use super::reader::Reader;
use crate::parse::{ExpressionId, ExpressionKind, TokenKind as T, Tokens};
use crate::{Code, Diagnostic};

/// It always applies, and gives [`ExpressionKind::Missing`] where there is no expression.
pub(super) fn expression<'a>() -> Rule<'a, ExpressionId> {
    recursive(|inner| {
        let inner: Rule<'a, ExpressionId> = inner.boxed();
        let middle = attempt(Reader::question).then(inner.clone());
        let conditional = middle.build(|reader, (condition, then), _| {
            reader.expect(T::Colon, "the `:` of this `?:`");
            reader.operators.push(Waiting::Conditional(condition, then));
        });
        let operator = when(Reader::infix).or(conditional);
        let operand = operand(inner);
        step(|reader| reader.operators.push(Waiting::Floor))
            .then(operand.clone())
            .then(operator.then(operand).repeated())
            .build(|reader, _, _| reader.end_expression())
            .nested(Reader::missing)
    })
    .boxed()
}

/// An atom with its prefixes and suffixes. It ends up as the tree's latest expression.
fn operand<'a>(expression: Rule<'a, ExpressionId>) -> Rule<'a, ()> {
    let list = expression.clone().list(Reader::sees_expression);
    let call = attempt(Reader::callee).then(list.clone());
    let call = call.build(|reader, (open, arguments), start| {
        reader.close(open, "`,` or `)`");
        let callee = reader.name_of(Tokens::one(start));
        let arguments = arguments.into();
        reader.add_expression(
            ExpressionKind::Call { callee, arguments },
            reader.since(start),
        );
    });
    let group = just(T::OpenParen).ignore_then(list).build(Reader::group);
    let array = when(Reader::foreign_array).build(|reader, (), _| {
        reader.missing();
    });
    let atom = choice((
        array,
        call,
        when(Reader::leaf),
        group,
        step(Reader::no_operand),
    ));

    let base = attempt(|reader| reader.eat(T::OpenBracket).then(|| reader.operand()));
    let index = base.then(expression).build(|reader, (base, index), open| {
        reader.close(open, "`]`");
        reader.add_suffix(base, ExpressionKind::Index { base, index });
    });
    let suffixes = when(Reader::swizzle).or(index).repeated();
    step(Reader::prefixes)
        .then(atom)
        .ignore_then(suffixes)
        .boxed()
}

impl Reader<'_> {
    pub fn sees_expression(&self) -> bool {
        let is_value = |kind| matches!(kind, T::Name | T::Number | T::True | T::False | T::String);
        let is_prefix = |kind| matches!(kind, T::Minus | T::Plus | T::Bang);
        let is_bracket = |kind| matches!(kind, T::OpenParen | T::OpenBracket);
        self.peek()
            .is_some_and(|kind| is_value(kind) || is_prefix(kind) || is_bracket(kind))
            || self.sees_declared_keyword()
    }

    /// Takes `name(` and gives the index of the parenthesis.
    fn callee(&mut self) -> Option<u32> {
        if !self.sees(T::Name) {
            return None;
        }
        let length = self.type_arguments(self.at + 1) + 1;
        let open = self.at + length;
        (self.kind(open) == Some(T::OpenParen)).then(|| {
            self.refuse_type_arguments(self.at);
            self.at = open + 1;
            open
        })
    }

    fn leaf(&mut self) -> bool {
        let word = self.word(self.at);
        let previous = self.kind(self.at.saturating_sub(1));
        let is_divisor = matches!(previous, Some(T::Slash | T::Percent));
        let kind = match self.peek() {
            Some(T::Name) => ExpressionKind::Name(word.into()),
            Some(T::True) => ExpressionKind::Bool(true),
            Some(T::False) => ExpressionKind::Bool(false),
            Some(T::Number) => match lexical::number(word, self.token_span(self.at), is_divisor) {
                Ok(value) => ExpressionKind::Number(value.to_bits()),
                Err(error) => {
                    self.mend(*error);
                    ExpressionKind::Missing
                }
            },
            _ => return false,
        };
        self.add_expression(kind, Tokens::one(self.at));
        self.at += 1;
        true
    }

    fn group(&mut self, parts: Vec<ExpressionId>, open: u32) {
        let kind = match parts[..] {
            [] => {
                self.fail(self.expected("an expression"));
                ExpressionKind::Missing
            }
            [inner] => ExpressionKind::Group(inner),
            _ => ExpressionKind::Tuple(parts.into()),
        };
        self.close(open, "an operator or `)`");
        self.add_expression(kind, self.since(open));
    }

    fn no_operand(&mut self) {
        if self.sees_declared_keyword() {
            self.is_broken = true;
            self.at += 1;
            self.missing();
            return;
        }
        let span = self.token_span(self.at);
        let error = match self.peek() {
            Some(T::If) if !self.starts_line(self.at) => {
                Diagnostic::new(Code::ForeignControl, span, "`if` has no value")
                    .label("a statement, not an expression")
                    .hint("write `condition ? a : b`")
            }
            Some(T::OpenBracket) => self.no_arrays(),
            _ => self.expected("an expression"),
        };
        self.fail(error);
        self.missing();
    }

    fn swizzle(&mut self) -> bool {
        if !self.eat(T::Dot) {
            return false;
        }
        let base = self.operand();
        let letters = self.name("components such as `xy`");
        if self.sees(T::OpenParen) && !letters.text.is_empty() && !self.is_broken {
            self.refuse_method(base, &letters);
        }
        self.add_suffix(base, ExpressionKind::Swizzle { base, letters });
        true
    }

    fn add_suffix(&mut self, base: ExpressionId, kind: ExpressionKind) {
        self.add_expression(kind, self.since(self.tree[base].tokens.start));
    }
}
