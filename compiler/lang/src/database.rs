//! The database: the only inputs of the compiler are the texts and settings of files, and where paths lead.
//!
//! | Query | One for each | Why that size |
//! | --- | --- | --- |
//! | `outline`, `imports`, names | file | They only lex, so they are cheap to repeat on every key. |
//! | `parse`, `tree`, `header` | item | An edit parses one item. Callers see only its header. |
//! | `check`, `estimate`, `lowered` | item | They read the tree, which has no positions. |
//! | constant types and values | item | A loop over the file asks in dependency order, so that they do not nest deeply. |
//! | `compile` | function and options | Calls are inlined, so it reads every callee's body. |

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use salsa::{Durability, Setter};

use crate::Source;
use crate::disk::Disk;
use crate::file::{Contents, Db, File, Origin};
use crate::host::{self, Host, NoFiles};

/// Sources, and all that has been computed from them.
///
/// A clone is a snapshot for another thread. A change cancels the queries of every clone, which
/// unwind with [`salsa::Cancelled`], and waits until the clones are dropped.
///
/// ```
/// use fmag_lang::{Database, Options};
///
/// let mut db = Database::new();
/// let file = db.set_text("ramp.sl", "fn main(x: f32) -> f32 { return y; }");
/// assert_eq!(file.diagnostics(&db, Options::default())[0].code.as_str(), "E0101");
///
/// db.set_text("ramp.sl", "fn main(x: f32) -> f32 { return x * 2; }");
/// let main = file.items(&db)[0];
/// let built = main.compile(&db, Options::default()).unwrap();
/// assert_eq!(built.program().code().len(), 1);
/// ```
#[salsa::db]
#[derive(Clone)]
pub struct Database {
    storage: salsa::Storage<Self>,
    registry: Arc<Mutex<Registry>>,
    host: Arc<dyn Host>,
    uses_real_paths: bool,
    code_made: Arc<AtomicUsize>,
}

/// Salsa never frees an input, so each path keeps its one `File` for good.
#[derive(Default)]
struct Registry {
    /// By the path without links.
    files: FxHashMap<PathBuf, Entry>,
    /// By the path as an import spells it.
    routes: FxHashMap<PathBuf, Route>,
    library: FxHashMap<&'static str, File>,
    stems: FxHashMap<String, usize>,
}

/// Where a path leads. A link on the way can change that.
#[salsa::input]
struct Route {
    #[returns(copy)]
    file: File,
}

#[derive(Clone, Copy)]
struct Entry {
    file: File,
    is_in_memory: bool,
}

impl Default for Database {
    fn default() -> Self {
        Self::with_host(Arc::new(Disk))
    }
}

impl Database {
    /// A database that reads imports from the disk.
    pub fn new() -> Self {
        Self::default()
    }

    /// A database that calls each file by its absolute path without links, and not by the first
    /// spelling that led to it. Such a name stays true when a link changes.
    pub fn with_real_paths() -> Self {
        Self {
            uses_real_paths: true,
            ..Self::default()
        }
    }

    /// A database that never touches the file system.
    pub fn without_files() -> Self {
        Self::with_host(Arc::new(NoFiles))
    }

    /// A database that gets its files from a host.
    #[doc(hidden)]
    pub fn with_host(host: Arc<dyn Host>) -> Self {
        Self {
            storage: salsa::Storage::default(),
            registry: Arc::default(),
            host,
            uses_real_paths: false,
            code_made: Arc::default(),
        }
    }

    /// A database that finds and names files as this one does, but has none yet.
    #[doc(hidden)]
    pub fn emptied(&self) -> Self {
        Self {
            uses_real_paths: self.uses_real_paths,
            ..Self::with_host(self.host.clone())
        }
    }

    /// Where the files come from.
    #[doc(hidden)]
    pub fn host(&self) -> &dyn Host {
        &*self.host
    }

    /// A database that reports each of salsa's events, to show what runs and what does not.
    pub fn with_events(report: impl Fn(salsa::Event) + Send + Sync + 'static) -> Self {
        Self {
            storage: salsa::Storage::new(Some(Box::new(report))),
            ..Self::default()
        }
    }

    /// Gives a path a text, which hides the disk's. Equal text changes nothing.
    pub fn set_text(&mut self, path: impl AsRef<Path>, text: impl Into<String>) -> File {
        let (key, file) = self.register(path.as_ref(), |_| Err(host::Unreadable::Missing));
        self.registry()
            .files
            .entry(key)
            .and_modify(|entry| entry.is_in_memory = true);
        self.store(file, host::within_limit(text.into()));
        file
    }

    /// Drops the text that [`set_text`](Self::set_text) gave a path, and returns to the disk's.
    pub fn close(&mut self, path: impl AsRef<Path>) {
        // The path of a file that was missing may have become a link since.
        let path = path.as_ref();
        let is_key = self
            .registry()
            .files
            .get(path)
            .is_some_and(|it| it.is_in_memory);
        let key = if is_key {
            path.to_owned()
        } else {
            self.host.resolve(path)
        };
        if let Some(entry) = self.registry().files.get_mut(&key) {
            entry.is_in_memory = false;
        }
        self.read_again(&key);
    }

