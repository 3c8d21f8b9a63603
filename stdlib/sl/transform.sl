// Rotations and frames.
//
// Angles are in radians, and turn counterclockwise as seen from the tip of their axis. A quaternion
// is an `f32x4` of length 1 with its real part in `w`, and `QUAT_IDENTITY` turns nothing. A matrix
// acts on the vector to its right.

/// The quaternion that turns nothing.
const QUAT_IDENTITY = f32x4(0, 0, 0, 1);

/// The quaternion that turns by `angle` around the unit vector `axis`.
///
/// Error: 5e-7, absolute.
fn quat_from_axis_angle(axis: f32x3, angle: f32) -> f32x4 {
    return f32x4(axis * sin(angle * 0.5), cos(angle * 0.5));
}

/// The quaternion of the shortest turn from one unit vector to another. Between opposite vectors it
/// is half a turn around some axis at right angles to them.
///
/// Error: 2e-6, absolute, for vectors that are at least 0.2 from being opposite.
fn quat_between(from: f32x3, to: f32x3) -> f32x4 {
    // Unlike 1 + dot(from, to), the sum keeps its digits for nearly opposite vectors.
    let sum = from + to;
    let square = dot(sum, sum);
    var q = f32x4(cross(from, sum), square * 0.5);
    if square < 1e-7 {
        q = abs(from.z) > 0.7 ? f32x4(0, -from.z, from.y, 0) : f32x4(-from.y, from.x, 0, 0);
    }
    return q * rsqrt(assume(dot(q, q), 9e-8, 4.01));
}

/// The quaternion of a rotation matrix, or its negative, which turns alike.
///
/// Error: 1e-6, absolute.
fn quat_from_matrix(m: f32x3x3) -> f32x4 {
    // Each candidate is the quaternion times four times one component. Two tests find a large one.
    let sums = f32x3(m[1].z + m[2].y, m[2].x + m[0].z, m[0].y + m[1].x);
    let differences = f32x3(m[1].z - m[2].y, m[2].x - m[0].z, m[0].y - m[1].x);
    let (lean, trace) = (m[0].x - m[1].y, m[0].x + m[1].y);
    let size = 1 + abs(m[2].z) + abs(select(trace, lean, m[2].z));
    let q = select(
        select(f32x4(differences, size), f32x4(sums.yx, size, differences.z), trace),
        select(f32x4(size, sums.zy, differences.x), f32x4(sums.z, size, sums.x, differences.y), lean),
        m[2].z,
    );
    return q * rsqrt(assume(4 * size, 4, 16.1));
}

/// The turn `b` followed by the turn `a`.
///
/// Error: 3e-7, absolute.
fn quat_mul(a: f32x4, b: f32x4) -> f32x4 {
    let negated = -a.xyz;
    let along = fma(a.xyz, b.w, b.xyz * a.w);
    let real = fma(negated.z, b.z, fma(negated.y, b.y, fma(negated.x, b.x, a.w * b.w)));
    return f32x4(fma(a.yzx, b.zxy, fma(negated.zxy, b.yzx, along)), real);
}

/// The turn that undoes `q`.
///
/// Error: none.
fn quat_inverse(q: f32x4) -> f32x4 {
    return f32x4(-q.xyz, q.w);
}

/// `v` turned by `q`. For a uniform `q`, or for several vectors, `rotation(q) * v` is shorter.
///
/// Error: 1e-6 of the length of `v`.
fn quat_rotate(q: f32x4, v: f32x3) -> f32x3 {
    let negated = -q.xyz;
    let side = fma(q.yzx, v.zxy, fma(negated.zxy, v.yzx, v * q.w));
    return fma(fma(q.yzx, side.zxy, negated.zxy * side.yzx), 2, v);
}

/// The turn that is the share `t` of the shorter way from `a` to `b`, at a steady speed.
///
/// Domain: `t` in [0, 1].
///
/// Error: 3e-6, absolute.
fn slerp(a: f32x4, b: f32x4, t: f32) -> f32x4 {
    // The weight sin(t * angle) / sin(angle) depends only on the angle's square, which is smooth in
    // the cosine. So there is no arc cosine, and no special case for equal turns. The fit is minimax.
    let cosine = dot(a, b);
    let gap = fmag(cosine, -1, 1, cosine + 1, cosine);
    var p = fma(gap, 0.021896964, -0.02322018);
    p = fma(p, gap, 0.05478318);
    p = fma(p, gap, 0.07903972);
    p = fma(p, gap, 0.3349917);
    let square = fma(p, gap, 1.9999081) * gap;
    let shares = f32x2(1 - t, t);
    let weights = shares * _sinc(shares * shares * square) * (1 / assume(_sinc(square), 0.63, 1.01));
    return fma(a, weights.x, b * select(weights.y, -weights.y, cosine));
}

