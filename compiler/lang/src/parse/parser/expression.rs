//! The grammar of expressions.

use chumsky::prelude::*;

use super::combinators::{Grammar, Rule, attempt, step, when};
use super::lexical;
use super::operator::Waiting;
use super::reader::Reader;
use crate::parse::{ExpressionId, ExpressionKind, Name, TokenKind as T, Tokens};
use crate::{Code, Diagnostic};

/// It always applies, and gives [`ExpressionKind::Missing`] where there is no expression.
pub(super) fn expression<'a>() -> Rule<'a, ExpressionId> {
    recursive(|inner| {
        let inner: Rule<'a, ExpressionId> = inner.boxed();
        let middle = attempt(Reader::question).then(inner.clone());
        let conditional = middle.build(|reader, (condition, then), _| {
            if !reader.eat(T::Colon) {
                let expected = || reader.expected("the `:` of this `?:`");
                reader.fail(reader.cast().unwrap_or_else(expected));
            }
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
    let argument = attempt(Reader::label).or_not().then(expression.clone());
    let argument = argument.build(|reader, (label, value), _| {
        reader.tree.labels.extend(label.map(|label| (value, label)));
        value
    });
    let call = attempt(Reader::callee).then(argument.list(Reader::sees_expression));
    let call = call.build(|reader, ((module, callee, open), arguments), start| {
        reader.close(open, "`,` or `)`");
        let arguments = arguments.into();
        let kind = ExpressionKind::Call { callee, arguments };
        let id = reader.add_expression(kind, reader.since(start));
        reader
            .tree
            .modules
            .extend(module.map(|module| (id, module)));
    });
    let group = just(T::OpenParen)
        .ignore_then(list.clone())
        .build(Reader::group);
    let count = when(Reader::times).ignore_then(expression.clone());
    let array = just(T::OpenBracket).ignore_then(list).then(count.or_not());
    let foreign = when(Reader::foreign_array).build(|reader, (), _| {
        reader.missing();
    });
    let atom = choice((
        foreign,
        call,
        when(Reader::leaf),
        group,
        array.build(Reader::array),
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

    /// Takes `module.name(`, and gives the names and the index of the parenthesis.
    fn callee(&mut self) -> Option<(Option<Name>, Name, u32)> {
        let name = match self.rest() {
            [T::Name, T::Dot, T::Name, ..] => self.at + 2,
            [T::Name, ..] => self.at,
            _ => return None,
        };
        let open = name + 1 + self.type_arguments(name + 1);
        (self.kind(open) == Some(T::OpenParen)).then(|| {
            let module = (name > self.at).then(|| self.name_of(Tokens::one(self.at)));
            self.refuse_type_arguments(name);
            self.at = open + 1;
            (module, self.name_of(Tokens::one(name)), open)
        })
    }

    /// Takes the `name =` before an argument.
    fn label(&mut self) -> Option<Name> {
        match self.rest() {
            [
                T::Name,
                T::Equal | T::Colon,
                T::Colon | T::Greater | T::Less,
                ..,
            ] => return None,
            [T::Name, T::Equal, ..] => {}
            [T::Name, T::Colon, ..] => {
                let span = self.token_span(self.at + 1);
                let error = Diagnostic::new(Code::Syntax, span, "an argument is named with `=`");
                self.mend(error.label("expected `=`").fix("write `=`", [(span, " =")]));
            }
            _ => return None,
        }
        self.at += 2;
        Some(self.name_of(Tokens::one(self.at - 2)))
    }

    fn array(&mut self, (elements, count): (Vec<ExpressionId>, Option<ExpressionId>), open: u32) {
        let span = self.span(Tokens::new(
            open,
            self.at + u32::from(self.sees(T::CloseBracket)),
        ));
        let mut refuse = |message| {
            let error = Diagnostic::new(Code::Array, span, message).label("not an array");
            self.fail(
                error.hint("list the elements as in `[1, 2, 3]`, or repeat one as in `[0; 8]`"),
            );
            ExpressionKind::Missing
        };
        let kind = match (&elements[..], count) {
            ([], _) => refuse("an array needs an element"),
            (_, None) => ExpressionKind::Array(elements.into()),
            (&[value], Some(count)) => ExpressionKind::Repeat { value, count },
            _ => refuse("only one element can be repeated"),
        };
        self.close(open, "`,` or `]`");
        self.add_expression(kind, self.since(open));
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
        let letters = self.name("a field, or components such as `xy`");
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
