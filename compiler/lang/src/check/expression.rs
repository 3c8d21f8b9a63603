//! The types of expressions.

use super::Checker;
use crate::Code;
use crate::limits::POLL_INTERVAL;
use crate::parse::{ExpressionId, ExpressionKind as E};
use crate::types::Type;

impl<'db> Checker<'db> {
    pub(super) fn expression(&mut self, root: ExpressionId) -> Type {
        for id in self.tree.subtree(root) {
            if id.index().is_multiple_of(POLL_INTERVAL) {
                self.db.unwind_if_revision_cancelled();
            }
            self.result.types[id.index()] = self.node(id);
            self.false_friend(id);
            self.result.constants[id.index()] = self.can_be_known(id);
        }
        self.type_of(root)
    }

    /// The type of an expression whose operands have theirs.
    pub(super) fn node(&mut self, id: ExpressionId) -> Type {
        match self.tree[id].kind {
            E::Missing => Type::Unknown,
            E::Number(_) => Type::F32,
            E::Bool(_) => Type::Bool,
            E::Name(ref name) => self.name(id, name),
            E::Group(inner) => self.type_of(inner),
            E::Tuple(ref parts) => self.tuple(parts),
            E::Array(ref elements) => self.array(id, elements),
            E::Repeat { value, count } => {
                let element = self.element(value);
                self.repeated(element, count, self.tree[id].tokens)
            }
            E::Negate(operand) => self.negation(id, operand),
            E::Not(operand) => self.opposite(id, operand),
            E::Binary {
                operator,
                sign,
                left,
                right,
            } => {
                self.result.targets[id.index()] = self.operator_target(operator, sign);
                self.binary(operator, sign, left, right)
            }
            E::Conditional {
                condition,
                then,
                otherwise,
            } => self.conditional(condition, then, otherwise),
            E::Call {
                ref callee,
                ref arguments,
            } => self.call(id, callee, arguments),
            E::Swizzle { base, ref letters } => self.swizzle(id, base, letters),
            E::Index { base, index } => self.index(base, index),
        }
    }

    fn tuple(&mut self, parts: &[ExpressionId]) -> Type {
        let is_tuple = |&&part: &&ExpressionId| matches!(self.type_of(part), Type::Tuple(_));
        if let Some(&inner) = parts.iter().find(is_tuple) {
            let error = self.typed_error(Code::Tuple, inner, "tuples do not nest");
            return self.report(error.hint("take it apart first, with `let (a, b) = …`"));
        }
        Type::of_parts(parts.iter().map(|&part| self.type_of(part)))
    }

    fn arms(&mut self, then: ExpressionId, otherwise: ExpressionId) -> Type {
        let (a, b) = (self.type_of(then), self.type_of(otherwise));
        if a.is_unknown() || b.is_unknown() {
            return Type::Unknown;
        }
        if a == b {
            return a;
        }
        a.broadcast(&b).unwrap_or_else(|| {
            let message = format!("the two values of `?:` differ in type: `{a}` and `{b}`");
            let error = self.typed_error(Code::Mismatch, otherwise, message);
            let error = error.cause(self.at_expression(then), self.type_label(then));
            self.report(self.suggest_conversion(error, otherwise, &a))
        })
    }

    fn conditional(
        &mut self,
        condition: ExpressionId,
        then: ExpressionId,
        otherwise: ExpressionId,
    ) -> Type {
        let Type::Bools(width) = self.type_of(condition) else {
            self.expect_condition(condition);
            return self.arms(then, otherwise);
        };
        let each = self.arms(then, otherwise);
        let wide = if each.is_truth() {
            Type::Bools(width)
        } else {
            Type::Float(width)
        };
        match each.broadcast(&wide) {
            Some(result) => result,
            None if each.is_unknown() => each,
            None => {
                let message =
                    format!("`boolx{width}` cannot choose between components of `{each}`");
                let error = self.typed_error(Code::Condition, condition, message);
                let error = error.cause(self.at_expression(then), self.type_label(then));
                self.report(self.suggest_conversion(error, condition, &Type::Bool))
            }
        }
    }
}
