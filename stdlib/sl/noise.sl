// Hashes, noise and random points, without integers or bits.
//
// A fused multiply-add can keep the low digits of a product. Each coordinate is wrapped that way
// onto a short interval, and the low digits of a large product of these are the hash. Every step is
// explicit, so a hash has the same value in strict and fast math and on every engine.
//
// Each `seed` gives an unrelated pattern. It is any number up to 2^24 in size, and costs next to
// nothing if it is a constant or a uniform.

/// The step for each axis. Divided by the period of 32, they are far from any simple ratio.
const _STEPS = f32x3(6.1803398, 7.5487766, 5.698403);

/// One for each hash of a point.
const _OFFSETS = f32x3(19213.7, 23687.13, 14891.57);

/// Each takes a state from [48, 80] to between 2^23 and 2^24.
const _FACTORS = f32x3(181733.23, 203917.61, 192251.47);

/// Added under a root, this hides in the rounding and makes the root much shorter.
const _CORE = 1e-9;

/// A repeatable value in [0, 1] that looks random.
///
/// No shift of a grid of pixels or cells repeats the pattern. Points less than 1e-5 apart may
/// share a value, so scale them up first.
///
/// Domain: sizes up to 2^24. A larger coordinate counts as 0.
fn hash(x: f32, seed: f32 = 0) -> f32 {
    return _finish(_state(x), _seeded(_OFFSETS.x, seed));
}

/// A repeatable value in [0, 1] that looks random, for a point in the plane.
fn hash(p: f32x2, seed: f32 = 0) -> f32 {
    return _finish(_state(p), _seeded(_OFFSETS.x, seed));
}

/// A repeatable value in [0, 1] that looks random, for a point in space.
fn hash(p: f32x3, seed: f32 = 0) -> f32 {
    return _finish(_state(p), _seeded(_OFFSETS.x, seed));
}

/// Two unrelated hashes of a number or a point.
fn hash2(x: f32, seed: f32 = 0) -> f32x2 {
    return _finish(_state(x), _seeded(_OFFSETS.xy, seed));
}

/// Two unrelated hashes of a point in the plane.
fn hash2(p: f32x2, seed: f32 = 0) -> f32x2 {
    return _finish(_state(p), _seeded(_OFFSETS.xy, seed));
}

/// Two unrelated hashes of a point in space.
fn hash2(p: f32x3, seed: f32 = 0) -> f32x2 {
    return _finish(_state(p), _seeded(_OFFSETS.xy, seed));
}

/// Three unrelated hashes of a number or a point.
fn hash3(x: f32, seed: f32 = 0) -> f32x3 {
    return _finish(_state(x), _seeded(_OFFSETS, seed));
}

/// Three unrelated hashes of a point in the plane.
fn hash3(p: f32x2, seed: f32 = 0) -> f32x3 {
    return _finish(_state(p), _seeded(_OFFSETS, seed));
}

/// Three unrelated hashes of a point in space.
fn hash3(p: f32x3, seed: f32 = 0) -> f32x3 {
    return _finish(_state(p), _seeded(_OFFSETS, seed));
}

/// Smooth noise in [0, 1] that blends a random value at each whole number.
///
/// Domain: sizes up to 4e6. A larger coordinate counts as 0.
fn value_noise(x: f32, seed: f32 = 0) -> f32 {
    let (lanes, offset) = _axis(x, _STEPS.x, 64);
    let corners = _scramble(lanes, seed);
    return _from_centered(_lerp(corners.x, corners.y, _smooth(offset)));
}

/// Smooth noise in [0, 1] that blends a random value at each corner of a square grid.
@precise
fn value_noise(p: f32x2, seed: f32 = 0) -> f32 {
    let (across, x) = _axis(p.x, _STEPS.x, 64);
    let (up, y) = _axis(p.y, _STEPS.y, 0);
    return _from_centered(_lerp_square(_scramble(across.xyxy + up.xxyy, seed), _smooth(f32x2(x, y))));
}

