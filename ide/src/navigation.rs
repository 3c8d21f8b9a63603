//! Definitions and references.

use fmag_lang::{Database, File, Item, Location, Span};

use crate::Context;
use crate::names::{Access, Definition, mentions, name_at};

pub fn definition(context: Context, offset: usize) -> Option<Location> {
    let db = context.db;
    let mut imports = context.file.imports(db).iter();
    match imports.find(|import| import.item().span(db).touches(offset)) {
        Some(import) => {
            let file = import.target().filter(|file| file.is_readable(db))?;
            Some(file.source(db).locate(Span::at(0)))
        }
        None => name_at(context, offset)?.definition.location(db),
    }
}

/// Each mention of what is at the cursor. Only a name that other items can see needs `files`.
pub fn references(
    context: Context,
    offset: usize,
    files: impl FnOnce() -> Vec<File>,
) -> Option<Vec<(Location, Access)>> {
    let definition = name_at(context, offset)?.definition;
    let items = match definition.only_item(context.db) {
        Some(item) => vec![item],
        None => {
            let mut files = files();
            if !files.contains(&context.file) {
                files.push(context.file);
            }
            items_of(context.db, &files)
        }
    };
    Some(occurrences(context.db, definition, &items))
}

pub fn items_of<'db>(db: &'db Database, files: &[File]) -> Vec<Item<'db>> {
    files
        .iter()
        .flat_map(|file| file.items(db))
        .copied()
        .collect()
}

pub fn occurrences<'db>(
    db: &'db Database,
    definition: Definition<'db>,
    items: &[Item<'db>],
) -> Vec<(Location, Access)> {
    let may_mention = |item: &&Item<'db>| match definition {
        Definition::Item(wanted) => {
            let semantics = item.meaning(db);
            // A call that does not fit is a mention, but no use.
            **item == wanted
                || !semantics.is_sound()
                || !semantics.mentions().is_empty()
                || semantics.used_items().any(|used| used == wanted)
        }
        Definition::Local(owner, _) => **item == owner || !item.meaning(db).mentions().is_empty(),
        Definition::Intrinsic(_) => true,
    };
    let in_item = |&item: &Item<'db>| {
        let source = item.file(db).source(db);
        let found = mentions(db, item)
            .into_iter()
            .filter(move |mention| mention.definition == definition);
        found.map(|mention| (source.locate(mention.span), mention.access))
    };
    items.iter().filter(may_mention).flat_map(in_item).collect()
}
