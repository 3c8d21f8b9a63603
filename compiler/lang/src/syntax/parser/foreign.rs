//! Syntax that people bring from other languages. Each habit gets an answer of its own.

use super::reader::{Error, Reader};
use super::recovery::starts_statement;
use crate::syntax::{
    BinaryOperator as B, ExpressionId, LocalId, LocalKind, Name, TokenKind as T, Tokens, TypeName,
};
use crate::{Code, Diagnostic, Span, Type, habits};

/// Our name for a type of this or another language.
fn our_type(word: &str) -> Option<&str> {
    habits::type_name(word).or(Type::named(word).map(|_| word))
}

impl Reader<'_> {
    fn habit(&self, code: Code, message: impl Into<String>) -> Error {
        Diagnostic::new(code, self.token_span(self.at), message)
    }

    /// Like [`expected`](Self::expected), after a complete expression.
    pub fn unexpected(&self, wanted: &str) -> Error {
        let span = self.token_span(self.at);
        match self.rest() {
            [T::Equal, ..] if wanted != "`;`" => self
                .habit(Code::Syntax, "an assignment is not an expression")
                .label("`=` assigns")
                .fix("compare with `==`", [(span, "==")]),
            [T::Name, T::Name, ..] if self.sees_word(&["as"]) => {
                let cast = Span::new(self.gap().end, self.token_span(self.at + 1).end);
                self.habit(Code::ForeignOperator, "there are no casts")
                    .label("every number is an `f32` already")
                    .fix("remove the cast", [(cast, "")])
            }
            [T::Colon, T::Colon, ..] => self
                .habit(Code::ForeignOperator, "there is no `::`")
                .label("names have no paths")
                .hint("call a function by its plain name, as in `sin(x)` or `f32x3(x, y, z)`"),
            [T::CloseParen | T::CloseBracket, ..] if wanted == "`;`" || wanted == "`{`" => self
                .habit(
                    Code::Syntax,
                    format!("a `{}` closes nothing", self.word(self.at)),
                )
                .label("no bracket is open")
                .fix("remove it", [(span, "")]),
            _ => self.expected(wanted),
        }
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
            self.fail(match habits::type_name(self.word(name)) {
                Some(ours) => error.fix(format!("write `{ours}`"), [(span, ours)]),
                None => error,
            });
        }
        length > 0
    }

    /// Reports and skips the arguments of `x.max(0)` or `Math.sin(x)`.
    pub fn refuse_method(&mut self, receiver: ExpressionId, method: &Name) {
        let receiver = self.tree[receiver].tokens;
        let (object, name) = (self.quote(receiver), &method.text);
        let call = match (object, self.kind(self.at + 1)) {
            ("Math" | "math" | "Mathf" | "np" | "glm", _) => format!("{name}("),
            (_, Some(T::CloseParen)) => format!("{name}({object}"),
            _ => format!("{name}({object}, "),
        };
        let head = self.span(receiver.to(Tokens::one(self.at)));
        let error = Diagnostic::new(
            Code::Syntax,
            self.span(method.tokens),
            "there are no methods",
        );
        let error = error.label("only components can follow a `.`");
        self.fail(error.fix(format!("call `{name}` as a function"), [(head, &*call)]));
        self.at += 1;
        self.at = self
            .find_closer(T::CloseParen)
            .map_or(self.at, |close| close + 1);
    }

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
        self.mend(error.fix(
            format!("write `{keyword}`; the type is inferred"),
            [(span, keyword)],
        ));
        self.at += words - 1;
        Some(LocalKind::Var)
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
            "a parameter's type comes after its name",
        );
        self.mend(
            error
                .label("the type is first")
                .fix(format!("write `{meant}`"), [(span, &*meant)]),
        );
        self.at += 2;
        let parts = vec![Name {
            text: ours.into(),
            tokens,
        }];
        Some((name, TypeName { parts, tokens }))
    }

    /// Reports and skips a `switch`, a `++x;`, or a statement with a misspelt keyword.
    pub fn foreign_statement(&mut self) -> bool {
        let (word, span) = (self.word(self.at), self.token_span(self.at));
        let error = match self.rest() {
            [T::Name, T::Name | T::OpenParen, ..]
                if matches!(word, "switch" | "match") && self.sees_header() =>
            {
                self.habit(Code::ForeignControl, format!("there is no `{word}`"))
                    .label("not a keyword")
                    .hint("write a chain of `if` and `else if`")
            }
            [
                sign @ (T::Plus | T::Minus),
                again,
                T::Name,
                T::Semicolon,
                ..,
            ] if sign == again => {
                let span = self.span(Tokens::new(self.at, self.at + 3));
                let meant = format!("{} {word}= 1", self.word(self.at + 2));
                self.habit(Code::ForeignOperator, format!("there is no `{word}{word}`"))
                    .label("not an operator")
                    .fix(format!("write `{meant}`"), [(span, &*meant)])
            }
            [T::Name, T::Name | T::Number, ..] if !self.starts_line(self.at + 1) => {
                let Some(meant) = habits::closest(word, ["let", "var", "return", "if", "for"])
                else {
                    return false;
                };
                self.habit(Code::Syntax, format!("`{word}` is not a keyword"))
                    .label("expected a statement")
                    .fix(format!("did you mean `{meant}`?"), [(span, meant)])
            }
            _ => return false,
        };
        self.fail(error);
        self.skip_statement();
        self.mark_unread(self.since(self.start));
        true
    }

    /// Whether a `{` comes before the statement ends.
    fn sees_header(&self) -> bool {
        let ends = |&&kind: &&T| matches!(kind, T::OpenBrace | T::CloseBrace | T::Semicolon);
        self.rest().iter().find(ends) == Some(&T::OpenBrace)
    }

    /// Reports and skips the header of a `while` or of a `for` in C's style, and gives its index.
    pub fn foreign_loop(&mut self) -> Option<LocalId> {
        let name = if self.rest().starts_with(&[T::For, T::OpenParen]) {
            self.parenthesized_for()
        } else if self.sees_word(&["while", "loop", "do"]) && self.sees_header() {
            let error = self.habit(
                Code::ForeignControl,
                format!("there is no `{}` loop", self.word(self.at)),
            );
            let hint =
                "loop to a fixed count and leave early: `for i in 0..16 { if done { break; } … }`";
            let note = "the machine has no jumps, so loops are unrolled and need a known length";
            self.fail(error.label("only `for` loops exist").note(note).hint(hint));
            self.at += 1;
            self.name_of(self.since(self.at))
        } else {
            return None;
        };
        Some(self.add_local(name, LocalKind::LoopIndex))
    }

    fn parenthesized_for(&mut self) -> Name {
        let open = self.at + 1;
        let mut depth = 0;
        let ends = |&kind: &T| {
            depth += i32::from(kind == T::OpenParen) - i32::from(kind == T::CloseParen);
            depth == 0 || matches!(kind, T::OpenBrace | T::CloseBrace | T::For)
        };
        let last = self.rest()[1..]
            .iter()
            .position(ends)
            .map_or(self.end(), |it| open + it as u32);
        let end = last + u32::from(self.kind(last) == Some(T::CloseParen));
        let find = |from: u32, kind| (from..end).find(|&index| self.kind(index) == Some(kind));
        let sign = find(open, T::Equal)
            .or(find(open, T::In))
            .filter(|&sign| sign > open + 1);
        let name = self.name_of(sign.map_or(Tokens::new(end, end), |sign| Tokens::one(sign - 1)));
        let counted = || {
            let (sign, index) = (sign?, &name.text);
            let first = find(sign, T::Semicolon)?;
            let second = find(first + 1, T::Semicolon)?;
            let step = self
                .quote(Tokens::new(second + 1, last.max(second + 1)))
                .replace(' ', "");
            let steps = [
                format!("{index}++"),
                format!("++{index}"),
                format!("{index}+=1"),
            ];
            let is_plain = self.word(first + 1) == index && self.kind(first + 2) == Some(T::Less);
            (is_plain && steps.contains(&step)).then(|| {
                let (from, to) = (Tokens::new(sign + 1, first), Tokens::new(first + 3, second));
                format!("{index} in {}..{}", self.quote(from), self.quote(to))
            })
        };
        let span = self.span(Tokens::new(open, end));
        let error = Diagnostic::new(
            Code::ForeignControl,
            span,
            "a `for` loop counts through a range",
        );
        let error = error.label("this is the style of C");
        self.fail(match counted() {
            Some(range) => error.fix(format!("write `for {range}`"), [(span, &*range)]),
            None => error.hint("write `for i in 0..4 { … }`, with no parentheses"),
        });
        self.at = end;
        name
    }

    /// Reports text that is no item.
    pub fn foreign_item(&mut self) {
        let (word, span) = (self.word(self.at), self.token_span(self.at));
        let error = |message: &str| {
            self.habit(Code::ForeignDeclaration, message)
                .label("expected `fn`, `const` or `import`")
        };
        let error =
            match (word, self.rest()) {
                (_, []) if self.at == 0 => return,
                ("struct" | "class" | "enum" | "type" | "alias" | "typedef", _) => {
                    error(&format!("there is no `{word}`"))
                        .hint("use vectors, several parameters and tuple results")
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
                    error("a value outside a function is a `const`")
                        .fix("write `const`", [(span, "const")])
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
                    .expected("`fn`, `const` or `import`")
                    .hint("a statement belongs inside a function"),
                _ => self.expected("`fn`, `const` or `import`"),
            };
        self.fail(error);
        self.is_broken = true;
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
