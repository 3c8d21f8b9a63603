// Sine, cosine and tangent.
//
// The polynomials are minimax fits of the absolute error. The last digits of the sine's were then
// searched so that no rounded result exceeds 1.

/// A range up to this size needs no reduction: pi, with a margin.
const _HALF_TURN = 3.142;

/// Likewise for the polynomials that serve a quarter turn.
const _QUARTER_TURN = 1.58;

/// The sine of an angle in radians, in [-1, 1].
///
/// Domain: sizes up to 1e4 for the full accuracy.
///
/// Error: 5e-7, absolute. At 1e6 it is 1e-5 in strict math, and 0.06 in fast math.
///
/// Edges: `sin(0)` is 0. Beyond 1e7, or 1e6 in fast math, and at the infinities, the result is 0.
@routine(
    meaning = sine,
    native = sin,
    domain = _is_angle,
    derivative = _sin_slope,
    error = _wave_error,
    cheaper = _cheaper_sin,
)
fn sin(x: f32) -> f32 {
    let size = _extent(x);
    if size <= _QUARTER_TURN {
        // Within 1.3e-7.
        let square = fma(x, x, 0);
        var p = fma(square, 2.555674e-6, -1.9787058e-4);
        p = fma(p, square, 0.0083327815);
        p = fma(p, square, -0.16666652);
        return _signed_within(fma(p, square, 1) * x, x, __min(size, 1));
    }
    if size > _HALF_TURN && _is_hurried(x) {
        // In the units of `_reduce_briefly`, within 2.8e-7.
        let angle = _reduce_briefly(x);
        let square = fma(angle, angle, 0);
        var p = fma(square, -0.010776116, 0.13079976);
        p = fma(p, square, -0.87395155);
        p = fma(p, square, 3.3430943);
        p = fma(p, square, -6.079655);
        return assume(fma(p, square, 3.3164833) * angle, -1, 1);
    }
    // On [-pi, pi], within 3e-7.
    let angle = _reduce(x);
    let square = fma(angle, angle, 0);
    var p = fma(square, -2.040675e-8, 2.701288e-6);
    p = fma(p, square, -1.9810743e-4);
    p = fma(p, square, 0.008332536);
    p = fma(p, square, -0.16666591);
    return assume(fma(p, square, 1) * angle, -1, 1);
}

/// The cosine of an angle in radians, in [-1, 1].
///
/// Domain: sizes up to 1e4 for the full accuracy.
///
/// Error: 5e-7, absolute. At 1e6 it is 1e-5 in strict math, and 0.06 in fast math.
///
/// Edges: `cos(0)` is 1 in strict math. Beyond 1e7, or 1e6 in fast math, and at the infinities, the
/// result is that of 0.
@routine(
    meaning = cosine,
    native = cos,
    domain = _is_angle,
    derivative = _cos_slope,
    error = _wave_error,
    cheaper = _cheaper_cos,
)
fn cos(x: f32) -> f32 {
    let size = _extent(x);
    if size <= _QUARTER_TURN {
        return assume(_cos_quarter(x), _cos_quarter(size) - 1e-6, 1);
    }
    if !_is_hurried(x) {
        // cos(x/2) on [-pi, pi], weighted for the doubling, which leaves 6e-8.
        let angle = _reduce(x);
        let square = fma(angle, angle, 0);
        var p = fma(square, 9.164382e-8, -2.1666587e-5);
        p = fma(p, square, 0.002604078);
        p = fma(p, square, -0.12499993);
        let half = fma(p, square, 1);
        return assume(fma(half, fma(half, 2, 0), -1), -1, 1);
    }
    // sqrt(2) * cos(x/2), which saves the doubling. The result is within 3.4e-7.
    if size <= _HALF_TURN {
        return _cos_from_half(x, f32x4(1.291382e-7, -3.0633866e-5, 0.0036826867, -0.17677654));
    }
    let angle = _reduce_briefly(x);
    return _cos_from_half(angle, f32x4(0.0018900769, -0.040763397, 0.4455302, -1.9443785));
}

/// The cosine on [-1.58, 1.58], within 6e-8 before rounding.
fn _cos_quarter(x: f32) -> f32 {
    let square = fma(x, x, 0);
    var p = fma(square, 2.3176084e-5, -0.0013855165);
    p = fma(p, square, 0.041663896);
    p = fma(p, square, -0.49999928);
    return fma(p, square, 1);
}

fn _cos_from_half(angle: f32, terms: f32x4) -> f32 {
    let square = fma(angle, angle, 0);
    var p = fma(square, terms.x, terms.y);
    p = fma(p, square, terms.z);
    p = fma(p, square, terms.w);
    let half = fma(p, square, 1.4142135);
    return assume(fma(half, half, -1), -1, 1);
}

/// `x` less the nearest whole number of turns, with 2 pi in two words. 0 beyond 1e7.
@precise
fn _reduce(x: f32) -> f32 {
    let size = _extent(x);
    if size <= _HALF_TURN {
        return x;
    }
    let turns = _ROUNDER - fma(x, 0.15915494, _ROUNDER);
    let is_near = size <= 1e7 ? 1 : fma(turns, x, 1.592e13);
    return fmag(turns, -1.7484555e-7, fma(turns, TAU, x), 0, is_near);
}

/// The same in units that make a turn 1.89453125. 0 beyond 1e6.
///
/// That number has few bits, so its multiples are exact, and its ratio to 2 pi is within 4.4e-12 of
/// an f32, so one word is enough.
fn _reduce_briefly(x: f32) -> f32 {
    let turns = fma(fma(x, 0.15915494, _ROUNDER), -1.8945312, 23838720);
    let is_near = _extent(x) <= 1e6 ? 1 : fma(turns, x, 3.016e11);
    return fmag(x, 0.301524, turns, 0, is_near);
}

/// The tangent of an angle in radians.
///
/// Domain: sizes up to 1e4.
///
/// Error: 5e-7 as an angle, which is 5e-7 * (1 + tan(x)^2) in the result.
///
/// Edges: `tan(0)` is 0. The poles give large finite numbers, and huge angles may give an infinity.
@routine(native = tan, domain = _is_angle, derivative = _tan_slope)
@precise
fn tan(x: f32) -> f32 {
    if _extent(x) <= 1.3 {
        return sin(x) / cos(x);
    }
    // With f the distance in half turns to the nearest zero, tan is f * P(d) / d for d = f^2 - 1/4.
    let whole = _ROUNDER - fma(x, 0.31830987, _ROUNDER);
    let f = fma(x, 1.28412765e-8, fma(x, 0.31830987, whole));
    let d = fma(f, f, -0.25);
    // A reciprocal for the 23 binades that `d` can have. Its steps leave a factor that P removes.
    var s = fmag(32, -1, 0, 32, d);
    s = fmag(s, 4096, 0, s, fma(s, d, 0.001953125));
    s = fmag(s, 64, 0, s, fma(s, d, 0.125));
    s = fmag(s, 8, 0, s, fma(s, d, 1));
    let shortfall = fma(s, d, 4.656854);
    s = fmag(s, shortfall, s, s, shortfall);
    let first = fma(s, d, 9.4926405);
    s *= fma(first, first, 27.941126);
    let second = fma(s, d, 360.27774);
    s *= fma(second, second, 43265.66);
    // On [-1/4, 0], within 4.1e-7 as an angle.
    var p = fma(d, -4.671504e-9, -1.3094738e-8);
    p = fma(p, d, -4.593163e-8);
    p = fma(p, d, 4.5946425e-8);
    return (p * f) * s;
}