/// Smooth noise in [0, 1] that blends a random value at each corner of a cubic grid.
@precise
fn value_noise(p: f32x3, seed: f32 = 0) -> f32 {
    let (across, x) = _axis(p.x, _STEPS.x, 64);
    let (up, y) = _axis(p.y, _STEPS.y, 0);
    let (deep, z) = _axis(p.z, _STEPS.z, 0);
    let square = across.xyxy + up.xxyy;
    let weight = _smooth(f32x3(x, y, z));
    let front = _lerp_square(_scramble(square + deep.x, seed), weight.xy);
    let back = _lerp_square(_scramble(square + deep.y, seed), weight.xy);
    return _from_centered(_lerp(front, back, weight.z));
}

/// Noise in [-1, 1] that is 0 at each whole number and has a random slope there.
///
/// It shows the grid less than `value_noise` does, at a higher price.
///
/// Domain: sizes up to 4e6. A larger coordinate counts as 0.
@precise
fn gradient_noise(x: f32, seed: f32 = 0) -> f32 {
    let (lanes, offset) = _axis(x, _STEPS.x, 64);
    let corners = _scramble(lanes, seed) * f32x2(offset, offset - 1);
    return _from_slopes(_lerp(corners.x, corners.y, _smoother(offset)), 4);
}

/// Noise in [-1, 1] that is 0 at each corner of a square grid and has a random slope there.
@precise
fn gradient_noise(p: f32x2, seed: f32 = 0) -> f32 {
    let (across, x) = _axis(p.x, _STEPS.x, 64);
    let (up, y) = _axis(p.y, _STEPS.y, 0);
    let corners = _ramps(_scramble(across.xyxy + up.xxyy, seed), x, y);
    return _from_slopes(_lerp_square(corners, _smoother(f32x2(x, y))), 2);
}

/// Noise in [-1, 1] that is 0 at each corner of a cubic grid and has a random slope there.
@precise
fn gradient_noise(p: f32x3, seed: f32 = 0) -> f32 {
    let (across, x) = _axis(p.x, _STEPS.x, 64);
    let (up, y) = _axis(p.y, _STEPS.y, 0);
    let (deep, z) = _axis(p.z, _STEPS.z, 0);
    let square = across.xyxy + up.xxyy;
    let weight = _smoother(f32x3(x, y, z));
    let near = _scramble(square + deep.x, seed);
    let far = _scramble(square + deep.y, seed);
    let front = _lerp_square(fma(_next(_next(near)), z, _ramps(near, x, y)), weight.xy);
    let back = _lerp_square(fma(_next(_next(far)), z - 1, _ramps(far, x, y)), weight.xy);
    return _from_slopes(_lerp(front, back, weight.z), 1.3333333);
}

/// Fractal noise in [0, 1]: up to 8 layers of `value_noise`, each about twice as fine and half as
/// strong as the one before. Only a constant `octaves` saves the cost of the unused layers.
/// A fraction counts as a whole layer; `fractal_noise` fades it in.
fn fbm(x: f32, octaves: f32, seed: f32 = 0) -> f32 {
    var layers = f32x2(value_noise(x, seed), 1);
    var point = x;
    for octave in 1..8 {
        if octave >= octaves {
            break;
        }
        point = fma(point, 2.03, 17.3);
        layers += f32x2(value_noise(point, seed), 1) * exp2(-octave);
    }
    return layers.x / layers.y;
}

/// Fractal noise in the plane. Each layer is turned, which hides the grid.
fn fbm(p: f32x2, octaves: f32, seed: f32 = 0) -> f32 {
    var layers = f32x2(value_noise(p, seed), 1);
    var point = p;
    for octave in 1..8 {
        if octave >= octaves {
            break;
        }
        point = fma(point, 1.62, fma(point.yx, f32x2(1.22, -1.22), 17.3));
        layers += f32x2(value_noise(point, seed), 1) * exp2(-octave);
    }
    return layers.x / layers.y;
}

/// Fractal noise in space.
fn fbm(p: f32x3, octaves: f32, seed: f32 = 0) -> f32 {
    var layers = f32x2(value_noise(p, seed), 1);
    var point = p;
    for octave in 1..8 {
        if octave >= octaves {
            break;
        }
        point = fma(point.yzx, 2.03, 17.3);
        layers += f32x2(value_noise(point, seed), 1) * exp2(-octave);
    }
    return layers.x / layers.y;
}

