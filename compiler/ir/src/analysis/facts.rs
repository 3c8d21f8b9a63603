//! Range analysis along control flow: each value's interval, narrowed by the conditions that
//! hold where it is used.

use super::dependence::Dependence;
use super::drift::Drift;
use super::equals::{Equals, Key};
use super::interval::{FmaRanges, Kinship, Range};
use crate::graph::Graph;
use crate::op::{Fma, Id, Op};
use crate::passes::order::canonical;

/// How many of the latest facts a lookup reads. Older ones are forgotten, which is sound.
const LOOKUP_DEPTH: usize = 48;
/// How many parts of a compound condition are looked into.
const CONDITION_PARTS: usize = 12;

/// What is known at one point of the program: a path to the root of a tree of facts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Facts(u32);

struct Fact {
    number: Id,
    range: Range,
    earlier: Facts,
}

/// All that is known of a value, for code that is analysed apart from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub range: Range,
    pub dependence: Dependence,
    drift: Drift,
    /// Whether fast math may move the value, and a bound rests on a condition.
    is_vague: bool,
}

impl Estimate {
    pub const ANY: Self = Self::within(Range::ANY);

    /// For a value that fast math leaves alone.
    pub const fn within(range: Range) -> Self {
        Self {
            range,
            dependence: Dependence::NONE,
            drift: Drift::NONE,
            is_vague: false,
        }
    }

    /// For a select between the two.
    pub fn either(self, other: Self) -> Self {
        Self::within(self.range.union(other.range)).depending_on(self.dependence | other.dependence)
    }

    pub fn depending_on(self, dependence: Dependence) -> Self {
        Self { dependence, ..self }
    }
}

impl std::hash::Hash for Estimate {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        let Range {
            low, high, least, ..
        } = self.range;
        [low, high, least].map(f32::to_bits).hash(state);
        self.drift.hash(state);
    }
}

struct Known {
    /// Valid wherever the value's block runs.
    range: Range,
    dependence: Dependence,
    is_vague: bool,
    /// The first value that is sure to equal this one.
    number: Id,
    has_facts: bool,
    drift: Drift,
}

/// What an operation gives.
pub(crate) struct Applied {
    pub range: Range,
    /// Whether its guard holds, if it has one and that is decided.
    pub holds: Option<bool>,
    pub drift: Drift,
}

/// Grows beside a graph, with one entry for each node.
#[derive(Default)]
pub(crate) struct Analysis {
    known: Vec<Known>,
    equals: Equals,
    facts: Vec<Fact>,
    /// How many loose operations elsewhere can be in a tree with the ones here.
    outside: usize,
}

/// The facts on each side of a guard, or `None` for a side that cannot be taken.
pub(crate) struct Outcomes {
    pub taken: Option<Facts>,
    pub not_taken: Option<Facts>,
}

impl Analysis {
    /// Records a node that fast math leaves alone, which the graph gets next. As `Op::Given`, it
    /// equals no other.
    pub fn push(&mut self, graph: &Graph, op: Op, range: Range) {
        self.push_drifting(graph, (op, false), range, self.inherited_drift(op));
    }

    /// Records any node, given with its loose mark.
    pub fn push_drifting(&mut self, graph: &Graph, node: Key, range: Range, drift: Drift) {
        let id = Id::of_node(self.known.len());
        let number = |id: Id| id.node().map_or(id, |index| self.known[index].number);
        let key = |(op, loose): Key| (canonical(op.map(number)), loose);
        let number = match key(node) {
            (Op::Given | Op::Variable(_), _) => id,
            (Op::Boundary(argument, None), _) if !argument.is_constant() => argument,
            (Op::Fma(fma), _) if fma.copied().is_some() && !fma.a.is_constant() => fma.a,
            new => self.equals.first(new, id, |earlier| {
                key((graph.nodes[earlier].op, graph.nodes[earlier].loose))
            }),
        };
        self.known.push(Known {
            range,
            dependence: self.dependence_of(node.0),
            is_vague: false,
            number,
            has_facts: false,
            drift,
        });
    }

