//! Expressions. Each leaves its components on the stack.

use std::ops::Range;

use fmag_ir::Block;

use super::control::Join;
use super::scalar::{Operation, Scalar};
use super::{Lowerer, Node, Outcome, Point, Stop, Watch, constants};
use crate::check::Target;
use crate::intrinsic::Intrinsic;
use crate::parse::{BinaryOperator, ExpressionId, ExpressionKind as E};
use crate::types::Type;

pub(super) enum Step {
    Enter(ExpressionId),
    /// The operands are on the stack.
    Finish(ExpressionId),
    /// The left side of this `&&` or `||` is on the stack.
    ShortCircuit(ExpressionId),
    /// The condition of this `?:` is on the stack.
    Choose(ExpressionId),
    /// The first value of this `?:` is on the stack, and the second starts in this block.
    Otherwise(ExpressionId, Block),
    Merge(ExpressionId, Box<Join>),
    /// Repeats so many scalars on top of the stack, up to the second width.
    Repeat(usize, usize),
    /// Sets whether calls are run now.
    Fold(bool),
    /// The value of this expression is on the stack.
    Note(ExpressionId),
    /// Sets the component of a `?:` of vectors that is lowered.
    Lane(Option<usize>),
    /// Takes these scalars out of the stack.
    Drop(Range<usize>),
}

