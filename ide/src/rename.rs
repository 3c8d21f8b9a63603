//! Rename. It is tried on a copy first, and refused if any name would then mean something else,
//! or if an error hides what one means now.

use std::collections::HashSet;
use std::path::PathBuf;

use fmag_lang::internal::syntax::{ItemKind, LocalId, TokenKind as T, tokenize};
use fmag_lang::internal::{Database, File, Intrinsic, Item, Location, Span, Type};
use salsa::Database as _;

use crate::diagnostics::{Depth, diagnostics};
use crate::names::{Access, Definition, Mention, mentions, name_at};
use crate::navigation::{items_of, occurrences};
use crate::{Context, scratch};

/// The name that would be renamed.
pub fn prepare(context: Context, offset: usize) -> Result<Span, String> {
    Ok(renamable(context, offset)?.0.span)
}

/// The places to put the new name in.
pub fn rename(
    context: Context,
    offset: usize,
    name: &str,
    files: impl FnOnce() -> Vec<File>,
) -> Result<Vec<Location>, String> {
    let db = context.db;
    let (
        Mention {
            definition, span, ..
        },
        home,
    ) = renamable(context, offset)?;
    let is_word = tokenize(name).map(|token| token.kind).eq([T::Name]);
    if !is_word || !name.is_ascii() || Type::named(name).is_some() {
        return Err(format!("`{name}` cannot be a name"));
    }
    let old = context.text(span);
    if matches!(definition, Definition::Item(it) if it.declares(db) == ItemKind::Constant)
        && let Some(set) = [old, name]
            .into_iter()
            .find(|it| home.definition_of(db, it).is_some())
    {
        return Err(format!(
            "fmag.toml sets `{set}`, so this would change the constant's value: take it out there first"
        ));
    }
    let mut affected = vec![home];
    let only = definition.only_item(db);
    if only.is_none() {
        // A field can be reached through a value that an import of an import made.
        let is_field = matches!(definition, Definition::Local(item, _) if item.is_struct(db));
        let sees_it = |file: &File| {
            file.imports(db).iter().any(|it| it.target() == Some(home))
                || is_field && file.with_imports(db).contains(&home)
        };
        affected.extend(files().into_iter().filter(|it| *it != home && sees_it(it)));
    }
    let items = only.map_or_else(|| items_of(db, &affected), |item| vec![item]);
    if let Some(place) = items
        .iter()
        .find_map(|&item| doubtful_use(db, item, definition, old))
    {
        return Err(format!(
            "an error hides what `{old}` means at {place}: mend that first"
        ));
    }
    let places = occurrences(db, definition, &items);
    let places: Vec<_> = places.into_iter().map(|(place, _)| place).collect();

    let (copy, copies) = scratch::copy(db, &affected, |file| renamed(db, file, &places, name));
    for (&file, copied) in affected.iter().zip(copies) {
        db.unwind_if_revision_cancelled();
        let after = Context {
            db: &copy,
            file: copied,
            ..context
        };
        compare(Context { file, ..context }, after)
            .map_err(|harm| format!("the name `{name}` would {harm}"))?;
    }
    Ok(places)
}

/// The mention at the cursor, and the file of its declaration.
fn renamable(context: Context<'_>, offset: usize) -> Result<(Mention<'_>, File), String> {
    let mention = name_at(context, offset).ok_or("there is no name here to rename")?;
    let home = mention.definition.item().map(|item| item.file(context.db));
    match home.filter(|file| !file.is_library(context.db)) {
        Some(home) => Ok((mention, home)),
        None => Err(format!(
            "`{}` belongs to the library",
            context.text(mention.span)
        )),
    }
}

