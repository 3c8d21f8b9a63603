// Logarithms.
//
// A ladder splits x into m * 2^e, at three instructions a step: test, scale and count. A minimax
// polynomial in f = m - 1 follows. Strict math keeps m in [0.707, 1.414), so that the relative
// error stays small on both sides of 1; fast math keeps it in [1, 2), which is shorter.

const _SQRT_HALF = 0.70710677;
const _LOG10_2 = 0.30103;

/// The logarithm of `x` to base 2.
///
/// Domain: normal `x > 0`.
///
/// Error: 2.5 ULP in strict math, which is exact at powers of two. Fast math is within 4.7e-7 in
/// [0.5, 2] and 3 ULP elsewhere.
///
/// Edges: +inf gives +inf. In strict math 0 and negative numbers give -inf; in fast math, -129 or
/// less.
@routine(
    meaning = binary_logarithm,
    monotone = rising,
    native = log2,
    domain = _is_positive,
    derivative = _log2_slope,
    error = _logarithm_error,
    cheaper = _cheaper_log2,
)
fn log2(x: f32) -> f32 {
    return _log2(x, _is_hurried(x) ? 0 : 1);
}

/// `log2(x)`. In strict math 0 gives -inf where the guard `falls_far` holds, and otherwise the
/// lowest finite number. In fast math it gives that number or about -129.
fn _log2(x: f32, falls_far: f32) -> f32 {
    let (low, high, _least) = range_of(x);
    if !_is_hurried(x) {
        let (f, e, is_positive) = _split_for_log(x, _SQRT_HALF);
        // log2(1 + f) / f on [-0.293, 0.414], with a relative error of 2.7e-8.
        var q = fma(f, 0.12583719, -0.20726967);
        q = fma(q, f, 0.21571551);
        q = fma(q, f, -0.23894483);
        q = fma(q, f, 0.28791624);
        q = fma(q, f, -0.36070368);
        q = fma(q, f, 0.48091063);
        q = fma(q, f, -0.72134733);
        q = fma(q, f, _LOG2_E);
        let at_zero = select(_negative_infinity(f), -_LARGEST, falls_far);
        return _bound_log(fmag(q, f, e, at_zero, is_positive), low, high, 1);
    }
    if low >= 1 && high <= 2 {
        return _bound_log(_log2_first_binade(x), low, high, 1);
    }
    let (f, e, is_positive) = _split_for_log(x, 1);
    // log2(1 + f) / f on [0, 1]; the product is within 5e-8.
    var q = fma(f, -0.009308998, 0.052058376);
    q = fma(q, f, -0.13752042);
    q = fma(q, f, 0.24186409);
    q = fma(q, f, -0.34730077);
    q = fma(q, f, 0.47868356);
    q = fma(q, f, -0.7211658);
    if falls_far > 0 && low <= 0 {
        // Without its last step `q` is negative at 0 too.
        q = fmag(q, f, 1.4426899, q, is_positive);
        return _bound_log(fmag(q, f, e, fma(f, _LARGEST, 0), q), low, high, 1);
    }
    q = fma(q, f, 1.4426899);
    // Only an infinite `f` makes `q` negative.
    return _bound_log(fmag(q, f, e, f, q), low, high, 1);
}

/// `log2` on [1, 2] within 2.9e-7, from compiler/superopt/sequences/log2_1_2.fasm.
fn _log2_first_binade(x: f32) -> f32 {
    let u = fma(fma(fma(x, 0.019942475, -0.21501094), x, 0.92005306), x, -0.9147815);
    var p = fma(u, u, 1.1324068);
    p = fma(p, u, -0.32485673);
    p = fma(p, u, 2.37155);
    return fma(p, u, 0.46980384);
}

