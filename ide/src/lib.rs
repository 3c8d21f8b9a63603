//! The features of an editor as plain data, for the language server and the playground.
//!
//! They count in bytes, and know no protocol, runtime, disk or clock. This crate is internal: any
//! release may change it.

#![doc(hidden)]

pub mod assembly;
mod call;
mod charts;
pub mod completion;
mod description;
pub mod diagnostics;
pub mod fixing;
pub mod folding;
pub mod formatting;
pub mod function;
pub mod highlighting;
pub mod hints;
pub mod hover;
pub mod imports;
pub mod markup;
pub mod names;
pub mod navigation;
pub mod obstacle;
pub mod preview;
mod ranges;
pub mod rename;
mod report;
mod scratch;
mod settings;
pub mod signature_help;
pub mod symbols;
pub mod testing;
mod tolerance;
pub mod values;

use fmag_lang::internal::syntax::{Token, tokenize};
use fmag_lang::{Database, File, Item, Options, Source, Span};

pub use description::{Description, Parameter};
pub use settings::Settings;

/// The file that a question is about.
#[derive(Clone, Copy)]
pub struct Context<'db> {
    pub db: &'db Database,
    pub file: File,
    pub settings: Settings,
}

impl<'db> Context<'db> {
    pub fn source(self) -> &'db Source {
        self.file.source(self.db)
    }

    pub fn options(self) -> Options {
        let options = Options::default().with_fast_math(self.settings.fast_math);
        options
            .with_max_registers(self.settings.max_registers)
            .with_tolerance(self.settings.tolerance)
    }

    /// The items that touch a span.
    fn items_in(self, span: Span) -> impl Iterator<Item = Item<'db>> {
        let items = self.file.items(self.db);
        let first = items.partition_point(|item| item.span(self.db).end < span.start);
        let rest = items[first..].iter().copied();
        rest.take_while(move |item| item.span(self.db).start <= span.end)
    }

    /// The tokens from the start of the item at an offset up to it. The last one may be cut short.
    fn tokens_before(self, offset: usize) -> impl Iterator<Item = Token> {
        let item = self.file.item_at(self.db, offset);
        let start = item.map_or(0, |item| item.span(self.db).start);
        let tokens = tokenize(&self.source().text()[start..offset]);
        tokens.map(move |token| Token {
            span: token.span.shifted(start),
            ..token
        })
    }

    fn text(self, span: Span) -> &'db str {
        &self.source().text()[span.range()]
    }
}
