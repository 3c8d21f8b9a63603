//! Completion.

mod members;
mod paths;
mod place;

use std::collections::{BTreeSet, HashSet};

use fmag_lang::internal::attributes::{AttributeKind, Content, DEFINITIONS, Home, Naming};
use fmag_lang::internal::syntax::{LocalId, StatementKind, TYPE_NAMES};
use fmag_lang::internal::{Edit, File, Intrinsic, Item, Scope, Span, Type};

use crate::symbols::has_letters;
use crate::{Context, Description, imports};
use place::Place;

/// The most names that are offered with an import. Typing more of one brings it in reach.
const MOST_IMPORTED: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Variable,
    Constant,
    Function,
    Type,
    /// A field or a swizzle.
    Member,
    /// The name of an argument, with its `=`.
    Label,
    Module,
    Attribute,
    Keyword,
    File,
    Folder,
}

pub struct Candidate {
    pub label: String,
    pub kind: Kind,
    pub detail: String,
    pub docs: String,
    /// What to insert instead of the label, in a client that has snippets.
    pub snippet: Option<String>,
    /// The import that it needs.
    pub import: Option<Edit>,
}

impl Candidate {
    fn new(label: impl Into<String>, kind: Kind) -> Self {
        Self {
            label: label.into(),
            kind,
            detail: String::new(),
            docs: String::new(),
            snippet: None,
            import: None,
        }
    }

    fn typed(label: impl Into<String>, kind: Kind, its_type: &Type) -> Self {
        Self {
            detail: its_type.to_string(),
            ..Self::new(label, kind)
        }
    }
}

/// The text to replace, and what could stand there, likeliest first.
pub fn complete(context: Context, offset: usize) -> (Span, Vec<Candidate>) {
    complete_among(context, offset, Vec::new)
}

/// The same, with the names that an import of one of the project's `files` would bring in.
pub fn complete_among(
    context: Context,
    offset: usize,
    files: impl FnOnce() -> Vec<File>,
) -> (Span, Vec<Candidate>) {
    let (place, typed) = place::classify(context, offset);
    let words = |words: &[&str], kind| {
        words
            .iter()
            .map(|&word| Candidate::new(word, kind))
            .collect()
    };
    let mut candidates = match place {
        Place::Nowhere => Vec::new(),
        Place::Keyword(word) => words(&[word], Kind::Keyword),
        Place::Item => words(&["fn", "const", "struct", "import"], Kind::Keyword),
        Place::Statement => values(
            context,
            typed,
            &[
                "let", "var", "if", "else", "for", "return", "break", "continue",
            ],
        ),
        Place::Expression => values(context, typed, &["true", "false"]),
        Place::Argument => match members::labels(context, typed) {
            (labels, true) => return (typed, labels),
            (labels, false) => {
                let mut all = values(context, typed, &["true", "false"]);
                let locals = all
                    .iter()
                    .take_while(|it| it.kind == Kind::Variable)
                    .count();
                all.splice(locals..locals, labels);
                all
            }
        },
        Place::Type => {
            let mut types: Vec<_> = words(TYPE_NAMES, Kind::Type);
            types.extend(structs(context, context.file.scope(context.db)));
            types.extend(aliases(context));
            types
        }
        Place::Member { dot, is_type } => members::after_dot(context, dot, typed, is_type),
        Place::Attribute(home) => attributes(home),
        Place::Slot(attribute) => slots(context, typed, attribute),
        Place::ImportPath => paths::importable(context, context.text(typed)),
    };
    if matches!(
        place,
        Place::Statement | Place::Expression | Place::Argument | Place::Type
    ) {
        let more = qualified(context, typed);
        let more = more.chain(importable(context, typed, &files(), &candidates));
        candidates.extend(more.filter_map(|it| match place {
            Place::Type => (it.kind == Kind::Type).then_some(Candidate {
                snippet: None,
                ..it
            }),
            _ => Some(it),
        }));
    }
    (typed, candidates)
}

/// Whether the cursor is where a field, a swizzle or a name of an import goes.
pub fn follows_dot(context: Context, offset: usize) -> bool {
    matches!(place::classify(context, offset).0, Place::Member { .. })
}

/// Locals from the innermost out, keywords, the file's own names, and then the rest.
fn values(context: Context, typed: Span, keywords: &[&str]) -> Vec<Candidate> {
    let mut candidates = locals(context, typed.start);
    candidates.extend(
        keywords
            .iter()
            .map(|&word| Candidate::new(word, Kind::Keyword)),
    );
    candidates.extend(aliases(context));

    let scope = context.file.scope(context.db);
    let intrinsics = Intrinsic::ALL.iter().map(|intrinsic| intrinsic.name());
    let built_in = intrinsics
        .filter(|name| !name.starts_with('_'))
        .chain(TYPE_NAMES.iter().copied());
    let mut names: Vec<&str> = built_in.collect();
    names.extend(scope.names());
    names.sort_by_cached_key(|&name| (scope.lookup(name).map(|items| items.is_empty()), name));
    let meanings = names
        .into_iter()
        .map(|name| (name, Description::of_name(context, None, name)));
    candidates.extend(meanings.filter_map(|(name, all)| global(context, typed, name, all)));

    let mut seen = HashSet::new();
    candidates.retain(|candidate| seen.insert(candidate.label.clone()));
    candidates
}

