//! Rules that move a negation out of `abs`, `min` and `max`.

use super::signs::{self, lone_negation_of, negate};
use crate::op::{Fma, Id, Op};
use crate::passes::order::canonical_fma;
use crate::passes::orient::negative_abs;
use crate::passes::rules::{Guarded, Rewriter};

/// `|x|` is the negation of `x > 0 ? -x : x`, which overwrites `x`.
pub(super) fn abs_in_place(r: &mut Rewriter, op: Op) -> Option<Id> {
    let Op::Abs(x) = op else {
        return None;
    };
    let negative = r.is_lone(x).then(|| r.push(negative_abs(x)))?;
    Some(negate(r, negative))
}

/// A minimum or maximum of `-negated` and `other`.
#[derive(Clone, Copy)]
struct Extremum {
    is_min: bool,
    negated: Id,
    other: Id,
}

/// Tries the rules below on each operand that is a negation.
pub(super) fn mirror(r: &mut Rewriter, op: Op) -> Option<Id> {
    let (Op::Min(a, b) | Op::Max(a, b)) = op else {
        return None;
    };
    [(a, b), (b, a)].into_iter().find_map(|(negation, other)| {
        let extremum = Extremum {
            is_min: matches!(op, Op::Min(..)),
            negated: lone_negation_of(r, negation)?,
            other,
        };
        match lone_negation_of(r, other).or_else(|| r.graph.constants.negated(other)) {
            Some(other) => negate_both(r, Extremum { other, ..extremum }),
            None => compare_by_sum(r, extremum),
        }
    })
}

/// `min(-a, -b)` is `-max(a, b)`. Here `other` is `b`.
fn negate_both(r: &mut Rewriter, it: Extremum) -> Option<Id> {
    let dual = if it.is_min { Op::Max } else { Op::Min };
    let overwrites = r.is_lone(it.negated) || r.is_lone(it.other);
    let mirrored = overwrites.then(|| r.push(dual(it.negated, it.other)))?;
    Some(negate(r, mirrored))
}

/// `min(a, -b)` is `a + b > 0 ? -b : a`, and `max(-a, b)` is its negation.
fn compare_by_sum(r: &mut Rewriter, it: Extremum) -> Option<Id> {
    let (a, b) = match it.is_min {
        true => (it.other, it.negated),
        false => (it.negated, it.other),
    };
    let sum = (r.is_lone(a)).then(|| signs::absorb(r, canonical_fma(Fma::sum(a, b))))?;
    let guard = r.push_fma(sum);
    let least = super::guarded(r, Guarded::new(Fma::negation(b), a, guard));
    Some(if it.is_min { least } else { negate(r, least) })
}
