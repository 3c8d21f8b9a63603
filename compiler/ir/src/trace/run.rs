//! The values of a trace for one set of inputs.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{Mark, Trace};
use crate::op::{Fma, Id, Op};

/// Every value of a [`Trace`].
#[derive(Debug)]
pub struct Run<'t> {
    trace: &'t Trace,
    nodes: Vec<f32>,
    slots: Vec<f32>,
}

impl Trace {
    /// Takes a number for each of the entry's inputs, uniforms included. Any that lack are 0.
    pub fn run(&self, inputs: &[f32]) -> Run<'_> {
        let mut run = Run {
            trace: self,
            nodes: inputs.to_vec(),
            slots: Vec::new(),
        };
        run.nodes.resize(self.graph.inputs(), 0.0);
        for (_, node) in self.graph.operations() {
            let value = node.op.evaluate(|id| Some(run.value(id)));
            run.nodes.push(value.unwrap_or(f32::NAN));
        }
        run.slots = self.graph.outputs.iter().map(|&id| run.value(id)).collect();
        run
    }
}

impl std::ops::Index<Range<usize>> for Run<'_> {
    type Output = [f32];

    fn index(&self, slots: Range<usize>) -> &[f32] {
        &self.slots[slots]
    }
}

impl<'t> Run<'t> {
    /// The marks on the path that is taken, in order.
    pub fn path(&self) -> impl Iterator<Item = &'t Mark> {
        let is_reached = |mark: &&Mark| self.value(self.trace.runs[mark.block]) > 0.0;
        self.trace.marks.iter().filter(is_reached)
    }

    /// Whether the value in one of the slots `from` goes into one of the slots `to`, by way of
    /// numbers that `passes` accepts. A guard only chooses, and goes into nothing.
    pub fn feeds(&self, from: &[usize], to: Range<usize>, passes: fn(f32) -> bool) -> bool {
        let graph = &self.trace.graph;
        // Equal constants share an id, which says nothing unless the number is as rare as a NaN.
        let is_telling = |id: &Id| graph.constant(*id).is_none_or(|it| !it.is_finite());
        let sources = from.iter().map(|&slot| graph.outputs[slot]);
        let sources = Vec::from_iter(sources.filter(is_telling));
        let Some(first) = sources.iter().map(|id| id.node().unwrap_or(0)).min() else {
            return false;
        };
        let (mut work, mut seen) = (graph.outputs[to].to_vec(), FxHashSet::default());
        while let Some(id) = work.pop() {
            if !passes(self.value(id)) {
                continue;
            }
            if sources.contains(&id) {
                return true;
            }
            if id.node().is_some_and(|index| index > first) && seen.insert(id) {
                work.extend(self.chosen(graph.op(id)).operands());
            }
        }
        false
    }

    /// The operation without the operands that it does not choose, or multiplies by zero.
    fn chosen(&self, op: Op) -> Op {
        let is_result = |id| op.evaluate(|id| Some(self.value(id))) == Some(self.value(id));
        let sum = |fma: Fma| match self.value(fma.a) * self.value(fma.b) {
            0.0 => Op::Fma(fma.map(|id| {
                if id == fma.c || self.value(id) == 0.0 {
                    id
                } else {
                    Id::ZERO
                }
            })),
            _ => Op::Fma(fma),
        };
        match op {
            Op::Fma(value) => sum(value),
            Op::Fmag { value, guard, .. } if self.value(guard) > 0.0 => sum(value),
            Op::Fmag { fallback, .. } => Op::copy(fallback),
            // At a tie it is a constant, whose id is the higher.
            Op::Min(a, b) | Op::Max(a, b) => Op::copy(if is_result(a.max(b)) {
                a.max(b)
            } else {
                a.min(b)
            }),
            _ => op,
        }
    }

    fn value(&self, id: Id) -> f32 {
        let constant = self.trace.graph.constant(id);
        constant.unwrap_or_else(|| self.nodes[id.index()])
    }
}
