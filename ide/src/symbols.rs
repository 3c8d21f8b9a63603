//! The functions, structs and constants of a file, or of all files.

use fmag_lang::internal::syntax::{ItemKind, Parameter};
use fmag_lang::{Item, Location, Span};

use crate::Context;

/// The most symbols in the answer to a search. Clients ask again as the query grows.
const MAX_MATCHES: usize = 2000;

pub struct Symbol {
    pub name: String,
    /// The parameters and result, or the type.
    pub detail: String,
    pub kind: Kind,
    pub extent: Location,
    pub name_span: Span,
    pub fields: Vec<Symbol>,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Function,
    Constant,
    Struct,
    Field,
}

pub fn in_file(context: Context) -> Vec<Symbol> {
    named_items(context)
        .map(|item| symbol(context, item))
        .collect()
}

/// Whether a name has the letters of `query` in that order, in either case.
pub(crate) fn has_letters(name: &str, query: &str) -> bool {
    let mut letters = name.chars();
    (query.chars()).all(|wanted| letters.any(|letter| letter.eq_ignore_ascii_case(&wanted)))
}

/// The symbols whose names have the letters of `query`.
pub fn search<'db>(files: impl Iterator<Item = Context<'db>>, query: &str) -> Vec<Symbol> {
    let items = files.flat_map(|context| named_items(context).map(move |item| (context, item)));
    let mut found: Vec<_> = items
        .filter(|(context, item)| has_letters(item.name(context.db), query))
        .collect();
    found.sort_by_key(|(context, item)| item.name(context.db).len());
    found
        .into_iter()
        .take(MAX_MATCHES)
        .map(|(context, item)| symbol(context, item))
        .collect()
}

fn named_items(Context { db, file, .. }: Context<'_>) -> impl Iterator<Item = Item<'_>> {
    let items = file.items(db).iter().copied();
    items.filter(move |item| item.declares(db) != ItemKind::Invalid && !item.name(db).is_empty())
}

fn symbol<'db>(context: Context<'db>, item: Item<'db>) -> Symbol {
    let db = context.db;
    let (kind, detail) = match item.call_header(db) {
        Some(_) if item.is_struct(db) => (Kind::Struct, "struct".to_owned()),
        Some(header) => (Kind::Function, header.to_string()),
        None => (Kind::Constant, item.value_type(db).to_string()),
    };
    let tree = item.syntax(db);
    let field = |field: &Parameter| {
        let name = Some(&tree[field.local].name).filter(|it| !it.text.is_empty())?;
        let extent = item.locate(db, name.tokens);
        Some(Symbol {
            name: name.text.to_string(),
            detail: item.meaning(db).local_type(field.local).to_string(),
            kind: Kind::Field,
            name_span: extent.span,
            extent,
            fields: Vec::new(),
        })
    };
    let fields = tree.members().iter().take_while(|_| item.is_struct(db));
    Symbol {
        name: item.name(db).to_owned(),
        detail,
        kind,
        extent: context.source().locate(item.span(db)),
        name_span: item.name_span(db),
        fields: fields.filter_map(field).collect(),
    }
}
