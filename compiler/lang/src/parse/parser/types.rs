//! The grammar of types.

use chumsky::prelude::*;

use super::combinators::{Grammar, Rule, attempt, step, when};
use super::reader::Reader;
use crate::parse::{ExpressionId, TokenKind as T, Tokens, TypeName, TypePart};
use crate::{Code, Diagnostic};

/// It always applies. A type that is left out has an empty name.
pub(super) fn type_name<'a>(expression: &Rule<'a, ExpressionId>) -> Rule<'a, TypeName> {
    let part = part(expression);
    let label = attempt(|reader| {
        let [T::Name, T::Colon, ..] = reader.rest() else {
            return None;
        };
        reader.at += 2;
        Some(reader.name_of(Tokens::one(reader.at - 2)))
    });
    let labelled = label.or_not().then(part.clone());
    let labelled = labelled.build(|reader, (label, part), start| TypePart {
        label,
        doc: reader.doc_comment(Tokens::one(start)),
        ..part
    });
    let more = when(|reader| reader.eat(T::Comma) && !reader.sees(T::CloseParen));
    let later = more.ignore_then(labelled.clone()).repeated();
    let tuple = just(T::OpenParen)
        .ignore_then(labelled)
        .then(later.collect::<Vec<_>>());
    let tuple = tuple.build(|reader, (first, later), open| {
        reader.eat(T::Comma);
        reader.close(open, "`,` or `)`");
        [first].into_iter().chain(later).collect()
    });
    tuple
        .or(part.map(|only| vec![only]))
        .build(|reader, parts, start| TypeName {
            parts,
            tokens: reader.since(start),
        })
}

/// The brackets of an array's type all open before its name, so nothing here recurses.
fn part<'a>(expression: &Rule<'a, ExpressionId>) -> Rule<'a, TypePart> {
    let sign = attempt(|reader| {
        let open = reader.brackets.pop()?;
        reader.length_sign().then_some(open)
    });
    let length = sign.then(expression.clone());
    let length = length.build(|reader, (open, length), _| {
        reader.close(open, "`]`");
        length
    });
    let whole = step(Reader::element_type).then(length.repeated().collect());
    whole.build(|reader, (mut part, lengths): (_, Vec<_>), start| {
        reader.brackets.clear();
        if reader.kind(start + lengths.len() as u32) == Some(T::OpenBracket)
            || reader.sees(T::Times)
        {
            // An array lacks its length or its `[`, so the type is in doubt.
            reader.eat(T::CloseBracket);
            part.name.text = "".into();
        }
        TypePart {
            lengths,
            tokens: reader.since(start),
            ..part
        }
    })
}

impl Reader<'_> {
    pub fn no_type(&self) -> TypeName {
        TypeName {
            parts: Vec::new(),
            tokens: self.since(self.at),
        }
    }

    /// Takes `[[module.name`.
    fn element_type(&mut self) -> TypePart {
        while self.eat(T::OpenBracket) {
            self.brackets.push(self.at - 1);
        }
        if self.sees(T::OpenParen) {
            let (message, hint) = match self.brackets[..] {
                [] => ("tuples do not nest", "list all the types in one tuple"),
                _ => (
                    "an array cannot hold tuples",
                    "declare a `struct` for its elements",
                ),
            };
            let error = Diagnostic::new(Code::Tuple, self.token_span(self.at), message);
            self.fail(
                error
                    .label("a tuple is only a function's result")
                    .hint(hint),
            );
        }
        let module = matches!(self.rest(), [T::Name, T::Dot, ..]).then(|| {
            self.at += 2;
            self.name_of(Tokens::one(self.at - 2))
        });
        let first = self.at;
        let mut name = match self.foreign_array_type() {
            true => self.name_of(self.since(self.at)),
            false => self.name("a type"),
        };
        if !name.text.is_empty() && self.refuse_type_arguments(first) {
            self.at += self.type_arguments(self.at);
            name.text = "".into();
        }
        TypePart {
            module,
            ..name.into()
        }
    }

    /// Takes the `;` of `[value; count]`, also where the `]` has not been typed yet.
    pub fn times(&mut self) -> bool {
        let is_unclosed = matches!(self.rest(), [T::Semicolon, T::Number | T::Name, ..])
            && !self.starts_line(self.at + 1);
        self.eat(T::Times) || is_unclosed && self.eat(T::Semicolon)
    }

    fn length_sign(&mut self) -> bool {
        if self.times() {
            return true;
        }
        let error = self.expected("`;` and the array's length");
        if let [
            T::Comma | T::Colon,
            T::Number | T::Name,
            T::CloseBracket,
            ..,
        ] = self.rest()
        {
            self.mend(error.fix("write `;`", [(self.token_span(self.at), ";")]));
            self.at += 1;
            return true;
        }
        self.fail(error.hint("every array has a fixed length, as in `[f32; 8]`"));
        false
    }
}
