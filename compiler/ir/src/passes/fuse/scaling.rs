//! Merges a scaling by a power of two with its neighbour, where that cannot change the result.
//!
//! Such a scaling is exact unless it overflows or underflows. Each rule says why that is either
//! impossible or without effect.

use crate::op::{Fma, Id, is_power_of_two};
use crate::passes::rules::Rewriter;

/// One operation for `outer` and its operand `a`, which nothing else reads.
pub(super) fn merge(r: &mut Rewriter, outer: Fma) -> Option<Fma> {
    let inner = r.lone(outer.a)?.as_fma()?;
    let [inner_b, inner_c, outer_b, outer_c] = [inner.b, inner.c, outer.b, outer.c]
        .map(|id| r.number(id).filter(|k| (1e-9..1e9).contains(&k.abs())));
    let (first, second) = (inner_b?, outer_b?);
    let cannot_overflow = first.abs() <= 1.0 || r.is_finite(outer.a);
    // What overflowed stays infinite under a factor of at least 1 and a moderate addend.
    let has_small_addend = outer.c == Id::ZERO || outer_c.is_some();
    let overflow_agrees = cannot_overflow || second.abs() >= 1.0 && has_small_addend;

    let c = if inner.c == Id::ZERO && is_power_of_two(first) {
        // A moderate addend swallows whatever is lost among the subnormals.
        let underflow_agrees = first.abs() >= 1.0 || outer_c.is_some();
        underflow_agrees.then_some(outer.c)?
    } else if outer.c == Id::ZERO && is_power_of_two(second) {
        // Beside a moderate addend, the inner result is zero or far from subnormal.
        r.constant(inner_c? * second)
    } else {
        return None;
    };
    overflow_agrees.then(|| Fma::new(inner.a, r.constant(first * second), c))
}
