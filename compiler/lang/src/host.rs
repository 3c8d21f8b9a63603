//! What the compiler needs of the world. It does no input or output of its own.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::path::{Component, Path, PathBuf};

use crate::Code;
use crate::limits::MAX_SOURCE_BYTES;

/// Where the files come from that have not been given a text.
pub trait Host: Send + Sync + RefUnwindSafe {
    /// The text of a file.
    fn read(&self, path: &Path) -> Result<String, Unreadable>;

    /// What a folder holds, in any order. A host may leave off the end of a huge one.
    fn list(&self, folder: &Path) -> Vec<Entry>;

    /// The one spelling of all the paths that lead to a file.
    fn resolve(&self, path: &Path) -> PathBuf {
        normalize(path)
    }
}

/// A file or a folder in a folder.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// The last part of its path.
    pub name: String,
    /// Whether it is a folder.
    pub is_folder: bool,
}

impl Entry {
    /// An entry for [`Host::list`].
    pub fn new(name: String, is_folder: bool) -> Self {
        Self { name, is_folder }
    }
}

/// The host that has no files.
pub(crate) struct NoFiles;

impl Host for NoFiles {
    fn read(&self, _: &Path) -> Result<String, Unreadable> {
        Err(Unreadable::Forbidden)
    }

    fn list(&self, _: &Path) -> Vec<Entry> {
        Vec::new()
    }
}

/// Why a file has no text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each has its message")]
pub enum Unreadable {
    Missing,
    Forbidden,
    Folder,
    Special,
    TooLong,
    Other(String),
}

impl Unreadable {
    /// The code to report it with, where `usual` is that of all but a limit.
    pub(crate) fn code(&self, usual: Code) -> Code {
        if *self == Self::TooLong {
            Code::Limit
        } else {
            usual
        }
    }
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing => f.write_str("there is no such file"),
            Self::Forbidden => f.write_str("file access is forbidden here"),
            Self::Folder => f.write_str("it is a folder"),
            Self::Special => f.write_str("it is a device or a pipe, not a regular file"),
            Self::TooLong => {
                let mebibytes = MAX_SOURCE_BYTES >> 20;
                write!(f, "it is over the source size limit of {mebibytes} MiB")
            }
            Self::Other(cause) => f.write_str(cause),
        }
    }
}

pub(crate) fn within_limit(text: String) -> Result<String, Unreadable> {
    if text.len() > MAX_SOURCE_BYTES {
        return Err(Unreadable::TooLong);
    }
    Ok(text)
}

/// The path without `.` and `folder/..`, by its spelling alone.
pub(crate) fn normalize(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for component in path.components() {
        match (component, tidy.components().next_back()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => drop(tidy.pop()),
            _ => tidy.push(component),
        }
    }
    tidy
}

pub(crate) fn folder(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}
