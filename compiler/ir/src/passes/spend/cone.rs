//! Subexpressions of one variable.

use std::collections::BTreeMap;

use super::Spender;
use crate::Range;
use crate::graph::{Graph, Node};
use crate::op::{Id, Op};
use crate::plan::Argument;
use crate::routine::Fact;

const MOST_NODES: usize = 96;
/// Of the cones of one node, only so many of the smallest and of the largest are looked at.
const MOST_AT_EACH_END: usize = 4;

/// The nodes between a variable and a value that depends on nothing else.
#[derive(Clone)]
pub(super) struct Cone {
    pub base: Id,
    /// What the variable can be where the value matters.
    pub domain: Range,
    /// In the program, the value first.
    pub nodes: Vec<Id>,
    /// The same as a graph of one input.
    pub graph: Graph,
    /// For each node of `graph`, what the program knows of it.
    pub ranges: Vec<Range>,
    /// The costly calls that only the value needs, the latest first.
    pub routines: Vec<Id>,
    /// About how many instructions only the value needs.
    pub cost: usize,
}

impl Cone {
    pub fn calls(&self) -> usize {
        self.operations().filter_map(Op::as_call).count()
    }

    /// Whether the rules for single operations lose little on it.
    pub fn is_plain(&self) -> bool {
        let bends = self.operations().filter(|&op| !is_line(op)).count();
        let sizes = [self.domain, self.ranges[self.ranges.len() - 1]].map(|it| it.abs().high);
        let is_clamp = matches!(
            self.graph.op(self.graph.outputs[0]),
            Op::Min(..) | Op::Max(..)
        );
        bends < 2 && !(is_clamp && sizes[0] > 4.0 * sizes[1])
    }

    /// Whether it reads a value in two places, which intervals take for two values.
    pub fn reads_twice(&self) -> bool {
        self.graph.readers().iter().any(|&readers| readers > 1)
    }

    fn operations(&self) -> impl Iterator<Item = Op> {
        self.graph.operations().map(|(_, node)| node.op)
    }

    /// Whether a guard turns a NaN variable into a number, which a curve would not.
    fn catches_nan(&self) -> bool {
        let mut is_nan = vec![self.domain.may_be_nan];
        for op in self.operations() {
            let of = |id: Id| id.node().is_some_and(|index| is_nan[index]);
            is_nan.push(match op {
                Op::Fmag {
                    fallback, guard, ..
                } if of(guard) => of(fallback),
                _ => op.operands().any(of),
            });
        }
        self.domain.may_be_nan && is_nan.last() == Some(&false)
    }
}

/// Whether `op` only scales and shifts one value.
pub(super) fn is_line(op: Op) -> bool {
    let is_scaled = op
        .as_fma()
        .is_some_and(|fma| fma.a.is_constant() || fma.b.is_constant());
    is_scaled && op.reads().len() == 1
}

impl Spender<'_, '_> {
    /// The cones of a node, the smallest first. They stop at a variable that other code needs too.
    pub(super) fn cones(&self, top: usize) -> Vec<Cone> {
        let nodes = &self.outline.graph.nodes;
        if self.variables[top] == Id::of_node(top) {
            return Vec::new();
        }
        // The nodes that wait, with how many of their readers only the top needs.
        let mut waiting = BTreeMap::from([(top, self.readers[top])]);
        let (mut members, mut sizes) = (Vec::new(), Vec::new());
        while let Some((index, own_readers)) = waiting.pop_last() {
            let (id, is_own) = (Id::of_node(index), own_readers == self.readers[index]);
            if waiting.is_empty() && index != top {
                sizes.push((members.len(), id));
            }
            let is_shared_variable = waiting.is_empty() && !is_own;
            if is_shared_variable || self.variables[index] == id || members.len() == MOST_NODES {
                break;
            }
            members.push((id, is_own));
            (nodes[index].op)
                .for_each_read(|read| *waiting.entry(read).or_default() += u32::from(is_own));
        }
        if sizes.len() > 2 * MOST_AT_EACH_END {
            sizes.drain(MOST_AT_EACH_END..sizes.len() - MOST_AT_EACH_END);
        }
        let cones = sizes
            .into_iter()
            .map(|(size, base)| self.cone(&members[..size], base));
        cones.filter(|cone| !cone.catches_nan()).collect()
    }

    fn cone(&self, members: &[(Id, bool)], base: Id) -> Cone {
        let mut graph = Graph::default();
        let (mut ranges, mut domain) = (vec![Range::ANY], self.range(base));
        graph.push_input(f32::INFINITY);
        for &(id, _) in members.iter().rev() {
            let node = self.outline.graph.nodes[id.index()];
            let op = node.op.map(|id| match self.outline.graph.constant(id) {
                Some(number) => graph.constants.intern(number),
                None => Id::of_node(members.len() - members.partition_point(|it| it.0 > id)),
            });
            graph.outputs = vec![graph.push_node(Node { op, ..node })];
            ranges.push(self.range(id));
        }
        if let ([_], Some(call)) = (members, self.op(members[0].0).as_call()) {
            let known = self.planner[call]
                .request
                .arguments
                .iter()
                .find_map(|it| match it {
                    Argument::Value(estimate) => Some(estimate.range),
                    _ => None,
                });
            domain = known.map_or(domain, |known| known.intersection(domain));
        }
        let own = members.iter().filter(|it| it.1).map(|it| it.0);
        let length = |id: Id| match self.op(id) {
            op if op.as_fma().is_some_and(|fma| fma.copied().is_some()) => 0,
            op if op
                .as_select()
                .is_some_and(|arms| arms.0.is_constant() && arms.1.is_constant()) =>
            {
                0
            }
            op => self.planner.length(op),
        };
        let is_routine =
            |&id: &Id| self.costly_call(self.op(id)).is_some() && !self.is_shared(id, members);
        Cone {
            base,
            domain,
            nodes: members.iter().map(|it| it.0).collect(),
            graph,
            ranges,
            routines: own.clone().filter(is_routine).collect(),
            cost: own.map(length).sum(),
        }
    }

    /// Whether a call divides by a routine that stays and has its reciprocal at hand.
    fn is_shared(&self, id: Id, members: &[(Id, bool)]) -> bool {
        let divisor = self
            .op(id)
            .as_call()
            .and_then(|call| call.arguments().get(1).copied());
        let Some(divisor) = divisor.map(|it| self.outline.graph.source(it)) else {
            return false;
        };
        let offers = |call| {
            self.planner[call].request.mode.fast
                && self.planner.routine(call).get(Fact::Divides).is_some()
        };
        self.op(divisor).as_call().is_some_and(offers) && !members.contains(&(divisor, true))
    }
}
