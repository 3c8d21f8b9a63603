// Exponentials and powers.
//
// 2^x is 2^f * S * S, where S = 2^k, k = round(x / 2) and f = x - 2k is in [-1, 1]. A few nested
// squares of k land near S, and `_snap` makes that exact. Every polynomial is a minimax fit of the
// relative error.

const _LN_2 = 0.6931472;
const _LOG2_E = 1.442695;

/// 2 to the power `x`.
///
/// Domain: [-126, 128).
///
/// Error: 1.5 ULP in strict math, which is exact at whole numbers; 3 + 2|x| ULP in fast math.
///
/// Edges: +inf above the domain, less than 2^-126 below it, and 0 for -inf and NaN.
@routine(
    meaning = binary_exponential,
    monotone = rising,
    native = exp2,
    derivative = _exp2_slope,
    error = _exponential_error,
)
fn exp2(x: f32) -> f32 {
    return _exp2_of_product(x, 1);
}

/// e to the power `x`.
///
/// Domain: [-87.33, 88.72].
///
/// Error: 1.7 ULP in strict math; 3 + 2|x| ULP in fast math.
///
/// Edges: `exp(0)` is 1. Otherwise as for `exp2`.
@routine(
    meaning = exponential,
    monotone = rising,
    native = exp,
    derivative = _exp_slope,
    error = _exponential_error,
)
fn exp(x: f32) -> f32 {
    if !_is_hurried(x) {
        return _scaled_exp(x, 0);
    }
    let (low, high, _least) = range_of(x * _LOG2_E);
    let (shift, near, unit) = _reduce_exponent(x, _LOG2_E, low, high);
    let f = fma(shift, _LN_2, x);
    // e^(f/2) on [-ln 2, ln 2], within 5e-9.
    var p = fma(f, 2.1816068e-5 * unit, 2.6168962e-4 * unit);
    p = fma(p, f, 0.0026041232 * unit);
    p = fma(p, f, 0.020833045 * unit);
    p = fma(p, f, 0.12500003 * unit);
    p = fma(p, f, 0.5 * unit);
    return _bound_power(_square_scaled(fma(p, f, unit), near), low, high);
}

/// `exp(x) * 2^octaves`, for a constant whole `octaves`. It overflows only if the product does.
fn _scaled_exp(x: f32, octaves: f32) -> f32 {
    let (low, high, _least) = range_of(x * _LOG2_E);
    let (shift, near, root_unit) = _reduce_exponent(x, _LOG2_E, low, high);
    let unit = root_unit * root_unit * _two_to(octaves);
    // The second term is what `_LN_2` lacks.
    let f = fma(shift, -1.9046542e-9, fma(shift, _LN_2, x));
    // e^f on [-ln 2, ln 2], within 1.5e-8.
    var p = fma(f, 1.9611805e-4 * unit, 0.0014104294 * unit);
    p = fma(p, f, 0.008336099 * unit);
    p = fma(p, f, 0.041661277 * unit);
    p = fma(p, f, 0.16666615 * unit);
    p = fma(p, f, 0.50000036 * unit);
    p = fma(p, f, unit);
    return _bound_power(_scale_twice(fma(p, f, unit), near), low + octaves, high + octaves);
}

/// `exp2(a * b)`, without rounding the product.
fn _exp2_of_product(a: f32, b: f32) -> f32 {
    let (lowest, high, _least) = range_of(a * b);
    // An infinite `a` times a zero `b` gives 0, as -inf does.
    let low = high > _LARGEST && !_is_constant(b) ? -_INFINITY : lowest;
    let (shift, near, root_unit) = _reduce_exponent(a, b, low, high);
    let f = fma(a, b, shift);
    if is_fast() && low < high {
        // 2^(f/2) on [-1, 1], within 1e-7.
        var p = fma(f, 4.182174e-5 * root_unit, 6.0446316e-4 * root_unit);
        p = fma(p, f, 0.006937979 * root_unit);
        p = fma(p, f, 0.06005563 * root_unit);
        p = fma(p, f, 0.34657356 * root_unit);
        return _bound_power(_square_scaled(fma(p, f, root_unit), near), low, high);
    }
    return _bound_power(_scale_twice(_exp2_small(f, root_unit * root_unit), near), low, high);
}

