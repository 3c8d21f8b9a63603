//! Fusion that keeps values.
//!
//! Expects canonical operand order and no loose marks. A negation moves into a slot of its reader
//! or of its operand, or travels outward until it finds one; an absolute value becomes a guarded
//! instruction and such a negation; a select absorbs the operation that it selects, or the one that
//! reads it; and a power of two joins a neighbour's constants. Keeps every value, since rounding is
//! symmetric.

mod scaling;

use super::fold;
use super::order::canonical_fma;
use crate::analysis::magnitude::Magnitudes;
use crate::graph::Graph;
use crate::op::{Fma, Id, Op};
use crate::origin::Origin;

struct Fuser<'g> {
    graph: &'g mut Graph,
    usage: &'g [Usage],
    origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Usage {
    Shared,
    /// Several selects read it, each only as its true arm.
    Selected,
    /// One operation reads it.
    Lone,
}

pub(crate) fn run(old: &Graph) -> Graph {
    let readers = old.readers();
    let old_usage = classify(old, &readers);
    let mut usage = old_usage[..old.inputs()].to_vec();
    let mut sizes = Magnitudes::of(&old.blank());
    old.rebuild(old.needed(&readers), |graph, index, node| {
        let mut fuser = Fuser {
            graph,
            usage: &usage,
            origin: node.origin,
        };
        let id = match node.op {
            Op::Fma(fma) => {
                sizes.catch_up(fuser.graph);
                let merged = fuser
                    .is_lone(fma.a)
                    .then(|| scaling::merge(fuser.graph, &sizes, fma));
                fuser.fma(merged.flatten().unwrap_or(fma))
            }
            Op::Fmag {
                value,
                fallback,
                guard,
            } => fuser.fmag(value, fallback, guard),
            Op::Min(a, b) => fuser.extremum(a, b, true),
            Op::Max(a, b) => fuser.extremum(a, b, false),
            Op::Abs(a) if fuser.is_lone(a) => fuser.abs_in_place(a),
            op => fuser.push(op),
        };
        usage.resize(graph.nodes.len(), Usage::Lone);
        if let Some(result) = id.node() {
            usage[result] = usage[result].min(old_usage[index]);
        }
        id
    })
}

fn classify(graph: &Graph, readers: &[u32]) -> Vec<Usage> {
    let mut selections = vec![0; readers.len()];
    for index in graph.needed(readers) {
        if let Some((then, otherwise, guard)) = graph.nodes[index].op.as_select()
            && let Some(arm) = then.node().filter(|_| then != otherwise && then != guard)
        {
            selections[arm] += 1;
        }
    }
    let usage = |(&readers, selections)| match readers {
        1 => Usage::Lone,
        _ if readers == selections => Usage::Selected,
        _ => Usage::Shared,
    };
    readers.iter().zip(selections).map(usage).collect()
}