/// The natural logarithm of `x`.
///
/// Domain: normal `x > 0`.
///
/// Error: 2.5 ULP in strict math. Fast math is within 4.7e-7 in [0.5, 2] and 3 ULP elsewhere.
///
/// Edges: `log(1)` is 0 and +inf gives +inf. In strict math 0 and negative numbers give -inf; in
/// fast math, -89 or less.
@routine(
    meaning = logarithm,
    monotone = rising,
    native = log,
    domain = _is_positive,
    derivative = _log_slope,
    error = _logarithm_error,
    cheaper = _cheaper_log,
)
@precise
fn log(x: f32) -> f32 {
    let (low, high, _least) = range_of(x);
    if !_is_hurried(x) {
        let (f, e, is_positive) = _split_for_log(x, _SQRT_HALF);
        let result = fmag(e, _LN_2, _log_near_one(f), _negative_infinity(f), is_positive);
        return _bound_log(result, low, high, _LN_2);
    }
    let (f, e, _is_positive) = _split_for_log(x, 1);
    // ln(1 + f) / f on [0, 1]; the product is within 4e-8.
    var q = fma(f, -0.006452504, 0.036084116);
    q = fma(q, f, -0.095321886);
    q = fma(q, f, 0.1676474);
    q = fma(q, f, -0.24073061);
    q = fma(q, f, 0.33179817);
    q = fma(q, f, -0.49987397);
    q = fma(q, f, 0.9999964);
    return _bound_log(fmag(e, _LN_2, q * f, f, high <= _LARGEST ? 1 : q), low, high, _LN_2);
}

/// ln(1 + f) on [-0.293, 0.414], with a relative error of 3e-8.
@precise
fn _log_near_one(f: f32) -> f32 {
    var q = fma(f, 0.08734842, -0.14307512);
    q = fma(q, f, 0.1491797);
    q = fma(q, f, -0.1657051);
    q = fma(q, f, 0.19962072);
    q = fma(q, f, -0.25001755);
    q = fma(q, f, 0.3333395);
    q = fma(q, f, -0.4999999);
    return fma(q * f, f, f);
}

/// The logarithm of `x` to base 10.
///
/// Domain: normal `x > 0`.
///
/// Error: 3 ULP in strict math, which is exact at powers of ten. Fast math is within 4.7e-7 in
/// [0.5, 2] and 3 ULP elsewhere.
///
/// Edges: +inf gives +inf. In strict math 0 and negative numbers give -inf; in fast math, -38 or
/// less.
@routine(
    monotone = rising,
    domain = _is_positive,
    derivative = _log10_slope,
    error = _logarithm_error,
)
fn log10(x: f32) -> f32 {
    if _is_hurried(x) {
        return log2(x) * _LOG10_2;
    }
    let (low, high, _least) = range_of(x);
    let (f, e, is_positive) = _split_for_log(x, _SQRT_HALF);
    // The second term is what `_LOG10_2` lacks.
    let small = fma(_log_near_one(f), 0.4342945, fma(e, -1.4320989e-8, 0));
    let result = fmag(e, _LOG10_2, small, _negative_infinity(f), is_positive);
    return _bound_log(result, low, high, _LOG10_2);
}

/// -inf in one instruction, given the `f <= -1` of an argument that is not positive. It is finite
/// for the others, or binding would warn of it.
fn _negative_infinity(f: f32) -> f32 {
    return fma(f, 2e38, -2e38);
}

/// `y`, known to be `scale * log2` of a value in [`low`, `high`].
fn _bound_log(y: f32, low: f32, high: f32, scale: f32) -> f32 {
    let first = low < 1e-37 ? -_INFINITY : low == 1 && !is_fast() ? 0 : _rough_log2(low) - 1e-4;
    let last = high == 1 && !is_fast() ? 0 : _rough_log2(__max(high, 1e-37)) + 0.0862;
    return _within(y, first * scale, last * scale);
}

/// A constant's `log2`, too low by up to 0.0861.
fn _rough_log2(x: f32) -> f32 {
    if x > _LARGEST {
        return x;
    }
    let (rest, exponent, _scaled) = _split(x, -126, 127, 1);
    return exponent + rest;
}

/// `m - 1`, `e` and a guard that holds where `x` is positive, in as few steps as the range of `x`
/// needs.
fn _split_for_log(x: f32, edge: f32) -> (f32, f32, f32) {
    let (low, high, _least) = range_of(x);
    // The polynomials hold at both ends of their ranges, so the top needs no binade of its own.
    let first = _exponent_of(low, edge);
    let last = __max(_exponent_of(high * 0.9999999, edge), first);
    let (rest, exponent, scaled) = _split(x, __min(first, 100), __max(last, -100), edge);
    // As a guard, `x` itself would need a register of its own.
    return (rest, exponent, low > 0 ? 1 : scaled);
}

