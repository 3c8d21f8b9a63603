//! Completion.

mod paths;
mod place;

use std::collections::HashSet;

use fmag_lang::internal::attributes::{DEFINITIONS, Home};
use fmag_lang::internal::syntax::{
    ExpressionId, ExpressionKind, LocalId, StatementKind, TYPE_NAMES,
};
use fmag_lang::internal::{Edit, File, Intrinsic, Item, Span, Type};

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
    Swizzle,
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
        Place::Item => words(&["fn", "const", "import"], Kind::Keyword),
        Place::Statement => values(
            context,
            typed,
            &[
                "let", "var", "if", "else", "for", "return", "break", "continue",
            ],
        ),
        Place::Expression => values(context, typed, &["true", "false"]),
        Place::Type => words(TYPE_NAMES, Kind::Type),
        Place::Swizzle(dot) => {
            swizzles(width_before(context, dot).unwrap_or(0), context.text(typed))
        }
        Place::Attribute { is_on_parameter } => attributes(is_on_parameter),
        Place::BudgetLabel => words(&["instructions", "registers"], Kind::Keyword),
        Place::ImportPath => paths::importable(context, context.text(typed)),
    };
    if matches!(place, Place::Statement | Place::Expression) {
        add_importable(context, typed, &files(), &mut candidates);
    }
    (typed, candidates)
}

/// Locals from the innermost out, keywords, the file's own names, and then the rest.
fn values(context: Context, typed: Span, keywords: &[&str]) -> Vec<Candidate> {
    let mut candidates = locals(context, typed.start);
    candidates.extend(
        keywords
            .iter()
            .map(|&word| Candidate::new(word, Kind::Keyword)),
    );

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
        .map(|name| (name, Description::of_name(context, name)));
    candidates.extend(meanings.filter_map(|(name, all)| global(context, typed, name, all)));

    let mut seen = HashSet::new();
    candidates.retain(|candidate| seen.insert(candidate.label.clone()));
    candidates
}

/// A name that is in scope already would hide the imported one.
fn add_importable(context: Context, typed: Span, files: &[File], candidates: &mut Vec<Candidate>) {
    let (db, query) = (context.db, context.text(typed));
    let taken: HashSet<_> = candidates.iter().map(|it| it.label.clone()).collect();
    let offers = imports::offers(context, files, |name| {
        has_letters(name, query) && !taken.contains(name)
    });
    let overloads = offers.chunk_by(|a, b| a.path == b.path && a.item.name(db) == b.item.name(db));
    candidates.extend(overloads.take(MOST_IMPORTED).filter_map(|all| {
        let meanings = all
            .iter()
            .map(|it| (Some(it.item), Description::of_item(db, it.item)));
        let candidate = global(context, typed, all[0].item.name(db), meanings.collect())?;
        Some(Candidate {
            detail: format!("{} (from \"{}\")", candidate.detail, all[0].path),
            import: Some(all[0].edit(context)),
            ..candidate
        })
    }));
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
    meanings: Vec<(Option<Item>, Description)>,
) -> Option<Candidate> {
    let rest = &context.source().text()[typed.end..];
    let has_arguments = rest
        .trim_start_matches(|c: char| c.is_alphanumeric() || c == '_')
        .starts_with('(');
    let mut meanings = meanings.into_iter();
    let (
        item,
        Description {
            mut header,
            parameters,
            docs,
        },
    ) = meanings.next()?;
    if meanings.len() > 0 {
        header += &format!(" (and {} more)", meanings.len());
    }
    let is_function = item.is_none_or(|item| item.is_function(context.db));
    let call = if parameters.is_empty() { "()" } else { "($0)" };
    Some(Candidate {
        detail: header,
        docs,
        snippet: (is_function && !has_arguments).then(|| format!("{name}{call}")),
        ..Candidate::new(
            name,
            if is_function {
                Kind::Function
            } else {
                Kind::Constant
            },
        )
    })
}

fn attributes(is_on_parameter: bool) -> Vec<Candidate> {
    let home = if is_on_parameter {
        Home::Parameter
    } else {
        Home::Function
    };
    let fitting = DEFINITIONS.iter().filter(|it| it.homes.contains(&home));
    let candidates = fitting.map(|it| Candidate {
        detail: it.example.to_owned(),
        docs: it.docs.to_owned(),
        snippet: (it.fewest > 0).then(|| format!("{}($0)", it.name)),
        ..Candidate::new(it.name, Kind::Attribute)
    });
    candidates.collect()
}

/// The width of the vector that ends at a dot.
fn width_before(Context { db, file, .. }: Context, dot: usize) -> Option<usize> {
    let item = file.item_at(db, dot)?;
    let end = item.tokens_before(db, dot);
    // Children come first, so this is the operand and not the operation that it ends.
    let mut expressions = (0..).map(ExpressionId).zip(&item.syntax(db).expressions);
    let (base, _) =
        expressions.find(|(_, it)| it.tokens.end == end && it.kind != ExpressionKind::Missing)?;
    Some(item.meaning(db).type_of(base))
        .filter(|it| it.is_vector())
        .map(Type::width)
}

/// The letters, the runs of neighbouring letters, and what has been typed with one letter more.
fn swizzles(width: usize, typed: &str) -> Vec<Candidate> {
    let mut all = Vec::new();
    for letters in ["xyzw", "rgba"].map(|letters| &letters[..width]) {
        let runs = (1..=width)
            .flat_map(|length| (0..=width - length).map(move |start| &letters[start..][..length]));
        let mut words: Vec<_> = runs.map(str::to_owned).collect();
        if typed.chars().all(|letter| letters.contains(letter)) {
            words.push(typed.to_owned());
            words.extend(letters.chars().map(|letter| format!("{typed}{letter}")));
        }
        for word in words {
            if (1..=4).contains(&word.len()) && !all.contains(&word) {
                all.push(word);
            }
        }
    }
    let candidate =
        |word: String| Candidate::typed(&word, Kind::Swizzle, &Type::Float(word.len() as u8));
    all.into_iter().map(candidate).collect()
}