/// Noise in [-1, 1] on a grid of triangles or tetrahedra. It has no favored directions, and in
/// space it is shorter than `gradient_noise`. Its features are about half as wide.
///
/// Domain: sizes up to 1e6. A larger coordinate counts as 0.
@precise
fn simplex_noise(p: f32x2, seed: f32 = 0) -> f32 {
    var sum = 0;
    for corner in _triangle(p, seed) {
        let depth = _depth(f32x3(corner.xy, 0));
        sum = fma(depth * depth * depth, dot(corner.xy, _draw(corner.z).xy), sum);
    }
    return assume(sum * 46.75, -1, 1);
}

/// Noise in [-1, 1] on a grid of tetrahedra.
@precise
fn simplex_noise(p: f32x3, seed: f32 = 0) -> f32 {
    var sum = 0;
    for corner in _tetrahedron(p, seed) {
        let depth = _depth(corner.xyz);
        sum = fma(depth * depth * depth, dot(corner.xyz, _draw(corner.w)), sum);
    }
    return assume(sum * 43.68, -1, 1);
}

/// Fractal noise in [-1, 1]: layers of `simplex_noise`, each `lacunarity` times as fine and `gain`
/// times as strong as the one before.
///
/// A fraction in `octaves` fades the last layer in, so it can be animated. The top of its range
/// decides how many layers are paid for.
///
/// Domain: 1 to 8 `octaves`, and a `gain` in [0, 1].
fn fractal_noise(
    p: f32x2,
    octaves: f32,
    @range(0, 1) gain: f32 = 0.5,
    lacunarity: f32 = 2,
    seed: f32 = 0,
) -> f32 {
    var (sum, point) = (0, p);
    for share in _shares(octaves, gain) {
        if _is_nothing(share) {
            break;
        }
        sum = fma(simplex_noise(point, seed), share, sum);
        point = fma(point, 0.8 * lacunarity, fma(point.yx, f32x2(0.6, -0.6) * lacunarity, 17.3));
    }
    return assume(sum, -1, 1);
}

/// Fractal noise in space.
fn fractal_noise(
    p: f32x3,
    octaves: f32,
    @range(0, 1) gain: f32 = 0.5,
    lacunarity: f32 = 2,
    seed: f32 = 0,
) -> f32 {
    var (sum, point) = (0, p);
    for share in _shares(octaves, gain) {
        if _is_nothing(share) {
            break;
        }
        sum = fma(simplex_noise(point, seed), share, sum);
        // A mirrored layer lies across the grid of the one before.
        point = fma(point.yzx, f32x3(1, 1, -1) * lacunarity, 17.3);
    }
    return assume(sum, -1, 1);
}

/// A smooth random flow that neither gathers nor spreads what it carries: its divergence is 0.
///
/// Its root mean square speed is 1, and its eddies are about one unit wide. In the plane it runs
/// along the contours of `simplex_noise`.
///
/// Domain: sizes up to 1e6. A larger coordinate counts as 0.
@precise
fn curl_noise(p: f32x2, seed: f32 = 0) -> f32x2 {
    var slope = f32x2(0);
    for corner in _triangle(p, seed) {
        let depth = _depth(f32x3(corner.xy, 0));
        let tilt = _draw(corner.z).xy * (depth * depth);
        slope = fma(corner.xy, 6 * dot(corner.xy, tilt), fma(tilt, depth, slope));
    }
    return assume(slope.yx * f32x2(28.6, -28.6), -8, 8);
}

/// A smooth random flow in space whose divergence is 0.
@precise
fn curl_noise(p: f32x3, seed: f32 = 0) -> f32x3 {
    // Each corner has a random axis `a` and the potential `(a + cross(a, offset)) * depth^3`. Its
    // curl is a whirl around the axis and a jet along it.
    var (forward, backward) = (f32x3(0), f32x3(0));
    for corner in _tetrahedron(p, seed) {
        let offset = corner.xyz;
        let depth = _depth(offset);
        let axis = _draw(corner.w) * (depth * depth);
        forward = fma(offset.yzx, axis.zxy, fma(axis, fma(depth, 4 / 3, 0.5), forward));
        backward = fma(offset.zxy, axis.yzx, fma(offset, dot(offset, axis), backward));
    }
    return assume((forward - backward) * 46.5, -8, 8);
}

