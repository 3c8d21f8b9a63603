//! Blocks, and the points where paths meet again.

use fmag_ir::{Block, Value};

use super::scalar::Scalar;
use super::{Lowerer, Node, Outcome, Stop};
use crate::parse::StatementId;

/// A block that has not been ended yet, and the values that it takes along.
pub(super) struct Edge {
    block: Block,
    /// What sent control this way. It is charged for the choice.
    cause: Node,
    values: Vec<Scalar>,
}

/// The paths that lead to one point.
#[derive(Default)]
pub(super) struct Join(Vec<Edge>);

impl Join {
    /// Adds a path, if there is one.
    pub fn add(&mut self, edge: Option<Edge>) {
        self.0.extend(edge);
    }
}

/// A loop that is being unrolled.
pub(super) struct Loop {
    pub statement: StatementId,
    pub count: f64,
    pub breaks: Join,
    pub continues: Join,
    /// The array that it goes through, if it does not count.
    pub elements: Vec<Scalar>,
}

impl Loop {
    pub fn new(statement: StatementId, count: f64) -> Self {
        let (breaks, continues) = Default::default();
        Self {
            statement,
            count,
            breaks,
            continues,
            elements: Vec::new(),
        }
    }
}

impl<'db> Lowerer<'db> {
    /// Goes on where the guard holds, and gives the block for where it does not.
    pub(super) fn branch(&mut self, guard: Value) -> Outcome<'db, Block> {
        let (then, otherwise) = (self.builder.new_block(), self.builder.new_block());
        self.build(|builder| builder.branch(guard, then, otherwise))?;
        self.resume(then)?;
        Ok(otherwise)
    }

    pub(super) fn resume(&mut self, block: Block) -> Outcome<'db> {
        self.is_reachable = true;
        self.builder
            .switch_to(block)
            .map_err(|error| self.refused(&error))
    }

    /// Sets the current path aside for a [`Join`].
    pub(super) fn leave(&mut self, cause: Node, values: Vec<Scalar>) -> Outcome<'db, Option<Edge>> {
        self.visit(values.len())?;
        let block = self.builder.current_block();
        let was_reachable = std::mem::replace(&mut self.is_reachable, false);
        Ok(was_reachable.then_some(Edge {
            block,
            cause,
            values,
        }))
    }

    /// Goes on where the paths meet, and gives their values there. `None` if there is no path.
    pub(super) fn merge(&mut self, Join(mut edges): Join) -> Outcome<'db, Option<Vec<Scalar>>> {
        if edges.len() <= 1 {
            let only = edges.pop();
            return only
                .map(|edge| self.resume(edge.block).map(|()| edge.values))
                .transpose();
        }
        let meeting = self.builder.new_block();
        for edge in &edges {
            self.resume(edge.block)?;
            self.set_node(edge.cause);
            self.builder
                .jump(meeting)
                .map_err(|error| self.refused(&error))?;
        }
        self.resume(meeting)?;
        self.set_node(edges[0].cause);
        let merged = (0..edges[0].values.len()).map(|index| self.phi(&edges, index));
        merged.collect::<Outcome<_>>().map(Some)
    }

    /// The scalars from one of two ways to compute them. The guard is a constant once the function
    /// is inlined, so only one way is kept.
    pub(super) fn either(
        &mut self,
        guard: Scalar,
        mut compute: impl FnMut(&mut Self, bool) -> Outcome<'db, Vec<Scalar>>,
    ) -> Outcome<'db, Vec<Scalar>> {
        let (node, guard) = (self.node.ok_or(Stop::Unsound)?, self.value(guard));
        let (otherwise, mut join) = (self.branch(guard)?, Join::default());
        let first = compute(self, true)?;
        join.add(self.leave(node, first)?);
        self.resume(otherwise)?;
        let second = compute(self, false)?;
        join.add(self.leave(node, second)?);
        self.merge(join)?.ok_or(Stop::Unsound)
    }

    fn phi(&mut self, edges: &[Edge], index: usize) -> Outcome<'db, Scalar> {
        let first = edges[0].values[index];
        if edges.iter().all(|edge| edge.values[index] == first) {
            return Ok(first);
        }
        let incoming = edges
            .iter()
            .map(|edge| (edge.block, self.value(edge.values[index])));
        let incoming: Vec<_> = incoming.collect();
        self.build(|builder| builder.phi(&incoming))
            .map(Scalar::Value)
    }

    /// The components of the variables that an `if` or a `for` assigns to.
    pub(super) fn snapshot(&self, statement: StatementId) -> Vec<Scalar> {
        let locals = self.semantics.assigned[&statement].iter();
        let components = locals.flat_map(|&local| &self.locals[local.index()]);
        components.copied().collect()
    }

    pub(super) fn restore(&mut self, statement: StatementId, mut values: &[Scalar]) {
        for &local in &self.semantics.assigned[&statement] {
            let (own, rest) = values.split_at(self.semantics.local_type(local).width());
            self.locals[local.index()].copy_from_slice(own);
            values = rest;
        }
    }

    /// Sets the current path aside, with the variables that `statement` assigns to.
    pub(super) fn leave_statement(
        &mut self,
        statement: StatementId,
        cause: StatementId,
    ) -> Outcome<'db, Option<Edge>> {
        if !self.is_reachable {
            return Ok(None);
        }
        self.leave(Node::Statement(cause), self.snapshot(statement))
    }

    /// Goes on after `statement`, or after one of its iterations, where the current path and
    /// those of `join` meet.
    pub(super) fn rejoin(&mut self, statement: StatementId, mut join: Join) -> Outcome<'db> {
        if join.0.is_empty() {
            return Ok(());
        }
        join.add(self.leave_statement(statement, statement)?);
        if let Some(values) = self.merge(join)? {
            self.restore(statement, &values);
            for &local in &self.semantics.assigned[&statement] {
                self.label(local, 0..self.semantics.local_type(local).width())?;
            }
        }
        Ok(())
    }
}
