//! Merges quotients, roots, exponentials and logarithms, so that one routine does the work of two.
//!
//! Expects a tidy outline. Changes values by rounding, and only in fast math. A rule applies where
//! nothing else reads the inner results, the ranges show that nothing overflows, and the routines
//! that it calls are shorter than those that it frees.

mod powers;
mod quotients;

use rustc_hash::FxHashSet;

use crate::Range;
use crate::graph::Node;
use crate::op::{Call, Fma, Id, Op};
use crate::origin::Origin;
use crate::outline::{Outline, Rewriter};
use crate::plan::Planner;
use crate::routine::Meaning;

/// How many factors of a product, or terms of a sum, are searched for a pair.
const MOST_PARTS: usize = 6;

/// Products of two numbers within this factor of 1 are normal.
const MODERATE: f32 = 1e18;

/// A factor, or a term with its sign.
type Part = (Id, f32);

/// A rule for one operation.
type Rule = fn(&mut Merger, Op) -> Option<Id>;

/// A rule for two calls in a product, or in a sum where the second has that sign.
type PairRule = fn(&mut Merger, [Call; 2], f32) -> Option<Id>;

const RULES: &[Rule] = &[
    powers::square_of_root,
    powers::scaled_square_of_root,
    powers::power_of_root,
    |m, op| m.in_product(op, powers::product_of_exponentials),
    |m, op| m.in_product(op, powers::product_of_roots),
    |m, op| m.in_product(op, quotients::product),
    |m, op| m.in_sum(op, powers::sum_of_logarithms),
    |m, op| m.in_sum(op, quotients::sum),
    quotients::of_quotient,
    quotients::by_quotient,
    quotients::by_exponential,
    quotients::extremum,
    quotients::under_root,
    powers::logarithm_of_root,
    powers::logarithm_of_exponentials,
    powers::inverses,
];

struct Merger<'p, 'm> {
    out: Rewriter<'p, 'm>,
    /// How many operations read each value. A new one has a single reader.
    readers: Vec<u32>,
    /// The values by which several quotients divide, and which are inverted only once.
    common_divisors: FxHashSet<Id>,
    origin: Origin,
    /// The instructions that the rule at hand has freed, less those that it has added.
    saving: isize,
}

/// `None` if nothing merges.
pub(crate) fn run(old: &Outline, planner: &mut Planner) -> Option<Outline> {
    let readers = old.graph.readers();
    let has_meaning = |node: &Node| {
        node.loose && (node.op.as_call()).is_some_and(|it| planner.routine(it).meaning().is_some())
    };
    old.graph.nodes.iter().any(has_meaning).then_some(())?;
    let mut divisions = vec![0; readers.len()];
    for call in (old.graph.needed(&readers)).filter_map(|it| old.graph.nodes[it].op.as_call()) {
        let divisor = call.arguments().get(1).and_then(|id| id.node());
        divisor.inspect(|&divisor| divisions[divisor] += 1);
    }
    let mut merger = Merger {
        out: Rewriter::new(old, planner),
        readers: readers[..old.graph.inputs()].to_vec(),
        common_divisors: (0..old.graph.inputs())
            .filter(|&input| divisions[input] > 1)
            .map(Id::of_node)
            .collect(),
        origin: Origin::NONE,
        saving: 0,
    };
    let (mut map, mut has_merged) = (old.graph.input_map(), false);
    for index in old.graph.needed(&readers) {
        let (mut node, estimate) = (old.graph.nodes[index], old.estimates[index]);
        node.op = node.op.map(|id| id.through(&map));
        let is_free = node.loose && !estimate.dependence.is_uniform();
        let merged = is_free.then(|| merger.merge(node)).flatten();
        has_merged |= merged.is_some();
        map[index] = merged.unwrap_or_else(|| merger.out.keep(node, estimate));
        merger.readers.resize(merger.out.graph.nodes.len(), 1);
        if let Some(result) = map[index].node() {
            merger.readers[result] += readers[index] - 1;
        }
        if divisions[index] > 1 {
            merger.common_divisors.insert(map[index]);
        }
    }
    let outputs = old.graph.outputs.iter().map(|id| id.through(&map));
    has_merged.then(|| merger.out.finish(outputs.collect()))
}

impl Merger<'_, '_> {
    /// Applies rules for as long as they save something.
    fn merge(&mut self, node: Node) -> Option<Id> {
        self.origin = node.origin.computing(None);
        let start = self.out.graph.nodes.len();
        let mut result = self.first_saving(node.op)?;
        while result.node().is_some_and(|index| index >= start) {
            match self.first_saving(self.out.graph.op(result)) {
                Some(further) => result = further,
                None => {
                    self.out.graph.stand_in(result, &node);
                    break;
                }
            }
        }
        Some(result)
    }

    fn first_saving(&mut self, op: Op) -> Option<Id> {
        let is_near_call = |id: Id| self.is_lone(id) && self.out.graph.op(id) != Op::Given;
        op.operands().any(is_near_call).then_some(())?;
        RULES.iter().find_map(|rule| {
            self.saving = self.out.planner.length(op) as isize;
            rule(self, op).filter(|_| self.saving > 0)
        })
    }

    fn is_lone(&self, id: Id) -> bool {
        id.node()
            .is_some_and(|index| self.readers.get(index).is_none_or(|&it| it == 1))
    }

    /// The operation behind `id`, if fast math may do away with it.
    fn lone(&self, id: Id) -> Option<Op> {
        let node = self.out.graph.nodes[id.node()?];
        let is_free = node.loose && self.is_lone(id);
        (is_free && !self.out.estimate(id).dependence.is_uniform()).then_some(node.op)
    }

