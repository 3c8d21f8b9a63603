//! The grammar of structs.

use chumsky::prelude::*;

use super::combinators::{Grammar, Rule, attempt, step, when};
use super::reader::Reader;
use crate::parse::{Declaration, Name, Parameter, TokenKind as T};
use crate::{Code, Diagnostic};

pub(super) fn structure<'a>(member: &Rule<'a, Parameter>) -> Rule<'a, Declaration> {
    let begin = when(|reader| {
        reader.begin();
        reader.peek().is_some_and(|kind| kind != T::CloseBrace)
    });
    let field = begin.ignore_then(member.clone());
    let field = field.build(|reader, field, _| (field, reader.end_field()));
    let fields = just(T::OpenBrace).ignore_then(field.repeated().collect::<Vec<_>>());
    let fields = fields.build(|reader, fields, open| {
        let is_broken = reader.end_fields(open, fields.len()) || fields.iter().any(|it| it.1);
        (fields.into_iter().map(|it| it.0).collect(), is_broken)
    });
    let no_fields = step(|reader| {
        let hint = "write it like `struct Ray { origin: f32x3, direction: f32x3 }`";
        reader.fail(reader.expected("`{`").hint(hint));
        (Vec::new(), true)
    });
    let whole = attempt(Reader::struct_name).then(fields.or(no_fields));
    whole.build(|_, (name, (fields, is_broken)), _| Declaration::Struct {
        name,
        fields,
        is_broken,
    })
}

impl Reader<'_> {
    fn struct_name(&mut self) -> Option<Name> {
        self.sees_word(&["struct"]).then(|| {
            self.at += 1;
            let name = self.name("the struct's name");
            self.skip_to_block();
            name
        })
    }

    fn sees_field(&self) -> bool {
        matches!(self.rest(), [T::At, ..] | [T::Name, T::Colon, ..])
    }

    /// Takes the `,`, or skips to the next field. Returns whether this one had an error.
    fn end_field(&mut self) -> bool {
        let is_last = self.peek().is_none_or(|kind| kind == T::CloseBrace);

        if !is_last && !self.sees(T::Comma) {
            let (error, span) = (self.expected("`,` or `}`"), self.token_span(self.at));
            if self.sees(T::Semicolon) {
                self.mend(error.sure_fix("put `,` between fields", [(span, ",")]));
            } else if self.sees_field() && !self.is_troubled() {
                self.mend(error.fix("add `,`", [(self.gap(), ",")]));
                return false;
            } else {
                self.fail(self.unexpected("`,` or `}`"));
            }
        }
        let mut depth = 0_usize;
        while let Some(kind) = self.peek() {
            let is_on_next_line = self.at > self.start && self.starts_line(self.at);
            if depth == 0 && (kind == T::CloseBrace || is_on_next_line && self.is_broken) {
                break;
            }
            self.at += 1;
            match kind {
                T::Comma | T::Semicolon if depth == 0 && (!self.is_broken || self.sees_field()) => {
                    break;
                }
                T::OpenParen | T::OpenBracket | T::OpenBrace => depth += 1,
                T::CloseParen | T::CloseBracket | T::CloseBrace => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        self.was_broken()
    }

    /// Takes the `}`. Returns whether the fields are in doubt.
    fn end_fields(&mut self, open: u32, count: usize) -> bool {
        self.begin();
        if !self.eat(T::CloseBrace) {
            self.fail(
                self.unclosed(open, "}")
                    .fix("add `}`", [(self.gap(), "\n}")]),
            );
        } else if count == 0 {
            let error = Diagnostic::new(
                Code::Syntax,
                self.span(self.since(open)),
                "a struct needs a field",
            );
            self.fail(
                error
                    .label("it would hold nothing")
                    .hint("add one, as in `age: f32`"),
            );
        }
        self.was_broken()
    }
}
