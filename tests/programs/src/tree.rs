//! The syntax tree of a generated program. Its depth is small, so it is walked by recursion.

/// A vector of 1 to 4 numbers, or a truth value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Number(usize),
    Bool,
}

pub const SCALAR: Type = Type::Number(1);

impl Type {
    pub fn width(self) -> usize {
        match self {
            Self::Number(width) => width,
            Self::Bool => 1,
        }
    }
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
}

pub enum Statement {
    Bind {
        keyword: &'static str,
        names: Vec<Name>,
        value: Expression,
    },
    Assign {
        name: Name,
        /// Empty for the whole variable.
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
    Break,
    Continue,
    Return(Vec<Expression>),
}

pub struct Parameter {
    pub name: Name,
    pub kind: Type,
    pub range: Option<(f32, f32)>,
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
