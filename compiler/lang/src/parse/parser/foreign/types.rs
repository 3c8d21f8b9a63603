//! Types as C and WGSL write them, and the values that are built with them.

use super::{Reader, our_type};
use crate::parse::{TokenKind as T, Tokens};
use crate::{Code, Diagnostic, Span, habits};

/// Arrays that nest deeper get no fix.
const DEEPEST: usize = 16;

/// A type of another language.
pub(super) struct Foreign<'a> {
    /// The word at its core.
    pub word: &'a str,
    /// Our name for that word.
    pub element: &'a str,
    /// The lengths of its arrays, from the outside in. Some may be left out.
    pub lengths: Vec<&'a str>,
    /// The token after it.
    pub end: u32,
}

impl Foreign<'_> {
    /// As we write it, if it has all of its lengths.
    pub fn ours(&self) -> Option<String> {
        let wrap =
            |inner, length: &&str| (!length.is_empty()).then(|| format!("[{inner}; {length}]"));
        self.lengths
            .iter()
            .rev()
            .try_fold(self.element.to_owned(), wrap)
    }

    /// Whether its word is a known type, or looks like a struct's name.
    pub fn is_likely(&self) -> bool {
        our_type(self.word).is_some() || self.word.starts_with(char::is_uppercase)
    }
}

