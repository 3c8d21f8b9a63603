// The inverse trigonometric functions. Every polynomial is a minimax fit.

const _HALF_PI = 1.5707964;

/// The angle in [-pi/2, pi/2] whose tangent is `x`.
///
/// Error: 4.1e-7, absolute; also 5 ULP in strict math and 70 ULP in fast math.
///
/// Edges: the infinities give pi/2 with their sign.
@routine(monotone = rising, native = atan, derivative = _atan_slope, error = _angle_error)
@precise
fn atan(x: f32) -> f32 {
    let size = _extent(x);
    if size <= 1 {
        return _signed_within(_atan_ratio(x, 1) * x, x, 0.7854);
    }
    // Beyond 1, atan(x) is pi/2 with the sign of x, plus atan(-1/x).
    let is_large = fma(x, x, -1);
    let unsigned = select(-_HALF_PI, 0, is_large);
    let base = fmag(unsigned, -1, 0, unsigned, x);
    // The reciprocal needs only 24 binades, after which it no longer shows beside pi/2.
    var s = base * -5.9691814e-8;
    s = fmag(s, 4096, 0, s, fma(s, x, 3.8405604e-4));
    s = fmag(s, 64, 0, s, fma(s, x, 0.024579586));
    s = fmag(s, 8, 0, s, fma(s, x, 0.19663669));
    s = fmag(s, 2.828427, 0, s, fma(s, x, 0.55617255));
    let shows = fma(s, x, 2.129266);
    s = fmag(s, shows, 0, s, shows);
    s = fmag(s, fma(s, x, 2.008355), 0, s, shows);
    let centered = fma(s, x, 1.5000262);
    let small = fmag(s, fmag(centered, centered, 0.74997383, 0, shows), 0, x, is_large);
    return _signed_within(fma(_atan_ratio(small, 1), small, base), x, 1.570797);
}

/// `sign * atan(x) / x` on [-1, 1].
fn _atan_ratio(x: f32, sign: f32) -> f32 {
    let square = fma(x, x, 0);
    if _is_hurried(x) {
        // The arc tangent is within 2.5e-7.
        var p = fma(square, 0.0068116514 * sign, -0.033603806 * sign);
        p = fma(p, square, 0.0796232 * sign);
        p = fma(p, square, -0.1323332 * sign);
        p = fma(p, square, 0.1980781 * sign);
        p = fma(p, square, -0.33317366 * sign);
        return fma(p, square, 0.9999962 * sign);
    }
    // The relative error is 1.1e-7.
    var p = fma(square, -0.004822549 * sign, 0.024734104 * sign);
    p = fma(p, square, -0.060203172 * sign);
    p = fma(p, square, 0.09968475 * sign);
    p = fma(p, square, -0.14041328 * sign);
    p = fma(p, square, 0.19974214 * sign);
    p = fma(p, square, -0.33332393 * sign);
    return fma(p, square, sign);
}

/// The angle in [-pi, pi] from the x axis to the point (`x`, `y`).
///
/// Domain: each of `y` and `x` is 0 or normal, and `y` is below the largest `f32` in size. Where
/// subnormals are flushed, they and the angle are 0 or at least 2^-100 in size.
///
/// Error: 6e-7, absolute; also 6 ULP in strict math and 70 ULP in fast math.
///
/// Edges: `atan2(0, 0)` is 0, and -0 counts as 0. One infinity gives the angle of its axis.
@routine(native = atan2, derivative = _atan2_slopes)
@precise
fn atan2(y: f32, x: f32) -> f32 {
    // Fold the point into the first octant. The guards are needed later, and make `abs` one
    // instruction.
    let is_left = -x;
    let is_below = -y;
    let across = fmag(x, -1, 0, x, is_left);
    let up = fmag(y, -1, 0, y, is_below);
    let is_steep = up - across;
    let near = select(across, up, is_steep);
    let (low, high, _least) = range_of(max(abs(x), abs(y)));
    let far = fmag(is_steep, 1, across, across, is_steep);
    // The wide reciprocal is negative, and the polynomial can take the sign.
    // Where only `y` can be huge, the ratio does not show beside pi/2.
    let ratio = _negative_share(near, far, low, _extent(x) > 1e30 ? high : __min(high, _INVERTIBLE));
    var angle = _atan_ratio(ratio, -1) * ratio;
    angle = fmag(angle, -1, _HALF_PI, angle, is_steep);
    angle = fmag(angle, -1, PI, angle, is_left);
    // A `y` of 0 counts as positive.
    let (lowest, highest, _least_y) = range_of(y);
    return _within(fmag(angle, -1, 0, angle, is_below), lowest < 0 ? -PI : 0, highest < 0 ? 0 : PI);
}

