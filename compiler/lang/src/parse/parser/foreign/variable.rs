//! Declarations in the style of C, with the type before the name.

use super::types::Foreign;
use super::{Error, Reader, our_type};
use crate::parse::{LocalKind, Name, TokenKind as T, Tokens, TypeName};
use crate::{Code, Diagnostic, Span, habits, spelling};

/// Words before a type that change no value.
const QUALIFIERS: [&str; 6] = ["highp", "mediump", "lowp", "precise", "static", "inline"];

/// `highp float w[8]`
pub(super) struct Declarator<'a> {
    pub declared: Foreign<'a>,
    pub name: u32,
    /// The token after the name and its lengths.
    pub end: u32,
}

impl<'a> Reader<'a> {
    pub(super) fn declarator(&self, mut at: u32) -> Option<Declarator<'a>> {
        let is_qualifier = |at| {
            QUALIFIERS.contains(&self.word(at)) || matches!(self.kind(at), Some(T::Const | T::In))
        };
        for _ in 0..3 {
            at += u32::from(is_qualifier(at));
        }
        let mut declared = self.foreign_type(at)?;
        let name = declared.end;
        let end = self.dimensions(name + 1, &mut declared.lengths);
        let is_named = self.kind(name)? == T::Name && our_type(self.word(name)).is_none();
        is_named.then_some(Declarator {
            declared,
            name,
            end,
        })
    }

    /// Reports `float x =` or a local `const`, and stops at the last token before the name.
    pub fn foreign_local(&mut self) -> Option<LocalKind> {
        let is_const = self.sees(T::Const);
        let found = self.declarator(self.at).filter(|found| {
            let (word, next) = (found.declared.word, self.kind(found.end));
            let is_misspelt = || {
                word != "val"
                    && spelling::closest(word, ["let", "var", "return", "if", "for"]).is_some()
            };
            match next {
                _ if is_const => true,
                Some(T::Equal | T::Semicolon | T::Comma) if our_type(word).is_some() => true,
                _ if self.starts_line(found.name) || is_misspelt() => false,
                Some(T::Semicolon | T::Comma) => found.declared.is_likely(),
                _ => next == Some(T::Equal),
            }
        });
        let (keyword, message) = match is_const {
            true => ("let", "`const` is only for the top level"),
            false if found.is_some() => (
                "var",
                "a variable is declared with `let` or `var`, not with its type",
            ),
            false => return None,
        };
        let name = found.as_ref().map_or(self.at + 1, |it| it.name);
        let span = self.span(Tokens::new(self.at, name));
        let error = Diagnostic::new(Code::ForeignDeclaration, span, message)
            .label("expected `let` or `var`");
        let advice = format!("write `{keyword}` without a type");
        match found {
            Some(found) => self.refuse_declarator(error, &found, &advice, (span, keyword)),
            None => self.mend(error.sure_fix(advice, [(span, keyword)])),
        }
        self.at = name - 1;
        Some(LocalKind::Var)
    }

    /// Drops the type in `const float GAIN`.
    pub fn leading_type(&mut self) {
        if let Some(found) = self.declarator(self.at) {
            let message = "a type does not come before the name: write `const NAME = …`";
            let span = self.span(Tokens::new(self.at, found.name));
            let error = Diagnostic::new(Code::ForeignDeclaration, span, message)
                .label("the type is inferred");
            let edit = (self.span_up_to(self.at, found.name), "");
            self.refuse_declarator(error, &found, "remove the type", edit);
            self.at = found.name;
        }
    }

    /// Reports a declaration such as `float3 a = 0, b[2];`. `removal` is the edit that takes the
    /// type away, and the others make up for it.
    pub(super) fn refuse_declarator(
        &mut self,
        error: Error,
        found: &Declarator,
        advice: &str,
        removal: (Span, &str),
    ) {
        let Some(mut edits) = self.in_place_of_type(found) else {
            return self.fail(error.hint(format!(
                "{advice}, and give it a value such as `[0; 8]` or `f32x3(0)`"
            )));
        };
        let is_plain = edits.is_empty();
        edits.insert(0, (removal.0, removal.1.into()));
        let error = error.sure_fix(
            advice,
            edits.iter().map(|(span, text)| (*span, text.as_str())),
        );
        let error = match habits::is_hlsl_matrix(found.declared.word) {
            true => error.note(habits::HLSL_ROWS),
            false => error,
        };
        // Read as it stands, the name might have the wrong type.
        if is_plain {
            self.mend(error)
        } else {
            self.fail(error)
        }
    }

    fn in_place_of_type(
        &self,
        Declarator {
            declared,
            name,
            end,
        }: &Declarator,
    ) -> Option<Vec<(Span, String)>> {
        let (lengths, mut edits) = (Tokens::new(name + 1, *end), Vec::new());
        let mut next = *end;
        match (self.kind(next), self.kind(next + 1)) {
            (Some(T::Equal), first) => {
                edits.extend((!lengths.is_empty()).then(|| (self.span(lengths), String::new())));
                let value = self.value_from(next + 1);
                if first == Some(T::OpenBrace) {
                    edits.extend(self.braces_as_value(next + 1, declared)?);
                } else if let Some((before, after)) = self.implicit_conversion(declared, value) {
                    let span = self.span(value);
                    edits.extend([(Span::at(span.start), before), (Span::at(span.end), after)]);
                } else if declared.word == "bool" && lengths.is_empty() && self.equates(value) {
                    // With its type, GLSL's `a == b` stays one `bool` for two vectors.
                    edits.push((Span::at(self.token_span(*name).end), ": bool".into()));
                }
                next = value.end;
            }
            (Some(T::Semicolon | T::Comma), _) => edits.push((
                self.span(lengths),
                format!(" = {}", habits::zero(&declared.ours()?)),
            )),
            _ => {}
        }
        let leading = self.quote(Tokens::new(self.start, *name));
        while self.kind(next) == Some(T::Comma) && self.kind(next + 1) == Some(T::Name) {
            edits.push((
                self.token_span(next),
                format!(
                    "; {leading}{}",
                    if self.space_before(next + 1).is_empty() {
                        " "
                    } else {
                        ""
                    }
                ),
            ));
            next = self.value_from(next + 1).end;
        }
        Some(edits)
    }

    fn equates(&self, value: Tokens) -> bool {
        (value.start..value.end).any(|at| matches!(self.word(at), "==" | "!="))
    }

    /// What to put around a declaration's value, unless it plainly has the type.
    fn implicit_conversion(&self, declared: &Foreign, value: Tokens) -> Option<(String, String)> {
        let around = habits::conversion(declared.word).filter(|it| !it.1.is_empty())?;
        let is_call_of = |name| {
            self.word(value.start) == name
                && self.operand_from(value.start) == value
                && self.kind(value.end - 1) == Some(T::CloseParen)
        };
        let text = self.quote(value);
        let is_plain = match declared.element {
            _ if value.is_empty() || !declared.lengths.is_empty() || is_call_of(declared.word) => {
                true
            }
            "f32" => {
                is_call_of("trunc") || text.trim_end_matches(['u', 'U']).parse::<i64>().is_ok()
            }
            // GLSL does not widen a scalar, as HLSL does.
            _ => declared.word.contains("vec") && text.parse::<f32>().is_err(),
        };
        (!is_plain).then_some(around)
    }

    /// Takes `float x` for `x: f32`, as a parameter or a field.
    pub fn foreign_parameter(&mut self) -> Option<(Name, TypeName)> {
        let found = self.declarator(self.at);
        let is_field = |it: &Declarator| self.kind(it.end) == Some(T::Semicolon);
        let found = found.filter(|it| it.declared.is_likely() || is_field(it))?;
        let (ours, name) = (
            found.declared.ours()?,
            self.name_of(Tokens::one(found.name)),
        );
        let tokens = Tokens::new(self.at, found.name);
        let span = self.span(Tokens::new(self.at, found.end));
        let meant = format!("{}: {ours}", name.text);
        // In `vec3 a, b;` the next name has the type too.
        let repeated = format!("{} ", self.quote(tokens));
        let is_shared = self.kind(found.end) == Some(T::Comma)
            && self.kind(found.end + 1) == Some(T::Name)
            && matches!(
                self.kind(found.end + 2),
                Some(T::Comma | T::Semicolon | T::OpenBracket)
            );
        let next = is_shared.then(|| (Span::at(self.token_span(found.end + 1).start), &*repeated));
        let error = Diagnostic::new(
            Code::ForeignDeclaration,
            span,
            "a type comes after its name",
        );
        let edits = [(span, &*meant)].into_iter().chain(next);
        self.mend(
            error
                .label("the type is first")
                .sure_fix(format!("write `{meant}`"), edits),
        );
        self.at = found.end;
        let text = if found.declared.lengths.is_empty() {
            ours.into()
        } else {
            "".into()
        };
        let parts = vec![Name { text, tokens }.into()];
        Some((name, TypeName { parts, tokens }))
    }

    /// The error for `float f(vec2 p)`, if the item starts like that.
    pub(super) fn foreign_header(&self, error: Error) -> Option<Error> {
        let found = self
            .declarator(self.at)
            .filter(|it| self.kind(it.end) == Some(T::OpenParen))?;
        let close = self.operand_from(found.name).end - 1;
        let (mut next, mut parameters) = (found.end + 1, Vec::new());
        next += u32::from(self.word(next) == "void");
        while let Some(parameter) = self.declarator(next).filter(|_| next < close)
            && let Some(ours) = parameter.declared.ours()
            && matches!(self.kind(parameter.end), Some(T::Comma | T::CloseParen))
        {
            parameters.push(format!("{}: {ours}", self.word(parameter.name)));
            next = close.min(parameter.end + 1);
        }
        let is_void = found.declared.word == "void";
        if !is_void && !found.declared.is_likely() && parameters.is_empty() {
            return None;
        }
        if self.kind(close + 1) == Some(T::Semicolon) {
            let whole = self.span(Tokens::new(self.at, close + 2));
            return Some(error.sure_fix(
                "remove it: a function can be called before it is defined",
                [(whole, "")],
            ));
        }
        Some(match found.declared.ours().filter(|_| !is_void && next == close) {
            Some(result) => {
                let header = format!("fn {}({}) -> {result}", self.word(found.name), parameters.join(", "));
                let span = self.span(Tokens::new(self.at, close + 1));
                error.sure_fix(format!("write `{header}`"), [(span, &*header)])
            }
            None => error.hint("write `fn name(x: f32) -> f32 { … }`, and return what would be `out` or `inout`"),
        })
    }
}
