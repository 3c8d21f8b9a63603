//! Types, and how their values lie in a row of scalars.

mod fold;
mod header;
mod length;
mod written;

use std::fmt;
use std::sync::Arc;

use fmag_bytecode::Leaf;
use smol_str::SmolStr;

pub use header::Header;
pub(crate) use header::Misfit;
pub(crate) use length::{Inside, plain_number};
pub(crate) use written::{resolve, struct_type};

use crate::limits::{MAX_FIELDS, MAX_TYPE_DEPTH, MAX_WIDTH};
use crate::parse::TYPE_NAMES;
use crate::wording::list;
use crate::{Db, File, Item};

/// The type of a value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, salsa::SalsaValue)]
pub enum Type {
    /// The type of something that has an error. It fits everywhere, so that no errors follow.
    #[default]
    Unknown,
    /// `bool`
    Bool,
    /// `boolx2` to `boolx4`.
    Bools(u8),
    /// `f32` for a width of 1, and `f32x2` to `f32x4`.
    Float(u8),
    /// `f32x2x2` to `f32x4x4`, stored column by column.
    Matrix {
        /// The first number of its name.
        columns: u8,
        /// The second, which is the width of a column.
        rows: u8,
    },
    /// `[element; length]`
    Array(Arc<Array>),
    /// A `struct`.
    Struct(Arc<Struct>),
    /// Several results.
    Tuple(Arc<Vec<Type>>),
    /// A word for many types, in the header of an intrinsic. No value has it.
    Family(&'static str),
}

/// The type of an array.
#[derive(Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Array {
    /// The type of its elements.
    pub element: Type,
    /// How many there are: at least one.
    pub length: usize,
}

/// The type that a `struct` declares.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Struct {
    /// Its name.
    pub name: SmolStr,
    file: File,
    /// Its fields. Each has the place here that its local has in the struct's tree.
    pub fields: Vec<Field>,
    width: usize,
    depth: usize,
}

/// A field of a struct.
#[derive(Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Field {
    /// Its name.
    pub name: SmolStr,
    /// Its type.
    pub declared: Type,
    /// How many scalars come before it.
    pub offset: usize,
}

impl Struct {
    /// Its declaration.
    pub fn item<'db>(&self, db: &'db dyn Db) -> Option<Item<'db>> {
        let items = self.file.scope(db).own.get(&self.name);
        items.iter().copied().find(|it| it.is_struct(db))
    }

    /// The place of the field with a name.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|it| it.name == name)
    }
}

/// The limit that a type would pass.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Excess {
    Width,
    Depth,
    Fields,
}

impl Excess {
    fn check(width: usize, depth: usize) -> Result<(), Self> {
        match (width > MAX_WIDTH, depth > MAX_TYPE_DEPTH) {
            (true, _) => Err(Self::Width),
            (_, true) => Err(Self::Depth),
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Excess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Width => write!(f, "{MAX_WIDTH} numbers in one value"),
            Self::Depth => write!(f, "{MAX_TYPE_DEPTH} arrays and structs in one another"),
            Self::Fields => write!(f, "{MAX_FIELDS} fields"),
        }
    }
}

impl Type {
    /// `f32`
    pub const F32: Self = Self::Float(1);

    /// The type with this name.
    pub fn named(name: &str) -> Option<Self> {
        if !TYPE_NAMES.contains(&name) {
            return None;
        }
        Some(match *name.as_bytes() {
            [b'b', .., b'x', width] => Self::Bools(width - b'0'),
            [b'b', ..] => Self::Bool,
            [.., b'x', columns, b'x', rows] => Self::Matrix {
                columns: columns - b'0',
                rows: rows - b'0',
            },
            [.., b'x', width] => Self::Float(width - b'0'),
            _ => Self::F32,
        })
    }

    /// `bool` for a width of 1, and `boolx2` to `boolx4`.
    pub(crate) fn truths(width: usize) -> Self {
        match width {
            1 => Self::Bool,
            _ => Self::Bools(width as u8),
        }
    }

    /// It is unknown if the element is.
    pub(crate) fn array(element: Self, length: usize) -> Result<Self, Excess> {
        if element.is_unknown() {
            return Ok(Self::Unknown);
        }
        Excess::check(element.width().saturating_mul(length), element.depth() + 1)?;
        Ok(Self::Array(Arc::new(Array { element, length })))
    }

    /// The struct that an item declares. It is unknown if a field is.
    pub(crate) fn structure(db: &dyn Db, item: Item, types: Vec<Self>) -> Result<Self, Excess> {
        if types.len() > MAX_FIELDS {
            return Err(Excess::Fields);
        }
        if types.iter().any(Self::is_unknown) {
            return Ok(Self::Unknown);
        }
        let depth = 1 + types.iter().map(Self::depth).max().unwrap_or(0);
        let (mut fields, mut width) = (Vec::new(), 0);
        for (local, declared) in item.syntax(db).locals.iter().zip(types) {
            let (name, offset) = (local.name.text.clone(), width);
            width += declared.width();
            fields.push(Field {
                name,
                declared,
                offset,
            });
        }
        Excess::check(width, depth)?;
        let (name, file) = (item.name(db).into(), item.file(db));
        Ok(Self::Struct(Arc::new(Struct {
            name,
            file,
            fields,
            width,
            depth,
        })))
    }