/// The angle in [0, pi] whose cosine is `x`.
///
/// Domain: [-1, 1].
///
/// Error: 6e-7, absolute.
///
/// Edges: `acos(1)` is 0. An `x` that strays outside the domain counts as 1 or -1.
@routine(
    monotone = falling,
    native = acos,
    domain = _is_sine,
    derivative = _acos_slope,
    error = _angle_error,
)
fn acos(x: f32) -> f32 {
    let (factor, root) = _acos_factors(x);
    let angle = fma(factor, root, 0);
    return assume(fmag(angle, -1, PI, angle, -x), 0, PI);
}

/// The angle in [-pi/2, pi/2] whose sine is `x`.
///
/// Domain: [-1, 1].
///
/// Error: 5e-7, absolute. Strict math is also within 12 ULP.
///
/// Edges: `asin(0)` is 0 in strict math. An `x` that strays outside the domain counts as 1 or -1.
@routine(
    monotone = rising,
    native = asin,
    domain = _is_sine,
    derivative = _asin_slope,
    error = _angle_error,
)
@precise
fn asin(x: f32) -> f32 {
    let (factor, root) = _acos_factors(x);
    let negative = fma(factor, root, -_HALF_PI);
    var angle = fmag(negative, -1, 0, negative, x);
    if !_is_hurried(x) || _extent(x) < 0.25 {
        // On [-0.25, 0.25], with a relative error of 4.5e-7.
        angle = _near_zero(x, 0.25, f32x2(0.07908293, 0.16658631), angle);
    }
    return assume(angle, -_HALF_PI, _HALF_PI);
}

/// Two factors of `acos(abs(x))`: a polynomial, and `sqrt(1 - abs(x))`.
@precise
fn _acos_factors(x: f32) -> (f32, f32) {
    let gap = fmag(x, -1, 1, x + 1, x);
    // The smallest gap is 2^-24. Its root is so small that it may go without the last digits.
    let s = _root_guess(gap, __max(1 - _extent(x), 1.1920929e-7), 1);
    let rough = s * gap;
    // On [0, 1]; the product is within 1e-7.
    var p = fma(gap, 0.0026794213, -0.0038735028);
    p = fma(p, gap, 0.0071629705);
    p = fma(p, gap, 0.00581089);
    p = fma(p, gap, 0.026999092);
    p = fma(p, gap, 0.11780248);
    // Far outside the domain it overflows.
    p = fmag(p, gap, 1.414215, 0, _extent(x) > 1e6 ? gap : 1);
    return (p, fmag(rough, _root_gain(rough, s), rough, 0, gap));
}

/// `x + terms.y * x^3 + terms.x * x^5` where `x` is smaller than `limit`, and `otherwise`
/// elsewhere.
///
/// It gives an odd function its sign and its relative accuracy near 0.
@precise
fn _near_zero(x: f32, limit: f32, terms: f32x2, otherwise: f32) -> f32 {
    let square = x * x;
    let ratio = fma(fma(square, terms.x, terms.y), square, 1);
    return fmag(ratio, x, 0, otherwise, limit * limit - square);
}
