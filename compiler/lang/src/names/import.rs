//! Imports. One that closes a cycle or leads too deep is refused, so the rest form a shallow
//! acyclic graph, and a query on one file can safely ask about the files that it imports.

use std::path::{Component, Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::host::Unreadable;
use crate::item::Place;
use crate::limits::MAX_IMPORT_DEPTH;
use crate::parse::{Declaration, ItemKind, Name};
use crate::{Code, Db, Diagnostic, File, Item, graph, spelling, wording};

/// An `import` and what it leads to.
#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct Import<'db> {
    item: Item<'db>,
    target: Option<File>,
    pub(crate) error: Option<Diagnostic<Place<'db>>>,
    /// Whether an earlier import leads to the same file, under the same name.
    pub(crate) is_repeated: bool,
}

impl<'db> Import<'db> {
    /// The `import` item.
    pub fn item(&self) -> Item<'db> {
        self.item
    }

    /// The path as it is written, without its quotes.
    pub fn path(&self, db: &'db dyn Db) -> &'db str {
        written_path(db, self.item).map_or("", |path| &path.text)
    }

    /// The name after `as`.
    #[doc(hidden)]
    pub fn alias(&self, db: &'db dyn Db) -> Option<&'db Name> {
        alias(db, self.item)
    }

    /// The imported file, unless the import has an error.
    pub fn file(&self) -> Option<File> {
        self.target.filter(|_| self.error.is_none())
    }

    /// The file that the path names, even if it is missing or closes a cycle.
    pub fn target(&self) -> Option<File> {
        self.target
    }
}

#[salsa::tracked(returns(deref))]
pub(crate) fn imports<'db>(db: &'db dyn Db, file: File) -> Vec<Import<'db>> {
    let mut imports = written_imports(db, file).to_vec();
    let mut depths = FxHashMap::default();
    for import in &mut imports {
        if let Some(target) = import.file()
            && let Some(path) = written_path(db, import.item)
        {
            let place = import.item.place(path.tokens);
            let fault = measure(db, file, target, &mut depths).err();
            import.error = fault.map(|fault| fault.describe(db, place));
        }
    }
    imports
}

pub(crate) fn reachable_files(db: &dyn Db, root: File) -> Vec<File> {
    let imported = |file| imports(db, file).iter().rev().filter_map(Import::file);
    let mut files = graph::walk([root], imported).order;
    files.retain(|&file| file == root || !file.is_library(db));
    files.reverse();
    files
}

pub(crate) fn import_paths(db: &dyn Db, root: File) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    graph::walk([root], |file| {
        let is_on_disk = |it: &&Import| it.target.is_some_and(|it| !it.is_library(db));
        let on_disk = written_imports(db, file).iter().filter(is_on_disk);
        for import in on_disk.clone() {
            let written = import.path(db);
            let guess = extended(written).filter(|_| import.error.is_some());
            let tried = guess.as_deref().into_iter().chain([written]);
            paths.extend(tried.flat_map(|path| places(db, file, path)));
        }
        on_disk.filter_map(Import::target)
    });
    paths
}

/// What a path without the extension may have been meant to be.
fn extended(path: &str) -> Option<String> {
    (!path.ends_with(".sl")).then(|| format!("{path}.sl"))
}

fn alias<'db>(db: &'db dyn Db, item: Item<'db>) -> Option<&'db Name> {
    match &item.syntax(db).declaration {
        Declaration::Import { alias, .. } => alias.as_ref(),
        _ => None,
    }
}

fn written_path<'db>(db: &'db dyn Db, item: Item<'db>) -> Option<&'db Name> {
    match &item.syntax(db).declaration {
        Declaration::Import { path, .. } if !path.tokens.is_empty() => Some(path),
        _ => None,
    }
}

#[salsa::tracked(returns(deref))]
fn written_imports<'db>(db: &'db dyn Db, file: File) -> Vec<Import<'db>> {
    let mut seen = FxHashSet::default();
    let items = file.items(db).iter().copied();
    items
        .filter(|item| item.declares(db) == ItemKind::Import)
        .map(|item| {
            let path = written_path(db, item);
            let target = path.and_then(|path| find(db, file, &path.text));
            Import {
                item,
                target,
                error: path.and_then(|path| unreadable(db, item, path, target)),
                is_repeated: target
                    .is_some_and(|it| !seen.insert((it, alias(db, item).map(|it| &it.text)))),
            }
        })
        .collect()
}

fn find(db: &dyn Db, importer: File, path: &str) -> Option<File> {
    if path.starts_with("std/") {
        let is_module = fmag_stdlib::MODULES.iter().any(|it| it.name == path);
        return db.library_file(path).filter(|_| is_module);
    }
    let mut files = places(db, importer, path).map(|it| db.imported_file(&it));
    let nearest = files.next()?;
    let exists = |&file: &File| *read_error(db, file) != Some(Unreadable::Missing);
    Some(
        [nearest]
            .into_iter()
            .chain(files)
            .find(exists)
            .unwrap_or(nearest),
    )
}

/// Where an import is looked for, in order.
fn places<'a>(db: &'a dyn Db, importer: File, path: &'a str) -> impl Iterator<Item = PathBuf> {
    roots(db, importer, path).map(move |folder| folder.join(path))
}

/// The folders that a path may start from.
fn roots<'a>(db: &'a dyn Db, importer: File, path: &str) -> impl Iterator<Item = &'a Path> {
    let is_bare = matches!(
        Path::new(path).components().next(),
        Some(Component::Normal(_))
    );
    let others = importer.search_paths(db).iter().filter(move |_| is_bare);
    [importer.folder(db)]
        .into_iter()
        .chain(others.map(PathBuf::as_path))
}

