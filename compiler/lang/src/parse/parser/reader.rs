//! The parser's state: a cursor over the tokens, the tree so far, and the errors.

use smol_str::SmolStr;

use super::lexical::Lexed;
use super::operator::Waiting;
use super::recovery::OpenBlock;
use crate::limits::{MAX_DIAGNOSTICS, POLL_INTERVAL};
use crate::parse::token::lex;
use crate::parse::{
    Expression, ExpressionId, ExpressionKind, Local, LocalId, LocalKind, Name, Statement,
    StatementId, StatementKind, TokenKind as T, Tokens, Tree,
};
use crate::{Code, Diagnostic, Span};

pub(super) type Error = Diagnostic<Span>;

pub(super) struct Reader<'a> {
    text: &'a str,
    lexed: &'a Lexed,
    poll: &'a dyn Fn(),
    /// The next token.
    pub at: u32,
    pub tree: Tree,
    pub diagnostics: Vec<Error>,
    /// The first token of the statement, or of its part, that is being read.
    pub start: u32,
    /// Whether that part has had an error. It gets no second one.
    pub is_broken: bool,
    /// Whether nothing more can be said of the item.
    pub has_given_up: bool,
    pub depth: usize,
    pub blocks: Vec<OpenBlock>,
    /// A `{` whose `}` is indented less than it, which is the likely one to lack its own.
    pub suspect: Option<u32>,
    /// How many more `{` than `}` the item has. It tells a lost brace from other mistakes.
    pub brace_balance: isize,
    pub operators: Vec<Waiting>,
    /// The open brackets of the type that is being read.
    pub brackets: Vec<u32>,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, lexed: &'a Lexed, errors: Vec<Error>, poll: &'a dyn Fn()) -> Self {
        let count = |kind| lexed.kinds.iter().filter(|&&it| it == kind).count() as isize;
        Self {
            text,
            lexed,
            poll,
            at: 0,
            tree: Tree::default(),
            diagnostics: errors,
            start: 0,
            is_broken: false,
            has_given_up: false,
            depth: 0,
            blocks: Vec::new(),
            suspect: None,
            brace_balance: count(T::OpenBrace) - count(T::CloseBrace),
            operators: Vec::new(),
            brackets: Vec::new(),
        }
    }

    pub fn end(&self) -> u32 {
        self.lexed.kinds.len() as u32
    }

    pub fn kind(&self, index: u32) -> Option<T> {
        self.lexed.kinds.get(index as usize).copied()
    }

    pub fn peek(&self) -> Option<T> {
        self.kind(self.at)
    }

    /// The tokens from the next one on.
    pub fn rest(&self) -> &'a [T] {
        &self.lexed.kinds[self.at as usize..]
    }

    pub fn sees(&self, kind: T) -> bool {
        self.peek() == Some(kind)
    }

    pub fn sees_word(&self, words: &[&str]) -> bool {
        self.sees(T::Name) && words.contains(&self.word(self.at))
    }

    pub fn eat(&mut self, kind: T) -> bool {
        let is_there = self.sees(kind);
        self.at += u32::from(is_there);
        is_there
    }

    pub fn since(&self, start: u32) -> Tokens {
        Tokens::new(start, self.at)
    }

    /// The point after the last token that was taken.
    pub fn gap(&self) -> Span {
        self.span(self.since(self.at))
    }

    pub fn span(&self, tokens: Tokens) -> Span {
        super::span_of(&self.lexed.spans, tokens)
    }

    pub fn token_span(&self, index: u32) -> Span {
        self.span(Tokens::one(index))
    }

    pub fn quote(&self, tokens: Tokens) -> &'a str {
        &self.text[self.span(tokens).range()]
    }

    pub fn word(&self, index: u32) -> &'a str {
        self.quote(Tokens::one(index))
    }

    /// Whether a token is the first on its line. So is the end.
    pub fn starts_line(&self, index: u32) -> bool {
        index == 0 || index >= self.end() || self.space_before(index).contains(['\n', '\r'])
    }

    /// The white space and comments before a token.
    pub fn space_before(&self, index: u32) -> &'a str {
        let previous = self.span(Tokens::new(index, index));
        &self.text[previous.end..self.token_span(index).start]
    }

    /// The doc comments before and between some tokens.
    pub fn doc_comment(&self, tokens: Tokens) -> SmolStr {
        let gaps = (tokens.start..tokens.end).map(|index| {
            match (self.space_before(index), self.kind(index.wrapping_sub(1))) {
                // What follows a comma on its line is about what came before.
                (gap, Some(T::Comma)) => gap.trim_start_matches(|c| c != '\n' && c != '\r'),
                (gap, _) => gap,
            }
        });
        let gaps = gaps.filter(|gap| gap.contains("///"));
        let lines = gaps.flat_map(|gap| lex(gap, 0).filter_map(|token| token.doc_line(gap)));
        lines.collect::<Vec<_>>().join("\n").into()
    }

    /// Whether the part being read has an error, or a bad character up to the next token.
    pub fn is_troubled(&self) -> bool {
        self.is_broken || self.has_given_up || self.has_fault(self.at + 1)
    }

    /// Whether the part being read has a bad character before token `end`.
    pub fn has_fault(&self, end: u32) -> bool {
        let faults = &self.lexed.faults;
        let first = faults.get(faults.partition_point(|&fault| fault < self.start));
        first.is_some_and(|&fault| fault < end) || self.lexed.is_cut_short && end > self.end()
    }

    /// Reports an error whose remedy is certain, so that reading goes on as if it were made.
    pub fn mend(&mut self, error: Error) {
        if !self.is_troubled() && self.diagnostics.len() <= MAX_DIAGNOSTICS {
            self.diagnostics.push(error);
        }
    }

    /// Reports an error that leaves the meaning of the statement in doubt.
    pub fn fail(&mut self, error: Error) {
        self.mend(error);
        self.is_broken = true;
    }

    /// "expected …, found …". It points at the end of the line if the rest is on another.
    pub fn expected(&self, what: &str) -> Error {
        let found = match self.peek() {
            None => "nothing".into(),
            Some(T::String) => "a string".into(),
            Some(kind) if kind.is_keyword() => format!("the keyword `{}`", self.word(self.at)),
            Some(_) => format!("`{:.40}`", self.word(self.at)),
        };
        let place = if self.at > self.start && self.starts_line(self.at) {
            self.gap()
        } else {
            self.token_span(self.at)
        };
        Diagnostic::new(
            Code::Syntax,
            place,
            format!("expected {what}, found {found}"),
        )
        .label(format!("expected {what}"))
    }

    pub fn expect(&mut self, kind: T, what: &str) -> bool {
        let is_there = self.eat(kind);
        if !is_there {
            self.fail(self.expected(what));
        }
        is_there
    }

    /// Takes a name, or gives an empty one.
    pub fn name(&mut self, what: &str) -> Name {
        let start = self.at;
        if self.sees_keyword_as_name() {
            let (word, span) = (self.word(start), self.token_span(start));
            let message = format!("`{word}` is a keyword, so it cannot be a name");
            let error = Diagnostic::new(Code::Syntax, span, message);
            self.fail(
                error
                    .label(format!("expected {what}"))
                    .hint("choose another name"),
            );
            self.tree.unread.insert(word.into());
            self.at += 1;
        } else {
            self.expect(T::Name, what);
        }
        self.name_of(self.since(start))
    }

    /// Whether a keyword stands in place of a name, and does not follow one that is left out.
    fn sees_keyword_as_name(&self) -> bool {
        match self.rest() {
            [kind, ..] if !kind.is_keyword() => false,
            [_, T::Colon | T::Equal | T::In, ..] => true,
            [] | [_, T::Name, ..] => false,
            [T::In, ..] if self.kind(self.at.saturating_sub(1)) == Some(T::For) => false,
            _ => !self.starts_line(self.at),
        }
    }

    /// Whether the next token is a keyword that was declared as a name, and has had its error.
    pub fn sees_declared_keyword(&self) -> bool {
        self.peek().is_some_and(T::is_keyword) && self.tree.unread.contains(self.word(self.at))
    }

    pub fn declared_name(&mut self, what: &str) -> Name {
        let name = self.name(what);
        if name.text.is_empty() {
            self.tree.unread.insert("".into());
        }
        name
    }

    pub fn name_of(&self, tokens: Tokens) -> Name {
        let text = self.quote(tokens).into();
        Name { text, tokens }
    }

    pub fn add_local(&mut self, name: Name, kind: LocalKind) -> LocalId {
        self.tree.locals.push(Local { name, kind });
        LocalId(self.tree.locals.len() as u32 - 1)
    }

    pub fn add_expression(&mut self, kind: ExpressionKind, tokens: Tokens) -> ExpressionId {
        let id = ExpressionId(self.tree.expressions.len() as u32);
        if id.index().is_multiple_of(POLL_INTERVAL) {
            (self.poll)();
        }
        let first_child = kind.children().next();
        let first = first_child.map_or(id, |child| self.tree[child].first);
        self.tree.expressions.push(Expression {
            kind,
            tokens,
            first,
        });
        id
    }

    pub fn missing(&mut self) -> ExpressionId {
        self.add_expression(ExpressionKind::Missing, self.since(self.at))
    }

    pub fn add_statement(
        &mut self,
        kind: StatementKind,
        start: u32,
        is_broken: bool,
    ) -> StatementId {
        let tokens = self.since(start);
        self.tree.statements.push(Statement {
            kind,
            tokens,
            is_broken,
        });
        StatementId(self.tree.statements.len() as u32 - 1)
    }
}
