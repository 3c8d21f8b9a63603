//! The trees and types as they were released. Their enums are exhaustive, so they cannot follow the
//! language: what is newer appears in them as missing, invalid or unknown.
#![deprecated(note = "it is frozen, and does not show the newer parts of the language")]
#![allow(
    deprecated,
    missing_docs,
    reason = "each item mirrors a documented one"
)]

mod convert;
pub mod syntax;

use std::fmt;
use std::sync::Arc;

use smol_str::SmolStr;

use crate::attributes::DEFINITIONS;
use crate::parse::{ExpressionId, LocalId, Node, Tokens};
use crate::wording::list;
use crate::{Db, Intrinsic, Item, Target, check, types};
use syntax::{ItemKind, Tree};

/// The name of each attribute, an example of it, and what it does.
pub const ATTRIBUTES: [(&str, &str, &str); 4] = [row(0), row(1), row(2), row(3)];

const fn row(index: usize) -> (&'static str, &'static str, &'static str) {
    let row = &DEFINITIONS[index];
    (row.name, row.example, row.docs)
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, salsa::SalsaValue)]
pub enum Type {
    #[default]
    Unknown,
    Bool,
    Float(u8),
    Tuple(Arc<Vec<Type>>),
}

impl Type {
    pub const F32: Self = Self::Float(1);
    pub const NAMES: [&str; 5] = ["f32", "f32x2", "f32x3", "f32x4", "bool"];

    pub fn named(name: &str) -> Option<Self> {
        let named = types::Type::named(name).filter(|_| Self::NAMES.contains(&name));
        named.as_ref().map(Self::of)
    }

    pub fn width(&self) -> usize {
        match self {
            Self::Unknown => 0,
            Self::Bool => 1,
            Self::Float(width) => usize::from(*width),
            Self::Tuple(parts) => parts.iter().map(Self::width).sum(),
        }
    }

    pub fn parts(&self) -> &[Type] {
        match self {
            Self::Tuple(parts) => parts,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn is_vector(&self) -> bool {
        matches!(self, Self::Float(2..))
    }

    fn of(real: &types::Type) -> Self {
        match real {
            &types::Type::Bool => Self::Bool,
            &types::Type::Float(width) => Self::Float(width),
            types::Type::Tuple(parts) => {
                Self::Tuple(Arc::new(parts.iter().map(Self::of).collect()))
            }
            _ => Self::Unknown,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown => f.write_str("?"),
            Self::Bool => f.write_str("bool"),
            Self::Float(width) => types::Type::Float(*width).fmt(f),
            Self::Tuple(parts) => write!(f, "({})", list(parts.iter())),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    pub parameters: Vec<(SmolStr, Type)>,
    pub result: Type,
    pub is_broken: bool,
}

impl Header {
    pub fn is_componentwise(&self) -> bool {
        let mut types = self.parameter_types().chain(self.result.parts());
        !self.parameters.is_empty() && types.all(|it| *it == Type::F32)
    }

    pub fn parameter_types(&self) -> impl Iterator<Item = &Type> {
        self.parameters.iter().map(|(_, it)| it)
    }

    fn of(real: &types::Header) -> Self {
        let parameters = real.parameters.iter();
        Self {
            parameters: parameters
                .map(|(name, it)| (name.clone(), Type::of(it)))
                .collect(),
            result: Type::of(&real.result),
            is_broken: real.is_broken
                || real
                    .parameter_types()
                    .any(|it| Type::of(it) == Type::Unknown),
        }
    }
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parameters = list(
            self.parameters
                .iter()
                .map(|(name, it)| format!("{name}: {it}")),
        );
        write!(f, "({parameters}) -> {}", self.result)
    }
}

#[derive(Debug, Default, PartialEq, Eq, salsa::SalsaValue)]
pub struct Semantics<'db> {
    real: check::Semantics<'db>,
    types: Vec<Type>,
    locals: Vec<Type>,
}

impl<'db> Semantics<'db> {
    pub fn type_of(&self, expression: ExpressionId) -> &Type {
        &self.types[expression.index()]
    }

    pub fn target(&self, expression: ExpressionId) -> Option<Target<'db>> {
        self.real.target(expression)
    }

    pub fn is_guess(&self, expression: ExpressionId) -> bool {
        self.real.is_guess(expression)
    }

    pub fn is_sound(&self) -> bool {
        self.real.is_sound()
    }

    pub fn local_type(&self, local: LocalId) -> &Type {
        &self.locals[local.index()]
    }

    pub fn locals_at(&self, tokens_before: u32) -> impl Iterator<Item = LocalId> {
        self.real.locals_at(tokens_before)
    }

    pub fn used_items(&self) -> impl Iterator<Item = Item<'db>> {
        self.real.used_items()
    }
}

impl<'db> Item<'db> {
    pub fn kind(self, db: &'db dyn Db) -> ItemKind {
        ItemKind::of(self.declares(db))
    }

    pub fn tree(self, db: &'db dyn Db) -> &'db Tree {
        frozen_tree(db, self)
    }

    pub fn header(self, db: &'db dyn Db) -> Option<&'db Header> {
        frozen_header(db, self).as_ref()
    }

    pub fn semantics(self, db: &'db dyn Db) -> &'db Semantics<'db> {
        frozen_semantics(db, self)
    }

    pub fn constant_type(self, db: &'db dyn Db) -> &'db Type {
        frozen_type(db, self)
    }
}

impl Intrinsic {
    pub fn header(self) -> Header {
        Header::of(&self.function_header())
    }
}

impl Node {
    pub fn tokens(self, tree: &Tree) -> Tokens {
        tree.real.tokens_of(self)
    }
}

pub fn sign(tree: &Tree, node: Node) -> Tokens {
    tree.real.sign_of(node)
}

#[salsa::tracked]
fn frozen_tree<'db>(db: &'db dyn Db, item: Item<'db>) -> Tree {
    Tree::of(item.syntax(db))
}

#[salsa::tracked]
fn frozen_header<'db>(db: &'db dyn Db, item: Item<'db>) -> Option<Header> {
    item.function_header(db).map(Header::of)
}

#[salsa::tracked]
fn frozen_type<'db>(db: &'db dyn Db, item: Item<'db>) -> Type {
    Type::of(item.value_type(db))
}

#[salsa::tracked]
fn frozen_semantics<'db>(db: &'db dyn Db, item: Item<'db>) -> Semantics<'db> {
    let (tree, real) = (item.syntax(db), item.meaning(db));
    let expressions = (0..tree.expressions.len() as u32).map(ExpressionId);
    let locals = (0..tree.locals.len() as u32).map(LocalId);
    Semantics {
        types: expressions.map(|id| Type::of(real.type_of(id))).collect(),
        locals: locals.map(|id| Type::of(real.local_type(id))).collect(),
        real: real.clone(),
    }
}
