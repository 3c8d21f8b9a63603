//! Products of matrices, and the intrinsics that take a whole family of types.

use super::scalar::{Operation, Scalar};
use super::{Lowerer, Outcome, Stop};
use crate::intrinsic::Intrinsic;
use crate::parse::{BinaryOperator as B, ExpressionId};
use crate::types::Type;

impl<'db> Lowerer<'db> {
    /// Replaces the two factors on the stack by their product, of a [shape](Type::product_shape).
    pub(super) fn product(&mut self, shape: [u8; 3]) -> Outcome<'db> {
        let [rows, terms, columns] = shape.map(usize::from);
        let (right, left) = (self.pop(terms * columns), self.pop(rows * terms));
        let multiply = |this: &mut Self, is_fast| {
            let entries = right
                .chunks(terms)
                .flat_map(|it| (0..rows).map(move |row| (row, it)));
            let entry = |(row, column): (usize, &[Scalar])| {
                let row = left[row..].iter().copied().step_by(rows);
                this.sum_of_products(row.zip(column.iter().copied()), is_fast)
            };
            entries.map(entry).collect()
        };
        let entries = if left.iter().chain(&right).all(|it| it.known().is_some()) {
            multiply(self, false)?
        } else {
            let is_fast = self.operate(Operation::Intrinsic(Intrinsic::IsFast), [])?;
            self.either(is_fast, multiply)?
        };
        self.stack.extend(entries);
        Ok(())
    }

    /// Strict math fuses each step, as `dot` does. Fast math gets plain sums, which it may rearrange.
    fn sum_of_products(
        &mut self,
        mut pairs: impl Iterator<Item = (Scalar, Scalar)>,
        is_fast: bool,
    ) -> Outcome<'db, Scalar> {
        let (a, b) = pairs.next().ok_or(Stop::Unsound)?;
        let first = self.operate(Operation::Binary(B::Multiply), [a, b])?;
        pairs.try_fold(first, |sum, (a, b)| {
            if !is_fast {
                return self.operate(Operation::Intrinsic(Intrinsic::Fma), [a, b, sum]);
            }
            let product = self.operate(Operation::Binary(B::Multiply), [a, b])?;
            self.operate(Operation::Binary(B::Add), [sum, product])
        })
    }

    /// Replaces the arguments, which have these widths, by the result of the call.
    pub(super) fn generic(
        &mut self,
        call: ExpressionId,
        intrinsic: Intrinsic,
        widths: &[usize],
    ) -> Outcome<'db> {
        let last = self.pop(*widths.last().ok_or(Stop::Unsound)?);
        match (intrinsic, self.semantics.type_of(call)) {
            (Intrinsic::Transpose, &Type::Matrix { columns, .. }) => {
                let columns = usize::from(columns);
                let rows = (0..columns).flat_map(|row| last[row..].iter().step_by(columns));
                self.stack.extend(rows);
            }
            (Intrinsic::Gradient, _) => {
                let values = self.pop(widths[0]);
                let (values, variables) = (self.values(&values), self.values(&last));
                for variable in variables {
                    for &value in &values {
                        let slope = self.build(|builder| builder.gradient(value, variable))?;
                        self.stack.push(Scalar::Value(slope));
                    }
                }
            }
            _ => {
                let join = Operation::Binary(if intrinsic == Intrinsic::Any {
                    B::Or
                } else {
                    B::And
                });
                let whole = last[1..]
                    .iter()
                    .try_fold(last[0], |a, &b| self.operate(join, [a, b]))?;
                self.stack.push(whole);
            }
        }
        Ok(())
    }
}
