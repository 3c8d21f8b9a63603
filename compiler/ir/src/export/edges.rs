//! Native functions, made to give what the library documents at the edges of their domains.
//!
//! Other languages leave `sqrt(-1e-9)`, `pow(0, 2)` and `atan2(0, 0)` undefined, and effects run
//! into those all the time. A guard is left out where the argument cannot get there.

use super::builder::Builder;
use super::native::{Operation, Rounding, Value};
use crate::Range;
use crate::op::is_power_of_two;

/// From here on `tanh` rounds to 1. Some drivers overflow on the way to that.
const TANH_SATURATES: f32 = 10.0;

impl Builder {
    /// `at_zero` is what the library's own code gives for arguments of 0.
    pub(super) fn guarded(
        &mut self,
        operation: Operation,
        arguments: &[Value],
        ranges: &[Range],
        at_zero: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        use Operation::*;
        let (x, range) = (arguments[0], ranges[0]);
        let edge = match operation {
            Sqrt | Rsqrt | Log | Log2 | Pow if range.low >= f32::MIN_POSITIVE => None,
            // A bound of exactly 0 rests on the library's own rounding, unless `x` is an input.
            Sqrt if self.is_never_negative(x) || range.low >= 0.0 && x.node().is_none() => None,
            Sqrt => Some((x, x)),
            Rsqrt | Log | Log2 => Some((x, at_zero(self))),
            Pow => Some((x, self.power_of_zero(arguments[1], ranges[1]))),
            Atan2 if range.contains(0.0) => {
                let (size, leftward) = (self.apply(Abs, &[x]), self.negate(arguments[1]));
                let half_turn = std::f32::consts::PI.into();
                Some((size, self.select(leftward, half_turn, Value::ZERO)))
            }
            _ => None,
        };
        let mut arguments = arguments.to_vec();
        arguments[0] = match operation {
            Asin | Acos => self.limited(x, range, 1.0),
            Tanh => self.limited(x, range, TANH_SATURATES),
            Floor | Ceil | Trunc | Fract => self.exact_where_whole(x),
            _ => x,
        };
        let native = self.apply(operation, &arguments);
        edge.map_or(native, |(guard, value)| self.select(guard, native, value))
    }

    /// In fast math the quotient by a root of 0 is finite, so `v / length(v)` is 0 there.
    pub(super) fn fast_quotient(&mut self, a: Value, b: Value) -> Value {
        let guarded = self
            .operands(b, Operation::Select)
            .filter(|it| it[0] == it[2]);
        let root = guarded.map_or(b, |[_, root, _]| root);
        let Some([square, ..]) = self.operands(root, Operation::Sqrt) else {
            return self.apply(Operation::Div, &[a, b]);
        };
        let square = self.apply(Operation::Max, &[square, f32::MIN_POSITIVE.into()]);
        let inverse = self.apply(Operation::Rsqrt, &[square]);
        self.fma([a, inverse, Value::ZERO], Rounding::Loose)
    }

    fn power_of_zero(&mut self, exponent: Value, range: Range) -> Value {
        if range.low > 0.0 {
            return Value::ZERO;
        }
        let is_negative = self.negate(exponent);
        let others = self.select(is_negative, f32::INFINITY.into(), Value::ONE);
        self.select(exponent, Value::ZERO, others)
    }

    fn limited(&mut self, mut x: Value, range: Range, size: f32) -> Value {
        if range.low <= -size {
            x = self.apply(Operation::Max, &[x, (-size).into()]);
        }
        if range.high >= size {
            x = self.apply(Operation::Min, &[x, size.into()]);
        }
        x
    }

    /// A GPU divides by multiplying, so its `15 / 15` may be just below 1. The remainder mends it.
    fn exact_where_whole(&mut self, quotient: Value) -> Value {
        let Some([a, b, _]) = self.operands(quotient, Operation::Div) else {
            return quotient;
        };
        if b.constant().is_some_and(is_power_of_two) {
            return quotient;
        }
        let negated = self.negate(b);
        let remainder = self.fma([quotient, negated, a], Rounding::Essential);
        let shortfall = self.apply(Operation::Div, &[remainder, b]);
        let mended = self.fma([quotient, Value::ONE, shortfall], Rounding::Strict);
        // It is NaN for a divisor of 0 or infinity.
        let is_off = self.apply(Operation::Abs, &[remainder]);
        self.select(is_off, mended, quotient)
    }
}
