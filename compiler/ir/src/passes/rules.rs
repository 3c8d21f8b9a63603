//! The bookkeeping of the passes that are written as rules.
//!
//! A rule is a function that looks at one operation, whose operands are rewritten already, and
//! gives a cheaper equal or `None`. Its comment states the identity. It asks the [`Rewriter`] what
//! stands behind an operand and whether anything else needs that, and counts nothing itself.

use super::fold;
use super::order::canonical;
use crate::analysis::magnitude::Magnitudes;
use crate::graph::{Graph, Node};
use crate::op::{Fma, Id, Op};
use crate::origin::Origin;

pub(crate) type Rule<From, To> = fn(&mut Rewriter, From) -> Option<To>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Usage {
    Shared,
    /// Several selects read it, each only as its true arm.
    Selected,
    /// One operation reads it.
    Lone,
}

pub(crate) struct Rewriter<'g> {
    pub graph: &'g mut Graph,
    /// Whether several operations read the one at hand.
    pub is_shared: bool,
    usage: &'g [Usage],
    sizes: &'g mut Magnitudes,
    origin: Origin,
}

/// Replaces each needed operation by what `replace` builds for it.
pub(crate) fn rewrite(old: &Graph, replace: impl Fn(&mut Rewriter, Node) -> Id) -> Graph {
    let readers = old.readers();
    let old_usage = classify(old, &readers);
    let mut usage = old_usage[..old.inputs()].to_vec();
    let mut sizes = Magnitudes::of(&old.blank());
    old.rebuild(old.needed(&readers), |graph, index, node| {
        let mut rewriter = Rewriter {
            graph,
            is_shared: readers[index] > 1,
            usage: &usage,
            sizes: &mut sizes,
            origin: node.origin,
        };
        let id = replace(&mut rewriter, node);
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

impl Rewriter<'_> {
    /// The result of the first rule that applies.
    #[inline(always)]
    pub fn first<From: Copy, To>(&mut self, rules: &[Rule<From, To>], from: From) -> Option<To> {
        rules.iter().find_map(|rule| rule(self, from))
    }

    /// Applies each rule in turn, to what the ones before it have left.
    #[inline(always)]
    pub fn each<T: Copy>(&mut self, rules: &[Rule<T, T>], start: T) -> T {
        (rules.iter()).fold(start, |it, rule| rule(self, it).unwrap_or(it))
    }

    pub fn op(&self, id: Id) -> Op {
        self.graph.op(id)
    }

    /// The operation behind `id`, if nothing else needs it.
    pub fn lone(&self, id: Id) -> Option<Op> {
        self.is_lone(id).then(|| self.op(id))
    }

    pub fn is_lone(&self, id: Id) -> bool {
        self.usage(id) == Usage::Lone
    }

    /// Whether `id` has one reader, or is only ever the true arm of a select.
    pub fn is_only_selected(&self, id: Id) -> bool {
        self.usage(id) >= Usage::Selected
    }

    /// Whether `id` is finite on every path.
    pub fn is_finite(&mut self, id: Id) -> bool {
        self.sizes.catch_up(self.graph);
        self.sizes.is_finite(self.graph, id)
    }

    pub fn number(&self, id: Id) -> Option<f32> {
        self.graph.constant(id)
    }

    pub fn constant(&mut self, value: f32) -> Id {
        self.graph.constants.intern(value)
    }

    pub fn push(&mut self, op: Op) -> Id {
        fold::push(self.graph, canonical(op), self.origin)
    }

    pub fn push_fma(&mut self, fma: Fma) -> Id {
        self.push(Op::Fma(fma))
    }

    fn usage(&self, id: Id) -> Usage {
        match id.node() {
            Some(index) => self.usage.get(index).copied().unwrap_or(Usage::Lone),
            None => Usage::Shared,
        }
    }
}

/// `guard > 0 ? value : fallback`, taken apart for the rules.
#[derive(Clone, Copy)]
pub(crate) struct Guarded {
    pub value: Fma,
    pub fallback: Id,
    pub guard: Id,
}

impl Guarded {
    pub fn of(op: Op) -> Option<Self> {
        match op {
            Op::Fmag {
                value,
                fallback,
                guard,
            } => Some(Self::new(value, fallback, guard)),
            _ => None,
        }
    }

    pub fn new(value: Fma, fallback: Id, guard: Id) -> Self {
        Self {
            value,
            fallback,
            guard,
        }
    }

    pub fn op(self) -> Op {
        Op::Fmag {
            value: self.value,
            fallback: self.fallback,
            guard: self.guard,
        }
    }
}
