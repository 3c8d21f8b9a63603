//! Rules that find a free place for a negation.

use crate::op::{Fma, Id};
use crate::passes::rules::Rewriter;

/// Takes in those negations of the operands that the slots have room for.
pub(super) fn absorb(r: &mut Rewriter, fma: Fma) -> Fma {
    r.each(&[cancel_in_product, subtract_addend], fma)
}

/// `-a * -b` is `a * b`, where `b` may be a constant.
fn cancel_in_product(r: &mut Rewriter, Fma { a, b, c }: Fma) -> Option<Fma> {
    Some(Fma::new(negation_of(r, a)?, free_negation(r, b)?, c))
}

/// `a + -c` is `a - c`.
fn subtract_addend(r: &mut Rewriter, Fma { a, b, c }: Fma) -> Option<Fma> {
    let c = negation_of(r, c).filter(|_| b == Id::ONE)?;
    Some(Fma::difference(a, c))
}

/// `-a * b + -c` is the negation of `a * b + c`, which this gives.
pub(super) fn lift_from_factor(r: &mut Rewriter, Fma { a, b, c }: Fma) -> Option<Fma> {
    let (a, b) = match (lone_negation_of(r, a), lone_negation_of(r, b)) {
        (Some(a), _) => (a, b),
        (None, b) => (a, b?),
    };
    Some(Fma::new(a, b, free_negation(r, c)?))
}

/// `a * k + -c` is the negation of `a * -k + c`, which this gives.
pub(super) fn lift_from_addend(r: &mut Rewriter, Fma { a, b, c }: Fma) -> Option<Fma> {
    let c = lone_negation_of(r, c)?;
    Some(Fma::new(a, r.graph.constants.negated(b)?, c))
}

/// `-id`, in place of the operation behind it where that is possible.
pub(super) fn negate(r: &mut Rewriter, id: Id) -> Id {
    free_negation(r, id).unwrap_or_else(|| {
        let flipped = r.first(&[flip_constants, flip_factor], id);
        r.push_fma(flipped.unwrap_or(Fma::negation(id)))
    })
}

/// `-(a * k + m)` is `a * -k + -m`, and `-(c - a)` is `a - c`.
fn flip_constants(r: &mut Rewriter, id: Id) -> Option<Fma> {
    let Fma { a, b, c } = r.lone(id)?.as_fma()?;
    let constants = &mut r.graph.constants;
    match (constants.negated(b)?, constants.negated(c)) {
        (b, Some(c)) => Some(Fma::new(a, b, c)),
        (Id::ONE, None) => Some(Fma::difference(a, c)),
        _ => None,
    }
}

/// `-(a * b + m)` is `-a * b + -m`, where `a` flips for free.
fn flip_factor(r: &mut Rewriter, id: Id) -> Option<Fma> {
    let Fma { a, b, c } = r.lone(id)?.as_fma()?;
    let c = r.graph.constants.negated(c).filter(|_| a != b)?;
    let (flipped, other) = [(a, b), (b, a)]
        .into_iter()
        .find_map(|(factor, other)| Some((flip_constants(r, factor)?, other)))?;
    Some(Fma::new(r.push_fma(flipped), other, c))
}

/// `-id`, if that exists already or is a constant.
fn free_negation(r: &mut Rewriter, id: Id) -> Option<Id> {
    negation_of(r, id).or_else(|| r.graph.constants.negated(id))
}

fn negation_of(r: &Rewriter, id: Id) -> Option<Id> {
    r.op(id).as_fma()?.negated()
}

pub(super) fn lone_negation_of(r: &Rewriter, id: Id) -> Option<Id> {
    r.lone(id)?.as_fma()?.negated()
}
