//! The types of operators.

use super::{Checker, Report, Target};
use crate::parse::{BinaryOperator as B, ExpressionId, ExpressionKind as E, Tokens};
use crate::types::Type;
use crate::{Code, Diagnostic};

/// The type of `a operator b`, if there is such an operation.
fn result(operator: B, a: &Type, b: &Type) -> Option<Type> {
    let is_matrix = |it: &Type| matches!(it, Type::Matrix { .. });
    if let (B::Multiply, Some([rows, _, columns])) = (operator, a.product_shape(b)) {
        return Some(match rows.min(columns) {
            1 => Type::Float(rows.max(columns)),
            _ => Type::Matrix { columns, rows },
        });
    }
    match (operator, a, b) {
        (B::Add | B::Subtract, ..) if is_matrix(a) && a == b => Some(a.clone()),
        (B::Multiply, &Type::F32, matrix) | (B::Multiply, matrix, &Type::F32)
            if is_matrix(matrix) =>
        {
            Some(matrix.clone())
        }
        _ => match (operator, a.broadcast(b)?) {
            (B::And | B::Or | B::Equal | B::NotEqual, both) if both.is_truth() => Some(both),
            (B::And | B::Or, _) => None,
            (_, both) if both.is_truth() => None,
            (_, both) if operator.is_arithmetic() => Some(both),
            (_, both) => Some(Type::truths(both.width())),
        },
    }
}

impl<'db> Checker<'db> {
    pub(super) fn negation(&mut self, id: ExpressionId, operand: ExpressionId) -> Type {
        let found = self.type_of(operand);
        if matches!(found, Type::Float(_) | Type::Matrix { .. } | Type::Unknown) {
            return found;
        }
        let error = self.typed_error(Code::Operands, operand, format!("cannot negate `{found}`"));
        self.report(match found {
            Type::Bool | Type::Bools(_) => error.fix(
                "write `!` for the opposite",
                [(self.at(self.tree[id].tokens.first()), "!")],
            ),
            Type::Tuple(_) => error.hint("take the tuple apart, and negate its values"),
            _ => error.hint("negate the numbers in it one by one"),
        })
    }

    pub(super) fn opposite(&mut self, id: ExpressionId, operand: ExpressionId) -> Type {
        if let found @ (Type::Bools(_) | Type::Unknown) = self.type_of(operand) {
            return found;
        }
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
        let (a, b) = (self.type_of(left), self.type_of(right));
        if matches!(operator, B::And | B::Or) && !(a.is_truth() && b.is_truth()) {
            for side in [left, right] {
                if !self.type_of(side).is_truth() {
                    self.expect_condition(side);
                }
            }
            return Type::Unknown;
        }
        if a.is_unknown() || b.is_unknown() {
            return Type::Unknown;
        }
        result(operator, &a, &b)
            .unwrap_or_else(|| self.wrong_operands(operator, sign, [left, right]))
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
        let flag = operands.into_iter().find(|&it| self.type_of(it).is_truth());
        self.report(match (&a, &b, flag) {
            (Type::Tuple(_), ..) | (_, Type::Tuple(_), _) => error
                .label("a tuple is not a number")
                .hint("take it apart first, with `let (a, b) = …`"),
            (Type::Struct(_), ..) | (_, Type::Struct(_), _) => error
                .label("operators do not apply to structs")
                .hint("apply it to the fields, or write a function"),
            (Type::Array(_), ..) | (_, Type::Array(_), _) => error
                .label("operators do not apply to arrays")
                .hint("apply it to the elements, in a `for` loop"),
            (Type::Matrix { .. }, ..) | (_, Type::Matrix { .. }, _) => {
                self.wrong_matrix(error, operator, &a, &b)
            }
            (Type::Bools(_), Type::Bools(_), _) if a != b => error
                .label("the widths differ")
                .hint("give both sides one width"),
            (_, _, Some(flag)) => {
                let number = Type::Float(self.type_of(flag).width() as u8);
                self.suggest_conversion(error.label("a `bool` is not a number"), flag, &number)
            }
            _ => {
                let (wide, narrow) = if a.width() > b.width() {
                    (left, &b)
                } else {
                    (right, &a)
                };
                self.suggest_conversion(error.label("the widths differ"), wide, narrow)
            }
        })
    }

    fn wrong_matrix(&self, error: Report<'db>, operator: B, a: &Type, b: &Type) -> Report<'db> {
        match operator {
            B::Multiply => {
                let error = error.label("the sizes do not fit").note("`f32xCxR` has C columns and R rows: it takes an `f32xC` on its right, or an `f32xR` on its left");
                match b.product_shape(a) {
                    Some(_) => error.hint("swap the two sides, or `transpose` the matrix"),
                    None => {
                        error.hint("give the left side as many columns as the right side has rows")
                    }
                }
            }
            B::Add | B::Subtract => error
                .label("the shapes differ")
                .hint("a matrix is added only to one of its own type"),
            B::Divide => error
                .label("matrices do not divide")
                .hint("multiply by `1 / x`, or by `inverse(m)`"),
            _ => error
                .label("not an operation on matrices")
                .hint("apply it to each column, as in `m[0]`"),
        }
    }
}
