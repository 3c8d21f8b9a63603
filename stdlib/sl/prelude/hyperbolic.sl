// The hyperbolic functions.
//
// Their formulas cancel near 0, where a polynomial takes over. Each is a minimax fit of the
// relative error.

/// The hyperbolic sine of `x`.
///
/// Domain: sizes up to 89.4.
///
/// Error: 4 ULP.
///
/// Edges: `sinh(0)` is 0. Beyond the domain, the result is an infinity.
@routine(monotone = rising, native = sinh, derivative = _sinh_slope, error = _few_ulp)
@precise
fn sinh(x: f32) -> f32 {
    let (rising, falling) = _half_exponentials(x);
    let negative = falling - rising;
    // On [-1, 1], within 2.4e-8.
    let square = x * x;
    let p = fma(fma(square, 2.0372194e-4, 0.008330284), square, 0.16666716);
    return fmag(p * square, x, x, fmag(negative, -1, 0, negative, x), 1 - square);
}

/// The hyperbolic cosine of `x`.
///
/// Domain: sizes up to 89.4.
///
/// Error: 3 ULP.
///
/// Edges: `cosh(0)` is 1 in strict math. Beyond the domain, the result is +inf.
@routine(native = cosh, derivative = _cosh_slope, error = _few_ulp)
@precise
fn cosh(x: f32) -> f32 {
    let (rising, falling) = _half_exponentials(x);
    return assume(rising + falling, 0.9999, _INFINITY);
}

/// Half of e^|x| and of e^-|x|. The second stops falling once it no longer shows beside the first.
fn _half_exponentials(x: f32) -> (f32, f32) {
    let rising = _scaled_exp(abs(x), -1);
    return (rising, 0.25 / min(rising, 8192));
}

/// The hyperbolic tangent of `x`, in [-1, 1].
///
/// Error: 2.1e-6, absolute, and 150 ULP in strict math; 9e-6, absolute, in fast math.
///
/// Edges: `tanh(0)` is 0 in strict math. From 7.5 up in size, the result is exactly 1 or -1.
@routine(monotone = rising, native = tanh, derivative = _tanh_slope, error = _step_error)
fn tanh(x: f32) -> f32 {
    if _is_hurried(x) && _extent(x) >= 0.25 {
        return _rough_tanh(x, 1);
    }
    // On [-0.25, 0.25], within 4.9e-7.
    return assume(_near_zero(x, 0.25, f32x2(0.12876421, -0.33324572), _close_tanh(x)), -1, 1);
}

/// `tanh(scale * x)` within 9e-6.
///
/// This is compiler/superopt/sequences/tanh_fast.fasm, with its constants fitted again (minimax) so
/// that it saturates at exactly 1.
fn _rough_tanh(x: f32, scale: f32) -> f32 {
    let rising = fma(x, 0.13344537 * scale, 0.9943543);
    let room = fmag(x, -0.26689074 * scale, rising, rising, x);
    var v = fmag(room, room, 0.0035332723, 0, room);
    v = fma(v, v, 0.26655748);
    v = fma(v, v, -0.1682511);
    let w = fma(v, v, 1.1294072);
    var p = fma(v, 0.046496265, -0.15532841);
    p = fma(p, w, 0.6529549);
    p = fma(p, w, -1.7528262);
    p = fma(p, p, -0.20707385);
    return assume(fma(fmag(p, -1, 0.30302474, p, x), -0.8917818, 0.13511597), -1, 1);
}

/// `tanh` within 2.1e-6, with no exponential and no division.
///
/// Nested squares of the distance to saturation imitate e^(-2|x|), and a polynomial turns that into
/// the tangent. All the constants were fitted together, for the least absolute error.
fn _close_tanh(x: f32) -> f32 {
    let room = fmag(x, -1, 7.3910713, fma(x, 1, 7.3910713), x);
    var v = fma(room, 0.001424229, -0.005052074);
    v = fma(v, room, 0.08053952);
    v = fma(v, room, 0.08089182);
    v = fma(v, v, 0.0037934892);
    v = fma(v, v, 8.2812627e-4);
    let decay = fmag(v, v, 0, 0, room);
    var p = fma(decay, -0.18429595, 0.8096318);
    p = fma(p, decay, -1.6785525);
    p = fma(p, decay, 2.2914677);
    p = fma(p, decay, -2.4552937);
    p = fma(p, decay, 2.3101668);
    let negative = fma(p, decay, -1);
    return fmag(negative, -1, 0, negative, x);
}

/// The inverse hyperbolic sine of `x`.
///
/// Error: 6 ULP.
///
/// Edges: `asinh(0)` is 0.
@routine(monotone = rising, derivative = _asinh_slope, error = _few_ulp)
@precise
fn asinh(x: f32) -> f32 {
    let size = abs(x);
    // From 4096 up the root equals the size, whose square could overflow.
    let capped = min(size, 4096);
    let far = _log_of_sum(size, max(sqrt(fma(capped, capped, 1)), size));
    // On [-0.5, 0.5], within 2.9e-8.
    let square = x * x;
    var p = fma(square, 0.020121986, -0.042699333);
    p = fma(p, square, 0.07484759);
    p = fma(p, square, -0.16666289);
    return fmag(p * square, x, x, fmag(far, -1, 0, far, -x), 0.25 - square);
}

/// The inverse hyperbolic cosine of `x`.
///
/// Domain: `x >= 1`.
///
/// Error: 3e-7, absolute, up to 2, and 4 ULP above.
///
/// Edges: 1 and everything below it give 0.
@routine(
    monotone = rising,
    domain = _is_from_one,
    derivative = _acosh_slope,
    error = _logarithm_error,
)
@precise
fn acosh(x: f32) -> f32 {
    let capped = min(max(x, 1), 4096);
    let root = sqrt((capped - 1) * (capped + 1));
    return select(_log_of_sum(x, select(x, root, x - 4096)), 0, x - 1);
}

/// `log(a + b)` for a sum of at least 1, which may be too large for an f32.
@precise
fn _log_of_sum(a: f32, b: f32) -> f32 {
    return log(assume(fma(a, 0.5, b * 0.5), 0.5, _INFINITY)) + _LN_2;
}

/// The inverse hyperbolic tangent of `x`.
///
/// Domain: (-1, 1).
///
/// Error: 4 ULP.
///
/// Edges: `atanh(0)` is 0. From 1 up in size, the result is an infinity.
@routine(monotone = rising, domain = _is_below_one, derivative = _atanh_slope, error = _few_ulp)
@precise
fn atanh(x: f32) -> f32 {
    // Both logarithms have small ranges wherever their difference is used.
    let size = abs(x);
    let gap = 1 - size;
    let difference = log(assume(1 + size, 1, 2)) - log(min(max(gap, 5.9604645e-8), 0.5));
    let far = fmag(difference, 0.5, 0, _INFINITY, gap);
    // On [-0.5, 0.5], within 2.2e-8.
    let square = x * x;
    var p = fma(square, 0.18173926, 0.08243753);
    p = fma(p, square, 0.14669132);
    p = fma(p, square, 0.19978218);
    p = fma(p, square, 0.3333373);
    return fmag(p * square, x, x, fmag(far, -1, 0, far, -x), 0.25 - square);
}
