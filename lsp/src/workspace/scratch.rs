//! A temporary folder for what a client can only open as a file: the library, and listings.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::sync::OnceLock;

use fmag_lang::Source;
use tempfile::{NamedTempFile, TempDir};
use url::Url;

/// It is made on first use, and removed when the server ends.
#[derive(Default)]
pub struct Scratch(OnceLock<TempDir>);

impl Scratch {
    pub fn library_copy(&self, original: &Source) -> io::Result<Url> {
        let name = original.path().with_extension("sl");
        let path = self.folder()?.join(&name);
        if path.exists() {
            uri(&path)
        } else {
            self.write(&name, original.text())
        }
    }

    /// The name of the library file that this is a copy of.
    pub fn library_name(&self, path: &Path) -> Option<String> {
        let name = path.strip_prefix(self.0.get()?.path()).ok()?.to_str()?;
        Some(name.strip_suffix(".sl")?.replace('\\', "/"))
    }

    /// Puts a read-only file in place, whole.
    pub fn write(&self, name: &Path, text: &str) -> io::Result<Url> {
        let folder = self.folder()?;
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        let mut file = NamedTempFile::new_in(folder)?;
        file.write_all(text.as_bytes())?;
        // Windows would refuse to replace or remove a read-only file.
        if cfg!(unix) {
            let mut permissions = file.as_file().metadata()?.permissions();
            permissions.set_readonly(true);
            file.as_file().set_permissions(permissions)?;
        }
        file.persist(&path)?;
        uri(&path)
    }

    /// Work that is still running may hold on to this, so the end cannot wait for its drop.
    pub fn remove(&self) {
        if let Some(folder) = self.0.get() {
            let _ = fs::remove_dir_all(folder.path());
        }
    }

    fn folder(&self) -> io::Result<&Path> {
        if let Some(folder) = self.0.get() {
            return Ok(folder.path());
        }
        // Some clients resolve links before they name a file.
        let parent = match cfg!(unix) {
            true => std::env::temp_dir().canonicalize()?,
            false => std::env::temp_dir(),
        };
        let folder = TempDir::with_prefix_in("fmag-", parent)?;
        Ok(self.0.get_or_init(|| folder).path())
    }
}

fn uri(path: &Path) -> io::Result<Url> {
    Url::from_file_path(path).map_err(|()| io::ErrorKind::InvalidFilename.into())
}
