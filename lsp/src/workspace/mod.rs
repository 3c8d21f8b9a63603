//! What the server knows: the open documents, the settings, and the compiler's database.

mod copies;
mod disk;
mod projects;
mod snapshot;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fmag_ide::Settings;
use fmag_ide::values::inputs::Inputs;
use fmag_lang::internal::project::Project;
use fmag_lang::{Database, Db, File, Source};
use salsa::Database as _;
use url::Url;

use crate::abilities::Abilities;
pub use copies::Copies;
use disk::{Search, Stamps};
use projects::{Roots, is_project};
pub use snapshot::{Snapshot, Subject};

/// After this many operations and instructions, closing a document frees all that was compiled.
const MOST_CODE_KEPT: usize = 1 << 18;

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

/// The function and the inputs whose values are shown.
#[derive(PartialEq)]
pub struct Choice {
    pub uri: Url,
    pub id: String,
    pub inputs: Inputs,
}

#[derive(Clone)]
struct Document {
    version: Version,
    /// As the client spells it.
    path: PathBuf,
    text: Source,
    role: Role,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Source(File),
    Assembly,
    /// A copy of a library file. The compiler keeps to the original.
    Library,
}

pub struct Workspace {
    pub abilities: Abilities,
    pub settings: Settings,
    pub copies: Arc<Copies>,
    db: Database,
    choice: Option<Arc<Choice>>,
    documents: Arc<HashMap<Url, Document>>,
    folders: Arc<Vec<PathBuf>>,
    search: Arc<Search>,
    stamps: Stamps,
    /// The open sources.
    roots: Roots,
    /// Whether any file may have been given import paths or constants.
    is_configured: bool,
    /// The paths that the imports and the projects of the open documents depend on.
    watched: Vec<PathBuf>,
    serial: u64,
}

impl Default for Workspace {
    fn default() -> Self {
        Self {
            abilities: Abilities::default(),
            settings: Settings::default(),
            copies: Arc::default(),
            db: Database::with_real_paths(),
            choice: None,
            documents: Arc::default(),
            folders: Arc::default(),
            search: Arc::default(),
            stamps: Stamps::default(),
            roots: Roots::default(),
            is_configured: false,
            watched: Vec::new(),
            serial: 0,
        }
    }
}

/// Each change tells whether it did anything.
impl Workspace {
    pub fn open(&mut self, uri: Url, language: &str, number: i32, text: String) -> bool {
        let path = self.path_of(&uri);
        let role = if language == "fasm" || path.extension().is_some_and(|it| it == "fasm") {
            Role::Assembly
        } else if copies::library_name(&path).is_some() {
            Role::Library
        } else {
            Role::Source(self.db.set_text(&path, text.as_str()))
        };
        // They may have been looked for long ago.
        let projects = Vec::from_iter(path.parent().into_iter().flat_map(Project::candidates));
        let text = Source::new(&path, text);
        self.store(uri, path, role, number, text);
        self.stamps.reload_changed(&mut self.db, &projects);
        self.find_projects();
        true
    }

    pub fn edit(&mut self, uri: &Url, number: i32, edits: impl Iterator<Item = Edit>) -> bool {
        let Some(document) = self.documents.get(uri).cloned() else {
            return false;
        };
        let Document {
            path,
            mut text,
            role,
            ..
        } = document;
        for edit in edits {
            let offset = |(line, column)| text.offset_at(line, column, self.abilities.encoding);
            let old = text.text();
            let [start, end] = edit.range.map_or([0, old.len()], |ends| ends.map(offset));
            let new = [&old[..start.min(end)], &edit.text, &old[start.max(end)..]].concat();
            text = Source::new(&path, new);
        }
        if let Role::Source(_) = role {
            self.db.set_text(&path, text.text());
        }
        let is_project = is_project(&path);
        self.store(uri.clone(), path, role, number, text);
        match is_project {
            true => self.find_projects(),
            false => self.configure(),
        }
        true
    }

    pub fn close(&mut self, uri: &Url) -> bool {
        let Some(closed) = Arc::make_mut(&mut self.documents).remove(uri) else {
            return false;
        };
        self.choice.take_if(|choice| choice.uri == *uri);
        if self.db.code_made() > MOST_CODE_KEPT {
            self.start_afresh();
        } else if let Role::Source(file) = closed.role {
            self.release(file);
        }
        // A link can make one file open under two names, and the other one now counts.
        self.store_texts();
        self.find_projects();
        true
    }