/// What `voronoi` finds in the plane.
struct Voronoi2 {
    /// To the nearest point.
    distance: f32,
    /// To the second nearest. It equals `distance` on the borders of the cells.
    second: f32,
    /// A hash of the nearest point, in [0, 1].
    id: f32,
    /// The way to the nearest point.
    offset: f32x2,
}

/// What `voronoi` finds in space.
struct Voronoi3 {
    /// To the nearest point.
    distance: f32,
    /// To the second nearest. It equals `distance` on the borders of the cells.
    second: f32,
    /// A hash of the nearest point, in [0, 1].
    id: f32,
    /// The way to the nearest point.
    offset: f32x3,
}

/// Cellular noise. Each point with whole coordinates moves at random within a box of side `jitter`.
///
/// The result has the `distance` and the `offset` to the nearest point, a hash of that point as its
/// `id`, and the distance to the `second` nearest. A field that is not read costs nothing.
///
/// Domain: sizes up to 4e6, and a `jitter` in [0, 1]. A larger coordinate counts as 0.
///
/// Error: only the neighboring boxes are searched. That always finds the nearest point for a
/// `jitter` up to 0.65, or 0.46 in space. At 1 it misses the nearest at fewer than 1 place in 10,000,
/// and the second at fewer than 1 in 1,000.
@precise
fn voronoi(p: f32x2, @range(0, 1) jitter: f32 = 1, seed: f32 = 0) -> Voronoi2 {
    var search = _Search();
    for y in _neighbors(p.y, _STEPS.y) {
        for x in _neighbors(p.x, _STEPS.x) {
            let state = _corner_state(f32x3(x.y, y.y, 0), seed);
            search = _visit(search, f32x3(_jolt(f32x3(x.x, y.x, 0), state, jitter).xy, 0), state);
        }
    }
    let found = _found(search);
    return Voronoi2(found.distance, found.second, found.id, found.offset.xy);
}

/// Cellular noise in space.
@precise
fn voronoi(p: f32x3, @range(0, 1) jitter: f32 = 1, seed: f32 = 0) -> Voronoi3 {
    var search = _Search();
    for z in _neighbors(p.z, _STEPS.z) {
        for y in _neighbors(p.y, _STEPS.y) {
            for x in _neighbors(p.x, _STEPS.x) {
                let state = _corner_state(f32x3(x.y, y.y, z.y), seed);
                search = _visit(search, _jolt(f32x3(x.x, y.x, z.x), state, jitter), state);
            }
        }
    }
    return _found(search);
}

/// A direction in the plane. Like the functions below, it spreads evenly over its shape if `u`
/// spreads evenly over [0, 1], as a hash does.
///
/// Error: 1e-6, absolute.
fn random_on_circle(@range(0, 1) u: f32) -> f32x2 {
    let angle = fma(u, TAU, -PI);
    return f32x2(cos(angle), sin(angle));
}

/// A point in the unit disk: `random_in_disk(hash2(id))`.
///
/// Error: 1e-6, absolute, for `u.x` from 1e-4 up.
fn random_in_disk(@range(0, 1) u: f32x2) -> f32x2 {
    return random_on_circle(u.y) * sqrt(u.x + _CORE);
}

/// A direction in space: `random_on_sphere(hash2(id))`.
///
/// Error: 1e-6, absolute, for `u.x` at least 1e-4 from both ends.
fn random_on_sphere(@range(0, 1) u: f32x2) -> f32x3 {
    return random_in_cone(u, -1);
}

/// A point in the unit ball: `random_in_sphere(hash3(id))`.
///
/// Error: 2e-6, absolute, for `u.x` and `u.z` at least 1e-4 from both ends.
fn random_in_sphere(@range(0, 1) u: f32x3) -> f32x3 {
    return random_on_sphere(u.xy) * cbrt(u.z + _CORE);
}

