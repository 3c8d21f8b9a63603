// Division.
//
// A guess `s` at 1/x is judged by `s * x`. A ladder step scales the guess where that product is far
// from 1, which halves the range of its exponent. Polynomial steps then multiply the guess by the
// minimax (Chebyshev) fit of 1/(s * x) on the range that is left.

/// Up to this size a reciprocal is normal: 2^126.
const _INVERTIBLE = 8.507059e37;

/// `1 / x`.
///
/// Domain: normal `x`; up to 2^126 in size in fast math.
///
/// Error: 0.51 ULP in strict math; 1.4 ULP in fast math.
///
/// Edges: 0 gives +inf, and an infinity gives 0.
fn rcp(x: f32) -> f32 {
    return div(1, x);
}

/// `a` divided by `b`. This is the `/` operator.
///
/// A constant divisor costs one or two instructions, and a divisor that is used again is inverted
/// only once. In fast math, dividing by a `sqrt` or a `length` multiplies by its `rsqrt`.
///
/// Domain: normal `a`, `b` and quotient. In fast math, or where subnormals are flushed, `b` is at
/// most 2^126 in size.
///
/// Error: 2.5 ULP. Strict math is exact wherever the quotient is an f32 and `a` is at least 2^-125
/// in size, and rounds all but about one quotient in a million correctly. That rounding, and the
/// exactness where subnormals are flushed, need `a` and the quotient to be at least 2^-100.
///
/// Edges: `1 / 0` is +inf, `0 / 0` is NaN, `1 / inf` is 0, and overflow gives an infinity.
/// In fast math, `1 / sqrt(0)` is finite, and above 1e5. A subnormal `b` may count as 0, even where
/// `b > 0` holds, so guard with a small normal number: `b > 1e-37 ? a / b : 0`. Between 2^126 and
/// the infinity, where `b` leaves the domain, the quotient may come out as 0 or be off by half.
@routine(
    meaning = quotient,
    native = div,
    domain = _has_divisor,
    derivative = _div_slopes,
    error = _quotient_error,
)
fn div(a: f32, b: f32) -> f32 {
    let (low, high, least) = range_of(b);
    if low == high && abs(low) > 1e-30 && abs(low) < 1e20 {
        return _divide_by_constant(a, low);
    }
    if least > 0 && least < _SMALLEST && __max(_extent(a), _extent(b)) < 1e30 {
        // A test against 0 has let subnormals through, and there is room to make them normal.
        return _divide(fma(a, 16777216, 0), fma(b, 16777216, 0));
    }
    return _divide(a, b);
}

fn _divide(a: f32, b: f32) -> f32 {
    let (low, high, _least) = range_of(b);
    let (unbounded, is_finite) = _inverse(b);
    let inverse = _bound_inverse(unbounded, low, high);
    if is_fast() && !(low == high && _is_constant(a)) {
        return a * inverse;
    }
    return _correct_quotient(a, b, inverse, is_finite);
}

fn _divide_by_constant(a: f32, b: f32) -> f32 {
    let guess = _inverse_any(b);
    let nearest = fma(fma(guess, -b, 1), guess, guess);
    let shortfall = fma(nearest, -b, 1);
    if shortfall == 0 || _is_hurried(a) {
        return a * nearest;
    }
    if _is_constant(a) {
        return _correct_quotient(a, b, nearest, 1);
    }
    // 1/b in two words. Both have the same sign, so that an infinite `a` stays infinite.
    let head = fmag(nearest, -5.9604645e-8, nearest, nearest, -shortfall);
    let tail = fma(head, -b, 1) * nearest;
    return fma(a, head, fma(a, tail, 0));
}

/// `a * inverse`, corrected by its own remainder, which a fused multiply-add gives exactly.
/// The guard `is_finite` tells of `b`.
@precise
fn _correct_quotient(a: f32, b: f32, inverse: f32, is_finite: f32) -> f32 {
    let quotient = a * inverse;
    let (low, high, _least) = range_of(quotient);
    if _extent(quotient) < 1e38 && _extent(b) <= _LARGEST {
        return _roughly_within(fma(fma(quotient, -b, a), inverse, quotient), low, high);
    }
    // An infinity makes the remainder useless, and each of these guards NaN.
    if _is_constant(a) {
        let rest = fma(quotient, -b, a);
        return _roughly_within(fmag(rest, inverse, quotient, quotient, fma(rest, 0, 1)), low, high);
    }
    // The remainder can take the register of `a`. Where it stays `a`, it doubles 0 or an infinity.
    let rest = fmag(quotient, -b, a, a, fma(quotient, 0, is_finite));
    return _roughly_within(fma(rest, inverse, quotient), low, high);
}

