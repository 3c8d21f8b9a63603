//! Products and sums of partial derivatives.
//!
//! A term keeps its constant factor and its conditions apart for as long as it can. So constants
//! merge, and a slope that is infinite on a path not taken is never multiplied by zero: the term
//! is added under its mask instead.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::masks::{Mask, Masks};
use crate::op::{Fma, Id, Op, is_power_of_two};
use crate::origin::Origin;
use crate::outline::Rewriter;

/// `scale * factor`, or zero where the condition is not met.
#[derive(Clone, Copy)]
pub(super) struct Partial {
    scale: f32,
    factor: Id,
    condition: Option<(Id, bool)>,
}

impl Partial {
    pub fn of(factor: Id) -> Self {
        Self {
            scale: 1.0,
            factor,
            condition: None,
        }
    }

    pub fn times(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    pub fn only(self, guard: Id, holds: bool) -> Self {
        let condition = Some((guard, holds));
        Self { condition, ..self }
    }
}

/// `scale * a * b` where `valid` holds, and zero elsewhere. An absent factor is 1, and `b` first.
#[derive(Clone, Copy)]
pub(super) struct Term {
    scale: f32,
    a: Id,
    b: Id,
    valid: Mask,
    /// A part of `valid`, outside which the product is zero for want of any path.
    support: Mask,
}

impl Term {
    pub const SEED: Self = Self {
        scale: 1.0,
        a: Id::ONE,
        b: Id::ONE,
        valid: Mask::ALWAYS,
        support: Mask::ALWAYS,
    };
}

/// Writes the operations of one direction.
pub(super) struct Sums<'r, 'p, 'm> {
    pub new: &'r mut Rewriter<'p, 'm>,
    pub origin: Origin,
    pub masks: Masks,
    /// Whether a factor's range counts. It holds only where its node matters, and only a forward
    /// term is sure to be dropped elsewhere.
    trusts_ranges: bool,
    written: FxHashMap<Op, Id>,
}

impl<'r, 'p, 'm> Sums<'r, 'p, 'm> {
    pub fn new(new: &'r mut Rewriter<'p, 'm>, origin: Origin, trusts_ranges: bool) -> Self {
        Self {
            new,
            origin,
            masks: Masks::default(),
            trusts_ranges,
            written: FxHashMap::default(),
        }
    }

    pub fn push(&mut self, op: Op) -> Id {
        let write = || self.new.push(op, false, self.origin);
        *self.written.entry(op).or_insert_with(write)
    }

    /// The product, unless it is zero.
    pub fn multiply(&mut self, mut term: Term, partial: Partial) -> Option<Term> {
        let (scale, factor) = self.split(partial.factor);
        let scale = scale * partial.scale;
        if scale == 0.0 {
            return None;
        }
        if !(term.scale * scale).is_normal() {
            (term.a, term.b, term.scale) = (self.total(&[term], 1.0, Id::ZERO), Id::ONE, 1.0);
        }
        term.scale *= scale;
        if factor != Id::ONE {
            (term.a, term.b) = match self.push(Op::Fma(Fma::product(term.a, term.b))) {
                Id::ONE => (factor, Id::ONE),
                product => (product, factor),
            };
            if !(self.trusts_ranges && self.new.estimate(factor).range.is_finite()) {
                term.valid = term.support;
            }
        }
        if let Some((guard, holds)) = partial.condition {
            term.valid = self.narrow(term.valid, guard, holds);
            term.support = self.narrow(term.support, guard, holds);
        }
        Some(term)
    }

    /// A value as a constant times what is left of it.
    fn split(&self, id: Id) -> (f32, Id) {
        let graph = &self.new.graph;
        let scaled = graph.op(id).as_fma().filter(|fma| fma.c == Id::ZERO);
        let scaled = scaled.and_then(|Fma { a, b, .. }| {
            let (rest, scale) = (a.min(b), graph.constant(a.max(b))?);
            (scale.is_normal() && is_power_of_two(scale)).then_some((scale, rest))
        });
        match graph.constant(id) {
            Some(number) => (number, Id::ONE),
            None => scaled.unwrap_or((1.0, id)),
        }
    }

