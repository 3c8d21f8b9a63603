//! The straight-line dataflow graph that most passes rewrite.

use fmag_bytecode::Signature;

use crate::Pass;
use crate::constants::Constants;
use crate::op::{Id, Op};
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

impl AsRef<Graph> for Graph {
    fn as_ref(&self) -> &Graph {
        self
    }
}

impl Graph {
    /// A graph with the inputs of `signature` and nothing else.
    pub fn new(signature: &Signature) -> Self {
        let size = |range: Option<(f32, f32)>| {
            range.map_or(f32::INFINITY, |(low, high)| low.abs().max(high.abs()))
        };
        let mut graph = Self::default();
        for (parameter, _) in signature.components() {
            graph.push_input(size(parameter.range));
        }
        graph
    }

    pub fn push_input(&mut self, size: f32) -> Id {
        self.input_sizes.push(size);
        self.push(Op::Given, Origin::NONE)
    }

    pub fn inputs(&self) -> usize {
        self.input_sizes.len()
    }

    /// The nodes after the inputs, with their indices.
    pub fn operations(&self) -> impl DoubleEndedIterator<Item = (usize, &Node)> {
        self.nodes.iter().enumerate().skip(self.inputs())
    }

    pub fn has_variables(&self) -> bool {
        (self.nodes.iter()).any(|node| matches!(node.op, Op::Variable(_)))
    }

    /// The first output, by the machine's own arithmetic.
    pub fn evaluate(&self, inputs: &[f32]) -> f32 {
        let (operations, numbers) = (&self.nodes[self.inputs()..], self.constants.values());
        evaluate(operations, numbers, inputs, self.outputs[0])
    }

    /// The operation behind `id`. Constants count as given.
    pub fn op(&self, id: Id) -> Op {
        id.node().map_or(Op::Given, |index| self.nodes[index].op)
    }

    pub fn constant(&self, id: Id) -> Option<f32> {
        self.constants.get(id)
    }

    /// `id`, what it is a copy of, and so on for a few steps. A promise makes such a copy.
    pub fn copies(&self, id: Id) -> impl Iterator<Item = Id> {
        const MOST_COPIES: usize = 8;
        std::iter::successors(Some(id), |&id| self.op(id).as_fma()?.copied()).take(MOST_COPIES)
    }

    /// The last of [`Self::copies`].
    pub fn source(&self, id: Id) -> Id {
        self.copies(id).last().unwrap_or(id)
    }

    /// Says that `id` is the value of a phi, if it is a select that was made for that.
    pub fn stand_in(&mut self, id: Id, phi: &Node) {
        let made = id.node().filter(|&index| index >= self.inputs());
        if let Some(Node { origin, .. }) = made.map(|index| &mut self.nodes[index]) {
            *origin = origin.computing(origin.value().or(phi.origin.value()));
        }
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

    /// Checks what the type promises, and that no phi, slope or call is left that `pass` is past.
    pub fn verify(&self, pass: Pass) -> Result<(), String> {
        let is_before = |other: Pass| (pass as usize) < other as usize;
        let exists = |id: Id, end: usize| match id.node() {
            Some(index) => index < end,
            None if id.is_uniform() => id.index() < self.constants.uniforms().len(),
            None => id.index() < self.constants.values().len(),
        };
        for (index, Node { op, .. }) in self.nodes.iter().enumerate() {
            let is_placed = match op {
                Op::Given => index < self.inputs() || is_before(Pass::IfConvert),
                Op::Variable(_) | Op::Slope(..) if !is_before(Pass::Derive) => false,
                Op::Boundary(..) if !is_before(Pass::Spend) => false,
                Op::Call(_) if !is_before(Pass::Expand) => false,
                _ => index >= self.inputs(),
            };
            if !is_placed || !op.operands().all(|id| exists(id, index)) {
                return Err(format!("node {index} is {op:?}"));
            }
        }
        match self.outputs.iter().all(|&id| exists(id, self.nodes.len())) {
            true => Ok(()),
            false => Err("an output does not exist".to_owned()),
        }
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

/// The value of `result` once `operations`, of which none is a call, have run on `inputs`.
pub(crate) fn evaluate(operations: &[Node], numbers: &[f32], inputs: &[f32], result: Id) -> f32 {
    let mut values = Vec::with_capacity(inputs.len() + operations.len());
    values.extend(inputs);
    let get = |values: &[f32], id: Id| id.node().map_or(numbers, |_| values)[id.index()];
    for node in operations {
        let value = node.op.evaluate(|id| Some(get(&values, id)));
        values.push(value.unwrap_or(f32::NAN));
    }
    get(&values, result)
}
