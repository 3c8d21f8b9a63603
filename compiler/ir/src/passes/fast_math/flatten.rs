//! Reads trees of loose operations as sums of terms, without ever repeating shared work.

use crate::graph::Graph;
use crate::op::{Fma, Id, Op, is_power_of_two};
use crate::origin::Origin;

/// `scale * value * factor`.
#[derive(Clone, Copy)]
pub(super) struct Term {
    pub value: Id,
    pub factor: Option<Id>,
    pub scale: f32,
    pub origin: Origin,
}

/// The terms are in the order in which their operands become available.
pub(super) struct Sum {
    pub terms: Vec<Term>,
    pub constant: f32,
}

/// `base * scale + offset`.
#[derive(Clone, Copy)]
pub(super) struct Affine {
    pub base: Id,
    pub scale: f32,
    pub offset: f32,
}

impl Affine {
    /// Whether the line crosses zero at the same place once `factor` is merged into its constants.
    /// Range analysis counts on a factor of a product keeping its sign.
    fn keeps_its_root(self, factor: f32) -> bool {
        let is_exact = |k: f32| f64::from(k * factor) == f64::from(k) * f64::from(factor);
        self.offset == 0.0
            || is_power_of_two(self.offset / self.scale)
            || is_exact(self.scale) && is_exact(self.offset)
    }
}

pub(super) enum Plan {
    Keep,
    Sum(Sum),
    Larger { then: Affine, otherwise: Affine },
    Smaller { then: Affine, otherwise: Affine },
}

/// How a node's readers use it.
#[derive(Clone, Copy)]
struct Usage {
    /// Each only scales it and adds a constant.
    affine: bool,
    /// Each adds it to something that is not a product.
    additive: bool,
}

struct Flattener<'g> {
    graph: &'g Graph,
    readers: Vec<u32>,
    usage: Vec<Usage>,
    lines: Vec<Option<Affine>>,
    /// A constant factor that a node's only reader has handed to it.
    scales: Vec<f32>,
    pending: Vec<(Id, f32, Origin)>,
}

/// What to write for each node that is still needed, in order.
pub(super) fn plans(graph: &Graph) -> impl Iterator<Item = (usize, Plan)> {
    let mut flattener = Flattener::new(graph);
    let mut needed = vec![false; graph.nodes.len()];
    for output in graph.outputs.iter().filter_map(|id| id.node()) {
        needed[output] = true;
    }
    let mut plans = Vec::new();
    for (index, node) in graph.operations().rev() {
        if !needed[index] {
            continue;
        }
        let plan = flattener.plan(index);
        let mut need = |id: Id| id.node().into_iter().for_each(|node| needed[node] = true);
        match &plan {
            Plan::Keep => node.op.operands().for_each(need),
            Plan::Sum(sum) => {
                let operands = |term: &Term| std::iter::once(term.value).chain(term.factor);
                sum.terms.iter().flat_map(operands).for_each(need);
            }
            Plan::Larger { then, .. } | Plan::Smaller { then, .. } => need(then.base),
        }
        plans.push((index, plan));
    }
    plans.into_iter().rev()
}

/// The product of two constants, unless it overflows or underflows.
fn merged(left: f32, right: f32) -> Option<f32> {
    let product = left * right;
    (product.is_normal() || left == 0.0 || right == 0.0).then_some(product)
}

impl<'g> Flattener<'g> {
    fn new(graph: &'g Graph) -> Self {
        let count = graph.nodes.len();
        let unread = Usage {
            affine: true,
            additive: true,
        };
        let mut flattener = Self {
            graph,
            readers: graph.readers(),
            usage: vec![unread; count],
            lines: vec![None; count],
            scales: vec![1.0; count],
            pending: Vec::new(),
        };
        flattener.classify_usage();
        for (index, _) in graph.operations() {
            flattener.lines[index] = flattener.line(Id::of_node(index));
        }
        flattener
    }

