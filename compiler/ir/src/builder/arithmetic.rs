//! The builder's arithmetic: `fmag`, and the sugar that is written with it.

use super::{BuildError, FunctionBuilder, Value};
use crate::function::Kind;
use crate::op::{Fma, Id, Op};

type Built = Result<Value, BuildError>;

impl FunctionBuilder {
    /// `guard > 0 ? fma(a, b, c) : fallback`. Fast math never rearranges it.
    pub fn fmag(&mut self, a: Value, b: Value, c: Value, fallback: Value, guard: Value) -> Built {
        self.exact(Op::Fmag {
            value: Fma::new(self.id(a)?, self.id(b)?, self.id(c)?),
            fallback: self.id(fallback)?,
            guard: self.id(guard)?,
        })
    }

    /// `a * b + c`, rounded once. Fast math never rearranges it.
    pub fn fma(&mut self, a: Value, b: Value, c: Value) -> Built {
        self.exact(Op::Fma(Fma::new(self.id(a)?, self.id(b)?, self.id(c)?)))
    }

    /// `guard > 0 ? then : otherwise`.
    pub fn select(&mut self, then: Value, otherwise: Value, guard: Value) -> Built {
        self.exact(Op::select(
            self.id(then)?,
            self.id(otherwise)?,
            self.id(guard)?,
        ))
    }

    /// `a + b`.
    pub fn add(&mut self, a: Value, b: Value) -> Built {
        self.loose(Op::Fma(Fma::sum(self.id(a)?, self.id(b)?)))
    }

    /// `a - b`.
    pub fn sub(&mut self, a: Value, b: Value) -> Built {
        self.loose(Op::Fma(Fma::difference(self.id(a)?, self.id(b)?)))
    }

    /// `a * b`.
    pub fn mul(&mut self, a: Value, b: Value) -> Built {
        self.loose(Op::Fma(Fma::product(self.id(a)?, self.id(b)?)))
    }

    /// `-a`.
    pub fn neg(&mut self, a: Value) -> Built {
        self.loose(Op::Fma(Fma::negation(self.id(a)?)))
    }

    /// The smaller operand. With a NaN, either operand.
    pub fn min(&mut self, a: Value, b: Value) -> Built {
        self.loose(Op::Min(self.id(a)?, self.id(b)?))
    }

    /// The larger operand. With a NaN, either operand.
    pub fn max(&mut self, a: Value, b: Value) -> Built {
        self.loose(Op::Max(self.id(a)?, self.id(b)?))
    }

    /// `|a|`.
    pub fn abs(&mut self, a: Value) -> Built {
        self.exact(Op::Abs(self.id(a)?))
    }

    /// 1 where `a > 0`, and 0 elsewhere.
    pub fn is_positive(&mut self, a: Value) -> Built {
        self.exact(Op::select(Id::ONE, Id::ZERO, self.id(a)?))
    }

    /// 0 where `a > 0`, and 1 elsewhere.
    pub fn not(&mut self, a: Value) -> Built {
        self.exact(Op::select(Id::ZERO, Id::ONE, self.id(a)?))
    }

    /// Whether both of two truth values hold.
    pub fn and(&mut self, a: Value, b: Value) -> Built {
        self.exact(Op::select(self.id(b)?, Id::ZERO, self.id(a)?))
    }

    /// Whether either of two truth values holds.
    pub fn or(&mut self, a: Value, b: Value) -> Built {
        self.exact(Op::select(Id::ONE, self.id(b)?, self.id(a)?))
    }

    /// `a < b`, which is false with a NaN.
    pub fn less(&mut self, a: Value, b: Value) -> Built {
        self.greater(b, a)
    }

    /// `a > b`, which is false with a NaN.
    pub fn greater(&mut self, a: Value, b: Value) -> Built {
        let difference = self.sub(a, b)?;
        self.is_positive(difference)
    }

    /// The negation of `a > b`.
    pub fn less_equal(&mut self, a: Value, b: Value) -> Built {
        let difference = self.sub(a, b)?;
        self.not(difference)
    }

    /// The negation of `a < b`.
    pub fn greater_equal(&mut self, a: Value, b: Value) -> Built {
        self.less_equal(b, a)
    }

    /// Neither `a < b` nor `a > b`.
    pub fn equal(&mut self, a: Value, b: Value) -> Built {
        let distance = self.distance(a, b)?;
        self.not(distance)
    }

    /// Either `a < b` or `a > b`.
    pub fn not_equal(&mut self, a: Value, b: Value) -> Built {
        let distance = self.distance(a, b)?;
        self.is_positive(distance)
    }

    /// Gives `value` back as something that [`Self::gradient`] can take a derivative by. Only what
    /// is computed from the result counts as depending on it.
    pub fn variable(&mut self, value: Value) -> Built {
        self.exact(Op::Variable(self.id(value)?))
    }

    /// The derivative of `value` by a [`Self::variable`], along the branches taken. Gradients that
    /// are built one after the other share their work.
    pub fn gradient(&mut self, value: Value, variable: Value) -> Built {
        let (value, variable) = (self.id(value)?, self.id(variable)?);
        let statements = &self.function.statements;
        match variable.node().map(|index| &statements[index].kind) {
            Some(Kind::Op {
                op: Op::Variable(_),
                ..
            }) => self.exact(Op::Slope(value, variable)),
            _ => Err(BuildError::NotAVariable),
        }
    }

    /// The subtraction is exact even in fast math, where contraction would undo equality.
    fn distance(&mut self, a: Value, b: Value) -> Built {
        let difference = self.exact(Op::Fma(Fma::difference(self.id(a)?, self.id(b)?)))?;
        self.abs(difference)
    }

    pub(crate) fn exact(&mut self, op: Op) -> Built {
        self.push(Kind::Op { op, loose: false })
    }

    pub(crate) fn loose(&mut self, op: Op) -> Built {
        self.push(Kind::Op { op, loose: true })
    }
}
