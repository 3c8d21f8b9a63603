//! Read-only files for what a client can only open as a file: the library, and listings.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use etcetera::BaseStrategy;
use fmag_lang::Source;
use tempfile::{NamedTempFile, TempDir};
use url::Url;

/// The two folders above a library file. A hash of its text ends the second.
const LIBRARY: [&str; 2] = ["fmag", "library-"];

#[derive(Default)]
pub struct Copies {
    /// Where the library stays, since an editor reopens its tabs after the server has ended.
    cache: Option<PathBuf>,
    /// It is made on first use, and removed when the server ends.
    passing: OnceLock<TempDir>,
}

impl Copies {
    /// Keeps the library in a folder of the client's, or else in the user's cache.
    pub fn new(storage: Option<&str>) -> Self {
        let users = || Some(etcetera::choose_base_strategy().ok()?.cache_dir());
        Self {
            cache: storage.map(PathBuf::from).or_else(users),
            passing: OnceLock::new(),
        }
    }

    /// A copy that lasts, if the cache can be written.
    pub fn library(&self, original: &Source) -> io::Result<Url> {
        let (text, mut hasher) = (original.text(), DefaultHasher::new());
        text.hash(&mut hasher);
        let name = Path::new(LIBRARY[0])
            .join(format!("{}{:016x}", LIBRARY[1], hasher.finish()))
            .join(original.path().with_extension("sl"));
        let lasting = self
            .cache
            .as_ref()
            .and_then(|it| write(&it.join(&name), text).ok());
        lasting.map_or_else(|| self.passing(&name, text), Ok)
    }

    /// A file that goes with the server.
    pub fn passing(&self, name: &Path, text: &str) -> io::Result<Url> {
        let folder = match self.passing.get() {
            Some(folder) => folder,
            None => {
                let made = TempDir::with_prefix("fmag-")?;
                self.passing.get_or_init(|| made)
            }
        };
        write(&folder.path().join(name), text)
    }

    /// Work that is still running may hold on to this, so the end cannot wait for its drop.
    pub fn remove_passing(&self) {
        if let Some(folder) = self.passing.get() {
            let _ = fs::remove_dir_all(folder.path());
        }
    }
}

/// The name of the library file that this is a copy of, whichever server or release made it.
pub fn library_name(path: &Path) -> Option<String> {
    let is_library = |folder: &&Path| {
        let hash = folder
            .file_name()
            .and_then(|it| it.to_str()?.strip_prefix(LIBRARY[1]));
        hash.is_some_and(|it| it.len() == 16 && u64::from_str_radix(it, 16).is_ok())
            && folder.parent().is_some_and(|it| it.ends_with(LIBRARY[0]))
    };
    let name = path.strip_prefix(path.ancestors().find(is_library)?).ok()?;
    Some(name.to_str()?.strip_suffix(".sl")?.replace('\\', "/"))
}

/// Puts a read-only file in place, whole, unless it is there.
fn write(path: &Path, text: &str) -> io::Result<Url> {
    if !fs::read(path).is_ok_and(|present| present == text.as_bytes()) {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder)?;
        let mut file = NamedTempFile::new_in(folder)?;
        file.write_all(text.as_bytes())?;
        // Windows would refuse to replace or remove a read-only file.
        if cfg!(unix) {
            let mut permissions = file.as_file().metadata()?.permissions();
            permissions.set_readonly(true);
            file.as_file().set_permissions(permissions)?;
        }
        file.persist(path)?;
    }
    Url::from_file_path(path).map_err(|()| io::ErrorKind::InvalidFilename.into())
}
