//! Where a path leads, and whether a result may go there.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::Result;
use same_file::Handle;

use super::Contents;
use crate::failure::usage;
use crate::form::Form;
use crate::input::is_standard;

/// Whether the output is one of the inputs, under any name.
pub fn is_among(output: &Path, inputs: &[PathBuf]) -> bool {
    let is_output = |input: &PathBuf| {
        regular_file(input, Handle::stdin)
            .is_some_and(|input| Some(input) == regular_file(output, Handle::stdout))
    };
    inputs.iter().any(is_output)
}

/// Keeps a program's extension for that form of program. After `-o *.sl`, the first source would
/// be lost.
pub fn check_name(path: &Path, contents: Contents) -> Result<()> {
    for name in links(path) {
        if let Some(form) = Form::of_name(&name)
            && contents != Contents::Program(form)
        {
            let link = match name == path {
                true => String::new(),
                false => format!(", a link to {}", name.display()),
            };
            return usage(format!(
                "cannot write {}{link}: that is a name for {form}, and the output is not {form}",
                path.display()
            ));
        }
    }
    Ok(())
}

/// Whether writing to one path would replace what was written to the other.
pub fn is_same_place(first: &Path, second: &Path) -> bool {
    let place = |path: &Path| {
        let path = std::path::absolute(behind_links(path)).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    place(first).is_some_and(|first| Some(first) == place(second))
}

/// The identity of a regular file. Opening anything else might block.
fn regular_file(path: &Path, standard: fn() -> io::Result<Handle>) -> Option<Handle> {
    if is_standard(path) {
        let is_regular = |handle: &Handle| handle.as_file().metadata().is_ok_and(|m| m.is_file());
        return standard().ok().filter(is_regular);
    }
    path.is_file().then(|| Handle::from_path(path).ok())?
}

/// The end of a chain of symbolic links, which need not exist. Replacing that keeps the links.
pub fn behind_links(path: &Path) -> PathBuf {
    links(path).last().unwrap_or_default()
}

/// The path, and then what each symbolic link on the way points to.
fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    /// The most that Linux follows.
    const MAX_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS + 1)
}
