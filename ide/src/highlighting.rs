//! What each token is. An editor with no grammar for the language gets all its colour from here.

use std::collections::HashMap;

use fmag_lang::internal::syntax::{
    Declaration, ItemKind, LocalKind, Name, Token, TokenKind as T, Tokens, tokenize,
};
use fmag_lang::internal::{Database, Item, Span, Type};

use crate::Context;
use crate::names::{Access, Definition, Mention, mentions};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Keyword,
    Type,
    Function,
    Parameter,
    Variable,
    /// A field or a swizzle.
    Member,
    Attribute,
    Number,
    String,
    Comment,
    Module,
}

impl Class {
    /// The protocol's name for each class, in order.
    pub const NAMES: [&str; 11] = [
        "keyword",
        "type",
        "function",
        "parameter",
        "variable",
        "property",
        "decorator",
        "number",
        "string",
        "comment",
        "namespace",
    ];
}

#[derive(Clone, Copy)]
pub enum Modifier {
    Declaration,
    Constant,
    Mutable,
    Library,
    Documentation,
}

impl Modifier {
    /// The protocol's name for each modifier, in order.
    pub const NAMES: [&str; 5] = [
        "declaration",
        "readonly",
        "mutable",
        "defaultLibrary",
        "documentation",
    ];

    fn when(self, holds: bool) -> u32 {
        u32::from(holds) << self as u32
    }
}

/// A token, or its part of one line.
pub struct Highlight {
    pub span: Span,
    pub class: Class,
    /// One bit for each [`Modifier`].
    pub modifiers: u32,
}

pub fn highlights(context: Context, asked: Span) -> Vec<Highlight> {
    let all = context
        .items_in(asked)
        .flat_map(|item| mentions(context.db, item));
    let styled = all.map(|mention| (mention.span, by_meaning(context.db, &mention)));
    let others = context
        .items_in(asked)
        .flat_map(|it| by_position(context.db, it));
    let styles: HashMap<_, _> = styled.chain(others).collect();
    let (mut highlights, mut previous) = (Vec::new(), T::Whitespace);
    for token in tokenize(context.source().text()).take_while(|token| token.span.start < asked.end)
    {
        let known = styles.get(&token.span).filter(|_| token.kind == T::Name);
        let style = known
            .copied()
            .or_else(|| by_spelling(context, token, previous));
        if let Some((class, modifiers)) = style.filter(|_| token.span.end > asked.start) {
            highlights.extend(lines(context, token.span).map(|span| Highlight {
                span,
                class,
                modifiers,
            }));
        }
        previous = token.kind;
    }
    highlights
}

fn by_meaning<'db>(db: &'db Database, mention: &Mention<'db>) -> (Class, u32) {
    let (class, modifiers) = match mention.definition {
        Definition::Local(item, _) if item.is_struct(db) => (Class::Member, 0),
        Definition::Local(item, local) => match item.syntax(db)[local].kind {
            LocalKind::Parameter => (Class::Parameter, 0),
            kind => (
                Class::Variable,
                Modifier::Mutable.when(kind == LocalKind::Var),
            ),
        },
        Definition::Item(item) => {
            let library = Modifier::Library.when(item.file(db).is_library(db));
            match item.declares(db) {
                ItemKind::Function => (Class::Function, library),
                ItemKind::Struct => (Class::Type, library),
                ItemKind::Import => (Class::Module, 0),
                _ => (Class::Variable, library | Modifier::Constant.when(true)),
            }
        }
        Definition::Intrinsic(_) => (Class::Function, Modifier::Library.when(true)),
    };
    (
        class,
        modifiers | Modifier::Declaration.when(mention.access == Access::Declare),
    )
}

/// `struct` and `as`, which are names elsewhere, and the names of results.
fn by_position<'db>(db: &'db Database, item: Item<'db>) -> Vec<(Span, (Class, u32))> {
    let keyword_before = |name: &Name| {
        let (start, end) = (name.tokens.start.saturating_sub(1), name.tokens.start);
        (item.span_of(db, Tokens { start, end }), (Class::Keyword, 0))
    };
    match &item.syntax(db).declaration {
        Declaration::Struct { name, .. }
        | Declaration::Import {
            alias: Some(name), ..
        } => vec![keyword_before(name)],
        Declaration::Function(function) => {
            let labels = function
                .result
                .parts
                .iter()
                .filter_map(|it| it.label.as_ref());
            let style = (Class::Parameter, Modifier::Declaration.when(true));
            labels
                .map(|it| (item.span_of(db, it.tokens), style))
                .collect()
        }
        _ => Vec::new(),
    }
}

fn by_spelling(context: Context, token: Token, previous: T) -> Option<(Class, u32)> {
    let class = match (previous, token.kind) {
        (_, T::At) | (T::At, T::Name) => Class::Attribute,
        (T::Dot, T::Name) => Class::Member,
        (_, T::Name) => Type::named(context.text(token.span)).map(|_| Class::Type)?,
        (_, T::Number) => Class::Number,
        (_, T::String) => Class::String,
        (_, kind) if kind.is_comment() || kind == T::UnclosedComment => Class::Comment,
        (_, kind) if kind.is_keyword() => Class::Keyword,
        _ => return None,
    };
    Some((
        class,
        Modifier::Documentation.when(token.kind == T::DocComment),
    ))
}

/// Few clients take a token that spans lines.
fn lines(context: Context<'_>, span: Span) -> impl Iterator<Item = Span> {
    let mut start = span.start;
    context
        .text(span)
        .split(['\r', '\n'])
        .filter_map(move |line| {
            let span = Span::new(start, start + line.len());
            start = span.end + 1;
            (!line.is_empty()).then_some(span)
        })
}
