//! The parser of one item.
//!
//! The grammar is made of chumsky's combinators, and never backtracks over anything that it has
//! built. A missing token is reported and assumed, and after an error the rest of the statement is
//! skipped, so parsing always gives a tree and takes linear time. Chains of operators and of
//! `else if` are loops. Only brackets nest, to a [limit](crate::limits::MAX_NESTING).

mod combinators;
mod expression;
mod foreign;
mod item;
mod lexical;
mod operator;
mod reader;
mod recovery;
mod statement;
mod structure;
mod types;

use std::sync::Arc;

use chumsky::Parser;
use chumsky::inspector::SimpleState;

use super::{Tokens, Tree};
use crate::{Diagnostic, Span};
use reader::Reader;

/// An item's tree, and the side table of its positions. Offsets count from the item's start.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Parsed {
    pub tree: Arc<Tree>,
    spans: Vec<Span>,
    pub diagnostics: Vec<Diagnostic<Span>>,
}

impl Parsed {
    pub fn span(&self, tokens: Tokens) -> Span {
        span_of(&self.spans, tokens)
    }

    pub fn tokens_before(&self, offset: usize) -> u32 {
        self.spans.partition_point(|span| span.end <= offset) as u32
    }
}

/// Tokens past the last one stand for the item's end.
fn span_of(spans: &[Span], tokens: Tokens) -> Span {
    let before = &spans[..spans.len().min(tokens.end as usize)];
    let end = before.last().map_or(0, |last| last.end);
    let first = before.get(tokens.start as usize);
    Span::new(first.map_or(end, |first| first.start), end)
}

/// `poll` is called now and then, and may unwind to cancel.
pub(crate) fn parse_item(text: &str, poll: &dyn Fn()) -> Parsed {
    let mut lexed = lexical::scan(text, poll);
    let diagnostics = std::mem::take(&mut lexed.diagnostics);
    let mut state = SimpleState(Reader::new(text, &lexed, diagnostics, poll));
    let outcome = item::item().parse_with_state(&lexed.kinds[..], &mut state);
    debug_assert!(!outcome.has_errors(), "the grammar accepts every text");
    let (mut tree, diagnostics) = (state.0.tree, state.0.diagnostics);
    tree.has_errors = !diagnostics.is_empty();
    Parsed {
        tree: Arc::new(tree),
        spans: lexed.spans,
        diagnostics,
    }
}
