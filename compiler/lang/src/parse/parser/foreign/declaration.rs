//! Declarations of variables, parameters and items.

use super::{Reader, our_type};
use crate::parse::parser::recovery::starts_statement;
use crate::parse::{LocalKind, Name, TokenKind as T, Tokens, TypeName};
use crate::{Code, Diagnostic, Span, habits};

impl Reader<'_> {
    /// Reports `let mut`, and stops before the `mut`.
    pub fn let_mut(&mut self) -> LocalKind {
        let span = self.span(Tokens::new(self.at, self.at + 2));
        let error = Diagnostic::new(Code::ForeignDeclaration, span, "there is no `let mut`");
        self.mend(
            error
                .label("a variable that can change is a `var`")
                .fix("write `var`", [(span, "var")]),
        );
        self.at += 1;
        LocalKind::Var
    }

    /// Reports `float x =` or a local `const`, and stops at the last word before the name.
    pub fn foreign_local(&mut self) -> Option<LocalKind> {
        let (words, message) = match self.rest() {
            [T::Const, T::Name, T::Name, ..] => (2, "`const` is only for the top level"),
            [T::Const, ..] => (1, "`const` is only for the top level"),
            [T::Name, T::Name, T::Equal | T::Semicolon | T::Comma, ..]
                if our_type(self.word(self.at)).is_some()
                    || habits::missing_feature(self.word(self.at)).is_some()
                    || self.sees_word(&["auto", "val", "local"]) =>
            {
                (
                    1,
                    "a variable is declared with `let` or `var`, not with its type",
                )
            }
            _ => return None,
        };
        let span = self.span(Tokens::new(self.at, self.at + words));
        let error = Diagnostic::new(Code::ForeignDeclaration, span, message)
            .label("expected `let` or `var`");
        let keyword = if self.sees(T::Const) { "let" } else { "var" };
        let advice = format!("write `{keyword}` without a type");
        self.refuse_leading_type(error, self.at + words - 1, &advice, (span, keyword));
        self.at += words - 1;
        Some(LocalKind::Var)
    }

    /// Drops a word such as `pub` before `fn` or `const`.
    pub fn qualifier(&mut self) {
        let is_before_struct = matches!(self.rest(), [T::Name, T::Name, T::Name, ..])
            && self.word(self.at + 1) == "struct";
        if is_before_struct || matches!(self.rest(), [T::Name, T::Fn | T::Const, ..]) {
            self.drop_word("every item is visible to the files that import it, and inlined");
        }
    }

    fn drop_word(&mut self, reason: &str) {
        let (span, word) = (self.token_span(self.at), self.word(self.at));
        let error = Diagnostic::new(
            Code::ForeignDeclaration,
            span,
            format!("there is no `{word}` here"),
        );
        let edit = (self.span_up_to(self.at, self.at + 1), "");
        self.mend(
            error
                .label("not needed")
                .note(reason)
                .fix("remove it", [edit]),
        );
        self.at += 1;
    }

    /// Drops the type in `const float GAIN`.
    pub fn leading_type(&mut self) {
        if let [T::Name, T::Name, ..] = self.rest() {
            let message = "a type does not come before the name: write `const NAME = …`";
            let error =
                Diagnostic::new(Code::ForeignDeclaration, self.token_span(self.at), message);
            let edit = (self.span_up_to(self.at, self.at + 1), "");
            self.refuse_leading_type(
                error.label("the type is inferred"),
                self.at,
                "remove the type",
                edit,
            );
            self.at += 1;
        }
    }

    /// Drops a word such as `inout` before a parameter.
    pub fn parameter_qualifier(&mut self) {
        let is_qualified =
            self.sees_word(&["mut", "out", "inout"]) || self.sees(T::In) || self.sees(T::Var);
        if is_qualified && self.kind(self.at + 1) == Some(T::Name) {
            self.drop_word("a parameter is a fixed copy: shadow it with `var`, and return results");
        }
    }

    /// Takes `float x` for `x: f32`.
    pub fn foreign_parameter(&mut self) -> Option<(Name, TypeName)> {
        let [T::Name, T::Name, ..] = self.rest() else {
            return None;
        };
        let ours = our_type(self.word(self.at))?;
        let (tokens, name) = (Tokens::one(self.at), self.name_of(Tokens::one(self.at + 1)));
        let (span, meant) = (
            self.span(tokens.to(name.tokens)),
            format!("{}: {ours}", name.text),
        );
        let error = Diagnostic::new(
            Code::ForeignDeclaration,
            span,
            "a type comes after its name",
        );
        self.mend(
            error
                .label("the type is first")
                .fix(format!("write `{meant}`"), [(span, &*meant)]),
        );
        self.at += 2;
        let parts = vec![
            Name {
                text: ours.into(),
                tokens,
            }
            .into(),
        ];
        Some((name, TypeName { parts, tokens }))
    }

    /// Reports text that is no item.
    pub fn foreign_item(&mut self) {
        let (word, span) = (self.word(self.at), self.token_span(self.at));
        let error = |message: &str| {
            self.habit(Code::ForeignDeclaration, message)
                .label("expected `fn`, `const`, `struct` or `import`")
        };
        let error =
            match (word, self.rest()) {
                (_, []) if self.at == 0 => return,
                ("class" | "enum" | "type" | "alias" | "typedef", _) => {
                    error(&format!("there is no `{word}`"))
                        .hint("group values in a `struct`, and name numbers with `const`")
                }
                ("uniform" | "varying" | "attribute" | "in" | "out" | "layout", _) => {
                    error("there are no global inputs or outputs")
                        .hint("take inputs as parameters of `main`, and return the result")
                }
                ("precision", _) => error("there is no `precision`")
                    .hint("remove the line: every number is an `f32`"),
                ("use" | "using" | "include" | "require" | "from", _) => {
                    error(&format!("there is no `{word}`"))
                        .hint("write `import \"std/noise\";` or `import \"./shapes.sl\";`")
                }
                (_, [T::Name, T::Name, T::OpenParen, ..])
                    if our_type(word).is_some() || word == "void" =>
                {
                    let error =
                        error("a function is declared with `fn`, and its types follow the names");
                    match self.translate_header() {
                        Some((span, header)) => {
                            error.fix(format!("write `{header}`"), [(span, &*header)])
                        }
                        None => error
                            .hint("write `fn name(x: f32) -> f32 { … }`, and return the result"),
                    }
                }
                (_, [T::Name, T::Name, T::OpenParen, ..]) => {
                    error("a function is declared with `fn`").fix("write `fn`", [(span, "fn")])
                }
                (_, [T::Let | T::Var | T::Name, T::Name, T::Equal | T::Colon, ..]) => {
                    let error = error("a value outside a function is a `const`");
                    self.refuse_leading_type(error, self.at, "write `const`", (span, "const"));
                    self.is_broken = true;
                    return;
                }
                (_, [T::Name, T::Equal | T::OpenParen, ..] | [T::String, ..]) => {
                    let keyword = match self.rest() {
                        [T::String, ..] => "import",
                        [_, T::Equal, ..] => "const",
                        _ => "fn",
                    };
                    let edit = (Span::at(span.start), &*format!("{keyword} "));
                    error("an item starts with a keyword").fix(format!("add `{keyword}`"), [edit])
                }
                (_, [kind, ..]) if starts_statement(*kind) => self
                    .expected("`fn`, `const`, `struct` or `import`")
                    .hint("a statement belongs inside a function"),
                _ => self.expected("`fn`, `const`, `struct` or `import`"),
            };
        self.fail(error);
    }

    /// `float f(vec2 p)` as we write it.
    fn translate_header(&self) -> Option<(Span, String)> {
        let (result, name) = (our_type(self.word(self.at))?, self.word(self.at + 1));
        let (mut next, mut parameters) = (self.at + 3, Vec::new());
        while self.kind(next) != Some(T::CloseParen) {
            next += u32::from(self.kind(next) == Some(T::In));
            let ours =
                our_type(self.word(next)).filter(|_| self.kind(next + 1) == Some(T::Name))?;
            parameters.push(format!("{}: {ours}", self.word(next + 1)));
            next += 2 + u32::from(self.kind(next + 2) == Some(T::Comma));
        }
        let header = format!("fn {name}({}) -> {result}", parameters.join(", "));
        Some((self.span(Tokens::new(self.at, next + 1)), header))
    }
}