/// The path with the closest name that is there in place of each that is not.
fn respelt(db: &dyn Db, root: &Path, path: &str) -> Option<String> {
    /// Each part costs a listing.
    const MOST_PARTS: usize = 16;
    let parts = Vec::from_iter(path.strip_suffix(".sl").unwrap_or(path).split('/'));
    let mut meant = String::new();
    for (index, &part) in parts.iter().enumerate().take(MOST_PARTS) {
        let is_folder = index + 1 < parts.len();
        let entries = db.list(&Path::new(".").join(root).join(&meant));
        let fitting = entries.iter().filter(|it| it.is_folder == is_folder);
        let names = fitting.filter_map(|it| match is_folder {
            true => Some(it.name.as_str()),
            false => it.name.strip_suffix(".sl"),
        });
        let is_there = matches!(part, "" | "." | "..") || names.clone().any(|it| it == part);
        meant += if is_there {
            part
        } else {
            spelling::closest(part, names)?
        };
        if !is_folder {
            return Some(meant + ".sl");
        }
        meant.push('/');
    }
    None
}

/// The files that a file's imports name, whether or not they can be imported.
pub(crate) fn import_targets(db: &dyn Db, file: File) -> Vec<File> {
    written_imports(db, file)
        .iter()
        .filter_map(Import::target)
        .collect()
}

#[salsa::tracked]
fn read_error(db: &dyn Db, file: File) -> Option<Unreadable> {
    file.contents(db).error.clone()
}

fn unreadable<'db>(
    db: &'db dyn Db,
    item: Item<'db>,
    path: &Name,
    target: Option<File>,
) -> Option<Diagnostic<Place<'db>>> {
    let (text, place) = (path.text.as_str(), item.place(path.tokens));
    let modules = || fmag_stdlib::MODULES.iter().map(|module| module.name);
    let in_library = format!(
        "std/{}",
        text.trim_start_matches("std/").trim_end_matches(".sl")
    );
    let mut meant = modules()
        .find(|&name| name == in_library)
        .map(str::to_owned);
    let error = match target {
        None => {
            meant = meant.or_else(|| spelling::closest(text, modules()).map(str::to_owned));
            let message = format!("the library has no module `{text}`");
            let names = wording::list(modules().map(|name| format!("`{name}`")));
            Diagnostic::new(Code::Import, place, message)
                .label("unknown module")
                .note(format!(
                    "the modules are {names}; the prelude needs no import"
                ))
        }
        Some(target) => {
            let cause = read_error(db, target).as_ref()?;
            let exists = |path: &String| {
                find(db, item.file(db), path).is_some_and(|it| read_error(db, it).is_none())
            };
            let importer = item.file(db);
            let closest = || {
                let roots = roots(db, importer, text).filter(|_| *cause == Unreadable::Missing);
                let mut guesses = roots.filter_map(|root| respelt(db, root, text));
                guesses.find(|it| exists(it) && find(db, importer, it) != Some(importer))
            };
            meant = extended(text).filter(exists).or(meant).or_else(closest);
            let code = cause.code(Code::Import);
            Diagnostic::new(code, place, format!("cannot import `{text}`: {cause}"))
                .label(format!("this is `{}`", target.path(db).display()))
        }
    };
    Some(match meant {
        Some(meant) => {
            let quoted = format!("\"{meant}\"");
            error.fix(format!("import `{quoted}`"), [(place, &*quoted)])
        }
        None => error,
    })
}

enum Fault {
    Cycle(Vec<File>),
    TooDeep,
}

/// Follows the imports from `start`. `depths` has the longest chain from each file that is done.
fn measure(
    db: &dyn Db,
    importer: File,
    start: File,
    depths: &mut FxHashMap<File, usize>,
) -> Result<(), Fault> {
    let targets = |file| written_imports(db, file).iter().filter_map(Import::file);
    let mut path: Vec<(File, _)> = Vec::new();
    let mut next = Some(start);
    loop {
        match next {
            Some(file) if file == importer => {
                let between = path.iter().map(|&(file, _)| file);
                return Err(Fault::Cycle(
                    [importer].into_iter().chain(between).collect(),
                ));
            }
            Some(file) if path.len() + depths.get(&file).unwrap_or(&1) > MAX_IMPORT_DEPTH => {
                return Err(Fault::TooDeep);
            }
            // A cycle that leaves the importer out is reported in its own files.
            Some(file) if depths.contains_key(&file) || path.iter().any(|it| it.0 == file) => {}
            Some(file) => path.push((file, targets(file))),
            None => {
                if let Some((done, _)) = path.pop() {
                    let below = targets(done)
                        .filter_map(|it| depths.get(&it).copied())
                        .max();
                    depths.insert(done, below.unwrap_or(0) + 1);
                }
            }
        }
        match path.last_mut() {
            Some((_, rest)) => next = rest.next(),
            None => return Ok(()),
        }
    }
}

impl Fault {
    fn describe<'db>(self, db: &dyn Db, place: Place<'db>) -> Diagnostic<Place<'db>> {
        match self {
            Self::Cycle(files) => {
                let name = |file: &File| file.path(db).file_name().unwrap_or_default().display();
                let names = files
                    .iter()
                    .chain(&files[..1])
                    .map(|it| name(it).to_string());
                let cycle = names.collect::<Vec<_>>().join(" -> ");
                Diagnostic::new(Code::ImportCycle, place, format!("import cycle: {cycle}"))
                    .label("this leads back to the importing file")
                    .hint("move what the files share into a file of its own")
            }
            Self::TooDeep => {
                let message = format!("imports are nested past the limit of {MAX_IMPORT_DEPTH}");
                Diagnostic::new(Code::Limit, place, message)
                    .label("the chain of imports starts here")
                    .hint("import the files side by side, not each from the one before")
            }
        }
    }
}
