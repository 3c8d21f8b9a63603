//! The syntax tree of one item: index arenas with no byte offsets in them.

use std::ops::Index;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use crate::attributes::{AttributeKind, Slot};

/// A run of tokens, counted from the item's first, without whitespace and comments.
///
/// An empty run is the point just after the token before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, salsa::SalsaValue)]
pub struct Tokens {
    /// The first token.
    pub start: u32,
    /// One past the last token.
    pub end: u32,
}

impl Tokens {
    pub(crate) fn one(index: u32) -> Self {
        Self::new(index, index + 1)
    }

    pub(crate) fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    pub(crate) fn to(self, last: Self) -> Self {
        Self::new(self.start, last.end)
    }

    pub(crate) fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub(crate) fn first(self) -> Self {
        Self::one(self.start)
    }

    pub(crate) fn last(self) -> Self {
        Self::one(self.end - 1)
    }

    pub(crate) fn after(self) -> Self {
        Self::new(self.end, self.end)
    }
}

macro_rules! arena_ids {
    ($($(#[$doc:meta])* $id:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(pub u32);

        impl $id {
            /// The position in the arena, and in any table beside it.
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

macro_rules! index_arenas {
    ($($id:ident => $field:ident: $node:ty;)*) => {$(
        impl Index<$id> for Tree {
            type Output = $node;

            fn index(&self, id: $id) -> &$node {
                &self.$field[id.index()]
            }
        }
    )*};
}

pub(crate) use index_arenas;

arena_ids! {
    /// An expression of a tree.
    ExpressionId;
    /// A statement of a tree.
    StatementId;
    /// A parameter, variable or loop index of a tree.
    LocalId;
}

index_arenas! {
    ExpressionId => expressions: Expression;
    StatementId => statements: Statement;
    LocalId => locals: Local;
}

/// One item. Children come before their parents in each arena.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tree {
    /// The attributes before the item.
    pub attributes: Vec<Attribute>,
    /// What the item declares.
    pub declaration: Declaration,
    /// Every expression.
    pub expressions: Vec<Expression>,
    /// Every statement.
    pub statements: Vec<Statement>,
    /// Every local, in source order. Parameters come first.
    pub locals: Vec<Local>,
    /// Whether the text had a syntax error.
    pub has_errors: bool,
    /// The words in text that could not be parsed. Any of them may have been declared there.
    /// The empty word stands for a declaration that lacks its name.
    pub(crate) unread: FxHashSet<SmolStr>,
    /// The name before each argument that has one.
    pub(crate) labels: FxHashMap<ExpressionId, Name>,
    /// The name before the `.` of each call that has one.
    pub(crate) modules: FxHashMap<ExpressionId, Name>,
}

impl Tree {
    /// The function, if the item is one.
    pub fn function(&self) -> Option<&Function> {
        match &self.declaration {
            Declaration::Function(function) => Some(function),
            _ => None,
        }
    }

    /// The parameters of a function, or the fields of a struct. They are the first locals.
    pub fn members(&self) -> &[Parameter] {
        match &self.declaration {
            Declaration::Function(function) => &function.parameters,
            Declaration::Struct { fields, .. } => fields,
            _ => &[],
        }
    }

    /// The name of the function, constant or struct.
    pub fn name(&self) -> Option<&Name> {
        match &self.declaration {
            Declaration::Function(Function { name, .. })
            | Declaration::Constant { name, .. }
            | Declaration::Struct { name, .. } => Some(name),
            Declaration::Import { .. } | Declaration::Invalid => None,
        }
    }

    /// The `width` of the argument in `fade(width = 1)`.
    pub fn label(&self, argument: ExpressionId) -> Option<&Name> {
        self.labels.get(&argument)
    }

    /// The `shapes` of the call `shapes.ring(p)`.
    pub fn module(&self, call: ExpressionId) -> Option<&Name> {
        self.modules.get(&call)
    }

    /// The item's attribute of a kind.
    pub fn attribute(&self, kind: AttributeKind) -> Option<&Attribute> {
        Attribute::find(&self.attributes, kind)
    }

    /// `root` and all that is inside it, in the order of evaluation.
    pub fn subtree(&self, root: ExpressionId) -> impl Iterator<Item = ExpressionId> + use<> {
        (self[root].first.0..=root.0).map(ExpressionId)
    }

    /// The expression inside any parentheses around `id`.
    pub fn ungrouped(&self, mut id: ExpressionId) -> ExpressionId {
        while let ExpressionKind::Group(inner) = self[id].kind {
            id = inner;
        }
        id
    }
}

/// A word. Its text is empty where the source lacks it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    /// The word.
    pub text: SmolStr,
    /// Where it stands.
    pub tokens: Tokens,
}

/// What an item declares.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "the variants show their syntax")]
pub enum Declaration {
    /// `fn name(parameters) -> result { … }`
    Function(Function),
    /// `const name: annotation = value;`
    Constant {
        name: Name,
        annotation: Option<TypeName>,
        value: ExpressionId,
    },
    /// `struct name { fields }`. It is broken if a syntax error leaves the fields in doubt.
    Struct {
        name: Name,
        fields: Vec<Parameter>,
        is_broken: bool,
    },
    /// `import "path" as alias;`, with the path's text unquoted.
    Import { path: Name, alias: Option<Name> },
    /// Text that is not an item.
    #[default]
    Invalid,
}

/// A function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    /// Its name.
    pub name: Name,
    /// Its parameters.
    pub parameters: Vec<Parameter>,
    /// The type after `->`. It has no parts if it is missing.
    pub result: TypeName,
    /// From `fn` to the result type.
    pub header: Tokens,
    /// Whether the header has a syntax error.
    pub is_header_broken: bool,
    /// The block.
    pub body: StatementId,
}

/// `@range(0, 1) name: type = default`: a parameter, or a field of a struct.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    /// The attributes before it.
    pub attributes: Vec<Attribute>,
    /// The local that it declares.
    pub local: LocalId,
    /// Its type.
    pub annotation: TypeName,
    /// Its value where a call gives none.
    pub default: Option<ExpressionId>,
    /// Its doc comment, without the slashes.
    pub doc: SmolStr,
}

/// A type as it is written: one, or several in parentheses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypeName {
    /// The types.
    pub parts: Vec<TypePart>,
    /// Where it stands.
    pub tokens: Tokens,
}

