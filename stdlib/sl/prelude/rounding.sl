// Whole numbers and remainders.
//
// Adding a large number pushes the fraction out of a float, and subtracting it again leaves a whole
// number. For arguments of any size that number follows the argument (2^24 - x), so that large
// ones cancel exactly and need no test.

/// Up to this size, a fixed `_ROUNDER` works: 2^22.
const _SMALL = 4194304;

/// The nearest whole number. Ties go to the even one.
///
/// Error: none.
///
/// Edges: an infinity gives NaN.
@routine(monotone = rising, shape = steps, native = round)
fn round(x: f32) -> f32 {
    let (low, high, _least) = range_of(x);
    let first = _round_any(low);
    let last = _round_any(high);
    if first - last > -1 {
        return first;
    }
    return _within(_extent(x) <= _SMALL ? _round_small(x) : _round_any(x), first, last);
}

@precise
fn _round_small(x: f32) -> f32 {
    return (x + _ROUNDER) - _ROUNDER;
}

@precise
fn _round_any(x: f32) -> f32 {
    let shift = fmag(x, -1, 16777216, 16777215 - x, x);
    return (x + shift) - shift;
}

/// The largest whole number that is not above `x`.
///
/// Error: none.
///
/// Edges: -inf gives NaN.
@routine(monotone = rising, shape = steps, native = floor)
fn floor(x: f32) -> f32 {
    let (low, high, _least) = range_of(x);
    let first = _floor_any(low);
    let last = _floor_any(high);
    if first - last > -1 {
        return first;
    }
    if _extent(x) <= _SMALL {
        return assume(_step_down(_round_small(x), x), first, last);
    }
    return _within(low >= 0 && high <= _LARGEST ? _floor_positive(x) : _floor_any(x), first, last);
}

/// The whole number `near`, less one if it is above `x`.
@precise
fn _step_down(near: f32, x: f32) -> f32 {
    return fmag(near, 1, -1, near, near - x);
}

/// The parity of `shift` settles the tie that each whole number makes.
@precise
fn _floor_positive(x: f32) -> f32 {
    let shift = x - 16777216;
    return ((x - 0.49999997) - shift) + shift;
}

@precise
fn _floor_any(x: f32) -> f32 {
    let shift = fma(x, -0.99999994, 16777215);
    return select(_step_down((shift + x) - shift, x), x, shift);
}

/// The smallest whole number that is not below `x`.
///
/// Error: none.
///
/// Edges: +inf gives NaN.
@routine(monotone = rising, shape = steps, native = ceil)
fn ceil(x: f32) -> f32 {
    let (low, high, _least) = range_of(x);
    let first = _ceil_any(low);
    let last = _ceil_any(high);
    if first - last > -1 {
        return first;
    }
    return _within(_extent(x) <= _SMALL ? _step_up(_round_small(x), x) : _ceil_any(x), first, last);
}

/// The whole number `near`, plus one if it is below `x`.
@precise
fn _step_up(near: f32, x: f32) -> f32 {
    return fmag(near, 1, 1, near, x - near);
}

@precise
fn _ceil_any(x: f32) -> f32 {
    let shift = fma(x, 0.99999994, 16777215);
    return select(_step_up(shift + (x - shift), x), x, shift);
}

/// `x` without its fraction.
///
/// Error: none.
///
/// Edges: an infinity gives NaN.
@routine(monotone = rising, shape = steps, native = trunc)
fn trunc(x: f32) -> f32 {
    let (low, high, _least) = range_of(x);
    if low >= 0 {
        return floor(x);
    }
    return _within(_trunc_any(x), _trunc_any(low), _trunc_any(high));
}

/// `_floor_positive`, mirrored for negative arguments.
@precise
fn _trunc_any(x: f32) -> f32 {
    let inward = fmag(1, -1, 0, 1, x);
    let shift = fma(inward, 16777216, x);
    return (fma(inward, 0.49999997, x) - shift) + shift;
}

