//! A sequence as values instead of registers, so that one change does not disturb the rest.

use fmag_bytecode::{Operand, Program};

/// The value of a register that was never written. The inputs follow it, then the nodes.
pub const ZERO: usize = 0;
pub const INPUT: usize = 1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Value(usize),
    Literal(f32),
}

impl Source {
    pub fn value(self) -> Option<usize> {
        match self {
            Self::Value(value) => Some(value),
            Self::Literal(_) => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Guard {
    pub test: usize,
    pub fallback: usize,
}

/// `a * b + c`, under a guard or not. It reads only earlier values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Node {
    pub a: usize,
    pub b: Source,
    pub c: Source,
    pub guard: Option<Guard>,
    /// The node belongs to a trick that works by rounding, so fitting must leave it alone.
    pub is_discrete: bool,
    /// The node's value in the graph that this one was mutated from.
    pub origin: Option<usize>,
}

impl Node {
    pub fn new(a: usize, b: Source, c: Source) -> Self {
        Self {
            a,
            b,
            c,
            guard: None,
            is_discrete: false,
            origin: None,
        }
    }

    pub fn reads(&self) -> impl Iterator<Item = usize> + use<> {
        let (test, fallback) = self.guard.map(|guard| (guard.test, guard.fallback)).unzip();
        [Some(self.a), self.b.value(), self.c.value(), test, fallback]
            .into_iter()
            .flatten()
    }

    pub fn rename(&mut self, mut new: impl FnMut(usize) -> usize) {
        self.a = new(self.a);
        for source in [&mut self.b, &mut self.c] {
            if let Source::Value(value) = source {
                *value = new(*value);
            }
        }
        if let Some(guard) = &mut self.guard {
            (guard.test, guard.fallback) = (new(guard.test), new(guard.fallback));
        }
    }
}

/// The place of a literal: the factor or the addend of a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    pub value: usize,
    pub is_addend: bool,
}

impl Slot {
    /// Its place in a pair of a factor and an addend.
    pub fn side(self) -> usize {
        usize::from(self.is_addend)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Graph {
    pub inputs: usize,
    pub nodes: Vec<Node>,
    pub output: usize,
}

impl Graph {
    /// The graph that returns its first input.
    pub fn identity(inputs: usize) -> Self {
        Self {
            inputs,
            nodes: Vec::new(),
            output: 1,
        }
    }

    pub fn from_program(program: &Program) -> Self {
        let mut graph = Self::identity(program.inputs());
        let mut held: Vec<usize> = (1..=graph.inputs).collect();
        held.resize(program.registers(), ZERO);
        for step in program.code() {
            let source = |operand| match operand {
                Operand::Register(register) => Source::Value(held[register.index()]),
                Operand::Literal(literal) => Source::Literal(literal),
            };
            let mut node = Node::new(held[step.a.index()], source(step.b), source(step.c));
            if !step.is_unconditional() {
                node.guard = Some(Guard {
                    test: source(step.guard).value().unwrap_or(ZERO),
                    fallback: held[step.d.index()],
                });
            }
            held[step.d.index()] = graph.values();
            graph.nodes.push(node);
        }
        graph.output = held[0];
        graph.prune();
        graph
    }

    pub fn first_node(&self) -> usize {
        1 + self.inputs
    }

    pub fn values(&self) -> usize {
        self.first_node() + self.nodes.len()
    }

    pub fn node(&self, value: usize) -> &Node {
        &self.nodes[value - self.first_node()]
    }

    pub fn node_mut(&mut self, value: usize) -> &mut Node {
        let first = self.first_node();
        &mut self.nodes[value - first]
    }

    /// Each node, with its value.
    #[inline(always)]
    pub fn indexed(&self) -> impl DoubleEndedIterator<Item = (usize, &Node)> {
        (self.first_node()..self.values()).zip(&self.nodes)
    }

    pub fn literals(&self) -> impl Iterator<Item = (Slot, f32)> {
        self.indexed()
            .flat_map(|(value, node)| [(value, false, node.b), (value, true, node.c)])
            .filter_map(|(value, is_addend, source)| match source {
                Source::Literal(literal) => Some((Slot { value, is_addend }, literal)),
                Source::Value(_) => None,
            })
    }

    pub fn set(&mut self, slot: Slot, source: Source) {
        let node = self.node_mut(slot.value);
        *if slot.is_addend {
            &mut node.c
        } else {
            &mut node.b
        } = source;
    }

    /// Renames what the nodes from `first` on read, and the output.
    pub fn rename_from(&mut self, first: usize, new: impl Fn(usize) -> usize) {
        let skipped = first - self.first_node();
        for node in &mut self.nodes[skipped..] {
            node.rename(&new);
        }
        self.output = new(self.output);
    }

    /// Adds `a * b + c` as the new output.
    pub fn push(&mut self, a: usize, b: Source, c: Source) -> usize {
        self.output = self.values();
        self.nodes.push(Node::new(a, b, c));
        self.output
    }

    /// Makes `node` the value `at`, which nothing reads yet.
    pub fn insert(&mut self, at: usize, node: Node) {
        self.rename_from(at, |value| value + usize::from(value >= at));
        self.nodes.insert(at - self.first_node(), node);
    }

    /// Removes the nodes that the output does not depend on.
    pub fn prune(&mut self) {
        let first = self.first_node();
        let mut is_needed = vec![false; self.values()];
        is_needed[..first].fill(true);
        is_needed[self.output] = true;
        for (value, node) in self.indexed().rev() {
            if is_needed[value] {
                node.reads().for_each(|read| is_needed[read] = true);
            }
        }
        if !is_needed.contains(&false) {
            return;
        }
        let count = |kept: &mut usize, &needed: &bool| {
            Some(std::mem::replace(kept, *kept + usize::from(needed)))
        };
        let new: Vec<usize> = is_needed.iter().scan(0, count).collect();
        let mut keep = is_needed[first..].iter();
        self.nodes.retain(|_| keep.next() == Some(&true));
        self.rename_from(first, |value| new[value]);
    }

    /// A hash of everything but the literals.
    pub fn shape(&self) -> u64 {
        use std::hash::{Hash, Hasher};
        let mut hasher = rustc_hash::FxHasher::default();
        for node in &self.nodes {
            (node.a, node.b.value(), node.c.value(), node.guard).hash(&mut hasher);
        }
        hasher.finish()
    }
}
