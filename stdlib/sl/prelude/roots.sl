// Square and cube roots.
//
// A guess `s` at 1/sqrt(x) is judged by `y = s * s * x`. A polynomial step multiplies it by the
// minimax (Remez) fit of 1/sqrt(y) on the range that `y` can have. Each fit is scaled so that its
// leading coefficient is 1, which saves an instruction and is why `y` settles near 0.675, not 1.
// A step of odd degree turns the sign, so the guesses before it are negative.

/// The square root of `x`.
///
/// Domain: 0 and normal `x > 0`.
///
/// Error: 2 ULP. Strict math is exact wherever the root is an f32, and rounds all but about one
/// root in a million correctly. That rounding, and the exactness where subnormals are flushed, need
/// `x` to be at least 2^-100.
///
/// Edges: +inf, NaN and negative numbers come back unchanged.
@routine(
    meaning = root,
    monotone = rising,
    native = sqrt,
    domain = _is_not_negative,
    derivative = _sqrt_slope,
    error = _root_error,
    divides = _over_root,
)
@precise
fn sqrt(x: f32) -> f32 {
    let (low, high, least) = range_of(x);
    let s = _root_guess(x, select(low, least, low - least), high);
    let rough = s * x;
    let gain = _root_gain(rough, s);
    // The guess is NaN for +inf, and has the sign that makes `rough` negative where `x` is.
    let is_valid = high > _LARGEST ? rough : low < 0 ? x : 1;
    var result = fmag(rough, gain, rough, x, is_valid);
    if !_is_hurried(x) {
        // Newton's step, with the exact remainder.
        let root = fma(rough, gain, rough);
        result = fmag(fma(root, root, -x), fma(s, gain, s) * -0.5, root, x, is_valid);
    }
    return _roughly_within(result, low > 0 ? _sqrt_any(low) : low, _sqrt_any(high));
}

/// `a / root` in fast math, where `root` is `sqrt(x)`, whose guess serves the reciprocal too.
fn _over_root(a: f32, root: f32, x: f32) -> f32 {
    let (low, high, least) = range_of(x);
    // The guess for 0 is that of the least size, so only a tiny one can stand in for infinity.
    if !_is_hurried(x) || low <= 0 && least >= 1e-12 {
        return a / root;
    }
    let s = _root_guess(x, select(low, least, low - least), high);
    let gain = _root_gain(fma(s, x, 0), s);
    let (first, last, _least) = range_of(root);
    return a * _bound_inverse(fmag(s, gain, s, 0, high <= _LARGEST ? 1 : gain), first, last);
}

/// `1 / sqrt(x)`, for less than the price of either.
///
/// Domain: normal `x > 0`.
///
/// Error: 1.1 ULP in strict math, which is exact at powers of 4; 2 ULP in fast math.
///
/// Edges: 0 gives a finite positive number, and +inf gives 0. A negative `x` gives nothing useful.
@routine(
    meaning = inverse_root,
    monotone = falling,
    native = rsqrt,
    domain = _is_positive,
    derivative = _rsqrt_slope,
    error = _root_error,
)
@precise
fn rsqrt(x: f32) -> f32 {
    let (low, high, least) = range_of(x);
    if low >= 1 && high <= 2 && _is_hurried(x) {
        return assume(_rsqrt_first_binade(x), 0.7071, 1.000001);
    }
    let s = _root_guess(x, select(low, least, low - least), high);
    let gain = _root_gain(s * x, s);
    var result = fmag(s, gain, s, 0, high <= _LARGEST ? 1 : gain);
    if !_is_hurried(x) {
        let root = result * x;
        result = fmag(fma(root, result, -1), result * -0.5, result, result, root);
    }
    if low < 0 {
        return result;
    }
    let first = high <= _LARGEST ? _rsqrt_any(high) : 0;
    return _roughly_within(result, first, low > 1e-37 ? _rsqrt_any(low) : 1e20);
}

/// `rsqrt` on [1, 2] within 1.38 ULP, from compiler/superopt/sequences/rsqrt_1_2.fasm.
fn _rsqrt_first_binade(x: f32) -> f32 {
    let s = fma(fma(x, 0.12145489, -0.6005617), x, 1.2983756);
    let centered = fma(fma(s, x, -1.235326e-8), s, -1.1258084);
    return fma(s, fma(centered, centered, 0.013933062), s);
}

