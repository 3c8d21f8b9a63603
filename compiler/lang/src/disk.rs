//! The host that is the file system.
#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "this is the one place for them"
)]

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::host::{Entry, Host, Unreadable, normalize};
use crate::limits::MAX_SOURCE_BYTES;

/// The most entries of a folder that are listed.
const MAX_ENTRIES: usize = 10_000;

pub(crate) struct Disk;

impl From<io::Error> for Unreadable {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::Missing,
            _ => Self::Other(error.to_string()),
        }
    }
}

impl Host for Disk {
    fn read(&self, path: &Path) -> Result<String, Unreadable> {
        // Opening a pipe blocks, so the kind is checked first.
        let metadata = fs::metadata(path)?;
        if metadata.is_dir() {
            return Err(Unreadable::Folder);
        }
        if !metadata.is_file() {
            return Err(Unreadable::Special);
        }
        // The stated length cannot be trusted: the file may be growing.
        let mut bytes = Vec::new();
        let most = MAX_SOURCE_BYTES as u64 + 1;
        fs::File::open(path)?.take(most).read_to_end(&mut bytes)?;
        if bytes.len() > MAX_SOURCE_BYTES {
            return Err(Unreadable::TooLong);
        }
        fmag_bytecode::text::decode(&bytes).map_err(|error| Unreadable::Other(error.to_string()))
    }

    fn list(&self, folder: &Path) -> Vec<Entry> {
        let entry = |it: fs::DirEntry| {
            Some(Entry::new(
                it.file_name().into_string().ok()?,
                it.path().is_dir(),
            ))
        };
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries.take(MAX_ENTRIES).filter_map(entry).collect()
    }

    /// The absolute path without links, as far as it exists.
    fn resolve(&self, path: &Path) -> PathBuf {
        let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let through = |ancestor: &Path| {
            let mut resolved = fs::canonicalize(ancestor).ok()?;
            resolved.extend(absolute.strip_prefix(ancestor).ok()?);
            Some(resolved)
        };
        // A path may have any length, but the system resolves only short ones.
        let resolved = absolute.ancestors().take(64).find_map(through);
        normalize(resolved.as_deref().unwrap_or(&absolute))
    }
}
