// The `derivative` facts of the routines. Each takes the arguments and the result, and gives the
// derivative by each argument. They call routines themselves, so derivatives nest.

fn _div_slopes(_a: f32, b: f32, quotient: f32) -> (f32, f32) {
    let inverse = 1 / b;
    return (inverse, -quotient * inverse);
}

/// It is finite at 0, so the gradient of a `length` is the zero vector there.
fn _sqrt_slope(x: f32, _root: f32) -> f32 {
    return 0.5 * rsqrt(x);
}

fn _rsqrt_slope(_x: f32, y: f32) -> f32 {
    return -0.5 * (y * y * y);
}

fn _cbrt_slope(_x: f32, root: f32) -> f32 {
    return 0.33333334 / (root * root);
}

fn _exp_slope(_x: f32, y: f32) -> f32 {
    return y;
}

fn _exp2_slope(_x: f32, y: f32) -> f32 {
    return y * _LN_2;
}

fn _log_slope(x: f32, _y: f32) -> f32 {
    return 1 / x;
}

fn _log2_slope(x: f32, _y: f32) -> f32 {
    return _LOG2_E / x;
}

fn _log10_slope(x: f32, _y: f32) -> f32 {
    return 0.4342945 / x;
}

fn _pow_slopes(x: f32, y: f32, power: f32) -> (f32, f32) {
    return (y == 0 ? 0 : y * pow(x, y - 1), x > 0 ? power * log(x) : 0);
}

fn _ldexp_slopes(_x: f32, exponent: f32, _y: f32) -> (f32, f32) {
    return (ldexp(1, exponent), 0);
}

fn _sin_slope(x: f32, _y: f32) -> f32 {
    return cos(x);
}

fn _cos_slope(x: f32, _y: f32) -> f32 {
    return -sin(x);
}

fn _tan_slope(_x: f32, y: f32) -> f32 {
    return fma(y, y, 1);
}

fn _asin_slope(x: f32, _y: f32) -> f32 {
    return rsqrt(fma(x, -x, 1));
}

fn _acos_slope(x: f32, y: f32) -> f32 {
    return -_asin_slope(x, y);
}

fn _atan_slope(x: f32, _y: f32) -> f32 {
    return 1 / fma(x, x, 1);
}

/// Both are 0 at the origin.
fn _atan2_slopes(y: f32, x: f32, _angle: f32) -> (f32, f32) {
    let square = fma(x, x, y * y);
    let inverse = square > 1e-37 ? 1 / square : 0;
    return (x * inverse, -y * inverse);
}

fn _sinh_slope(x: f32, _y: f32) -> f32 {
    return cosh(x);
}

fn _cosh_slope(x: f32, _y: f32) -> f32 {
    return sinh(x);
}

fn _tanh_slope(_x: f32, y: f32) -> f32 {
    return fma(y, -y, 1);
}

fn _asinh_slope(x: f32, _y: f32) -> f32 {
    return rsqrt(fma(x, x, 1));
}

fn _acosh_slope(x: f32, _y: f32) -> f32 {
    return rsqrt(fma(x, x, -1));
}

fn _atanh_slope(x: f32, _y: f32) -> f32 {
    return 1 / fma(x, -x, 1);
}

fn _fract_slope(_x: f32, _y: f32) -> f32 {
    return 1;
}

fn _remainder_slopes(a: f32, b: f32, rest: f32) -> (f32, f32) {
    return (1, round((rest - a) / b));
}

fn _fraction_slope(x: f32, fraction: f32) -> f32 {
    return x == 0 ? 0 : fraction / x;
}

fn _sigmoid_slope(_x: f32, y: f32) -> f32 {
    return fma(y, -y, y);
}

/// The function is `x * sigmoid(u)`, for a cubic `u`.
fn _gelu_slope(x: f32, _y: f32) -> f32 {
    // The curve is straight beyond this, where the cube could overflow.
    let near = clamp(x, -8, 8);
    let square = near * near;
    let share = sigmoid(near * fma(square, 0.07135482, 1.5957692));
    return fma(fma(share, -share, share), near * fma(square, 0.21406445, 1.5957692), share);
}