/// `unit * 2^f` on [-1, 1], within 1.4e-8, and exact at -1, 0 and 1.
fn _exp2_small(f: f32, unit: f32) -> f32 {
    var p = fma(f, 1.5054504e-5 * unit, 1.566485e-4 * unit);
    p = fma(p, f, 0.0013339507 * unit);
    p = fma(p, f, 0.009616592 * unit);
    p = fma(p, f, 0.055503774 * unit);
    p = fma(p, f, 0.24022676 * unit);
    p = fma(p, f, 0.69314724 * unit);
    return fma(p, f, unit);
}

/// For an exponent `a * b` in [`low`, `high`]: -2k, and a value and a constant whose product is
/// near 2^k.
///
/// The nested squares are least-squares fits that stay in [0.75, 1.5) * 2^k for every k that they
/// serve: 7, 16 or 49 values up to `last`, or all of them.
fn _reduce_exponent(a: f32, b: f32, low: f32, high: f32) -> (f32, f32, f32) {
    if low >= -1 && high <= 1 {
        return (0, 1, 1);
    }
    let shift = _even_shift(a, b);
    let last = _round_small(fma(high, 0.5, 0.001));
    let count = last - _round_small(fma(low, 0.5, -0.001)) + 1;
    if low < -100 || high > 100 || count > 49 {
        return (shift, _near_power(shift), 1);
    }
    let unit = _snap(_near_power(-2 * last));
    if count <= 7 {
        let v = fma(shift, -0.077847985, fma(last, -0.15569597, 0.8716139));
        return (shift, fma(v, v, 0.017432509), unit);
    }
    if count <= 16 {
        var v = fma(shift, -0.031713013, fma(last, -0.063426025, 0.94832116));
        v = fma(v, v, 0.035901506);
        v = fma(v, v, 0.021063073);
        return (shift, fma(v, v, -4.57778e-4), unit);
    }
    var v = fma(shift, -0.01007456, fma(last, -0.020149121, 0.9671845));
    v = fma(v, v, 0.0044078417);
    v = fma(v, v, 0.09060544);
    v = fma(v, v, -0.0058778804);
    v = fma(v, v, -5.1549223e-6);
    return (shift, fma(v, v, -8.373686e-14), unit);
}

/// The even number nearest to `-a * b`.
@precise
fn _even_shift(a: f32, b: f32) -> f32 {
    return 2 * _ROUNDER - fma(a, b, 2 * _ROUNDER);
}

/// A value that snaps to 2^k for k = `-shift / 2` in [-63, 64]. It grows above that and fades to 0
/// below.
fn _near_power(shift: f32) -> f32 {
    let start = fma(shift, -0.0046450007, 0.6400824);
    var v = fma(start, start, 0.26888698);
    v = fma(v, v, 0.8719782);
    v = fma(v, v, -0.7764872);
    v = fma(v, v, -0.008303736);
    v = fma(v, v, -1.41507835e-5);
    v = fmag(v, v, 0, 0, start);
    return fma(v, v, 0);
}

/// `p * S * S`, where `near` snaps to S. If it is 0 or infinite, it is the result.
fn _scale_twice(p: f32, near: f32) -> f32 {
    // `_snap` with its signs turned, so that it overflows to +inf.
    let power = fma(near, -8388608, fma(near, 8388609, 0));
    return fmag(fma(p, power, 0), power, 0, near, power);
}

/// The square of `p * S`, likewise.
fn _square_scaled(p: f32, near: f32) -> f32 {
    let power = _snap(near);
    let root = fmag(p, power, 0, near, power);
    return root * root;
}

/// 2^x, exact at whole numbers, without a look at the range. Planning uses it on constants.
fn _exp2_any(x: f32) -> f32 {
    let shift = _even_shift(x, 1);
    return _scale_twice(_exp2_small(x + shift, 1), _near_power(shift));
}

