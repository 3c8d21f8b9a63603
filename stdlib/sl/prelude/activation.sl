// The activation functions of neural networks.

/// `max(x, 0)`.
///
/// Error: none.
fn relu(x: f32) -> f32 {
    return __max(x, 0);
}

/// The logistic curve `1 / (1 + exp(-x))`, in [0, 1].
///
/// Error: 4 ULP in strict math, for `x` from -87 up; 4.6e-6, absolute, in fast math.
///
/// Edges: `sigmoid(0)` is 0.5 in strict math. The infinities give 0 and 1.
@routine(monotone = rising, derivative = _sigmoid_slope, error = _step_error)
fn sigmoid(x: f32) -> f32 {
    if _is_hurried(x) {
        return fma(_rough_tanh(x, 0.5), 0.5, 0.5);
    }
    let decay = exp(-abs(x));
    return assume(select(1, decay, x) / (1 + decay), 0, 1);
}

/// The Gaussian error linear unit in its usual form,
/// `0.5 * x * (1 + tanh(sqrt(2 / PI) * (x + 0.044715 * x^3)))`.
///
/// Error: 1.8e-6, absolute.
///
/// Edges: `gelu(0)` is 0. From 5.2 up in size, the result is exactly `x` or 0; -inf gives NaN.
@routine(derivative = _gelu_slope, error = _gelu_error)
fn gelu(x: f32) -> f32 {
    // From compiler/superopt/sequences/gelu.fasm. Nested squares of -|x| give the share of `x` that
    // is lost on the positive side, or kept on the negative.
    let rising = fma(x, 1.8980325, 3.4335406);
    let folded = fmag(rising, -1, 6.8670917, rising, x);
    let inner = fma(fma(folded, 0.0041499003, -0.0025189496), folded, -0.2127772);
    let room = fma(fma(inner, inner, 0.06800787), folded, 0.4168783);
    let outer = fma(room, room, 0.33072096);
    let tail = fmag(fma(outer, outer, -0.3278787), outer, 0.07226375, 0, room);
    let share = assume(fmag(tail, -1, 1, tail, x), -1e-5, 1.00001);
    return assume(share * x, -0.1701, _INFINITY);
}
