//! The straight-line dataflow graph that most passes rewrite.

use fmag_bytecode::Signature;

use crate::op::{Constants, Id, Op};
use crate::origin::Origin;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Node {
    pub op: Op,
    /// Whether fast math may rearrange the operation.
    pub loose: bool,
    pub origin: Origin,
}

/// The inputs come first, and every node comes after its operands.
#[derive(Clone, Debug, Default)]
pub(crate) struct Graph {
    pub nodes: Vec<Node>,
    pub outputs: Vec<Id>,
    pub constants: Constants,
    /// The promised bound on the size of each input.
    pub input_sizes: Vec<f32>,
}

impl Graph {
    /// A graph with the inputs of `signature` and nothing else.
    pub fn new(signature: &Signature) -> Self {
        let size = |range: Option<(f32, f32)>| {
            range.map_or(f32::INFINITY, |(low, high)| low.abs().max(high.abs()))
        };
        let mut graph = Self::default();
        for (parameter, _) in signature.components() {
            graph.input_sizes.push(size(parameter.range));
            graph.push(Op::Given, Origin::NONE);
        }
        graph
    }

    pub fn inputs(&self) -> usize {
        self.input_sizes.len()
    }

    /// The nodes after the inputs, with their indices.
    pub fn operations(&self) -> impl DoubleEndedIterator<Item = (usize, &Node)> {
        self.nodes.iter().enumerate().skip(self.inputs())
    }

    /// The operation behind `id`. Constants count as given.
    pub fn op(&self, id: Id) -> Op {
        id.node().map_or(Op::Given, |index| self.nodes[index].op)
    }

    pub fn constant(&self, id: Id) -> Option<f32> {
        self.constants.get(id)
    }

    /// Appends an operation that fast math must leave alone.
    pub fn push(&mut self, op: Op, origin: Origin) -> Id {
        self.push_node(Node {
            op,
            loose: false,
            origin,
        })
    }

    pub fn push_node(&mut self, node: Node) -> Id {
        self.nodes.push(node);
        Id::of_node(self.nodes.len() - 1)
    }

    /// A graph with the same inputs and constants, and no operations yet.
    pub fn blank(&self) -> Self {
        let mut nodes = Vec::with_capacity(self.nodes.len());
        nodes.extend(&self.nodes[..self.inputs()]);
        Self {
            nodes,
            outputs: Vec::new(),
            constants: self.constants.clone(),
            input_sizes: self.input_sizes.clone(),
        }
    }

    /// A map for [`Id::through`] that keeps the inputs and has yet to learn the rest.
    pub fn input_map(&self) -> Vec<Id> {
        let mut map = vec![Id::ZERO; self.nodes.len()];
        for (index, id) in map.iter_mut().enumerate().take(self.inputs()) {
            *id = Id::of_node(index);
        }
        map
    }

    /// Builds a new graph from the nodes at `order`. `translate` gets each with its old index and
    /// with its operands already translated, and gives the value that replaces it.
    pub fn rebuild(
        &self,
        order: impl IntoIterator<Item = usize>,
        mut translate: impl FnMut(&mut Graph, usize, Node) -> Id,
    ) -> Self {
        let mut graph = self.blank();
        let mut map = self.input_map();
        for index in order {
            let mut node = self.nodes[index];
            node.op = node.op.map(|id| id.through(&map));
            map[index] = translate(&mut graph, index, node);
        }
        graph.outputs = self.outputs.iter().map(|id| id.through(&map)).collect();
        graph
    }

    /// [`Self::rebuild`] over all operations, in order.
    pub fn rewrite(&self, translate: impl FnMut(&mut Graph, usize, Node) -> Id) -> Self {
        self.rebuild(self.inputs()..self.nodes.len(), translate)
    }

    /// The operations at `order`, unchanged. One that is listed twice is computed twice.
    pub fn reordered(&self, order: impl IntoIterator<Item = usize>) -> Self {
        self.rebuild(order, |graph, _, node| graph.push_node(node))
    }

    /// For each node, how many outputs and needed nodes read it. It is 0 for dead nodes.
    pub fn readers(&self) -> Vec<u32> {
        let mut readers = vec![0; self.nodes.len()];
        for output in self.outputs.iter().filter_map(|id| id.node()) {
            readers[output] += 1;
        }
        for (index, node) in self.operations().rev() {
            if readers[index] > 0 {
                node.op.for_each_read(|read| readers[read] += 1);
            }
        }
        readers
    }

    /// The indices of the operations that have readers.
    pub fn needed(&self, readers: &[u32]) -> impl Iterator<Item = usize> {
        (self.inputs()..self.nodes.len()).filter(|&index| readers[index] > 0)
    }

    /// For each node, the index of its last reader: past the end for outputs, 0 if there is none.
    pub fn last_reads(&self) -> Vec<u32> {
        let mut last = vec![0; self.nodes.len()];
        for (index, node) in self.operations() {
            node.op.for_each_read(|read| last[read] = index as u32);
        }
        for output in self.outputs.iter().filter_map(|id| id.node()) {
            last[output] = self.nodes.len() as u32;
        }
        last
    }
}
