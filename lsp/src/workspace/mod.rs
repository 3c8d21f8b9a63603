//! What the server knows: the open documents, the settings, and the compiler's database.

mod disk;
mod scratch;
mod snapshot;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fmag_lang::{Database, File, Source};
use url::Url;

use crate::abilities::Abilities;
use crate::line_index::LineIndex;
use crate::settings::Settings;
use disk::Stamps;
use scratch::Scratch;
pub use snapshot::{Snapshot, Subject};

/// One state of an open document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    /// Rises with every edit of any document. A client's numbers may repeat.
    serial: u64,
    pub number: i32,
}

/// New text for the lines and columns in `range`, or else for the whole document.
pub struct Edit {
    pub range: Option<[(usize, usize); 2]>,
    pub text: String,
}

#[derive(Clone)]
struct Document {
    version: Version,
    text: Source,
    lines: Arc<LineIndex>,
    role: Role,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Source(File),
    Assembly,
    /// A copy of a library file. The compiler keeps to the original.
    Library,
}

#[derive(Default)]
pub struct Workspace {
    pub abilities: Abilities,
    pub settings: Settings,
    pub scratch: Arc<Scratch>,
    db: Database,
    documents: Arc<HashMap<Url, Document>>,
    folders: Arc<Vec<PathBuf>>,
    stamps: Stamps,
    serial: u64,
}

/// Each change tells whether it did anything.
impl Workspace {
    pub fn open(&mut self, uri: Url, language: &str, number: i32, text: String) -> bool {
        let path = self.path_of(&uri);
        let role = if language == "fasm" || path.extension().is_some_and(|it| it == "fasm") {
            Role::Assembly
        } else if self.scratch.library_name(&path).is_some() {
            Role::Library
        } else {
            Role::Source(self.db.set_text(&path, text.as_str()))
        };
        self.store(uri, role, number, Source::new(path, text));
        true
    }

    pub fn edit(&mut self, uri: &Url, number: i32, edits: impl Iterator<Item = Edit>) -> bool {
        let Some(document) = self.documents.get(uri).cloned() else {
            return false;
        };
        let mut text = document.text.text().to_owned();
        let mut known_lines = Some(document.lines);
        for edit in edits {
            let lines = known_lines.take();
            let bytes = edit.range.map_or(0..text.len(), |ends| {
                let lines = lines.unwrap_or_else(|| self.index(&text));
                let [start, end] = ends.map(|(line, column)| lines.offset(line, column));
                start.min(end)..start.max(end)
            });
            text.replace_range(bytes, &edit.text);
        }
        let path = document.text.path();
        if let Role::Source(_) = document.role {
            self.db.set_text(path, text.as_str());
        }
        self.store(uri.clone(), document.role, number, Source::new(path, text));
        true
    }

    pub fn close(&mut self, uri: &Url) -> bool {
        let Some(closed) = Arc::make_mut(&mut self.documents).remove(uri) else {
            return false;
        };
        if let Role::Source(_) = closed.role {
            // A link can make one file open under two names.
            match self
                .documents
                .values()
                .find(|other| other.role == closed.role)
            {
                Some(twin) => drop(self.db.set_text(twin.text.path(), twin.text.text())),
                None => self.db.close(closed.text.path()),
            }
        }
        true
    }

    /// Reads again each file that is not open and has changed on the disk.
    pub fn notice_disk(&mut self) -> bool {
        self.stamps.reload_changed(&mut self.db)
    }

    pub fn change_folders(
        &mut self,
        added: impl IntoIterator<Item = Url>,
        removed: impl IntoIterator<Item = Url>,
    ) {
        let folders = Arc::make_mut(&mut self.folders);
        for gone in removed.into_iter().filter_map(|uri| file_path(&uri)) {
            folders.retain(|folder| *folder != gone);
        }
        folders.extend(added.into_iter().filter_map(|uri| file_path(&uri)));
    }

    pub fn version(&self, uri: &Url) -> Option<Version> {
        Some(self.documents.get(uri)?.version)
    }

    /// The next change waits until this is dropped, so it must go straight to a thread.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot::of(self)
    }

    /// A buffer without a file gets a name in the first folder, where its imports then start.
    fn path_of(&self, uri: &Url) -> PathBuf {
        file_path(uri).unwrap_or_else(|| {
            let folder = self.folders.first().map_or(Path::new(""), PathBuf::as_path);
            folder.join(uri.as_str().replace('/', "%2F"))
        })
    }

    fn index(&self, text: &str) -> Arc<LineIndex> {
        Arc::new(LineIndex::new(text, self.abilities.encoding))
    }

    fn store(&mut self, uri: Url, role: Role, number: i32, text: Source) {
        self.serial += 1;
        let version = Version {
            serial: self.serial,
            number,
        };
        let lines = self.index(text.text());
        Arc::make_mut(&mut self.documents).insert(
            uri,
            Document {
                version,
                text,
                lines,
                role,
            },
        );
    }
}

/// Other schemes can have a path too, as `git:` has, but not that file's text.
fn file_path(uri: &Url) -> Option<PathBuf> {
    uri.to_file_path().ok().filter(|_| uri.scheme() == "file")
}
