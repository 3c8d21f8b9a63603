//! Finds the parts of a graph that can be read as one term.
//!
//! A region hangs from a minimum, a maximum or a guard, and holds operations that nothing outside
//! it reads. So all of it goes when its root is replaced.

use rustc_hash::FxHashMap;

use super::terms::{Role, Side, Term, Terms};
use crate::graph::Node;
use crate::op::{Fma, Id, Op};
use crate::outline::Outline;
use crate::passes::rules::Guarded;
use crate::plan::Planner;
use crate::routine::{Meaning, Shape, Trend};

/// Bounds the recursion over a term. A run of `min`s, or of `max`es, is one level.
const MOST_DEPTH: u8 = 40;

/// An extremum with this many arms is worth a closer look, for which it takes in any operation.
pub(super) const WIDE: usize = 8;

pub(super) struct Region {
    /// In the order of the graph. The last is the root.
    pub members: Vec<usize>,
    /// Whether the root is read only as a guard.
    pub is_guard: bool,
    pub is_loose: bool,
}

/// What the readers of a node have in common.
#[derive(Clone, Copy)]
enum Claim {
    Unread,
    Contested,
    By(Place),
}

#[derive(Clone, Copy)]
struct Place {
    region: u32,
    depth: u8,
    /// The arms of the widest extremum above.
    width: u32,
    /// Whether it is a root's argument, or what a square is added to on the way there.
    is_radicand: bool,
}

pub(super) struct Reader<'a, 'm> {
    outline: &'a Outline,
    planner: &'a Planner<'m>,
    readers: Vec<u32>,
    /// For each node, the index of the last needed operation that reads it, if any does.
    last_reads: Vec<u32>,
    is_root: Vec<bool>,
}

impl<'a, 'm> Reader<'a, 'm> {
    pub fn new(outline: &'a Outline, planner: &'a Planner<'m>) -> Self {
        let (graph, readers) = (&outline.graph, outline.graph.readers());
        let mut last_reads = vec![u32::MAX; readers.len()];
        for index in graph.needed(&readers) {
            (graph.nodes[index].op).for_each_read(|read| last_reads[read] = index as u32);
        }
        Self {
            outline,
            planner,
            readers,
            last_reads,
            is_root: vec![false; outline.graph.nodes.len()],
        }
    }

    fn node(&self, index: usize) -> Node {
        self.outline.graph.nodes[index]
    }

    /// The regions that have enough in them for some rewrite.
    pub fn regions(&mut self) -> Vec<Region> {
        let graph = &self.outline.graph;
        let count = graph.nodes.len();
        let widths = self.widths();
        let (mut claims, mut is_value) = (vec![Claim::Unread; count], vec![false; count]);
        // How many operations read a node, directly or through a line.
        let mut fans = vec![0_u32; count];
        for output in graph.outputs.iter().filter_map(|id| id.node()) {
            (claims[output], is_value[output]) = (Claim::Contested, true);
        }
        let mut regions = Vec::<Region>::new();
        for (index, node) in graph.operations().rev() {
            let is_uniform = self.outline.estimates[index].dependence.is_uniform();
            let place = match claims[index] {
                Claim::Unread => continue,
                _ if is_uniform => None,
                Claim::By(place)
                    if self.joins(index, &regions[place.region as usize], place, fans[index]) =>
                {
                    Some(place)
                }
                _ if Side::of(node.op).is_some() || !is_value[index] && self.compares(index) => {
                    self.is_root[index] = true;
                    regions.push(Region {
                        members: Vec::new(),
                        is_guard: !is_value[index],
                        is_loose: node.loose,
                    });
                    Some(Place {
                        region: regions.len() as u32 - 1,
                        depth: 0,
                        width: 0,
                        is_radicand: false,
                    })
                }
                _ => None,
            };
            let below = place.map(|place| {
                regions[place.region as usize].members.push(index);
                Place {
                    depth: place.depth + u8::from(!self.continues_run(index)),
                    width: place.width.max(widths[index]),
                    is_radicand: self.role(index) == Some(Role::Root)
                        || place.is_radicand && adds_square(node.op),
                    ..place
                }
            });
            let fan = self.line(index).map_or(1, |_| fans[index]);
            node.op.for_each_read(|read| {
                fans[read] = fans[read].saturating_add(fan);
                claims[read] = claims[read].and(below);
            });
            let unguarded =
                Guarded::of(node.op).map(|it| Guarded::new(it.value, it.fallback, Id::ONE));
            (unguarded.map_or(node.op, Guarded::op)).for_each_read(|read| is_value[read] = true);
        }
        regions.retain(|region| self.is_promising(region));
        regions.iter_mut().for_each(|it| it.members.reverse());
        regions
    }

