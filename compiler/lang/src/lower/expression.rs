//! Expressions. Each leaves its components on the stack.

use fmag_ir::Block;

use super::control::Join;
use super::scalar::{Operation, Scalar};
use super::{Lowerer, Node, Outcome, Point, Stop, Watch, constants};
use crate::check::{Target, component, component_at};
use crate::parse::{BinaryOperator, ExpressionId, ExpressionKind as E};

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
    /// Repeats a scalar on top of the stack to this width.
    Splat(usize),
    /// Sets whether calls are run now.
    Fold(bool),
    /// The value of this expression is on the stack.
    Note(ExpressionId),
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
                Step::Splat(width) => self.splat(width),
                Step::Fold(is_folding) => self.is_folding = is_folding,
                Step::Note(id) => self.note(Point::Value(Node::Expression(id)), self.width(id))?,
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
        match self.tree[id].kind {
            E::Missing => return Err(Stop::Unsound),
            E::Number(bits) => self.stack.push(Scalar::Known(f32::from_bits(bits))),
            E::Bool(holds) => self.stack.push(Scalar::Known(f32::from(u8::from(holds)))),
            E::Name(_) => self.read(id)?,
            E::Conditional { condition, .. } => self
                .steps
                .extend([Step::Choose(id), Step::Enter(condition)]),
            E::Binary {
                operator: BinaryOperator::And | BinaryOperator::Or,
                left,
                ..
            } => self
                .steps
                .extend([Step::ShortCircuit(id), Step::Enter(left)]),
            E::Index { base, index } => {
                let (after, before) = (Step::Fold(self.is_folding), Step::Fold(true));
                self.steps.extend([
                    Step::Finish(id),
                    after,
                    Step::Enter(index),
                    before,
                    Step::Enter(base),
                ]);
            }
            ref kind => {
                self.steps.push(Step::Finish(id));
                self.steps.extend(kind.children().rev().map(Step::Enter));
            }
        }
        Ok(())
    }

    fn read(&mut self, id: ExpressionId) -> Outcome<'db> {
        match self.semantics.target(id) {
            Some(Target::Local(local)) => {
                let width = self.width(id);
                self.stack
                    .extend_from_slice(&self.locals[local.index()][..width]);
                self.observe(Node::Expression(id), local)
            }
            Some(Target::Item(constant)) => {
                let numbers = constants::computed(self.db, constant).as_ref();
                let numbers = numbers.map_err(|_| Stop::Unsound)?.0.iter();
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
            E::Not(_) => self.map_components(Operation::Not, &[1], 1)?,
            E::Binary { operator, .. } if let Some(result) = self.decided(operator) => {
                self.stack.truncate(self.stack.len() - 2);
                self.stack.push(result);
            }
            E::Binary {
                operator,
                left,
                right,
                ..
            } => self.binary(operator, [self.width(left), self.width(right)])?,
            E::Call { ref arguments, .. } => self.invocation(id, arguments)?,
            E::Swizzle { base, ref letters } => {
                self.pick(base, letters.text.chars().filter_map(component))
            }
            E::Index { base, index } => {
                let position = self.pop_known()?;
                self.pick(base, [self.component(base, index, position)?]);
            }
            // The components of the operands are already those of the whole.
            _ => {}
        }
        Ok(())
    }

    pub(super) fn binary(&mut self, operator: BinaryOperator, widths: [usize; 2]) -> Outcome<'db> {
        let operation = match operator {
            BinaryOperator::Divide | BinaryOperator::Remainder => {
                Operation::Call(self.operator_function(operator).ok_or(Stop::Unsound)?, 1)
            }
            _ => Operation::Binary(operator),
        };
        self.map_components(operation, &widths, widths[0].max(widths[1]))
    }

    fn invocation(&mut self, id: ExpressionId, arguments: &[ExpressionId]) -> Outcome<'db> {
        let mut widths = std::mem::take(&mut self.widths);
        widths.clear();
        widths.extend(arguments.iter().map(|&argument| self.width(argument)));
        let widest = widths.iter().copied().max().unwrap_or(1);
        match self.semantics.target(id) {
            Some(Target::Intrinsic(intrinsic)) => {
                self.map_components(Operation::Intrinsic(intrinsic), &widths, widest)?;
            }
            Some(Target::Item(callee)) => {
                let lanes = if self.is_componentwise(callee) {
                    widest
                } else {
                    1
                };
                let operation = Operation::Call(callee, self.width(id) / lanes);
                self.map_components(operation, &widths, lanes)?;
            }
            _ if widths == [1] => self.splat(self.width(id)),
            _ => {}
        }
        self.widths = widths;
        Ok(())
    }

    fn splat(&mut self, width: usize) {
        let scalar = self.stack[self.stack.len() - 1];
        self.stack.extend(std::iter::repeat_n(scalar, width - 1));
    }

    /// Replaces the value of `base` by some of its components.
    fn pick(&mut self, base: ExpressionId, components: impl IntoIterator<Item = usize>) {
        let whole = self.stack.len() - self.width(base)..self.stack.len();
        for component in components {
            self.stack.push(self.stack[whole.start + component]);
        }
        self.stack.drain(whole);
    }

    pub(super) fn component(
        &self,
        base: ExpressionId,
        index: ExpressionId,
        position: f32,
    ) -> Outcome<'db, usize> {
        component_at(self.at(index), position, self.semantics.type_of(base)).map_err(Stop::Error)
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
            self.steps.push(Step::Splat(self.width(id)));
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
