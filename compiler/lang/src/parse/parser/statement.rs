//! The grammar of statements.

use chumsky::prelude::*;

use super::combinators::{Grammar, Rule, attempt, step, when};
use super::reader::Reader;
use super::types::type_name;
use crate::parse::{
    BinaryOperator as B, ExpressionId, LocalId, LocalKind, StatementId, StatementKind as S,
    TokenKind as T, Tokens,
};
use crate::{Code, Diagnostic, Span};

type Expression<'a> = Rule<'a, ExpressionId>;
type Statement<'a> = Rule<'a, StatementId>;

/// A block in braces.
pub(super) fn block<'a>(expression: &Expression<'a>) -> Statement<'a> {
    block_of(statement(expression), true)
}

fn block_of(statement: Statement<'_>, is_required: bool) -> Statement<'_> {
    let open = when(move |reader| reader.open_block(is_required));
    let statements = statement.repeated().collect::<Vec<_>>();
    open.ignore_then(statements)
        .build(|reader, statements, start| {
            let is_closed = reader.close_block();
            reader.add_statement(S::Block(statements.into()), start, !is_closed)
        })
}

/// It applies, and takes at least one token, anywhere but at the end of a block.
fn statement<'a>(expression: &Expression<'a>) -> Statement<'a> {
    recursive(|inner| {
        let inner: Statement<'a> = inner.boxed();
        let body = body(inner.clone());
        let kinds = choice((
            simple(expression),
            conditional(expression, &body),
            repetition(expression, &body),
            block_of(inner, false),
            assignment(expression),
            step(Reader::no_statement),
        ));
        let begin = when(|reader| {
            reader.begin();
            !reader.sees_block_end()
        });
        begin.ignore_then(kinds.nested(|reader| reader.add_statement(S::Empty, reader.at, true)))
    })
    .boxed()
}

/// The block of an `if` or a `for`, or the one statement that C would take for it.
fn body(statement: Statement<'_>) -> Statement<'_> {
    let enter = when(|reader| {
        let has_fine_header = !reader.is_troubled();
        if has_fine_header {
            reader.enter_block(reader.at);
        }
        has_fine_header
    });
    let bare = enter.ignore_then(statement.clone().or_not());
    let bare = bare.build(|reader, statement, start| {
        reader.refuse_bare_body(start);
        reader.leave_block();
        reader.add_statement(S::Block(statement.into_iter().collect()), start, true)
    });
    // After a broken header there is no telling where a body starts.
    let lost = step(|reader| {
        let start = reader.at;
        reader.skip_statement();
        reader.mark_unread(reader.since(start));
        reader.add_statement(S::Block([].into()), start, true)
    });
    step(Reader::skip_to_block)
        .ignore_then(choice((block_of(statement, true), bare, lost)))
        .boxed()
}

/// The statements that start with a keyword and end with `;`.
fn simple<'a>(expression: &Expression<'a>) -> Statement<'a> {
    let value = when(Reader::initializer)
        .ignore_then(expression.clone())
        .or(step(Reader::missing));
    let annotation = just(T::Colon).ignore_then(type_name(expression).map(Box::new));
    let declare = attempt(Reader::pattern)
        .then(annotation.or_not())
        .then(value);
    let declare = declare.map(|((locals, annotation), value)| S::Declare {
        locals,
        annotation,
        value,
    });
    let result = when(Reader::keyword_return).ignore_then(expression.clone());
    let kinds = choice((
        declare,
        result.map(S::Return),
        just(T::Break).to(S::Break),
        just(T::Continue).to(S::Continue),
        when(Reader::foreign_statement).to(S::Empty),
    ));
    kinds.build(Reader::terminated)
}

