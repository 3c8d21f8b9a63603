//! How functions, structs and constants are presented in hovers, completions and signature help.

use fmag_lang::internal::syntax::{self, Tokens, tokenize};
use fmag_lang::internal::{Database, Intrinsic, Item, Span, Type};

use crate::Context;

/// The most characters of a default that are quoted.
const LONGEST_DEFAULT: usize = 48;

pub struct Description<'db> {
    /// What is built in has none.
    pub item: Option<Item<'db>>,
    pub is_callable: bool,
    /// The declaration, on one line. That of a struct is its constructor.
    pub header: String,
    pub parameters: Vec<Parameter>,
    pub docs: String,
}

#[derive(Default)]
pub struct Parameter {
    /// Where it stands in the header.
    pub span: Span,
    pub name: String,
    pub docs: String,
}

impl Parameter {
    fn built_in(name: impl ToString, its_type: &Type) -> (String, Self) {
        let name = name.to_string();
        (
            format!("{name}: {its_type}"),
            Self {
                name,
                ..Self::default()
            },
        )
    }
}

impl<'db> Description<'db> {
    pub fn of_item(db: &'db Database, item: Item<'db>) -> Self {
        let (tree, docs) = (item.syntax(db), item.docs(db));
        let Some(header) = item.call_header(db) else {
            return Self {
                item: Some(item),
                is_callable: false,
                header: item.declaration(db),
                parameters: Vec::new(),
                docs,
            };
        };
        let parameters = tree.members().iter().map(|member| {
            let parameter = Parameter {
                name: tree[member.local].name.text.to_string(),
                docs: member.doc.to_string(),
                ..Parameter::default()
            };
            (member_text(db, item, member), parameter)
        });
        let (lead, result) = match item.is_function(db) {
            true => ("fn ", format!(" -> {}", header.written_result())),
            false => ("", String::new()),
        };
        Self {
            item: Some(item),
            ..Self::callable(
                format!("{lead}{}", item.name(db)),
                parameters,
                &result,
                docs,
            )
        }
    }

    pub fn of_intrinsic(intrinsic: Intrinsic) -> Self {
        let header = intrinsic.function_header();
        let parameters = header.parameters.iter();
        Self::callable(
            format!("fn {}", intrinsic.name()),
            parameters.map(|(name, its_type)| Parameter::built_in(name, its_type)),
            &format!(" -> {}", header.result),
            intrinsic.docs().to_owned(),
        )
    }

    /// That of a vector or a matrix.
    fn of_constructor(built: &Type) -> Option<Self> {
        let (element, count) = built.element()?;
        let (names, docs) = match built.has_components() {
            true => (
                ["x", "y", "z", "w"],
                "Joins scalars and vectors, or repeats one scalar.",
            ),
            false => (
                ["column0", "column1", "column2", "column3"],
                "Joins columns, or scalars column by column.",
            ),
        };
        let parameters = names[..count]
            .iter()
            .map(|it| Parameter::built_in(it, &element));
        let result = format!(" -> {built}");
        Some(Self::callable(
            format!("fn {built}"),
            parameters,
            &result,
            docs.to_owned(),
        ))
    }

    /// All that a name can mean in a file, or after the name of one of its imports, nearest first.
    pub fn of_name(
        Context { db, file, .. }: Context<'db>,
        module: Option<&str>,
        name: &str,
    ) -> Vec<Self> {
        let scope = module.map_or(Some(file.scope(db)), |it| file.scope(db).module(db, it));
        let items = scope.into_iter().flat_map(|it| it.lookup(name)).flatten();
        let built_in = (Intrinsic::named(name).map(Self::of_intrinsic))
            .or_else(|| Self::of_constructor(&Type::named(name)?));
        let items = items.map(|&item| Self::of_item(db, item));
        items.chain(built_in.filter(|_| module.is_none())).collect()
    }

    fn callable(
        lead: String,
        members: impl Iterator<Item = (String, Parameter)>,
        result: &str,
        docs: String,
    ) -> Self {
        let (mut header, mut parameters) = (lead + "(", Vec::new());
        for (text, parameter) in members {
            header += if parameters.is_empty() { "" } else { ", " };
            let span = Span::new(header.len(), header.len() + text.len());
            parameters.push(Parameter { span, ..parameter });
            header += &text;
        }
        Self {
            item: None,
            is_callable: true,
            header: format!("{header}){result}"),
            parameters,
            docs,
        }
    }
}

/// A parameter or a field on one line, with its attributes and its default.
pub fn member_text<'db>(db: &'db Database, item: Item<'db>, member: &syntax::Parameter) -> String {
    let tree = item.syntax(db);
    let types = item.call_header(db).map_or(&[][..], |it| &it.parameters);
    let its_type = types
        .get(member.local.index())
        .map_or(&Type::Unknown, |it| &it.1);
    let mut words = Vec::from_iter(
        member
            .attributes
            .iter()
            .map(|it| one_line(db, item, it.tokens)),
    );
    words.push(format!("{}: {its_type}", tree[member.local].name.text));
    words.extend(
        member
            .default
            .map(|value| match one_line(db, item, tree[value].tokens) {
                text if text.len() <= LONGEST_DEFAULT => format!("= {text}"),
                _ => "= …".to_owned(),
            }),
    );
    words.join(" ")
}

fn one_line<'db>(db: &'db Database, item: Item<'db>, tokens: Tokens) -> String {
    let place = item.locate(db, tokens);
    let (text, mut line) = (place.text(), String::new());
    for token in tokenize(text) {
        match token.kind.is_trivia() {
            true if line.ends_with(' ') => {}
            true => line.push(' '),
            false => line += &text[token.span.range()],
        }
    }
    line
}
