//! All of the compiler's contact with the file system.

use std::fmt;
use std::fs;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use crate::Code;
use crate::limits::MAX_SOURCE_BYTES;

/// Why a file has no text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Unreadable {
    Missing,
    Forbidden,
    Folder,
    Special,
    TooLong,
    Other(String),
}

impl Unreadable {
    /// The code to report it with, where `usual` is that of all but a limit.
    pub fn code(&self, usual: Code) -> Code {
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

impl From<io::Error> for Unreadable {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::Missing,
            _ => Self::Other(error.to_string()),
        }
    }
}

pub(crate) fn read(path: &Path) -> Result<String, Unreadable> {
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

pub(crate) fn within_limit(text: String) -> Result<String, Unreadable> {
    if text.len() > MAX_SOURCE_BYTES {
        return Err(Unreadable::TooLong);
    }
    Ok(text)
}

/// The absolute path without links, as far as it exists.
pub(crate) fn resolve(path: &Path) -> PathBuf {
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
