//! Random changes to instructions, operands and constants.

use fastrand::Rng;
use fmag_fit::graph::{Graph, Guard, Node, Source, ZERO};

use crate::sampler::nudge;

pub struct Mutator<'a> {
    pub graph: &'a mut Graph,
    pub rng: &'a mut Rng,
    pub constants: &'a [f32],
}

impl Mutator<'_> {
    /// Makes a few changes, mostly close together, and returns the value where they are.
    pub fn mutate(&mut self) -> usize {
        for (value, node) in (self.graph.first_node()..).zip(&mut self.graph.nodes) {
            node.origin = Some(value);
        }
        if self.graph.nodes.is_empty() {
            self.append();
        }
        let mut at = self.any_node();
        loop {
            self.change(at);
            if self.rng.u32(..5) >= 2 {
                break;
            }
            let near = (at + self.rng.usize(..5)).saturating_sub(2);
            at = match self.rng.u32(..4) {
                0 => self.any_node(),
                _ => near.clamp(self.graph.first_node(), self.graph.values() - 1),
            };
        }
        self.graph.prune();
        at
    }

    fn change(&mut self, at: usize) {
        match self.rng.u32(..32) {
            0..6 => self.bypass(at),
            6..14 => self.change_operand(at),
            14..17 => self.change_guard(at),
            17..20 => self.change_constant(at),
            20..22 => self.replace(at),
            22..26 => self.expand_operand(at),
            26..28 => self.insert_after(at),
            28 => self.append(),
            29 => self.negate(at),
            _ => self.sink(at),
        }
    }

    fn any_node(&mut self) -> usize {
        self.rng.usize(self.graph.first_node()..self.graph.values())
    }

    /// A value that the node `at` may read, most often a recent one.
    fn value_before(&mut self, at: usize) -> usize {
        match self.rng.u32(..8) {
            0 => self.rng.usize(1..=self.graph.inputs),
            1..4 => self.rng.usize(1..at),
            _ => self.rng.usize(at.saturating_sub(3).max(1)..at),
        }
    }

    fn literal(&mut self) -> Source {
        let few = if self.rng.bool() {
            3
        } else {
            self.constants.len()
        };
        Source::Literal(self.constants[self.rng.usize(..few)])
    }

    fn source_before(&mut self, at: usize) -> Source {
        match self.rng.bool() {
            true => Source::Value(self.value_before(at)),
            false => self.literal(),
        }
    }

    fn random_node(&mut self, at: usize) -> Node {
        let a = match self.rng.u32(..16) {
            0 => ZERO,
            _ => self.value_before(at),
        };
        Node::new(a, self.source_before(at), self.source_before(at))
    }

    /// Makes the readers of a node read something else, which removes it.
    fn bypass(&mut self, at: usize) {
        let reads: Vec<usize> = self.graph.node(at).reads().collect();
        let other = match self.rng.u32(..4) {
            0 => self.value_before(at),
            _ => reads[self.rng.usize(..reads.len())],
        };
        let new = |value| if value == at { other } else { value };
        self.graph.rename_from(at, new);
    }

    fn change_operand(&mut self, at: usize) {
        let (value, source) = (self.value_before(at), self.source_before(at));
        let node = self.graph.node_mut(at);
        match self.rng.u32(..8) {
            0..3 => node.a = value,
            3..6 => node.b = source,
            _ => node.c = source,
        }
    }

    fn change_guard(&mut self, at: usize) {
        let (test, other) = (self.value_before(at), self.value_before(at));
        let node = self.graph.node_mut(at);
        let fallback = [node.a, node.a, other, ZERO][self.rng.usize(..4)];
        node.guard = match (node.guard, self.rng.u32(..5)) {
            (None, _) => Some(Guard { test, fallback }),
            (Some(guard), 0 | 1) => Some(Guard { test, ..guard }),
            (Some(guard), 2 | 3) => Some(Guard { fallback, ..guard }),
            (Some(_), _) => None,
        };
    }

    fn change_constant(&mut self, at: usize) {
        let other = self.literal();
        let node = self.graph.node_mut(at);
        let source = if self.rng.bool() {
            &mut node.b
        } else {
            &mut node.c
        };
        let Source::Literal(old) = *source else {
            *source = other;
            return;
        };
        let Source::Literal(other) = other else {
            return;
        };
        let new = match self.rng.u32(..8) {
            0 => -old,
            1 => old * other,
            2 => old + other,
            3 => old / other,
            4 => nudge(old, self.rng.i32(-2..=2)),
            5 => old * (0.5 + self.rng.f32() * 1.5),
            _ => other,
        };
        if new.is_finite() && !new.is_subnormal() {
            *source = Source::Literal(new);
        }
    }

    fn replace(&mut self, at: usize) {
        let Node { a, b, c, .. } = self.random_node(at);
        let node = self.graph.node_mut(at);
        (node.a, node.b, node.c) = (a, b, c);
    }

    /// Computes an operand in a new node. It starts with the old value, so a fit can only gain.
    fn expand_operand(&mut self, at: usize) {
        let is_addend = self.rng.u32(..3) == 0;
        let node = *self.graph.node(at);
        let old = if is_addend { node.c } else { node.b };
        let new = match old {
            Source::Value(value) if self.rng.bool() => {
                Node::new(value, Source::Literal(1.0), Source::Literal(0.0))
            }
            _ => Node::new(self.value_before(at), Source::Literal(0.0), old),
        };
        self.graph.insert(at, new);
        let node = self.graph.node_mut(at + 1);
        *if is_addend { &mut node.c } else { &mut node.b } = Source::Value(at);
    }

    /// Puts a new node between a value and its readers.
    fn insert_after(&mut self, at: usize) {
        let mut node = Node {
            a: at,
            ..self.random_node(at + 1)
        };
        node.origin = self.graph.node(at).origin;
        if self.rng.u32(..4) == 0 {
            let test = self.value_before(at + 1);
            node.guard = Some(Guard { test, fallback: at });
        }
        self.graph.insert(at + 1, node);
        let new = |value| if value == at { at + 1 } else { value };
        self.graph.rename_from(at + 2, new);
    }

    fn append(&mut self) {
        let (a, at) = (self.graph.output, self.graph.values());
        let node = Node {
            a,
            ..self.random_node(at)
        };
        self.graph.nodes.push(node);
        self.graph.output = at;
    }

    /// Changes the sign of a node's literals, and of the factors that its readers apply to it.
    fn negate(&mut self, at: usize) {
        let flip = |source: &mut Source| {
            if let Source::Literal(literal) = source {
                *literal = -*literal;
            }
        };
        let node = self.graph.node_mut(at);
        flip(&mut node.b);
        flip(&mut node.c);
        node.origin = None;
        let readers = self.graph.nodes.iter_mut().filter(|node| node.a == at);
        readers.for_each(|reader| flip(&mut reader.b));
    }

    /// Moves a node toward its first reader. That keeps the values, and may save a copy.
    fn sink(&mut self, at: usize) {
        let first = self.graph.first_node();
        for at in (at..self.graph.values() - 1).take(self.rng.usize(1..8)) {
            if self.graph.node(at + 1).reads().any(|read| read == at) {
                break;
            }
            self.graph.nodes.swap(at - first, at + 1 - first);
            let swapped = |value| match value {
                _ if value == at => at + 1,
                _ if value == at + 1 => at,
                _ => value,
            };
            self.graph.rename_from(at + 2, swapped);
        }
    }
}