    /// Records a node whose value is computed elsewhere: an argument, or a routine's result.
    pub fn push_estimated(&mut self, graph: &Graph, node: Key, estimate: Estimate) {
        self.push_drifting(graph, node, estimate.range, estimate.drift);
        let index = self.known.len() - 1;
        let known = &mut self.known[index];
        known.is_vague = estimate.is_vague;
        known.dependence = known.dependence | estimate.dependence;
        self.outside = self.outside.max(estimate.drift.steps());
    }

    /// What holds wherever the block of the node with this index runs.
    pub fn recorded(&self, index: usize) -> Estimate {
        let known = &self.known[index];
        Estimate {
            range: known.range,
            dependence: known.dependence,
            drift: known.drift,
            is_vague: known.is_vague,
        }
    }

    pub fn estimate(&self, graph: &Graph, id: Id, facts: Facts) -> Estimate {
        let range = self.range(graph, id, facts);
        Estimate {
            range,
            dependence: self.dependence(id),
            drift: self.drift(id),
            is_vague: self.is_vague(id, range),
        }
    }

    pub fn dependence(&self, id: Id) -> Dependence {
        (id.node()).map_or(Dependence::NONE, |index| self.known[index].dependence)
    }

    pub fn dependence_of(&self, op: Op) -> Dependence {
        let own = match op {
            Op::Variable(_) => Dependence::VARIABLE,
            _ => Dependence::NONE,
        };
        own | Dependence::of_all(op.operands().map(|id| self.dependence(id)))
    }

    fn is_vague(&self, id: Id, range: Range) -> bool {
        let known = id.node().map(|index| &self.known[index]);
        known.is_some_and(|it| !it.drift.is_none() && (it.is_vague || range != it.range))
    }

    /// A copy or a negation may fold away, and then its readers join its operand's tree.
    pub fn inherited_drift(&self, op: Op) -> Drift {
        let operand = match op {
            Op::Variable(operand) | Op::Boundary(operand, _) => Some(operand),
            _ => op.as_fma().and_then(|fma| fma.copied().or(fma.negated())),
        };
        operand.map_or(Drift::default(), |id| self.drift(id))
    }

    fn drift(&self, id: Id) -> Drift {
        id.node()
            .map_or(Drift::default(), |index| self.known[index].drift)
    }

    /// As [`Self::drift`], with a constant as a term.
    fn term(&self, graph: &Graph, id: Id) -> Drift {
        match graph.constant(id) {
            Some(number) => Drift::of_constant(number),
            None if self.dependence(id).is_uniform() => {
                Drift::of_uniform(self.known[id.index()].range.abs().high)
            }
            None => self.drift(id),
        }
    }

    /// Whether `op` is a sum that fast math must leave as written, or a small constant could vanish.
    pub fn guards_a_cancellation(&self, graph: &Graph, op: Op) -> bool {
        let Op::Fma(Fma {
            a,
            b: Id::ONE | Id::MINUS_ONE,
            c,
        }) = op
        else {
            return false;
        };
        let (left, right) = (self.term(graph, a), self.term(graph, c));
        left.would_swallow(right) || right.would_swallow(left)
    }

    /// Whether `op` adds a uniform that may be small enough to vanish in the same way.
    pub fn may_swallow_a_uniform(&self, graph: &Graph, Fma { a, b, c }: Fma) -> bool {
        let swallows = |tree: Id, addend: Id| {
            let least = self.range(graph, addend, Facts::default()).abs().low;
            let faintest = Drift::of_constant(least.max(f32::MIN_POSITIVE));
            self.dependence(addend).is_uniform() && self.term(graph, tree).would_swallow(faintest)
        };
        matches!(b, Id::ONE | Id::MINUS_ONE) && (swallows(a, c) || swallows(c, a))
    }

    /// An id that equal values share.
    pub fn number(&self, id: Id) -> Id {
        id.node().map_or(id, |index| self.known[index].number)
    }