/// A place where `name` may or may not stand for the definition.
fn doubtful_use<'db>(
    db: &'db Database,
    item: Item<'db>,
    definition: Definition,
    name: &str,
) -> Option<Location> {
    let (semantics, file) = (item.meaning(db), item.file(db));
    if semantics.is_sound() {
        return None;
    }
    let items = file.scope(db).lookup(name).concat();
    let has_rivals = matches!(definition, Definition::Item(_))
        && items.len() + usize::from(Intrinsic::named(name).is_some()) > 1;
    let is_certain = |mention: &Mention| {
        !has_rivals || !mention.expression.is_some_and(|it| semantics.is_guess(it))
    };
    let certain = mentions(db, item).into_iter().filter(is_certain);
    let certain: HashSet<_> = certain.map(|mention| mention.span).collect();

    let (text, start) = (item.text(db), item.span(db).start);
    let tokens = Vec::from_iter(tokenize(text).filter(|token| !token.kind.is_trivia()));
    let kind = |index: Option<usize>| tokens.get(index?).map(|it| it.kind);
    let could_mean_it = |index: usize| {
        let (before, after) = (kind(index.checked_sub(1)), kind(Some(index + 1)));
        let is_member = before == Some(T::Dot);
        let is_label = matches!(before, Some(T::OpenParen | T::Comma)) && after == Some(T::Equal);
        match definition {
            Definition::Local(owner, _) if owner.is_struct(db) => is_member || is_label,
            Definition::Local(owner, _) if owner != item => is_label,
            _ => !is_member && before != Some(T::At),
        }
    };
    let (_, doubtful) = tokens.iter().enumerate().find(|&(index, token)| {
        &text[token.span.range()] == name
            && could_mean_it(index)
            && !certain.contains(&token.span.shifted(start))
    })?;
    Some(file.source(db).locate(doubtful.span.shifted(start)))
}

fn renamed(db: &Database, file: File, places: &[Location], name: &str) -> String {
    let source = file.source(db);
    let (mut text, mut done) = (String::new(), 0);
    for place in places.iter().filter(|place| place.source == *source) {
        text.extend([&source.text()[done..place.span.start], name]);
        done = place.span.end;
    }
    text + &source.text()[done..]
}

fn compare(before: Context, after: Context) -> Result<(), String> {
    let errors = |context| {
        let all = diagnostics(context, Depth::Checked).into_iter();
        all.filter(|diagnostic| diagnostic.is_error())
            .collect::<Vec<_>>()
    };
    let (old, new) = (errors(before), errors(after));
    if new.len() > old.len() {
        let is_new =
            |error: &&fmag_lang::Diagnostic| old.iter().all(|it| it.message != error.message);
        let error = new.iter().find(is_new).unwrap_or(&new[0]);
        return Err(format!("cause an error: {}", error.message));
    }
    // Where a name did not resolve before, the rename may well be what mends it.
    let now = meanings(after);
    let is_kept = |old: &Meaning| {
        now.binary_search_by_key(&old.site, |it| it.site)
            .is_ok_and(|at| now[at].target == old.target)
    };
    match meanings(before).iter().find(|old| !is_kept(old)) {
        Some(old) => {
            let place = before.source().locate(old.span);
            Err(format!("change what `{}` means at {place}", place.text()))
        }
        None => Ok(()),
    }
}

/// A use of a name, in terms that hold in two databases.
struct Meaning {
    span: Span,
    /// The number of the item, and of the token in it.
    site: (usize, u32),
    /// The file, the number of the item in it, and the local. An intrinsic has none.
    target: Option<(PathBuf, usize, Option<LocalId>)>,
}

fn meanings(Context { db, file, .. }: Context) -> Vec<Meaning> {
    let target = |definition: Definition| {
        let item = definition.item()?;
        let items = item.file(db).items(db);
        let number = items.partition_point(|other| other.span(db) < item.span(db));
        let local = match definition {
            Definition::Local(_, local) => Some(local),
            _ => None,
        };
        Some((item.file(db).path(db).to_owned(), number, local))
    };
    let mut all = Vec::new();
    for (number, &item) in file.items(db).iter().enumerate() {
        all.extend(mentions(db, item).into_iter().filter_map(|mention| {
            let site = (number, mention.token);
            (mention.access != Access::Declare).then(|| Meaning {
                span: mention.span,
                site,
                target: target(mention.definition),
            })
        }));
    }
    all.sort_by_key(|meaning| meaning.site);
    all
}
