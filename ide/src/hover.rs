//! What is under the mouse, and what to say about it.

use std::collections::BTreeSet;

use fmag_lang::internal::syntax::{
    ExpressionId, ExpressionKind as E, ItemKind, LocalId, LocalKind, StatementId, StatementKind,
    Tokens,
};
use fmag_lang::internal::{Database, Item, Node, Span, Target, Type, attributes};
use fmag_lang::wording::count;

use crate::description::member_text;
use crate::function::Function;
use crate::markup::Markup;
use crate::names::{Definition, Mention, mention_at};
use crate::{Context, Description, ranges, report};

const LONGEST_QUOTE: usize = 60;
const SHOWN_NAMES: usize = 24;
const SHOWN_FIELDS: usize = 32;

pub fn hover(context: Context, offset: usize) -> Option<(Span, Markup)> {
    let item = context.items_in(Span::at(offset)).last()?;
    let hover = Hover {
        context,
        item,
        offset,
    };
    let mention = mention_at(context, offset);
    let named = |mention: Mention| (mention.span, hover.mention(mention));
    // A cursor between two tokens is on the second, unless there is nothing to say about that.
    let under = mention
        .filter(|mention| offset < mention.span.end)
        .map(named);
    under
        .or_else(|| hover.operation())
        .or_else(|| hover.assignment())
        .or_else(|| hover.attribute())
        .or_else(|| hover.keyword())
        .or_else(|| Some((item.span(context.db), import(context, item)?)))
        .or_else(|| hover.type_name())
        .or_else(|| mention.map(named))
}

struct Hover<'db> {
    context: Context<'db>,
    item: Item<'db>,
    offset: usize,
}

impl<'db> Hover<'db> {
    /// The span of some tokens, if the cursor is in it.
    fn hit(&self, tokens: Tokens) -> Option<Span> {
        let span = self.item.span_of(self.context.db, tokens);
        span.range().contains(&self.offset).then_some(span)
    }

