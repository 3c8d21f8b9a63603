//! Reads trees of loose operations as sums of terms, without ever repeating shared work.

use super::literal::{Literal, Literals};
use crate::constants::Constants;
use crate::graph::Graph;
use crate::op::{Fma, Id, Op, is_power_of_two};

/// `scale * value * factor`.
#[derive(Clone, Copy)]
pub(super) struct Term {
    pub value: Id,
    pub factor: Option<Id>,
    pub scale: Literal,
    /// The index of the operation that adds it.
    pub reader: usize,
}

/// The terms are in the order in which their operands become available.
pub(super) struct Sum {
    pub terms: Vec<Term>,
    pub constant: Literal,
}

/// `base * scale + offset`.
#[derive(Clone, Copy)]
pub(super) struct Affine {
    pub base: Id,
    pub scale: Literal,
    pub offset: Literal,
}

impl Affine {
    /// Whether the line crosses zero at the same place once `factor` is merged into its constants.
    /// Range analysis counts on a factor of a product keeping its sign.
    fn keeps_its_root(self, factor: Literal) -> bool {
        let [Some(scale), Some(offset), Some(factor)] =
            [self.scale, self.offset, factor].map(Literal::number)
        else {
            return self.offset == Literal::ZERO;
        };
        let is_exact = |k: f32| f64::from(k * factor) == f64::from(k) * f64::from(factor);
        offset == 0.0 || is_power_of_two(offset / scale) || is_exact(scale) && is_exact(offset)
    }
}

pub(super) enum Plan {
    Keep,
    Sum(Sum),
    /// The first line where the third is positive, and the second elsewhere.
    Choice([Affine; 3]),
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
    literals: Literals<'g>,
    readers: Vec<u32>,
    usage: Vec<Usage>,
    lines: Vec<Option<Affine>>,
    /// A constant factor that a node's only reader has handed to it.
    scales: Vec<Literal>,
    pending: Vec<(Id, Literal, usize)>,
}

/// What to write for each node that is still needed, in order.
pub(super) fn plans(
    graph: &Graph,
    constants: &mut Constants,
) -> impl Iterator<Item = (usize, Plan)> + use<> {
    let mut flattener = Flattener::new(graph, Literals(constants.into()));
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
            Plan::Choice([then, ..]) => need(then.base),
        }
        plans.push((index, plan));
    }
    plans.into_iter().rev()
}