/// WGSL's name for `rsqrt`.
fn inverseSqrt(x: f32) -> f32 {
    return rsqrt(x);
}

/// `sqrt` within 2 ULP, without a look at the range. Planning uses it on constants.
fn _sqrt_any(x: f32) -> f32 {
    return x <= _LARGEST ? x * _rsqrt_any(x) : x;
}

/// `rsqrt` within 2 ULP, without a look at the range. Planning uses it on constants.
fn _rsqrt_any(x: f32) -> f32 {
    let s = _root_guess_any(x);
    return fma(s, _root_gain(s * x, s), s);
}

/// The last step, from `y = rough * s` in [0.670, 0.681], less 1. Its relative error is 4.2e-8.
fn _root_gain(rough: f32, s: f32) -> f32 {
    let centered = fma(rough, s, -1.125814);
    return fma(centered, centered, 0.013928025);
}

/// A guess that is ready for `_root_gain`, for `x` in [`least`, `high`].
fn _root_guess(x: f32, least: f32, high: f32) -> f32 {
    // The margins keep values just outside the range accurate.
    let start = least * 0.998;
    let end = high * 1.002;
    if start < 1e-24 || end > 1e24 || end > start * 1.5e26 || end < start {
        return _root_guess_any(x);
    }
    if end > start * 93000 || start < 1e-12 || end > 1e12 {
        return _narrow_root(_snapped_lines(x, start, end), x);
    }
    let unit = _rsqrt_any(start);
    return _root_guess_bounded(x, unit, end * unit * unit);
}

/// A guess for `x * unit * unit` in [1, `span`].
@precise
fn _root_guess_bounded(x: f32, unit: f32, span: f32) -> f32 {
    let square = unit * unit;
    let cube = square * unit;
    if span < 2.04 {
        // The minimax quadratic for 0.822/sqrt(x) on [1, 2.04], with a relative error of 0.0035.
        return fma(fma(x, 0.11796748 * cube * square, -0.59093523 * cube), x, 1.291997 * unit);
    }
    if span < 546 {
        // Each minimax line serves a ratio of 8.175.
        let lines = span < 8.17 ? 1 : span < 66.8 ? 2 : 3;
        let first = f32x2(0.7032813 * unit, -0.058438793 * cube);
        return _improve_root(_envelope(x, lines, 1, first, f32x2(0.34974328, 0.12232037)), x);
    }
    // Each minimax line serves a ratio of 45.4, and leaves `y` in [0.151, 1.231].
    let first = f32x2(0.39544263 * unit, -0.007441567 * cube);
    let s = _envelope(x, span < 2060 ? 2 : 3, -1, first, f32x2(0.14841038, 0.022025641));
    return _improve_root(s * fma(s * x, s, -1.8124752), x);
}

/// The step from `y` in [0.416, 0.882].
@precise
fn _improve_root(s: f32, x: f32) -> f32 {
    let centered = fma(s * x, s, -1.0679688);
    return s * fma(centered, centered, 0.844087);
}

/// A negative guess that leaves `y` in [0.052, 2.01], at one instruction for every 8 binades.
///
/// Each line is negative on its own binades and positive above them, so it is also the guard that
/// replaces it with the next. Near the crossing it would be too small to use, but the lines see
/// only powers of two, and cross at 1.097 times one.
@precise
fn _snapped_lines(x: f32, start: f32, end: f32) -> f32 {
    let power = _snap(x);
    var top = _snap(start) * 128;
    let unit = _rsqrt_any(top);
    var depth = -2.9995 * unit;
    var slope = 2.7342753 * unit * unit * unit;
    var s = fma(power, slope, depth);
    for _line in 0..11 {
        if top * 1.5 > end {
            break;
        }
        top *= 256;
        depth *= 0.0625;
        slope *= 0.00024414062;
        s = fmag(power, slope, depth, s, s);
    }
    return s;
}

