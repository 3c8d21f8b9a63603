//! Closing brackets, ending statements, and finding the way back after an error.

use super::reader::{Error, Reader};
use crate::parse::{TokenKind as T, Tokens};
use crate::{Code, Diagnostic, Span};

/// A `{` and the state of the statement that it is part of.
pub(super) struct OpenBlock {
    brace: u32,
    /// The first token of the statement.
    owner: u32,
    is_owner_broken: bool,
}

pub(super) fn starts_statement(kind: T) -> bool {
    matches!(
        kind,
        T::Let | T::Var | T::If | T::For | T::Return | T::Break | T::Continue
    )
}

/// Whether no expression or header reaches past this token. Looking ahead stops at one, so no
/// token is looked at for more than one statement.
pub(super) fn is_boundary(kind: T) -> bool {
    matches!(kind, T::OpenBrace | T::CloseBrace | T::Semicolon) || starts_statement(kind)
}

impl Reader<'_> {
    /// Takes the `)` or `]` for the bracket at `open`. `wanted` is what could come instead.
    pub fn close(&mut self, open: u32, wanted: &str) {
        let (closer, symbol) = match self.kind(open) {
            Some(T::OpenBracket) => (T::CloseBracket, "]"),
            _ => (T::CloseParen, ")"),
        };
        if self.eat(closer) || self.is_broken {
            return;
        }
        match self.find_closer(closer) {
            Some(index) => {
                self.fail(self.unexpected(wanted));
                self.at = index + 1;
            }
            None => {
                let error = self.unclosed(open, symbol);
                self.fail(error.fix(format!("add `{symbol}`"), [(self.gap(), symbol)]));
            }
        }
    }

    /// The closing bracket of the one that is open, if it comes before the statement ends.
    pub fn find_closer(&self, closer: T) -> Option<u32> {
        let mut depth = 0;
        for (index, &kind) in (self.at..).zip(self.rest()) {
            match kind {
                T::OpenParen | T::OpenBracket => depth += 1,
                T::CloseParen | T::CloseBracket if depth > 0 => depth -= 1,
                _ if kind == closer => return Some(index),
                _ if is_boundary(kind) => break,
                _ => {}
            }
        }
        None
    }

    pub fn unclosed(&self, open: u32, symbol: &str) -> Error {
        let message = format!("a `{}` is never closed", self.word(open));
        Diagnostic::new(Code::UnclosedDelimiter, self.gap(), message)
            .label(format!("expected `{symbol}`"))
            .cause(self.token_span(open), "opened here")
    }

    /// Starts a part of a statement that can have an error of its own.
    pub fn begin(&mut self) {
        (self.start, self.is_broken) = (self.at, false);
    }

    /// Whether the part that ends here had an error.
    pub fn was_broken(&self) -> bool {
        self.is_broken || self.has_given_up || self.has_fault(self.at)
    }

    /// Takes the `;`, or skips to the next statement. Returns whether this one had an error.
    pub fn end_statement(&mut self) -> bool {
        if !self.sees(T::Semicolon) && !self.is_troubled() {
            let is_next = |kind| kind == T::CloseBrace || starts_statement(kind);
            if self.starts_line(self.at) || self.peek().is_some_and(is_next) {
                let error = Diagnostic::new(
                    Code::Syntax,
                    self.gap(),
                    "expected `;` after this statement",
                );
                self.mend(
                    error
                        .label("expected `;`")
                        .sure_fix("add `;`", [(self.gap(), ";")]),
                );
                return false;
            }
            self.fail(self.unexpected("`;`"));
        }
        self.skip_statement();
        let is_broken = self.was_broken();
        if is_broken {
            self.mark_unread(self.since(self.start));
        }
        is_broken
    }

    /// Skips past a `;` or a whole block, or up to a `}` or the keyword of a statement.
    pub fn skip_statement(&mut self) {
        let mut depth = 0_usize;
        while let Some(kind) = self.peek() {
            let is_next = starts_statement(kind) && self.starts_line(self.at);
            if depth == 0 && (kind == T::CloseBrace || is_next && self.at > self.start) {
                return;
            }
            self.at += 1;
            match kind {
                T::Semicolon if depth == 0 => return,
                // The `;` in the header of C's `for` end nothing.
                T::For if self.sees(T::OpenParen) => self.at = self.past_loop_header(self.at),
                T::OpenBrace => depth += 1,
                T::CloseBrace if depth == 1 && self.starts_line(self.at) && !self.sees(T::Else) => {
                    return;
                }
                T::CloseBrace => depth -= 1,
                _ => {}
            }
        }
    }

    /// How many tokens come before a `{`, if one ends the header that is being read.
    pub fn header_length(&self) -> Option<usize> {
        let length = self.rest().iter().position(|&kind| is_boundary(kind))?;
        (self.rest()[length] == T::OpenBrace).then_some(length)
    }

    /// Skips the rest of a broken header, if a `{` follows it.
    pub fn skip_to_block(&mut self) {
        if let Some(length) = self.header_length() {
            if length > 0 {
                self.fail(self.unexpected("`{`"));
            }
            self.at += length as u32;
        }
    }

    pub fn mark_unread(&mut self, tokens: Tokens) {
        for index in tokens.start..tokens.end {
            if self.kind(index) == Some(T::Name) {
                self.tree.unread.insert(self.word(index).into());
            }
        }
    }

    /// Takes a `{`, or assumes one if the item has a `}` to spare.
    pub fn open_block(&mut self, is_required: bool) -> bool {
        let brace = self.at;
        if !self.eat(T::OpenBrace) {
            if !is_required || self.brace_balance >= 0 {
                return false;
            }
            self.brace_balance += 1;
            self.mend(self.expected("`{`").fix("add `{`", [(self.gap(), " {")]));
        }
        self.enter_block(brace);
        true
    }

    /// Whether the statements of a block end here.
    pub fn sees_block_end(&self) -> bool {
        let has_lost_brace = self.sees(T::Else) && self.brace_balance > 0 && self.blocks.len() > 1;
        has_lost_brace || self.peek().is_none_or(|kind| kind == T::CloseBrace)
    }

    /// Starts the statements of a block, or what stands in for one.
    pub fn enter_block(&mut self, brace: u32) {
        self.blocks.push(OpenBlock {
            brace,
            owner: self.start,
            is_owner_broken: self.was_broken(),
        });
    }

    /// Returns to the statement that the block is part of.
    pub fn leave_block(&mut self) {
        if let Some(block) = self.blocks.pop() {
            (self.start, self.is_broken) = (self.at, block.is_owner_broken);
        }
    }

    /// Returns whether the block has its `}`.
    pub fn close_block(&mut self) -> bool {
        let Some(&OpenBlock { brace, owner, .. }) = self.blocks.last() else {
            return false;
        };
        self.begin();
        let is_closed = self.sees(T::CloseBrace);
        if is_closed {
            if let (Some(closer), Some(opener)) = (self.indent(self.at), self.indent(owner))
                && closer < opener
            {
                self.suspect.get_or_insert(brace);
            }
            self.at += 1;
        } else if self.sees(T::Else) {
            self.brace_balance -= 1;
            self.mend(
                self.unclosed(brace, "}")
                    .fix("add `}`", [(self.gap(), " }")]),
            );
        } else {
            let error = self.unclosed(self.suspect.unwrap_or(brace), "}");
            self.fail(match self.suspect {
                Some(_) => error.hint("by the indentation, this is the block that lacks its `}`"),
                None => error.fix("add `}`", [(self.gap(), "\n}")]),
            });
            self.has_given_up = true;
        }
        self.leave_block();
        is_closed
    }

    /// The indentation of a token that starts its line.
    fn indent(&self, index: u32) -> Option<usize> {
        let space = self.space_before(index);
        Some(space.len() - space.rfind(['\n', '\r'])?)
    }

    /// Refuses whatever follows the end of the item.
    pub fn end_item(&mut self) {
        if self.at < self.end() && !self.is_broken {
            self.begin();
            let span = self.token_span(self.at);
            let message = format!(
                "unexpected `{:.40}` after the end of an item",
                self.word(self.at)
            );
            let error = Diagnostic::new(Code::Syntax, span, message)
                .label("this is outside any function")
                .cause(
                    self.token_span(self.at.saturating_sub(1)),
                    "the item ends here",
                );
            self.fail(match self.rest() {
                [T::Semicolon] => error.sure_fix("remove it", [(span, "")]),
                [T::CloseBrace] => error.fix("remove it", [(span, "")]),
                _ => error.hint("look for a `}` too many, or a `{` too few"),
            });
        }
        self.at = self.end();
    }

    /// From the start of one token to the start of another, for an edit that removes words.
    pub fn span_up_to(&self, first: u32, next: u32) -> Span {
        Span::new(self.token_span(first).start, self.token_span(next).start)
    }
}
