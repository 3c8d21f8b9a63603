//! Statements, with a work list in place of recursion.

use fmag_ir::Block;
use smallvec::SmallVec;

use super::control::{Join, Loop};
use super::scalar::Scalar;
use super::{Lowerer, Node, Outcome, Point, Stop};

use crate::parse::{
    BinaryOperator, ExpressionId, ExpressionKind as E, LocalId, StatementId, StatementKind as S,
};
use crate::{Code, Diagnostic};

/// Past this, adding 1 no longer changes an f32.
const LARGEST_BOUND: f32 = 16_777_216.0;

enum Task<'db> {
    Statements(&'db [StatementId]),
    /// Tries the arms of an `if` from this one on.
    Arm(StatementId, usize, Join),
    /// Leaves the arm before this one, and goes on in the block where its condition failed.
    Otherwise(StatementId, usize, Join, Block, Vec<Scalar>),
    EndIf(StatementId, Join),
    /// Runs the innermost loop from this index up to that one.
    Iterate(f32, f32),
}

impl<'db> Lowerer<'db> {
    pub(super) fn body(&mut self, body: StatementId) -> Outcome<'db> {
        let mut tasks = vec![self.block(body)];
        while let Some(task) = tasks.pop() {
            match task {
                Task::Statements([first, rest @ ..]) if self.is_reachable => {
                    tasks.push(Task::Statements(rest));
                    self.statement(*first, &mut tasks)?;
                }
                Task::Statements(_) => {}
                Task::Arm(id, index, join) => self.arm(id, index, join, &mut tasks)?,
                Task::Otherwise(id, index, mut join, block, before) => {
                    join.add(self.leave_statement(id, id)?);
                    self.resume(block)?;
                    self.restore(id, &before);
                    tasks.push(Task::Arm(id, index, join));
                }
                Task::EndIf(id, join) => self.rejoin(id, join)?,
                Task::Iterate(index, end) => self.iterate(index, end, &mut tasks)?,
            }
        }
        Ok(())
    }

    fn block(&self, id: StatementId) -> Task<'db> {
        match &self.tree[id].kind {
            S::Block(statements) => Task::Statements(statements),
            _ => Task::Statements(&[]),
        }
    }

    fn statement(&mut self, id: StatementId, tasks: &mut Vec<Task<'db>>) -> Outcome<'db> {
        self.visit(1)?;
        self.note(Point::Effect(Node::Statement(id)), 0)?;
        match self.tree[id].kind {
            S::Declare {
                ref locals, value, ..
            } => {
                self.expression(value, locals.iter().any(|&it| self.semantics.is_folded(it)))?;
                self.bind_all(locals)?;
            }
            S::Assign {
                target,
                operator,
                value,
                ..
            } => self.assignment(id, target, operator, value)?,
            S::If { .. } => tasks.push(Task::Arm(id, 0, Join::default())),
            S::For { start, end, .. } => tasks.push(self.begin_loop(id, start, end)?),
            S::Each { element, array, .. } => {
                self.expression(array, self.semantics.is_folded(element))?;
                let elements = self.pop(self.width(array));
                let count = elements.len() / self.semantics.local_type(element).width();
                self.loops.push(Loop {
                    elements,
                    ..Loop::new(id, count as f64)
                });
                self.count_iterations(count)?;
                tasks.push(Task::Iterate(0.0, count as f32));
            }
            S::Return(value) => {
                self.expression(value, false)?;
                let results = self.pop(self.width(value));
                let edge = self.leave(Node::Statement(id), results)?;
                self.exit.add(edge);
            }
            S::Break | S::Continue => {
                let innermost = self.loops.len().checked_sub(1).ok_or(Stop::Unsound)?;
                let edge = self.leave_statement(self.loops[innermost].statement, id)?;
                match self.tree[id].kind {
                    S::Break => self.loops[innermost].breaks.add(edge),
                    _ => self.loops[innermost].continues.add(edge),
                }
            }
            S::Block(_) => tasks.push(self.block(id)),
            S::Expression(_) | S::Empty => {}
        }
        Ok(())
    }

    /// Moves the value on top of the stack into a new local.
    pub(super) fn bind(&mut self, local: LocalId) -> Outcome<'db> {
        self.bind_all(&[local])
    }

    fn bind_all(&mut self, locals: &[LocalId]) -> Outcome<'db> {
        locals.iter().rev().try_for_each(|&it| self.store(it))?;
        (locals.iter()).try_for_each(|&it| self.note_local(Point::Value(Node::Local(it)), it))
    }

    fn store(&mut self, local: LocalId) -> Outcome<'db> {
        let width = self.semantics.local_type(local).width();
        let start = self.stack.len() - width;
        if self.semantics.is_variable(local) {
            self.set_node(Node::Local(local));
            for at in start..start + width {
                let value = self.value(self.stack[at]);
                self.stack[at] = Scalar::Value(self.build(|builder| builder.variable(value))?);
            }
        }
        self.locals[local.index()] = self.stack.drain(start..).collect();
        self.label(local, 0..width)
    }

    /// Ties the current values of these components to their variable, for reports on registers.
    pub(super) fn label(
        &mut self,
        local: LocalId,
        components: impl IntoIterator<Item = usize>,
    ) -> Outcome<'db> {
        for component in components {
            if let Scalar::Value(value) = self.locals[local.index()][component] {
                let labelled = self
                    .builder
                    .label(value, Node::Local(local).site(), component);
                labelled.map_err(|error| self.refused(&error))?;
            }
        }
        Ok(())
    }

    fn assignment(
        &mut self,
        id: StatementId,
        target: ExpressionId,
        operator: Option<BinaryOperator>,
        value: ExpressionId,
    ) -> Outcome<'db> {
        let places = match &self.tree[target].kind {
            E::Tuple(parts) => &parts[..],
            _ => std::slice::from_ref(&target),
        };
        if let Some(operator) = operator {
            self.old_value(target)?;
            self.expression(value, false)?;
            self.set_node(Node::Statement(id));
            self.binary(operator, target, value)?;
            self.note(Point::Value(Node::Statement(id)), self.width(target))?;
        } else {
            self.expression(value, false)?;
        }
        let start = self.stack.len() - self.width(target);
        // Every index has its value from before the assignment.
        let parts: SmallVec<[_; 1]> = places
            .iter()
            .map(|&it| self.place(it))
            .collect::<Outcome<_>>()?;
        let mut next = start;
        for (&place, part) in places.iter().zip(&parts) {
            if let Some((local, selection)) = part {
                self.set_node(Node::Statement(id));
                self.write(*local, selection, next)?;
                self.note_local(
                    Point::Effect(Node::Expression(self.tree[place].first)),
                    *local,
                )?;
            }
            next += self.width(place);
        }
        self.stack.truncate(start);
        Ok(())
    }

    fn arm(
        &mut self,
        id: StatementId,
        index: usize,
        join: Join,
        tasks: &mut Vec<Task<'db>>,
    ) -> Outcome<'db> {
        let S::If { arms, otherwise } = &self.tree[id].kind else {
            return Err(Stop::Unsound);
        };
        let Some(&(condition, block)) = arms.get(index) else {
            tasks.push(Task::EndIf(id, join));
            tasks.extend(otherwise.map(|block| self.block(block)));
            return Ok(());
        };
        self.expression(condition, false)?;
        match self.stack.pop().ok_or(Stop::Unsound)? {
            Scalar::Known(guard) if guard > 0.0 => {
                tasks.extend([Task::EndIf(id, join), self.block(block)])
            }
            Scalar::Known(_) => tasks.push(Task::Arm(id, index + 1, join)),
            Scalar::Value(guard) => {
                self.set_node(Node::Expression(condition));
                let (failed, before) = (self.branch(guard)?, self.snapshot(id));
                self.visit(before.len())?;
                tasks.extend([
                    Task::Otherwise(id, index + 1, join, failed, before),
                    self.block(block),
                ]);
            }
        }
        Ok(())
    }

    fn begin_loop(
        &mut self,
        statement: StatementId,
        start: ExpressionId,
        end: ExpressionId,
    ) -> Outcome<'db, Task<'db>> {
        let bounds = [self.number(start)?, self.number(end)?];
        let count = (f64::from(bounds[1]) - f64::from(bounds[0])).max(0.0);
        self.loops.push(Loop::new(statement, count));
        self.count_iterations(count as usize)?;
        for (expression, bound) in [start, end].into_iter().zip(bounds) {
            if bound.fract() != 0.0 || bound.abs() > LARGEST_BOUND {
                let message =
                    format!("a loop bound must be a whole number within ±{LARGEST_BOUND}");
                let error = Diagnostic::new(Code::LoopBound, self.at(expression), message);
                let hint =
                    "count in steps of 1 and scale the index, or round the bound with `floor`";
                return Err(error.label(format!("this is {bound}")).hint(hint).into());
            }
        }
        Ok(Task::Iterate(bounds[0], bounds[1]))
    }

    fn iterate(&mut self, value: f32, end: f32, tasks: &mut Vec<Task<'db>>) -> Outcome<'db> {
        let open = self.loops.last_mut().ok_or(Stop::Unsound)?;
        let (id, continues) = (open.statement, std::mem::take(&mut open.continues));
        self.rejoin(id, continues)?;
        if let S::For { index, body, .. }
        | S::Each {
            element: index,
            body,
            ..
        } = &self.tree[id].kind
            && self.is_reachable
            && value < end
        {
            let width = self.semantics.local_type(*index).width();
            match self
                .loops
                .last()
                .and_then(|it| it.elements.chunks(width).nth(value as usize))
            {
                Some(element) => self.stack.extend_from_slice(element),
                None => self.stack.push(Scalar::Known(value)),
            }
            tasks.extend([Task::Iterate(value + 1.0, end), self.block(*body)]);
            return self.bind(*index);
        }
        let breaks = self.loops.pop().ok_or(Stop::Unsound)?.breaks;
        self.rejoin(id, breaks)
    }
}