/// `inverse`, known to be the reciprocal of a value in [`low`, `high`].
fn _bound_inverse(inverse: f32, low: f32, high: f32) -> f32 {
    if low >= 0 {
        let least = high < 1e37 ? _inverse_any(high) : 0;
        return _roughly_within(inverse, least, low > 1e-37 ? _inverse_any(low) : _INFINITY);
    }
    if high < -1e-37 {
        return _roughly_within(inverse, _inverse_any(high), low > -1e37 ? _inverse_any(low) : 0);
    }
    return inverse;
}

/// `1 / x` within 1.4 ULP, by the shortest sequence for the range of `x`, and a guard that holds
/// where `x` is finite.
fn _inverse(x: f32) -> (f32, f32) {
    let (low, high, _least) = range_of(x);
    if low >= 0 {
        return _inverse_positive(x, low, high);
    }
    if high < 0 {
        let (size, is_finite) = _inverse_positive(-x, -high, -low);
        return (-size, is_finite);
    }
    // In strict math the ladder gains a step for the two highest binades.
    let reaches_top = !_is_hurried(x) && _extent(x) > _INVERTIBLE;
    return _negative_ratio(1, _widen(_signed_guess(x), -x, reaches_top), -x);
}

/// `1 / x` within 0.8 ULP, for sizes up to 2^126. Planning uses it on constants.
fn _inverse_any(x: f32) -> f32 {
    let (inverse, _is_finite) = _negative_ratio(1, _widen(_signed_guess(x), -x, false), -x);
    return inverse;
}

/// A guess with the sign of `x`. Zero counts as positive.
@precise
fn _signed_guess(x: f32) -> f32 {
    let guess = _split_at_one(x);
    return fmag(guess, -1, 0, guess, fma(x, 16777216, _SMALLEST));
}

/// A negative guess for which `guess * x` has a size in [2^-126, 1]: a ladder's start and first
/// step in one. No f32 has the square 1.45, so the guess is never 0.
fn _split_at_one(x: f32) -> f32 {
    let guess = fma(x, x, -1.45);
    return select(-_SMALLEST, guess, guess);
}

/// `_inverse` for an `x` in [`low`, `high`] that is not negative.
fn _inverse_positive(x: f32, low: f32, high: f32) -> (f32, f32) {
    if _is_narrow(low, high) {
        // The margin keeps values just outside the range accurate.
        let unit = _inverse_any(low) * 1.002;
        return (_inverse_bounded(x, unit, high * unit * 1.002), 1);
    }
    let guess = _positive_guess(x, low, high, !_is_hurried(x) && high > _INVERTIBLE);
    let (negative, is_finite) = _negative_ratio(1, guess, x);
    return (-negative, is_finite);
}

/// Whether `_inverse_bounded` serves a range.
fn _is_narrow(low: f32, high: f32) -> bool {
    return low > 1e-9 && low < 1e6 && high < low * 2.8e16;
}

/// A guess that is ready for `_negative_ratio`, for an `x` in [`low`, `high`] that is not negative.
fn _positive_guess(x: f32, low: f32, high: f32, reaches_top: bool) -> f32 {
    if low >= 1 {
        return _lower_top(_split_above_one(x), x, reaches_top);
    }
    if high <= 1.2 || high > 1e18 {
        return _widen(_split_at_one(x), x, reaches_top);
    }
    // Each line is negative on its own binades, and above them the guard that replaces it.
    let first = fma(x, 1.5e38, -1.6465189e19);
    let second = fmag(x, 1.163, -1.45, first, first);
    return select(-1.2769366e-19, second, second);
}

/// As `_split_at_one`, but at 2^63, the middle of the binades from 1 up.
fn _split_above_one(x: f32) -> f32 {
    let guess = fma(x, 1.5281426e-38, -2.1684043e-19);
    return select(-_SMALLEST, guess, guess);
}

/// The step for the two highest binades, if they are wanted.
@precise
fn _lower_top(guess: f32, x: f32, reaches_top: bool) -> f32 {
    return reaches_top ? fmag(guess, 0.25, 0, guess, fma(guess, -x, -1.77)) : guess;
}

/// The step that takes `-guess * x` from [2^-126, 1] to [2^-62, 1].
fn _widen(guess: f32, x: f32, reaches_top: bool) -> f32 {
    let s = _lower_top(guess, x, reaches_top);
    return fmag(s, 1.1355303e19, 0, s, fma(s, x, 1.5576793e-19));
}

