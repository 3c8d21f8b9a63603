// Lengths and directions.

/// The sum of the products of the components.
fn dot(a: f32x2, b: f32x2) -> f32 {
    return fma(a.y, b.y, a.x * b.x);
}

/// The sum of the products of the components.
fn dot(a: f32x3, b: f32x3) -> f32 {
    return fma(a.z, b.z, dot(a.xy, b.xy));
}

/// The sum of the products of the components.
fn dot(a: f32x4, b: f32x4) -> f32 {
    return fma(a.w, b.w, dot(a.xyz, b.xyz));
}

/// The vector at right angles to `a` and `b`, by the right-hand rule.
fn cross(a: f32x3, b: f32x3) -> f32x3 {
    return a.yzx * b.zxy - a.zxy * b.yzx;
}

/// The size of `x`, or the length of a vector: `sqrt(dot(v, v))`.
///
/// Domain: 0, and vectors of lengths from 1.1e-19 to 1.8e19, whose squares are normal.
///
/// Edges: a longer vector gives +inf, and a shorter one too little, down to 0.
fn length(x: f32) -> f32 {
    return abs(x);
}

/// The length of `v`: `sqrt(dot(v, v))`.
fn length(v: f32x2) -> f32 {
    return sqrt(dot(v, v));
}

/// The length of `v`: `sqrt(dot(v, v))`.
fn length(v: f32x3) -> f32 {
    return sqrt(dot(v, v));
}

/// The length of `v`: `sqrt(dot(v, v))`.
fn length(v: f32x4) -> f32 {
    return sqrt(dot(v, v));
}

/// The distance between `a` and `b`.
fn distance(a: f32, b: f32) -> f32 {
    return length(a - b);
}

/// The distance between `a` and `b`.
fn distance(a: f32x2, b: f32x2) -> f32 {
    return length(a - b);
}

/// The distance between `a` and `b`.
fn distance(a: f32x3, b: f32x3) -> f32 {
    return length(a - b);
}

/// The distance between `a` and `b`.
fn distance(a: f32x4, b: f32x4) -> f32 {
    return length(a - b);
}

/// The distance from `a` to the point whose components all are `b`.
fn distance(a: f32x2, b: f32) -> f32 {
    return length(a - b);
}

/// The distance from `a` to the point whose components all are `b`.
fn distance(a: f32x3, b: f32) -> f32 {
    return length(a - b);
}

/// The distance from `a` to the point whose components all are `b`.
fn distance(a: f32x4, b: f32) -> f32 {
    return length(a - b);
}

/// The vector of length 1 along `v`.
///
/// Domain: lengths from 1.1e-19 to 1.8e19, whose squares are normal.
///
/// Edges: the zero vector stays zero. A longer vector gives zero, and a shorter one comes out too
/// short, or up to 3.4 times too long where subnormals are flushed.
fn normalize(v: f32x2) -> f32x2 {
    return _unit_components(v * rsqrt(dot(v, v)));
}

/// The vector of length 1 along `v`. The zero vector stays zero.
fn normalize(v: f32x3) -> f32x3 {
    return _unit_components(v * rsqrt(dot(v, v)));
}

/// The vector of length 1 along `v`. The zero vector stays zero.
fn normalize(v: f32x4) -> f32x4 {
    return _unit_components(v * rsqrt(dot(v, v)));
}

fn _unit_components(x: f32) -> f32 {
    return assume(x, -1.000001, 1.000001);
}

/// `normal` if `incident` runs against `reference`, and otherwise `-normal`.
fn faceForward(normal: f32x2, incident: f32x2, reference: f32x2) -> f32x2 {
    return dot(incident, reference) < 0 ? normal : -normal;
}

/// `normal` if `incident` runs against `reference`, and otherwise `-normal`.
fn faceForward(normal: f32x3, incident: f32x3, reference: f32x3) -> f32x3 {
    return dot(incident, reference) < 0 ? normal : -normal;
}

/// `normal` if `incident` runs against `reference`, and otherwise `-normal`.
fn faceForward(normal: f32x4, incident: f32x4, reference: f32x4) -> f32x4 {
    return dot(incident, reference) < 0 ? normal : -normal;
}

/// The direction of `incident` after it bounces off a surface with the unit `normal`.
fn reflect(incident: f32x2, normal: f32x2) -> f32x2 {
    return fma(normal, -2 * dot(normal, incident), incident);
}

/// The direction of `incident` after it bounces off a surface with the unit `normal`.
fn reflect(incident: f32x3, normal: f32x3) -> f32x3 {
    return fma(normal, -2 * dot(normal, incident), incident);
}

/// The direction of `incident` after it bounces off a surface with the unit `normal`.
fn reflect(incident: f32x4, normal: f32x4) -> f32x4 {
    return fma(normal, -2 * dot(normal, incident), incident);
}

/// The direction of the unit vector `incident` after it enters a surface with the unit `normal`.
/// `ratio` is the refractive index outside over that inside. Total reflection gives zero.
fn refract(incident: f32x2, normal: f32x2, ratio: f32) -> f32x2 {
    let (along, across) = _refraction(dot(normal, incident), ratio);
    return fma(normal, across, incident * along);
}

/// The direction of the unit vector `incident` after it enters a surface with the unit `normal`.
/// `ratio` is the refractive index outside over that inside. Total reflection gives zero.
fn refract(incident: f32x3, normal: f32x3, ratio: f32) -> f32x3 {
    let (along, across) = _refraction(dot(normal, incident), ratio);
    return fma(normal, across, incident * along);
}

/// The direction of the unit vector `incident` after it enters a surface with the unit `normal`.
/// `ratio` is the refractive index outside over that inside. Total reflection gives zero.
fn refract(incident: f32x4, normal: f32x4, ratio: f32) -> f32x4 {
    let (along, across) = _refraction(dot(normal, incident), ratio);
    return fma(normal, across, incident * along);
}

/// How much of the incident vector and of the normal the refracted one has, by Snell's law.
fn _refraction(cosine: f32, ratio: f32) -> (f32, f32) {
    let square = fma(ratio * ratio, fma(cosine, cosine, -1), 1);
    if square < 0 {
        return (0, 0);
    }
    return (ratio, -fma(ratio, cosine, sqrt(square)));
}
