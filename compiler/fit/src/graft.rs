//! Changes of structure that look at a graph's values, so that the child starts near its parent.
//! Most add a node that does nothing yet, and leave it to the fit to find a use for it.

use fastrand::Rng;

use crate::draw::Draw;
use crate::fit::{Points, Trace, literals_of};
use crate::graph::Source::{Literal, Value};
use crate::graph::{Graph, Guard, INPUT, Node, Slot, ZERO};

pub struct Grafter<'a> {
    graph: &'a mut Graph,
    /// The values from before the change.
    trace: &'a Trace,
    rng: &'a mut Rng,
}

impl<'a> Grafter<'a> {
    pub fn new(
        graph: &'a mut Graph,
        points: &Points,
        trace: &'a mut Trace,
        rng: &'a mut Rng,
    ) -> Self {
        trace.forward(graph, &literals_of(graph), points);
        Self { graph, trace, rng }
    }

    pub fn change(mut self) {
        let value = self.rng.index(INPUT..self.graph.values());
        if self.graph.nodes.is_empty() {
            return self.rescale(value);
        }
        let node = self.rng.index(self.graph.first_node()..self.graph.values());
        match self.rng.u32(..16) {
            0 => self.add_term(value),
            1 => self.rescale(value),
            2 => self.multiply(value),
            3 => self.correct_on_one_side(value),
            4 | 5 => self.hinge(value),
            6 | 7 => self.vary_literal(node),
            8 | 9 => self.rewire(node),
            10 => self.freeze(node),
            11 => self.bypass(node),
            12 => self.absorb(node),
            13 => self.reguard(node),
            _ => self.shake(),
        }
        self.graph.prune();
    }

    fn mean(&self, value: usize) -> f32 {
        let row = &self.trace.values[value];
        (row.iter().sum::<f64>() / row.len() as f64) as f32
    }

    fn size(&self, value: usize) -> f32 {
        let row = &self.trace.values[value];
        (row.iter().map(|it| it.abs()).sum::<f64>() / row.len() as f64) as f32
    }

    /// A value up to `last`, and often the input.
    fn any_up_to(&mut self, last: usize) -> usize {
        match self.rng.u32(..3) {
            0 => INPUT,
            _ => self.rng.index(INPUT..=last),
        }
    }

    /// A value up to `last` that takes both signs, and so can serve as a guard.
    fn crossing_up_to(&mut self, last: usize) -> Option<usize> {
        let crosses = |&value: &usize| {
            let row = &self.trace.values[value];
            row.iter().any(|&it| it > 0.0) && row.iter().any(|&it| it <= 0.0)
        };
        let values: Vec<usize> = (INPUT..=last).filter(crosses).collect();
        self.rng.pick(&values)
    }

    /// Makes `node` the value `at`, and lets it stand in for `old` with all or some later readers.
    fn interpose(&mut self, old: usize, at: usize, node: Node) {
        self.graph.insert(at, node);
        // A guarded node overwrites `old`, so sharing the readers would cost a copy.
        let takes_all = node.guard.is_some() || self.rng.bool();
        for reader in at + 1..self.graph.values() {
            let is_taken = |rng: &mut Rng, read| read == old && (takes_all || rng.bool());
            let new = |read| if is_taken(self.rng, read) { at } else { read };
            self.graph.node_mut(reader).rename(new);
        }
        if self.graph.output == old {
            self.graph.output = at;
        }
    }

    fn add_term(&mut self, value: usize) {
        let term = self.any_up_to(value);
        self.interpose(
            value,
            value + 1,
            Node::new(term, Literal(0.0), Value(value)),
        );
    }

    fn rescale(&mut self, value: usize) {
        self.interpose(
            value,
            value + 1,
            Node::new(value, Literal(1.0), Literal(0.0)),
        );
    }

    /// Squares a value or multiplies it by another, which keeps only its mean.
    fn multiply(&mut self, value: usize) {
        let factor = if self.rng.bool() {
            value
        } else {
            self.any_up_to(value)
        };
        let addend = match self.rng.u32(..3) {
            0 => Value(self.any_up_to(value)),
            1 => Literal(0.0),
            _ => Literal(self.mean(value) * (1.0 - self.mean(factor))),
        };
        self.interpose(value, value + 1, Node::new(value, Value(factor), addend));
    }

    /// Changes a value where one that is already there is positive.
    fn correct_on_one_side(&mut self, value: usize) {
        let Some(test) = self.crossing_up_to(value) else {
            return;
        };
        let (other, factor) = (self.any_up_to(value), self.any_up_to(value));
        let mut node = match self.rng.u32(..5) {
            0 => Node::new(value, Literal(1.0), Literal(0.0)),
            1 => Node::new(test, Literal(0.0), Value(value)),
            2 => Node::new(other, Literal(0.0), Value(value)),
            3 => Node::new(other, Literal(0.0), Literal(self.mean(value))),
            _ => Node::new(test, Value(factor), Value(value)),
        };
        node.guard = Some(Guard {
            test,
            fallback: value,
        });
        self.interpose(value, value + 1, node);
    }