    fn classify_usage(&mut self) {
        let graph = self.graph;
        for output in graph.outputs.iter().filter_map(|id| id.node()) {
            (self.usage[output].affine, self.usage[output].additive) = (false, false);
        }
        for (index, node) in graph
            .operations()
            .filter(|&(index, _)| self.readers[index] > 0)
        {
            let fma = self.loose(Id::of_node(index));
            let is_product = |id| self.loose(id).is_some_and(|fma| fma.c == Id::ZERO);
            let affine = fma.is_some_and(|fma| fma.b.is_constant() && fma.c.is_constant());
            let additive = fma
                .is_some_and(|Fma { a, b, c }| b == Id::ONE && !(is_product(a) && is_product(c)));
            for read in node.op.reads() {
                self.usage[read].affine &= affine;
                self.usage[read].additive &= additive;
            }
        }
    }

    /// The operation behind `id`, if it may be rearranged.
    fn loose(&self, id: Id) -> Option<Fma> {
        let node = &self.graph.nodes[id.node()?];
        let is_finite = |id| self.graph.constant(id).is_none_or(f32::is_finite);
        let fma = node.op.as_fma().filter(|_| node.loose)?;
        (is_finite(fma.b) && is_finite(fma.c) && !fma.a.is_constant()).then_some(fma)
    }

    fn is_lone(&self, id: Id) -> bool {
        id.node().is_some_and(|index| self.readers[index] == 1)
    }

    /// `id` as a line in a value that is computed in any case.
    fn line(&self, id: Id) -> Option<Affine> {
        let Fma { a, b, c } = self.loose(id)?;
        let (scale, offset) = (self.graph.constant(b)?, self.graph.constant(c)?);
        match self.lines[a.index()].filter(|_| self.usage[a.index()].affine) {
            Some(inner) => Some(Affine {
                base: inner.base,
                scale: merged(inner.scale, scale)?,
                offset: Some(merged(inner.offset, scale)? + offset).filter(|k| k.is_finite())?,
            }),
            None if self.is_lone(a) && self.loose(a).is_some() => None,
            None => Some(Affine {
                base: a,
                scale,
                offset,
            }),
        }
    }

    fn lone_line(&self, id: Id) -> Option<Affine> {
        self.lines[id.node()?].filter(|_| self.is_lone(id))
    }

    fn plan(&mut self, index: usize) -> Plan {
        let (id, node) = (Id::of_node(index), self.graph.nodes[index]);
        if let Some(fma) = self.loose(id) {
            return Plan::Sum(self.flatten(id, fma));
        }
        if let Op::Min(a, b) | Op::Max(a, b) = node.op
            && let (Some(then), Some(otherwise)) = (self.lone_line(a), self.lone_line(b))
            && node.loose
            && then.base == otherwise.base
            && (then.scale - otherwise.scale).is_normal()
            && (then.offset - otherwise.offset).is_finite()
        {
            return match node.op {
                Op::Max(..) => Plan::Larger { then, otherwise },
                _ => Plan::Smaller { then, otherwise },
            };
        }
        Plan::Keep
    }

    fn flatten(&mut self, root: Id, fma: Fma) -> Sum {
        let mut sum = Sum {
            terms: Vec::new(),
            constant: 0.0,
        };
        let (scale, origin) = (
            self.scales[root.index()],
            self.graph.nodes[root.index()].origin,
        );
        if !self.add_line(&mut sum, root, scale, origin) {
            self.open(&mut sum, fma, scale, origin);
        }
        while let Some((id, scale, origin)) = self.pending.pop() {
            self.add(&mut sum, id, scale, origin);
        }
        sum.terms.sort_by_key(|term| {
            (
                term.value.max(term.factor.unwrap_or(term.value)),
                term.factor,
            )
        });
        sum.terms.dedup_by(|later, earlier| {
            let is_alike = (later.value, later.factor) == (earlier.value, earlier.factor)
                && (later.scale + earlier.scale).is_finite();
            earlier.scale += if is_alike { later.scale } else { 0.0 };
            is_alike
        });
        sum.terms.retain(|term| term.scale != 0.0);
        sum
    }