/// `label: [[module.name; 3]; 2]`, of which only the name is needed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TypePart {
    /// The name of a result.
    pub label: Option<Name>,
    /// The doc comment of a named result.
    pub doc: SmolStr,
    /// The import that the type is from.
    pub module: Option<Name>,
    /// The name of the type, or of the innermost elements' type.
    pub name: Name,
    /// The length of each array around it, from the inside out.
    pub lengths: Vec<ExpressionId>,
    /// Where it stands, without the label.
    pub tokens: Tokens,
}

impl From<Name> for TypePart {
    fn from(name: Name) -> Self {
        Self {
            label: None,
            doc: SmolStr::default(),
            module: None,
            lengths: Vec::new(),
            tokens: name.tokens,
            name,
        }
    }
}

/// `@name(label = value, …)`
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attribute {
    /// The word after `@`.
    pub name: Name,
    /// Each value, with its label if it has one.
    pub arguments: Vec<(Option<Name>, ExpressionId)>,
    /// Where it stands.
    pub tokens: Tokens,
}

impl Attribute {
    /// The first of a kind.
    pub fn find(attributes: &[Self], kind: AttributeKind) -> Option<&Self> {
        attributes.iter().find(|it| it.kind() == Some(kind))
    }

    /// Which attribute it is, if the language has it.
    pub fn kind(&self) -> Option<AttributeKind> {
        AttributeKind::named(&self.name.text)
    }

    /// Each argument that fits a slot of the attribute's definition, with that slot.
    pub fn slots(&self) -> impl Iterator<Item = (&'static Slot, ExpressionId)> {
        let arguments = self.arguments.iter().enumerate();
        arguments.filter_map(|(position, (label, value))| {
            let name = label.as_ref().map(|it| it.text.as_str());
            Some((self.kind()?.definition().slot(position, name)?, *value))
        })
    }

    /// The argument in the slot with a name.
    pub fn argument(&self, name: &str) -> Option<ExpressionId> {
        Some(self.slots().find(|it| it.0.name == name)?.1)
    }
}

/// A parameter, variable or loop index.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Local {
    /// Its name.
    pub name: Name,
    /// How it was declared.
    pub kind: LocalKind,
}

/// How a local was declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LocalKind {
    /// In a function's header, or as a field of a struct.
    Parameter,
    /// With `let`.
    Let,
    /// With `var`.
    Var,
    /// With `for`.
    LoopIndex,
}

/// A statement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    /// What it is.
    pub kind: StatementKind,
    /// Where it stands.
    pub tokens: Tokens,
    /// Whether it has a syntax error outside the blocks in it.
    pub is_broken: bool,
}