    fn function(&self) -> Option<Function<'db>> {
        Function::new(self.context, self.item)
    }

    fn mention(&self, mention: Mention) -> Markup {
        let db = self.context.db;
        match (mention.definition, mention.expression) {
            (Definition::Local(item, local), _) if item != self.item || item.is_struct(db) => {
                member(db, item, local)
            }
            (Definition::Local(_, local), expression) => self.local(local, expression),
            (Definition::Item(item), _) if item.is_struct(db) => structure(db, item),
            (Definition::Item(item), _) if item.declares(db) == ItemKind::Import => {
                import(self.context, item).unwrap_or_default()
            }
            (Definition::Item(item), _) if !item.is_function(db) => constant(self.context, item),
            (_, Some(call)) => self.expression(call),
            (_, None) => self.whole_function(),
        }
    }

    fn whole_function(&self) -> Markup {
        let mut markup = introduce(Description::of_item(self.context.db, self.item));
        if let Some(function) = self.function() {
            report::of_function(markup.rule(), function);
        }
        markup
    }

    fn local(&self, local: LocalId, expression: Option<ExpressionId>) -> Markup {
        let db = self.context.db;
        let (declared, its_type) = (
            &self.item.syntax(db)[local],
            self.item.meaning(db).local_type(local),
        );
        let declaration = |keyword| {
            let line = format!("{keyword} {}: {its_type}", declared.name.text);
            Markup::default().code("sl", line).clone()
        };
        let mut markup = match declared.kind {
            LocalKind::Parameter => member(db, self.item, local),
            LocalKind::Let => declaration("let"),
            LocalKind::Var => declaration("var"),
            LocalKind::LoopIndex => declaration("for"),
        };
        let node = expression.map_or(Node::Local(local), Node::Expression);
        if let Some(ranges) = self.item.ranges_at(db, node, self.context.options()) {
            markup.text(ranges::ranges(&declared.name.text, its_type, ranges));
        }
        markup
    }

    /// An operator, a constructor or a swizzle.
    fn operation(&self) -> Option<(Span, Markup)> {
        let tree = self.item.syntax(self.context.db);
        let mut expressions = (0..).map(ExpressionId).zip(&tree.expressions);
        expressions.find_map(|(id, expression)| {
            let sign = || self.hit(tree.sign_of(Node::Expression(id)));
            match expression.kind {
                E::Swizzle { .. } => Some((sign()?, self.typed(id))),
                E::Negate(_)
                | E::Not(_)
                | E::Binary { .. }
                | E::Conditional { .. }
                | E::Index { .. }
                | E::Call { .. } => Some((sign()?, self.expression(id))),
                _ => None,
            }
        })
    }

    /// `+=` and its like.
    fn assignment(&self) -> Option<(Span, Markup)> {
        let tree = self.item.syntax(self.context.db);
        (0..)
            .map(StatementId)
            .zip(&tree.statements)
            .find_map(|(id, statement)| {
                let StatementKind::Assign {
                    target,
                    operator: Some(operator),
                    sign,
                    ..
                } = statement.kind
                else {
                    return None;
                };
                let (span, Context { db, file, .. }) = (self.hit(sign)?, self.context);
                let markup = match file.scope(db).operator_function(db, operator) {
                    Some(callee) => introduce(Description::of_item(db, callee)),
                    None => self.typed(target),
                };
                Some((span, self.with_cost(markup, Node::Statement(id))))
            })
    }

    fn attribute(&self) -> Option<(Span, Markup)> {
        let tree = self.item.syntax(self.context.db);
        let mut written = (tree.members().iter())
            .flat_map(|it| &it.attributes)
            .chain(&tree.attributes);
        written.find_map(|written| {
            let span = self.hit(Tokens {
                start: written.tokens.start,
                end: written.name.tokens.end,
            })?;
            let attributes::Definition { name, docs, .. } = written.kind()?.definition();
            Some((
                span,
                Markup::default()
                    .code("sl", format!("@{name}"))
                    .text(*docs)
                    .clone(),
            ))
        })
    }

    /// `fn`, which stands for its function.
    fn keyword(&self) -> Option<(Span, Markup)> {
        let start = self.item.syntax(self.context.db).function()?.header.start;
        Some((
            self.hit(Tokens {
                start,
                end: start + 1,
            })?,
            self.whole_function(),
        ))
    }

    fn type_name(&self) -> Option<(Span, Markup)> {
        let start = self.item.tokens_before(self.context.db, self.offset);
        let span = self.hit(Tokens {
            start,
            end: start + 1,
        })?;
        let name = self.context.text(span);
        let docs = match Type::named(name)? {
            Type::Bool => "`true` or `false`. As an input it is read as `> 0`, and as an output written as 1 or 0.".to_owned(),
            Type::F32 => "A 32-bit floating-point number. Every number is one.".to_owned(),
            Type::Bools(width) => format!("A vector of {width} `bool`, as a comparison of vectors gives it. `any` and `all` make it one."),
            Type::Matrix { columns, rows } => format!("A matrix of {columns} columns, each an `f32x{rows}`. `m[i]` is a column."),
            vector => {
                let width = vector.width();
                format!("A vector of {width} `f32`, with the components `{}` or `{}`.", &"xyzw"[..width], &"rgba"[..width])
            }
        };
        Some((span, Markup::default().code("sl", name).text(docs).clone()))
    }

    /// The expression and its type, or only the type if it is long.
    fn typed(&self, expression: ExpressionId) -> Markup {
        let db = self.context.db;
        let text = self.context.text(
            self.item
                .span_of(db, self.item.syntax(db)[expression].tokens),
        );
        let its_type = self.item.meaning(db).type_of(expression);
        let is_quoted = text.len() <= LONGEST_QUOTE && !text.contains(['\r', '\n']);
        let line = if is_quoted {
            format!("{text}: {its_type}")
        } else {
            its_type.to_string()
        };
        Markup::default().code("sl", line).clone()
    }

    /// A call or an operator.
    fn expression(&self, expression: ExpressionId) -> Markup {
        let db = self.context.db;
        let semantics = self.item.meaning(db);
        let markup = match semantics.target(expression) {
            Some(Target::Item(callee)) => introduce(Description::of_item(db, callee)),
            Some(Target::Intrinsic(intrinsic)) => introduce(Description::of_intrinsic(intrinsic)),
            Some(Target::Constructor | Target::Local(_)) | None => self.typed(expression),
        };
        self.with_cost(markup, Node::Expression(expression))
    }

    fn with_cost(&self, mut markup: Markup, node: Node) -> Markup {
        if let Some(function) = self.function() {
            report::of_node(&mut markup, function, node);
        }
        markup
    }
}

