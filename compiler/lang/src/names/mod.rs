//! Which items a file can name.

mod import;

use std::path::PathBuf;

use rustc_hash::FxHashMap;

pub use import::Import;
pub(crate) use import::import_targets;
use import::imports;

use crate::file::Origin;
use crate::parse::ItemKind;
use crate::{Db, File, Item};

/// Items by name, in source order. An invalid item is there under the name that it meant.
#[derive(Debug, Default, PartialEq, Eq, salsa::SalsaValue)]
pub(crate) struct Names<'db>(FxHashMap<String, Vec<Item<'db>>>);

impl<'db> Names<'db> {
    fn of(db: &'db dyn Db, items: impl Iterator<Item = Item<'db>>) -> Self {
        let mut names = Self::default();
        for item in items.filter(|item| !item.name(db).is_empty()) {
            names.0.entry(item.name(db).into()).or_default().push(item);
        }
        names
    }

    pub fn get(&self, name: &str) -> &[Item<'db>] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn groups(&self) -> impl Iterator<Item = &[Item<'db>]> {
        self.0.values().map(Vec::as_slice)
    }
}

/// The names of a file: its own, then those of its imports, then the prelude's.
#[derive(Clone, Copy)]
pub struct Scope<'db> {
    pub(crate) own: &'db Names<'db>,
    imported: &'db Imported<'db>,
    pub(crate) prelude: &'db Names<'db>,
    is_library: bool,
    /// For what follows `alias.`: the file that alone counts.
    through: Option<File>,
}

impl<'db> Scope<'db> {
    pub(crate) fn of(db: &'db dyn Db, file: File) -> Self {
        let prelude = prelude_names(db);
        Self {
            own: match file.origin(db) {
                Origin::Prelude => prelude,
                _ => own_names(db, file),
            },
            imported: imported_names(db, file),
            prelude,
            is_library: file.is_library(db),
            through: None,
        }
    }

    /// The items with a name: the file's own, the imported ones and the prelude's. A call goes to
    /// the first group that has a function which fits.
    pub fn lookup(self, name: &str) -> [&'db [Item<'db>]; 3] {
        if self.through.is_some() {
            let is_hidden = self.is_library && is_private(name);
            return [if is_hidden { &[] } else { self.own.get(name) }, &[], &[]];
        }
        let prelude = if self.is_library || !is_private(name) {
            self.prelude.get(name)
        } else {
            &[]
        };
        [self.own.get(name), self.imported.names.get(name), prelude]
    }

    /// Every name, in no particular order. One that several groups have comes several times.
    pub fn names(self) -> impl Iterator<Item = &'db str> {
        let keys = |names: &'db Names<'db>| names.0.keys().map(String::as_str);
        let prelude = keys(self.prelude).filter(move |name| self.is_library || !is_private(name));
        let is_whole = self.through.is_none();
        let others = keys(&self.imported.names).chain(prelude);
        let own = keys(self.own).filter(move |name| is_whole || !self.lookup(name)[0].is_empty());
        own.chain(others.take_while(move |_| is_whole))
    }

    /// The names that imports have been given with `as`, in no particular order.
    #[doc(hidden)]
    pub fn aliases(self) -> impl Iterator<Item = &'db str> {
        self.imported.aliases.keys().map(String::as_str)
    }

    /// The import that has been given a name.
    pub(crate) fn import_named(self, alias: &str) -> Option<Item<'db>> {
        Some(self.imported.aliases.get(alias)?.0)
    }

    /// What can follow `alias.`, unless there is no such import or it has an error.
    #[doc(hidden)]
    pub fn module(self, db: &'db dyn Db, alias: &str) -> Option<Self> {
        let file = self.imported.aliases.get(alias)?.1?;
        Some(Self {
            own: own_names(db, file),
            is_library: file.is_library(db),
            through: Some(file),
            ..self
        })
    }

    /// The items of a kind with a name, from the nearest place that has any.
    pub(crate) fn find(self, db: &'db dyn Db, name: &str, kind: ItemKind) -> Option<Found<'db>> {
        let mut groups = self.lookup(name).into_iter();
        groups.find_map(|group| {
            let mut items = group.iter().copied().filter(|it| it.declares(db) == kind);
            let item = items.next()?;
            let rival = items.find(|&it| are_rivals(db, item, it));
            Some(Found { item, rival })
        })
    }

    /// Whether an import failed, so that an unknown name may be no fault of its own.
    pub(crate) fn is_incomplete(self) -> bool {
        self.imported.is_incomplete && self.through.is_none()
    }
}