    pub fn range(&self, graph: &Graph, id: Id, facts: Facts) -> Range {
        if let Some(value) = graph.constant(id) {
            return Range::exactly(value);
        }
        let Known { range, number, .. } = self.known[id.index()];
        if !self.known[number.index()].has_facts {
            return range;
        }
        std::iter::successors(self.fact(facts), |fact| self.fact(fact.earlier))
            .take(LOOKUP_DEPTH)
            .find(|fact| fact.number == number)
            .map_or(range, |fact| range.intersection(fact.range))
    }

    /// With `loose`, the range leaves room for what fast math may change.
    pub fn apply(&mut self, graph: &Graph, op: Op, loose: bool, facts: Facts) -> Applied {
        if let (Op::Fma(fma), true) = (op, loose) {
            let (ranges, operands) = (self.operands(graph, fma, facts), [fma.a, fma.b, fma.c]);
            let is_vague = |(&id, range): (&Id, Range)| self.is_vague(id, range);
            let is_vague = operands
                .iter()
                .zip([ranges.a, ranges.b, ranges.c])
                .any(is_vague);
            let drifts = operands.map(|id| self.term(graph, id));
            let operations = self.outside + self.known.len() + 1;
            let (drift, range) = Drift::after(ranges, drifts, is_vague, operations);
            let holds = None;
            return Applied {
                range,
                holds,
                drift,
            };
        }
        let (range, holds) = self.apply_as_written(graph, op, facts);
        let drift = self.inherited_drift(op);
        Applied {
            range,
            holds,
            drift,
        }
    }

    fn apply_as_written(&mut self, graph: &Graph, op: Op, facts: Facts) -> (Range, Option<bool>) {
        let range = |id| self.range(graph, id, facts);
        match op {
            Op::Given | Op::Call(_) | Op::Slope(..) => (Range::ANY, None),
            Op::Variable(a) | Op::Boundary(a, None) => (range(a), None),
            Op::Boundary(a, Some(it)) => (
                range(a).moved_by(it.absolute().into(), it.relative().into()),
                None,
            ),
            Op::Fma(fma) => (self.operands(graph, fma, facts).result(), None),
            Op::Min(a, b) => (range(a).min(range(b)), None),
            Op::Max(a, b) => (range(a).max(range(b)), None),
            Op::Abs(a) => (range(a).abs(), None),
            Op::Fmag {
                value,
                fallback,
                guard,
            } => {
                let mark = self.facts.len();
                let Outcomes { taken, not_taken } = self.outcomes(graph, guard, facts);
                let then = taken.map(|facts| self.operands(graph, value, facts).result());
                let otherwise = not_taken.map(|facts| self.range(graph, fallback, facts));
                self.facts.truncate(mark);
                let result = then
                    .into_iter()
                    .chain(otherwise)
                    .fold(Range::EMPTY, Range::union);
                (
                    result,
                    (then.is_some() != otherwise.is_some()).then_some(then.is_some()),
                )
            }
        }
    }

    /// At least one side can be taken, even in code that a broken promise made unreachable.
    pub fn outcomes(&mut self, graph: &Graph, guard: Id, facts: Facts) -> Outcomes {
        let taken = self.learn(graph, guard, true, facts);
        let not_taken = self.learn(graph, guard, false, facts);
        Outcomes {
            taken,
            not_taken: not_taken.or(taken.is_none().then_some(facts)),
        }
    }

    /// The facts that hold on both of two paths.
    pub fn common(&self, mut left: Facts, mut right: Facts) -> Facts {
        while left != right {
            let later = if left > right { &mut left } else { &mut right };
            *later = self
                .fact(*later)
                .map_or(Facts::default(), |fact| fact.earlier);
        }
        left
    }

    fn fact(&self, facts: Facts) -> Option<&Fact> {
        self.facts.get((facts.0 as usize).checked_sub(1)?)
    }

    fn operands(&self, graph: &Graph, Fma { a, b, c }: Fma, facts: Facts) -> FmaRanges {
        FmaRanges {
            a: self.range(graph, a, facts),
            b: self.range(graph, b, facts),
            c: self.range(graph, c, facts),
            kinship: self.kinship(graph, a, b),
        }
    }

