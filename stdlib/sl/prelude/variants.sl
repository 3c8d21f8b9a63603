// The `cheaper` facts of the routines, for arguments that no fitted curve can serve. Each takes the
// arguments and two constants, and stays within `absolute + relative * |y|` of the routine's own
// result `y`. Where it has nothing shorter it calls the routine.

/// Of the error, the logarithm takes 45% and the exponential 35%. The rest covers that of `pow`.
fn _cheaper_pow(x: f32, y: f32, absolute: f32, relative: f32) -> f32 {
    let (low, high, _least) = range_of(x);
    let (first, last, _least_y) = range_of(y);
    // A smaller base gives at most half of the absolute error, whatever the exponent.
    let start = first > 0 && absolute > 0 ? __max(low, pow(__min(absolute, 1) / 2, 1 / first)) : low;
    // A constant exponent may be whole, and then a negative base does not count as 0.
    if start < 1e-30 || start >= high || high > 1e30 || low < 0 && first == last {
        return pow(x, y);
    }
    let base = start > low ? assume(max(x, start), start, high) : x;
    let logarithms = log2(f32x2(start, high));
    let corners = f32x4(logarithms * first, logarithms * last);
    let bottom = min(min(corners.x, corners.y), min(corners.z, corners.w));
    let top = max(max(corners.x, corners.y), max(corners.z, corners.w));
    let share = __min(relative + absolute * exp2(-top), 0.05);
    let error = 0.45 * share / (_LN_2 * _extent(y));
    if bottom < -1e4 || top > 100 || share < 1e-4 || error < 4e-6 + 1.2e-7 * _extent(log2(base)) {
        return pow(x, y);
    }
    let exponent = _short_log2(base, error);
    let (near, far) = (__max(top * _LN_2, 0), __max(-bottom * _LN_2, 0));
    var parts = 8;
    for _squares in 0..7 {
        let allowed = 0.35 * share - 3e-7 * parts;
        let size = __max(near, far);
        if size * size * size <= 4 * parts * parts * allowed && size <= 0.3 * parts {
            return _exp2_in_parts(exponent, y, parts, false);
        }
        // Below 1 the error is at most 0.33 / parts^2, however small the result.
        let holds_below = 0.33 / (parts * parts) + 3e-7 * parts <= 0.35 * absolute;
        if holds_below && near * near * near <= 6 * parts * parts * allowed {
            return _exp2_in_parts(exponent, y, parts, far > parts);
        }
        parts *= 2;
    }
    return bottom < -120 ? pow(x, y) : _exp2_of_product(exponent, y);
}

/// `exp2(a * b)` as Taylor's parabola for one of its equal `parts`, squared again and again.
@precise
fn _exp2_in_parts(a: f32, b: f32, parts: f32, passes_vertex: bool) -> f32 {
    let line = fma(a, b * (_LN_2 * _SQRT_HALF / parts), _SQRT_HALF);
    return _whole_power(fmag(line, line, 0.5, 0.5, passes_vertex ? line : 1), parts);
}

fn _cheaper_log2(x: f32, absolute: f32, _relative: f32) -> f32 {
    let (low, high, _least) = range_of(x);
    let error = absolute - 1.2 * _logarithm_error(x, _extent(log2(x)));
    return low < _SMALLEST || high > _LARGEST || error < 4e-6 ? log2(x) : _short_log2(x, error);
}

fn _cheaper_log(x: f32, absolute: f32, relative: f32) -> f32 {
    let (low, high, _least) = range_of(x);
    if low < _SMALLEST || high > _LARGEST || absolute < 1.5e-4 {
        return log(x);
    }
    return fma(_cheaper_log2(x, absolute, relative), _LN_2, 0);
}

/// `log2` of a normal `x > 0`, within a constant `error` of at least 4e-6 before the last rounding.
fn _short_log2(x: f32, error: f32) -> f32 {
    let (f, e, _is_positive) = _split_for_log(x, 1);
    // Minimax fits of log2(1 + f) on [0, 1], over f.
    let terms = error > 6.4e-3 ? [0, 0, 0, 0, -0.36326662, 1.3569453]
        : error > 7.8e-4 ? [0, 0, 0, 0.16537964, -0.58920205, 1.4245927]
        : error > 1.04e-4 ? [0, 0, -0.084766954, 0.3255929, -0.6799427, 1.4390146]
        : error > 1.5e-5 ? [0, 0.046384525, -0.19626784, 0.41759446, -0.70966244, 1.4419656]
        : [-0.026457028, 0.12345036, -0.27953702, 0.4582703, -0.7182818, 1.4425532];
    return fma(_horner(f, terms), f, e);
}

fn _cheaper_sin(x: f32, absolute: f32, _relative: f32) -> f32 {
    if _extent(x) > 1e4 || absolute < 8e-6 {
        return sin(x);
    }
    // Minimax fits in the units of `_reduce_briefly`.
    let terms = absolute > 7e-3 ? [0, 0, 0, 2.1909347, -5.59633, 3.2645152]
        : absolute > 2.6e-4 ? [0, 0, -0.6398322, 3.1924396, -6.0430403, 3.3140655]
        : [0, 0.10420566, -0.8500945, 3.333736, -6.0781584, 3.3164165];
    let angle = _reduce_briefly(x);
    return fma(_horner(fma(angle, angle, 0), terms), angle, 0);
}

fn _cheaper_cos(x: f32, absolute: f32, _relative: f32) -> f32 {
    if _extent(x) > 1e4 || absolute < 9e-6 {
        return cos(x);
    }
    // Fits of sqrt(2) * cos(x/2), likewise.
    let terms = absolute > 6.6e-4 ? [0, 0, 0, 0.40822244, -1.9363058, 1.4139835]
        : [0, 0, -0.038161255, 0.44445658, -1.9442446, 1.4142112];
    let angle = _reduce_briefly(x);
    let half = _horner(fma(angle, angle, 0), terms);
    return fma(half, half, -1);
}

/// The polynomial with these constant `terms`, the highest first. Zeros only pad the front.
fn _horner(x: f32, terms: [f32; 6]) -> f32 {
    var sum = terms[0];
    for i in 1..6 {
        sum = terms[i - 1] == 0 ? terms[i] : fma(x, sum, terms[i]);
    }
    return sum;
}
