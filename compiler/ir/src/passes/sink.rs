//! Sinking: work that both arms of a select have in common is done once, on selected operands.
//!
//! Expects canonical operand order and no loose marks. Neighbouring selects on one guard count as
//! one, since the components of a vector share their work. Keeps every value: on either side of the
//! guard, the merged operations are that side's own.

use std::collections::BTreeMap;
use std::mem::discriminant;

use crate::graph::{Graph, Node};
use crate::op::{Id, Op};

/// A smaller gain may be no gain, since a select can also absorb its arm for free.
const LEAST_SAVING: i64 = 3;

/// A value of the true arm, and its counterpart in the false arm.
type Pair = (Id, Id);

struct Sinker {
    graph: Graph,
    /// For each node of `graph`, how many needed nodes and outputs read it or will.
    readers: Vec<u32>,
}

/// A quick test that most graphs fail: whether a select has arms of its own that agree for two
/// operations.
pub(crate) fn may_apply(graph: &Graph) -> bool {
    let mut readers = None;
    let mut private_twins = |pair: Pair| {
        let operands = operand_pairs(graph, pair)?;
        let readers = readers.get_or_insert_with(|| graph.readers());
        (readers[pair.0.index()] == readers[pair.1.index()])
            .then_some((operands, readers[pair.0.index()]))
    };
    let mut arms = graph.nodes.iter().filter_map(|node| node.op.as_select());
    arms.any(
        |(then, otherwise, _)| match private_twins((then, otherwise)) {
            Some((mut operands, 1)) => operands.any(|pair| private_twins(pair).is_some()),
            _ => false,
        },
    )
}

pub(crate) fn run(old: &Graph) -> Graph {
    let readers = old.readers();
    let mut sinker = Sinker {
        graph: old.blank(),
        readers: readers[..old.inputs()].to_vec(),
    };
    let mut map = old.input_map();
    let needed = Vec::from_iter(old.needed(&readers));
    let mut rest = needed.as_slice();
    while !rest.is_empty() {
        let (group, later) = rest.split_at(group_length(old, rest));
        let nodes = group.iter().map(|&index| Node {
            op: old.nodes[index].op.map(|id| id.through(&map)),
            ..old.nodes[index]
        });
        let nodes = Vec::from_iter(nodes);
        let results = sinker.sink(&nodes).unwrap_or_else(|| {
            Vec::from_iter(nodes.iter().map(|&node| sinker.graph.push_node(node)))
        });
        sinker.readers.resize(sinker.graph.nodes.len(), 0);
        for (&index, result) in group.iter().zip(results) {
            map[index] = result;
            result
                .node()
                .inspect(|&node| sinker.readers[node] += readers[index]);
        }
        rest = later;
    }
    sinker.graph.outputs = old.outputs.iter().map(|id| id.through(&map)).collect();
    sinker.graph
}

/// How many of `nodes` are selects on one guard that do not read each other, or else 1.
fn group_length(graph: &Graph, nodes: &[usize]) -> usize {
    let guard = |index: usize| Some(graph.nodes[index].op.as_select()?.2);
    let belongs = |&&index: &&usize| {
        guard(index).is_some()
            && guard(index) == guard(nodes[0])
            && (graph.nodes[index].op.reads().iter()).all(|&read| read < nodes[0])
    };
    nodes.iter().take_while(belongs).count().max(1)
}

/// The operands of two different operations of one kind, side by side.
fn operand_pairs(
    graph: &Graph,
    (then, otherwise): Pair,
) -> Option<impl Iterator<Item = Pair> + use<>> {
    let (left, right) = (graph.op(then), graph.op(otherwise));
    let are_twins =
        then != otherwise && left != Op::Given && discriminant(&left) == discriminant(&right);
    are_twins.then(|| left.operands().zip(right.operands()))
}

/// The instructions of a select between the two.
fn price((then, otherwise): Pair) -> i64 {
    1 + i64::from(then.is_constant() || otherwise.is_constant())
}

impl Sinker {
    /// The values of these selects after merging their arms, if that is worth it.
    fn sink(&mut self, selects: &[Node]) -> Option<Vec<Id>> {
        let (.., guard) = selects[0].op.as_select()?;
        let arms = selects.iter().filter_map(|node| node.op.as_select());
        let roots = Vec::from_iter(arms.map(|(then, otherwise, _)| (then, otherwise)));
        let merged = self.worth_merging(&roots);
        if merged.is_empty() {
            return None;
        }
        let mut values = BTreeMap::new();
        let value_of = |sinker: &mut Self, values: &mut BTreeMap<Pair, Id>, pair: Pair| {
            let op = Op::select(pair.0, pair.1, guard);
            let select = || sinker.push(Node { op, ..selects[0] });
            match pair.0 == pair.1 {
                true => pair.0,
                false => *values.entry(pair).or_insert_with(select),
            }
        };
        for &(then, otherwise) in merged.iter().rev() {
            let [mut node, twin] = [then, otherwise].map(|id| self.graph.nodes[id.index()]);
            self.forget(node.op);
            self.forget(twin.op);
            let mut others = twin.op.operands();
            node.op =
                (node.op).map(|id| value_of(self, &mut values, (id, others.next().unwrap_or(id))));
            values.insert((then, otherwise), self.push(node));
        }
        selects.iter().for_each(|select| self.forget(select.op));
        Some(Vec::from_iter(
            roots
                .into_iter()
                .map(|pair| value_of(self, &mut values, pair)),
        ))
    }

    /// The pairs of operations to make one, the latest first. A pair is merged only after all that
    /// read either half, and the search stops where the saving was greatest.
    fn worth_merging(&self, roots: &[Pair]) -> Vec<Pair> {
        // The pairs that need a select, each with how many selects and merged pairs read it.
        let mut open = BTreeMap::<Pair, u32>::new();
        let reach = |open: &mut BTreeMap<Pair, u32>, pair: Pair| {
            let count = open.entry(pair).or_default();
            *count += 1;
            if *count == 1 { price(pair) } else { 0 }
        };
        for &root in roots {
            reach(&mut open, root);
        }
        let (mut merged, mut saving, mut best) = (Vec::new(), 0, (LEAST_SAVING - 1, 0));
        // Constants sort last, and stay open so that each is paid for once.
        while let Some((&pair, &count)) = open.range(..(Id::ZERO, Id(0))).next_back() {
            open.remove(&pair);
            let is_private = |id: Id| id.node().is_some_and(|node| self.readers[node] == count);
            let operands = operand_pairs(&self.graph, pair);
            let Some(operands) = operands.filter(|_| is_private(pair.0) && is_private(pair.1))
            else {
                continue;
            };
            let mut operands = Vec::from_iter(operands.filter(|(left, right)| left != right));
            operands.sort_unstable();
            operands.dedup();
            saving += 1 + price(pair);
            saving -= operands
                .into_iter()
                .map(|it| reach(&mut open, it))
                .sum::<i64>();
            merged.push(pair);
            if saving > best.0 {
                best = (saving, merged.len());
            }
        }
        merged.truncate(best.1);
        merged
    }

    fn push(&mut self, node: Node) -> Id {
        node.op.for_each_read(|read| self.readers[read] += 1);
        self.readers.push(0);
        self.graph.push_node(node)
    }

    fn forget(&mut self, op: Op) {
        op.for_each_read(|read| self.readers[read] = self.readers[read].saturating_sub(1));
    }
}