fn assignment<'a>(expression: &Expression<'a>) -> Statement<'a> {
    let value = attempt(Reader::assignment_sign).then(expression.clone());
    let both = expression.clone().then(value.or_not());
    let start = when(|reader| reader.sees_expression());
    start
        .ignore_then(both)
        .build(|reader, (target, value), start| {
            let kind = match value {
                Some(((operator, sign), value)) => S::Assign {
                    target,
                    operator,
                    sign,
                    value,
                },
                None => reader.lone_expression(target),
            };
            reader.terminated(kind, start)
        })
}

fn conditional<'a>(expression: &Expression<'a>, body: &Statement<'a>) -> Statement<'a> {
    let arm = expression.clone().then(body.clone());
    let later = when(Reader::else_if)
        .ignore_then(arm.clone())
        .repeated()
        .collect::<Vec<_>>();
    let otherwise = just(T::Else).ignore_then(body.clone()).or_not();
    let whole = just(T::If).ignore_then(arm).then(later).then(otherwise);
    whole.build(|reader, ((first, later), otherwise), start| {
        let arms = [first].into_iter().chain(later).collect();
        reader.add_statement(S::If { arms, otherwise }, start, reader.is_broken)
    })
}

fn repetition<'a>(expression: &Expression<'a>, body: &Statement<'a>) -> Statement<'a> {
    let end = when(Reader::range_dots)
        .ignore_then(expression.clone())
        .or(step(Reader::missing));
    let end = when(|reader| reader.sees(T::OpenBrace))
        .to(None)
        .or(end.map(Some));
    let bounds = expression.clone().then(end);
    let foreign = attempt(Reader::foreign_loop);
    let foreign = foreign.then(step(|reader| (reader.missing(), Some(reader.missing()))));
    let header = foreign.or(attempt(Reader::loop_index).then(bounds));
    header
        .then(body.clone())
        .build(|reader, ((index, (start, end)), body), first| {
            if reader.word(first) == "do" && reader.sees_word(&["while"]) {
                reader.skip_statement();
            }
            let kind = match end {
                Some(end) => S::For {
                    index,
                    start,
                    end,
                    body,
                },
                None => S::Each {
                    element: index,
                    array: start,
                    body,
                },
            };
            reader.add_statement(kind, first, reader.is_broken)
        })
}

