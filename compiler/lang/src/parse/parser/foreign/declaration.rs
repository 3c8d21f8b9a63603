//! Words before a declaration, and text that is no item.

use super::Reader;
use crate::parse::parser::recovery::starts_statement;
use crate::parse::{LocalKind, TokenKind as T, Tokens};
use crate::{Code, Diagnostic, Span};

impl Reader<'_> {
    /// Reports `let mut`, and stops before the `mut`.
    pub fn let_mut(&mut self) -> LocalKind {
        let span = self.span(Tokens::new(self.at, self.at + 2));
        let error = Diagnostic::new(Code::ForeignDeclaration, span, "there is no `let mut`");
        self.mend(
            error
                .label("a variable that can change is a `var`")
                .sure_fix("write `var`", [(span, "var")]),
        );
        self.at += 1;
        LocalKind::Var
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
                .fix("remove it", [edit])
                .certain_if(matches!(word, "pub" | "static" | "inline" | "in")),
        );
        self.at += 1;
    }

    /// Drops a word such as `inout` before a parameter.
    pub fn parameter_qualifier(&mut self) {
        let is_qualified =
            self.sees_word(&["mut", "out", "inout"]) || self.sees(T::In) || self.sees(T::Var);
        if is_qualified && self.kind(self.at + 1) == Some(T::Name) {
            self.drop_word("a parameter is a fixed copy: shadow it with `var`, and return results");
        }
    }

    /// Reports text that is no item.
    pub fn foreign_item(&mut self) {
        let (word, span) = (self.word(self.at), self.token_span(self.at));
        let error = |message: &str| {
            self.habit(Code::ForeignDeclaration, message)
                .label("expected `fn`, `const`, `struct` or `import`")
        };
        let error = match (word, self.rest()) {
            (_, []) if self.at == 0 => return,
            ("class" | "enum" | "type" | "alias" | "typedef", _) => {
                error(&format!("there is no `{word}`"))
                    .hint("group values in a `struct`, and name numbers with `const`")
            }
            ("uniform" | "varying" | "attribute" | "in" | "out" | "layout", _) => {
                error("there are no global inputs or outputs")
                    .hint("take inputs as parameters of `main`, and return the result")
            }
            ("precision", _) => {
                let whole = self.span(Tokens::new(self.at, self.end()));
                let error = error("there is no `precision`")
                    .fix("remove the line: every number is an `f32`", [(whole, "")]);
                error.certain_if(self.rest().len() == 4)
            }
            ("use" | "using" | "include" | "require" | "from", _) => {
                error(&format!("there is no `{word}`"))
                    .hint("write `import \"std/noise\";` or `import \"./shapes.sl\";`")
            }
            _ if let Some(error) = self.foreign_header(error(
                "a function is declared with `fn`, and its types follow the names",
            )) =>
            {
                error
            }
            (_, [T::Name, T::Name, T::OpenParen, ..]) => {
                error("a function is declared with `fn`").fix("write `fn`", [(span, "fn")])
            }
            _ if let Some(found) = self.declarator(self.at)
                && self.kind(found.end) == Some(T::Equal)
                && word != "override" =>
            {
                let error = error("a value outside a function is a `const`");
                let removal = (self.span(Tokens::new(self.at, found.name)), "const");
                self.refuse_declarator(error, &found, "write `const`", removal);
                self.is_broken = true;
                return;
            }
            (_, [T::Let | T::Var | T::Name, T::Name, T::Equal | T::Colon, ..]) => {
                error("a value outside a function is a `const`")
                    .fix("write `const`", [(span, "const")])
                    .certain_if(word == "let")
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
}
