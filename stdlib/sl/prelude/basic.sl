// Constants, comparisons and blends.

/// Half a turn, in radians.
const PI = 3.1415927;

/// A full turn, in radians.
const TAU = 6.2831855;

/// `x` without its sign.
///
/// Error: none.
fn abs(x: f32) -> f32 {
    return __abs(x);
}

/// 1 if `x` is positive, -1 if it is negative, and 0 at 0.
///
/// Error: none.
@routine(monotone = rising, shape = steps)
fn sign(x: f32) -> f32 {
    let (low, high, _least) = range_of(x);
    return assume(_sign_any(x), _sign_any(low), _sign_any(high));
}

fn _sign_any(x: f32) -> f32 {
    return select(-1, select(1, x, x), -x);
}

/// The smaller of `a` and `b`.
///
/// Error: none.
///
/// Edges: with a NaN, the result is either operand. Where subnormals are flushed, values closer
/// than 2^-126 count as equal.
fn min(a: f32, b: f32) -> f32 {
    return __min(a, b);
}

/// The larger of `a` and `b`.
///
/// Error: none.
///
/// Edges: as for `min`.
fn max(a: f32, b: f32) -> f32 {
    return __max(a, b);
}

/// `x` limited to [`low`, `high`]: `min(max(x, low), high)`.
///
/// Error: none.
///
/// Edges: in strict math a NaN gives `low`.
fn clamp(x: f32, low: f32, high: f32) -> f32 {
    return __min(_at_least(x, low), high);
}

/// `max` may give either operand for a NaN, but a choice has one answer.
@precise
fn _at_least(x: f32, low: f32) -> f32 {
    return is_fast() ? __max(x, low) : select(x, low, x - low);
}

/// `x` limited to [0, 1].
///
/// Error: none.
///
/// Edges: in strict math a NaN gives 0.
fn saturate(x: f32) -> f32 {
    return __min(is_fast() ? __max(x, 0) : select(x, 0, x), 1);
}

/// 1 where `x` is at or above `edge`, and 0 below it.
///
/// Error: none.
fn step(edge: f32, x: f32) -> f32 {
    return x >= edge ? 1 : 0;
}

/// The blend `a * (1 - t) + b * t`. It goes on past `a` and `b` when `t` leaves [0, 1].
///
/// Edges: strict math gives exactly `a` at 0 and `b` at 1.
fn mix(a: f32, b: f32, t: f32) -> f32 {
    let blend = _blend(a, b, t);
    let (first, last, _least) = range_of(t);
    if first < 0 || last > 1 {
        return blend;
    }
    let (low, _top, _least_low) = range_of(__min(a, b));
    let (_bottom, high, _least_high) = range_of(__max(a, b));
    // Rounding can carry a blend just past its ends, but not across zero.
    let slack = select(high, -low, high + low) * 2.3841858e-7;
    return _within(blend, select(low - slack, __max(low - slack, 0), -low), high + slack);
}

@precise
fn _blend(a: f32, b: f32, t: f32) -> f32 {
    if is_fast() && !_is_constant(t) {
        return fma(b - a, t, a);
    }
    return fma(b, t, _is_constant(a) ? fma(t, -a, a) : a * (1 - t));
}

/// `x` carried from one interval to another, so that `from_low` gives `to_low` and `from_high`
/// gives `to_high`. It goes on past the ends.
///
/// Domain: `from_low` and `from_high` differ.
///
/// Edges: strict math is exact at both ends. With constant or uniform intervals, fast math takes
/// one instruction.
fn remap(x: f32, from_low: f32, from_high: f32, to_low: f32, to_high: f32) -> f32 {
    if is_fast() {
        return (x - from_low) * ((to_high - to_low) / (from_high - from_low)) + to_low;
    }
    return mix(to_low, to_high, (x - from_low) / (from_high - from_low));
}

/// A smooth rise from 0 at `low` to 1 at `high`: `t * t * (3 - 2 * t)` of the clamped position `t`.
///
/// Edges: with `low` above `high` it falls instead. Constant edges save a division. An `x` that
/// equals both edges gives 0, and in strict math so does a NaN.
fn smoothstep(low: f32, high: f32, x: f32) -> f32 {
    let position = (x - low) / (high - low);
    let (narrowest, widest, _least) = range_of(high - low);
    // Edges that can meet give 0 / 0, which only a choice is sure to turn into 0.
    let can_meet = narrowest <= 0 && widest >= 0;
    let t = can_meet ? __min(select(position, 0, position), 1) : saturate(position);
    return assume(fma(t, fma(t, fma(t, -2, 3), 0), 0), 0, 1);
}

/// An angle in degrees, given in radians.
fn degrees(angle: f32) -> f32 {
    return angle * 57.29578;
}

/// An angle in radians, given in degrees.
fn radians(angle: f32) -> f32 {
    return angle * 0.017453292;
}

/// Whether `x` is NaN. This test works in both math modes, and `x != x` in neither.
fn isnan(x: f32) -> bool {
    return !(fma(x, x, 1) > 0);
}

/// Whether each component is NaN.
fn isnan(v: f32x2) -> boolx2 {
    return !(fma(v, v, 1) > 0);
}

/// Whether each component is NaN.
fn isnan(v: f32x3) -> boolx3 {
    return !(fma(v, v, 1) > 0);
}

/// Whether each component is NaN.
fn isnan(v: f32x4) -> boolx4 {
    return !(fma(v, v, 1) > 0);
}

/// Whether `x` is +inf or -inf.
fn isinf(x: f32) -> bool {
    return _beyond_finite(x) > 0;
}

/// Whether each component is an infinity.
fn isinf(v: f32x2) -> boolx2 {
    return _beyond_finite(v) > 0;
}

/// Whether each component is an infinity.
fn isinf(v: f32x3) -> boolx3 {
    return _beyond_finite(v) > 0;
}

/// Whether each component is an infinity.
fn isinf(v: f32x4) -> boolx4 {
    return _beyond_finite(v) > 0;
}

/// Whether `x` is neither NaN nor an infinity.
fn isfinite(x: f32) -> bool {
    return fma(x, 0, 1) > 0;
}

/// Whether each component is finite.
fn isfinite(v: f32x2) -> boolx2 {
    return fma(v, 0, 1) > 0;
}

/// Whether each component is finite.
fn isfinite(v: f32x3) -> boolx3 {
    return fma(v, 0, 1) > 0;
}

/// Whether each component is finite.
fn isfinite(v: f32x4) -> boolx4 {
    return fma(v, 0, 1) > 0;
}

/// A guard that holds for the infinities. Every finite number is scaled to below 2^63.
fn _beyond_finite(x: f32) -> f32 {
    let small = fma(x, 2.7105054e-20, 0);
    return fma(small, small, -1e38);
}
