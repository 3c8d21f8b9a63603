//! What lowering adds to a function so that an editor can see its ranges or its values.

use fmag_ir::Site;

use super::scalar::Scalar;
use super::{Lowerer, Outcome};
use crate::parse::{ExpressionId, LocalId, Node};

/// A larger value is cut short, or each assignment to an element would copy a whole array.
pub(crate) const MOST_WATCHED: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Watch {
    Nothing,
    /// The range of each local wherever it is named.
    Ranges,
    /// Every [`Point`].
    Values,
}

/// A point of a function at which a run notes something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Point {
    /// The value of an expression, of the operator of a `+=`, or of a new local.
    Value(Node),
    /// A statement begins, or the variable that an expression names has been assigned to.
    Effect(Node),
}

impl Point {
    fn site(self) -> Site {
        match self {
            Self::Value(node) => Site(node.site().0 * 2),
            Self::Effect(node) => Site(node.site().0 * 2 + 1),
        }
    }

    pub(crate) fn of(site: Site) -> Option<Self> {
        let node = Node::of(Site(site.0 / 2))?;
        Some([Self::Value, Self::Effect][site.0 as usize % 2](node))
    }

    /// Where it stands.
    pub fn node(self) -> Node {
        let (Self::Value(node) | Self::Effect(node)) = self;
        node
    }
}

impl<'db> Lowerer<'db> {
    /// Notes so many scalars on top of the stack.
    pub(super) fn note(&mut self, point: Point, width: usize) -> Outcome<'db> {
        if self.watch != Watch::Values {
            return Ok(());
        }
        let scalars = self.stack[self.stack.len() - width..][..width.min(MOST_WATCHED)].to_vec();
        self.note_scalars(point, &scalars)
    }

    /// Notes a local that has just been declared or assigned to.
    pub(super) fn note_local(&mut self, point: Point, local: LocalId) -> Outcome<'db> {
        if self.watch != Watch::Values {
            return self.observe(point.node(), local);
        }
        let scalars = Vec::from_iter(self.local(local).iter().copied().take(MOST_WATCHED));
        self.note_scalars(point, &scalars)
    }

    /// Notes a local of which a part is read, unless it is large, as a loop may read every part.
    pub(super) fn note_owner(&mut self, node: Node, local: LocalId) -> Outcome<'db> {
        match self.local(local).len() <= MOST_WATCHED / 4 {
            true => self.note_local(Point::Value(node), local),
            false => self.observe(node, local),
        }
    }

    /// Reads the target of a `+=`. The range that is shown there is the new one.
    pub(super) fn old_value(&mut self, target: ExpressionId) -> Outcome<'db> {
        let watch = self.watch;
        if watch == Watch::Ranges {
            self.watch = Watch::Nothing;
        }
        self.expression(target, false)?;
        self.watch = watch;
        Ok(())
    }

    pub(super) fn observe(&mut self, node: Node, local: LocalId) -> Outcome<'db> {
        if self.watch != Watch::Ranges || self.local(local).len() > MOST_WATCHED {
            return Ok(());
        }
        let scalars = self.local(local).to_vec();
        let values = self.values(&scalars);
        self.set_node(node);
        self.build(|builder| builder.observe(&values))
    }

    fn local(&self, local: LocalId) -> &[Scalar] {
        &self.locals[local.index()]
    }

    /// It counts as no operation, since it is no part of the program.
    fn note_scalars(&mut self, point: Point, scalars: &[Scalar]) -> Outcome<'db> {
        let values = self.values(scalars);
        self.builder.set_site(point.site());
        let noted = self.builder.observe(&values);
        (self.builder).set_site(self.node.map_or(Site::default(), Node::site));
        noted.map_err(|error| self.refused(&error))
    }
}