    fn meaning(&self, call: Call) -> Option<Meaning> {
        self.out.planner.routine(call).meaning()
    }

    /// The call, if `op` is one with one of these meanings.
    fn called(&self, op: Op, meanings: &[Meaning]) -> Option<Call> {
        op.as_call()
            .filter(|&it| self.meaning(it).is_some_and(|it| meanings.contains(&it)))
    }

    /// The same for a lone operand, which counts as freed.
    fn take(&mut self, id: Id, meanings: &[Meaning]) -> Option<Call> {
        let call = self.called(self.lone(id)?, meanings)?;
        self.saving += self.out.planner[call].length() as isize;
        Some(call)
    }

    fn range(&self, id: Id) -> Range {
        self.out.estimate(id).range
    }

    fn is_bounded(&self, id: Id) -> bool {
        let range = self.range(id);
        range.has_numbers() && range.high.max(-range.low) < MODERATE
    }

    /// Whether it is also far from zero.
    fn is_moderate(&self, id: Id) -> bool {
        let range = self.range(id);
        self.is_bounded(id) && range.low.max(-range.high) > 1.0 / MODERATE
    }

    fn is_moderate_size(&self, id: Id) -> bool {
        self.is_moderate(id) && self.range(id).low > 0.0
    }

    fn number(&mut self, value: f32) -> Id {
        self.out.graph.constants.intern(value)
    }

    fn push(&mut self, op: Op) -> Id {
        let is_fma = op.as_fma().is_some();
        // A negation nearly always finds a free place.
        let is_free = op
            .as_fma()
            .is_some_and(|it| it.negated().or(it.copied()).is_some());
        self.saving -= if is_free { 0 } else { op.length() as isize };
        self.out.push(
            op,
            is_fma || matches!(op, Op::Min(..) | Op::Max(..)),
            self.origin,
        )
    }

    fn times(&mut self, a: Id, b: Id) -> Id {
        self.push(Op::Fma(Fma::product(a, b)))
    }

    /// `a + sign * b`.
    fn plus(&mut self, a: Id, sign: f32, b: Id) -> Id {
        let sign = self.number(sign);
        self.push(Op::Fma(Fma::new(b, sign, a)))
    }

    /// Calls the routine of `like` on other arguments.
    fn call(&mut self, like: Call, arguments: &[Id]) -> Option<Id> {
        let callee = self.out.planner.callee(like);
        let result = self.out.call(callee, arguments, self.origin).ok()?;
        let call = self.out.graph.op(result).as_call();
        self.saving -= call.map_or(0, |call| self.out.planner[call].length() as isize);
        Some(result)
    }

    fn in_product(&mut self, op: Op, rule: PairRule) -> Option<Id> {
        let split = |fma: Fma| (fma.c == Id::ZERO).then_some([(fma.a, 1.0), (fma.b, 1.0)]);
        let ((merged, _), others) = self.pair(op, split, rule)?;
        Some((others.into_iter()).fold(merged, |product, it| self.times(product, it.0)))
    }

    fn in_sum(&mut self, op: Op, rule: PairRule) -> Option<Id> {
        let split = |Fma { a, b, c }| match b {
            Id::ONE => Some([(c, 1.0), (a, 1.0)]),
            Id::MINUS_ONE => Some([(c, 1.0), (a, -1.0)]),
            _ => None,
        };
        let ((merged, sign), others) = self.pair(op, split, rule)?;
        let sign = self.number(sign);
        let first = self.times(merged, sign);
        Some((others.into_iter()).fold(first, |sum, (id, sign)| self.plus(sum, sign, id)))
    }

    /// Takes `op` apart and merges two of its parts. Gives the result and the other parts.
    fn pair(
        &mut self,
        op: Op,
        split: impl Fn(Fma) -> Option<[Part; 2]>,
        rule: PairRule,
    ) -> Option<(Part, Vec<Part>)> {
        let (mut parts, mut count, mut next) = ([(Id::ZERO, 0.0); MOST_PARTS], 2, 0);
        parts[..2].copy_from_slice(&split(op.as_fma()?).filter(|it| it[0].0 != it[1].0)?);
        while next < count && count < MOST_PARTS {
            let (id, sign) = parts[next];
            let inner = self.lone(id).and_then(Op::as_fma).and_then(&split);
            match inner.filter(|it| it[0].0 != it[1].0) {
                Some(inner) => {
                    [parts[next], parts[count]] = inner.map(|(id, own)| (id, own * sign));
                    count += 1;
                }
                None => next += 1,
            }
        }
        let start = self.saving + count as isize - 2;
        let pairs = (0..count).flat_map(|second| (0..second).map(move |first| (first, second)));
        for (first, second) in pairs {
            let [left, right] = [first, second].map(|it| self.lone(parts[it].0)?.as_call());
            let Some(calls) = left.zip(right).map(<[Call; 2]>::from) else {
                continue;
            };
            let planner = &self.out.planner;
            self.saving = start
                + calls
                    .map(|it| planner[it].length() as isize)
                    .iter()
                    .sum::<isize>();
            if planner.callee(calls[0]) == planner.callee(calls[1])
                && let Some(merged) = rule(self, calls, parts[first].1 * parts[second].1)
            {
                let others = (0..count).filter(|&it| it != first && it != second);
                return Some((
                    (merged, parts[first].1),
                    others.map(|it| parts[it]).collect(),
                ));
            }
        }
        None
    }
}
