//! Rules for roots, exponentials and logarithms.

use super::Merger;
use crate::op::{Call, Fma, Id, Op};
use crate::routine::Meaning::{
    self, BinaryExponential, BinaryLogarithm, Exponential, InverseRoot, Logarithm, Power, Root,
};

pub(super) const EXPONENTIALS: &[Meaning] = &[Exponential, BinaryExponential];
const LOGARITHMS: &[Meaning] = &[Logarithm, BinaryLogarithm];

/// Every exponential is a normal number for arguments up to this size.
const LARGEST_EXPONENT: f32 = 80.0;

pub(super) fn argument(call: Call) -> Id {
    call.arguments()[0]
}

/// The routine that undoes this one.
fn inverse(m: &Merger, call: Call) -> Option<Meaning> {
    Some(match m.meaning(call)? {
        Exponential => Logarithm,
        Logarithm => Exponential,
        BinaryExponential => BinaryLogarithm,
        BinaryLogarithm => BinaryExponential,
        _ => return None,
    })
}

/// `sqrt(a) * sqrt(a)` is `a`.
pub(super) fn square_of_root(m: &mut Merger, op: Op) -> Option<Id> {
    let Fma { a, c, .. } = op.as_fma().filter(|fma| fma.a == fma.b)?;
    let square = argument(m.take(a, &[Root])?);
    (m.range(square).low >= 0.0).then(|| m.plus(c, 1.0, square))
}

/// `k * sqrt(a) * sqrt(a)` is `k * a`.
pub(super) fn scaled_square_of_root(m: &mut Merger, op: Op) -> Option<Id> {
    let Fma { a, b, c } = op.as_fma()?;
    [(a, b), (b, a)].into_iter().find_map(|(product, root)| {
        let product = m.lone(product)?.as_fma().filter(|it| it.c == Id::ZERO)?;
        let mut orders = [(product.a, product.b), (product.b, product.a)].into_iter();
        let (scale, _) = orders.find(|it| it.1 == root)?;
        let node = m.out.graph.nodes[root.node()?];
        let square = argument(m.called(node.op, &[Root]).filter(|_| node.loose)?);
        (m.range(square).low >= 0.0).then(|| {
            m.saving += 1;
            m.push(Op::Fma(Fma::new(square, scale, c)))
        })
    })
}

/// `pow(sqrt(a), k)` is `pow(a, k / 2)`, but for the inverse root, which is finite at 0.
pub(super) fn power_of_root(m: &mut Merger, op: Op) -> Option<Id> {
    let power = m.called(op, &[Power])?;
    let exponent = m.out.graph.constant(power.arguments()[1])?;
    let square = argument(m.take(argument(power), &[Root])?);
    (m.range(square).low >= 0.0 && exponent != -1.0).then_some(())?;
    let half = m.number(exponent / 2.0);
    m.call(power, &[square, half])
}

/// `exp(a) * exp(b)` is `exp(a + b)`.
pub(super) fn product_of_exponentials(m: &mut Merger, calls: [Call; 2], _: f32) -> Option<Id> {
    m.called(Op::Call(calls[0]), EXPONENTIALS)?;
    let sum = m.plus(argument(calls[0]), 1.0, argument(calls[1]));
    m.call(calls[0], &[sum])
}

/// `sqrt(a) * sqrt(b)` is `sqrt(a * b)`, and the same for `rsqrt`.
pub(super) fn product_of_roots(m: &mut Merger, calls: [Call; 2], _: f32) -> Option<Id> {
    m.called(Op::Call(calls[0]), &[Root, InverseRoot])?;
    let [a, b] = calls.map(argument);
    // A product that underflows has a root below 1e-19, which counts as none.
    let is_safe = |id| match m.meaning(calls[0]) {
        Some(Root) => m.is_bounded(id) && m.range(id).low >= 0.0,
        _ => m.is_moderate_size(id),
    };
    let product = (is_safe(a) && is_safe(b)).then(|| m.times(a, b))?;
    m.call(calls[0], &[product])
}

/// `log(a) + log(b)` is `log(a * b)`.
pub(super) fn sum_of_logarithms(m: &mut Merger, calls: [Call; 2], sign: f32) -> Option<Id> {
    m.called(Op::Call(calls[0]), LOGARITHMS)?;
    let [a, b] = calls.map(argument);
    let applies = sign > 0.0 && m.is_moderate_size(a) && m.is_moderate_size(b);
    let product = applies.then(|| m.times(a, b))?;
    m.call(calls[0], &[product])
}

/// `log(sqrt(a))` is `log(a) / 2`.
pub(super) fn logarithm_of_root(m: &mut Merger, op: Op) -> Option<Id> {
    let logarithm = m.called(op, LOGARITHMS)?;
    let square = argument(m.take(argument(logarithm), &[Root])?);
    let (whole, half) = (m.call(logarithm, &[square])?, m.number(0.5));
    Some(m.times(whole, half))
}

/// `log(exp(a) + exp(b))` is `max(a, b) + log(1 + exp(-|a - b|))`.
pub(super) fn logarithm_of_exponentials(m: &mut Merger, op: Op) -> Option<Id> {
    let logarithm = m.called(op, LOGARITHMS)?;
    let sum =
        (m.lone(argument(logarithm))?.as_fma()).filter(|it| it.b == Id::ONE && it.a != it.c)?;
    let base = [inverse(m, logarithm)?];
    let calls = [m.take(sum.a, &base)?, m.take(sum.c, &base)?];
    let [a, b] = calls.map(argument);
    // Two infinities have no difference.
    (m.is_bounded(a) || m.is_bounded(b)).then_some(())?;
    let gap = m.plus(a, -1.0, b);
    let size = m.push(Op::Abs(gap));
    let exponent = m.times(size, Id::MINUS_ONE);
    let share = m.call(calls[0], &[exponent])?;
    let total = m.plus(Id::ONE, 1.0, share);
    let (excess, larger) = (m.call(logarithm, &[total])?, m.push(Op::Max(a, b)));
    Some(m.plus(larger, 1.0, excess))
}

/// `log(exp(a))` and `exp(log(a))` are `a`, inside the domains.
pub(super) fn inverses(m: &mut Merger, op: Op) -> Option<Id> {
    let outer = op.as_call()?;
    let inner = m.take(argument(outer), &[inverse(m, outer)?])?;
    let range = m.range(argument(inner));
    let is_inside = match m.called(op, LOGARITHMS) {
        Some(_) => range.high.max(-range.low) <= LARGEST_EXPONENT,
        None => m.is_moderate_size(argument(inner)),
    };
    is_inside.then_some(argument(inner))
}
