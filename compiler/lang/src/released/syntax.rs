//! Tokens and syntax trees. The expressions, statements and locals keep their numbers.

use std::ops::Index;

use smol_str::SmolStr;

use crate::Span;
use crate::parse as real;
pub use crate::parse::{
    Attribute, BinaryOperator, ExpressionId, KEYWORDS, Local, LocalId, LocalKind, Name,
    StatementId, Tokens, is_well_formed,
};

/// An enum without fields. The real one's newer variants become the last.
macro_rules! frozen {
    ($name:ident: $($variant:ident)* | $other:ident) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $($variant,)*
            $other,
        }

        impl $name {
            pub(super) fn of(real: real::$name) -> Self {
                match real {
                    $(real::$name::$variant => Self::$variant,)*
                    _ => Self::$other,
                }
            }
        }
    };
}

frozen!(ItemKind: Function Constant Import | Invalid);
frozen!(TokenKind:
    Whitespace LineComment DocComment BlockComment UnclosedComment Name Number String
    Break Const Continue Else False Fn For If Import In Let Return True Var
    OpenParen CloseParen OpenBrace CloseBrace OpenBracket CloseBracket Comma Semicolon Colon Dot
    DotDot Arrow At Question Plus Minus Star Slash Percent Bang Less LessEqual Greater GreaterEqual
    EqualEqual BangEqual AndAnd OrOr Equal PlusEqual MinusEqual StarEqual SlashEqual PercentEqual
    ForeignOperator | Unknown
);

impl TokenKind {
    pub fn is_trivia(self) -> bool {
        self == Self::Whitespace || self.is_comment()
    }

    pub fn is_comment(self) -> bool {
        matches!(
            self,
            Self::LineComment | Self::DocComment | Self::BlockComment
        )
    }

    pub fn is_keyword(self) -> bool {
        (Self::Break as u8..=Self::Var as u8).contains(&(self as u8))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

pub fn tokenize(text: &str) -> impl Iterator<Item = Token> + '_ {
    real::tokenize(text).map(|it| Token {
        kind: TokenKind::of(it.kind),
        span: it.span,
    })
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tree {
    pub attributes: Vec<Attribute>,
    pub declaration: Declaration,
    pub expressions: Vec<Expression>,
    pub statements: Vec<Statement>,
    pub locals: Vec<Local>,
    pub has_errors: bool,
    pub(super) real: real::Tree,
}

real::index_arenas! {
    ExpressionId => expressions: Expression;
    StatementId => statements: Statement;
    LocalId => locals: Local;
}

impl Tree {
    pub fn function(&self) -> Option<&Function> {
        match &self.declaration {
            Declaration::Function(function) => Some(function),
            _ => None,
        }
    }

    pub fn name(&self) -> Option<&Name> {
        self.real
            .name()
            .filter(|_| self.declaration != Declaration::Invalid)
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|it| it.name.text == name)
    }

    pub fn subtree(&self, root: ExpressionId) -> impl Iterator<Item = ExpressionId> + use<> {
        self.real.subtree(root)
    }

    pub fn ungrouped(&self, id: ExpressionId) -> ExpressionId {
        self.real.ungrouped(id)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Declaration {
    Function(Function),
    Constant {
        name: Name,
        annotation: Option<TypeName>,
        value: ExpressionId,
    },
    Import {
        path: Name,
    },
    #[default]
    Invalid,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    pub name: Name,
    pub parameters: Vec<Parameter>,
    pub result: TypeName,
    pub header: Tokens,
    pub is_header_broken: bool,
    pub body: StatementId,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub attributes: Vec<Attribute>,
    pub local: LocalId,
    pub annotation: TypeName,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypeName {
    pub parts: Vec<Name>,
    pub tokens: Tokens,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    pub kind: StatementKind,
    pub tokens: Tokens,
    pub is_broken: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StatementKind {
    Declare {
        locals: Box<[LocalId]>,
        annotation: Option<Box<TypeName>>,
        value: ExpressionId,
    },
    Assign {
        target: ExpressionId,
        operator: Option<BinaryOperator>,
        sign: Tokens,
        value: ExpressionId,
    },
    If {
        arms: Box<[(ExpressionId, StatementId)]>,
        otherwise: Option<StatementId>,
    },
    For {
        index: LocalId,
        start: ExpressionId,
        end: ExpressionId,
        body: StatementId,
    },
    Return(ExpressionId),
    Break,
    Continue,
    Block(Box<[StatementId]>),
    Expression(ExpressionId),
    Empty,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Expression {
    pub kind: ExpressionKind,
    pub tokens: Tokens,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ExpressionKind {
    Missing,
    Number(u32),
    Bool(bool),
    Name(SmolStr),
    Group(ExpressionId),
    Tuple(Box<[ExpressionId]>),
    Negate(ExpressionId),
    Not(ExpressionId),
    Binary {
        operator: BinaryOperator,
        sign: Tokens,
        left: ExpressionId,
        right: ExpressionId,
    },
    Conditional {
        condition: ExpressionId,
        then: ExpressionId,
        otherwise: ExpressionId,
    },
    Call {
        callee: Name,
        arguments: Box<[ExpressionId]>,
    },
    Swizzle {
        base: ExpressionId,
        letters: Name,
    },
    Index {
        base: ExpressionId,
        index: ExpressionId,
    },
}

impl ExpressionKind {
    pub fn children(&self) -> impl DoubleEndedIterator<Item = ExpressionId> + '_ {
        let children = match *self {
            Self::Missing | Self::Number(_) | Self::Bool(_) | Self::Name(_) => Vec::new(),
            Self::Group(a) | Self::Negate(a) | Self::Not(a) | Self::Swizzle { base: a, .. } => {
                vec![a]
            }
            Self::Binary { left, right, .. } => vec![left, right],
            Self::Index { base, index } => vec![base, index],
            Self::Conditional {
                condition,
                then,
                otherwise,
            } => vec![condition, then, otherwise],
            Self::Tuple(ref list)
            | Self::Call {
                arguments: ref list,
                ..
            } => list.to_vec(),
        };
        children.into_iter()
    }
}
