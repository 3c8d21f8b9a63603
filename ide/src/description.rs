//! How functions and constants are presented in hovers, completions and signature help.

use fmag_lang::internal::{Database, Intrinsic, Item, Span, Type};

use crate::Context;

pub struct Description {
    /// The declaration, on one line.
    pub header: String,
    /// Where each parameter stands in the header.
    pub parameters: Vec<Span>,
    pub docs: String,
}

impl Description {
    pub fn of_item(db: &Database, item: Item) -> Self {
        let docs = item.docs(db);
        let (Some(header), Some(function)) = (item.function_header(db), item.syntax(db).function())
        else {
            return Self {
                header: item.declaration(db),
                parameters: Vec::new(),
                docs,
            };
        };
        let parameters = header.parameters.iter().zip(&function.parameters).map(
            |((name, its_type), written)| {
                let mut words = Vec::new();
                for attribute in &written.attributes {
                    words.extend(
                        item.locate(db, attribute.tokens)
                            .text()
                            .split_whitespace()
                            .map(str::to_owned),
                    );
                }
                words.push(format!("{name}: {its_type}"));
                words.join(" ")
            },
        );
        Self::function(item.name(db), parameters, &header.result, docs)
    }

    pub fn of_intrinsic(intrinsic: Intrinsic) -> Self {
        let header = intrinsic.function_header();
        let parameters = header
            .parameters
            .iter()
            .map(|(name, its_type)| format!("{name}: {its_type}"));
        Self::function(
            intrinsic.name(),
            parameters,
            &header.result,
            intrinsic.docs().to_owned(),
        )
    }

    pub fn of_constructor(vector: &Type) -> Self {
        let parameters = "xyzw"
            .chars()
            .take(vector.width())
            .map(|letter| format!("{letter}: f32"));
        let docs = "Joins scalars and vectors, or repeats one scalar.".to_owned();
        Self::function(&vector.to_string(), parameters, vector, docs)
    }

    /// All that a name can mean in a file, nearest first.
    pub fn of_name<'db>(context: Context<'db>, name: &str) -> Vec<(Option<Item<'db>>, Self)> {
        let items = context
            .file
            .scope(context.db)
            .lookup(name)
            .into_iter()
            .flatten();
        let items = items.map(|&item| (Some(item), Self::of_item(context.db, item)));
        let intrinsic = Intrinsic::named(name).map(Self::of_intrinsic);
        let constructor = Type::named(name)
            .filter(Type::is_vector)
            .map(|it| Self::of_constructor(&it));
        items
            .chain(intrinsic.or(constructor).map(|built_in| (None, built_in)))
            .collect()
    }

    fn function(
        name: &str,
        parameters: impl Iterator<Item = String>,
        result: &Type,
        docs: String,
    ) -> Self {
        let (mut header, mut spans) = (format!("fn {name}("), Vec::new());
        for parameter in parameters {
            header += if spans.is_empty() { "" } else { ", " };
            spans.push(Span::new(header.len(), header.len() + parameter.len()));
            header += &parameter;
        }
        Self {
            header: format!("{header}) -> {result}"),
            parameters: spans,
            docs,
        }
    }
}
