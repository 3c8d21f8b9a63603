//! Loops, switches and other whole statements.

use super::Reader;
use super::counting::Counting;
use crate::parse::{LocalId, LocalKind, Name, TokenKind as T, Tokens};
use crate::{Code, Diagnostic, Span, spelling};

const COUNTS: &str = "a `for` loop counts through a range";

/// How many bodies without braces are followed, one inside the other.
const MOST_BARE_BODIES: u32 = 16;

impl Reader<'_> {
    /// Reports and skips a `switch`, a `++x;`, or a statement with a misspelt keyword.
    pub fn foreign_statement(&mut self) -> bool {
        let (word, span) = (self.word(self.at), self.token_span(self.at));
        let error = match self.rest() {
            [T::Name, T::Name | T::OpenParen, ..]
                if matches!(word, "switch" | "match") && self.header_length().is_some() =>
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
                    .sure_fix(format!("write `{meant}`"), [(span, &*meant)])
            }
            [
                _,
                T::Equal | T::PlusEqual | T::MinusEqual | T::StarEqual | T::Dot,
                ..,
            ] if self.sees_declared_keyword() => {
                self.is_broken = true;
                self.expected("a statement")
            }
            [T::Name, T::Name | T::Number, ..] if !self.starts_line(self.at + 1) => {
                let Some(meant) = spelling::closest(word, ["let", "var", "return", "if", "for"])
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

    /// Reports and skips the header of a `while` or of a `for` in C's style, and gives its index.
    pub fn foreign_loop(&mut self) -> Option<LocalId> {
        let name = match self.rest() {
            [T::For, T::OpenParen, ..] => self.parenthesized_for(),
            [T::For, T::Name, T::Equal, ..]
            | [T::For, T::Name | T::Let | T::Var, T::Name, T::Equal, ..] => self.bare_for(),
            [_, T::Name | T::OpenParen | T::Bang | T::True, ..] if self.sees_word(&["while"]) => {
                self.open_ended_loop()
            }
            [_, T::OpenBrace, ..] if self.sees_word(&["loop", "do"]) => self.open_ended_loop(),
            _ => return None,
        };
        Some(self.add_local(name, LocalKind::LoopIndex))
    }

    /// Reports and takes the `=` of `..=`.
    pub fn refuse_inclusive_range(&mut self) {
        let span = self.span(Tokens::new(self.at - 1, self.at + 1));
        let error = Diagnostic::new(Code::ForeignOperator, span, "there is no `..=`");
        let (error, advice) = (
            error.label("a range leaves out its end"),
            "add 1 to the end",
        );
        let end = self.value_from(self.at + 1);
        self.mend(match self.is_sum(end) {
            true => error.sure_fix(advice, [(span, "..1 + ")]),
            false => error.sure_fix(advice, [(span, "..1 + ("), (self.span(end.after()), ")")]),
        });
        self.at += 1;
    }

    fn open_ended_loop(&mut self) -> Name {
        let message = format!(
            "there is no `{}`: every loop is a `for`",
            self.word(self.at)
        );
        let hint =
            "loop to a fixed count and leave early: `for i in 0..16 { if done { break; } … }`";
        let note = "the machine has no jumps, so loops are unrolled and need a known length";
        let error = self
            .habit(Code::ForeignControl, message)
            .label("not a keyword");
        self.fail(error.note(note).hint(hint));
        self.at += 1;
        self.name_of(self.since(self.at))
    }

    /// `for i = 0; i < 4; i++`
    fn bare_for(&mut self) -> Name {
        let error = self
            .habit(Code::ForeignControl, COUNTS)
            .label("this is the style of C");
        self.fail(error.hint("write `for i in 0..4 { … }`"));
        let index = self.at
            + if self.kind(self.at + 2) == Some(T::Equal) {
                1
            } else {
                2
            };
        let is_past = |kind: &T| matches!(kind, T::OpenBrace | T::CloseBrace | T::For);
        self.at += 1;
        self.at += self.rest().iter().take_while(|kind| !is_past(kind)).count() as u32;
        self.name_of(Tokens::one(index))
    }

    /// The token after the parentheses that open at a token, or where their `)` is lacking.
    pub fn past_loop_header(&self, open: u32) -> u32 {
        let mut depth = 0;
        let is_last = |&at: &u32| {
            let kind = self.kind(at);
            depth += i32::from(kind == Some(T::OpenParen)) - i32::from(kind == Some(T::CloseParen));
            depth == 0 || matches!(kind, Some(T::OpenBrace | T::CloseBrace | T::For))
        };
        let last = (open..self.end()).find(is_last).unwrap_or(self.end());
        last + u32::from(self.kind(last) == Some(T::CloseParen))
    }

    /// The token after the statement of C that starts at a token, if it is whole.
    fn past_statement(&self, start: u32, depth: u32) -> Option<u32> {
        let kind = self.kind(start).filter(|_| depth < MOST_BARE_BODIES)?;
        let mut rest = (start..).map_while(|at| Some((at, self.kind(at)?)));
        match kind {
            T::If | T::For if self.kind(start + 1) == Some(T::OpenParen) => {
                let end = self.past_statement(self.past_loop_header(start + 1), depth + 1)?;
                match kind == T::If && self.kind(end) == Some(T::Else) {
                    true => self.past_statement(end + 1, depth + 1),
                    false => Some(end),
                }
            }
            T::OpenBrace => {
                let mut open = 0;
                let close = rest.find(|&(_, kind)| {
                    open += i32::from(kind == T::OpenBrace) - i32::from(kind == T::CloseBrace);
                    open == 0
                });
                close.map(|it| it.0 + 1)
            }
            _ => {
                let is_last = |kind| {
                    matches!(
                        kind,
                        T::Semicolon | T::OpenBrace | T::CloseBrace | T::If | T::For
                    )
                };
                let (last, kind) = rest.find(|it| is_last(it.1))?;
                (kind == T::Semicolon).then_some(last + 1)
            }
        }
    }

    fn parenthesized_for(&mut self) -> Name {
        let open = self.at + 1;
        let end = self.past_loop_header(open);
        let last = end - u32::from(self.kind(end - 1) == Some(T::CloseParen));
        let find = |from: u32, kind| (from..end).find(|&index| self.kind(index) == Some(kind));
        let sign = find(open, T::Equal)
            .or(find(open, T::In))
            .filter(|&sign| sign > open + 1);
        // In WGSL a type may follow the name.
        let named = find(open, T::Colon)
            .filter(|&colon| colon > open + 1 && Some(colon) < sign)
            .or(sign);
        let name =
            self.name_of(named.map_or(Tokens::new(end, end), |after| Tokens::one(after - 1)));
        let declarations_end = find(open, T::Semicolon).unwrap_or(open);
        let counted = || {
            let (sign, first) = (sign?, find(sign?, T::Semicolon)?);
            let second = find(first + 1, T::Semicolon)?;
            let parts = [
                (sign, first),
                (first, second),
                (second, last.max(second + 1)),
            ];
            let counting = self.counting(
                &name.text,
                parts.map(|(after, end)| Tokens::new(after + 1, end)),
            )?;
            // A prelude needs a block to stand in.
            let bare_end = match counting.prelude.is_empty() || self.kind(end) == Some(T::OpenBrace)
            {
                true => None,
                false => Some(self.past_statement(end, 0)?),
            };
            Some((counting, bare_end))
        };
        let span = self.span(Tokens::new(open, end));
        let error = Diagnostic::new(Code::ForeignControl, span, COUNTS);
        let error = error.label("this is the style of C");
        self.fail(match counted() {
            Some((Counting { range, prelude }, bare_end)) => {
                let pad = |at| {
                    if self.space_before(at).is_empty() {
                        " "
                    } else {
                        ""
                    }
                };
                let opening = bare_end.map_or(String::new(), |_| format!(" {{{prelude}"));
                let header = format!("{}{range}{opening}{}", pad(open), pad(end));
                let inside = match bare_end {
                    Some(past) => Some((Span::at(self.token_span(past - 1).end), " }")),
                    None if prelude.is_empty() => None,
                    None => Some((Span::at(self.token_span(end).end), &*prelude)),
                };
                let error = error.fix(
                    format!("write `for {range}`"),
                    [(span, &*header)].into_iter().chain(inside),
                );
                // An index from outside the loop may be read after it.
                error.certain_if(name.tokens.start > open + 1)
            }
            None => error.hint("write `for i in 0..4 { … }`, with no parentheses"),
        });
        // The header may declare more names than the index.
        self.mark_unread(Tokens::new(open, declarations_end));
        self.at = end;
        name
    }
}