    fn kinship(&self, graph: &Graph, a: Id, b: Id) -> Kinship {
        if a.is_constant() || b.is_constant() {
            return Kinship::Unknown;
        }
        if self.number(a) == self.number(b) {
            return Kinship::Same;
        }
        // A value that `id` is a multiple of, and whether the factor is positive.
        let unscaled = |id: Id| {
            let scaled = graph.op(id).as_fma().filter(|fma| fma.c == Id::ZERO);
            let scaled = scaled.and_then(|Fma { a, b, .. }| match graph.constant(a) {
                Some(factor) => Some((b, factor)),
                None => Some((a, graph.constant(b)?)),
            });
            match scaled {
                Some((base, factor)) if factor.is_normal() => (self.number(base), factor > 0.0),
                _ => (self.number(id), true),
            }
        };
        match (unscaled(a), unscaled(b)) {
            ((a, _), (b, _)) if a != b => Kinship::Unknown,
            ((_, a), (_, b)) if a == b => Kinship::SameSign,
            _ => Kinship::OppositeSigns,
        }
    }

    /// Adds what follows from `guard > 0` being as `holds` says, unless that is impossible.
    fn learn(&mut self, graph: &Graph, guard: Id, holds: bool, mut facts: Facts) -> Option<Facts> {
        let mut parts = [(guard, holds); CONDITION_PARTS];
        let (mut done, mut count) = (0, 1);
        while done < count {
            let (guard, holds) = parts[done];
            done += 1;
            let side = if holds {
                above(0.0)
            } else {
                Range::ANY.at_most(0.0)
            };
            facts = self.narrow(graph, guard, side, facts)?;
            let op = graph.op(guard);
            if let Some(difference) = op.as_fma() {
                facts = self.learn_comparison(graph, difference, holds, facts)?;
            }
            let Some((then, otherwise, inner)) = op.as_select() else {
                continue;
            };
            let is_ruled_out = |arm| graph.constant(arm).is_some_and(|k| (k > 0.0) != holds);
            let implied = match (is_ruled_out(then), is_ruled_out(otherwise)) {
                (true, _) => [(inner, false), (otherwise, holds)],
                (_, true) => [(inner, true), (then, holds)],
                _ => continue,
            };
            for part in implied {
                if count < CONDITION_PARTS && !part.0.is_constant() {
                    parts[count] = part;
                    count += 1;
                }
            }
        }
        Some(facts)
    }

    /// Bounds each term of `±a + c` by the other. A rounded sum has the sign of the exact one.
    fn learn_comparison(
        &mut self,
        graph: &Graph,
        Fma { a, b, c }: Fma,
        holds: bool,
        facts: Facts,
    ) -> Option<Facts> {
        let signed = match b {
            Id::ONE => |range: Range| range,
            Id::MINUS_ONE => Range::negated,
            _ => return Some(facts),
        };
        let beside = |other: Range| match (holds, other.may_be_nan) {
            (true, _) => above(-other.high),
            (false, false) => Range::ANY.at_most(-other.low),
            (false, true) => Range::ANY,
        };
        let for_a = signed(beside(self.range(graph, c, facts)));
        let for_c = beside(signed(self.range(graph, a, facts)));
        let facts = self.narrow(graph, a, for_a, facts)?;
        self.narrow(graph, c, for_c, facts)
    }

    fn narrow(&mut self, graph: &Graph, id: Id, limit: Range, facts: Facts) -> Option<Facts> {
        let facts = self.record(graph, id, limit, facts)?;
        match graph.op(id) {
            Op::Abs(inner) => self.record(graph, inner, limit.with_either_sign(), facts),
            _ => Some(facts),
        }
    }

    fn record(&mut self, graph: &Graph, id: Id, limit: Range, earlier: Facts) -> Option<Facts> {
        let before = self.range(graph, id, earlier);
        let range = before.intersection(limit);
        if range.is_empty() {
            return None;
        }
        if range == before || id.is_constant() {
            return Some(earlier);
        }
        let number = self.number(id);
        self.known[number.index()].has_facts = true;
        self.facts.push(Fact {
            number,
            range,
            earlier,
        });
        Some(Facts(self.facts.len() as u32))
    }
}

fn above(bound: f32) -> Range {
    Range::between(bound.next_up(), f32::INFINITY)
}
