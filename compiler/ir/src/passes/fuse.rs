//! Fusion that keeps values.
//!
//! Expects canonical operand order and no loose marks. A negation moves into a slot of its reader
//! or of its operand, or travels outward until it finds one; an absolute value becomes a guarded
//! instruction and such a negation; a select absorbs the operation that it selects, or the one that
//! reads it; and a power of two joins a neighbour's constants. Keeps every value, since rounding is
//! symmetric.

mod extrema;
mod scaling;
mod selects;
mod signs;

use super::order::canonical_fma;
use super::rules::{self, Guarded, Rewriter};
use crate::graph::Graph;
use crate::op::{Fma, Id, Op};

pub(crate) fn run(graph: &Graph) -> Graph {
    rules::rewrite(graph, |r, node| match (node.op, Guarded::of(node.op)) {
        (Op::Fma(fma), _) => arithmetic(r, fma),
        (_, Some(it)) => guarded(r, it),
        (op, None) => {
            (r.first(&[extrema::abs_in_place, extrema::mirror], op)).unwrap_or_else(|| r.push(op))
        }
    })
}

fn arithmetic(r: &mut Rewriter, fma: Fma) -> Id {
    let fma = r.each(&[scaling::merge], fma);
    if let Some(value) = fma.negated() {
        return signs::negate(r, value);
    }
    let fma = signs::absorb(r, canonical_fma(fma));
    let negated = r.first(&[signs::lift_from_factor, signs::lift_from_addend], fma);
    let fma = negated.unwrap_or(fma);
    let split = r.first(&[selects::split_abs, selects::split_select], fma);
    let result = split.unwrap_or_else(|| r.push_fma(fma));
    negated.map_or(result, |_| signs::negate(r, result))
}

fn guarded(r: &mut Rewriter, guarded: Guarded) -> Id {
    let mut guarded = r.each(&[selects::absorb_arm, selects::skip_fallback], guarded);
    guarded.value = signs::absorb(r, canonical_fma(guarded.value));
    r.push(guarded.op())
}
