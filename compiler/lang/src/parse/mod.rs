//! Tokens and syntax trees.
//!
//! A file is split into items by its tokens alone, and each item is parsed from its own
//! text, so a broken item costs its neighbours nothing. A [`Tree`] refers to tokens by number, not
//! by offset: an edit of comments or spacing leaves it equal, and nothing after it runs again.

mod node;
mod parser;
mod split;
mod token;
mod tree;

pub use node::Node;
pub(crate) use parser::{Parsed, parse_item};
pub use split::ItemKind;
use split::split;
pub(crate) use split::{Piece, split_again};
pub use token::{KEYWORDS, TYPE_NAMES, Token, TokenKind, tokenize};
pub use tree::*;

/// Whether `text` has no syntax errors. Names and types are not looked at.
pub fn is_well_formed(text: &str) -> bool {
    let pieces = split(text, &|| {});
    pieces.len() <= crate::limits::MAX_ITEMS
        && pieces.iter().all(|piece| {
            !parse_item(&text[piece.span.range()], &|| {})
                .tree
                .has_errors
        })
}
