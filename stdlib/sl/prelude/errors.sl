// The `error` facts of the routines. Each takes the arguments and the result, and bounds how far
// the result is from the true one in either math mode. A tolerance is a promise that rests on
// these, so they are a little above the doc comments' figures.

/// The largest relative size of a unit in the last place.
const _ULP = 1.1920929e-7;

/// Covers a subnormal argument or result, which a device may flush.
const _FLUSHED = 1e-18;

fn _few_ulp(_x: f32, y: f32) -> f32 {
    return fma(abs(y), 7 * _ULP, _FLUSHED);
}

fn _root_error(_x: f32, y: f32) -> f32 {
    return fma(abs(y), 2.2 * _ULP, _FLUSHED);
}

fn _quotient_error(a: f32, b: f32, quotient: f32) -> f32 {
    return abs(b) < 1e-37 || abs(b) > 1e37 ? _INFINITY : 0.5 * _few_ulp(a, quotient);
}

fn _exponential_error(x: f32, y: f32) -> f32 {
    return fma(abs(y), fma(min(abs(x), 130), 2 * _ULP, 4 * _ULP), 2 * _SMALLEST);
}

fn _logarithm_error(_x: f32, y: f32) -> f32 {
    return fma(abs(y), 5 * _ULP, 5e-7);
}

/// The error grows with `power * |log2(power)|`, which lies below its tangents up to 1.
fn _power_error(_x: f32, y: f32, power: f32) -> f32 {
    let size = abs(power);
    let tangent = min(0.54, min(fma(size, 8, 0.0021), fma(size, 20, 5.1e-7)));
    let grown = min(max(size * size, tangent), 128 * size);
    return fma(size, fma(abs(y), 4e-7, 6 * _ULP), fma(grown, 6e-7, _FLUSHED));
}

fn _wave_error(x: f32, _y: f32) -> f32 {
    return abs(x) > 1e4 ? 2 : 6e-7;
}

fn _angle_error(_x: f32, _angle: f32) -> f32 {
    return 7e-7;
}

fn _step_error(_x: f32, _y: f32) -> f32 {
    return 1e-5;
}

fn _gelu_error(x: f32, _y: f32) -> f32 {
    return fma(min(abs(x), 6), _ULP, 2e-6);
}
