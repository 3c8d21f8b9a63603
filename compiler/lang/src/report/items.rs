//! Errors and warnings that concern several items.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Report;
use crate::check::never_read;
use crate::parse::{ItemKind, Tokens};
use crate::types::Type;
use crate::{Code, Db, Diagnostic, File, Item, graph};

/// An editor asks twice for each edit, and the answer reads every item.
#[salsa::tracked(returns(deref))]
pub(super) fn across_items<'db>(db: &'db dyn Db, file: File) -> Vec<Report<'db>> {
    let mut reports = duplicates(db, file);
    reports.extend(recursion(db, file));
    reports.extend(super::test_functions::misuses(db, file));
    reports.extend(unused(db, file));
    reports
}

fn duplicates<'db>(db: &'db dyn Db, file: File) -> Vec<Report<'db>> {
    let mut errors = Vec::new();
    for group in file.scope(db).own.groups().filter(|group| group.len() > 1) {
        // A struct clashes with another, and its constructor with a function of the same types.
        let mut firsts: FxHashMap<Option<Vec<&Type>>, Item> = FxHashMap::default();
        for &item in group {
            let header = item.call_header(db);
            let is_in_doubt = item.is_function(db) && header.is_some_and(|it| it.is_broken);
            if item.declares(db) == ItemKind::Invalid || is_in_doubt {
                continue;
            }
            let mut claim = |key| Some(*firsts.entry(key).or_insert(item)).filter(|&it| it != item);
            let as_value = (!item.is_function(db)).then(|| claim(None)).flatten();
            let as_callee = header.and_then(|it| claim(Some(it.parameter_types().collect())));
            let (first, header) = (
                as_value.or(as_callee).unwrap_or(item),
                header.filter(|_| as_value.is_none()),
            );
            if first != item && item.file(db) == file {
                let (how, hint) = match header {
                    Some(_) => (
                        " with the same parameter types",
                        "rename one, or change its parameters",
                    ),
                    None => ("", "rename one, or remove it"),
                };
                let message = format!("`{}` is defined twice{how}", item.name(db));
                let error = Diagnostic::new(Code::Duplicate, item.name_place(db), message)
                    .label("defined again");
                errors.push(
                    error
                        .cause(first.name_place(db), "first defined here")
                        .hint(hint),
                );
            }
        }
    }
    errors
}

fn recursion<'db>(db: &'db dyn Db, file: File) -> Vec<Report<'db>> {
    let uses = |item: Item<'db>| item.uses_in_file(db);
    let cycles = graph::walk(file.items(db).iter().copied(), uses).cycles;
    cycles
        .iter()
        .map(|cycle| describe_cycle(db, cycle))
        .collect()
}

fn describe_cycle<'db>(db: &'db dyn Db, cycle: &[Item<'db>]) -> Report<'db> {
    const MOST_SHOWN: usize = 8;
    let mut steps = cycle
        .iter()
        .zip(cycle.iter().cycle().skip(1))
        .take(MOST_SHOWN)
        .map(|(&user, &used)| {
            let mut uses = user.meaning(db).uses.iter();
            let tokens = uses
                .find(|it| it.0 == used)
                .map_or(Tokens::default(), |it| it.1);
            let verb = if used.is_function(db) {
                "calls"
            } else {
                "uses"
            };
            let object = if used == user {
                "itself".into()
            } else {
                format!("`{}`", used.name(db))
            };
            (
                user.place(tokens),
                format!("`{}` {verb} {object}", user.name(db)),
            )
        });
    let mut names: Vec<_> = cycle
        .iter()
        .take(MOST_SHOWN)
        .map(|item| item.name(db))
        .collect();
    names.extend((cycle.len() > MOST_SHOWN).then_some("…"));
    names.push(names[0]);
    let (place, label) = steps
        .next()
        .unwrap_or((cycle[0].name_place(db), String::new()));
    let message = format!("recursion is not allowed: {}", names.join(" -> "));
    let error = Diagnostic::new(Code::Recursion, place, message).label(label);
    let error = steps.fold(error, |error, (place, label)| error.cause(place, label));
    if cycle.iter().all(|item| item.is_struct(db)) {
        let error = error.note("a struct is a value, so one that held itself would have no end");
        return error.hint("keep the parts in an array, and refer to them by index");
    }
    if !cycle.iter().all(|item| item.is_function(db)) {
        return error.hint("compute the constant without its own value");
    }
    let error = error.note("every call is inlined, so this would never end");
    match cycle[0].file(db).scope(db).lookup(names[0]) {
        [_, [], []] => error.hint("use a `for` loop with a fixed count"),
        _ => error.hint(format!(
            "this `{}` hides another: rename it to call that one",
            names[0]
        )),
    }
}

fn unused<'db>(db: &'db dyn Db, file: File) -> Vec<Report<'db>> {
    let (items, imports) = (file.items(db), file.imports(db));
    let is_silent =
        |item: &&Item| item.declares(db) != ItemKind::Constant || item.name(db).starts_with('_');
    // Without a `main`, the file is there for others to import.
    let has_main = !file.scope(db).own.get("main").is_empty();
    let constants: Vec<_> = items
        .iter()
        .filter(|it| has_main && !is_silent(it))
        .collect();
    // What an error hides may be the only use of a name.
    let has_errors = || items.iter().any(|item| !item.meaning(db).is_sound);
    if constants.is_empty() && imports.is_empty() || has_errors() {
        return Vec::new();
    }
    let used: FxHashSet<_> = items
        .iter()
        .flat_map(|it| it.meaning(db).used_items())
        .collect();
    let used_files: FxHashSet<_> = used.iter().map(|item| item.file(db)).collect();
    let mut warnings = Vec::new();
    for import in imports {
        let Some(target) = import.file() else {
            continue;
        };
        let label = match import.is_repeated {
            true => "it is already imported",
            false if !used_files.contains(&target) => "nothing from it is used",
            false => continue,
        };
        let whole = import.item().place(Tokens::new(0, u32::MAX));
        let message = format!("unused import of `{}`", import.path(db));
        warnings.push(
            Diagnostic::new(Code::UnusedImport, whole, message)
                .label(label)
                .fix("remove it", [(whole, "")]),
        );
    }
    for constant in constants.into_iter().filter(|it| !used.contains(it)) {
        let (name, place) = (constant.name(db), constant.name_place(db));

        let warning = Diagnostic::new(
            Code::UnusedConstant,
            place,
            format!("unused constant `{name}`"),
        );
        let is_taken = |quiet: &str| file.scope(db).lookup(quiet).iter().any(|it| !it.is_empty());
        warnings.push(never_read(warning, name, is_taken));
    }
    warnings
}
