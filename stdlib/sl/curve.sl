// Curves through keys, and curves shaped by control points.
//
// The costs here are for stops and points that differ in each row. Constants and uniforms cost far
// less: a cubic takes three instructions a component, and a stop of a ramp takes one more than it
// has components.

/// The Bézier curve from `a` to the last point, which the points between pull aside. Applies to
/// each component.
///
/// Error: 3e-6, absolute, for points up to 1 in size and `t` in [0, 1].
fn bezier(a: f32, b: f32, c: f32, t: f32) -> f32 {
    return fma(fma((c - b) - (b - a), t, 2 * (b - a)), t, a);
}

/// The cubic Bézier curve from `a` to `d`.
fn bezier(a: f32, b: f32, c: f32, d: f32, t: f32) -> f32 {
    return hermite(a, 3 * (b - a), d, 3 * (d - c), t);
}

/// The cubic that leaves `a` at `t = 0` and reaches `b` at 1, with these slopes. Applies to each
/// component.
///
/// Error: 2e-6, absolute, for values up to 1 in size and `t` in [0, 1].
fn hermite(a: f32, a_slope: f32, b: f32, b_slope: f32, t: f32) -> f32 {
    let lag = (b - a) - a_slope;
    let cubic = fma(lag, -2, b_slope - a_slope);
    return fma(fma(fma(cubic, t, lag - cubic), t, a_slope), t, a);
}

/// The stretch from `b` to `c` of the Catmull-Rom spline, which runs smoothly through a row of
/// points. Applies to each component.
///
/// Error: 2e-6, absolute, for points up to 1 in size and `t` in [0, 1].
fn catmull_rom(a: f32, b: f32, c: f32, d: f32, t: f32) -> f32 {
    return hermite(b, (c - a) * 0.5, c, (d - b) * 0.5, t);
}

/// One over the distance between two keys, or 0 if they make a hard stop.
@precise
fn _pace(from: f32, to: f32) -> f32 {
    return to - from > 1e-9 ? 1 / (to - from) : 0;
}

/// `x`, known to lie between `least` and `most` but for rounding.
fn _between(x: f32, least: f32, most: f32) -> f32 {
    let (low, _high, _least) = range_of(least);
    let (_low, high, _most) = range_of(most);
    let slack = max(abs(low), abs(high)) * 1e-5;
    return slack < 1e30 ? assume(x, low - slack, high + slack) : x;
}

/// The harmonic mean of two slopes, or 0 at a turn. No cubic with such slopes overshoots its keys.
@precise
fn _gentle_slope(before: f32, after: f32) -> f32 {
    return before * after > 1e-30 ? 2 * before * after / (before + after) : 0;
}

// stdlib/build.rs repeats each function below for 2 to 16 stops, and each `ramp` for every width.

/// Blends in straight lines between 2 to 16 `values` of any number or vector type. They are spread
/// evenly over [0, 1], or each stands at its key. Beyond the ends it keeps the end's value.
///
/// Domain: `keys` that do not fall. Two that are within 1e-9 make a hard stop.
///
/// Error: 4e-6, absolute, for keys and values up to 1 in size.
fn ramp(values: [f32x4; 16], t: f32) -> f32x4 {
    var keys = [0; 16];
    for i in 0..len(keys) {
        keys[i] = i;
    }
    return ramp(keys, values, t * (len(keys) - 1));
}

/// Blends in straight lines between `values`, each at its key. Two equal keys make a hard stop.
@precise
fn ramp(keys: [f32; 16], values: [f32x4; 16], t: f32) -> f32x4 {
    var (result, least, most) = (values[0], values[0], values[0]);
    for i in 1..len(keys) {
        let slope = (values[i] - values[i - 1]) * _pace(keys[i - 1], keys[i]);
        let past = t - keys[i - 1];
        result = i == 1 ? fma(slope, max(past, 0), result) : fmag(slope, past, values[i - 1], result, past);
        (least, most) = (min(least, values[i]), max(most, values[i]));
    }
    return _between(select(values[len(keys) - 1], result, t - keys[len(keys) - 1]), least, most);
}

/// A smooth curve through 2 to 16 `values`, each at its key. Beyond the ends it keeps the end's
/// value.
///
/// Without `slopes` it never overshoots, and is flat at both ends and wherever it turns.
///
/// Domain: as for `ramp`.
///
/// Error: 4e-6, absolute, for keys, values and slopes up to 1 in size.
@precise
fn keyed_curve(keys: [f32; 16], values: [f32; 16], t: f32) -> f32 {
    var slopes = [0; 16];
    for i in 1..len(keys) - 1 {
        let before = (values[i] - values[i - 1]) * _pace(keys[i - 1], keys[i]);
        let after = (values[i + 1] - values[i]) * _pace(keys[i], keys[i + 1]);
        slopes[i] = _gentle_slope(before, after);
    }
    return keyed_curve(keys, values, slopes, t);
}

/// A smooth curve that has these `values` and `slopes` at its keys.
@precise
fn keyed_curve(keys: [f32; 16], values: [f32; 16], slopes: [f32; 16], t: f32) -> f32 {
    var result = values[0];
    for i in 1..len(keys) {
        // `hermite`, in the units of the keys.
        let pace = _pace(keys[i - 1], keys[i]);
        let lag = fma(values[i] - values[i - 1], pace, -slopes[i - 1]);
        let cubic = fma(lag, -2, slopes[i] - slopes[i - 1]);
        let past = t - keys[i - 1];
        let bend = fma(cubic * pace * pace, past, (lag - cubic) * pace);
        result = fmag(fma(bend, past, slopes[i - 1]), past, values[i - 1], result, past);
    }
    return select(values[len(keys) - 1], result, t - keys[len(keys) - 1]);
}