impl<'db> Lowerer<'db> {
    /// With `is_folding`, every component is known afterwards.
    pub(super) fn expression(&mut self, root: ExpressionId, is_folding: bool) -> Outcome<'db> {
        let was_folding = self.is_folding;
        self.is_folding |= is_folding;
        let floor = self.steps.len();
        self.steps.push(Step::Enter(root));
        while let Some(step) = (self.steps.len() > floor)
            .then(|| self.steps.pop())
            .flatten()
        {
            match step {
                Step::Enter(id) => self.enter(id)?,
                Step::Finish(id) => self.finish(id)?,
                Step::ShortCircuit(id) => self.short_circuit(id)?,
                Step::Choose(id) => self.choose(id)?,
                Step::Otherwise(id, block) => self.otherwise(id, block)?,
                Step::Merge(id, join) => self.merge_arms(id, *join)?,
                Step::Repeat(own, width) => self.repeat(own, width)?,
                Step::Fold(is_folding) => self.is_folding = is_folding,
                Step::Note(id) => self.note(Point::Value(Node::Expression(id)), self.width(id))?,
                Step::Lane(lane) => self.lanes.current = lane,
                Step::Drop(scalars) => drop(self.stack.drain(scalars)),
            }
        }
        self.is_folding = was_folding;
        Ok(())
    }

    /// The value of a scalar expression that the checker found to be constant.
    pub(super) fn number(&mut self, expression: ExpressionId) -> Outcome<'db, f32> {
        self.expression(expression, true)?;
        self.pop_known()
    }

    /// The components of such an expression of any type.
    pub(super) fn numbers(&mut self, expression: ExpressionId) -> Outcome<'db, Vec<f32>> {
        self.expression(expression, true)?;
        let scalars = self.pop(self.width(expression)).into_iter();
        scalars.map(|it| it.known().ok_or(Stop::Unsound)).collect()
    }

    fn pop_known(&mut self) -> Outcome<'db, f32> {
        self.stack
            .pop()
            .and_then(Scalar::known)
            .ok_or(Stop::Unsound)
    }

    pub(super) fn pop(&mut self, count: usize) -> Vec<Scalar> {
        self.stack.split_off(self.stack.len() - count)
    }

    fn enter(&mut self, id: ExpressionId) -> Outcome<'db> {
        self.visit(1)?;
        self.steps
            .extend((self.watch == Watch::Values).then_some(Step::Note(id)));
        if self.read_lane(id) {
            return Ok(());
        }
        match self.tree[id].kind {
            E::Missing => return Err(Stop::Unsound),
            E::Number(bits) => self.stack.push(Scalar::Known(f32::from_bits(bits))),
            E::Bool(holds) => self.stack.push(Scalar::Known(f32::from(u8::from(holds)))),
            E::Name(_) | E::Swizzle { .. } if self.is_stored(id) => self.read(id)?,
            E::Swizzle { .. } | E::Index { .. } => self.enter_path(id),
            E::Repeat { value, .. } => self.steps.extend([
                Step::Repeat(self.width(value), self.width(id)),
                Step::Enter(value),
            ]),
            E::Call { ref arguments, .. }
                if self.semantics.target(id) == Some(Target::Intrinsic(Intrinsic::Len)) =>
            {
                let (_, length) = self
                    .semantics
                    .type_of(arguments[0])
                    .element()
                    .ok_or(Stop::Unsound)?;
                self.stack.push(Scalar::Known(length as f32));
            }
            E::Conditional { condition, .. } if self.width(condition) > 1 => self.plan_lanes(id),
            E::Conditional { condition, .. } => self
                .steps
                .extend([Step::Choose(id), Step::Enter(condition)]),
            E::Binary {
                operator: BinaryOperator::And | BinaryOperator::Or,
                left,
                ..
            } if self.width(id) == 1 => self
                .steps
                .extend([Step::ShortCircuit(id), Step::Enter(left)]),
            ref kind => {
                self.steps.push(Step::Finish(id));
                self.steps.extend(kind.children().rev().map(Step::Enter));
            }
        }
        Ok(())
    }

    fn read(&mut self, id: ExpressionId) -> Outcome<'db> {
        self.visit_copy(self.width(id))?;
        match self.semantics.target(id) {
            Some(Target::Local(local)) => {
                self.stack.extend_from_slice(&self.locals[local.index()]);
                self.observe(Node::Expression(id), local)
            }
            Some(Target::Item(constant)) => {
                let numbers = constants::numbers(self.db, constant)?.iter();
                self.stack.extend(numbers.copied().map(Scalar::Known));
                Ok(())
            }
            _ => Err(Stop::Unsound),
        }
    }

    fn finish(&mut self, id: ExpressionId) -> Outcome<'db> {
        self.set_node(Node::Expression(id));
        let width = self.width(id);
        match self.tree[id].kind {
            E::Negate(_) => self.map_components(Operation::Negate, &[width], width)?,
            E::Not(_) => self.map_components(Operation::Not, &[width], width)?,
            E::Binary { operator, .. }
                if width == 1
                    && let Some(result) = self.decided(operator) =>
            {
                self.stack.truncate(self.stack.len() - 2);
                self.stack.push(result);
            }
            E::Binary {
                operator,
                left,
                right,
                ..
            } => self.binary(operator, left, right)?,
            E::Call { ref arguments, .. } => self.invocation(id, arguments)?,
            E::Swizzle { .. } | E::Index { .. } => self.read_path(id)?,
            // The components of the operands are already those of the whole.
            _ => {}
        }
        Ok(())
    }

    pub(super) fn binary(
        &mut self,
        operator: BinaryOperator,
        left: ExpressionId,
        right: ExpressionId,
    ) -> Outcome<'db> {
        let [a, b] = [left, right].map(|it| self.semantics.type_of(it));
        if let (BinaryOperator::Multiply, Some(shape)) = (operator, Type::product_shape(a, b)) {
            return self.product(shape);
        }
        let widths = [self.width(left), self.width(right)];
        let operation = match operator {
            BinaryOperator::Divide | BinaryOperator::Remainder => {
                Operation::Call(self.operator_function(operator).ok_or(Stop::Unsound)?, 1)
            }
            // Elsewhere these are true with a NaN, which would let a test pass on one.
            BinaryOperator::LessEqual | BinaryOperator::GreaterEqual | BinaryOperator::Equal
                if self.item.is_test(self.db) =>
            {
                Operation::Ordered(operator)
            }
            _ => Operation::Binary(operator),
        };
        self.map_components(operation, &widths, widths[0].max(widths[1]))
    }

    fn invocation(&mut self, id: ExpressionId, arguments: &[ExpressionId]) -> Outcome<'db> {
        let mut widths = std::mem::take(&mut self.widths);
        widths.clear();
        widths.extend(arguments.iter().map(|&argument| self.width(argument)));
        self.arrange(id, arguments, &mut widths)?;
        let widest = widths.iter().copied().max().unwrap_or(1);
        match self.semantics.target(id) {
            Some(Target::Intrinsic(intrinsic)) if intrinsic.is_generic() => {
                self.generic(id, intrinsic, &widths)?
            }
            Some(Target::Intrinsic(intrinsic)) => {
                self.map_components(Operation::Intrinsic(intrinsic), &widths, widest)?;
            }
            Some(Target::Item(callee)) if self.callee(callee).is_function => {
                let lanes = if self.is_componentwise(callee) {
                    widest
                } else {
                    1
                };
                let operation = Operation::Call(callee, self.width(id) / lanes);
                self.map_components(operation, &widths, lanes)?;
            }
            Some(Target::Constructor) if widths == [1] => self.repeat(1, self.width(id))?,
            _ => {}
        }
        self.widths = widths;
        Ok(())
    }

    fn repeat(&mut self, own: usize, width: usize) -> Outcome<'db> {
        self.visit_copy(width)?;
        let start = self.stack.len() - own;
        (start..start + width - own).for_each(|at| self.stack.push(self.stack[at]));
        Ok(())
    }

    /// The operand on top of the stack, if it is known and gives a `&&` or `||` its result.
    fn decided(&self, operator: BinaryOperator) -> Option<Scalar> {
        let decisive = match operator {
            BinaryOperator::And => false,
            BinaryOperator::Or => true,
            _ => return None,
        };
        let operand = *self.stack.last()?;
        ((operand.known()? > 0.0) == decisive).then_some(operand)
    }

    /// A right side that cannot matter is left out, as it may hold an index out of range.
    fn short_circuit(&mut self, id: ExpressionId) -> Outcome<'db> {
        let E::Binary {
            operator, right, ..
        } = self.tree[id].kind
        else {
            return Err(Stop::Unsound);
        };
        if self.decided(operator).is_none() {
            self.steps.extend([Step::Finish(id), Step::Enter(right)]);
        }
        Ok(())
    }

    /// A `?:` is a branch, so that each arm has the ranges that the condition gives.
    fn choose(&mut self, id: ExpressionId) -> Outcome<'db> {
        let E::Conditional {
            then, otherwise, ..
        } = self.tree[id].kind
        else {
            return Err(Stop::Unsound);
        };
        self.set_node(Node::Expression(id));
        match self.stack.pop().ok_or(Stop::Unsound)? {
            Scalar::Known(guard) => self.enter_arm(id, if guard > 0.0 { then } else { otherwise }),
            Scalar::Value(guard) => {
                let block = self.branch(guard)?;
                self.steps.push(Step::Otherwise(id, block));
                self.enter_arm(id, then);
            }
        }
        Ok(())
    }

    fn enter_arm(&mut self, id: ExpressionId, arm: ExpressionId) {
        if self.width(arm) != self.width(id) {
            self.steps.push(Step::Repeat(1, self.width(id)));
        }
        self.steps.push(Step::Enter(arm));
    }

    fn otherwise(&mut self, id: ExpressionId, block: Block) -> Outcome<'db> {
        let E::Conditional { otherwise, .. } = self.tree[id].kind else {
            return Err(Stop::Unsound);
        };
        let mut join = Join::default();
        let values = self.pop(self.width(id));
        join.add(self.leave(Node::Expression(id), values)?);
        self.resume(block)?;
        self.steps.push(Step::Merge(id, Box::new(join)));
        self.enter_arm(id, otherwise);
        Ok(())
    }

    fn merge_arms(&mut self, id: ExpressionId, mut join: Join) -> Outcome<'db> {
        let values = self.pop(self.width(id));
        join.add(self.leave(Node::Expression(id), values)?);
        let merged = self.merge(join)?;
        self.stack.extend(merged.unwrap_or_default());
        Ok(())
    }
}
