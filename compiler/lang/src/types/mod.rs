//! Types, and the headers of functions.

use std::fmt;
use std::sync::Arc;

use smol_str::SmolStr;

use crate::names::Scope;
use crate::parse::{BinaryOperator, TYPE_NAMES, TypeName};
use crate::wording::list;
use crate::{Db, Item, habits};

/// The type of a value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, salsa::SalsaValue)]
pub enum Type {
    /// The type of something that has an error. It fits everywhere, so that no errors follow.
    #[default]
    Unknown,
    /// `bool`
    Bool,
    /// `f32` for a width of 1, and `f32x2` to `f32x4`.
    Float(u8),
    /// Several results.
    Tuple(Arc<Vec<Type>>),
}

impl Type {
    /// `f32`
    pub const F32: Self = Self::Float(1);

    /// The type with this name.
    pub fn named(name: &str) -> Option<Self> {
        Some(match TYPE_NAMES.iter().position(|&known| known == name)? {
            4 => Self::Bool,
            index => Self::Float(index as u8 + 1),
        })
    }

    /// The number of scalars in a value.
    pub fn width(&self) -> usize {
        match self {
            Self::Unknown => 0,
            Self::Bool => 1,
            Self::Float(width) => usize::from(*width),
            Self::Tuple(parts) => parts.iter().map(Self::width).sum(),
        }
    }

    /// The parts of a tuple, or else the type alone.
    pub fn parts(&self) -> &[Type] {
        match self {
            Self::Tuple(parts) => parts,
            _ => std::slice::from_ref(self),
        }
    }

    /// Whether this is `f32x2`, `f32x3` or `f32x4`.
    pub fn is_vector(&self) -> bool {
        matches!(self, Self::Float(2..))
    }

    pub(crate) fn is_unknown(&self) -> bool {
        *self == Self::Unknown
    }

    /// A tuple, or its only part. It is unknown if any part is.
    pub(crate) fn of_parts(parts: impl IntoIterator<Item = Type>) -> Self {
        let mut parts: Vec<_> = parts.into_iter().collect();
        if parts.is_empty() || parts.iter().any(Self::is_unknown) {
            Self::Unknown
        } else if parts.len() == 1 {
            parts.remove(0)
        } else {
            Self::Tuple(Arc::new(parts))
        }
    }

    /// What a written type stands for. `vec3` is an error, but there is no doubt what it means.
    pub(crate) fn meant_by(written: &TypeName) -> Self {
        Self::of_parts(written.parts.iter().map(|part| {
            let name = habits::type_name(&part.text).unwrap_or(&part.text);
            Self::named(name).unwrap_or_default()
        }))
    }

    /// The type of an operation on both, where a scalar broadcasts against a vector.
    pub(crate) fn broadcast(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (&Self::Float(a), &Self::Float(b)) if a == b || a == 1 || b == 1 => {
                Some(Self::Float(a.max(b)))
            }
            _ => None,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown => f.write_str("?"),
            Self::Bool => f.write_str("bool"),
            Self::Float(1) => f.write_str("f32"),
            Self::Float(width) => write!(f, "f32x{width}"),
            Self::Tuple(parts) => write!(f, "({})", list(parts.iter())),
        }
    }
}

/// What a function takes and returns.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    /// The name and type of each parameter.
    pub parameters: Vec<(SmolStr, Type)>,
    /// The type of the result.
    pub result: Type,
    /// Whether an error leaves the parameters in doubt.
    pub is_broken: bool,
}

impl Header {
    /// Whether it takes and returns only `f32`, and so also applies to each component of vectors.
    pub fn is_componentwise(&self) -> bool {
        let mut types = self.parameter_types().chain(self.result.parts());
        !self.parameters.is_empty() && types.all(|it| *it == Type::F32)
    }

    pub(crate) fn takes_scalars(&self) -> bool {
        self.parameter_types().all(|it| *it == Type::F32)
    }

    /// The type of each parameter.
    pub fn parameter_types(&self) -> impl Iterator<Item = &Type> {
        self.parameters.iter().map(|(_, it)| it)
    }
}

/// `(x: f32, y: f32) -> f32`
impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parameters = self.parameters.iter();
        let parameters = list(parameters.map(|(name, it)| format!("{name}: {it}")));
        write!(f, "({parameters}) -> {}", self.result)
    }
}

#[salsa::tracked]
fn header<'db>(db: &'db dyn Db, item: Item<'db>) -> Option<Header> {
    let tree = item.syntax(db);
    let function = tree.function()?;
    let parameters: Vec<_> = (function.parameters.iter())
        .map(|parameter| {
            let name = tree[parameter.local].name.text.clone();
            match Type::meant_by(&parameter.annotation) {
                Type::Tuple(_) => (name, Type::Unknown),
                other => (name, other),
            }
        })
        .collect();
    Some(Header {
        is_broken: function.is_header_broken || parameters.iter().any(|(_, it)| it.is_unknown()),
        parameters,
        result: if function.is_header_broken {
            Type::Unknown
        } else {
            Type::meant_by(&function.result)
        },
    })
}

impl<'db> Item<'db> {
    /// The parameters and the result, if it is a function.
    #[doc(hidden)]
    pub fn function_header(self, db: &'db dyn Db) -> Option<&'db Header> {
        header(db, self).as_ref()
    }

    /// `shade(f32x2, f32)`, which tells overloads apart and [names an entry](crate::File::entry).
    pub fn full_name(self, db: &'db dyn Db) -> String {
        let types = self
            .function_header(db)
            .into_iter()
            .flat_map(Header::parameter_types);
        format!("{}({})", self.name(db), list(types))
    }
}

impl<'db> Scope<'db> {
    /// The prelude's function that an operator calls. A file's own `div` does not replace it.
    pub fn operator_function(self, db: &'db dyn Db, operator: BinaryOperator) -> Option<Item<'db>> {
        let overloads = self.prelude.get(match operator {
            BinaryOperator::Divide => "div",
            BinaryOperator::Remainder => "rem",
            _ => return None,
        });
        let is_scalar = |item: &Item| {
            item.function_header(db)
                .is_some_and(Header::is_componentwise)
        };
        overloads.iter().copied().find(is_scalar)
    }
}
