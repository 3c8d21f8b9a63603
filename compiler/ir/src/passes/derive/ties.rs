//! Which side a kink takes where two values are equal.
//!
//! A smooth minimum hides the kink of `min(a, b)` with another in `abs(a - b)` or in a branch. On
//! the seam the two cancel only if they take the same side, so they read the same subtraction.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::graph::{Graph, Node};
use crate::op::{Fma, Id, Op};

/// A subtraction that the program has.
#[derive(Clone, Copy)]
struct Gap {
    /// The number of the value that is subtracted from.
    first: Id,
    loose: bool,
}

#[derive(Default)]
struct Pair {
    /// Those that decide a branch, whose side is fixed.
    guards: BTreeMap<Id, Gap>,
    other: Option<Gap>,
}

#[derive(Default)]
pub(super) struct Ties {
    /// The first node with the same value, where that is another.
    numbers: FxHashMap<Id, Id>,
    pairs: FxHashMap<[Id; 2], Pair>,
}

impl Ties {
    pub fn among(graph: &Graph, nodes: &[Id]) -> Self {
        let (mut ties, mut firsts) = (Self::default(), FxHashMap::default());
        for &id in nodes {
            let op = graph.op(id);
            let first = *firsts.entry(op.map(|it| ties.number(it))).or_insert(id);
            if first != id {
                ties.numbers.insert(id, first);
            }
            if let Op::Fmag { guard, .. } = op {
                // A comparison is itself a choice between 0 and 1.
                let guard = match graph.op(guard) {
                    Op::Fmag { guard, .. } => guard,
                    _ => guard,
                };
                if let Some((pair, gap)) = ties.subtraction(graph, guard) {
                    pair.guards.insert(guard, gap);
                }
            } else if let Some((pair, gap)) = ties.subtraction(graph, id) {
                pair.other.get_or_insert(gap);
            }
        }
        ties
    }

    fn number(&self, id: Id) -> Id {
        self.numbers.get(&id).copied().unwrap_or(id)
    }

    fn key(&self, a: Id, b: Id) -> [Id; 2] {
        let (a, b) = (self.number(a), self.number(b));
        [a.min(b), a.max(b)]
    }

    fn subtraction(&mut self, graph: &Graph, id: Id) -> Option<(&mut Pair, Gap)> {
        let Node { op, loose, .. } = graph.nodes[id.node()?];
        let Fma { a, c, .. } = op.as_fma().filter(|it| it.b == Id::MINUS_ONE)?;
        let (first, key) = (self.number(c), self.key(a, c));
        Some((self.pairs.entry(key).or_default(), Gap { first, loose }))
    }

    /// The subtraction of `a` and `b` whose sign decides the kink at `node`, and whether it is loose.
    pub fn excess(&self, node: Id, a: Id, b: Id) -> (Fma, bool) {
        let written = self.pairs.get(&self.key(a, b)).and_then(|pair| {
            let before = pair.guards.range(..node).next_back();
            let around = before.into_iter().chain(pair.guards.range(node..).next());
            let nearest = around.min_by_key(|it| it.0.index().abs_diff(node.index()));
            nearest.map(|it| *it.1).or(pair.other)
        });
        match written {
            Some(gap) if gap.first == self.number(a) => (Fma::difference(a, b), gap.loose),
            Some(gap) => (Fma::difference(b, a), gap.loose),
            // With the constant second, the guard of `max(x, 0)` is `x` itself.
            None => (Fma::difference(a.min(b), a.max(b)), false),
        }
    }
}