    pub fn choose(&mut self, choice: Option<Choice>) -> bool {
        let choice = choice.map(Arc::new);
        std::mem::replace(&mut self.choice, choice) != self.choice
    }

    /// Catches up with the disk, as far as the open documents can tell.
    pub fn notice_disk(&mut self) -> bool {
        self.notice(&self.watched.clone())
    }

    /// The same for every file that was ever read, before a question that may concern any.
    pub fn notice_whole_disk(&mut self) -> bool {
        self.notice(&self.db.known_paths())
    }

    fn notice(&mut self, paths: &[PathBuf]) -> bool {
        let is_changed = self.follow_links() | self.stamps.reload_changed(&mut self.db, paths);
        if is_changed {
            self.find_projects();
        }
        is_changed
    }

    /// Sets what [`notice_disk`](Self::notice_disk) looks at. It may have been read long ago.
    pub fn watch(&mut self, paths: Vec<PathBuf>) -> bool {
        let is_new = paths != self.watched;
        self.watched = paths;
        is_new && self.notice_disk()
    }

    pub fn change_folders(
        &mut self,
        added: impl IntoIterator<Item = Url>,
        removed: impl IntoIterator<Item = Url>,
    ) {
        self.search = Arc::default();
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

    /// Moves the text of each open document whose path now leads to another file.
    fn follow_links(&mut self) -> bool {
        let left_behind = |document: &Document| match document.role {
            Role::Source(file) if self.db.file(&document.path) != file => Some(file),
            _ => None,
        };
        let files: Vec<_> = self.documents.values().filter_map(left_behind).collect();
        if files.is_empty() {
            return false;
        }
        files.into_iter().for_each(|file| self.release(file));
        self.store_texts();
        true
    }

    fn release(&mut self, file: File) {
        let path = file.path(&self.db).to_owned();
        self.db.close(path);
    }

    /// Salsa frees no result of a file that is merely no longer asked about.
    fn start_afresh(&mut self) {
        self.db.trigger_cancellation();
        self.db = Database::with_real_paths();
        self.stamps = Stamps::default();
    }

    /// Gives the database the text of each open source, the latest edit last.
    fn store_texts(&mut self) {
        let mut documents: Vec<_> = Arc::make_mut(&mut self.documents).values_mut().collect();
        documents.sort_by_key(|document| document.version);
        for Document {
            role, path, text, ..
        } in documents
        {
            if let Role::Source(file) = role {
                *file = self.db.set_text(path, text.text());
            }
        }
    }

    /// A buffer without a file gets a name in the first folder, where its imports then start.
    fn path_of(&self, uri: &Url) -> PathBuf {
        file_path(uri).unwrap_or_else(|| {
            let folder = self.folders.first().map_or(Path::new(""), PathBuf::as_path);
            folder.join(uri.as_str().replace('/', "%2F"))
        })
    }

    fn store(&mut self, uri: Url, path: PathBuf, role: Role, number: i32, text: Source) {
        self.serial += 1;
        let version = Version {
            serial: self.serial,
            number,
        };
        // The compiler's copy shares its line index with the requests.
        let text = match role {
            Role::Source(file) if file.is_readable(&self.db) => file.source(&self.db).clone(),
            _ => text,
        };
        let document = Document {
            version,
            path,
            text,
            role,
        };
        Arc::make_mut(&mut self.documents).insert(uri, document);
    }
}

/// Other schemes can have a path too, as `git:` has, but not that file's text.
fn file_path(uri: &Url) -> Option<PathBuf> {
    uri.to_file_path().ok().filter(|_| uri.scheme() == "file")
}

/// The path of a file or folder, with no link above it. It need not exist yet.
pub fn real_place(uri: &Url) -> Option<PathBuf> {
    let path = file_path(uri)?;
    let real = |above: &Path| {
        Some(
            above
                .canonicalize()
                .ok()?
                .join(path.strip_prefix(above).ok()?),
        )
    };
    path.ancestors().skip(1).find_map(real)
}