/// The names that an import with a name offers, written as they are reached.
fn qualified(context: Context<'_>, typed: Span) -> impl Iterator<Item = Candidate> {
    let scope = context.file.scope(context.db);
    aliases(context).flat_map(move |Candidate { label: alias, .. }| {
        let module = scope.module(context.db, &alias);
        let names = module.map(|it| members::names_through(context, (&alias, it), typed));
        let names = names.into_iter().flatten();
        let fitting = names.filter(move |it| has_letters(&it.label, context.text(typed)));
        fitting.map(move |it| Candidate {
            label: format!("{alias}.{}", it.label),
            snippet: it.snippet.map(|snippet| format!("{alias}.{snippet}")),
            ..it
        })
    })
}

/// A name that is in scope already would hide the imported one.
fn importable(
    context: Context,
    typed: Span,
    files: &[File],
    in_scope: &[Candidate],
) -> Vec<Candidate> {
    let (db, query) = (context.db, context.text(typed));
    let taken: HashSet<_> = in_scope.iter().map(|it| it.label.clone()).collect();
    let offers = imports::offers(context, files, |name| {
        has_letters(name, query) && !taken.contains(name)
    });
    let overloads = offers.chunk_by(|a, b| a.path == b.path && a.item.name(db) == b.item.name(db));
    Vec::from_iter(overloads.take(MOST_IMPORTED).filter_map(|all| {
        let meanings = all.iter().map(|it| Description::of_item(db, it.item));
        let candidate = global(context, typed, all[0].item.name(db), meanings.collect())?;
        Some(Candidate {
            detail: format!("{} (from \"{}\")", candidate.detail, all[0].path),
            import: Some(all[0].edit(context)),
            ..candidate
        })
    }))
}

fn locals(Context { db, file, .. }: Context, offset: usize) -> Vec<Candidate> {
    let Some(item) = file.item_at(db, offset) else {
        return Vec::new();
    };
    let (tree, semantics) = (item.syntax(db), item.meaning(db));
    let cursor = item.tokens_before(db, offset);
    // A declaration that stops short at the cursor is not over.
    let unfinished = tree.statements.iter().find_map(|it| match &it.kind {
        StatementKind::Declare { locals, .. } if it.is_broken && it.tokens.end == cursor => {
            Some(&**locals)
        }
        _ => None,
    });
    let named = (semantics.locals_at(cursor)).filter(|local| {
        !tree[*local].name.text.is_empty() && !unfinished.unwrap_or_default().contains(local)
    });
    let candidate = |local: LocalId| {
        Candidate::typed(
            tree[local].name.text.as_str(),
            Kind::Variable,
            semantics.local_type(local),
        )
    };
    let mut candidates: Vec<_> = named.map(candidate).collect();
    candidates.reverse();
    candidates
}

fn global(
    context: Context,
    typed: Span,
    name: &str,
    meanings: Vec<Description>,
) -> Option<Candidate> {
    let rest = &context.source().text()[typed.end..];
    let has_arguments = rest
        .trim_start_matches(|c: char| c.is_alphanumeric() || c == '_')
        .starts_with('(');
    let mut meanings = meanings.into_iter();
    let mut first = meanings.next()?;
    if meanings.len() > 0 {
        first.header += &format!(" (and {} more)", meanings.len());
    }
    let kind = match first.item {
        Some(item) if item.is_struct(context.db) => Kind::Type,
        _ if first.is_callable => Kind::Function,
        _ => Kind::Constant,
    };
    let call = if first.parameters.is_empty() {
        "()"
    } else {
        "($0)"
    };
    Some(Candidate {
        detail: first.header,
        docs: first.docs,
        snippet: (first.is_callable && !has_arguments).then(|| format!("{name}{call}")),
        ..Candidate::new(name, kind)
    })
}

/// The structs that a scope has, as types.
fn structs<'db>(Context { db, .. }: Context<'db>, scope: Scope<'db>) -> Vec<Candidate> {
    let names = BTreeSet::from_iter(scope.names()).into_iter();
    let found = names.filter_map(|it| {
        scope
            .lookup(it)
            .into_iter()
            .flatten()
            .find(|it| it.is_struct(db))
    });
    let candidate = |item: &Item| Candidate {
        detail: item.declaration(db),
        docs: item.docs(db),
        ..Candidate::new(item.name(db), Kind::Type)
    };
    found.map(candidate).collect()
}

fn aliases(Context { db, file, .. }: Context<'_>) -> impl Iterator<Item = Candidate> {
    file.imports(db).iter().filter_map(move |import| {
        let alias = import.alias(db).filter(|it| !it.text.is_empty())?;
        Some(Candidate {
            detail: format!("import \"{}\"", import.path(db)),
            ..Candidate::new(alias.text.as_str(), Kind::Module)
        })
    })
}

/// The names of an attribute's arguments and its words, and values where it takes one without a name.
fn slots(context: Context, typed: Span, attribute: AttributeKind) -> Vec<Candidate> {
    let (mut candidates, slots) = (Vec::new(), attribute.definition().slots);
    for slot in slots {
        let words = match slot.content {
            _ if slot.naming != Naming::Never => std::slice::from_ref(&slot.name),
            Content::Word(words) => words,
            _ => &[],
        };
        candidates.extend(words.iter().map(|&it| Candidate::new(it, Kind::Keyword)));
    }
    if slots
        .iter()
        .any(|it| it.naming != Naming::Always && it.content == Content::Number)
    {
        candidates.extend(values(context, typed, &[]));
    }
    candidates
}

fn attributes(home: Home) -> Vec<Candidate> {
    let fitting = DEFINITIONS.iter().filter(|it| it.homes.contains(&home));
    let candidates = fitting.map(|it| Candidate {
        detail: it.example.to_owned(),
        docs: it.docs.to_owned(),
        snippet: (it.fewest > 0).then(|| format!("{}($0)", it.name)),
        ..Candidate::new(it.name, Kind::Attribute)
    });
    candidates.collect()
}
