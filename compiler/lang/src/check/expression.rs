//! The types of expressions and operators.

use super::{Checker, Target};
use crate::limits::POLL_INTERVAL;
use crate::parse::{BinaryOperator as B, ExpressionId, ExpressionKind as E, Tokens};
use crate::types::Type;
use crate::{Code, Diagnostic};

impl<'db> Checker<'db> {
    pub(super) fn expression(&mut self, root: ExpressionId) -> Type {
        for id in self.tree.subtree(root) {
            if id.index().is_multiple_of(POLL_INTERVAL) {
                self.db.unwind_if_revision_cancelled();
            }
            self.result.types[id.index()] = self.node(id);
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
            } => {
                self.expect_condition(condition);
                self.arms(then, otherwise)
            }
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

    fn negation(&mut self, id: ExpressionId, operand: ExpressionId) -> Type {
        let found = self.type_of(operand);
        if matches!(found, Type::Float(_) | Type::Unknown) {
            return found;
        }
        let error = self.typed_error(Code::Operands, operand, format!("cannot negate `{found}`"));
        self.report(match found {
            Type::Bool => error.fix(
                "write `!` for the opposite",
                [(self.at(self.tree[id].tokens.first()), "!")],
            ),
            _ => error.hint("take the tuple apart, and negate its values"),
        })
    }

    fn opposite(&mut self, id: ExpressionId, operand: ExpressionId) -> Type {
        let is_number = self.type_of(operand) == Type::F32 && self.has_room();
        let Some(comparison) = is_number.then(|| self.comparison_from(id)).flatten() else {
            return self.expect_condition(operand);
        };
        let whole = self.tree[comparison].tokens;
        let edits = [
            (self.at(whole.first()), "!("),
            (self.at(whole.after()), ")"),
        ];
        let message = "`!` applies before the comparison, to a number";
        let error = self.typed_error(Code::Condition, operand, message);
        self.report(error.fix("put the comparison in parentheses", edits))
    }

    /// The comparison of numbers whose left side starts with an operand.
    fn comparison_from(&self, operand: ExpressionId) -> Option<ExpressionId> {
        let first = self.tree[operand].first;
        let later = (operand.0 + 1..self.tree.expressions.len() as u32).map(ExpressionId);
        for outer in later.filter(|&it| self.tree[it].first <= first) {
            let E::Binary {
                operator, right, ..
            } = self.tree[outer].kind
            else {
                return None;
            };
            match operator {
                _ if self.tree[outer].first != first => return None,
                _ if operator.is_arithmetic() => {}
                B::And | B::Or => return None,
                // These also compare two `bool`s, and the right side has no type yet.
                B::Equal | B::NotEqual if !matches!(self.tree[right].kind, E::Number(_)) => {
                    return None;
                }
                _ => return Some(outer),
            }
        }
        None
    }

    /// Notes the prelude's function behind an operator.
    pub(super) fn operator_target(&mut self, operator: B, sign: Tokens) -> Option<Target<'db>> {
        let function = self.scope.operator_function(self.db, operator)?;
        self.depend_on(function, sign);
        Some(Target::Item(function))
    }

    pub(super) fn binary(
        &mut self,
        operator: B,
        sign: Tokens,
        left: ExpressionId,
        right: ExpressionId,
    ) -> Type {
        if matches!(operator, B::And | B::Or) {
            self.expect_condition(left);
            return self.expect_condition(right);
        }
        let (a, b) = (self.type_of(left), self.type_of(right));
        let result = match (&a, &b) {
            (Type::Unknown, _) | (_, Type::Unknown) => Some(Type::Unknown),
            _ if operator.is_arithmetic() => a.broadcast(&b),
            (Type::Float(1), Type::Float(1)) => Some(Type::Bool),
            (Type::Bool, Type::Bool) if matches!(operator, B::Equal | B::NotEqual) => {
                Some(Type::Bool)
            }
            _ => None,
        };
        result.unwrap_or_else(|| self.wrong_operands(operator, sign, [left, right]))
    }

    fn wrong_operands(&mut self, operator: B, sign: Tokens, operands: [ExpressionId; 2]) -> Type {
        let ([left, right], is_arithmetic) = (operands, operator.is_arithmetic());
        let (a, b, symbol) = (self.type_of(left), self.type_of(right), operator.symbol());
        if let (false, Type::Bool, &E::Binary { right: middle, .. }) =
            (is_arithmetic, &a, &self.tree[left].kind)
            && self.type_of(middle) == Type::F32
            && b == Type::F32
        {
            let both = format!("{0} && {0}", self.quote(middle));
            let error = Diagnostic::new(Code::Operands, self.at(sign), "comparisons do not chain")
                .label("this compares a `bool` with a number")
                .fix("compare twice", [(self.at_expression(middle), &*both)]);
            return self.report(error);
        }
        let message = format!("cannot apply `{symbol}` to `{a}` and `{b}`");
        let error = Diagnostic::new(Code::Operands, self.at(sign), message)
            .cause(self.at_expression(left), self.type_label(left))
            .cause(self.at_expression(right), self.type_label(right));
        let flag = operands
            .into_iter()
            .find(|&it| self.type_of(it) == Type::Bool);
        self.report(match (&a, &b, flag) {
            (Type::Tuple(_), ..) | (_, Type::Tuple(_), _) => error
                .label("a tuple is not a number")
                .hint("take it apart first, with `let (a, b) = …`"),
            (_, _, Some(flag)) => {
                self.suggest_conversion(error.label("a `bool` is not a number"), flag, &Type::F32)
            }
            _ if is_arithmetic => {
                let (wide, narrow) = if a.width() > b.width() {
                    (left, &b)
                } else {
                    (right, &a)
                };
                self.suggest_conversion(error.label("the widths differ"), wide, narrow)
            }
            _ => error
                .label("comparisons take scalars")
                .hint("compare one component at a time, or a `length`; `step` applies to vectors"),
        })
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

    fn index(&mut self, base: ExpressionId, index: ExpressionId) -> Type {
        let (vector, position) = (self.type_of(base), self.type_of(index));
        if !vector.is_vector() && !vector.is_unknown() {
            let error = self.typed_error(Code::Index, base, format!("cannot index `{vector}`"));
            return self.report(error.hint(match vector {
                Type::Tuple(_) => "take the tuple apart with `let (a, b) = …`",
                _ => "only a vector has components; remove the index",
            }));
        }
        if position == Type::F32 {
            self.require_constant(index, "an index");
        } else if !position.is_unknown() {
            let message = format!("an index must be an `f32`, not `{position}`");
            self.report(
                self.typed_error(Code::Index, index, message)
                    .hint("write a whole number"),
            );
        }
        if let (E::Number(bits), true) = (&self.tree[index].kind, vector.is_vector())
            && let Err(error) =
                super::component_at(self.at_expression(index), f32::from_bits(*bits), &vector)
        {
            self.report(*error);
        }
        Type::F32
    }
}