/// A direction whose angle to the z axis has at least this `cosine`. 0 gives a hemisphere, and
/// `frame` of `std/transform` turns the cone to another axis.
///
/// Error: 2e-6, absolute, for directions at least 0.02 from the axis.
@precise
fn random_in_cone(@range(0, 1) u: f32x2, @range(-1, 1) cosine: f32) -> f32x3 {
    let span = 1 - cosine;
    let radius = sqrt(fma(u.x * span, fma(u.x, -span, 2), _CORE));
    return f32x3(random_on_circle(u.y) * radius, fma(u.x, -span, 1));
}

/// A point in the triangle with the corners `a`, `b` and `c`.
///
/// Error: 1e-6, absolute, for corners up to 1 in size.
fn random_in_triangle(@range(0, 1) u: f32x2, a: f32x2, b: f32x2, c: f32x2) -> f32x2 {
    return random_in_triangle(u, f32x3(a, 0), f32x3(b, 0), f32x3(c, 0)).xy;
}

/// A point in a triangle in space.
fn random_in_triangle(@range(0, 1) u: f32x2, a: f32x3, b: f32x3, c: f32x3) -> f32x3 {
    // The far half of the parallelogram folds onto the near one.
    let along = fmag(u, -1, 1, u, u.x + u.y - 1);
    return fma(c - a, along.y, fma(b - a, along.x, a));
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
fn _scramble(lanes: f32, seed: f32) -> f32 {
    return _wrap(lanes, fma(lanes, lanes, _seeded(_OFFSETS.x, seed)));
}

/// `offset`, moved by up to 512 for every seed but 0.
fn _seeded(offset: f32, seed: f32) -> f32 {
    return fma(_lane(_limit(seed, 16777216), 12.222912, 0), 32, offset);
}

/// Another hash, from the low digits of one.
fn _next(scrambled: f32) -> f32 {
    return _wrap(scrambled, 761.37);
}

/// A number in [48, 80] that every digit of a point has stirred.
fn _state(x: f32) -> f32 {
    // One lane has too few digits to tell millions of points apart, so its laps count too.
    let near = _limit(x, 16777216);
    let lane = _lane(near, _STEPS.x, 64);
    return _lane(lane, fma(lane, lane, fma(near, 0.0061, 17411.3)), 64);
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

/// The nearest whole number, for sizes up to 2^22.
fn _nearest(x: f32) -> f32 {
    return round(assume(x, -4194304, 4194304));
}

/// A number in [48, 80] for a point of a grid, from the lanes of its coordinates.
fn _corner_state(lanes: f32x3, seed: f32) -> f32 {
    let product = fma(lanes.x, lanes.y, _seeded(lanes.z, seed));
    return _lane(product, product, 64);
}

/// The rounding error of a product that is between 2^23 and 2^24: a hash in [-0.5, 0.5].
@routine(shape = scrambled)
@precise
fn _residue(state: f32, factor: f32) -> f32 {
    return assume(fma(state, factor, state * -factor), -0.5, 0.5);
}

/// Three hashes in [-0.5, 0.5] of a corner's state.
fn _draw(state: f32) -> f32x3 {
    return f32x3(assume(fma(state, 1 / 32, -2), -0.5, 0.5), _residue(state, _FACTORS.xy));
}

/// For each corner of the triangle around `p`: the way from there to `p`, and its state.
@precise
fn _triangle(p: f32x2, seed: f32) -> [f32x3; 3] {
    // Skewed, the grid is one of squares that are cut along a diagonal.
    let near = _limit(p, 1e6);
    let cell = _nearest(near + fma(near.x + near.y, 0.36602542, -0.5));
    let first = assume(fma(cell.x + cell.y, 0.21132487, near - cell), -2, 2);
    let (low, high) = (_lane(cell, _STEPS.xy, 64), _lane(cell + 1, _STEPS.xy, 64));
    let is_across = first.x - first.y;
    let second = fmag(first, 1, f32x2(-0.7886751, 0.21132487), first + f32x2(0.21132487, -0.7886751), is_across);
    let lanes = select(f32x2(high.x, low.y), f32x2(low.x, high.y), is_across);
    return [
        f32x3(first, _corner_state(f32x3(low, 0), seed)),
        f32x3(first - 0.57735026, _corner_state(f32x3(high, 0), seed)),
        f32x3(second, _corner_state(f32x3(lanes, 0), seed)),
    ];
}

/// The same for the tetrahedron around `p`.
@precise
fn _tetrahedron(p: f32x3, seed: f32) -> [f32x4; 4] {
    // Its corners lie on a path across a skewed cube, which takes the axis of the largest offset
    // first and that of the smallest last.
    let near = _limit(p, 1e6);
    let cell = _nearest(near + fma(near.x + near.y + near.z, 1 / 3, -0.5));
    let offset = assume(fma(cell.x + cell.y + cell.z, 1 / 6, near - cell), -2, 2);
    let (low, high) = (_lane(cell, _STEPS, 64), _lane(cell + 1, _STEPS, 64));
    // The addend settles a tie of all three.
    let lead = offset - offset.yzx + f32x3(1e-37, 0, 0);
    let turn = select(1, 0, lead) - select(1, 0, lead.zxy);
    let lanes = select(high, low, turn);
    return [
        f32x4(offset, _corner_state(low, seed)),
        f32x4(fmag(offset, 1, -5 / 6, offset + 1 / 6, turn), _corner_state(lanes, seed)),
        f32x4(offset - 0.5, _corner_state(high, seed)),
        f32x4(fmag(offset, 1, 1 / 3, offset - 2 / 3, -turn), _corner_state(select(lanes, high, -turn), seed)),
    ];
}

/// From -0.5 at a corner to 0 where its reach ends, which is within the simplices around it.
fn _depth(offset: f32x3) -> f32 {
    let depth = fma(offset.z, offset.z, fma(offset.y, offset.y, fma(offset.x, offset.x, -0.5)));
    return select(0, depth, depth);
}

/// The weight of each layer of fractal noise. Their sum leaves room for rounding.
fn _shares(octaves: f32, gain: f32) -> [f32; 8] {
    var shares = [1; 8];
    var (strength, sum) = (1, 1);
    for octave in 1..8 {
        strength *= gain;
        shares[octave] = strength * saturate(octaves - octave);
        sum += shares[octave];
    }
    let unit = 0.99999 / sum;
    for octave in 0..8 {
        shares[octave] *= unit;
    }
    return shares;
}

/// Whether `x` is known to be 0.
fn _is_nothing(x: f32) -> bool {
    let (_low, high, _least) = range_of(x);
    return high <= 0;
}

/// For the three whole numbers nearest to `x`: the way there, and the lane.
@precise
fn _neighbors(x: f32, step: f32) -> [f32x2; 3] {
    let near = _limit(x, 4e6);
    let cell = _nearest(near);
    let ways = assume(cell - near, -0.5, 0.5) + f32x3(0, -1, 1);
    let lanes = _lane(cell + f32x3(0, -1, 1), step, 64);
    return [f32x2(ways.x, lanes.x), f32x2(ways.y, lanes.y), f32x2(ways.z, lanes.z)];
}

/// `way + _draw(state) * jitter`, in one instruction less.
@precise
fn _jolt(way: f32x3, state: f32, jitter: f32) -> f32x3 {
    let across = fma(state, jitter / 32, fma(jitter, -2, way.x));
    return assume(f32x3(across, fma(_draw(state).yz, jitter, way.yz)), -2.001, 2.001);
}

/// The nearest point so far. Distances are squared.
struct _Search {
    nearest: f32 = 16,
    second: f32 = 16,
    state: f32 = 0,
    offset: f32x3 = f32x3(0),
}

@precise
fn _visit(search: _Search, offset: f32x3, state: f32) -> _Search {
    let square = fma(offset.z, offset.z, fma(offset.y, offset.y, fma(offset.x, offset.x, 1e-13)));
    let is_nearer = search.nearest - square;
    return _Search(
        select(square, search.nearest, is_nearer),
        select(search.nearest, min(search.second, square), is_nearer),
        select(state, search.state, is_nearer),
        select(offset, search.offset, is_nearer),
    );
}

fn _found(search: _Search) -> Voronoi3 {
    let id = _residue(search.state, _FACTORS.z) + 0.5;
    return Voronoi3(sqrt(search.nearest), sqrt(search.second), id, search.offset);
}
