//! Files, and what can be asked of one.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::disk::Unreadable;
use crate::limits::MAX_ITEMS;
use crate::names::{self, Import, Scope};
use crate::syntax::{Piece, split_again};
use crate::{Built, Db, Diagnostic, Item, Options, Source, Span, entry, report};

pub use input::File;

#[allow(missing_docs, reason = "salsa generates undocumented methods")]
mod input {
    use super::{Contents, LastSplit, Origin, PathBuf};

    /// A source file in a [`Database`](crate::Database). The handle outlives every edit.
    #[salsa::input(debug)]
    pub struct File {
        /// The path that messages call it by. A library file has its name, such as `std/noise`.
        #[returns(deref)]
        pub path: PathBuf,
        /// Where its imports start: the folder that it really lies in, if its path is a link.
        #[returns(deref)]
        pub folder: PathBuf,
        #[returns(copy)]
        pub(crate) origin: Origin,
        #[returns(deref)]
        pub(crate) symbol_prefix: String,
        pub(crate) contents: Contents,
        #[default]
        pub(crate) last_split: LastSplit,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    User,
    Prelude,
    Module,
}

/// A file that cannot be read has an empty text and an error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contents {
    pub(crate) source: Source,
    pub(crate) error: Option<Unreadable>,
}

impl Contents {
    pub(crate) fn new(path: &Path, text: Result<String, Unreadable>) -> Self {
        let error = text.as_ref().err().cloned();
        let source = Source::new(path, text.unwrap_or_default());
        Self { source, error }
    }
}

/// The text that was last cut into items, and its pieces. It saves time and changes no result.
#[derive(Debug, Default)]
pub struct LastSplit(Mutex<Option<(Source, Vec<Piece>)>>);

impl LastSplit {
    fn split(&self, source: &Source, poll: &dyn Fn()) -> Vec<Piece> {
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (old_text, old) = last
            .as_ref()
            .map_or(("", &[][..]), |(source, pieces)| (source.text(), pieces));
        let pieces = split_again(source.text(), old_text, old, poll);
        *last = (pieces.len() <= MAX_ITEMS).then(|| (source.clone(), pieces.clone()));
        pieces
    }
}

impl File {
    /// The text. It is empty if the file cannot be read.
    pub fn source(self, db: &dyn Db) -> &Source {
        &self.contents(db).source
    }

    /// Whether the file has a text.
    pub fn is_readable(self, db: &dyn Db) -> bool {
        self.contents(db).error.is_none()
    }

    /// Whether the file is part of the standard library.
    pub fn is_library(self, db: &dyn Db) -> bool {
        self.origin(db) != Origin::User
    }

    /// The functions, constants and imports, in source order.
    pub fn items(self, db: &dyn Db) -> &[Item<'_>] {
        outline(db, self).as_deref().unwrap_or_default()
    }

    /// The first item past the limit. A file that has one counts as having no items.
    pub(crate) fn excess_item(self, db: &dyn Db) -> Option<Span> {
        outline(db, self).as_ref().err().copied()
    }

    /// The last item that starts at or before an offset. Half-typed text may end before it.
    pub fn item_at(self, db: &dyn Db, offset: usize) -> Option<Item<'_>> {
        let items = self.items(db);
        let after = items.partition_point(|item| item.span(db).start <= offset);
        items[..after].last().copied()
    }

    /// The imports, in source order.
    pub fn imports(self, db: &dyn Db) -> &[Import<'_>] {
        names::imports(db, self)
    }

    /// This file, and then each that it imports, directly or not, outside the library.
    pub fn with_imports(self, db: &dyn Db) -> Vec<File> {
        names::reachable_files(db, self)
    }

    /// Each path that decides what this file imports, directly or not, for a tool to watch and
    /// [reload](crate::Database::reload). Some may lead to no file.
    pub fn import_paths(self, db: &dyn Db) -> Vec<PathBuf> {
        names::import_paths(db, self)
    }

    /// The functions and constants that code in this file can name.
    pub fn scope(self, db: &dyn Db) -> Scope<'_> {
        Scope::of(db, self)
    }

    /// The errors and warnings that lie in this file, in source order.
    ///
    /// The options matter for `@budget`. Imported files have diagnostics of their own.
    pub fn diagnostics(self, db: &dyn Db, options: Options) -> Vec<Diagnostic> {
        report::file_diagnostics(db, self, Some(options))
    }

    /// Those of its diagnostics that need no code: syntax, names, types and recursion.
    pub fn quick_diagnostics(self, db: &dyn Db) -> Vec<Diagnostic> {
        report::file_diagnostics(db, self, None)
    }

    /// The diagnostics of this file and of all that it imports: what `fmagc check` prints.
    pub fn diagnostics_with_imports(self, db: &dyn Db, options: Options) -> Vec<Diagnostic> {
        let files = self.with_imports(db).into_iter();
        files.flat_map(|it| it.diagnostics(db, options)).collect()
    }

    /// The function with this name, or else `main`, or else the only function.
    ///
    /// A name chooses among overloads with its parameter types, as in `shade(f32x2, f32)`.
    pub fn entry<'db>(
        self,
        db: &'db dyn Db,
        name: Option<&str>,
    ) -> Result<Item<'db>, Box<Diagnostic>> {
        entry::find(db, self, name)
    }

    /// All that `fmagc build` does: the entry function's code, unless there is an error, and the
    /// diagnostics of this file and its imports.
    pub fn build<'db>(
        self,
        db: &'db dyn Db,
        entry: Option<&str>,
        options: Options,
    ) -> (Option<&'db Built<'db>>, Vec<Diagnostic>) {
        report::build(db, self, entry, options)
    }
}

#[salsa::tracked]
fn outline<'db>(db: &'db dyn Db, file: File) -> Result<Vec<Item<'db>>, Span> {
    let (source, poll) = (file.source(db), || db.unwind_if_revision_cancelled());
    let (text, pieces) = (source.text(), file.last_split(db).split(source, &poll));
    if let Some(excess) = pieces.get(MAX_ITEMS) {
        return Err(excess.span);
    }
    let item = |piece: Piece| {
        let (name, own) = (&text[piece.name.range()], &text[piece.span.range()]);
        Item::new(
            db,
            file,
            piece.kind,
            name.into(),
            own.into(),
            piece.span,
            piece.name,
        )
    };
    Ok(pieces.into_iter().map(item).collect())
}