/// `y`, known to be 2 to a power in [`low`, `high`]. The margin covers the rounding of the
/// exponents.
fn _bound_power(y: f32, low: f32, high: f32) -> f32 {
    let first = low > -125 ? _exp2_any(low) * 0.9999 : 0;
    return _within(y, first, high < 128 ? _exp2_any(__max(high, -125)) * 1.0001 : _INFINITY);
}

/// `x` to the power `y`.
///
/// A constant `y` that is whole and at most 256 in size multiplies instead, so that `x` may be
/// negative. A constant 0.5, 1.5 and so on up to 15.5 takes a square root. In fast math, 1/3, 2/3
/// and 4/3 take a cube root, unless the range of `x` is narrow.
///
/// Domain: `x = 0` or normal `x > 0`, with a normal result.
///
/// Error: that of `exp2(y * log2(x))`, which grows with the size of the product: 20 ULP for `x` in
/// [0.25, 4] and `y` in [-8, 8].
///
/// Edges: `pow(x, 0)` is 1 for finite `x >= 0`. `pow(0, y)` is 0 for `y` from 1e-36 up, and +inf
/// from -1e-36 down. A negative `x` counts as 0. In fast math the constant -0.5 gives
/// `1 / sqrt(x)`, which is finite at 0.
@routine(
    meaning = power,
    native = pow,
    domain = _has_power,
    derivative = _pow_slopes,
    error = _power_error,
    cheaper = _cheaper_pow,
)
fn pow(x: f32, y: f32) -> f32 {
    let (low, high, _least) = range_of(y);
    if low == high && abs(low) <= 256 && _round_small(low) == low {
        return low < 0 ? 1 / _whole_power(x, -low) : _whole_power(x, low);
    }
    if low == high && abs(low) < 16 && _round_small(2 * low) == 2 * low {
        let base = max(x, 0);
        if low > 0 {
            return _whole_power(base, low - 0.5) * sqrt(base);
        }
        if low == -0.5 && is_fast() {
            return _over_root(1, sqrt(base), base);
        }
    }
    if _is_hurried(x) {
        let (first, last, _least_x) = range_of(x);
        let is_thirds = low == high && (low == 0.33333334 || low == 0.6666667 || low == 1.3333334);
        if is_thirds && last > 16 * first {
            return _whole_power(cbrt(max(x, 0)), _round_small(3 * low));
        }
        // The usual logarithm of 0 is about -129, which is low enough only for large exponents.
        return _exp2_of_product(_log2(x, low < 1.1 && high > -1 ? 1 : 0), y);
    }
    // An infinite logarithm would make `pow(0, 0)` NaN, but a tiny exponent needs one.
    return _exp2_of_product(_log2(x, low > 1e-36 || high <= 0 ? 0 : y), y);
}

/// `x` to a constant whole power below 1,024, by squaring.
fn _whole_power(x: f32, exponent: f32) -> f32 {
    var result = 1;
    var square = x;
    var rest = exponent;
    for _bit in 0..10 {
        let half = _round_small(fma(rest, 0.5, -0.25));
        if rest > 2 * half {
            result *= square;
        }
        if half == 0 {
            break;
        }
        square *= square;
        rest = half;
    }
    return result;
}

/// `x * 2^exponent`, for a whole `exponent`.
///
/// Domain: `exponent` in [-126, 128].
///
/// Error: none, if the result is normal.
@routine(derivative = _ldexp_slopes)
@precise
fn ldexp(x: f32, exponent: f32) -> f32 {
    let (low, high, _least) = range_of(exponent);
    if low == high && abs(low) <= 126 {
        return x * _exp2_any(low);
    }
    // The rest is 0 or has the sign of the exponent, so no step overshoots the result.
    let shift = -2 * trunc(exponent * 0.5);
    let rest = exponent + shift;
    let power = _snap(_near_power(shift));
    return ((x * fma(fma(rest, 0.25, 0.75), rest, 1)) * power) * power;
}