    /// Changes a value on one side of a new threshold: `u = k*x + c; s = u > 0 ? u*u + s : s`, or
    /// the same with a line. The change is continuous, so the fit can move the threshold.
    fn hinge(&mut self, value: usize) {
        let (watched, test) = (self.any_up_to(value), value + 1);
        let row = &self.trace.values[watched];
        let threshold = row[self.rng.index(..row.len())] as f32;
        let mut slope = if self.rng.bool() { 1.0 } else { -1.0 };
        let mut node = match self.rng.u32(..4) {
            0 => Node::new(value, Literal(1.0), Literal(0.0)),
            1 => Node::new(test, Literal(0.0), Value(value)),
            2 => {
                slope *= 0.05 / self.size(watched);
                Node::new(test, Value(value), Value(value))
            }
            _ => {
                slope *= 0.1 * self.size(value).sqrt() / self.size(watched);
                Node::new(test, Value(test), Value(value))
            }
        };
        node.guard = Some(Guard {
            test,
            fallback: value,
        });
        let distance = Node::new(watched, Literal(slope), Literal(-slope * threshold));
        self.graph.insert(test, distance);
        self.interpose(value, test + 1, node);
    }

    /// Turns a literal into a line in some value, which starts flat.
    fn vary_literal(&mut self, node: usize) {
        let literals = self.graph.literals().filter(|(slot, _)| slot.value == node);
        let Some((slot, literal)) = self.rng.pick(&Vec::from_iter(literals)) else {
            return;
        };
        let line = Node::new(self.any_up_to(node - 1), Literal(0.0), Literal(literal));
        self.graph.insert(node, line);
        self.graph.set(
            Slot {
                value: node + 1,
                ..slot
            },
            Value(node),
        );
    }

    fn rewire(&mut self, node: usize) {
        let other = self.rng.index(INPUT..node);
        let side = self.rng.u32(..7);
        let Node { a, b, c, .. } = self.graph.node_mut(node);
        match (side, c.value()) {
            (0, Some(addend)) => (*a, *c) = (addend, Value(*a)),
            (0..3, _) => *a = other,
            (3 | 4, _) => *b = Value(other),
            _ => *c = Value(other),
        }
    }

    /// Replaces a value by its mean wherever a literal may stand.
    fn freeze(&mut self, value: usize) {
        let (old, mean) = (Value(value), Literal(self.mean(value)));
        let takes_all = self.rng.bool();
        for node in self
            .graph
            .nodes
            .iter_mut()
            .filter(|_| takes_all || self.rng.bool())
        {
            if let (true, Value(factor)) = (node.a == value, node.b) {
                (node.a, node.b) = (factor, old);
            }
            for source in [&mut node.b, &mut node.c] {
                if *source == old {
                    *source = mean;
                }
            }
        }
    }

    /// Removes a node by letting its readers read one of its operands.
    fn bypass(&mut self, node: usize) {
        let reads: Vec<usize> = self.graph.node(node).reads().collect();
        let other = reads[self.rng.index(..reads.len())];
        let new = |read| if read == node { other } else { read };
        self.graph.rename_from(node, new);
    }

    /// Moves a node's literal factor into the nodes before it, and uses the freed operand, or
    /// drops the node if nothing is left of it. This is how steps become monic.
    fn absorb(&mut self, node: usize) {
        let Node {
            a,
            b: Literal(factor),
            c,
            guard,
            ..
        } = *self.graph.node(node)
        else {
            return self.bypass(node);
        };
        if !self.scale(a, factor) {
            return self.bypass(node);
        }
        self.graph.node_mut(node).b = Literal(1.0);
        if let (Literal(addend), None, Literal(earlier)) = (c, guard, self.graph.node(a).c) {
            self.graph.node_mut(a).c = Literal(earlier + addend);
            self.graph
                .rename_from(node, |read| if read == node { a } else { read });
        } else if let (Value(_), true) = (c, guard.is_some()) {
            self.graph.node_mut(node).b = Value(a);
        }
    }

    /// Multiplies a value by changing literals, if it can. Its other readers are not asked.
    fn scale(&mut self, mut value: usize, factor: f32) -> bool {
        while value >= self.graph.first_node() {
            let node = self.graph.node_mut(value);
            if let Literal(addend) = &mut node.c {
                *addend *= factor;
            }
            match &mut node.b {
                Literal(own) => {
                    *own *= factor;
                    return true;
                }
                Value(other) => value = node.a.max(*other),
            }
        }
        false
    }

    fn reguard(&mut self, node: usize) {
        let (test, fallback) = (self.crossing_up_to(node - 1), self.rng.index(ZERO..node));
        let choice = self.rng.u32(..4);
        let guard = &mut self.graph.node_mut(node).guard;
        *guard = match (*guard, choice) {
            (Some(_), 0) => None,
            (Some(old), 1) => Some(Guard { fallback, ..old }),
            (Some(old), 2) => test.map(|test| Guard { test, ..old }),
            _ => test.map(|test| Guard { test, fallback }),
        };
    }

    /// Throws a literal out of its local minimum. This also moves the thresholds of jumps, which
    /// have no slope for a fit to follow.
    fn shake(&mut self) {
        let literals: Vec<_> = self.graph.literals().collect();
        for _ in 0..self.rng.index(1..=2) {
            let Some((slot, literal)) = self.rng.pick(&literals) else {
                return;
            };
            let factor = match self.rng.u32(..8) {
                0 => -1.0,
                1..4 => libm::exp2f(2.0 * self.rng.f32() - 1.0),
                _ => 0.85 + 0.3 * self.rng.f32(),
            };
            self.graph.set(slot, Literal(literal * factor));
        }
    }
}
