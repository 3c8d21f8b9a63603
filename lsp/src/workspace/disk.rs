//! Finds source files on the disk, and notices when they change.

use std::collections::HashMap;
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use fmag_lang::Database;
use walkdir::{DirEntry, WalkDir};

/// The most entries that a search looks at, in case a workspace is a whole disk.
const MAX_ENTRIES: usize = 200_000;

/// A search that takes longer is not repeated for every word that is typed.
const QUICK_SEARCH: Duration = Duration::from_millis(50);

/// Such searches take up one part in so many of the time.
const SEARCH_SHARE: u32 = 100;

/// File times are this coarse at worst, so a file this young may change again without a trace.
const TIME_STEP: Duration = Duration::from_secs(2);

/// Which file a path leads to, its length and the time of its last change.
type Stamp = (Identity, u64, SystemTime);

/// How each path looked when it was last read. A missing file has no stamp.
#[derive(Default)]
pub struct Stamps(HashMap<PathBuf, Option<Stamp>>);

impl Stamps {
    pub fn reload_changed(&mut self, db: &mut Database, paths: &[PathBuf]) -> bool {
        let mut is_changed = false;
        for path in paths {
            let stamp = stamp(path);
            if self.0.get(path) == Some(&stamp) {
                continue;
            }
            is_changed |= db.reload(path);
            let is_young = |(_, _, time): &Stamp| time.elapsed().is_ok_and(|age| age < TIME_STEP);
            match stamp.as_ref().is_some_and(is_young) {
                true => self.0.remove(path),
                false => self.0.insert(path.clone(), stamp),
            };
        }
        is_changed
    }
}

#[cfg(unix)]
type Identity = (u64, u64);

#[cfg(not(unix))]
type Identity = PathBuf;

fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = path.metadata().ok()?;
    #[cfg(unix)]
    let identity = (metadata.dev(), metadata.ino());
    #[cfg(not(unix))]
    let identity = path.canonicalize().ok()?;
    Some((identity, metadata.len(), metadata.modified().ok()?))
}

/// The sources that the last search found, and until when they will do while typing.
#[derive(Default)]
pub struct Search(Mutex<Option<(Instant, Vec<PathBuf>)>>);

impl Search {
    pub fn run(&self, folders: &[PathBuf], poll: impl Fn()) -> Vec<PathBuf> {
        let start = Instant::now();
        let found: Vec<_> = sources_in(folders).inspect(|_| poll()).flatten().collect();
        let took = start.elapsed();
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) =
            (took > QUICK_SEARCH).then(|| (start + took * SEARCH_SHARE, found.clone()));
        found
    }

    pub fn recent(&self) -> Option<Vec<PathBuf>> {
        let last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let recent = last.as_ref().filter(|(until, _)| Instant::now() < *until);
        recent.map(|(_, found)| found.clone())
    }
}

/// One step for each entry under the folders, with its path if it is a source file.
fn sources_in(folders: &[PathBuf]) -> impl Iterator<Item = Option<PathBuf>> {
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
            .is_some_and(|it| it.eq_ignore_ascii_case("sl"))
            .then_some(path)
    })
}
