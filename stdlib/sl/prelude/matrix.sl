// Matrices. Their products are operators, and `transpose` is an intrinsic.

/// The factor by which `m` scales areas or volumes. It is negative if `m` mirrors.
fn determinant(m: f32x2x2) -> f32 {
    return m[0].x * m[1].y - m[1].x * m[0].y;
}

/// The determinant of `m`.
fn determinant(m: f32x3x3) -> f32 {
    return dot(m[0], cross(m[1], m[2]));
}

/// The determinant of `m`.
fn determinant(m: f32x4x4) -> f32 {
    let (s, t, u, v) = _minors(m);
    return dot(s, v) + dot(t, u);
}

/// The matrix that undoes `m`: its adjugate over its determinant.
///
/// Domain: matrices whose determinant and its reciprocal are normal numbers. The error grows with
/// the condition number.
fn inverse(m: f32x2x2) -> f32x2x2 {
    return f32x2x2(m[1].y, -m[0].y, -m[1].x, m[0].x) * (1 / determinant(m));
}

/// The inverse of `m`.
fn inverse(m: f32x3x3) -> f32x3x3 {
    let rows = f32x3x3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return transpose(rows) * (1 / determinant(m));
}

/// The inverse of `m`.
fn inverse(m: f32x4x4) -> f32x4x4 {
    let (s, t, u, v) = _minors(m);
    let scale = 1 / determinant(m);
    let (s, t, u, v) = (s * scale, t * scale, u * scale, v * scale);
    return transpose(f32x4x4(
        f32x4(cross(m[1].xyz, v) + t * m[1].w, -dot(m[1].xyz, t)),
        f32x4(cross(v, m[0].xyz) - t * m[0].w, dot(m[0].xyz, t)),
        f32x4(cross(m[3].xyz, u) + s * m[3].w, -dot(m[3].xyz, s)),
        f32x4(cross(u, m[2].xyz) - s * m[2].w, dot(m[2].xyz, s)),
    ));
}

// The twelve 2x2 minors of the first two columns and of the last two.
fn _minors(m: f32x4x4) -> (f32x3, f32x3, f32x3, f32x3) {
    return (
        cross(m[0].xyz, m[1].xyz),
        cross(m[2].xyz, m[3].xyz),
        m[0].xyz * m[1].w - m[1].xyz * m[0].w,
        m[2].xyz * m[3].w - m[3].xyz * m[2].w,
    );
}
