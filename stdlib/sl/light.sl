// Reflection off surfaces.
//
// Directions are unit vectors that point away from the surface, and a cosine is that of an angle to
// the normal. `roughness` is the artist's: its square is GGX's alpha. It is held to [0.03, 1],
// since a perfect mirror has an infinite peak.

/// The share of light that a surface reflects, by Schlick's formula. `head_on` is the share at a
/// `cosine` of 1: 0.04 for most things, and the color of a metal. Applies to each channel.
///
/// Domain: a `cosine` in [0, 1].
///
/// Error: 5e-7, absolute.
fn fresnel_schlick(cosine: f32, head_on: f32) -> f32 {
    return fma(pow(1 - cosine, 5), 1 - head_on, head_on);
}

/// The share of unpolarized light that glass or water reflects, by Fresnel's equations. `ratio` is
/// the refractive index outside over that inside, as for `refract`. Total reflection gives 1.
///
/// Domain: a `cosine` up to 1, and a `ratio` in [0.1, 10]. A negative `cosine` gives 1.
///
/// Error: 5e-6, absolute, away from the edge of total reflection.
fn fresnel_dielectric(cosine: f32, @range(0.1, 10) ratio: f32) -> f32 {
    let square = fma(fma(cosine, cosine, -1), ratio * ratio, 1);
    if square <= 1e-7 {
        return 1;
    }
    // Both polarizations share one division. Their losses are 4ab / (a + b)^2, with the same ab.
    let inside = sqrt(assume(square, 1e-7, 1.001));
    let outside = assume(max(cosine, 0), 0, 1.001);
    let sums = fma(f32x2(outside, inside), ratio, f32x2(inside, outside));
    let kept = inside * outside * (2 * ratio) * dot(sums, sums) / pow(sums.x * sums.y, 2);
    return 1 - kept;
}

/// GGX's density of facets whose normals have this `cosine`.
///
/// Domain: a `cosine` in [0, 1].
///
/// Error: 2e-6, relative.
fn ggx_distribution(cosine: f32, roughness: f32) -> f32 {
    let spread = _spread(roughness);
    return (spread / PI) / pow(_flatness(cosine, spread), 2);
}

/// Smith's height-correlated share of GGX facets that both the light and the viewer see, over
/// `4 * light_cosine * view_cosine`.
///
/// Domain: cosines in [1e-4, 1]. Smaller ones count as 1e-4.
///
/// Error: 2e-6, relative.
fn ggx_visibility(light_cosine: f32, view_cosine: f32, roughness: f32) -> f32 {
    return 0.5 / _hiding(light_cosine, view_cosine, _spread(roughness));
}

/// What a glossy surface sends to the viewer of each unit of light from one direction: GGX with
/// Schlick's Fresnel term, times the light's cosine. It is 0 for a light below the surface.
///
/// Error: 1e-3, relative, for a `roughness` from 0.2 up. A sharper peak magnifies the rounding of
/// the directions.
fn ggx_specular(
    normal: f32x3,
    to_view: f32x3,
    to_light: f32x3,
    roughness: f32,
    head_on: f32x3 = f32x3(0.04),
) -> f32x3 {
    // The half vector is never formed: only its cosines are needed, and one division serves all.
    let spread = _spread(roughness);
    let (light, view) = (dot(normal, to_light), dot(normal, to_view));
    let sum = to_view + to_light;
    let square = assume(fma(sum.z, sum.z, fma(sum.y, sum.y, fma(sum.x, sum.x, 1e-9))), 1e-9, 4.01);
    let inverse = rsqrt(square);
    let flatness = _flatness((light + view) * inverse, spread);
    let lobe = max(light, 0) * (spread / TAU) / (flatness * flatness * _hiding(light, view, spread));
    return fresnel_schlick(square * inverse * 0.5, head_on) * lobe;
}

/// The square of alpha.
fn _spread(roughness: f32) -> f32 {
    return pow(min(max(roughness, 0.03), 1), 4);
}

/// `1 + cosine^2 * (spread - 1)`, in an order that keeps its digits at the peak.
@precise
fn _flatness(cosine: f32, spread: f32) -> f32 {
    let excess = fma(cosine, cosine, -1);
    return assume(fma(select(0, excess, excess), spread - 1, spread), 8e-7, 1.01);
}

fn _hiding(light_cosine: f32, view_cosine: f32, spread: f32) -> f32 {
    let cosines = assume(max(f32x2(light_cosine, view_cosine), 1e-4), 1e-4, 1.001);
    let squares = fma(cosines * cosines, 1 - spread, spread);
    return dot(cosines.yx, sqrt(assume(squares, 8e-7, 1.01)));
}