/// `-a / x`, from a guess for which `-guess * x` is in [2^-62, 1]. The second result is a guard that
/// holds where `x` is finite.
@precise
fn _negative_ratio(a: f32, guess: f32, x: f32) -> (f32, f32) {
    var s = fmag(guess, 3.369763e9, 0, guess, fma(guess, x, 5.24901e-10));
    s = fmag(s, 58049.66, 0, s, fma(s, x, 3.0470326e-5));
    s = fmag(s, 240.93497, 0, s, fma(s, x, 0.007341367));
    s = fmag(s, 15.52208, 0, s, fma(s, x, 0.11395329));
    s = fmag(s, 3.9398072, 0, s, fma(s, x, 0.448954));
    // The product is in [0.449, 1.769]. Fits of degree 1 and 2 bring it within 0.0025 of 1. The
    // first factor is not positive for an infinite `x`, and then steers the result to 0.
    let linear = fma(s, x, 2.217746);
    let closer = s * linear;
    let centered = fma(closer, x, 1.5177792);
    let close = fmag(closer, fma(centered, centered, 0.7323245), 0, 0, linear);
    let error = fmag(close, x, 1, s, linear);
    // For a subnormal `x` only the last step overflows, so a smaller `a` comes before it.
    let rough = close * a;
    return (fma(rough, fma(error, error, error), rough), linear);
}

/// `-near / far`, which stays in [-1, 0] for every `near` from 0 up to a `far` in [`low`, `high`].
@precise
fn _negative_share(near: f32, far: f32, low: f32, high: f32) -> f32 {
    if _is_narrow(low, high) {
        let (inverse, _is_finite) = _inverse_positive(far, low, high);
        return -near * inverse;
    }
    if high <= _INVERTIBLE {
        let (share, _is_finite) = _negative_ratio(near, _positive_guess(far, low, high, false), far);
        return share;
    }
    // The two highest binades have subnormal reciprocals, so from 4.8 up both numbers move down.
    let line = fma(far, 0.3, -1.45);
    let pair = fmag(f32x2(near, far), 0.25, 0, f32x2(near, far), line);
    let guess = _widen(select(-_SMALLEST, line, line), pair.y, false);
    let (share, _is_finite) = _negative_ratio(pair.x, guess, pair.y);
    return share;
}

/// `1 / x`, where `x * unit` is in [1, `span`].
@precise
fn _inverse_bounded(x: f32, unit: f32, span: f32) -> f32 {
    if span < 2.3 {
        // The minimax cubic for 1/x on [1, 2.3], with a relative error of 0.0036.
        let square = unit * unit;
        let inner = fma(x, -0.1591327 * square * square, 1.0502759 * square * unit);
        return _finish_inverse(fma(fma(inner, x, -2.5321991 * square), x, 2.6375053 * unit), x);
    }
    if span < 19 {
        let guess = _inverse_lines(x, span < 4.37 ? 1 : 2, unit, 0.765625, 0.22883295);
        return _finish_inverse(_improve_inverse(guess, x), x);
    }
    // Two lines, each for a ratio of 33.9, 321, 26200 or 1.7e8, leave `s * x` in 0.25 * [1, 9^n]
    // for n = 1, 2, 4 or 8.
    let narrowing = span < 1145 ? 0.029498525
        : span < 1.03e5 ? 0.0031152647
        : span < 6.8e8 ? 3.816794e-5
        : 5.882353e-9;
    var s = _inverse_lines(x, span < 33.9 ? 1 : 2, unit, 0.25, narrowing);
    if span >= 6.8e8 {
        s = fmag(s, 1.524158e-4, 0, s, fma(s, x, -1640.25));
    }
    if span >= 1.03e5 {
        s = fmag(s, 0.012345679, 0, s, fma(s, x, -20.25));
    }
    if span >= 1145 {
        s = fmag(s, 0.11111111, 0, s, fma(s, x, -2.25));
    }
    // The Chebyshev step from [0.25, 2.25] to [0.765625, 1.265625].
    let centered = fma(s, x, -1.875);
    return _finish_inverse(_improve_inverse(s * fma(centered, centered, 0.421875), x), x);
}

/// Chords of `least / x`, each over a ratio of `1 / narrowing`, from `1 / unit` up.
fn _inverse_lines(x: f32, lines: f32, unit: f32, least: f32, narrowing: f32) -> f32 {
    let height = least * unit;
    let first = f32x2(fma(height, narrowing, height), -height * unit * narrowing);
    return _envelope(x, lines, 1, first, f32x2(narrowing));
}

/// The Chebyshev step that takes `s * x` from [0.765625, 1.265625] to within 0.0039 of 1.
@precise
fn _improve_inverse(s: f32, x: f32) -> f32 {
    let centered = fma(s, x, -1.5234375);
    return s * fma(centered, centered, 0.7267456);
}

/// The Chebyshev step from within 0.0039 to within 1.5e-8. Adding to `s` rounds less than scaling
/// it.
fn _finish_inverse(s: f32, x: f32) -> f32 {
    let centered = fma(s, x, -1.5000057);
    return fma(s, fma(centered, centered, -0.25000572), s);
}
