//! The glue between chumsky's combinators and the [`Reader`] that they carry as state.

use chumsky::input::InputRef;
use chumsky::inspector::SimpleState;
use chumsky::prelude::*;

use super::reader::Reader;
use crate::limits::MAX_NESTING;
use crate::parse::TokenKind as T;
use crate::{Code, Diagnostic};

/// A rule fails only to say "not me" before it takes a token, so its errors carry nothing.
pub(super) type Extra<'a> = extra::Full<EmptyErr, SimpleState<Reader<'a>>, ()>;

pub(super) type Rule<'a, O> = Boxed<'a, 'a, &'a [T], O, Extra<'a>>;

/// Runs `action` with the reader at the input's position, and takes the tokens that it took.
fn with_reader<'a, O>(
    input: &mut InputRef<'a, '_, &'a [T], Extra<'a>>,
    action: impl FnOnce(&mut Reader<'a>) -> O,
) -> O {
    let before = *input.cursor().inner() as u32;
    input.state().at = before;
    let output = action(input.state());
    for _ in before..input.state().at {
        input.skip();
    }
    output
}

/// A rule that applies where `action` gives something.
pub(super) fn attempt<'a, O: 'a>(action: fn(&mut Reader<'a>) -> Option<O>) -> Rule<'a, O> {
    custom(move |input| with_reader(input, action).ok_or_else(EmptyErr::default)).boxed()
}

/// A rule that always applies.
pub(super) fn step<'a, O: 'a>(action: fn(&mut Reader<'a>) -> O) -> Rule<'a, O> {
    custom(move |input| Ok(with_reader(input, action))).boxed()
}

/// A rule that applies where `test` holds.
pub(super) fn when<'a>(test: impl Fn(&mut Reader<'a>) -> bool + 'a) -> Rule<'a, ()> {
    let outcome = |holds: bool| holds.then_some(()).ok_or_else(EmptyErr::default);
    custom(move |input| outcome(with_reader(input, &test))).boxed()
}

pub(super) trait Grammar<'a, O: 'a>: Parser<'a, &'a [T], O, Extra<'a>> + Sized + 'a {
    /// Passes the output, and the rule's first token, to `action`. Unlike `map`, it runs even
    /// where the result is dropped.
    fn build<U: 'a>(self, action: impl Fn(&mut Reader<'a>, O, u32) -> U + 'a) -> Rule<'a, U> {
        custom(move |input| {
            let start = *input.cursor().inner() as u32;
            let output = input.parse(&self)?;
            Ok(with_reader(input, |reader| action(reader, output, start)))
        })
        .boxed()
    }

    /// Counts the rule as one level of nesting. Past the limit, it gives up on the item.
    fn nested(self, instead: fn(&mut Reader<'a>) -> O) -> Rule<'a, O> {
        custom(move |input: &mut InputRef<'a, '_, &'a [T], Extra<'a>>| {
            if input.state().depth > MAX_NESTING {
                return Ok(with_reader(input, |reader| {
                    reader.refuse_nesting();
                    instead(reader)
                }));
            }
            input.state().depth += 1;
            let output = input.parse(&self);
            input.state().depth -= 1;
            output
        })
        .boxed()
    }

    /// The rule wherever `starts` holds, with commas between. A trailing comma is fine.
    fn list(self, starts: fn(&Reader<'a>) -> bool) -> Rule<'a, Vec<O>> {
        let element = when(move |reader| starts(reader)).ignore_then(self);
        let elements = element.separated_by(just(T::Comma)).allow_trailing();
        elements.collect().boxed()
    }
}

impl<'a, O: 'a, P: Parser<'a, &'a [T], O, Extra<'a>> + 'a> Grammar<'a, O> for P {}

impl Reader<'_> {
    fn refuse_nesting(&mut self) {
        let message = format!("brackets and blocks are nested past the limit of {MAX_NESTING}");
        let error = Diagnostic::new(Code::Limit, self.token_span(self.at), message);
        let hint = "name inner parts with `let`, or move them into functions";
        self.fail(error.label("too deep").hint(hint));
        self.has_given_up = true;
        self.at = self.end();
    }
}
