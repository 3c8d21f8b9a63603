//! Legalization.
//!
//! An instruction takes its first factor from a register and holds only finite literals. After
//! this pass a constant stands in `a` only in a plain copy, which is a constant load, and every
//! other constant is finite. Keeps every value.

use rustc_hash::FxHashMap;

use super::fold;
use super::order::canonical;
use crate::graph::Graph;
use crate::op::{Fma, Id, Op};
use crate::origin::Origin;

/// For how many operations a uniform stays in a register, as a factor of other literals.
const LONGEST_REUSE: usize = 512;

pub(crate) fn run(graph: &mut Graph) {
    let mut loads = FxHashMap::<Id, Id>::default();
    *graph = graph.rewrite(|graph, _, mut node| {
        let origin = node.origin;
        let mut folded = node.op;
        if let Op::Fma(value) | Op::Fmag { value, .. } = &mut folded
            && value.a.is_constant()
        {
            *value = fold::simplify_fma(graph, *value);
        }
        node.op = canonical(folded.map(|id| finite_or_computed(graph, id, origin)));
        if let Op::Fma(value) | Op::Fmag { value, .. } = &mut node.op
            && value.a.is_constant()
            && value.copied().is_none()
        {
            if value.b.is_uniform() {
                (value.a, value.b) = (value.b, value.a);
            }
            let is_recent = |load: &Id| graph.nodes.len() - load.index() <= LONGEST_REUSE;
            let earlier = loads.get(&value.a).copied().filter(is_recent);
            let load = earlier.unwrap_or_else(|| graph.push(Op::copy(value.a), origin));
            loads.extend(value.a.is_uniform().then_some((value.a, load)));
            value.a = load;
        }
        graph.push_node(node)
    });
    for index in 0..graph.outputs.len() {
        let output = graph.outputs[index];
        graph.outputs[index] = finite_or_computed(graph, output, Origin::NONE);
    }
}

/// Makes an infinity by overflow, and a NaN from that.
fn finite_or_computed(graph: &mut Graph, id: Id, origin: Origin) -> Id {
    let Some(value) = graph.constant(id).filter(|value| !value.is_finite()) else {
        return id;
    };
    let largest = graph.constants.intern(f32::MAX);
    let factor = graph.constants.intern(if value < 0.0 { -2.0 } else { 2.0 });
    let largest = graph.push(Op::copy(largest), origin);
    let infinity = graph.push(Op::Fma(Fma::product(largest, factor)), origin);
    match value.is_nan() {
        true => graph.push(Op::Fma(Fma::product(infinity, Id::ZERO)), origin),
        false => infinity,
    }
}