fn introduce(Description { header, docs, .. }: Description) -> Markup {
    Markup::default().code("sl", header).text(docs).clone()
}

fn constant<'db>(Context { db, .. }: Context<'db>, item: Item<'db>) -> Markup {
    let mut description = Description::of_item(db, item);
    if let Some(components) = item.constant_value(db) {
        description.header += &format!(" = {}", ranges::value(item.value_type(db), components));
    }
    introduce(description)
}

/// A parameter or a field.
fn member<'db>(db: &'db Database, item: Item<'db>, local: LocalId) -> Markup {
    let mut markup = Markup::default();
    if let Some(member) = item.syntax(db).members().get(local.index()) {
        markup
            .code("sl", member_text(db, item, member))
            .text(member.doc.as_str());
    }
    if item.is_struct(db) {
        markup.text(format!("A field of `{}`.", item.name(db)));
    }
    markup
}

fn structure<'db>(db: &'db Database, item: Item<'db>) -> Markup {
    let fields = item.syntax(db).members();
    let shown = fields.iter().take(SHOWN_FIELDS);
    let mut body: String = shown
        .map(|it| format!("    {},\n", member_text(db, item, it)))
        .collect();
    if fields.len() > SHOWN_FIELDS {
        body += &format!("    // and {} more\n", fields.len() - SHOWN_FIELDS);
    }
    let mut markup = Markup::default();
    markup
        .code("sl", format!("struct {} {{\n{body}}}", item.name(db)))
        .text(item.docs(db));
    if let Some(width @ 1..) = item.call_header(db).map(|it| it.result.width()) {
        markup.text(format!("It flattens to {}.", count(width, "number")));
    }
    markup
}

/// What an import brings in.
fn import<'db>(Context { db, file, .. }: Context<'db>, item: Item<'db>) -> Option<Markup> {
    let import = file.imports(db).iter().find(|it| it.item() == item)?;
    let (imported, alias) = (import.file()?, import.alias(db).map(|it| it.text.as_str()));
    let scope = alias.map_or(Some(file.scope(db)), |it| file.scope(db).module(db, it))?;
    let is_reached = |name: &&str| {
        scope
            .lookup(name)
            .concat()
            .iter()
            .any(|it| it.file(db) == imported)
    };
    let names = imported.items(db).iter().map(|item| item.name(db));
    let names = BTreeSet::from_iter(names.filter(is_reached));
    let (lead, tail) = alias.map_or_else(Default::default, |it| {
        (format!("{it}."), format!(" as {it}"))
    });
    let mut listed = Vec::from_iter(
        names
            .iter()
            .take(SHOWN_NAMES)
            .map(|it| format!("`{lead}{it}`")),
    );
    if names.len() > SHOWN_NAMES {
        listed.push(format!("and {} more", names.len() - SHOWN_NAMES));
    }
    let mut markup = Markup::default();
    markup.code("sl", format!("import \"{}\"{tail}", import.path(db)));
    markup.text(match listed.is_empty() {
        true => "Brings in nothing.".to_owned(),
        false => format!("Brings in {}.", listed.join(", ")),
    });
    Some(markup)
}
