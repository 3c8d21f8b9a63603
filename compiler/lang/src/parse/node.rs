//! The sites that instructions carry through every pass.

use fmag_ir::Site;

use super::{ExpressionId, ExpressionKind as E, LocalId, StatementId, StatementKind, Tokens, Tree};

/// A part of an item's [`Tree`] that code came from. Edits of other items do not change it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// An operator, a call, or the choice that a `?:` makes.
    Expression(ExpressionId),
    /// The operator of a `+=`, or the choices that an `if`, `break` or `return` makes.
    Statement(StatementId),
    /// The declaration of a local, such as the reading of a `bool` parameter.
    Local(LocalId),
}

impl Node {
    /// The site that the IR knows it by.
    pub fn site(self) -> Site {
        Site(match self {
            Self::Expression(id) => id.0 * 3 + 1,
            Self::Statement(id) => id.0 * 3 + 2,
            Self::Local(id) => id.0 * 3 + 3,
        })
    }

    /// The node of a site. The default site has none.
    pub fn of(site: Site) -> Option<Self> {
        let number = site.0.checked_sub(1)?;
        Some(match number % 3 {
            0 => Self::Expression(ExpressionId(number / 3)),
            1 => Self::Statement(StatementId(number / 3)),
            _ => Self::Local(LocalId(number / 3)),
        })
    }
}

impl Tree {
    /// Where a node stands. For an `if` that is only the keyword and the first condition.
    pub fn tokens_of(&self, node: Node) -> Tokens {
        match node {
            Node::Expression(id) => self[id].tokens,
            Node::Statement(id) => match &self[id].kind {
                StatementKind::If { arms, .. } => self[id].tokens.to(self[arms[0].0].tokens),
                _ => self[id].tokens,
            },
            Node::Local(id) => self[id].name.tokens,
        }
    }

    /// The one token that stands for a node's cost: its operator, the name that it calls, or else its
    /// first. In an expression over several lines, this decides the line.
    pub fn sign_of(&self, node: Node) -> Tokens {
        let own = match node {
            Node::Expression(id) => match &self[id].kind {
                E::Binary { sign, .. } => Some(*sign),
                E::Conditional { condition, .. } => Some(Tokens::one(self[*condition].tokens.end)),
                E::Swizzle { letters, .. } => Some(letters.tokens),
                E::Call { callee, .. } => Some(callee.tokens),
                E::Index { base, .. } => Some(Tokens::one(self[*base].tokens.end)),
                _ => None,
            },
            Node::Statement(id) => match self[id].kind {
                StatementKind::Assign { sign, .. } => Some(sign),
                _ => None,
            },
            Node::Local(_) => None,
        };
        let whole = self.tokens_of(node);
        own.unwrap_or(if whole.start < whole.end {
            whole.first()
        } else {
            whole
        })
    }
}
