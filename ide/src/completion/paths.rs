//! What an `import` can name.

use std::path::Path;

use super::{Candidate, Kind};
use crate::Context;

/// The library's modules, and the sources and folders in the folder that has been typed.
pub fn importable(context: Context, typed: &str) -> Vec<Candidate> {
    let Context { db, file, .. } = context;
    let folder = typed.rfind('/').map(|slash| &typed[..=slash]);
    let mut candidates = Vec::new();
    if !typed.starts_with(['.', '/']) {
        let modules = fmag_stdlib::MODULES.iter();
        candidates.extend(modules.map(|module| Candidate::new(module.name, Kind::File)));
        for root in file.search_paths(db) {
            candidates.extend(entries(context, root, folder.unwrap_or("")));
        }
    }
    candidates.extend(entries(context, file.folder(db), folder.unwrap_or("./")));
    candidates
}

fn entries(context: Context, root: &Path, folder: &str) -> Vec<Candidate> {
    let (own, path) = (context.file.path(context.db), root.join(folder));
    let entries = context.db.host().list(&path).into_iter();
    let offered = entries
        .filter(|it| !it.name.starts_with('.'))
        .filter_map(|entry| {
            let name = entry.name;
            if entry.is_folder {
                return Some(Candidate::new(format!("{folder}{name}/"), Kind::Folder));
            }
            let is_offered = name.to_ascii_lowercase().ends_with(".sl") && path.join(&name) != own;
            is_offered.then(|| Candidate::new(format!("{folder}{name}"), Kind::File))
        });
    let mut candidates: Vec<_> = offered.collect();
    candidates.sort_by(|a, b| a.label.cmp(&b.label));
    candidates
}
