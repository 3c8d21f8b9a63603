//! The sites that instructions carry through every pass.

use fmag_ir::Site;

use crate::syntax::{ExpressionId, LocalId, StatementId, StatementKind, Tokens, Tree};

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

    /// Where it stands. For an `if` that is only the keyword and the first condition.
    pub fn tokens(self, tree: &Tree) -> Tokens {
        match self {
            Self::Expression(id) => tree[id].tokens,
            Self::Statement(id) => match &tree[id].kind {
                StatementKind::If { arms, .. } => tree[id].tokens.to(tree[arms[0].0].tokens),
                _ => tree[id].tokens,
            },
            Self::Local(id) => tree[id].name.tokens,
        }
    }
}
