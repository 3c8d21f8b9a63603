// Hashes and noise, without integers or bits.
//
// A fused multiply-add can keep the low digits of a product. Each coordinate is wrapped that way
// onto a short interval, and the fraction of a large cube of their sum is the hash. Every step is
// explicit, so a hash has the same value in strict and fast math and on every engine.

/// The step for each axis. Divided by the period of 32, they are far from any simple ratio.
const _STEPS = f32x3(6.1803398, 7.5487766, 5.698403);

/// One for each hash of a point.
const _OFFSETS = f32x3(19213.7, 23687.13, 14891.57);

/// A repeatable value in [0, 1] that looks random.
///
/// No shift of a grid of pixels or cells repeats the pattern. Points less than 1e-5 apart may
/// share a value, so scale them up first.
///
/// Domain: sizes up to 2^24. A larger coordinate counts as 0.
fn hash(x: f32) -> f32 {
    return _finish(_state(x), _OFFSETS.x);
}

/// A repeatable value in [0, 1] that looks random, for a point in the plane.
fn hash(p: f32x2) -> f32 {
    return _finish(_state(p), _OFFSETS.x);
}

/// A repeatable value in [0, 1] that looks random, for a point in space.
fn hash(p: f32x3) -> f32 {
    return _finish(_state(p), _OFFSETS.x);
}

/// Two unrelated hashes of a point in the plane.
fn hash2(p: f32x2) -> f32x2 {
    return _finish(_state(p), _OFFSETS.xy);
}

/// Three unrelated hashes of a point in space.
fn hash3(p: f32x3) -> f32x3 {
    return _finish(_state(p), _OFFSETS);
}

/// Smooth noise in [0, 1] that blends a random value at each whole number.
///
/// Domain: sizes up to 4e6. A larger coordinate counts as 0.
fn value_noise(x: f32) -> f32 {
    let (lanes, offset) = _axis(x, _STEPS.x, 64);
    let corners = _scramble(lanes);
    return _from_centered(_lerp(corners.x, corners.y, _smooth(offset)));
}

/// Smooth noise in [0, 1] that blends a random value at each corner of a square grid.
@precise
fn value_noise(p: f32x2) -> f32 {
    let (across, x) = _axis(p.x, _STEPS.x, 64);
    let (up, y) = _axis(p.y, _STEPS.y, 0);
    return _from_centered(_lerp_square(_scramble(across.xyxy + up.xxyy), _smooth(f32x2(x, y))));
}

/// Smooth noise in [0, 1] that blends a random value at each corner of a cubic grid.
@precise
fn value_noise(p: f32x3) -> f32 {
    let (across, x) = _axis(p.x, _STEPS.x, 64);
    let (up, y) = _axis(p.y, _STEPS.y, 0);
    let (deep, z) = _axis(p.z, _STEPS.z, 0);
    let square = across.xyxy + up.xxyy;
    let weight = _smooth(f32x3(x, y, z));
    let front = _lerp_square(_scramble(square + deep.x), weight.xy);
    let back = _lerp_square(_scramble(square + deep.y), weight.xy);
    return _from_centered(_lerp(front, back, weight.z));
}

/// Noise in [-1, 1] that is 0 at each whole number and has a random slope there.
///
/// It shows the grid less than `value_noise` does, at a higher price.
///
/// Domain: sizes up to 4e6. A larger coordinate counts as 0.
@precise
fn gradient_noise(x: f32) -> f32 {
    let (lanes, offset) = _axis(x, _STEPS.x, 64);
    let corners = _scramble(lanes) * f32x2(offset, offset - 1);
    return _from_slopes(_lerp(corners.x, corners.y, _smoother(offset)), 4);
}

/// Noise in [-1, 1] that is 0 at each corner of a square grid and has a random slope there.
@precise
fn gradient_noise(p: f32x2) -> f32 {
    let (across, x) = _axis(p.x, _STEPS.x, 64);
    let (up, y) = _axis(p.y, _STEPS.y, 0);
    let corners = _ramps(_scramble(across.xyxy + up.xxyy), x, y);
    return _from_slopes(_lerp_square(corners, _smoother(f32x2(x, y))), 2);
}

/// Noise in [-1, 1] that is 0 at each corner of a cubic grid and has a random slope there.
@precise
fn gradient_noise(p: f32x3) -> f32 {
    let (across, x) = _axis(p.x, _STEPS.x, 64);
    let (up, y) = _axis(p.y, _STEPS.y, 0);
    let (deep, z) = _axis(p.z, _STEPS.z, 0);
    let square = across.xyxy + up.xxyy;
    let weight = _smoother(f32x3(x, y, z));
    let near = _scramble(square + deep.x);
    let far = _scramble(square + deep.y);
    let front = _lerp_square(fma(_next(_next(near)), z, _ramps(near, x, y)), weight.xy);
    let back = _lerp_square(fma(_next(_next(far)), z - 1, _ramps(far, x, y)), weight.xy);
    return _from_slopes(_lerp(front, back, weight.z), 1.3333333);
}

