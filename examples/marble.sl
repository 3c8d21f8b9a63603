// A procedural material: polished marble, made of noise that is bent by more noise.
//
//     fmagc render examples/marble.sl -o marble.png --set seed=3

import "std/color";
import "std/noise";

const STONE = f32x3(0.78, 0.76, 0.72);
const CLOUD = f32x3(0.2, 0.27, 0.33);
const VEIN = f32x3(0.02, 0.04, 0.06);
const GOLD = f32x3(0.6, 0.33, 0.07);

/// 1 on the lines where `field` is whole, fading to 0 at `width` from them.
fn contour(field: f32, width: f32) -> f32 {
    return pow(saturate(1 - abs(field - round(field)) / width), 3);
}

/// The linear color of the stone at a point.
fn marble(p: f32x2) -> f32x3 {
    let bend = f32x2(fbm(p, 6), fbm(p + 31.7, 6));
    let grain = fbm(p * 1.5 + bend * 3, 6);
    let strata = dot(p, f32x2(0.45, 0.3)) + bend.x * 1.6 + grain * 0.7;

    var color = mix(STONE, CLOUD, smoothstep(0.4, 0.85, grain));
    color = mix(color, CLOUD, 0.7 * contour(strata, 0.5));
    color = mix(color, VEIN, 0.85 * contour(strata, 0.07));
    return mix(color, GOLD, contour(strata * 0.6 + bend.y * 1.5, 0.05));
}

/// The ranges keep the noise short: it needs no guard against huge coordinates.
@budget(instructions = 1400, registers = 32)
fn main(@range(0, 1) uv: f32x2, @uniform @range(0, 1000) seed: f32 = 0) -> f32x3 {
    return linear_to_srgb(saturate(marble(uv * 3.5 + seed * 7)));
}
