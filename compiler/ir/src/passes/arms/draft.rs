//! Writes a term as operations, apart from the graph, so that forms of it can be compared.

mod chains;
mod guards;

use rustc_hash::FxHashMap;

use self::chains::Chains;
use super::terms::{Kind, Side, Term, Terms};
use crate::constants::Constants;
use crate::op::{Call, Fma, Id, Op};
use crate::origin::Origin;
use crate::passes::fold;
use crate::passes::rules::Guarded;
use crate::plan::Callee;

/// Operands are earlier steps, or numbers of the draft's own.
#[derive(Clone, Copy)]
pub(super) enum Step {
    /// A value of the graph.
    Atom(Id),
    Op(Op),
    /// Only the arguments of the call count.
    Call(Callee, Call),
}

pub(super) struct Draft {
    pub steps: Vec<(Step, Origin)>,
    pub constants: Constants,
    pub result: Id,
    /// About how many instructions it takes.
    pub length: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Style {
    /// Whether only the sign has to be right.
    pub is_guard: bool,
    pub is_loose: bool,
    pub with_chains: bool,
    /// The index in the graph from which on the steps can run.
    pub start: usize,
}

struct Writer<'t> {
    terms: &'t mut Terms,
    style: Style,
    draft: Draft,
    is_uniform: Vec<bool>,
    values: FxHashMap<Term, Id>,
    tests: FxHashMap<Term, guards::Test>,
    chains: Option<Chains>,
}

impl Draft {
    pub fn new(terms: &mut Terms, top: Term, style: Style) -> Self {
        let mut writer = Writer {
            chains: style.with_chains.then(|| Chains::new(terms, top)),
            terms,
            style,
            draft: Self {
                steps: Vec::new(),
                constants: Constants::default(),
                result: Id::ZERO,
                length: 0,
            },
            is_uniform: Vec::new(),
            values: FxHashMap::default(),
            tests: FxHashMap::default(),
        };
        writer.draft.result = match style.is_guard {
            true => writer.guard(top),
            false => writer.value(top),
        };
        writer.draft
    }
}

