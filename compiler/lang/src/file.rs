//! Files. Each later stage adds the methods that ask for what it computes.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::Source;
use crate::definition::Definition;
use crate::host::{Entry, Unreadable};
use crate::limits::MAX_ITEMS;
use crate::parse::{Piece, split_again};

pub use input::File;

/// What queries need of a [`Database`](crate::Database). A `&Database` converts to a `&dyn Db` by itself.
#[salsa::db]
pub trait Db: salsa::Database {
    /// The file at a path. It is read from the disk once, unless it has been given a text.
    fn file(&self, path: &Path) -> File;

    /// The same file, for a query. That runs again when [`reload`](crate::Database::reload) finds that the path
    /// leads elsewhere.
    fn imported_file(&self, path: &Path) -> File;

    /// The file of the standard library with a name such as `std/noise`.
    fn library_file(&self, name: &str) -> Option<File>;

    /// What a folder holds. No query runs again when that changes, so it is good only for guesses.
    #[doc(hidden)]
    fn list(&self, folder: &Path) -> Vec<Entry>;

    /// Adds to [`code_made`](crate::Database::code_made).
    fn count_code(&self, operations: usize);
}

#[allow(missing_docs, reason = "salsa generates undocumented methods")]
mod input {
    use super::{Contents, Definition, LastSplit, Origin, PathBuf};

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
        /// Where else its imports are looked for.
        #[default]
        #[returns(deref)]
        pub search_paths: Vec<PathBuf>,
        /// New values for its constants.
        #[default]
        #[returns(deref)]
        pub(crate) definitions: Vec<Definition>,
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
    pub(crate) fn split(&self, source: &Source, poll: &dyn Fn()) -> Vec<Piece> {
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
}
