// What the routines share for reading and stating ranges.
//
// A routine asks `range_of` about its argument and picks the shortest sequence that is accurate
// there. All such planning is arithmetic on constants, so none of it reaches the program. Interval
// arithmetic cannot see through a sequence, so the routine then states the range of its result.

const _LARGEST = 3.4028235e38;
const _SMALLEST = 1.1754944e-38;
const _INFINITY = _LARGEST * 2;

/// Sums with this have no fraction bits left, for terms up to 2^22 in size: 1.5 * 2^23.
const _ROUNDER = 12582912;

/// The largest size that `x` can have.
fn _extent(x: f32) -> f32 {
    let (low, high, _least) = range_of(x);
    return select(high, -low, high + low);
}

/// Whether `x` is known at compile time.
fn _is_constant(x: f32) -> bool {
    let (low, high, _least) = range_of(x);
    return low == high;
}

/// Whether to prefer length to the last digit. A constant costs nothing either way.
fn _is_hurried(x: f32) -> bool {
    return is_fast() && !_is_constant(x);
}

/// `y`, known to lie in [`low`, `high`]. A bound that came out as NaN says nothing.
fn _within(y: f32, low: f32, high: f32) -> f32 {
    let first = select(low, -_INFINITY, _INFINITY - low);
    return assume(y, first, select(high, _INFINITY, _INFINITY + high));
}

/// `y`, known to lie in [`low`, `high`] but for a relative error of 2^-18.
fn _roughly_within(y: f32, low: f32, high: f32) -> f32 {
    let first = low * select(0.9999962, 1.0000038, low);
    return _within(y, first, high * select(1.0000038, 0.9999962, high));
}

/// `y`, which an odd function made of `x`, known to be at most `size` and to share the sign of `x`.
fn _signed_within(y: f32, x: f32, size: f32) -> f32 {
    let (low, high, _least) = range_of(x);
    return _within(y, select(-size, 0, -low), select(size, 0, high));
}

/// The 2^k for which `x` lies in [0.75, 1.5) * 2^k, for sizes up to 2^104.
///
/// The first product rounds where `x` has its leading bit, and the second removes all but that.
fn _snap(x: f32) -> f32 {
    return fma(x, 8388608, fma(x, -8388607, 0));
}

/// `sign` times the highest of up to three falling lines: a first guess at a convex curve.
///
/// The first line is `first.x + first.y * x`. Each further one serves a stretch `1 / ratio.y` times
/// as far out, where the curve is `ratio.x` times as high, and costs two instructions.
fn _envelope(x: f32, lines: f32, sign: f32, first: f32x2, ratio: f32x2) -> f32 {
    let next = f32x2(ratio.x, ratio.x * ratio.y);
    let second = first * next;
    let third = second * next;
    let last = select(third, select(second, first, lines - 1), lines - 2) * sign;
    var guess = fma(x, last.y, last.x);
    if lines > 2 {
        let excess = fma(x, second.y - third.y, second.x - third.x);
        guess = fmag(excess, sign, guess, guess, excess);
    }
    if lines > 1 {
        let excess = fma(x, first.y - second.y, first.x - second.x);
        guess = fmag(excess, sign, guess, guess, excess);
    }
    return guess;
}
