//! How sums, products, selects and blends hand an allowance on.
//!
//! A tree of sums is read as one, so that `(a - b) * 0.85 + b` is seen to add positive terms.

use super::Spender;
use super::allowance::{Allowance, greatest_size, least_size};
use crate::op::{Call, Fma, Id, Op};
use crate::{Obstacle, Range};

/// How many operations of a tree are read.
const MOST_OPERATIONS: usize = 24;

/// The share of its terms by which one operation can round differently in two builds.
const ROUNDING: f64 = 1.0 / (1 << 22) as f64;

/// `scale * value * factor`.
#[derive(Clone, Copy)]
struct Term {
    value: Id,
    factor: Id,
    /// Whether `value` counts as 0 where it is negative.
    is_hinge: bool,
    scale: f64,
    /// The scale if nothing cancelled, which is what rounding goes by.
    gross: f64,
}

impl Term {
    fn of(value: Id, factor: Id, scale: f64) -> Self {
        Self {
            value,
            factor,
            is_hinge: false,
            scale,
            gross: scale.abs(),
        }
    }
}

impl Spender<'_, '_> {
    /// `result` is the range of the operation, which is an `fma` or an `fmag`.
    pub(super) fn pass_through_arithmetic(&mut self, op: Op, result: Range, allowance: Allowance) {
        let (value, fallback, guard) = match op {
            Op::Fmag {
                value,
                fallback,
                guard,
            } => (value, fallback, guard),
            _ => return self.pass_through_sum(op.as_fma(), None, result, allowance),
        };
        let Fma { a, b, c } = value;
        let factor = [(a, b), (b, a)].into_iter().find(|it| it.0 == guard);
        match (factor, op.as_select()) {
            // The arms meet where the guard is 0, so it may move.
            (Some((_, factor)), _) if c == fallback => {
                let hinge = Term {
                    is_hinge: true,
                    ..Term::of(guard, factor, 1.0)
                };
                self.pass_through_sum(Some(Fma::copy(c)), Some(hinge), result, allowance);
            }
            (_, Some((then, otherwise, _))) if self.is_extremum(then, otherwise, guard) => {
                [then, otherwise]
                    .into_iter()
                    .for_each(|it| self.allow(it, allowance));
                self.demands[guard.index()].is_frozen = true;
            }
            _ => {
                self.refuse(guard, Obstacle::Decision);
                self.allow(fallback, allowance);
                self.pass_through_sum(Some(value), None, result, allowance);
            }
        }
    }

    /// Like `min` and `max`, a blend hands all of an absolute allowance to both operands.
    pub(super) fn pass_through_blend(&mut self, call: Call, result: Range, allowance: Allowance) {
        let (operands, widths) = call.arguments().split_at(2);
        let size = |&id: &Id| greatest_size(self.range(id));
        let noise = 2.0 * ROUNDING * call.arguments().iter().map(size).sum::<f64>();
        // Dividing by a width magnifies any rounding that is larger than it.
        let passed = match widths.iter().all(|&it| least_size(self.range(it)) > noise) {
            true => Allowance::new(allowance.at_least(result) - noise, 0.0),
            false => Allowance::NOTHING,
        };
        operands.iter().for_each(|&it| self.allow(it, passed));
        widths
            .iter()
            .for_each(|&it| self.allow(it, Allowance::NOTHING));
    }

    fn is_extremum(&self, then: Id, otherwise: Id, guard: Id) -> bool {
        let differences = [
            Fma::difference(then, otherwise),
            Fma::difference(otherwise, then),
        ];
        let is_exact = |index: usize| !self.outline.graph.nodes[index].loose;
        guard.node().is_some_and(is_exact) && differences.map(Op::Fma).contains(&self.op(guard))
    }

    fn pass_through_sum(
        &mut self,
        root: Option<Fma>,
        extra: Option<Term>,
        result: Range,
        mut allowance: Allowance,
    ) {
        let (terms, operations) = self.terms(root, extra);
        let ranges = Vec::from_iter(terms.iter().map(|term| self.term_range(term)));
        let sizes = || {
            terms
                .iter()
                .zip(&ranges)
                .map(|(term, range)| (term, greatest_size(*range)))
        };
        let has_sign = |sign: f64| {
            let lowest = |(term, range): (&Term, &Range)| match term.scale * sign > 0.0 {
                true => range.low,
                false => -range.high,
            };
            terms.iter().zip(&ranges).map(lowest).all(|it| it >= 0.0)
        };
        let adds_up = terms.len() == 1 || has_sign(1.0) || has_sign(-1.0);
        // A result that is known to be far smaller than its terms' bounds is best served by shares.
        let bound: f64 = sizes().map(|(term, size)| term.scale.abs() * size).sum();
        if adds_up && bound > 4.0 * greatest_size(result) {
            let shares = Allowance::new(0.75 * allowance.absolute, allowance.relative);
            let relative = shares.as_relative(result).relative;
            allowance = Allowance::new(0.25 * allowance.absolute, relative);
        }
        let rounding = ROUNDING * operations as f64;
        let cancelled = terms.iter().map(|term| term.gross / term.scale.abs());
        let relative_noise = rounding * cancelled.fold(1.0, f64::max);
        let noise: f64 = sizes()
            .map(|(term, size)| rounding * term.gross * size)
            .sum();
        let is_active =
            |term: &Term| self.upstream(term.value) > 0 || self.upstream(term.factor) > 0;
        if adds_up {
            // What the exact terms do not need of the relative part serves the others.
            let exact = terms.iter().zip(&ranges).filter(|it| !is_active(it.0));
            let least: f64 = exact
                .map(|(term, &range)| term.scale.abs() * least_size(range))
                .sum();
            allowance.absolute += (allowance.relative - relative_noise).max(0.0) * least;
        }
        let left = match adds_up {
            true if allowance.relative > 2.0 * relative_noise || operations == 0 => {
                Allowance::new(allowance.absolute, allowance.relative - relative_noise)
            }
            true if allowance.absolute >= noise => {
                Allowance::new(allowance.absolute - noise, allowance.relative)
            }
            true => Allowance::NOTHING,
            false => Allowance::new(allowance.at_least(result) - noise, 0.0),
        };
        let active = Vec::from_iter(terms.iter().copied().filter(is_active));
        let scale = |term: &Term| term.scale.abs().max(term.gross / 1024.0);
        // A value gets the least that any reader allows it. So those with several, as in a product
        // with a matrix, pool their shares and all move by as much.
        let is_pooled = |term: &Term| {
            term.factor == Id::ONE && term.value.node().is_some_and(|it| self.readers[it] > 1)
        };
        let pool = Vec::from_iter(active.iter().filter(|it| is_pooled(it)).map(scale));
        let mean = pool.iter().sum::<f64>() / pool.len() as f64;
        let scales = (active.iter()).map(|it| if is_pooled(it) { mean } else { scale(it) });
        for (term, scale) in active.iter().zip(Vec::from_iter(scales)) {
            let own = left.scaled((active.len() as f64 * scale).recip());
            self.pass_through_product(term, own);
        }
    }

