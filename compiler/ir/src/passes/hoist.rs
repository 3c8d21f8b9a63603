//! Hoisting of the work on uniforms.
//!
//! Expects a graph whose inputs include the uniforms, and gives one that takes only what each row
//! brings. Whatever is computed from uniforms alone becomes a literal in the pool, so the later
//! passes treat it as a constant that they cannot read. Keeps every value that is finite: binding
//! writes no other.

use fmag_bytecode::{Slot, Word};
use rustc_hash::FxHashMap;

use super::allocate::Code;
use super::order::canonical;
use crate::graph::Graph;
use crate::op::{Id, Op};

/// `is_uniform` tells of each input.
pub(crate) fn run(old: &Graph, is_uniform: impl Iterator<Item = bool>) -> Graph {
    let mut graph = Graph {
        constants: old.constants.clone(),
        ..Graph::default()
    };
    let mut map = vec![Id::ZERO; old.nodes.len()];
    for (index, (&size, is_uniform)) in old.input_sizes.iter().zip(is_uniform).enumerate() {
        map[index] = match is_uniform {
            true => graph.constants.declare_uniform(size),
            false => graph.push_input(size),
        };
    }
    for index in old.needed(&old.readers()) {
        let mut node = old.nodes[index];
        node.op = node.op.map(|id| id.through(&map));
        map[index] = match node.op.operands().all(Id::is_constant) {
            true => (graph.constants).compute(canonical(node.op), Some(node.origin)),
            false => graph.push_node(node),
        };
    }
    graph.outputs = old.outputs.iter().map(|id| id.through(&map)).collect();
    graph
}

/// The graph of the setup program that the per-row code needs, and where its outputs go.
pub(crate) fn setup(rows: &Code) -> (Graph, Vec<Slot>) {
    let (mut graph, mut map) = (Graph::default(), Vec::new());
    for uniform in rows.constants.uniforms() {
        let op = uniform.op.map(|id| match rows.constants.get(id) {
            Some(number) => graph.constants.intern(number),
            None => map[id.index()],
        });
        map.push(match op {
            Op::Given => graph.push_input(uniform.size),
            _ => graph.push(op, uniform.origin),
        });
    }
    let mut results = FxHashMap::default();
    let slots = rows.uniforms.iter().map(|it| {
        // A guard is often infinite or NaN by design, which binding should not report.
        let is_test = it.word == Word::Guard && !rows.constants.size(it.value).is_finite();
        let result = *results.entry((it.value, is_test)).or_insert_with(|| {
            let mut value = map[it.value.index()];
            if is_test {
                let origin = graph.nodes[value.index()].origin;
                value = graph.push(Op::select(Id::ONE, Id::ZERO, value), origin);
            }
            graph.outputs.push(value);
            graph.outputs.len() - 1
        });
        Slot::new(it.instruction, it.word, result)
    });
    let slots = slots.collect();
    (graph, slots)
}