/// sin(x) / x within 9e-7, from the square of an `x` up to pi/2.
fn _sinc(square: f32) -> f32 {
    return fma(fma(fma(square, -1.8575414e-4, 0.008315431), square, -0.16665943), square, 1);
}

/// The matrix that turns by an angle in the plane, by an angle around a unit axis, or as a
/// quaternion does.
///
/// Error: 2e-6, absolute.
fn rotation(angle: f32) -> f32x2x2 {
    return f32x2x2(cos(angle), sin(angle), -sin(angle), cos(angle));
}

/// The matrix that turns by `angle` around the unit vector `axis`.
fn rotation(axis: f32x3, angle: f32) -> f32x3x3 {
    let bent = axis * (1 - cos(angle));
    return _spin(fma(bent, axis, cos(angle)), bent.yzx * axis.zxy, axis, sin(angle));
}

/// The matrix that turns as `q` does.
fn rotation(q: f32x4) -> f32x3x3 {
    let twice = q.xyz * 2;
    return _spin(fma(twice, q.xyz, fma(q.w * 2, q.w, -1)), twice.yzx * q.zxy, twice, q.w);
}

/// A symmetric matrix, given by its diagonal and the entries off each axis, plus `sine` times the
/// cross product with `axis`.
fn _spin(diagonal: f32x3, off: f32x3, axis: f32x3, sine: f32) -> f32x3x3 {
    let (ahead, behind) = (fma(axis, sine, off), fma(axis, -sine, off));
    return f32x3x3(
        f32x3(diagonal.x, ahead.z, behind.y),
        f32x3(behind.z, diagonal.y, ahead.x),
        f32x3(ahead.y, behind.x, diagonal.z),
    );
}

/// The matrix that turns by `angle` around the x axis.
///
/// Error: 5e-7, absolute.
fn rotation_x(angle: f32) -> f32x3x3 {
    let m = rotation(angle);
    return f32x3x3(f32x3(1, 0, 0), f32x3(0, m[0]), f32x3(0, m[1]));
}

/// The matrix that turns by `angle` around the y axis.
///
/// Error: 5e-7, absolute.
fn rotation_y(angle: f32) -> f32x3x3 {
    let m = rotation(angle);
    return f32x3x3(f32x3(m[1].y, 0, m[1].x), f32x3(0, 1, 0), f32x3(m[0].y, 0, m[0].x));
}

/// The matrix that turns by `angle` around the z axis.
///
/// Error: 5e-7, absolute.
fn rotation_z(angle: f32) -> f32x3x3 {
    let m = rotation(angle);
    return f32x3x3(f32x3(m[0], 0), f32x3(m[1], 0), f32x3(0, 0, 1));
}

/// A rotation whose columns are two tangents and the unit vector `normal`, so that it takes the z
/// axis there. The tangents jump where `normal.z` changes its sign.
///
/// Error: 1e-6, absolute.
fn frame(normal: f32x3) -> f32x3x3 {
    // The shortest turn from the nearer pole.
    let side = select(1, -1, normal.z);
    let bent = normal.xy * (-1 / assume(fma(normal.z, side, 1), 1, 2.01));
    let shared = bent.x * normal.y;
    return f32x3x3(
        f32x3(fma(bent.x, normal.x, 1), shared, -side * normal.x),
        f32x3(side * shared, side * fma(bent.y, normal.y, 1), -normal.y),
        normal,
    );
}

/// The rotation of a camera or an object at `eye` that faces `target`. Its columns are right, up and
/// back, so a ray through a point of the screen is `look_at(eye, target) * f32x3(screen, -1)`.
///
/// Domain: `target - eye` is not along `up`.
///
/// Error: 2e-6, absolute, if those are at least 0.2 radians from being in line.
fn look_at(eye: f32x3, target: f32x3, up: f32x3 = f32x3(0, 1, 0)) -> f32x3x3 {
    let back = normalize(eye - target);
    let right = normalize(cross(up, back));
    return f32x3x3(right, cross(back, right), back);
}