    /// Adds `scale * id`, which the operation at `origin` reads.
    fn add(&mut self, sum: &mut Sum, id: Id, scale: f32, origin: Origin) {
        let Some(index) = id.node() else {
            sum.constant += scale * self.graph.constants.values()[id.index()];
            return;
        };
        let dissolves = self.is_lone(id) || self.usage[index].affine;
        if dissolves && self.add_line(sum, id, scale, origin) {
            return;
        }
        match self.loose(id) {
            Some(fma) if self.is_lone(id) && self.distributes(fma, scale) => {
                self.open(sum, fma, scale, self.graph.nodes[index].origin);
            }
            Some(Fma { a, b, c: Id::ZERO }) if self.usage[index].additive && scale == 1.0 => {
                let factor = self.graph.constant(b);
                let scale = factor.unwrap_or(1.0);
                sum.push(a, factor.is_none().then_some(b), scale, origin);
            }
            _ => sum.push(id, None, scale, origin),
        }
    }

    fn add_line(&self, sum: &mut Sum, id: Id, scale: f32, origin: Origin) -> bool {
        let Some(line) = self.scaled_line(id, scale) else {
            return false;
        };
        sum.constant += line.offset;
        sum.push(line.base, None, line.scale, origin);
        true
    }

    fn scaled_line(&self, id: Id, scale: f32) -> Option<Affine> {
        let line = self.lines[id.index()]?;
        Some(Affine {
            base: line.base,
            scale: merged(line.scale, scale)?,
            offset: merged(line.offset, scale)?,
        })
    }

    /// Spreading a factor over a sum would cost instructions, and accuracy where terms cancel.
    fn distributes(&self, fma: Fma, scale: f32) -> bool {
        let factor = self.graph.constant(fma.b).unwrap_or(1.0);
        scale.abs() == 1.0 || fma.c == Id::ZERO && merged(factor, scale).is_some()
    }

    fn open(&mut self, sum: &mut Sum, Fma { a, b, c }: Fma, scale: f32, origin: Origin) {
        match self.graph.constant(b) {
            Some(factor) if a == c => self.pending.push((a, scale * (factor + 1.0), origin)),
            Some(factor) => self
                .pending
                .extend([(c, scale, origin), (a, scale * factor, origin)]),
            None => {
                self.pending.push((c, scale, origin));
                let (a, b, scale) = self.hand_down_scale(a, b, scale);
                sum.push(a, Some(b), scale, origin);
            }
        }
    }

    /// Moves a product's constant factors into one of its operands, where they cost nothing.
    fn hand_down_scale(&mut self, a: Id, b: Id, scale: f32) -> (Id, Id, f32) {
        for (taker, other) in [(a, b), (b, a)] {
            if a == b || !self.is_lone(taker) {
                continue;
            }
            let bare = self.lone_line(other).filter(|line| line.offset == 0.0);
            let bare = bare.and_then(|line| Some((line.base, merged(line.scale, scale)?)));
            let (other, scale) = bare.unwrap_or((other, scale));
            let is_difference = self.loose(taker).is_some_and(|fma| fma.b == Id::MINUS_ONE);
            let line = self.lines[taker.index()].filter(|line| line.keeps_its_root(scale));
            let takes = line.is_some() && self.scaled_line(taker, scale).is_some();
            if takes || is_difference && scale == -1.0 {
                self.scales[taker.index()] = scale;
                return (taker, other, 1.0);
            }
        }
        (a, b, scale)
    }
}

impl Sum {
    fn push(&mut self, value: Id, factor: Option<Id>, scale: f32, origin: Origin) {
        self.terms.push(Term {
            value,
            factor,
            scale,
            origin,
        });
    }
}
