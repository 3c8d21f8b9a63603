//! Operations on single numbers, which are folded where every operand is known.

use fmag_ir::{BuildError, FunctionBuilder, Value};

use super::{Lowerer, Outcome, Stop};
use crate::Item;
use crate::intrinsic::Intrinsic;
use crate::parse::BinaryOperator as B;

#[derive(Clone, Copy, Debug)]
pub(super) enum Scalar {
    Known(f32),
    Value(Value),
}

impl Scalar {
    pub fn known(self) -> Option<f32> {
        match self {
            Self::Known(number) => Some(number),
            Self::Value(_) => None,
        }
    }
}

impl PartialEq for Scalar {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Known(a), Self::Known(b)) => a.to_bits() == b.to_bits(),
            (Self::Value(a), Self::Value(b)) => a == b,
            _ => false,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Operation<'db> {
    Negate,
    Not,
    IsPositive,
    /// Any but `/` and `%`, which are calls.
    Binary(B),
    /// A comparison that is false with a NaN.
    Ordered(B),
    Intrinsic(Intrinsic),
    /// A function, and the number of scalars that it returns.
    Call(Item<'db>, usize),
}

/// The result of an operation that needs nothing but its operands.
fn fold(operation: Operation, operands: &[f32]) -> Option<f32> {
    let fmag = fmag_bytecode::fmag;
    Some(match (operation, operands) {
        (Operation::Negate, &[a]) => -a,
        (Operation::Not, &[a]) => 1.0 - a,
        (Operation::Binary(operator), &[a, b]) => operator.fold(a, b)?,
        (Operation::Intrinsic(intrinsic), _) => match (intrinsic, operands) {
            (Intrinsic::Fmag, &[a, b, c, fallback, guard]) => fmag(a, b, c, fallback, guard),
            (Intrinsic::Fma, &[a, b, c]) => fmag(a, b, c, 0.0, 1.0),
            (Intrinsic::Select, &[t, f, guard]) => fmag(t, 1.0, -0.0, f, guard),
            (Intrinsic::Min, &[a, b]) => a.min(b),
            (Intrinsic::Max, &[a, b]) => a.max(b),
            (Intrinsic::Abs, &[a]) => a.abs(),
            _ => return None,
        },
        _ => return None,
    })
}

/// Builds an operation that has one result.
fn emit(
    builder: &mut FunctionBuilder,
    operation: Operation,
    v: &[Value],
) -> Result<Value, BuildError> {
    match operation {
        Operation::Negate => builder.neg(v[0]),
        Operation::Not => builder.not(v[0]),
        Operation::IsPositive => builder.is_positive(v[0]),
        Operation::Binary(B::Add) => builder.add(v[0], v[1]),
        Operation::Binary(B::Subtract) => builder.sub(v[0], v[1]),
        Operation::Binary(B::Multiply) => builder.mul(v[0], v[1]),
        Operation::Binary(B::Less) => builder.less(v[0], v[1]),
        Operation::Binary(B::LessEqual) => builder.less_equal(v[0], v[1]),
        Operation::Binary(B::Greater) => builder.greater(v[0], v[1]),
        Operation::Binary(B::GreaterEqual) => builder.greater_equal(v[0], v[1]),
        Operation::Binary(B::Equal) => builder.equal(v[0], v[1]),
        Operation::Binary(B::NotEqual) => builder.not_equal(v[0], v[1]),
        Operation::Binary(B::And) => builder.and(v[0], v[1]),
        Operation::Binary(B::Or) => builder.or(v[0], v[1]),
        Operation::Intrinsic(Intrinsic::Fmag) => builder.fmag(v[0], v[1], v[2], v[3], v[4]),
        Operation::Intrinsic(Intrinsic::Fma) => builder.fma(v[0], v[1], v[2]),
        Operation::Intrinsic(Intrinsic::Select) => builder.select(v[0], v[1], v[2]),
        Operation::Intrinsic(Intrinsic::Assume) => builder.assume(v[0], v[1], v[2]),
        Operation::Intrinsic(Intrinsic::IsFast) => builder.is_fast(),
        Operation::Intrinsic(Intrinsic::Min) => builder.min(v[0], v[1]),
        Operation::Intrinsic(Intrinsic::Max) => builder.max(v[0], v[1]),
        Operation::Intrinsic(Intrinsic::Abs) => builder.abs(v[0]),
        Operation::Intrinsic(Intrinsic::WithInverse) => builder.with_inverse(v[0], v[1]),
        Operation::Intrinsic(Intrinsic::KnownInverse) => builder.known_inverse(v[0]),
        Operation::Call(..)
        | Operation::Ordered(_)
        | Operation::Binary(B::Divide | B::Remainder)
        | Operation::Intrinsic(_) => {
            unreachable!(
                "calls, ordered comparisons, `range_of` and the generic intrinsics are built elsewhere"
            )
        }
    }
}

