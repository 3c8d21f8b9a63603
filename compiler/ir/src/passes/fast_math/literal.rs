//! Arithmetic on the constants of a sum, some of which only the setup program knows.

use std::cell::RefCell;

use crate::constants::Constants;
use crate::op::{Fma, Id, Op};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Literal {
    Number(f32),
    Uniform(Id),
}

impl Literal {
    pub const ZERO: Self = Self::Number(0.0);
    pub const ONE: Self = Self::Number(1.0);
    pub const MINUS_ONE: Self = Self::Number(-1.0);

    pub fn number(self) -> Option<f32> {
        match self {
            Self::Number(number) => Some(number),
            Self::Uniform(_) => None,
        }
    }

    /// A uniform is, once it is bound.
    pub fn is_finite(self) -> bool {
        self.number().is_none_or(f32::is_finite)
    }
}

/// The pool that the rewritten graph will have.
pub(super) struct Literals<'c>(pub RefCell<&'c mut Constants>);

impl Literals<'_> {
    pub fn get(&self, id: Id) -> Option<Literal> {
        match id.is_uniform() {
            true => Some(Literal::Uniform(id)),
            false => self.0.borrow().get(id).map(Literal::Number),
        }
    }

    /// `a * b + c`, where numbers round twice.
    pub fn fma(&self, a: Literal, b: Literal, c: Literal) -> Literal {
        use Literal::Number;
        let op = match (a, b, c) {
            (Number(a), Number(b), Number(c)) => return Number(a * b + c),
            (Literal::ZERO, _, c) | (_, Literal::ZERO, c) => return c,
            (Literal::ONE, other, Literal::ZERO) => return other,
            _ => {
                let [a, b, c] = [a, b, c].map(|it| id(&mut self.0.borrow_mut(), it));
                Op::Fma(Fma::new(a, b, c))
            }
        };
        Literal::Uniform(self.0.borrow_mut().compute(op, None))
    }

    pub fn sum(&self, left: Literal, right: Literal) -> Literal {
        self.fma(left, Literal::ONE, right)
    }

    pub fn product(&self, left: Literal, right: Literal) -> Literal {
        self.fma(left, right, Literal::ZERO)
    }

    /// A factor for both constants of a line. Binding cuts each infinity down on its own, which
    /// would move the line's root, so a computed factor that is infinite counts as a large number.
    pub fn finite_factor(&self, factor: Literal) -> Literal {
        /// A power of two, which leaves room for offsets up to 2^32.
        const LARGE: f32 = (1_u128 << 96) as f32;
        let constants = &mut **self.0.borrow_mut();
        let Literal::Uniform(id) = factor else {
            return factor;
        };
        if constants.size(id).is_finite() || constants.uniforms()[id.index()].op == Op::Given {
            return factor;
        }
        let [high, low] = [LARGE, -LARGE].map(|it| constants.intern(it));
        let capped = constants.compute(Op::Min(id, high), None);
        let capped = constants.compute(Op::Max(capped, low), None);
        let is_finite = constants.compute(Op::Fma(Fma::new(id, Id::ZERO, Id::ONE)), None);
        Literal::Uniform(constants.compute(Op::select(id, capped, is_finite), None))
    }

    /// The product, unless it is known to overflow or underflow.
    pub fn merged(&self, left: Literal, right: Literal) -> Option<Literal> {
        let product = self.product(left, right);
        let is_zero = left == Literal::ZERO || right == Literal::ZERO;
        (is_zero || product.number().is_none_or(f32::is_normal)).then_some(product)
    }
}

pub(super) fn id(constants: &mut Constants, literal: Literal) -> Id {
    match literal {
        Literal::Number(number) => constants.intern(number),
        Literal::Uniform(id) => id,
    }
}
