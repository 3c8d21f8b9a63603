/// Half a turn in radians.
const PI = 3.1415927;
/// A full turn in radians.
const TAU = 6.2831855;

/// The smaller of `a` and `b`.
fn min(a: f32, b: f32) -> f32 { return __min(a, b); }
/// The larger of `a` and `b`.
fn max(a: f32, b: f32) -> f32 { return __max(a, b); }
/// `x` limited to [`low`, `high`].
fn clamp(x: f32, low: f32, high: f32) -> f32 { return min(max(x, low), high); }
/// `x` limited to [0, 1].
fn saturate(x: f32) -> f32 { return clamp(x, 0, 1); }
/// 1 from `edge` up, 0 below it.
fn step(edge: f32, x: f32) -> f32 { return x >= edge ? 1 : 0; }
/// The blend of `a` and `b`.
fn mix(a: f32, b: f32, t: f32) -> f32 { return fma(b, t, fma(-a, t, a)); }
/// A smooth rise from 0 to 1.
fn smoothstep(low: f32, high: f32, x: f32) -> f32 {
    let t = saturate((x - low) / (high - low));
    return t * t * fma(t, -2, 3);
}
/// The remainder with the sign of `a`: the `%` operator.
fn rem(a: f32, b: f32) -> f32 { return fma(-trunc(a / b), b, a); }
/// The remainder with the sign of `b`.
fn mod(a: f32, b: f32) -> f32 { return fma(-floor(a / b), b, a); }
/// The dot product.
fn dot(a: f32x2, b: f32x2) -> f32 { return fma(a.y, b.y, a.x * b.x); }
/// The length of `v`.
fn length(v: f32x2) -> f32 { return sqrt(dot(v, v)); }
/// `v` at length 1.
fn normalize(v: f32x2) -> f32x2 { return v * rsqrt(dot(v, v)); }
/// The dot product.
fn dot(a: f32x3, b: f32x3) -> f32 { return fma(a.z, b.z, fma(a.y, b.y, a.x * b.x)); }
/// The length of `v`.
fn length(v: f32x3) -> f32 { return sqrt(dot(v, v)); }
/// `v` at length 1.
fn normalize(v: f32x3) -> f32x3 { return v * rsqrt(dot(v, v)); }
/// The dot product.
fn dot(a: f32x4, b: f32x4) -> f32 { return fma(a.w, b.w, fma(a.z, b.z, fma(a.y, b.y, a.x * b.x))); }
/// The length of `v`.
fn length(v: f32x4) -> f32 { return sqrt(dot(v, v)); }
/// `v` at length 1.
fn normalize(v: f32x4) -> f32x4 { return v * rsqrt(dot(v, v)); }