/// What a statement is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the variants show their syntax")]
pub enum StatementKind {
    /// `let a: annotation = value;` or `var (a, b) = value;`
    Declare {
        locals: Box<[LocalId]>,
        annotation: Option<Box<TypeName>>,
        value: ExpressionId,
    },
    /// `target = value;`, or with an operator `target += value;`. `sign` is the `=` or `+=`.
    Assign {
        target: ExpressionId,
        operator: Option<BinaryOperator>,
        sign: Tokens,
        value: ExpressionId,
    },
    /// `if a { … } else if b { … } else { … }`: each condition with its block.
    If {
        arms: Box<[(ExpressionId, StatementId)]>,
        otherwise: Option<StatementId>,
    },
    /// `for index in start..end { … }`
    For {
        index: LocalId,
        start: ExpressionId,
        end: ExpressionId,
        body: StatementId,
    },
    /// `for element in array { … }`
    Each {
        element: LocalId,
        array: ExpressionId,
        body: StatementId,
    },
    /// `return value;`
    Return(ExpressionId),
    /// `break;`
    Break,
    /// `continue;`
    Continue,
    /// `{ … }`
    Block(Box<[StatementId]>),
    /// `value;`, which is an error, but a common one while typing.
    Expression(ExpressionId),
    /// A lone `;`, or text that is not a statement.
    Empty,
}

/// An expression.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expression {
    /// What it is.
    pub kind: ExpressionKind,
    /// Where it stands.
    pub tokens: Tokens,
    /// The first expression of its subtree.
    pub(crate) first: ExpressionId,
}

/// What an expression is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the variants show their syntax")]
pub enum ExpressionKind {
    /// Absent or unreadable text.
    Missing,
    /// A number, as the bits of its f32.
    Number(u32),
    /// `true` or `false`
    Bool(bool),
    /// A local or a constant.
    Name(SmolStr),
    /// `(inner)`
    Group(ExpressionId),
    /// `(a, b)`
    Tuple(Box<[ExpressionId]>),
    /// `[a, b]`
    Array(Box<[ExpressionId]>),
    /// `[value; count]`
    Repeat {
        value: ExpressionId,
        count: ExpressionId,
    },
    /// `-operand`
    Negate(ExpressionId),
    /// `!operand`
    Not(ExpressionId),
    /// `left + right`. `sign` is the operator's token.
    Binary {
        operator: BinaryOperator,
        sign: Tokens,
        left: ExpressionId,
        right: ExpressionId,
    },
    /// `condition ? then : otherwise`
    Conditional {
        condition: ExpressionId,
        then: ExpressionId,
        otherwise: ExpressionId,
    },
    /// `callee(arguments)`: a function, an intrinsic or a constructor.
    Call {
        callee: Name,
        arguments: Box<[ExpressionId]>,
    },
    /// `base.letters`: components, a field, or a constant of an import.
    Swizzle { base: ExpressionId, letters: Name },
    /// `base[index]`
    Index {
        base: ExpressionId,
        index: ExpressionId,
    },
}

impl ExpressionKind {
    /// The operands, in source order.
    pub fn children(&self) -> impl DoubleEndedIterator<Item = ExpressionId> + '_ {
        let (fixed, list): ([_; 3], &[_]) = match *self {
            Self::Missing | Self::Number(_) | Self::Bool(_) | Self::Name(_) => ([None; 3], &[]),
            Self::Group(a) | Self::Negate(a) | Self::Not(a) | Self::Swizzle { base: a, .. } => {
                ([Some(a), None, None], &[])
            }
            Self::Binary { left, right, .. } => ([Some(left), Some(right), None], &[]),
            Self::Index { base, index } => ([Some(base), Some(index), None], &[]),
            Self::Repeat { value, count } => ([Some(value), Some(count), None], &[]),
            Self::Conditional {
                condition,
                then,
                otherwise,
            } => ([condition, then, otherwise].map(Some), &[]),
            Self::Tuple(ref list)
            | Self::Array(ref list)
            | Self::Call {
                arguments: ref list,
                ..
            } => ([None; 3], list),
        };
        fixed.into_iter().flatten().chain(list.iter().copied())
    }
}

/// An operator between two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "`symbol` spells each one")]
pub enum BinaryOperator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Equal,
    NotEqual,
    And,
    Or,
}

impl BinaryOperator {
    pub(crate) fn is_arithmetic(self) -> bool {
        matches!(
            self,
            Self::Add | Self::Subtract | Self::Multiply | Self::Divide | Self::Remainder
        )
    }

    /// How the operator is written.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::Less => "<",
            Self::LessEqual => "<=",
            Self::Greater => ">",
            Self::GreaterEqual => ">=",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::And => "&&",
            Self::Or => "||",
        }
    }
}
