//! Each place where a name is written, and what it stands for.

use std::collections::HashSet;

use fmag_lang::internal::syntax::{
    Declaration, ExpressionId, ExpressionKind, LocalId, LocalKind, Name, Statement, StatementKind,
    Tokens, Tree,
};
use fmag_lang::internal::{Database, Intrinsic, Item, Location, Mention as Other, Span, Target};

use crate::Context;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definition<'db> {
    /// A variable, a parameter or a field.
    Local(Item<'db>, LocalId),
    /// A function, a constant, a struct, or an import by its alias.
    Item(Item<'db>),
    Intrinsic(Intrinsic),
}

impl<'db> Definition<'db> {
    /// The item that holds it.
    pub fn item(self) -> Option<Item<'db>> {
        match self {
            Self::Local(item, _) | Self::Item(item) => Some(item),
            Self::Intrinsic(_) => None,
        }
    }

    /// Where its name is declared.
    pub fn location(self, db: &'db Database) -> Option<Location> {
        match self {
            Self::Local(item, local) => Some(item.locate(db, item.syntax(db)[local].name.tokens)),
            Self::Item(item) => Some(item.locate(db, declared_name(item.syntax(db))?.tokens)),
            Self::Intrinsic(_) => None,
        }
    }

    /// The one item that can mention it, if there is only one. Callers can name a parameter.
    pub fn only_item(self, db: &'db Database) -> Option<Item<'db>> {
        match self {
            Self::Local(item, local) if item.syntax(db)[local].kind != LocalKind::Parameter => {
                Some(item)
            }
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Declare,
    Read,
    Write,
}

#[derive(Clone, Copy, Debug)]
pub struct Mention<'db> {
    /// The name, or the sign of an operator that calls the library.
    pub span: Span,
    /// Its place among the item's tokens, which a rename keeps.
    pub token: u32,
    pub definition: Definition<'db>,
    pub access: Access,
    /// The name, call or operation that refers to it. A declaration, a type or a member has none.
    pub expression: Option<ExpressionId>,
}

/// The mentions in an item, in source order.
pub fn mentions<'db>(db: &'db Database, item: Item<'db>) -> Vec<Mention<'db>> {
    let (tree, semantics) = (item.syntax(db), item.meaning(db));
    let mut found = Vec::new();
    let mut add = |tokens: Tokens, definition, access, expression| {
        if tokens.start < tokens.end {
            found.push(Mention {
                span: item.span_of(db, tokens),
                token: tokens.start,
                definition,
                access,
                expression,
            });
        }
    };
    if let Some(name) = declared_name(tree) {
        add(name.tokens, Definition::Item(item), Access::Declare, None);
    }
    for (id, local) in (0..).map(LocalId).zip(&tree.locals) {
        add(
            local.name.tokens,
            Definition::Local(item, id),
            Access::Declare,
            None,
        );
    }
    let written = assigned_names(tree);
    for (id, expression) in (0..).map(ExpressionId).zip(&tree.expressions) {
        let definition = match semantics.target(id) {
            Some(Target::Local(local)) => Definition::Local(item, local),
            Some(Target::Item(item)) => Definition::Item(item),
            Some(Target::Intrinsic(intrinsic)) => Definition::Intrinsic(intrinsic),
            Some(Target::Constructor) | None => continue,
        };
        let tokens = match &expression.kind {
            ExpressionKind::Name(_) => expression.tokens,
            ExpressionKind::Call { callee, .. } => callee.tokens,
            ExpressionKind::Swizzle { letters, .. } => letters.tokens,
            ExpressionKind::Binary { sign, .. } => *sign,
            _ => continue,
        };
        let access = if written.binary_search(&id).is_ok() {
            Access::Write
        } else {
            Access::Read
        };
        add(tokens, definition, access, Some(id));
    }
    let fields = assigned_fields(tree);
    for &(tokens, other) in semantics.mentions() {
        let definition = match other {
            Other::Member(item, local) => Definition::Local(item, local),
            Other::Type(item) | Other::Module(item) => Definition::Item(item),
            _ => continue,
        };
        let access = if fields.contains(&tokens) {
            Access::Write
        } else {
            Access::Read
        };
        add(tokens, definition, access, None);
    }
    found.sort_by_key(|mention| mention.span);
    found.dedup_by_key(|mention| mention.span);
    found
}

fn declared_name(tree: &Tree) -> Option<&Name> {
    match &tree.declaration {
        Declaration::Import { alias, .. } => alias.as_ref(),
        _ => tree.name(),
    }
}

/// The mention under a cursor, or else the one that ends there.
pub fn mention_at(context: Context<'_>, offset: usize) -> Option<Mention<'_>> {
    let all = mentions(context.db, context.file.item_at(context.db, offset)?);
    all.into_iter()
        .rfind(|mention| mention.span.touches(offset))
}

/// The same, but a name that ends at the cursor comes before an operator that starts there.
pub fn name_at(context: Context<'_>, offset: usize) -> Option<Mention<'_>> {
    let is_name = |mention: &Mention| !context.text(mention.span).starts_with(['/', '%']);
    let here = mention_at(context, offset)?;
    let before = || mention_at(context, offset.checked_sub(1)?).filter(|it| it.span.end == offset);
    Some(here).filter(is_name).or_else(before).or(Some(here))
}

/// The name at the start of each assignment's target, in order.
fn assigned_names(tree: &Tree) -> Vec<ExpressionId> {
    let targets = tree
        .statements
        .iter()
        .filter_map(|statement| match statement.kind {
            StatementKind::Assign { target, .. } => tree.subtree(target).next(),
            _ => None,
        });
    let mut targets: Vec<_> = targets.collect();
    targets.sort_unstable();
    targets
}

/// The field at the end of each assignment's target.
fn assigned_fields(tree: &Tree) -> HashSet<Tokens> {
    let field = |statement: &Statement| match statement.kind {
        StatementKind::Assign { target, .. } => match &tree[target].kind {
            ExpressionKind::Swizzle { letters, .. } => Some(letters.tokens),
            _ => None,
        },
        _ => None,
    };
    tree.statements.iter().filter_map(field).collect()
}