    /// Follows a known path again, and reads its file unless the text is in memory. Returns
    /// whether anything changed.
    pub fn reload(&mut self, path: impl AsRef<Path>) -> bool {
        let path = path.as_ref();
        let route = self.registry().routes.get(path).copied();
        let moved = route.map(|route| (route, self.file(path)));
        let moved = moved.filter(|&(route, file)| route.file(self) != file);
        if let Some((route, file)) = moved {
            route.set_file(self).to(file);
        }
        self.read_again(&self.host.resolve(path)) || moved.is_some()
    }

    /// Every path that has been looked up. [`reload`](Self::reload) each to catch up with the disk.
    pub fn known_paths(&self) -> Vec<PathBuf> {
        let registry = self.registry();
        let routes = registry
            .routes
            .keys()
            .filter(|it| !registry.files.contains_key(*it));
        routes.chain(registry.files.keys()).cloned().collect()
    }

    /// The operations and instructions made so far. A database keeps the latest code of every
    /// function, so this tells how much dropping it may free.
    pub fn code_made(&self) -> usize {
        self.code_made.load(Ordering::Relaxed)
    }

    /// The files, outside the library, that were looked for on the disk, in order of path.
    pub fn disk_files(&self) -> Vec<File> {
        let registry = self.registry();
        let on_disk = registry.files.values().filter(|entry| !entry.is_in_memory);
        let mut files: Vec<_> = on_disk.map(|entry| entry.file).collect();
        files.sort_by_key(|file| file.path(self));
        files
    }

    fn registry(&self) -> MutexGuard<'_, Registry> {
        self.registry.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn read_again(&mut self, key: &Path) -> bool {
        let entry = self.registry().files.get(key).copied();
        entry
            .is_some_and(|entry| !entry.is_in_memory && self.store(entry.file, self.host.read(key)))
    }

    /// A spelling without `.` and `..`, if one leads to `key`, or else `key`.
    fn spelling(&self, path: &Path, key: &Path) -> PathBuf {
        // `link/../a.sl` is not `a.sl` if the link leads elsewhere.
        let is_true = |tidy: &PathBuf| {
            !self.uses_real_paths && self.host.resolve(&Path::new(".").join(tidy)) == key
        };
        Some(host::normalize(path))
            .filter(is_true)
            .unwrap_or_else(|| key.to_owned())
    }

    fn register(
        &self,
        path: &Path,
        read: impl FnOnce(&Path) -> Result<String, host::Unreadable>,
    ) -> (PathBuf, File) {
        let key = self.host.resolve(path);
        let mut registry = self.registry();
        if let Some(entry) = registry.files.get(&key) {
            return (key, entry.file);
        }
        let path = self.spelling(path, &key);
        let folder = self.spelling(host::folder(&path), host::folder(&key));
        let prefix = registry.symbol_prefix(&path);
        let contents = Contents::new(&path, read(&key));
        let file = File::builder(path, folder, Origin::User, prefix, contents)
            .durability(Durability::HIGH)
            .contents_durability(Durability::LOW)
            .search_paths_durability(Durability::LOW)
            .definitions_durability(Durability::LOW)
            .new(self);
        let is_in_memory = false;
        registry
            .files
            .insert(key.clone(), Entry { file, is_in_memory });
        (key, file)
    }

    fn store(&mut self, file: File, text: Result<String, host::Unreadable>) -> bool {
        let contents = Contents::new(file.path(self), text);
        let is_new = *file.contents(self) != contents;
        if is_new {
            file.set_contents(self).to(contents);
        }
        is_new
    }
}

impl Registry {
    /// What sets the file's functions apart from those of other files in the IR.
    fn symbol_prefix(&mut self, path: &Path) -> String {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let stem: String = stem.chars().filter(char::is_ascii_alphabetic).collect();
        let stem = if stem.is_empty() { "file".into() } else { stem };
        let count = self.stems.entry(stem.clone()).or_default();
        *count += 1;
        match count {
            1 => format!("{stem}."),
            _ => format!("{stem}{count}."),
        }
    }
}

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl Db for Database {
    fn file(&self, path: &Path) -> File {
        self.register(path, |key| self.host.read(key)).1
    }

    fn imported_file(&self, path: &Path) -> File {
        let known = self.registry().routes.get(path).copied();
        let route = known.unwrap_or_else(|| {
            let file = self.file(path);
            let mut registry = self.registry();
            *registry
                .routes
                .entry(path.to_owned())
                .or_insert_with(|| Route::new(self, file))
        });
        route.file(self)
    }

    fn list(&self, folder: &Path) -> Vec<host::Entry> {
        self.host.list(folder)
    }

    fn count_code(&self, operations: usize) {
        self.code_made.fetch_add(operations, Ordering::Relaxed);
    }

    fn library_file(&self, name: &str) -> Option<File> {
        let prelude = fmag_stdlib::PRELUDE.iter().map(|it| (it, Origin::Prelude));
        let modules = fmag_stdlib::MODULES.iter().map(|it| (it, Origin::Module));
        let (module, origin) = prelude.chain(modules).find(|(it, _)| it.name == name)?;
        let create = || {
            let prefix = match origin {
                Origin::Prelude => String::new(),
                _ => name.replace('/', "_") + ".",
            };
            let contents = Contents {
                source: Source::new(name, module.source),
                error: None,
            };
            File::builder(name.into(), PathBuf::new(), origin, prefix, contents)
                .durability(Durability::HIGH)
                .new(self)
        };
        Some(
            *self
                .registry()
                .library
                .entry(module.name)
                .or_insert_with(create),
        )
    }
}