    fn depth(&self) -> usize {
        match self {
            Self::Array(array) => 1 + array.element.depth(),
            Self::Struct(fields) => fields.depth,
            _ => 0,
        }
    }

    /// The number of scalars in a value.
    pub fn width(&self) -> usize {
        match self {
            Self::Unknown | Self::Family(_) => 0,
            Self::Bool => 1,
            Self::Float(width) | Self::Bools(width) => usize::from(*width),
            Self::Matrix { columns, rows } => usize::from(columns * rows),
            Self::Array(array) => array.element.width() * array.length,
            Self::Struct(fields) => fields.width,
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

    /// What an index gives, and how many of those there are.
    pub fn element(&self) -> Option<(Self, usize)> {
        Some(match *self {
            Self::Float(width @ 2..) => (Self::F32, width.into()),
            Self::Bools(width) => (Self::Bool, width.into()),
            Self::Matrix { columns, rows } => (Self::Float(rows), columns.into()),
            Self::Array(ref array) => (array.element.clone(), array.length),
            _ => return None,
        })
    }

    /// Whether it is a vector of numbers or of `bool`s, and so has swizzles.
    pub fn has_components(&self) -> bool {
        matches!(self, Self::Float(2..) | Self::Bools(_))
    }

    /// Whether it is `bool`, or a vector of those.
    pub fn is_truth(&self) -> bool {
        matches!(self, Self::Bool | Self::Bools(_))
    }

    /// Whether any of its scalars is a `bool`, or with `false` a number.
    pub(crate) fn holds(&self, truths: bool) -> bool {
        match self {
            Self::Array(array) => array.element.holds(truths),
            Self::Struct(it) => it.fields.iter().any(|it| it.declared.holds(truths)),
            _ => self.is_truth() == truths,
        }
    }

    /// For each scalar, whether it is a `bool`.
    pub(crate) fn which_are_bools(&self) -> Vec<bool> {
        match self {
            Self::Array(array) => array.element.which_are_bools().repeat(array.length),
            Self::Struct(it) => it
                .fields
                .iter()
                .flat_map(|it| it.declared.which_are_bools())
                .collect(),
            _ => vec![self.is_truth(); self.width()],
        }
    }

    /// The scalars and vectors in the first so many numbers of a value, each named by its path.
    pub fn leaves(&self, path: &str, most: usize) -> Vec<Leaf> {
        let mut leaves = Vec::new();
        let mut add = |part: &Self, offset: usize, path: String| {
            let rest = most.checked_sub(offset)?;
            leaves.extend(part.leaves(&path, rest));
            Some(())
        };
        match (self, self.element()) {
            (Self::Struct(it), _) => (it.fields.iter())
                .try_for_each(|it| add(&it.declared, it.offset, format!("{path}.{}", it.name))),
            (Self::Array(_) | Self::Matrix { .. }, Some((element, count))) => (0..count)
                .try_for_each(|it| add(&element, it * element.width(), format!("{path}[{it}]"))),
            _ => {
                let mut leaf = Leaf::new(path, self.width() as u32);
                leaf.is_bool = self.is_truth();
                return Vec::from_iter((self.width() <= most).then_some(leaf));
            }
        };
        leaves
    }

    pub(crate) fn is_unknown(&self) -> bool {
        *self == Self::Unknown
    }

    /// The type itself, unless it is a tuple.
    pub(crate) fn single(self) -> Self {
        match self {
            Self::Tuple(_) => Self::Unknown,
            single => single,
        }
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

    /// The type of an operation on both, where a scalar broadcasts against a vector.
    pub(crate) fn broadcast(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (&Self::Float(a), &Self::Float(b)) if a == b || a == 1 || b == 1 => {
                Some(Self::Float(a.max(b)))
            }
            (Self::Bool, wide) | (wide, Self::Bool) if wide.is_truth() => Some(wide.clone()),
            (Self::Bools(a), Self::Bools(b)) if a == b => Some(self.clone()),
            _ => None,
        }
    }

    /// For a product of linear algebra: the rows of the result, the terms of each sum, and the
    /// columns of the result. A vector is a row on the left, and a column on the right.
    pub(crate) fn product_shape(&self, other: &Self) -> Option<[u8; 3]> {
        let ([rows, inner], [terms, columns]) = match (self, other) {
            (&Self::Matrix { columns, rows }, &Self::Float(width)) => ([rows, columns], [width, 1]),
            (&Self::Float(width), &Self::Matrix { columns, rows }) => ([1, width], [rows, columns]),
            (
                &Self::Matrix {
                    columns: inner,
                    rows,
                },
                &Self::Matrix {
                    columns,
                    rows: terms,
                },
            ) => ([rows, inner], [terms, columns]),
            _ => return None,
        };
        (inner == terms).then_some([rows, terms, columns])
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown => f.write_str("?"),
            Self::Bool => f.write_str("bool"),
            Self::Float(1) => f.write_str("f32"),
            Self::Float(width) => write!(f, "f32x{width}"),
            Self::Bools(width) => write!(f, "boolx{width}"),
            Self::Matrix { columns, rows } => write!(f, "f32x{columns}x{rows}"),
            Self::Array(array) => write!(f, "[{}; {}]", array.element, array.length),
            Self::Struct(it) => f.write_str(&it.name),
            Self::Tuple(parts) => write!(f, "({})", list(parts.iter())),
            Self::Family(word) => f.write_str(word),
        }
    }
}
