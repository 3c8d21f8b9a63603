//! The syntax tree of a generated program. Its depth is small, so it is walked by recursion.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    /// A scalar or a vector.
    Number(usize),
    Truth(usize),
    /// So many columns of so many rows.
    Matrix(usize, usize),
    Array(&'static Type, usize),
    /// One of [`STRUCTS`].
    Struct(usize),
}

pub const SCALAR: Type = Type::Number(1);
pub const BOOL: Type = Type::Truth(1);

/// The fields of `S0`, `S1` and `S2`. They are named like variables, and each scalar has [`DEFAULT`].
pub const STRUCTS: [&[Type]; 3] = [
    &[Type::Number(2), BOOL, SCALAR],
    &[SCALAR, Type::Array(&SCALAR, 3), Type::Matrix(2, 2)],
    &[Type::Truth(2), Type::Array(&Type::Struct(0), 2), SCALAR],
];

/// The default of any field or parameter that has one.
pub const DEFAULT: f32 = 1.5;

impl Type {
    /// Its components, columns, elements or fields. A scalar has none.
    pub fn parts(self) -> Vec<Type> {
        match self {
            SCALAR | BOOL => Vec::new(),
            Self::Number(width) => vec![SCALAR; width],
            Self::Truth(width) => vec![BOOL; width],
            Self::Matrix(columns, rows) => vec![Self::Number(rows); columns],
            Self::Array(element, length) => vec![*element; length],
            Self::Struct(index) => STRUCTS[index].to_vec(),
        }
    }

    /// The type of each scalar in it.
    pub fn scalars(self) -> Vec<Type> {
        match self {
            SCALAR | BOOL => vec![self],
            _ => self.parts().into_iter().flat_map(Self::scalars).collect(),
        }
    }

    pub fn width(self) -> usize {
        self.scalars().len()
    }
}

/// A step into a value of a type: to a field, or by an index.
pub enum Step {
    Field(Type, usize),
    Element(Type, Expression),
}

/// Variables are called `v0`, `v1` and so on.
pub type Name = usize;

pub enum Expression {
    Number(f32),
    Variable(Name),
    Prefix(&'static str, Box<Expression>),
    Infix(Box<Expression>, &'static str, Box<Expression>),
    Conditional(Box<[Expression; 3]>),
    Swizzle(Box<Expression>, Vec<usize>),
    Index(Box<Expression>, usize),
    Construct(usize, Vec<Expression>),
    Builtin(&'static str, Vec<Expression>),
    Call(usize, Vec<Expression>),
    Part(Box<Expression>, Box<Step>),
    /// An array, a struct, a matrix or a vector of truths, from its parts.
    Build(Type, Vec<Expression>),
    Repeat(Box<Expression>, usize),
    /// A product of linear algebra, with the number of terms in each sum.
    Product(Box<[Expression; 2]>, usize),
    /// With the number of rows before.
    Transpose(Box<Expression>, usize),
    /// `any` or `all`.
    Reduce(&'static str, Box<Expression>),
    /// An argument with the name of its parameter.
    Named(Name, Box<Expression>),
    /// An argument that is left out.
    Default,
}

pub enum Statement {
    Bind {
        keyword: &'static str,
        names: Vec<Name>,
        value: Expression,
    },
    Assign {
        name: Name,
        path: Vec<Step>,
        /// Empty for all that the path leads to.
        components: Vec<usize>,
        /// Empty for a plain `=`.
        operator: &'static str,
        value: Expression,
    },
    If(Vec<(Expression, Vec<Statement>)>, Vec<Statement>),
    For {
        index: Name,
        start: Expression,
        end: Expression,
        body: Vec<Statement>,
    },
    Each {
        element: (Name, Type),
        array: Expression,
        body: Vec<Statement>,
    },
    Break,
    Continue,
    Return(Vec<Expression>),
}

pub struct Parameter {
    pub name: Name,
    pub kind: Type,
    pub range: Option<(f32, f32)>,
    pub has_default: bool,
}

pub struct Function {
    pub parameters: Vec<Parameter>,
    pub results: Vec<Type>,
    pub body: Vec<Statement>,
}

impl Function {
    /// Whether it applies to vectors component by component.
    pub fn is_scalar(&self) -> bool {
        self.results == [SCALAR] && self.parameters.iter().all(|it| it.kind == SCALAR)
    }
}