    /// For each minimum and maximum, the arms of the run that ends in it.
    fn widths(&self) -> Vec<u32> {
        let mut widths = vec![0_u32; self.readers.len()];
        for (index, node) in self.outline.graph.operations() {
            if let Op::Min(a, b) | Op::Max(a, b) = node.op {
                let run = |id: Id| id.node().filter(|&it| self.continues_run(it));
                widths[index] = [a, b]
                    .map(|id| run(id).map_or(1, |it| widths[it]))
                    .iter()
                    .sum();
            }
        }
        widths
    }

    /// Whether it is a minimum that only a minimum reads, or the same for a maximum.
    fn continues_run(&self, index: usize) -> bool {
        let side = Side::of(self.node(index).op);
        let reader = || {
            self.outline
                .graph
                .nodes
                .get(self.last_reads[index] as usize)
        };
        side.is_some()
            && self.readers[index] == 1
            && reader().is_some_and(|reader| Side::of(reader.op) == side)
    }

    /// Whether a guard may be a region's root. A plain sum has the sign of the exact one.
    fn compares(&self, index: usize) -> bool {
        let node = self.node(index);
        match node.op {
            Op::Fma(fma) => node.loose || matches!(fma.b, Id::ONE | Id::MINUS_ONE),
            _ => node.loose && self.role(index).is_some(),
        }
    }

    fn joins(&self, index: usize, region: &Region, place: Place, fan: u32) -> bool {
        let node = self.node(index);
        let is_loose = node.loose && region.is_loose;
        // What most arms read is a coordinate, whatever it is made of.
        let is_coordinate = fan as usize >= WIDE && fan >= place.width / 2;
        let is_wide = place.width as usize >= WIDE && !is_coordinate;
        place.depth < MOST_DEPTH
            && match node.op {
                Op::Min(..) | Op::Max(..) => node.loose || !region.is_loose,
                // A copy is a promise, which only the atom's range can keep.
                Op::Fma(fma) if fma.copied().is_some() => false,
                Op::Fma(fma) if fma.negated().is_some() => true,
                Op::Fma(fma) if is_loose => {
                    !is_coordinate || self.line(index).is_some() || fma.a == fma.b
                }
                Op::Fma(_) if region.is_loose && place.is_radicand && adds_square(node.op) => true,
                Op::Fma(_) | Op::Fmag { .. } | Op::Abs(_) => is_wide && !node.loose,
                Op::Call(call) => match self.role(index) {
                    Some(Role::Quotient) => is_loose && region.is_guard,
                    Some(_) => is_loose || self.planner.routine(call).shape() == Some(Shape::Steps),
                    None => false,
                },
                _ => false,
            }
    }

    fn role(&self, index: usize) -> Option<Role> {
        let call = self.node(index).op.as_call()?;
        let routine = self.planner.routine(call);
        match (routine.meaning(), routine.trend(), call.arguments()) {
            (Some(Meaning::Root), ..) => Some(Role::Root),
            (Some(Meaning::Quotient), _, &[_, divisor]) => {
                (self.outline.estimate(divisor).range.low >= 0.0).then_some(Role::Quotient)
            }
            (_, Some(Trend::Rising), [_]) => Some(Role::Rising),
            (_, Some(Trend::Falling), [_]) => Some(Role::Falling),
            _ => None,
        }
    }

    /// The value that this node only scales and shifts, if fast math may look through it.
    fn line(&self, index: usize) -> Option<Fma> {
        let node = self.node(index);
        let is_line = |fma: &Fma| fma.b.is_constant() && fma.c.is_constant();
        let fma = node.op.as_fma().filter(is_line)?;
        (node.loose && fma.copied().is_none()).then_some(fma)
    }

    fn is_promising(&self, region: &Region) -> bool {
        let ops = || region.members.iter().map(|&index| self.node(index).op);
        let extrema = ops().filter_map(Side::of).count();
        let calls = ops().filter_map(Op::as_call).count();
        match region.is_guard {
            true => extrema + calls > 0,
            false => extrema > usize::from(!region.is_loose) || calls > 1,
        }
    }

