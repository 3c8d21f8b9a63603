//! Fast math: contraction, reassociation, merged constants and `x * 0`.
//!
//! Expects canonical operand order. Changes values by rounding, and only through operations that
//! are marked loose; no mark is left afterwards. Each tree of loose sums and products is read as
//! one [`Sum`] and written again with one instruction a term. Uniforms merge as numbers do.

mod flatten;
mod literal;

use std::ops::Range;

use self::flatten::{Affine, Plan, Sum, Term};
use self::literal::Literal;
use super::fold;
use crate::graph::Graph;
use crate::op::{Fma, Id, Op};
use crate::origin::Origin;

/// A sum may start from one of its first few terms. A later one would keep the others waiting.
const LATEST_START: usize = 4;

pub(crate) fn run(old: &Graph) -> Graph {
    let mut writer = Writer {
        old,
        early: Vec::new(),
        graph: old.blank(),
        map: old.input_map(),
    };
    // For each new node, the index of the old one that it was written for.
    let (mut places, mut latest) = (Vec::new(), 0);
    for (index, plan) in flatten::plans(old, &mut writer.graph.constants) {
        let node = old.nodes[index];
        places.resize(writer.graph.nodes.len(), latest);
        latest = index;
        writer.map[index] = match plan {
            Plan::Keep => {
                let op = node.op.map(|id| id.through(&writer.map));
                fold::push(&mut writer.graph, op, node.origin)
            }
            Plan::Sum(sum) => writer.sum(sum, node.origin),
            Plan::Choice(lines) => writer.choice(lines, node.origin),
        };
    }
    writer.graph.outputs = old
        .outputs
        .iter()
        .map(|id| id.through(&writer.map))
        .collect();
    places.resize(writer.graph.nodes.len(), latest);
    move_up(writer.graph, places, writer.early)
}

/// Puts the `early` nodes where they are wanted, or right after their operands.
fn move_up(graph: Graph, mut places: Vec<usize>, early: Vec<(Range<usize>, usize)>) -> Graph {
    if early.is_empty() {
        return graph;
    }
    for (nodes, wanted) in early {
        for index in nodes {
            let operands = graph.nodes[index].op.reads().into_iter();
            places[index] = operands.map(|read| places[read]).fold(wanted, usize::max);
        }
    }
    let mut order = Vec::from_iter(graph.inputs()..graph.nodes.len());
    order.sort_by_key(|&index| places[index]);
    graph.reordered(order)
}

struct Writer<'g> {
    old: &'g Graph,
    /// The nodes for a term of a long sum, and the old index at which that was added. Several sums
    /// in one loop would otherwise keep the terms of all rounds until its end.
    early: Vec<(Range<usize>, usize)>,
    graph: Graph,
    map: Vec<Id>,
}

impl Writer<'_> {
    fn sum(&mut self, Sum { terms, constant }: Sum, origin: Origin) -> Id {
        let start = self.literal(constant);
        if !terms
            .iter()
            .any(|term| term.scale == Literal::MINUS_ONE && term.factor.is_some())
        {
            return self.accumulate(terms, start);
        }
        // A product cannot be negated for free, so all that is subtracted is added up first.
        let (mut subtracted, added): (Vec<_>, _) = terms
            .into_iter()
            .partition(|t| t.scale == Literal::MINUS_ONE);
        subtracted
            .iter_mut()
            .for_each(|term| term.scale = Literal::ONE);
        let (added, subtracted) = (
            self.accumulate(added, start),
            self.accumulate(subtracted, Id::ZERO),
        );
        self.push(Fma::difference(added, subtracted), origin)
    }

    fn accumulate(&mut self, mut terms: Vec<Term>, start: Id) -> Id {
        let is_plain = |term: &Term| term.scale == Literal::ONE && term.factor.is_none();
        if start == Id::ZERO
            && let Some(plain) = terms.iter().take(LATEST_START).position(is_plain)
        {
            terms[..=plain].rotate_right(1);
        }
        let is_long = terms.len() > LATEST_START;
        // A term that is ready early goes first, even if it was added last.
        let mut places = Vec::from_iter(terms.iter().map(|term| term.reader).filter(|_| is_long));
        (1..places.len())
            .rev()
            .for_each(|at| places[at - 1] = places[at - 1].min(places[at]));
        (terms.into_iter().enumerate()).fold(start, |sum, (at, term)| {
            let first = self.graph.nodes.len();
            let sum = self.add(sum, term);
            let nodes = first..self.graph.nodes.len();
            self.early
                .extend(places.get(at).map(|&place| (nodes, place)));
            sum
        })
    }

    fn add(&mut self, sum: Id, term: Term) -> Id {
        let origin = self.old.nodes[term.reader].origin;
        let value = term.value.through(&self.map);
        let scale = self.literal(term.scale);
        let Some(factor) = term.factor.map(|factor| factor.through(&self.map)) else {
            return self.push(Fma::new(value, scale, sum), origin);
        };
        for (value, mask) in [(value, factor), (factor, value)] {
            // A mask of 1 or 0 needs no product once `x * 0` is 0.
            if let Some((Id::ONE, Id::ZERO, guard)) = self.graph.op(mask).as_select() {
                let value = Fma::new(value, scale, sum);
                let fallback = sum;
                let guarded = Op::Fmag {
                    value,
                    fallback,
                    guard,
                };
                return fold::push(&mut self.graph, guarded, origin);
            }
            if let Some((Id::ZERO, Id::ONE, guard)) = self.graph.op(mask).as_select() {
                let added = self.push(Fma::new(value, scale, sum), origin);
                return fold::push(&mut self.graph, Op::select(sum, added, guard), origin);
            }
        }
        if scale == Id::ONE {
            return self.push(Fma::new(value, factor, sum), origin);
        }
        let product = self.push(Fma::product(value, factor), origin);
        self.push(Fma::new(product, scale, sum), origin)
    }

    /// The difference of two lines is a line too, so one of them is computed only under the guard.
    fn choice(&mut self, lines: [Affine; 3], origin: Origin) -> Id {
        let [value, fallback, guard] = lines.map(|line| {
            let [scale, offset] = [line.scale, line.offset].map(|k| self.literal(k));
            Fma::new(line.base.through(&self.map), scale, offset)
        });
        let guarded = Op::Fmag {
            value,
            guard: self.push(guard, origin),
            fallback: self.push(fallback, origin),
        };
        fold::push(&mut self.graph, guarded, origin)
    }

    fn literal(&mut self, literal: Literal) -> Id {
        literal::id(&mut self.graph.constants, literal)
    }

    fn push(&mut self, fma: Fma, origin: Origin) -> Id {
        fold::push(&mut self.graph, Op::Fma(fma), origin)
    }
}
