//! Finds source files on the disk, and notices when they change.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use fmag_lang::{Database, File};
use walkdir::{DirEntry, WalkDir};

/// The most entries that a search looks at, in case a workspace is a whole disk.
const MAX_ENTRIES: usize = 200_000;

/// File times are this coarse at worst, so a file this young may change again without a trace.
const TIME_STEP: Duration = Duration::from_secs(2);

/// The length and the time of the last change, or nothing for a file that is missing.
type Stamp = Option<(u64, SystemTime)>;

/// How each file looked when it was last read.
#[derive(Default)]
pub struct Stamps(HashMap<File, Stamp>);

impl Stamps {
    pub fn reload_changed(&mut self, db: &mut Database) -> bool {
        let before = std::mem::take(&mut self.0);
        let mut is_changed = false;
        for file in db.disk_files() {
            let path = file.path(db).to_owned();
            let stamp = stamp(&path);
            if before.get(&file) != Some(&stamp) {
                is_changed |= db.reload(path);
            }
            if !stamp.is_some_and(|(_, time)| time.elapsed().is_ok_and(|age| age < TIME_STEP)) {
                self.0.insert(file, stamp);
            }
        }
        is_changed
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

/// One step for each entry under the folders, with its path if it is a source file.
pub fn sources_in(folders: &[PathBuf]) -> impl Iterator<Item = Option<PathBuf>> {
    let is_searched = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "target" || name == "node_modules")
    };
    let walks = folders
        .iter()
        .flat_map(move |folder| WalkDir::new(folder).into_iter().filter_entry(is_searched));
    let paths = walks.flatten().take(MAX_ENTRIES).map(DirEntry::into_path);
    paths.map(|path| {
        path.extension()
            .is_some_and(|it| it == "sl")
            .then_some(path)
    })
}