impl<'db> Lowerer<'db> {
    pub(super) fn value(&mut self, scalar: Scalar) -> Value {
        match scalar {
            Scalar::Known(number) => self.builder.constant(number),
            Scalar::Value(value) => value,
        }
    }

    pub(super) fn values(&mut self, scalars: &[Scalar]) -> Vec<Value> {
        scalars.iter().map(|&scalar| self.value(scalar)).collect()
    }

    /// The one result of an operation.
    pub(super) fn operate<const N: usize>(
        &mut self,
        operation: Operation<'db>,
        operands: [Scalar; N],
    ) -> Outcome<'db, Scalar> {
        self.stack.extend(operands);
        self.apply(operation, self.stack.len() - N)?;
        self.stack.pop().ok_or(Stop::Unsound)
    }

    /// `guard > 0 ? then : otherwise`
    pub(super) fn choice(
        &mut self,
        then: Scalar,
        otherwise: Scalar,
        guard: Scalar,
    ) -> Outcome<'db, Scalar> {
        match guard.known() {
            Some(guard) => Ok(if guard > 0.0 { then } else { otherwise }),
            None if then == otherwise => Ok(then),
            None => self.operate(
                Operation::Intrinsic(Intrinsic::Select),
                [then, otherwise, guard],
            ),
        }
    }

    fn ordered(&mut self, comparison: B, operands: [Scalar; 2]) -> Outcome<'db, Scalar> {
        let mut holds = self.operate(Operation::Binary(comparison), operands)?;
        for x in operands {
            let fma = Operation::Intrinsic(Intrinsic::Fma);
            let is_number = self.operate(fma, [x, x, Scalar::Known(1.0)])?;
            holds = self.choice(holds, Scalar::Known(0.0), is_number)?;
        }
        Ok(holds)
    }

    /// Replaces operands of these widths, on top of the stack, by the result of the operation on
    /// each of `lanes` components. A scalar operand is used for every component.
    pub(super) fn map_components(
        &mut self,
        operation: Operation<'db>,
        widths: &[usize],
        lanes: usize,
    ) -> Outcome<'db> {
        let end = self.stack.len();
        let start = end - widths.iter().sum::<usize>();
        if lanes == 1 {
            return self.apply(operation, start);
        }
        for lane in 0..lanes {
            let (first, mut operand) = (self.stack.len(), start);
            for &width in widths {
                self.stack.push(self.stack[operand + lane % width]);
                operand += width;
            }
            self.apply(operation, first)?;
        }
        // Each lane has all of its results together, but each result needs all of its lanes.
        let results = (self.stack.len() - end) / lanes;
        let by_lane = end..self.stack.len();
        for index in 0..by_lane.len() {
            self.stack
                .push(self.stack[end + index % lanes * results + index / lanes]);
        }
        self.stack.drain(start..by_lane.end);
        Ok(())
    }

    /// Replaces the scalars from `start` on by the results of the operation.
    fn apply(&mut self, operation: Operation<'db>, start: usize) -> Outcome<'db> {
        /// `fmag` has the most operands.
        const MOST: usize = 5;
        self.visit(1)?;
        if let Operation::Call(callee, results) = operation {
            return self.call(callee, start, results);
        }
        let count = self.stack.len() - start;
        let (mut scalars, mut numbers) = ([Scalar::Known(0.0); MOST], [0.0; MOST]);
        scalars[..count].copy_from_slice(&self.stack[start..]);
        self.stack.truncate(start);
        if let Operation::Ordered(comparison) = operation {
            let holds = self.ordered(comparison, [scalars[0], scalars[1]])?;
            self.stack.push(holds);
            return Ok(());
        }
        let mut pairs = scalars.iter().zip(&mut numbers);
        if pairs.all(|(scalar, number)| scalar.known().map(|known| *number = known).is_some())
            && let Some(result) = fold(operation, &numbers[..count])
        {
            self.stack.push(Scalar::Known(result));
            return Ok(());
        }
        let mut values = [self.value(scalars[0]); MOST];
        for index in 1..count {
            values[index] = self.value(scalars[index]);
        }
        if let Operation::Intrinsic(Intrinsic::RangeOf) = operation {
            let bounds = self.build(|builder| builder.range_of(values[0]))?;
            self.stack.extend(bounds.map(Scalar::Value));
        } else {
            let result = self.build(|builder| emit(builder, operation, &values[..count]))?;
            self.stack.push(Scalar::Value(result));
        }
        Ok(())
    }
}