#[cfg(test)]
mod tests {
    use fmag_bytecode::Signature;
    use fmag_vm::evaluate;

    use super::*;
    use fmag_fit::cases::{Case, Cases, Scratch};

    #[test]
    fn mutants_lower_to_programs_with_the_same_values() {
        let mut rng = Rng::with_seed(3);
        for inputs in [1, 2].repeat(100) {
            let mut graph = Graph::identity(inputs);
            for _ in 0..100 {
                let constants = &[0.0, 1.0, -1.0, 0.75];
                let (graph, rng) = (&mut graph, &mut rng);
                Mutator {
                    graph,
                    rng,
                    constants,
                }
                .mutate();
                let program = graph.to_program(&Signature::scalars("f", inputs, 1));
                assert_eq!(program.code().len(), graph.length());
                assert!(Graph::from_program(&program).length() <= graph.length());
                let cases = [[0.3, -1.7], [-2.5, 0.9], [1.25, 4.0]].map(|input| {
                    let want = evaluate(&program, &input[..inputs]).unwrap()[0].into();
                    Case {
                        input,
                        want,
                        scale: 1.0,
                    }
                });
                let worst = Cases::new(&cases).worst(graph, 0.0, &mut Scratch::default());
                assert_eq!(worst.error, 0.0, "{graph:?}");
            }
        }
    }
}