    /// About how many instructions the later passes would make of the region.
    pub fn length(&self, region: &Region) -> usize {
        let is_absorbed = |index: usize, fma: Fma| {
            let Some(reader) = self
                .outline
                .graph
                .nodes
                .get(self.last_reads[index] as usize)
            else {
                return false;
            };
            let merges = |outer: Fma| {
                let is_loose = reader.loose && self.node(index).loose;
                let is_line = fma.b.is_constant() && outer.b.is_constant();
                outer.negated().is_some()
                    || is_loose && (fma.c == Id::ZERO || is_line && fma.c.is_constant())
            };
            self.readers[index] == 1 && reader.op.as_fma().is_some_and(merges)
        };
        let length = |&index: &usize| match self.node(index).op {
            Op::Fma(fma) if is_absorbed(index, fma) => 0,
            op => self.planner.length(op),
        };
        region.members.iter().map(length).sum()
    }

    pub fn read(&self, region: &Region, terms: &mut Terms) -> Term {
        let mut known = FxHashMap::<usize, Term>::default();
        let mut latest = terms.constant(0.0);
        let is_member = |index: usize| region.members.binary_search(&index).is_ok();
        let is_inner =
            |index: usize| self.continues_run(index) && !self.is_root[index] && is_member(index);
        for &index in region.members.iter().filter(|&&index| !is_inner(index)) {
            let node = self.node(index);
            let origin = node.origin.computing(None);
            terms.origin = origin;
            let operand = |terms: &mut Terms, id: Id| match known.get(&id.index()) {
                Some(&term) if !id.is_constant() => term,
                _ => self.outside(id, region.is_loose && node.loose, terms),
            };
            let is_open = |fma: Fma| {
                let adds_to_size = self.outline.estimate(fma.c).range.low >= 0.0;
                node.loose
                    || self.is_root[index]
                    || fma.negated().is_some()
                    || region.is_loose && fma.a == fma.b && adds_to_size
            };
            latest = match (node.op, Side::of(node.op), self.role(index)) {
                (_, Some(side), _) => {
                    let (mut arms, mut pending) = (Vec::new(), Vec::from_iter(node.op.operands()));
                    while let Some(id) = pending.pop() {
                        match id.node().filter(|&inner| is_inner(inner)) {
                            Some(inner) => pending.extend(self.node(inner).op.operands()),
                            None => arms.push(operand(terms, id)),
                        }
                    }
                    terms.extremum(side, arms)
                }
                (Op::Call(call), _, Some(role)) => {
                    let callee = self.planner.callee(call);
                    terms.prices.insert(callee, self.planner.length(node.op));
                    let arguments = call.arguments().iter().map(|&id| operand(terms, id));
                    let arguments = Vec::from_iter(arguments);
                    terms.call(callee, role, &arguments)
                }
                (Op::Fma(fma), ..) if is_open(fma) => {
                    let [a, b, c] = [fma.a, fma.b, fma.c].map(|id| operand(terms, id));
                    let product = terms.product(a, b);
                    terms.add(product, 1.0, c)
                }
                (op, ..) => terms.exact(op, operand),
            };
            known.insert(index, latest);
        }
        latest
    }

    /// A value from outside the region. A line costs no more to make again than to shift.
    fn outside(&self, id: Id, is_loose: bool, terms: &mut Terms) -> Term {
        let graph = &self.outline.graph;
        let number = |id: Id| graph.constant(id).filter(|it| *it == 0.0 || it.is_normal());
        if let Some(number) = number(id) {
            return terms.constant(number);
        }
        let index = id.node().filter(|&index| is_loose && !self.is_root[index]);
        if let Some(Fma { a, b, c }) = index.and_then(|index| self.line(index))
            && let (Some(scale), Some(offset)) = (number(b), number(c))
            && self.outline.estimate(a).range.is_finite()
        {
            let base = terms.atom(a, self.outline.estimate(a));
            return terms.sum([(base, scale)], offset);
        }
        terms.atom(id, self.outline.estimate(id))
    }
}

impl Claim {
    /// With one more reader, which has that place to offer if it is in a region.
    fn and(self, offer: Option<Place>) -> Self {
        match (self, offer) {
            (Self::Unread, Some(place)) => Self::By(place),
            (Self::By(old), Some(new)) if old.region == new.region => Self::By(Place {
                depth: old.depth.max(new.depth),
                width: old.width.max(new.width),
                is_radicand: old.is_radicand && new.is_radicand,
                ..old
            }),
            _ => Self::Contested,
        }
    }
}

fn adds_square(op: Op) -> bool {
    op.as_fma().is_some_and(|fma| fma.a == fma.b)
}
