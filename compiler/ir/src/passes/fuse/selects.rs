//! Rules that let one instruction both compute and choose.

use crate::op::{Fma, Id, Op};
use crate::passes::fold;
use crate::passes::order::canonical_fma;
use crate::passes::rules::{Guarded, Rewriter};

/// `|x| * k + c` is `x > 0 ? x * k + c : x * -k + c`.
pub(super) fn split_abs(r: &mut Rewriter, Fma { a, b, c }: Fma) -> Option<Id> {
    let (x, c) = match (r.lone(a), r.lone(c)) {
        _ if a == c => return None,
        (Some(Op::Abs(x)), _) => (x, c),
        (_, Some(Op::Abs(x))) if b == Id::ONE => (x, a),
        _ => return None,
    };
    let opposite = r.graph.constants.negated(b)?;
    let fallback = r.push_fma(Fma::new(x, opposite, c));
    Some(r.push(Guarded::new(Fma::new(x, b, c), fallback, x).op()))
}

/// `f(g > 0 ? x : k)` is `g > 0 ? f(x) : f(k)`. That saves making the select if `x` is a constant
/// too, or if `f(k)` is a value that may be overwritten.
pub(super) fn split_select(r: &mut Rewriter, fma: Fma) -> Option<Id> {
    let operands = [fma.a, fma.b, fma.c];
    let (select, (then, otherwise, guard)) = operands.into_iter().find_map(|id| {
        let is_single = operands.iter().filter(|&&other| other == id).count() == 1;
        let arms = r.lone(id)?.as_select()?;
        (is_single && arms.1.is_constant()).then_some((id, arms))
    })?;
    let [value, fallback] = [then, otherwise].map(|arm| {
        let replaced = fma.map(|id| if id == select { arm } else { id });
        canonical_fma(fold::simplify_fma(r.graph, canonical_fma(replaced)))
    });
    let is_legal = |fma: Fma| !fma.a.is_constant() || fma.copied().is_some();
    let saves = fallback.copied().is_some_and(|kept| r.is_lone(kept))
        || then.is_constant() && otherwise != Id::ZERO;
    (saves && is_legal(value) && is_legal(fallback)).then(|| {
        let fallback = r.push_fma(fallback);
        r.push(Guarded::new(value, fallback, guard).op())
    })
}

/// `g > 0 ? x : y` computes `x` itself, also where `x` is under the same guard.
pub(super) fn absorb_arm(r: &mut Rewriter, outer: Guarded) -> Option<Guarded> {
    let then = (outer.value.copied()).filter(|&it| it != outer.guard && it != outer.fallback)?;
    let value = match r.op(then) {
        Op::Fma(value) if r.is_only_selected(then) => value,
        Op::Fmag { value, guard, .. } if guard == outer.guard && r.is_lone(then) => value,
        _ => return None,
    };
    Some(Guarded { value, ..outer })
}

/// `g > 0 ? x : (g > 0 ? y : z)` is `g > 0 ? x : z`.
pub(super) fn skip_fallback(r: &mut Rewriter, outer: Guarded) -> Option<Guarded> {
    let (inner, Fma { a, b, c }) = (Guarded::of(r.lone(outer.fallback)?)?, outer.value);
    let is_unread = inner.guard == outer.guard && ![a, b, c].contains(&outer.fallback);
    is_unread.then_some(Guarded::new(outer.value, inner.fallback, outer.guard))
}
