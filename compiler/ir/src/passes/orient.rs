//! Min/max orientation.
//!
//! Expects the final order, and leaves only `fma` and `fmag`. A minimum or maximum is a comparison
//! and a guarded copy over one of its operands. That operand should die there, or it has to be
//! copied first; and it should already lie in the register where the result is wanted. Keeps every
//! value, except that with a NaN either operand can be the result.

use crate::graph::Graph;
use crate::op::{Fma, Id, Op};

/// A set of the first 64 registers.
type Registers = u64;

fn only(register: usize) -> Registers {
    Registers::checked_shl(1, register as u32).unwrap_or(0)
}

pub(crate) fn run(old: &Graph) -> Graph {
    let last_reads = old.last_reads();
    let dies = |id: Id, at: usize| {
        id.node()
            .is_some_and(|node| last_reads[node] as usize == at)
    };
    let keeps_first = choose_kept(old, &last_reads, dies);
    old.rewrite(|graph, index, node| {
        let mut push = |op: Op| graph.push(op, node.origin);
        match node.op {
            Op::Min(a, b) | Op::Max(a, b) => {
                let (kept, other) = if keeps_first[index] { (a, b) } else { (b, a) };
                let (larger, smaller) = match node.op {
                    Op::Min(..) => (kept, other),
                    _ => (other, kept),
                };
                let guard = match graph.constants.negated(smaller) {
                    Some(Id::ZERO) => larger,
                    Some(negated) => graph.push(Op::Fma(Fma::sum(larger, negated)), node.origin),
                    None => graph.push(Op::Fma(Fma::difference(larger, smaller)), node.origin),
                };
                graph.push(Op::select(other, kept, guard), node.origin)
            }
            Op::Abs(x) if matches!(old.nodes[index].op, Op::Abs(x) if dies(x, index)) => {
                let negative = push(negative_abs(x));
                push(Op::Fma(Fma::negation(negative)))
            }
            Op::Abs(x) => {
                let negated = push(Op::Fma(Fma::negation(x)));
                push(Op::select(x, negated, x))
            }
            op => push(op),
        }
    })
}

/// `-|x|`, which takes one instruction if it may overwrite `x`.
pub(crate) fn negative_abs(x: Id) -> Op {
    Op::Fmag {
        value: Fma::negation(x),
        fallback: x,
        guard: x,
    }
}

/// For each minimum and maximum, whether its first operand is the one to overwrite.
fn choose_kept(graph: &Graph, last_reads: &[u32], dies: impl Fn(Id, usize) -> bool) -> Vec<bool> {
    let homes = possible_homes(graph, last_reads, &dies);
    let mut wanted = vec![0; graph.nodes.len()];
    for (register, output) in graph.outputs.iter().enumerate() {
        output
            .node()
            .inspect(|&node| wanted[node] |= only(register));
    }
    let mut keeps_first = vec![true; graph.nodes.len()];
    for (index, node) in graph.operations().rev() {
        let kept = match node.op {
            Op::Min(a, b) | Op::Max(a, b) => {
                let merit = |id: Id| match dies(id, index) {
                    true if homes[id.index()] & wanted[index] != 0 => 4,
                    // `max(x, 0)` is a single instruction into a register that is still zero.
                    false if id == Id::ZERO && matches!(node.op, Op::Max(..)) => 3,
                    true => 2,
                    false => u8::from(id.is_constant() && id != Id::ZERO),
                };
                keeps_first[index] = merit(a) >= merit(b);
                Some(if keeps_first[index] { a } else { b })
            }
            op => op.fallback(),
        };
        if let Some(kept) = kept.filter(|&kept| dies(kept, index)) {
            wanted[kept.index()] = wanted[index];
        }
    }
    keeps_first
}

/// For each node, the registers in which it could end up without a copy.
fn possible_homes(
    graph: &Graph,
    last_reads: &[u32],
    dies: impl Fn(Id, usize) -> bool,
) -> Vec<Registers> {
    let mut homes = Vec::with_capacity(graph.nodes.len());
    homes.extend((0..graph.inputs()).map(only));
    let read_inputs = (0..graph.inputs()).filter(|&input| last_reads[input] > 0);
    let mut occupied = read_inputs.fold(0, |set, input| set | only(input));
    for (index, node) in graph.operations() {
        node.op.for_each_read(|read| {
            if read < graph.inputs() && dies(Id::of_node(read), index) {
                occupied &= !only(read);
            }
        });
        let inherited = |id: Id| dies(id, index).then(|| homes[id.index()]);
        let inherited = match node.op {
            Op::Min(a, b) | Op::Max(a, b) => inherited(a)
                .into_iter()
                .chain(inherited(b))
                .reduce(|a, b| a | b),
            op => op.fallback().and_then(inherited),
        };
        homes.push(inherited.unwrap_or(!occupied));
    }
    homes
}