impl Writer<'_> {
    fn number(&mut self, value: f32) -> Id {
        self.draft.constants.intern(value)
    }

    fn step(&mut self, step: Step, length: usize, is_uniform: bool, source: Term) -> Id {
        self.draft.length += if is_uniform { 0 } else { length };
        self.draft.steps.push((step, self.terms[source].origin));
        self.is_uniform.push(is_uniform);
        Id::of_node(self.draft.steps.len() - 1)
    }

    fn push(&mut self, op: Op, source: Term) -> Id {
        let is_uniform = op.reads().iter().all(|&read| self.is_uniform[read]);
        fold::copied(op).unwrap_or_else(|| self.step(Step::Op(op), op.length(), is_uniform, source))
    }

    fn push_guarded(&mut self, value: Fma, fallback: Id, guard: Id, source: Term) -> Id {
        self.push(Guarded::new(value, fallback, guard).op(), source)
    }

    fn value(&mut self, term: Term) -> Id {
        if let Some(&known) = self.values.get(&term) {
            return known;
        }
        let is_uniform = self.terms[term].is_uniform;
        let id = match self.terms.kind(term).clone() {
            Kind::Atom(id) => self.step(Step::Atom(id), 0, is_uniform, term),
            Kind::Sum(..) | Kind::Product(..) => {
                let fma = self.last_step(term);
                self.push(Op::Fma(fma), term)
            }
            Kind::Extremum(side, arms) => self.chained(term).unwrap_or_else(|| {
                self.extremum(side, &arms, term, |writer, arm| writer.value(arm))
            }),
            Kind::Call(callee, _, arguments) => {
                let arguments = arguments.iter().map(|&argument| self.value(argument));
                let call = Call::new(0, &Vec::from_iter(arguments));
                let length = self.terms.prices[&callee];
                self.step(Step::Call(callee, call), length, is_uniform, term)
            }
            Kind::Exact(op, operands) => {
                let op = op.map(|id| self.value(operands[id.index()]));
                self.push(op, term)
            }
            Kind::Parameter(slot, _) => {
                self.take_turns(slot, term);
                return self.values[&term];
            }
        };
        self.values.insert(term, id);
        id
    }

    /// As they become available, and else the largest first, which keeps few values waiting.
    fn in_order(&self, arms: &[Term]) -> Vec<Term> {
        let key = |&arm: &Term| {
            let traits = self.terms[arm];
            let size = std::cmp::Reverse(traits.weight as u32);
            (traits.latest.max(self.style.start), size)
        };
        let mut arms = arms.to_vec();
        arms.sort_by_key(key);
        arms
    }

    fn extremum(
        &mut self,
        side: Side,
        arms: &[Term],
        source: Term,
        mut value: impl FnMut(&mut Self, Term) -> Id,
    ) -> Id {
        let arms = self.in_order(arms);
        let first = value(self, arms[0]);
        arms[1..].iter().fold(first, |so_far, &arm| {
            let next = value(self, arm);
            self.push(side.op(so_far, next), source)
        })
    }

    /// Writes all of a term but its last multiply-add, which can then be put under a guard.
    fn last_step(&mut self, term: Term) -> Fma {
        if !matches!(self.terms.kind(term), Kind::Sum(..) | Kind::Product(..)) {
            return Fma::copy(self.value(term));
        }
        let (multiples, constant) = self.terms.as_sum(term);
        let start = self.number(constant);
        if let Some((base, scale)) = self.base(term) {
            return Fma::new(self.value(base), self.number(scale), start);
        }
        let mut multiples = multiples.to_vec();
        multiples.sort_by_key(|&(part, scale)| {
            let traits = self.terms[part];
            let starts_free = constant == 0.0 && scale.0 == 1.0 && !self.is_product(part);
            let time = traits.latest.max(self.style.start);
            // A root next to its radius can be given a floor.
            (!traits.is_uniform, time, !traits.has_call, !starts_free)
        });
        (multiples.into_iter()).fold(Fma::copy(start), |so_far, (part, scale)| {
            let sum = self.push(Op::Fma(so_far), term);
            match *self.terms.kind(part) {
                Kind::Product(a, b) if scale.0 == 1.0 => {
                    Fma::new(self.value(a), self.value(b), sum)
                }
                _ => Fma::new(self.value(part), self.number(scale.0), sum),
            }
        })
    }

    fn is_product(&self, term: Term) -> bool {
        matches!(self.terms.kind(term), Kind::Product(..))
    }

    /// A sum as a multiple of one that others may share, such as `x + y`, where that is no longer.
    fn base(&mut self, term: Term) -> Option<(Term, f32)> {
        let (multiples, constant) = self.terms.as_sum(term);
        let scales = || multiples.iter().map(|it| it.1.0);
        if multiples.len() < 2 || multiples.iter().any(|it| self.terms[it.0].is_uniform) {
            return None;
        }
        let unit = scales().reduce(|least, it| if it.abs() < least.abs() { it } else { least })?;
        let has_product = multiples.iter().any(|it| self.is_product(it.0));
        // Short numbers give exact results, which a rounded ratio would spoil.
        let is_short = |scale: f32| scale.to_bits().trailing_zeros() >= 12;
        let is_longer = match has_product {
            true => scales().any(|scale| scale != unit),
            false => constant == 0.0 && scales().any(|scale| scale == 1.0),
        };
        if is_longer || scales().all(is_short) && !scales().all(|it| is_short(it / unit)) {
            return None;
        }
        let ratios = multiples
            .iter()
            .map(|&(part, scale)| (part, scale.0 / unit));
        let base = self.terms.at(term).sum(ratios, 0.0);
        let is_idle = has_product && unit == 1.0 && !self.values.contains_key(&base);
        (base != term && !is_idle).then_some((base, unit))
    }

    /// Gives all the parameters of a slot their values, one turn after the other.
    fn take_turns(&mut self, index: usize, source: Term) {
        let slot = self.terms.slots[index].clone();
        let mut values = vec![None; slot.first.len()];
        for &(parameter, _) in slot.turns.iter().flat_map(|turn| &turn.changes) {
            values[parameter] = Some(self.value(slot.first[parameter]));
        }
        let mut guard = None;
        for turn in &slot.turns {
            guard = guard.filter(|_| turn.continues);
            for &test in &turn.tests {
                let value = self.last_step(test);
                guard = Some(match guard {
                    Some(guard) => self.push_guarded(value, guard, guard, test),
                    None => self.push(Op::Fma(value), test),
                });
            }
            for &(parameter, term) in &turn.changes {
                let value = self.last_step(term);
                let at = if self.terms.as_constant(term).is_some() {
                    source
                } else {
                    term
                };
                let old = values[parameter].zip(guard);
                values[parameter] =
                    old.map(|(old, guard)| self.push_guarded(value, old, guard, at));
            }
        }
        for (parameter, value) in values.into_iter().enumerate() {
            let term = self
                .terms
                .parameter(index, parameter, &slot.values(parameter));
            self.values.extend(value.map(|value| (term, value)));
        }
    }
}
