//! The normal form. `min` and `max` take any number of arms, negations lie at the leaves, and a
//! leaf is a sum of multiples. Equal terms have equal names.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::bounds::Bounds;
use super::turns::Slot;
use crate::analysis::facts::Estimate;
use crate::op::{Fma, Id, Op};
use crate::origin::Origin;
use crate::plan::Callee;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Term(u32);

impl Term {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A finite number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Number(pub f32);

impl Eq for Number {}

impl Hash for Number {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.0 + 0.0).to_bits().hash(state);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Side {
    Min,
    Max,
}

impl Side {
    pub fn of(op: Op) -> Option<Self> {
        match op {
            Op::Min(..) => Some(Self::Min),
            Op::Max(..) => Some(Self::Max),
            _ => None,
        }
    }

    pub fn op(self, a: Id, b: Id) -> Op {
        match self {
            Self::Min => Op::Min(a, b),
            Self::Max => Op::Max(a, b),
        }
    }

    pub fn dual(self) -> Self {
        self.scaled(-1.0)
    }

    /// What it turns into when its arms are multiplied by `factor`.
    pub fn scaled(self, factor: f32) -> Self {
        match (self == Self::Max) == (factor > 0.0) {
            true => Self::Max,
            false => Self::Min,
        }
    }

    /// The direction in which an arm wins.
    pub fn sign(self) -> f32 {
        if self == Self::Max { 1.0 } else { -1.0 }
    }
}

/// What the rewrites know of a routine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Root,
    Rising,
    Falling,
    /// Its divisor is not negative.
    Quotient,
}

pub(super) type Multiples = Rc<[(Term, Number)]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    /// A value from outside the region.
    Atom(Id),
    /// Multiples of terms that are no sums, in their order, and a constant.
    Sum(Multiples, Number),
    Extremum(Side, Rc<[Term]>),
    Product(Term, Term),
    Call(Callee, Role, Rc<[Term]>),
    /// An operation that stays as it is. Its operands are indices into the list.
    Exact(Op, Rc<[Term]>),
    /// What a slot, by its index, computes with in one place.
    Parameter(usize, usize),
}

#[derive(Clone, Copy)]
pub(super) struct Traits {
    pub origin: Origin,
    pub bounds: Bounds,
    /// About how many instructions it takes as a tree.
    pub weight: f32,
    /// The index of the latest atom in it.
    pub latest: usize,
    /// Whether it is the same for all rows.
    pub is_uniform: bool,
    pub has_call: bool,
}

pub(super) struct Terms {
    entries: Vec<(Kind, Traits)>,
    names: FxHashMap<Kind, Term>,
    negations: FxHashMap<Term, Term>,
    /// The length of each routine, as it was planned last.
    pub prices: FxHashMap<Callee, usize>,
    pub slots: Vec<Rc<Slot>>,
    /// The origin of the terms that are made next.
    pub origin: Origin,
    /// Whether merged constants have left the normal numbers, which voids all results.
    pub has_overflowed: bool,
    /// Whether the normal form has dropped an arm that another beats by a constant.
    pub has_dropped: bool,
    /// Whether derivatives are still to be taken.
    pub has_slopes: bool,
}

impl std::ops::Index<Term> for Terms {
    type Output = Traits;

    fn index(&self, term: Term) -> &Traits {
        &self.entries[term.index()].1
    }
}

