//! Rules that leave one division of two.

use super::Merger;
use super::powers::{EXPONENTIALS, argument};
use crate::op::{Call, Fma, Id, Op};
use crate::passes::rules::Guarded;
use crate::routine::Meaning::{Quotient, Root};

/// The dividend and the divisor, if the division is paid for here and products of them are safe.
fn fraction(m: &Merger, call: Call) -> Option<[Id; 2]> {
    let [dividend, divisor] = m
        .called(Op::Call(call), &[Quotient])?
        .arguments()
        .try_into()
        .ok()?;
    let is_cheap = m.common_divisors.contains(&divisor)
        || m.out.estimate(divisor).dependence.is_uniform()
        || m.called(m.out.graph.op(divisor), &[Root]).is_some();
    (!is_cheap && m.is_bounded(dividend) && m.is_moderate(divisor)).then_some([dividend, divisor])
}

fn take_fraction(m: &mut Merger, id: Id) -> Option<(Call, [Id; 2])> {
    let call = m.take(id, &[Quotient])?;
    Some((call, fraction(m, call)?))
}

/// `(a / b) / c` is `a / (b * c)`.
pub(super) fn of_quotient(m: &mut Merger, op: Op) -> Option<Id> {
    let [inner, c] = fraction(m, op.as_call()?)?;
    let (call, [a, b]) = take_fraction(m, inner)?;
    let divisor = m.times(b, c);
    m.call(call, &[a, divisor])
}

/// `a / (b / c)` is `(a * c) / b`.
pub(super) fn by_quotient(m: &mut Merger, op: Op) -> Option<Id> {
    let [a, inner] = fraction(m, op.as_call()?)?;
    let (call, [b, c]) = take_fraction(m, inner)?;
    let dividend = m.times(a, c);
    m.call(call, &[dividend, b])
}

/// `a / exp(b)` is `a * exp(-b)`.
pub(super) fn by_exponential(m: &mut Merger, op: Op) -> Option<Id> {
    let [a, divisor] = m.called(op, &[Quotient])?.arguments().try_into().ok()?;
    let exponential = m.take(divisor, EXPONENTIALS).filter(|_| a != divisor)?;
    let exponent = m.times(argument(exponential), Id::MINUS_ONE);
    let inverse = m.call(exponential, &[exponent])?;
    Some(m.times(a, inverse))
}

/// `(a / b) * (c / d)` is `(a * c) / (b * d)`.
pub(super) fn product(m: &mut Merger, calls: [Call; 2], _: f32) -> Option<Id> {
    let ([a, b], [c, d]) = (fraction(m, calls[0])?, fraction(m, calls[1])?);
    let parts = [m.times(a, c), m.times(b, d)];
    m.call(calls[0], &parts)
}

/// `a / b + c / d` is `(a * d + c * b) / (b * d)`.
pub(super) fn sum(m: &mut Merger, calls: [Call; 2], sign: f32) -> Option<Id> {
    let ([a, b], [c, d]) = (fraction(m, calls[0])?, fraction(m, calls[1])?);
    let (left, right) = (m.times(a, d), m.times(c, b));
    // The sum takes in one of the products.
    m.saving += 1;
    let parts = [m.plus(left, sign, right), m.times(b, d)];
    m.call(calls[0], &parts)
}

/// `sqrt(a / b)` is `a / sqrt(a * b)`, which `reciprocal` makes a product.
pub(super) fn under_root(m: &mut Merger, op: Op) -> Option<Id> {
    let root = m.called(op, &[Root])?;
    let (quotient, [a, b]) = take_fraction(m, argument(root))?;
    let product = (m.is_moderate_size(a) && m.is_moderate_size(b)).then(|| m.times(a, b))?;
    let divisor = m.call(root, &[product])?;
    let saving = m.saving;
    let result = m.call(quotient, &[a, divisor]);
    m.saving = saving - 1;
    result
}

/// A running minimum of quotients is kept as a fraction, and divided once. The same for a maximum.
pub(super) fn extremum(m: &mut Merger, op: Op) -> Option<Id> {
    let (Op::Min(left, right) | Op::Max(left, right)) = op else {
        return None;
    };
    let is_min = matches!(op, Op::Min(..));
    let is_quotient = |m: &Merger, id| {
        m.lone(id)
            .and_then(|op| m.called(op, &[Quotient]))
            .is_some()
    };
    let mut orders = [(left, right), (right, left)].into_iter();
    let (so_far, next) = orders.find(|it| is_quotient(m, it.1))?;
    // In `min(min(x, a / b), c / d)`, the `x` can wait.
    let (so_far, bystander) = match m.lone(so_far)? {
        Op::Min(..) if !is_min => return None,
        Op::Max(..) if is_min => return None,
        Op::Min(a, b) | Op::Max(a, b) if is_quotient(m, a) => (a, Some(b)),
        Op::Min(a, b) | Op::Max(a, b) => (b, Some(a)),
        _ => (so_far, None),
    };
    let ((call, [a, b]), (_, [c, d])) = (take_fraction(m, so_far)?, take_fraction(m, next)?);
    (m.is_moderate_size(b) && m.is_moderate_size(d)).then_some(())?;
    // One of the running pair is kept negated, so that `a * d - c * b` is two instructions.
    let sign = if is_min { 1.0 } else { -1.0 };
    let (up, down) = (m.number(sign), m.number(-sign));
    let (top, bottom) = (m.times(a, up), m.times(b, down));
    let cross = m.times(top, d);
    let guard = m.push(Op::Fma(Fma::new(c, bottom, cross)));
    let [dividend, divisor] = [(top, c, up), (bottom, d, down)].map(|(old, new, sign)| {
        let chosen = Guarded::new(Fma::product(new, sign), old, guard);
        let chosen = m.push(chosen.op());
        m.times(chosen, sign)
    });
    let quotient = m.call(call, &[dividend, divisor])?;
    m.saving += bystander.map_or(0, |_| op.length() as isize);
    Some(bystander.map_or(quotient, |x| {
        m.push(if is_min {
            Op::Min(x, quotient)
        } else {
            Op::Max(x, quotient)
        })
    }))
}
