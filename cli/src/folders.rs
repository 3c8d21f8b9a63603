//! Folders as arguments.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::{DirEntry, WalkDir};

use crate::form::Form;
use crate::input::is_standard;

/// The paths, with the sources below each folder in its place, in order of name.
pub fn expand(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        match path.is_dir() && !is_standard(path) {
            true => files.extend(sources(path)?),
            false => files.push(path.clone()),
        }
    }
    Ok(files)
}

/// Hidden files and folders are left out, and links to folders are not followed.
fn sources(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_visible = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let (entries, mut files) = (WalkDir::new(folder).sort_by_file_name(), Vec::new());
    for entry in entries.into_iter().filter_entry(is_visible) {
        let entry = entry.with_context(|| format!("cannot read {}", folder.display()))?;
        let path = entry.path();
        if Form::of_name(path) == Some(Form::Source) && path.is_file() {
            files.push(path.strip_prefix(".").unwrap_or(path).to_owned());
        }
    }
    let name = folder.display();
    ensure!(!files.is_empty(), "{name}: the folder has no `.sl` file");
    Ok(files)
}