impl Terms {
    pub fn new(origin: Origin) -> Self {
        Self {
            entries: Vec::new(),
            names: FxHashMap::default(),
            negations: FxHashMap::default(),
            prices: FxHashMap::default(),
            slots: Vec::new(),
            origin,
            has_overflowed: false,
            has_dropped: false,
            has_slopes: false,
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn kind(&self, term: Term) -> &Kind {
        &self.entries[term.index()].0
    }

    pub fn children(&self, term: Term) -> impl Iterator<Item = Term> {
        children(self.kind(term))
    }

    pub fn as_constant(&self, term: Term) -> Option<f32> {
        match self.kind(term) {
            Kind::Sum(multiples, constant) if multiples.is_empty() => Some(constant.0),
            _ => None,
        }
    }

    pub fn as_extremum(&self, term: Term) -> Option<(Side, Rc<[Term]>)> {
        match self.kind(term) {
            Kind::Extremum(side, arms) => Some((*side, arms.clone())),
            _ => None,
        }
    }

    /// Any term as a sum.
    pub fn as_sum(&self, term: Term) -> (Multiples, f32) {
        match self.kind(term) {
            Kind::Sum(multiples, constant) => (multiples.clone(), constant.0),
            _ => (Rc::new([(term, Number(1.0))]), 0.0),
        }
    }

    /// Any term as a minimum or a maximum.
    pub fn arms(&self, term: Term, side: Side) -> Rc<[Term]> {
        match self.as_extremum(term) {
            Some((own, arms)) if own == side => arms,
            _ => Rc::new([term]),
        }
    }

    /// Whether it is a constant plus multiples of atoms.
    pub fn is_affine(&self, term: Term) -> bool {
        let is_atom = |term| matches!(self.kind(term), Kind::Atom(_));
        is_atom(term)
            || matches!(self.kind(term), Kind::Sum(..)) && self.children(term).all(is_atom)
    }

    pub fn atom(&mut self, id: Id, estimate: Estimate) -> Term {
        self.given(Kind::Atom(id), |traits| {
            traits.bounds = Bounds::of(estimate.range);
            traits.latest = id.node().unwrap_or(0);
            traits.is_uniform = id.is_constant() || estimate.dependence.is_uniform();
        })
    }

    /// A parameter that takes these values.
    pub fn parameter(&mut self, slot: usize, index: usize, values: &[Term]) -> Term {
        let bounds = values
            .iter()
            .map(|&it| self[it].bounds)
            .reduce(Bounds::hull);
        let latest = values.iter().map(|&it| self[it].latest).max();
        self.given(Kind::Parameter(slot, index), |traits| {
            traits.bounds = bounds.unwrap_or(Bounds::ALL);
            traits.latest = latest.unwrap_or(0);
            traits.is_uniform = false;
        })
    }

    fn given(&mut self, kind: Kind, describe: impl FnOnce(&mut Traits)) -> Term {
        let term = self.intern(kind);
        describe(&mut self.entries[term.index()].1);
        term
    }

    pub fn constant(&mut self, value: f32) -> Term {
        self.sum([], value)
    }

    /// `scale * term + rest`.
    pub fn add(&mut self, term: Term, scale: f32, rest: Term) -> Term {
        self.sum([(term, scale), (rest, 1.0)], 0.0)
    }

    pub fn scaled(&mut self, term: Term, scale: f32) -> Term {
        self.sum([(term, scale)], 0.0)
    }

    /// `term` without its multiple of `part`.
    pub fn without(&mut self, term: Term, part: Term) -> Term {
        let (multiples, constant) = self.as_sum(term);
        let others = multiples.iter().filter(|it| it.0 != part);
        self.sum(others.map(|&(term, scale)| (term, scale.0)), constant)
    }

    pub fn sum(&mut self, parts: impl IntoIterator<Item = (Term, f32)>, constant: f32) -> Term {
        let (mut all, mut constant) = (Vec::<(Term, f64)>::new(), f64::from(constant));
        for (term, scale) in parts {
            let scaled = |number: &Number| f64::from(number.0) * f64::from(scale);
            match self.kind(term) {
                Kind::Sum(multiples, offset) => {
                    all.extend(multiples.iter().map(|(term, k)| (*term, scaled(k))));
                    constant += scaled(offset);
                }
                _ => all.push((term, scale.into())),
            }
        }
        all.sort_by_key(|it| it.0);
        all.dedup_by(|later, earlier| {
            earlier.1 += if later.0 == earlier.0 { later.1 } else { 0.0 };
            later.0 == earlier.0
        });
        all.retain(|it| it.1 != 0.0);
        match all[..] {
            [(term, 1.0)] if constant == 0.0 => return term,
            [(term, -1.0)] if constant == 0.0 && self.as_extremum(term).is_some() => {
                return self.negated_extremum(term);
            }
            _ => {}
        }
        let mut round = |value: f64| {
            let is_sound = value == 0.0 || (value as f32).is_normal();
            self.has_overflowed |= !is_sound;
            Number(if is_sound { value as f32 } else { 1.0 })
        };
        let multiples = all.iter().map(|&(term, k)| (term, round(k))).collect();
        let kind = Kind::Sum(multiples, round(constant));
        self.intern(kind)
    }

    fn negated_extremum(&mut self, term: Term) -> Term {
        if let Some(&known) = self.negations.get(&term) {
            return known;
        }
        let zero = self.constant(0.0);
        let negated = self.spread(term, -1.0, zero);
        self.negations.insert(term, negated);
        negated
    }

    /// `scale * term + rest`, worked into the arms of `term` if it has any.
    pub fn spread(&mut self, term: Term, scale: f32, rest: Term) -> Term {
        let Some((side, arms)) = self.as_extremum(term) else {
            return self.add(term, scale, rest);
        };
        let moved = arms.iter().map(|&arm| self.at(arm).add(arm, scale, rest));
        let moved = Vec::from_iter(moved);
        self.at(term).extremum(side.scaled(scale), moved)
    }

    /// Of two arms that differ by a constant, only the winner stays. There must be an arm.
    pub fn extremum(&mut self, side: Side, arms: impl IntoIterator<Item = Term>) -> Term {
        let mut winners = FxHashMap::<Multiples, (Term, f32)>::default();
        for arm in arms {
            for &arm in self.arms(arm, side).iter() {
                let (multiples, constant) = self.as_sum(arm);
                let winner = winners.entry(multiples).or_insert((arm, constant));
                self.has_dropped |= winner.0 != arm;
                if constant * side.sign() > winner.1 * side.sign() {
                    *winner = (arm, constant);
                }
            }
        }
        let mut arms = Vec::from_iter(winners.into_values().map(|it| it.0));
        arms.sort_unstable();
        match arms[..] {
            [only] => only,
            _ => self.intern(Kind::Extremum(side, arms.into())),
        }
    }

    pub fn product(&mut self, a: Term, b: Term) -> Term {
        match (self.as_constant(a), self.as_constant(b)) {
            (_, Some(scale)) => self.scaled(a, scale),
            (Some(scale), _) => self.scaled(b, scale),
            _ => self.intern(Kind::Product(a.min(b), a.max(b))),
        }
    }

    pub fn call(&mut self, callee: Callee, role: Role, arguments: &[Term]) -> Term {
        self.intern(Kind::Call(callee, role, arguments.into()))
    }

    /// `op` on the terms that `operand` gives.
    pub fn exact(&mut self, op: Op, mut operand: impl FnMut(&mut Self, Id) -> Term) -> Term {
        let mut operands = Vec::new();
        let op = op.map(|id| {
            let term = operand(self, id);
            let index = operands.iter().position(|&it| it == term);
            operands.extend(index.is_none().then_some(term));
            Id::of_node(index.unwrap_or(operands.len() - 1))
        });
        self.intern(Kind::Exact(op, operands.into()))
    }

    /// The inverse of a root, which leaves a negative number unchanged. A positive one gives at
    /// least `least`, however small it is.
    pub fn unrooted(&mut self, term: Term, least: f32) -> Term {
        let Bounds { low, high } = self[term].bounds;
        match self.kind(term) {
            Kind::Call(_, Role::Root, arguments) => arguments[0],
            _ if high <= 0.0 => term,
            _ if low >= least.sqrt() => self.product(term, term),
            _ => {
                let (it, addend) = (Id::of_node(0), Id::ZERO);
                let square = Op::Fmag {
                    value: Fma::new(it, it, addend),
                    fallback: it,
                    guard: it,
                };
                self.exact(square, |terms, id| match id == addend {
                    true => terms.constant(least),
                    false => term,
                })
            }
        }
    }

    /// Gives the terms that are made next the origin of `term`.
    pub fn at(&mut self, term: Term) -> &mut Self {
        self.origin = self[term].origin;
        self
    }

    /// The same term with other children.
    pub fn map(&mut self, term: Term, mut change: impl FnMut(&mut Self, Term) -> Term) -> Term {
        let kind = self.kind(term).clone();
        let mut new = Vec::from_iter(children(&kind));
        let is_square = matches!(kind, Kind::Product(a, b) if a == b);
        let count = if is_square { 1 } else { new.len() };
        new[..count]
            .iter_mut()
            .for_each(|it| *it = change(self, *it));
        if children(&kind).eq(new.iter().copied()) {
            return term;
        }
        self.at(term);
        match kind {
            Kind::Atom(_) | Kind::Parameter(..) => term,
            Kind::Sum(multiples, constant) => {
                let scales = multiples.iter().map(|it| it.1.0);
                self.sum(new.into_iter().zip(scales), constant.0)
            }
            Kind::Extremum(side, _) => self.extremum(side, new),
            Kind::Product(..) => self.product(new[0], new[count - 1]),
            Kind::Call(callee, role, _) => self.call(callee, role, &new),
            Kind::Exact(op, _) => self.exact(op, |_, id| new[id.index()]),
        }
    }

    /// Offers each minimum and maximum to `rule`, from the inside out.
    pub fn rewrite(&mut self, top: Term, rule: fn(&mut Self, Side, &[Term]) -> Term) -> Term {
        let mut done = FxHashMap::<Term, Term>::default();
        for term in self.below(top) {
            let new = self.map(term, |_, child| done[&child]);
            let new = match self.as_extremum(new) {
                Some((side, arms)) => rule(self.at(new), side, &arms),
                None => new,
            };
            done.insert(term, new);
        }
        done[&top]
    }

    /// `top` and all that it is made of, each after its children.
    pub fn below(&self, top: Term) -> Vec<Term> {
        let mut is_below = vec![false; top.index() + 1];
        is_below[top.index()] = true;
        let mut found = Vec::new();
        for term in (0..=top.0).rev().map(Term) {
            if is_below[term.index()] {
                self.children(term)
                    .for_each(|it| is_below[it.index()] = true);
                found.push(term);
            }
        }
        found.reverse();
        found
    }

    fn intern(&mut self, kind: Kind) -> Term {
        if let Some(&term) = self.names.get(&kind) {
            return term;
        }
        let count = children(&kind).count() as f32;
        let mut traits = Traits {
            origin: self.origin,
            bounds: Bounds::ALL,
            weight: match &kind {
                Kind::Atom(_) | Kind::Parameter(..) => 0.0,
                Kind::Sum(..) => count,
                Kind::Extremum(..) => 2.0 * (count - 1.0),
                Kind::Call(callee, ..) => self.prices[callee] as f32,
                Kind::Product(..) | Kind::Exact(..) => 1.0,
            },
            latest: 0,
            is_uniform: true,
            has_call: matches!(kind, Kind::Call(..)),
        };
        for child in children(&kind).map(|child| self[child]) {
            traits.weight = (traits.weight + child.weight).min(1e9);
            traits.latest = traits.latest.max(child.latest);
            traits.is_uniform &= child.is_uniform;
            traits.has_call |= child.has_call;
        }
        if children(&kind).all(|child| self[child].bounds.is_finite()) {
            let bounds = bounds(&kind, |child| self[child].bounds);
            traits.bounds = bounds.filter(|it| it.is_finite()).unwrap_or(Bounds::ALL);
        }
        let term = Term(self.entries.len() as u32);
        self.names.insert(kind.clone(), term);
        self.entries.push((kind, traits));
        term
    }
}

fn children(kind: &Kind) -> impl Iterator<Item = Term> {
    let (multiples, list, pair): (&[_], &[_], _) = match kind {
        Kind::Atom(_) | Kind::Parameter(..) => (&[], &[], None),
        Kind::Sum(multiples, _) => (multiples, &[], None),
        Kind::Extremum(_, list) | Kind::Call(_, _, list) | Kind::Exact(_, list) => {
            (&[], list, None)
        }
        Kind::Product(a, b) => (&[], &[], Some([*a, *b])),
    };
    let multiples = multiples.iter().map(|it: &(Term, Number)| it.0);
    (multiples.chain(list.iter().copied())).chain(pair.into_iter().flatten())
}

/// What follows for a term from the finite bounds of its children, rounding included.
#[inline]
pub(super) fn bounds(kind: &Kind, mut of: impl FnMut(Term) -> Bounds) -> Option<Bounds> {
    Some(match kind {
        Kind::Sum(multiples, Number(constant)) => {
            let (mut sum, mut size) = (Bounds::new(*constant, *constant), 0.0);
            let mut is_positive = *constant >= 0.0;
            for &(term, scale) in multiples.iter() {
                let multiple = of(term).scaled(scale.0);
                is_positive &= multiple.low >= 0.0;
                sum = sum.plus(multiple);
                size += multiple.size() + sum.size();
            }
            let mut sum = sum.rounded(size);
            sum.low = if is_positive {
                sum.low.max(0.0)
            } else {
                sum.low
            };
            sum
        }
        Kind::Extremum(Side::Min, arms) => arms.iter().map(|&it| of(it)).reduce(Bounds::min)?,
        Kind::Extremum(Side::Max, arms) => arms.iter().map(|&it| of(it)).reduce(Bounds::max)?,
        Kind::Product(a, b) if a == b => of(*a).square(),
        Kind::Product(a, b) => of(*a).times(of(*b)),
        Kind::Call(_, Role::Root, arguments) => of(arguments[0]).root(),
        Kind::Exact(op, operands) => exact_bounds(*op, |id| of(operands[id.index()]))?,
        Kind::Call(..) | Kind::Atom(_) | Kind::Parameter(..) => return None,
    })
}

fn exact_bounds(op: Op, mut of: impl FnMut(Id) -> Bounds) -> Option<Bounds> {
    let fma = |Fma { a, b, c }: Fma, of: &mut dyn FnMut(Id) -> Bounds| {
        let product = match a == b {
            true => of(a).square(),
            false => of(a).times(of(b)),
        };
        product.plus(of(c)).rounded(product.size())
    };
    Some(match op {
        Op::Fma(value) => fma(value, &mut of),
        Op::Fmag {
            value,
            fallback,
            guard,
        } => match of(guard) {
            guard if guard.low > 0.0 => fma(value, &mut of),
            guard if guard.high <= 0.0 => of(fallback),
            _ => fma(value, &mut of).hull(of(fallback)),
        },
        Op::Abs(value) => of(value).abs(),
        _ => return None,
    })
}
