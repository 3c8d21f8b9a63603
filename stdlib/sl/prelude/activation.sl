// The activation functions of neural networks.

/// `max(x, 0)`.
///
/// Error: none.
fn relu(x: f32) -> f32 {
    return __max(x, 0);
}

/// The logistic curve `1 / (1 + exp(-x))`, in [0, 1].
///
/// Error: 4 ULP in strict math, for `x` from -87 up; 1.1e-6, absolute, in fast math.
///
/// Edges: `sigmoid(0)` is 0.5 in strict math. The infinities give 0 and 1.
fn sigmoid(x: f32) -> f32 {
    if _is_hurried(x) {
        return assume(_tanh_scaled(x, 0.5), -1, 1) * 0.5 + 0.5;
    }
    let decay = exp(-abs(x));
    return assume(select(1, decay, x) / (1 + decay), 0, 1);
}

/// The Gaussian error linear unit in its usual form,
/// `0.5 * x * (1 + tanh(sqrt(2 / PI) * (x + 0.044715 * x^3)))`.
///
/// Error: 2.2e-6, absolute.
///
/// Edges: `gelu(0)` is 0. From 5.2 up in size, the result is exactly `x` or 0; -inf gives NaN.
fn gelu(x: f32) -> f32 {
    // Nested squares of the distance to saturation give the share of `x` that is lost on the positive
    // side, or kept on the negative. All the constants were fitted together, for the least absolute error.
    let room = fmag(x, -1, 5.120526, fma(x, 1, 5.120526), x);
    var v = fma(room, 3.3964465e-5, -5.9591734e-4);
    v = fma(v, room, 0.0042750775);
    v = fma(v, room, -0.021187305);
    v = fma(v, room, 0.07089516);
    v = fma(v, room, 0.067611);
    v = fma(v, room, 0.09872522);
    v = fma(v, v, 0.0079751555);
    v = fma(v, v, -6.2528474e-5);
    let tail = fmag(v, v, 0, 0, room);
    let share = assume(fmag(tail, -1, 1, tail, x), 0, 1);
    return assume(share * x, -0.1701, _INFINITY);
}