/// Fractal noise in [0, 1]: up to 8 layers of `value_noise`, each about twice as fine and half as
/// strong as the one before. Only a constant `octaves` saves the cost of the unused layers.
fn fbm(x: f32, octaves: f32) -> f32 {
    var layers = f32x2(value_noise(x), 1);
    var point = x;
    for octave in 1..8 {
        if octave >= octaves {
            break;
        }
        point = fma(point, 2.03, 17.3);
        layers += f32x2(value_noise(point), 1) * exp2(-octave);
    }
    return layers.x / layers.y;
}

/// Fractal noise in the plane. Each layer is turned, which hides the grid.
fn fbm(p: f32x2, octaves: f32) -> f32 {
    var layers = f32x2(value_noise(p), 1);
    var point = p;
    for octave in 1..8 {
        if octave >= octaves {
            break;
        }
        point = fma(point, 1.62, fma(point.yx, f32x2(1.22, -1.22), 17.3));
        layers += f32x2(value_noise(point), 1) * exp2(-octave);
    }
    return layers.x / layers.y;
}

/// Fractal noise in space.
fn fbm(p: f32x3, octaves: f32) -> f32 {
    var layers = f32x2(value_noise(p), 1);
    var point = p;
    for octave in 1..8 {
        if octave >= octaves {
            break;
        }
        point = fma(point.yzx, 2.03, 17.3);
        layers += f32x2(value_noise(point), 1) * exp2(-octave);
    }
    return layers.x / layers.y;
}

/// `x`, or 0 if it is larger than `size`. A known range makes this free.
fn _limit(x: f32, size: f32) -> f32 {
    return select(0, x, fma(x, x, -size * size));
}

/// `x * step` wrapped to within 16 of `center`, which is a multiple of 32.
@routine(shape = scrambled)
@precise
fn _lane(x: f32, step: f32, center: f32) -> f32 {
    return fma(x, step, (402653184 + center) - fma(x, step, 402653184));
}

/// `a * b` less the nearest whole number, for products up to 2^22.
@routine(shape = scrambled)
@precise
fn _wrap(a: f32, b: f32) -> f32 {
    return assume(fma(a, b, 12582912 - fma(a, b, 12582912)), -0.5, 0.5);
}

/// A hash in [-0.5, 0.5] of a sum of lanes, which is in [16, 112].
fn _scramble(lanes: f32) -> f32 {
    return _wrap(lanes, fma(lanes, lanes, 19213.7));
}

/// Another hash, from the low digits of one.
fn _next(scrambled: f32) -> f32 {
    return _wrap(scrambled, 761.37);
}

/// A number in [48, 80] that every digit of a point has stirred.
fn _state(x: f32) -> f32 {
    let lane = _lane(_limit(x, 16777216), _STEPS.x, 64);
    return _stir(lane, lane);
}

fn _state(p: f32x2) -> f32 {
    let lanes = _lane(_limit(p, 16777216), _STEPS.xy, 64);
    return _stir(lanes.x, lanes.y);
}

fn _state(p: f32x3) -> f32 {
    return _stir(_state(p.xy), _lane(_limit(p.z, 16777216), _STEPS.z, 64));
}

/// Joins two lanes by a product. In a sum, some shift of one would undo a shift of the other.
fn _stir(a: f32, b: f32) -> f32 {
    return _lane(a, fma(b, b, 17411.3), 64);
}

/// The fraction of a cubic of `state`. Adding 2^23 - 0.5 rounds it down to a whole number.
@routine(shape = scrambled)
@precise
fn _finish(state: f32, offset: f32) -> f32 {
    let factor = fma(state, state, offset);
    return assume(fma(state, factor, 8388608 - fma(state, factor, 8388607.5)), 0, 1);
}

/// The lanes of the whole numbers on both sides of `x`, and how far `x` is from the first.
@precise
fn _axis(x: f32, step: f32, center: f32) -> (f32x2, f32) {
    // At a whole number either cell gives the same noise, so rounding can stand in for `floor`.
    let near = _limit(x, 4e6);
    let cells = _shifted_cell(near) - f32x2(12582912, 12582911);
    return (_lane(cells, step, center), assume(near - cells.x, -1e-7, 1));
}

/// 12582912 plus the whole number below `x`.
@routine(shape = steps)
@precise
fn _shifted_cell(x: f32) -> f32 {
    return (x - 0.5) + 12582912;
}

/// At each corner of a square, the height at (`x`, `y`) of a random plane through that corner.
@precise
fn _ramps(corners: f32x4, x: f32, y: f32) -> f32x4 {
    return fma(_next(corners), y - f32x4(0, 0, 1, 1), corners * (x - f32x4(0, 1, 0, 1)));
}

fn _smooth(t: f32) -> f32 {
    return t * t * fma(t, -2, 3);
}

fn _smoother(t: f32) -> f32 {
    return t * t * t * fma(fma(t, 6, -15), t, 10);
}

fn _lerp(a: f32, b: f32, t: f32) -> f32 {
    return fma(b - a, t, a);
}

fn _lerp_square(corners: f32x4, t: f32x2) -> f32 {
    let rows = _lerp(corners.xz, corners.yw, t.x);
    return _lerp(rows.x, rows.y, t.y);
}

/// The factor leaves room for the rounding of the blends.
fn _from_centered(noise: f32) -> f32 {
    return assume(fma(noise, 0.999999, 0.5), 0, 1);
}

fn _from_slopes(noise: f32, gain: f32) -> f32 {
    return assume(noise * (gain * 0.99999), -1, 1);
}