impl Fuser<'_> {
    fn fma(&mut self, fma: Fma) -> Id {
        if let Some(value) = fma.negated() {
            return self.negate(value);
        }
        let (fma, is_negated) = self.absorb_signs(fma, true);
        let result = self
            .split_abs(fma)
            .or_else(|| self.split_select(fma))
            .unwrap_or_else(|| self.push(Op::Fma(fma)));
        if is_negated {
            self.negate(result)
        } else {
            result
        }
    }

    /// Takes the negations out of the operands. With `outward`, the sign of the whole result may
    /// flip in exchange, which the flag tells.
    fn absorb_signs(&mut self, fma: Fma, outward: bool) -> (Fma, bool) {
        let Fma { a, b, c } = canonical_fma(fma);
        let may_leave = |id| self.negation_of(id).filter(|_| outward && self.is_lone(id));
        let (leaving_a, leaving_b, leaving_c) = (may_leave(a), may_leave(b), may_leave(c));
        let (a, b) = match (self.negation_of(a), self.negation_of(b)) {
            (Some(a), Some(b)) => (a, b),
            (Some(inner), None) if b.is_constant() => (inner, self.negate(b)),
            (Some(_), None) | (None, Some(_)) => {
                let plain_c = self
                    .negation_of(c)
                    .or_else(|| self.graph.constants.negated(c));
                if let Some(c) = plain_c.filter(|_| leaving_a.or(leaving_b).is_some()) {
                    return (
                        Fma::new(leaving_a.unwrap_or(a), leaving_b.unwrap_or(b), c),
                        true,
                    );
                }
                (a, b)
            }
            (None, None) => (a, b),
        };
        match (self.negation_of(c), leaving_c) {
            (Some(c), _) if b == Id::ONE => (Fma::difference(a, c), false),
            (_, Some(c)) if b.is_constant() => (Fma::new(a, self.negate(b), c), true),
            _ => (Fma::new(a, b, c), false),
        }
    }

    /// `|x| * k + c` is one result for either sign of `x`.
    fn split_abs(&mut self, Fma { a, b, c }: Fma) -> Option<Id> {
        let lone_abs = |id| match self.graph.op(id) {
            Op::Abs(inner) if self.is_lone(id) && a != c => Some(inner),
            _ => None,
        };
        let (x, c) = match (lone_abs(a), lone_abs(c)) {
            (Some(x), _) => (x, c),
            (_, Some(x)) if b == Id::ONE => (x, a),
            _ => return None,
        };
        let opposite = self.graph.constants.negated(b)?;
        let fallback = self.push(Op::Fma(Fma::new(x, opposite, c)));
        Some(self.push(Op::Fmag {
            value: Fma::new(x, b, c),
            fallback,
            guard: x,
        }))
    }

    /// Arithmetic on a lone select is done in each arm, where that saves making the select: if
    /// its arms are constants, or the operation does nothing to its false arm.
    fn split_select(&mut self, fma: Fma) -> Option<Id> {
        let operands = [fma.a, fma.b, fma.c];
        let (select, (then, otherwise, guard)) = operands.into_iter().find_map(|id| {
            let is_single = operands.iter().filter(|&&other| other == id).count() == 1;
            let arms = self.graph.op(id).as_select()?;
            (is_single && self.is_lone(id) && arms.1.is_constant()).then_some((id, arms))
        })?;
        let [value, fallback] = [then, otherwise].map(|arm| {
            let replaced = fma.map(|id| if id == select { arm } else { id });
            canonical_fma(fold::simplify_fma(self.graph, canonical_fma(replaced)))
        });
        let is_legal = |fma: Fma| !fma.a.is_constant() || fma.copied().is_some();
        let saves = fallback.copied().is_some_and(|kept| self.is_lone(kept))
            || then.is_constant() && otherwise != Id::ZERO;
        (saves && is_legal(value) && is_legal(fallback)).then(|| {
            let fallback = self.push(Op::Fma(fallback));
            self.push(Op::Fmag {
                value,
                fallback,
                guard,
            })
        })
    }

    fn abs_in_place(&mut self, x: Id) -> Id {
        let negative = self.push(super::orient::negative_abs(x));
        self.negate(negative)
    }

    fn fmag(&mut self, mut value: Fma, mut fallback: Id, guard: Id) -> Id {
        if let Some(then) = value
            .copied()
            .filter(|&then| then != guard && then != fallback)
        {
            match self.graph.op(then) {
                Op::Fma(fma) if self.usage(then) >= Usage::Selected => value = fma,
                Op::Fmag {
                    value: inner,
                    guard: same,
                    ..
                } if same == guard && self.is_lone(then) => value = inner,
                _ => {}
            }
        }
        if let Op::Fmag {
            fallback: inner,
            guard: same,
            ..
        } = self.graph.op(fallback)
            && same == guard
            && self.is_lone(fallback)
            && ![value.a, value.b, value.c].contains(&fallback)
        {
            fallback = inner;
        }
        let (value, _) = self.absorb_signs(value, false);
        self.push(Op::Fmag {
            value,
            fallback,
            guard,
        })
    }

    fn extremum(&mut self, a: Id, b: Id, is_min: bool) -> Id {
        let op = |a, b, is_min| if is_min { Op::Min(a, b) } else { Op::Max(a, b) };
        for (negation, other) in [(a, b), (b, a)] {
            let Some(inner) = self
                .negation_of(negation)
                .filter(|_| self.is_lone(negation))
            else {
                continue;
            };
            let plain_other = self.negation_of(other).filter(|_| self.is_lone(other));
            let mirrored = match plain_other.or_else(|| self.graph.constants.negated(other)) {
                Some(other) if self.is_lone(inner) || self.is_lone(other) => {
                    self.push(op(inner, other, !is_min))
                }
                None if is_min && self.is_lone(other) => return self.min_negated(other, inner),
                None if !is_min && self.is_lone(inner) => self.min_negated(inner, other),
                _ => continue,
            };
            return self.negate(mirrored);
        }
        self.push(op(a, b, is_min))
    }

    /// `min(kept, -other)`, whose comparison is a plain sum.
    fn min_negated(&mut self, kept: Id, other: Id) -> Id {
        let (sum, _) = self.absorb_signs(Fma::sum(kept, other), false);
        let guard = self.push(Op::Fma(sum));
        self.fmag(Fma::negation(other), kept, guard)
    }

    fn negate(&mut self, id: Id) -> Id {
        if let Some(negated) = self
            .negation_of(id)
            .or_else(|| self.graph.constants.negated(id))
        {
            return negated;
        }
        let flipped = self.flipped(id).or_else(|| self.flipped_product(id));
        self.push(Op::Fma(flipped.unwrap_or(Fma::negation(id))))
    }

    /// The negation of a lone operation, as one operation on the same operands.
    fn flipped(&mut self, id: Id) -> Option<Fma> {
        let Fma { a, b, c } = self.graph.op(id).as_fma().filter(|_| self.is_lone(id))?;
        let constants = &mut self.graph.constants;
        match (constants.negated(b)?, constants.negated(c)) {
            (b, Some(c)) => Some(Fma::new(a, b, c)),
            (Id::ONE, None) => Some(Fma::difference(a, c)),
            _ => None,
        }
    }

    fn flipped_product(&mut self, id: Id) -> Option<Fma> {
        let Fma { a, b, c } = self.graph.op(id).as_fma().filter(|_| self.is_lone(id))?;
        let c = self.graph.constants.negated(c).filter(|_| a != b)?;
        let (flipped, other) = self
            .flipped(a)
            .zip(Some(b))
            .or_else(|| self.flipped(b).zip(Some(a)))?;
        Some(Fma::new(self.push(Op::Fma(flipped)), other, c))
    }

    fn negation_of(&self, id: Id) -> Option<Id> {
        self.graph.op(id).as_fma()?.negated()
    }

    fn usage(&self, id: Id) -> Usage {
        match id.node() {
            Some(index) => self.usage.get(index).copied().unwrap_or(Usage::Lone),
            None => Usage::Shared,
        }
    }

    fn is_lone(&self, id: Id) -> bool {
        self.usage(id) == Usage::Lone
    }

    fn push(&mut self, op: Op) -> Id {
        fold::push(self.graph, super::order::canonical(op), self.origin)
    }
}
