//! What an `import` can name.

use super::{Candidate, Kind};
use crate::Context;

/// The library's modules, and the sources and folders in the folder that has been typed.
pub fn importable(context: Context, typed: &str) -> Vec<Candidate> {
    let folder = typed.rfind('/').map_or("./", |slash| &typed[..=slash]);
    let own = context.file.path(context.db);
    let path = context.file.folder(context.db).join(folder);
    let entries = context.db.host().list(&path).into_iter();
    let nearby = entries
        .filter(|it| !it.name.starts_with('.'))
        .filter_map(|entry| {
            let name = entry.name;
            if entry.is_folder {
                return Some(Candidate::new(format!("{folder}{name}/"), Kind::Folder));
            }
            let is_offered = name.ends_with(".sl") && path.join(&name) != own;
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