impl<'g> Flattener<'g> {
    fn new(graph: &'g Graph, literals: Literals<'g>) -> Self {
        let count = graph.nodes.len();
        let unread = Usage {
            affine: true,
            additive: true,
        };
        let mut flattener = Self {
            graph,
            literals,
            readers: graph.readers(),
            usage: vec![unread; count],
            lines: vec![None; count],
            scales: vec![Literal::ONE; count],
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
        let (scale, offset) = (self.literals.get(b)?, self.literals.get(c)?);
        match self.lines[a.index()].filter(|_| self.usage[a.index()].affine) {
            Some(_) => {
                let inner = self.scaled_line(a, scale)?;
                let offset = self.literals.sum(inner.offset, offset);
                offset.is_finite().then_some(Affine { offset, ..inner })
            }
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
            && let Some(excess) = match node.op {
                Op::Max(..) => self.difference(then, otherwise),
                _ => self.difference(otherwise, then),
            }
        {
            return Plan::Choice([then, otherwise, excess]);
        }
        Plan::Keep
    }

    /// Of two lines in one variable, unless it is flat.
    fn difference(&self, left: Affine, right: Affine) -> Option<Affine> {
        let [scale, offset] = [(left.scale, right.scale), (left.offset, right.offset)]
            .map(|(left, right)| self.literals.fma(right, Literal::MINUS_ONE, left));
        let is_sloped = scale.number().is_none_or(f32::is_normal);
        (is_sloped && offset.is_finite()).then_some(Affine {
            scale,
            offset,
            ..left
        })
    }

    fn flatten(&mut self, root: Id, fma: Fma) -> Sum {
        let mut sum = Sum {
            terms: Vec::new(),
            constant: Literal::ZERO,
        };
        let (scale, reader) = (self.scales[root.index()], root.index());
        if !self.add_line(&mut sum, root, scale, reader) {
            self.open(&mut sum, fma, scale, reader);
        }
        while let Some((id, scale, reader)) = self.pending.pop() {
            self.add(&mut sum, id, scale, reader);
        }
        sum.terms.sort_by_key(|term| {
            (
                term.value.max(term.factor.unwrap_or(term.value)),
                term.factor,
            )
        });
        sum.terms.dedup_by(|later, earlier| {
            let is_alike = (later.value, later.factor) == (earlier.value, earlier.factor);
            let both = is_alike.then(|| self.literals.sum(later.scale, earlier.scale));
            let both = both.filter(|scale| scale.is_finite());
            earlier.scale = both.unwrap_or(earlier.scale);
            both.is_some()
        });
        sum.terms.retain(|term| term.scale != Literal::ZERO);
        sum
    }

    /// Adds `scale * id`, which the operation at `reader` reads.
    fn add(&mut self, sum: &mut Sum, id: Id, scale: Literal, reader: usize) {
        if let Some(literal) = self.literals.get(id) {
            sum.constant = self.literals.fma(scale, literal, sum.constant);
            return;
        }
        let index = id.index();
        let dissolves = self.is_lone(id) || self.usage[index].affine;
        if dissolves && self.add_line(sum, id, scale, reader) {
            return;
        }
        match self.loose(id) {
            Some(fma) if self.is_lone(id) && self.distributes(fma, scale) => {
                self.open(sum, fma, scale, index);
            }
            Some(Fma { a, b, c: Id::ZERO })
                if self.usage[index].additive && scale == Literal::ONE =>
            {
                let factor = self.literals.get(b);
                let scale = factor.unwrap_or(Literal::ONE);
                sum.push(a, factor.is_none().then_some(b), scale, reader);
            }
            _ => sum.push(id, None, scale, reader),
        }
    }

    fn add_line(&self, sum: &mut Sum, id: Id, scale: Literal, reader: usize) -> bool {
        let Some(line) = self.scaled_line(id, scale) else {
            return false;
        };
        sum.constant = self.literals.sum(sum.constant, line.offset);
        sum.push(line.base, None, line.scale, reader);
        true
    }

    fn scaled_line(&self, id: Id, scale: Literal) -> Option<Affine> {
        let line = self.lines[id.index()]?;
        let scale = match line.offset {
            Literal::ZERO => scale,
            _ => self.literals.finite_factor(scale),
        };
        Some(Affine {
            base: line.base,
            scale: self.literals.merged(line.scale, scale)?,
            offset: self.literals.merged(line.offset, scale)?,
        })
    }

    /// Spreading a factor over a sum would cost instructions, and accuracy where terms cancel.
    fn distributes(&self, fma: Fma, scale: Literal) -> bool {
        let factor = self.literals.get(fma.b).unwrap_or(Literal::ONE);
        matches!(scale, Literal::ONE | Literal::MINUS_ONE)
            || fma.c == Id::ZERO && self.literals.merged(factor, scale).is_some()
    }

    fn open(&mut self, sum: &mut Sum, Fma { a, b, c }: Fma, scale: Literal, reader: usize) {
        let scaled = |factor| self.literals.product(scale, factor);
        match self.literals.get(b) {
            Some(factor) if a == c => {
                let factor = self.literals.sum(factor, Literal::ONE);
                self.pending.push((a, scaled(factor), reader));
            }
            Some(factor) => {
                (self.pending).extend([(c, scale, reader), (a, scaled(factor), reader)])
            }
            None => {
                self.pending.push((c, scale, reader));
                let (a, b, scale) = self.hand_down_scale(a, b, scale);
                sum.push(a, Some(b), scale, reader);
            }
        }
    }

    /// Moves a product's constant factors into one of its operands, where they cost nothing.
    fn hand_down_scale(&mut self, a: Id, b: Id, scale: Literal) -> (Id, Id, Literal) {
        for (taker, other) in [(a, b), (b, a)] {
            if a == b || !self.is_lone(taker) {
                continue;
            }
            let bare = self
                .lone_line(other)
                .filter(|line| line.offset == Literal::ZERO);
            let bare =
                bare.and_then(|line| Some((line.base, self.literals.merged(line.scale, scale)?)));
            let (other, scale) = bare.unwrap_or((other, scale));
            let is_difference = self.loose(taker).is_some_and(|fma| fma.b == Id::MINUS_ONE);
            let line = self.lines[taker.index()].filter(|line| line.keeps_its_root(scale));
            let takes = line.is_some() && self.scaled_line(taker, scale).is_some();
            if takes || is_difference && scale == Literal::MINUS_ONE {
                self.scales[taker.index()] = scale;
                return (taker, other, Literal::ONE);
            }
        }
        (a, b, scale)
    }
}

impl Sum {
    fn push(&mut self, value: Id, factor: Option<Id>, scale: Literal, reader: usize) {
        self.terms.push(Term {
            value,
            factor,
            scale,
            reader,
        });
    }
}
