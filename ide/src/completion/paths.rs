//! What an `import` can name.

use std::fs;

use super::{Candidate, Kind};
use crate::Context;

/// The most entries of a folder that are looked at.
const MAX_ENTRIES: usize = 10_000;

/// The library's modules, and the sources and folders in the folder that has been typed.
pub fn importable(context: Context, typed: &str) -> Vec<Candidate> {
    let folder = typed.rfind('/').map_or("./", |slash| &typed[..=slash]);
    let own = context.file.path(context.db);
    let entries = fs::read_dir(context.file.folder(context.db).join(folder))
        .into_iter()
        .flatten();
    let nearby = entries.flatten().take(MAX_ENTRIES).filter_map(|entry| {
        let name = entry
            .file_name()
            .into_string()
            .ok()
            .filter(|name| !name.starts_with('.'))?;
        if entry.path().is_dir() {
            return Some(Candidate::new(format!("{folder}{name}/"), Kind::Folder));
        }
        let is_offered = name.ends_with(".sl") && entry.path() != own;
        is_offered.then(|| Candidate::new(format!("{folder}{name}"), Kind::File))
    });
    let mut candidates: Vec<_> = nearby.collect();
    candidates.sort_by(|a, b| a.label.cmp(&b.label));
    if !typed.starts_with(['.', '/']) {
        let modules = fmag_stdlib::MODULES.iter();
        candidates.splice(
            ..0,
            modules.map(|module| Candidate::new(module.name, Kind::File)),
        );
    }
    candidates
}
