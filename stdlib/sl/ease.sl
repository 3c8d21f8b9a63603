// Easing curves. Each takes a time in [0, 1] and goes from 0 to 1.
//
// An `in` curve starts slowly, an `out` curve ends slowly, and an `in_out` curve does both. The
// time is not clamped: `saturate` it if it may leave [0, 1], which also makes some curves shorter.

/// Speeds up along a parabola.
fn ease_in_quad(t: f32) -> f32 {
    return t * t;
}

/// Slows down along a parabola.
fn ease_out_quad(t: f32) -> f32 {
    return t * (2 - t);
}

/// Speeds up and slows down along a parabola.
fn ease_in_out_quad(t: f32) -> f32 {
    return _unfold(ease_in_quad(_fold(t)), t);
}

/// Speeds up along a cubic.
fn ease_in_cubic(t: f32) -> f32 {
    return t * t * t;
}

/// Slows down along a cubic.
fn ease_out_cubic(t: f32) -> f32 {
    return 1 - ease_in_cubic(1 - t);
}

/// Speeds up and slows down along a cubic.
fn ease_in_out_cubic(t: f32) -> f32 {
    return _unfold(ease_in_cubic(_fold(t)), t);
}

/// Speeds up along a sine wave.
fn ease_in_sine(t: f32) -> f32 {
    return 1 - ease_out_sine(1 - t);
}

/// Slows down along a sine wave.
fn ease_out_sine(t: f32) -> f32 {
    return sin(t * (PI / 2));
}

/// Speeds up and slows down along a sine wave.
fn ease_in_out_sine(t: f32) -> f32 {
    return fma(sin(fma(t, PI, -PI / 2)), 0.5, 0.5);
}

/// Speeds up along an exponential that doubles ten times.
fn ease_in_expo(t: f32) -> f32 {
    return (exp2(10 * t) - 1) / 1023;
}

/// Slows down along an exponential that doubles ten times.
fn ease_out_expo(t: f32) -> f32 {
    return 1 - ease_in_expo(1 - t);
}

/// Speeds up and slows down along an exponential that doubles ten times.
fn ease_in_out_expo(t: f32) -> f32 {
    return _unfold(ease_in_expo(_fold(t)), t);
}

/// Pulls back by a tenth before it sets off.
fn ease_in_back(t: f32) -> f32 {
    return t * t * fma(t, 2.70158, 1 - 2.70158);
}

/// Overshoots by a tenth before it settles.
fn ease_out_back(t: f32) -> f32 {
    return 1 - ease_in_back(1 - t);
}

/// Pulls back, then overshoots.
fn ease_in_out_back(t: f32) -> f32 {
    return _unfold(ease_in_back(_fold(t)), t);
}

/// Swings ever wider, like a spring that is wound up.
fn ease_in_elastic(t: f32) -> f32 {
    return ease_in_expo(t) * cos((t - 1) * (TAU / 0.3));
}

/// Swings around its goal, like a spring that is let go.
fn ease_out_elastic(t: f32) -> f32 {
    return 1 - ease_in_elastic(1 - t);
}

/// Winds up, then rings out.
fn ease_in_out_elastic(t: f32) -> f32 {
    return _unfold(ease_in_elastic(_fold(t)), t);
}

/// Bounces ever higher before it takes off.
fn ease_in_bounce(t: f32) -> f32 {
    return 1 - ease_out_bounce(1 - t);
}

/// Falls onto its goal and bounces three times, each a quarter as high as the last.
fn ease_out_bounce(t: f32) -> f32 {
    // Four parabolas with the same gravity. Each is given by the time and height of its turning
    // point.
    var arc = f32x2(t * 2.75, 0);
    arc = _bounce(arc, t, 1, f32x2(1.5, 0.75));
    arc = _bounce(arc, t, 2, f32x2(2.25, 0.9375));
    arc = _bounce(arc, t, 2.5, f32x2(2.625, 0.984375));
    return fma(arc.x, arc.x, arc.y);
}

/// The time since a parabola's turning point and its height, once the parabola has started.
fn _bounce(arc: f32x2, t: f32, start: f32, turn: f32x2) -> f32x2 {
    return select(f32x2(fma(t, 2.75, -turn.x), turn.y), arc, fma(t, 2.75, -start));
}

/// Bounces at both ends.
fn ease_in_out_bounce(t: f32) -> f32 {
    return _unfold(ease_in_bounce(_fold(t)), t);
}

/// A rise that starts and ends with neither speed nor acceleration.
fn ease_smoother(t: f32) -> f32 {
    return t * t * t * fma(fma(t, 6, -15), t, 10);
}

/// A time that runs to 1 and back.
fn _fold(t: f32) -> f32 {
    return t > 0.5 ? fma(t, -2, 2) : t * 2;
}

/// The first half of a curve from its value at the folded time, and the second half as its mirror
/// image.
fn _unfold(value: f32, t: f32) -> f32 {
    let half = value * 0.5;
    return t > 0.5 ? 1 - half : half;
}