    /// The terms of `root`, and about how often they are rounded.
    fn terms(&mut self, root: Option<Fma>, extra: Option<Term>) -> (Vec<Term>, usize) {
        let graph = &self.outline.graph;
        let (mut terms, mut pending) = (
            Vec::from_iter(extra),
            Vec::from_iter(root.map(|it| (it, 1.0))),
        );
        // A quotient stands here as a product, and rounds more than one.
        let mut operations = 2 * usize::from(extra.is_some());
        let mut visits = 0;
        while let Some((fma @ Fma { a, b, c }, scale)) = pending.pop() {
            visits += 1;
            let product = match (graph.constant(a), graph.constant(b)) {
                (_, Some(factor)) => Term::of(a, Id::ONE, scale * f64::from(factor)),
                (Some(factor), _) => Term::of(b, Id::ONE, scale * f64::from(factor)),
                _ => Term::of(a, b, scale),
            };
            operations +=
                usize::from(fma.copied().is_none()) + 2 * usize::from(product.factor != Id::ONE);
            for term in [product, Term::of(c, Id::ONE, scale)] {
                let is_plain = term.factor == Id::ONE;
                let inner = self
                    .linear(term.value)
                    .filter(|_| is_plain && visits < MOST_OPERATIONS);
                let twin = |it: &&mut Term| {
                    is_plain && !it.is_hinge && (it.value, it.factor) == (term.value, Id::ONE)
                };
                match (inner, terms.iter_mut().find(twin)) {
                    _ if term.value == Id::ZERO => {}
                    (Some(inner), _) => {
                        self.demands[term.value.index()].is_frozen = true;
                        pending.push((inner, term.scale));
                    }
                    (_, Some(twin)) => {
                        (twin.scale, twin.gross) =
                            (twin.scale + term.scale, twin.gross + term.gross)
                    }
                    _ => terms.push(term),
                }
            }
        }
        (terms, operations)
    }

    /// The operation behind `id`, if it is a sum that says all there is to know of it.
    fn linear(&self, id: Id) -> Option<Fma> {
        let fma = self.op(id).as_fma().filter(|_| self.upstream(id) > 0)?;
        let has_promise = fma
            .copied()
            .is_some_and(|it| self.range(it) != self.range(id));
        let is_curve = self.op(id).reads().len() > 1 && self.variables[id.index()] != id;
        ((fma.a.is_constant() || fma.b.is_constant()) && !has_promise && !is_curve).then_some(fma)
    }

    fn value_range(&self, term: &Term) -> Range {
        match term.is_hinge {
            true => self.range(term.value).max(Range::exactly(0.0)),
            false => self.range(term.value),
        }
    }

    /// Of `value * factor`.
    fn term_range(&self, term: &Term) -> Range {
        let value = self.value_range(term);
        match term.value == term.factor {
            true => value.abs().times(value.abs()),
            false => value.times(self.range(term.factor)),
        }
    }

    fn pass_through_product(&mut self, term: &Term, allowance: Allowance) {
        let value = self.value_range(term);
        let factor = if term.value == term.factor {
            value
        } else {
            self.range(term.factor)
        };
        let sides = [(term.value, value, factor), (term.factor, factor, value)];
        let are_both = sides.iter().all(|side| self.upstream(side.0) > 0);
        // Where only one factor can be 0, that one needs the absolute part.
        let can_vanish = sides.map(|side| least_size(side.1) == 0.0);
        for (side, (id, own, other)) in sides.into_iter().enumerate() {
            let mut passed = allowance.scaled(greatest_size(other).recip());
            if are_both {
                let is_content = allowance.relative > 0.0 && can_vanish[0] != can_vanish[1];
                let share = if is_content {
                    f64::from(can_vanish[side])
                } else {
                    0.5
                };
                // The factors' errors multiply too, so each stays small beside its value.
                let absolute = share * passed.absolute / (1.0625 + allowance.relative);
                let relative = (1.0 + allowance.relative).sqrt() - 1.0;
                passed = Allowance::new(absolute.min(greatest_size(own) / 16.0), relative);
            }
            self.allow(id, passed);
        }
    }
}
