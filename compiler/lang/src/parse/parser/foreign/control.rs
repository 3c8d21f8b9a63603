//! Loops, switches and other whole statements.

use super::Reader;
use crate::parse::{LocalId, LocalKind, Name, TokenKind as T, Tokens};
use crate::{Code, Diagnostic, spelling};

const COUNTS: &str = "a `for` loop counts through a range";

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
                    .fix(format!("write `{meant}`"), [(span, &*meant)])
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
            true => error.fix(advice, [(span, "..1 + ")]),
            false => error.fix(advice, [(span, "..1 + ("), (self.span(end.after()), ")")]),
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
        let declarations_end = find(open, T::Semicolon).unwrap_or(open);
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
            let (from, to) = (Tokens::new(sign + 1, first), Tokens::new(first + 3, second));
            let are_bounds = self.value_from(from.start) == from && self.is_sum(to);
            (is_plain && are_bounds && steps.contains(&step))
                .then(|| format!("{index} in {}..{}", self.quote(from), self.quote(to)))
        };
        let span = self.span(Tokens::new(open, end));
        let error = Diagnostic::new(Code::ForeignControl, span, COUNTS);
        let error = error.label("this is the style of C");
        self.fail(match counted() {
            Some(range) => error.fix(format!("write `for {range}`"), [(span, &*range)]),
            None => error.hint("write `for i in 0..4 { … }`, with no parentheses"),
        });
        // The header may declare more names than the index.
        self.mark_unread(Tokens::new(open, declarations_end));
        self.at = end;
        name
    }
}