impl<'a> Reader<'a> {
    /// Reads `vec3`, `vec3<f32>`, `array<Ray, 4>` or `float[4]` at a token.
    pub(super) fn foreign_type(&self, mut at: u32) -> Option<Foreign<'a>> {
        let mut depth = 0;
        while self.word(at) == "array" && self.kind(at + 1) == Some(T::Less) && depth < DEEPEST {
            (at, depth) = (at + 2, depth + 1);
        }
        let word = (self.kind(at)? == T::Name).then(|| self.word(at))?;
        let element = match self.type_arguments(at + 1) {
            0 => our_type(word).unwrap_or(word),
            _ => habits::generic_name(word, self.word(at + 2))?,
        };
        let (mut end, mut lengths) = (at + 1 + self.type_arguments(at + 1), Vec::new());
        for _ in 0..depth {
            let length = self.length_from(end + u32::from(self.kind(end) == Some(T::Comma)));
            end = (self.kind(length.end)? == T::Greater).then_some(length.end + 1)?;
            lengths.insert(0, self.quote(length));
        }
        let mut found = Foreign {
            word,
            element,
            lengths,
            end,
        };
        found.end = self.dimensions(end, &mut found.lengths);
        Some(found)
    }

    fn length_from(&self, start: u32) -> Tokens {
        let is_part = |&at: &u32| {
            matches!(
                self.kind(at),
                Some(T::Name | T::Number | T::Plus | T::Minus | T::Star)
            )
        };
        Tokens::new(start, start + (start..).take_while(is_part).count() as u32)
    }

    /// Puts the lengths of `[2][3]` at a token before the others, and gives the token after them.
    pub(super) fn dimensions(&self, mut at: u32, lengths: &mut Vec<&'a str>) -> u32 {
        for index in 0..DEEPEST {
            if self.kind(at) != Some(T::OpenBracket) {
                break;
            }
            let length = self.length_from(at + 1);
            if self.kind(length.end) != Some(T::CloseBracket) {
                break;
            }
            lengths.insert(index, self.quote(length));
            at = length.end + 1;
        }
        at
    }

    /// Reports and skips `array<f32, 3>` or `float[3]` where a type is expected.
    pub fn foreign_array_type(&mut self) -> bool {
        let found = self
            .foreign_type(self.at)
            .filter(|it| !it.lengths.is_empty());
        let Some(found) = found else {
            return false;
        };
        let span = self.span(Tokens::new(self.at, found.end));
        let error = Diagnostic::new(
            Code::UnknownType,
            span,
            "an array's type is written `[element; length]`",
        );
        let error = error.label("the style of another language");
        self.fail(match found.ours() {
            Some(ours) => error.sure_fix(format!("write `{ours}`"), [(span, &*ours)]),
            None => error.hint("every array has a fixed length, as in `[f32; 8]`"),
        });
        self.at = found.end;
        true
    }

    /// Reports and skips `array<f32, 3>(…)` or `float[](…)`.
    pub fn foreign_array(&mut self) -> bool {
        // Every name in an expression comes by here.
        if !matches!(self.kind(self.at + 1), Some(T::Less | T::OpenBracket)) {
            return false;
        }
        let is_array =
            |it: &Foreign| !it.lengths.is_empty() && (it.is_likely() || self.sees_word(&["array"]));
        let found = self.foreign_type(self.at).filter(is_array);
        let Some(found) = found.filter(|it| self.kind(it.end) == Some(T::OpenParen)) else {
            return false;
        };
        let head = self.span(Tokens::new(self.at, found.end + 1));
        let error = Diagnostic::new(Code::Syntax, head, "an array is written in square brackets");
        let (error, start) = (error.label("the style of another language"), self.at);
        self.at = found.end + 1;
        let close = self.find_closer(T::CloseParen);
        self.at = start;
        self.fail(match (close, found.ours()) {
            (Some(close), Some(ours)) if close == found.end + 1 => {
                let (whole, zero) = (
                    self.span(Tokens::new(start, close + 1)),
                    habits::zero(&ours),
                );
                error.sure_fix(format!("write `{zero}`"), [(whole, &*zero)])
            }
            (Some(close), _) => {
                error.sure_fix("write `[…]`", [(head, "["), (self.token_span(close), "]")])
            }
            _ => error.hint("write `[1, 2, 3]`"),
        });
        self.at = close.unwrap_or(found.end) + 1;
        true
    }

    /// The edits that turn a list in braces, which starts at a token, into a value of a type.
    pub(super) fn braces_as_value(&self, start: u32, of: &Foreign) -> Option<Vec<(Span, String)>> {
        let (mut edits, mut depth, arrays) = (Vec::new(), 0, of.lengths.len());
        for at in start.. {
            let text = match self.kind(at)? {
                T::OpenBrace if depth < arrays => "[".into(),
                T::OpenBrace if depth == arrays && !habits::is_matrix(of.element) => {
                    format!("{}(", of.element)
                }
                T::CloseBrace => if depth > arrays { ")" } else { "]" }.into(),
                T::OpenBrace | T::Semicolon => return None,
                _ => continue,
            };
            depth = if self.kind(at) == Some(T::OpenBrace) {
                depth + 1
            } else {
                depth - 1
            };
            edits.push((self.token_span(at), text));
            if depth == 0 {
                break;
            }
        }
        Some(edits)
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
        if self.type_arguments(name + 1) == 0 {
            return false;
        }
        let (tokens, argument) = (Tokens::new(name, name + 4), self.word(name + 2));
        let (span, written) = (self.span(tokens), self.quote(tokens));
        let error = Diagnostic::new(
            Code::UnknownType,
            span,
            format!("there is no type `{written}`"),
        );
        let error = error.label("types take no arguments");
        let truncates = habits::is_integer(argument) && self.kind(tokens.end) == Some(T::OpenParen);
        // `vec2<u32>` is `vec2u`.
        let short = truncates.then(|| format!("{}{}", self.word(name), &argument[..1]));
        self.fail(match habits::generic_name(self.word(name), argument) {
            Some(_) if let Some((head, tail)) = short.and_then(|it| habits::constructor(&it)) => {
                let end = self.span(self.operand_from(tokens.end).after());
                let edits = [(span, &*head), (end, &*tail)];
                error.sure_fix(format!("write `{head}(…){tail}`"), edits)
            }
            Some(ours) => error.sure_fix(format!("write `{ours}`"), [(span, ours)]),
            None => error,
        });
        true
    }

    /// The error for WGSL's `var x: f32;`, which stops before the `;`.
    pub fn without_value(&self, error: super::Error) -> super::Error {
        let written = Tokens::new(self.start + 3, self.at);
        let element = (written.start..).find(|&at| self.kind(at) != Some(T::OpenBracket));
        let is_ours = element.is_some_and(|at| self.kind(at) == Some(T::Name));
        if self.kind(self.start) != Some(T::Var)
            || self.kind(self.start + 2) != Some(T::Colon)
            || !is_ours
        {
            return error.hint("every variable starts with a value, as in `var sum = 0;`");
        }
        let word = element.map_or("", |at| self.word(at));
        let ours = self
            .quote(written)
            .replacen(word, our_type(word).unwrap_or(word), 1);
        let value = format!(" = {}", habits::zero(&ours));
        error.sure_fix("start it at zero", [(self.gap(), &*value)])
    }

    /// Reports and skips an attribute such as `@location(0)` before a result's type.
    pub fn result_attribute(&mut self) {
        if self.sees(T::At) && habits::is_stage_attribute(self.word(self.at + 1)) {
            let end = self.operand_from(self.at + 1).end;
            let span = self.span_up_to(self.at, end);
            let error = Diagnostic::new(
                Code::ForeignDeclaration,
                span,
                "a result takes no attribute",
            );
            self.mend(
                error
                    .label("not needed")
                    .sure_fix("remove it", [(span, "")]),
            );
            self.at = end;
        }
    }
}
