//! Syntax that people bring from other languages. Each habit gets an answer of its own.

mod cast;
mod control;
mod counting;
mod declaration;
mod expression;
mod extent;
mod types;
mod variable;

use super::reader::{Error, Reader};
use crate::parse::TYPE_NAMES;
use crate::{Code, Diagnostic, habits};

/// Our name for a type of this or another language.
fn our_type(word: &str) -> Option<&str> {
    habits::type_name(word).or(TYPE_NAMES.contains(&word).then_some(word))
}

impl Reader<'_> {
    fn habit(&self, code: Code, message: impl Into<String>) -> Error {
        Diagnostic::new(code, self.token_span(self.at), message)
    }
}
