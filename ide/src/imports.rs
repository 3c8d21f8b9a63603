//! Names that an import would bring in, and imports that follow their files.

use std::path::{Component, Path, PathBuf};

use fmag_lang::internal::preamble::add_import;
use fmag_lang::internal::syntax::{Declaration, ItemKind};
use fmag_lang::{Code, Database, Db, Diagnostic, Edit, File, Hint, Import, Item};

use crate::Context;

/// The most files that are offered for one unknown name.
const MOST_FIXES: usize = 8;

/// An item that the file cannot name yet.
pub(crate) struct Offer<'db> {
    pub item: Item<'db>,
    /// What to import.
    pub path: String,
}

impl Offer<'_> {
    pub fn edit(&self, context: Context) -> Edit {
        add_import(context.source(), &self.path)
    }
}

/// The items with a name that `fits`, in the library's modules and then in `files`, nearest first.
pub(crate) fn offers<'db>(
    Context { db, file, .. }: Context<'db>,
    files: &[File],
    fits: impl Fn(&str) -> bool,
) -> Vec<Offer<'db>> {
    let modules = fmag_stdlib::MODULES.iter();
    let modules = modules.filter_map(|it| Some((db.library_file(it.name)?, it.name.to_owned())));
    let spelled = |&other: &File| Some((other, spelling(file.folder(db), other.path(db))?));
    let mut nearby: Vec<_> = files.iter().filter_map(spelled).collect();
    nearby.sort_by_key(|(_, path)| (path.matches("../").count(), path.matches('/').count()));

    let is_offered = |item: &&Item| {
        let name = item.name(db);
        let is_private = name.is_empty() || name.starts_with('_') || name == "main";
        item.declares(db) != ItemKind::Invalid && !is_private && fits(name) && !item.is_test(db)
    };
    let mut offers = Vec::new();
    for (other, path) in modules.chain(nearby) {
        let mut items = other.items(db).iter().filter(is_offered).peekable();
        let is_imported = || file.imports(db).iter().any(|it| it.target() == Some(other));
        // Importing what imports this file would close a cycle.
        if items.peek().is_some() && !is_imported() && !other.with_imports(db).contains(&file) {
            offers.extend(items.map(|&item| Offer {
                item,
                path: path.clone(),
            }));
        }
    }
    offers
}

/// For an unknown name, a fix for each of the project's files that has it. The compiler knows
/// only of the library.
pub fn fixes(context: Context, error: &Diagnostic, files: impl FnOnce() -> Vec<File>) -> Vec<Hint> {
    if !is_about_unknown_name(error.code) {
        return Vec::new();
    }
    let name = error.primary.location.text();
    let mut offers = offers(context, &files(), |it| it == name);
    offers.retain(|offer| !offer.item.file(context.db).is_library(context.db));
    offers.dedup_by(|a, b| a.path == b.path);
    let fix = |offer: &Offer| Hint {
        message: format!("add `import \"{}\";`", offer.path),
        edits: vec![offer.edit(context)],
    };
    offers.iter().take(MOST_FIXES).map(fix).collect()
}

pub fn is_about_unknown_name(code: Code) -> bool {
    matches!(
        code,
        Code::UnknownName | Code::UnknownFunction | Code::UnknownType
    )
}

/// The edits that keep each import of `files` true when files or folders move from one path to
/// another. They are for the texts at their old places.
pub fn after_moves(db: &Database, files: &[File], moves: &[(PathBuf, PathBuf)]) -> Vec<Edit> {
    let moved = |path: &Path| {
        let inside = |(old, new): &(PathBuf, PathBuf)| {
            Some(new.iter().chain(path.strip_prefix(old).ok()?).collect())
        };
        moves
            .iter()
            .find_map(inside)
            .unwrap_or_else(|| path.to_owned())
    };
    let edit = |file: File, import: &Import| {
        let Declaration::Import { path, .. } = &import.item().syntax(db).declaration else {
            return None;
        };
        let target = import
            .target()
            .filter(|it| !it.is_library(db) && it.is_readable(db))?;
        let (written, folder) = (import.path(db), file.folder(db));
        // A link that the import names moves by its own name, not by that of its file.
        let named = joined(folder, written);
        let is_beside = db.file(&named) == target;
        let old = if is_beside { &named } else { target.path(db) };
        let new = moved(old);
        let new_folder = moved(&folder.join(file.path(db).file_name()?));
        let new_folder = new_folder.parent()?;
        let is_kept = if is_beside {
            joined(new_folder, written) == new
        } else {
            new == old
        };
        // What was found through an import path stays so, if it can.
        let mut roots = file.search_paths(db).iter().filter(|_| !is_beside);
        let bare =
            roots.find_map(|root| Some(spelling(root, &new)?.strip_prefix("./")?.to_owned()));
        let text = bare
            .or_else(|| spelling(new_folder, &new))
            .filter(|_| !is_kept)?;
        Some(Edit {
            location: import.item().locate(db, path.tokens),
            replacement: format!("\"{text}\""),
        })
    };
    let in_file = |&file: &File| file.imports(db).iter().filter_map(move |it| edit(file, it));
    files.iter().flat_map(in_file).collect()
}

/// Where a path leads from a folder, by its spelling alone.
fn joined(folder: &Path, path: &str) -> PathBuf {
    let mut joined = folder.to_owned();
    for component in Path::new(path).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(joined.pop()),
            _ => joined.push(component),
        }
    }
    joined
}

/// How an import in `folder` spells the way to a file, if a string can hold it.
fn spelling(folder: &Path, file: &Path) -> Option<String> {
    let relative = pathdiff::diff_paths(file, folder).filter(|it| it.is_relative())?;
    let parts: Option<Vec<_>> = relative.iter().map(|part| part.to_str()).collect();
    let path = parts?.join("/");
    let start = if path.starts_with("../") { "" } else { "./" };
    (!path.contains(['"', '\n', '\r'])).then(|| format!("{start}{path}"))
}