/// The `e` of a constant.
fn _exponent_of(x: f32, edge: f32) -> f32 {
    let last = edge < 1 ? 128 : 127;
    if x <= 0 || x > _LARGEST {
        return select(last, -126, x);
    }
    let (_rest, exponent, _scaled) = _split(x, -126, last, edge);
    return exponent;
}

/// `m - 1` and `e`, where `x = m * 2^e`, `m` is in [`edge`, `2 * edge`) and `e` in
/// [`first`, `last`]. The third result is `m` times some power of two.
@precise
fn _split(x: f32, first: f32, last: f32, edge: f32) -> (f32, f32, f32) {
    // The lower half moves up to `middle`, and then everything moves down to it. In the top binade
    // the first move could overflow unless the ladder has a binade to spare.
    let count = last - first + (last > 127 ? 2 : 1);
    let half = _snap((count - 0.5) * 0.75);
    let is_centered = first >= -half && first < 0 && last >= 0 && last < half;
    // Counting from 0 saves loading a constant.
    let middle = count == 1 ? first : is_centered ? 0 : last + 1 - half;
    let bottom = _two_to(middle) * edge;
    var state = f32x2(x, middle);
    if first < middle {
        let is_low = bottom - x;
        state = select(f32x2(x * _two_to(middle - first), first), state, is_low);
    }
    let limit = bottom * 0.99999994;
    state = _lower(state, half, 64, limit * 1.8446744e19, 5.421011e-20);
    state = _lower(state, half, 32, limit * 4294967296, 2.3283064e-10);
    state = _lower(state, half, 16, limit * 65536, 1.5258789e-5);
    state = _lower(state, half, 8, limit * 256, 0.00390625);
    state = _lower(state, half, 4, limit * 16, 0.0625);
    state = _lower(state, half, 2, limit * 4, 0.25);
    state = _lower(state, half, 1, limit * 2, 0.5);
    return (fma(state.x, _two_to(-middle), -1), state.y, state.x);
}

/// One step: moves a value and its exponent `binades` down if the value is above `limit`. A ladder
/// for `half` binades has no use for larger steps.
@precise
fn _lower(state: f32x2, half: f32, binades: f32, limit: f32, factor: f32) -> f32x2 {
    if binades >= half {
        return state;
    }
    return fmag(state, f32x2(factor, 1), f32x2(0, binades), state, state.x - limit);
}

/// 2^k for a constant whole `k`. Most calls are for 0.
fn _two_to(k: f32) -> f32 {
    return k == 0 ? 1 : _exp2_any(k);
}

/// The fraction, from 0.5 up to 1 in size, and the whole exponent for which
/// `x = fraction * 2^exponent`.
///
/// Domain: 0 and normal `x`.
///
/// Error: none.
///
/// Edges: 0 gives (0, 0).
fn frexp(x: f32) -> (f32, f32) {
    return (_fraction(x), _exponent(x));
}

/// The fraction and the exponent of each component.
fn frexp(v: f32x2) -> (f32x2, f32x2) {
    return (_fraction(v), _exponent(v));
}

/// The fraction and the exponent of each component.
fn frexp(v: f32x3) -> (f32x3, f32x3) {
    return (_fraction(v), _exponent(v));
}

/// The fraction and the exponent of each component.
fn frexp(v: f32x4) -> (f32x4, f32x4) {
    return (_fraction(v), _exponent(v));
}

@routine(shape = teeth, derivative = _fraction_slope)
fn _fraction(x: f32) -> f32 {
    let (rest, _binade, _scaled) = _split(abs(x), -126, 127, 1);
    let size = fma(rest, 0.5, 0.5);
    return select(size, -size, x);
}

@routine(shape = steps)
fn _exponent(x: f32) -> f32 {
    let (_rest, binade, _scaled) = _split(abs(x), -126, 127, 1);
    return fmag(binade, 1, 1, 0, abs(x));
}