/// A guess for any normal `x`; NaN for +inf.
@precise
fn _root_guess_any(x: f32) -> f32 {
    // Three lines of 85 binades, chained as in `_snapped_lines`. No f32 is within 2e-8 of a
    // crossing, and the ladder reaches far enough to make up for that.
    var s = fma(x, 4.690051e30, -2.1541162e18);
    s = fmag(x, 1.9491853e-8, -346333.34, s, s);
    s = fmag(x, 0, -5.5682598e-8, s, s);
    // Each step halves the range of the exponent of `y`, down to [0.052, 2.01].
    s = fmag(s, 4.444368e-7, 0, s, fma(s * x, s, -2.629962e11));
    s = fmag(s, 6.6666096e-4, 0, s, fma(s * x, s, -116885.19));
    s = fmag(s, 0.025819778, 0, s, fma(s * x, s, -77.92279));
    s = fmag(s, 0.16068535, 0, s, fma(s * x, s, -2.011949));
    return _narrow_root(s, x);
}

/// The steps of degree 2 and 3 that take `y` from [0.052, 2.01] through [0.344, 1.141].
@precise
fn _narrow_root(guess: f32, x: f32) -> f32 {
    let first = fma(guess * x, guess, -1.4962903);
    let s = guess * fma(first, first, 0.48626804);
    let second = fma(s * x, s, -1.0173374);
    return s * fma(fma(second, second, 0.40433475), second, -0.8181474);
}

/// The cube root of `x`, with its sign.
///
/// Domain: 0 and normal `x`.
///
/// Error: 1 ULP in strict math, which is exact wherever the root is an f32; 2 ULP in fast math.
///
/// Edges: the infinities and NaN come back unchanged.
@routine(monotone = rising, derivative = _cbrt_slope, error = _few_ulp)
@precise
fn cbrt(x: f32) -> f32 {
    let (low, high, least) = range_of(x);
    let size = __max(_extent(x), _SMALLEST);
    let sign = low >= 0 ? 1 : select(1, -1, x);
    let first = _eights_in(__min(least, size));
    let (m, scale) = _split_in_eights(x * sign, sign, first, _eights_in(size));
    // A minimax polynomial for m^(-1/3) on [1, 8], and a step that brings it within 8.7e-5 in fast
    // math, or 5.7e-6.
    var s = fma(fma(m, 0.009521139, -0.13616236), m, 0.89946645);
    var step = f32x2(-0.9209593, 1.0828168);
    if !_is_hurried(x) {
        s = fma(fma(fma(m, -0.002047932, 0.036940098), m, -0.23955381), m, 0.9977823);
        step = f32x2(-0.9189198, 1.0844234);
    }
    let centered = fma(s * s, s * m, step.x);
    s *= fma(centered, centered, step.y);
    // Newton's step, with a remainder that is exact for a short root.
    let rough = m * (s * s);
    let root = fma(fma(rough * rough, rough, -m), (s * s) * -0.33333334, rough);
    let result = fmag(root, scale, 0, x, high <= _LARGEST && low >= -_LARGEST ? 1 : root);
    let top = size > _LARGEST ? size : _two_to(_eights_in(size) + 1);
    if low > _SMALLEST {
        return _within(result, _two_to(_eights_in(low)) * 0.9999, top * 1.0001);
    }
    return _signed_within(result, x, top * 1.0001);
}

/// The k for which a constant lies in [8^k, 8^(k + 1)).
fn _eights_in(x: f32) -> f32 {
    return _round_small((_exponent_of(x, 1) - 1) * 0.33333334);
}

/// `m` in [1, 8) and `sign * 2^k`, where `x = m * 8^k` and `k` is in [`first`, `last`].
@precise
fn _split_in_eights(x: f32, sign: f32, first: f32, last: f32) -> (f32, f32) {
    // The lower half moves up to `middle`, and then everything moves down to it. Near the
    // largest numbers it must be the smaller half, or it would overflow.
    let middle = first + _round_small((last - first) * 0.5 + (last > 41 ? -0.25 : 0.25));
    var state = f32x2(x, sign * _two_to(middle));
    if first < middle {
        let factors = f32x2(_two_to(3 * (middle - first)), _two_to(first - middle));
        state = fmag(state, factors, 0, state, _two_to(3 * middle) - x);
    }
    var eights = 32;
    for _step in 0..6 {
        if eights <= last - middle {
            let excess = state.x - _two_to(3 * (middle + eights));
            state = fmag(state, f32x2(_two_to(-3 * eights), _two_to(eights)), 0, state, excess);
        }
        eights *= 0.5;
    }
    return (state.x * _two_to(-3 * middle), state.y);
}