impl Reader<'_> {
    fn terminated(&mut self, kind: S, start: u32) -> StatementId {
        // A foreign statement has been skipped whole.
        let is_broken = kind == S::Empty || self.end_statement();
        self.add_statement(kind, start, is_broken)
    }

    /// Takes `let name` or `var (a, b)`.
    fn pattern(&mut self) -> Option<Box<[LocalId]>> {
        let kind = match self.rest() {
            [T::Let, T::Name, T::Name, ..] if self.word(self.at + 1) == "mut" => self.let_mut(),
            [T::Let, ..] => LocalKind::Let,
            [T::Var, ..] => LocalKind::Var,
            _ => self.foreign_local()?,
        };
        self.at += 1;
        let (open, mut locals) = (self.at, Vec::new());
        let is_tuple = self.eat(T::OpenParen);
        loop {
            let name = self.declared_name("a name");
            locals.push(self.add_local(name, kind));
            if !(is_tuple && self.eat(T::Comma)) || self.sees(T::CloseParen) {
                break;
            }
        }
        if is_tuple {
            self.close(open, "`,` or `)`");
        }
        Some(locals.into())
    }

    /// Takes the `=` of a declaration.
    pub fn initializer(&mut self) -> bool {
        if self.eat(T::Equal) {
            return true;
        }
        let error = self.expected("`=` and a value");
        self.fail(match self.peek() {
            Some(T::Semicolon) => self.without_value(error),
            Some(T::Comma) => {
                error.hint("declare one name at a time, or a tuple as `let (a, b) = …`")
            }
            _ => error,
        });
        false
    }

    fn keyword_return(&mut self) -> bool {
        let is_there = self.eat(T::Return);
        if is_there && self.sees(T::Semicolon) {
            self.fail(
                self.expected("a value")
                    .hint("every function returns a value"),
            );
        }
        is_there
    }

    fn assignment_sign(&mut self) -> Option<(Option<B>, Tokens)> {
        let operator = match self.peek()? {
            T::Equal => None,
            T::PlusEqual => Some(B::Add),
            T::MinusEqual => Some(B::Subtract),
            T::StarEqual => Some(B::Multiply),
            T::SlashEqual => Some(B::Divide),
            T::PercentEqual => Some(B::Remainder),
            _ => return None,
        };
        self.at += 1;
        Some((operator, Tokens::one(self.at - 1)))
    }

    /// An expression with no `=` after it. At the end of the body, it is Rust's way to return.
    fn lone_expression(&mut self, value: ExpressionId) -> S {
        if self.quote(self.tree[value].tokens) == "struct" && self.sees(T::Name) {
            let span = self.span(self.tree[value].tokens);
            let error = Diagnostic::new(Code::Syntax, span, "`struct` is only for the top level");
            self.fail(
                error
                    .label("inside a function")
                    .hint("move it out of the function"),
            );
        } else if self.sees_increment() {
            self.refuse_increment();
        } else if self.sees(T::CloseBrace) && !self.is_troubled() {
            let span = self.span(self.tree[value].tokens);
            let edits = [(Span::at(span.start), "return "), (self.gap(), ";")];
            let error = Diagnostic::new(Code::Syntax, span, "a result needs `return`");
            self.fail(
                error
                    .label("a block has no value")
                    .fix("add `return` and `;`", edits),
            );
            return S::Return(value);
        }
        S::Expression(value)
    }

    fn else_if(&mut self) -> bool {
        let was_broken = self.is_broken;
        if self.sees_word(&["elif", "elsif", "elseif"]) {
            let span = self.token_span(self.at);
            let message = format!("there is no `{}`", self.word(self.at));
            let error = Diagnostic::new(Code::ForeignControl, span, message).label("not a keyword");
            self.mend(error.sure_fix("write `else if`", [(span, "else if")]));
            self.at += 1;
        } else if self.rest().starts_with(&[T::Else, T::If]) {
            self.at += 2;
        } else {
            return false;
        }
        self.is_broken = was_broken;
        true
    }

    /// Takes `for name in`.
    fn loop_index(&mut self) -> Option<LocalId> {
        self.eat(T::For).then(|| {
            let name = self.declared_name("the name of the loop's index");
            self.expect(T::In, "`in`");
            self.add_local(name, LocalKind::LoopIndex)
        })
    }

    fn range_dots(&mut self) -> bool {
        if !self.eat(T::DotDot) {
            let hint = "a loop counts through a range, as in `for i in 0..4`";
            self.fail(self.expected("`..`").hint(hint));
            return false;
        }
        if self.sees(T::Equal) {
            self.refuse_inclusive_range();
        }
        true
    }

    fn refuse_bare_body(&mut self, start: u32) {
        let body = self.span(self.since(start));
        let before = self.span(Tokens::new(start, start));
        let error = Diagnostic::new(Code::Syntax, self.token_span(start), "a body needs braces");
        let error = error.label("expected `{`");
        let is_whole = !self.was_broken() && self.at > start;
        self.is_broken = false;
        self.mend(if is_whole {
            error.sure_fix(
                "put it in braces",
                [(before, " {"), (Span::at(body.end), " }")],
            )
        } else {
            error
        });
    }

    fn no_statement(&mut self) -> StatementId {
        let start = self.at;
        if !self.eat(T::Semicolon) {
            let error = self.expected("a statement");
            self.fail(match self.peek() {
                Some(T::Else) => error.hint("`else` must follow the `}` of an `if`"),
                Some(T::Fn | T::Import) => error.hint("move it out of the function"),
                _ => error,
            });
            self.skip_statement();
            self.mark_unread(self.since(start));
        }
        self.add_statement(S::Empty, start, self.is_broken)
    }
}