/// `x - floor(x)`, in [0, 1].
///
/// Error: none.
///
/// Edges: the difference is rounded, so `fract(-1e-10)` is 1.
@routine(shape = teeth, native = fract, derivative = _fract_slope)
@precise
fn fract(x: f32) -> f32 {
    let (low, high, _least) = range_of(x);
    if _extent(x) <= _SMALL || (low >= 0 && high <= _LARGEST) {
        return assume(x - floor(x), 0, 1);
    }
    let shift = fma(x, -0.99999994, 16777215);
    let overshoot = fmag(x, -1, (shift + x) - shift, 0, shift);
    let rest = -overshoot;
    return assume(fmag(rest, 1, 1, rest, overshoot), 0, 1);
}

/// The fraction and the whole part of `x`, both with its sign.
///
/// Error: none.
@precise
fn modf(x: f32) -> (f32, f32) {
    let whole = trunc(x);
    return (_signed_within(x - whole, x, 1), whole);
}

/// The fraction and the whole part of each component.
fn modf(v: f32x2) -> (f32x2, f32x2) {
    return (v - trunc(v), trunc(v));
}

/// The fraction and the whole part of each component.
fn modf(v: f32x3) -> (f32x3, f32x3) {
    return (v - trunc(v), trunc(v));
}

/// The fraction and the whole part of each component.
fn modf(v: f32x4) -> (f32x4, f32x4) {
    return (v - trunc(v), trunc(v));
}

/// The remainder of `a / b` with the sign of `b`: `a - b * floor(a / b)`. It repeats a pattern.
///
/// Domain: quotients below 2^44 in size, or 2^21 in fast math. Beyond that, the result is off by
/// a multiple of `b`.
///
/// Error: correctly rounded.
///
/// Edges: `b = 0` gives NaN.
@routine(shape = teeth, native = mod, domain = _has_divisor, derivative = _remainder_slopes)
@precise
fn mod(a: f32, b: f32) -> f32 {
    // The nearest multiple leaves an exact remainder, even if the quotient is a little off.
    let quotient = a / b;
    var rest = fma(round(quotient), -b, a);
    let is_large = _extent(quotient) > 2097152 && !_is_power_of_two(b);
    if is_large && !_is_hurried(quotient) {
        // A large quotient lacks its last digits, so the remainder still holds multiples of `b`.
        let (inverse, _is_finite) = _inverse(b);
        rest = fma(_ROUNDER - fma(rest, inverse, _ROUNDER), b, rest);
    }
    let result = fmag(rest, 1, b, rest, select(-rest, rest, b));
    return is_large ? result : _signed_within(result, b, _extent(b));
}

/// The remainder of `a / b` with the sign of `a`. This is the `%` operator.
///
/// Domain: as for `mod`.
///
/// Error: none.
///
/// Edges: `b = 0` gives NaN.
@routine(shape = teeth, domain = _has_divisor, derivative = _remainder_slopes)
fn rem(a: f32, b: f32) -> f32 {
    let (low, _high, _least) = range_of(a);
    if low >= 0 {
        return mod(a, abs(b));
    }
    let negated = -a;
    // With the guard at hand, `abs` is one instruction.
    let size = mod(assume(fmag(negated, 2, a, a, negated), 0, _extent(a)), abs(b));
    return fmag(size, -1, 0, size, negated);
}

/// Whether `x` is a constant power of two, of either sign.
fn _is_power_of_two(x: f32) -> bool {
    let (low, high, _least) = range_of(x);
    return low == high && abs(low) < 1e30 && _snap(low) == low;
}

/// The nearest value that a 16-bit float can hold. Ties go to the even one.
///
/// Error: none.
///
/// Edges: sizes from 65520 up give an infinity.
@routine(monotone = rising, shape = steps)
@precise
fn quantizeToF16(x: f32) -> f32 {
    // From compiler/superopt/sequences/quantize_to_f16.fasm. A 16-bit float has 13 bits fewer, and
    // its spacing stops shrinking at 2^-14. The guard fails where `binade` overflows.
    let size = select(x, -x, x);
    let shortfall = 6.1035156e-5 - size;
    let raised = fmag(shortfall, 1, 6.1035156e-5, size, shortfall);
    let binade = fma(raised, 8388608, raised * -8388607.5);
    let rounded = fmag(binade, -12288, fma(binade, 12288, x), x, binade);
    if _extent(x) < 65520 {
        return rounded;
    }
    // Times 2^112, exactly the values beyond the largest 16-bit float overflow.
    return (rounded * 5.192297e33) * 1.92593e-34;
}