/// What a name leads to.
pub(crate) struct Found<'db> {
    pub item: Item<'db>,
    /// Another import's item with as good a claim.
    pub rival: Option<Item<'db>>,
}

/// Whether neither of two imported items wins. The user's files come before the library's, so that
/// the library can grow.
pub(crate) fn are_rivals(db: &dyn Db, a: Item, b: Item) -> bool {
    let (a, b) = (a.file(db), b.file(db));
    a != b && a.is_library(db) == b.is_library(db)
}

impl File {
    /// The imports, in source order.
    pub fn imports(self, db: &dyn Db) -> &[Import<'_>] {
        import::imports(db, self)
    }

    /// This file, and then each that it imports, directly or not, outside the library.
    pub fn with_imports(self, db: &dyn Db) -> Vec<File> {
        import::reachable_files(db, self)
    }

    /// Each path that decides what this file imports, directly or not, for a tool to watch and
    /// [reload](crate::Database::reload). Some may lead to no file.
    pub fn import_paths(self, db: &dyn Db) -> Vec<PathBuf> {
        import::import_paths(db, self)
    }

    /// The functions and constants that code in this file can name.
    pub fn scope(self, db: &dyn Db) -> Scope<'_> {
        Scope::of(db, self)
    }
}

fn is_private(library_name: &str) -> bool {
    library_name.starts_with('_')
}

#[salsa::tracked]
pub(crate) fn own_names<'db>(db: &'db dyn Db, file: File) -> Names<'db> {
    Names::of(db, file.items(db).iter().copied())
}

#[salsa::tracked]
pub(crate) fn prelude_names<'db>(db: &'db dyn Db) -> Names<'db> {
    let modules = fmag_stdlib::PRELUDE.iter();
    let files = modules.filter_map(|module| db.library_file(module.name));
    Names::of(db, files.flat_map(|file| file.items(db)).copied())
}

#[derive(Debug, PartialEq, Eq, salsa::SalsaValue)]
struct Imported<'db> {
    names: Names<'db>,
    aliases: FxHashMap<String, (Item<'db>, Option<File>)>,
    is_incomplete: bool,
}

#[salsa::tracked]
fn imported_names<'db>(db: &'db dyn Db, file: File) -> Imported<'db> {
    let imports = imports(db, file);
    let plain = imports.iter().filter(|it| it.alias(db).is_none());
    let mut files: Vec<_> = plain
        .clone()
        .filter(|it| !it.is_repeated)
        .filter_map(Import::file)
        .collect();
    files.sort_by_key(|it| it.is_library(db));
    let items = files.into_iter().flat_map(|it| it.items(db));
    let named = |it: &Import<'db>| Some((it.alias(db)?.text.to_string(), (it.item(), it.file())));
    let is_offered = |item: &Item| !(item.file(db).is_library(db) && is_private(item.name(db)));
    Imported {
        names: Names::of(db, items.copied().filter(is_offered)),
        aliases: imports.iter().rev().filter_map(named).collect(),
        is_incomplete: plain
            .clone()
            .any(|import| import.file().is_none_or(|it| it.excess_item(db).is_some())),
    }
}

/// The library module that offers a name.
pub(crate) fn module_with(db: &dyn Db, name: &str) -> Option<&'static str> {
    let offers = |file| !own_names(db, file).get(name).is_empty();
    let mut modules = fmag_stdlib::MODULES.iter().map(|module| module.name);
    modules.find(|module| !is_private(name) && db.library_file(module).is_some_and(offers))
}

/// An item that a file cannot see, but one of its imports can.
pub(crate) fn import_of_import_with<'db>(
    db: &'db dyn Db,
    file: File,
    name: &str,
) -> Option<Item<'db>> {
    let mut files = imports(db, file).iter().filter_map(Import::file);
    files.find_map(|it| imported_names(db, it).names.get(name).first().copied())
}

/// Whether an item counts only where nothing of the user's imports fits, even componentwise. The
/// library's first functions of vectors are exempt, since programs rely on their exact fit winning,
/// unless the call gives one of the optional arguments that came later.
pub(crate) fn gives_way(db: &dyn Db, item: Item, gives_options: bool) -> bool {
    const EXEMPT: &[&str] = &[
        "fbm",
        "gradient_noise",
        "hash",
        "hash2",
        "hash3",
        "hsv_to_rgb",
        "luminance",
        "rgb_to_hsv",
        "rotate",
        "sd_box",
        "sd_capsule",
        "sd_circle",
        "sd_cylinder",
        "sd_plane",
        "sd_round_box",
        "sd_sphere",
        "sd_torus",
        "value_noise",
    ];
    item.file(db).is_library(db) && (gives_options || !EXEMPT.contains(&item.name(db)))
}