    /// The sum, unless there are no terms.
    pub fn add(&mut self, terms: &[Term]) -> Option<Term> {
        let [first, rest @ ..] = terms else {
            return None;
        };
        if rest.is_empty() {
            return Some(*first);
        }
        let scale = shared_scale(terms);
        let groups = self.exclusive_groups(terms, scale);
        let masks = groups.iter().map(|&(mask, _)| mask);
        let valid = masks.reduce(|left, right| self.masks.common(left, right))?;
        let (mut sum, mut support) = (Id::ZERO, None);
        for (mask, terms) in groups.iter().rev() {
            let (added, test) = (self.total(terms, scale, sum), self.masks.test(*mask));
            sum = match test.parent() == valid {
                _ if *mask == valid => added,
                true if test.holds => self.push(Op::select(added, sum, test.guard)),
                true => self.push(Op::select(sum, added, test.guard)),
                false => self.push(Op::select(added, sum, self.masks.guard(*mask))),
            };
            support = self.support(terms, support);
        }
        Some(Term {
            scale,
            a: sum,
            b: Id::ONE,
            valid,
            support: support?,
        })
    }

    /// The terms by their masks, narrowest first. Those on both sides of one guard are joined by a
    /// select, which needs no mask of its own.
    fn exclusive_groups(&mut self, terms: &[Term], scale: f32) -> Vec<(Mask, Vec<Term>)> {
        let (mut waiting, mut groups) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for &term in terms {
            waiting.entry(term.valid).or_default().push(term);
        }
        while let Some((mask, terms)) = waiting.pop_last() {
            let complement = self.masks.complement(mask);
            let Some(others) = complement.and_then(|other| waiting.remove(&other)) else {
                groups.push((mask, terms));
                continue;
            };
            let test = self.masks.test(mask);
            let [own, other] = [&terms, &others].map(|it| self.total(it, scale, Id::ZERO));
            let (then, otherwise) = if test.holds {
                (own, other)
            } else {
                (other, own)
            };
            let joined = Term {
                scale,
                a: self.push(Op::select(then, otherwise, test.guard)),
                b: Id::ONE,
                valid: test.parent(),
                support: self
                    .support(&[terms, others].concat(), None)
                    .unwrap_or(mask),
            };
            waiting.entry(joined.valid).or_default().push(joined);
        }
        groups
    }

    fn support(&mut self, terms: &[Term], so_far: Option<Mask>) -> Option<Mask> {
        let masks = so_far.into_iter().chain(terms.iter().map(|it| it.support));
        masks.reduce(|left, right| self.either(left, right))
    }

    /// `start` plus the terms over `unit`, whatever their masks.
    fn total(&mut self, terms: &[Term], unit: f32, start: Id) -> Id {
        // A constant or a plain value starts a sum for free.
        let mut terms = terms.to_vec();
        terms.sort_by_key(|term| (term.a != Id::ONE, term.b != Id::ONE || term.scale != unit));
        terms.iter().fold(start, |sum, term| {
            let scale = self.new.graph.constants.intern(term.scale / unit);
            let fma = match term.b {
                Id::ONE => Fma::new(term.a, scale, sum),
                b => Fma::new(self.push(Op::Fma(Fma::product(term.a, scale))), b, sum),
            };
            self.push(Op::Fma(fma))
        })
    }

    /// The term as one number.
    pub fn value(&mut self, term: Term) -> Id {
        let product = self.total(&[term], 1.0, Id::ZERO);
        self.push(Op::select(product, Id::ZERO, self.masks.guard(term.valid)))
    }
}

/// The constant to leave outside a sum. A product has no room for one, and dividing by it must
/// not round.
fn shared_scale(terms: &[Term]) -> f32 {
    let product = terms.iter().find(|term| term.b != Id::ONE);
    let scale = product.unwrap_or(&terms[0]).scale;
    let divides = |term: &Term| {
        term.scale.abs() == scale.abs()
            || is_power_of_two(scale) && (term.scale / scale).is_normal()
    };
    match scale.is_normal() && terms.iter().all(divides) {
        true => scale,
        false => 1.0,
    }
}
