// A color grade, shown on a test chart: graded on top, untouched below.
//
//     fmagc render examples/grade.sl -o grade.png --set exposure=0.5
//     fmagc run examples/grade.sl --entry grade 0.8 0.4 0.2 0

import "std/color";

const WHITE_BALANCE = f32x3(1.06, 1, 0.92);
const SHADOW_TINT = f32x3(0.8, 1.02, 1.2);
const HIGHLIGHT_TINT = f32x3(1.12, 1, 0.82);
const SATURATION = 0.85;

/// Grades one sRGB pixel: teal shadows, warm highlights and a filmic curve. `exposure` is in stops.
@fast
fn grade(@range(0, 1) pixel: f32x3, @range(-4, 4) exposure: f32) -> f32x3 {
    var light = srgb_to_linear(pixel) * WHITE_BALANCE * exp2(exposure);
    let brightness = luminance(light);
    light = mix(f32x3(brightness), light, SATURATION);
    light *= mix(SHADOW_TINT, HIGHLIGHT_TINT, smoothstep(0, 0.6, brightness));
    return linear_to_srgb(tonemap_aces(light * 0.8));
}

/// Twelve hues at four strengths, above a ramp of greys.
fn chart(p: f32x2) -> f32x3 {
    if p.y < 0.2 {
        return f32x3(p.x);
    }
    let row = floor(p.y * 5);
    return hsv_to_rgb(f32x3(floor(p.x * 12) / 12, 1 - row * 0.17, 0.2 + row * 0.19));
}

fn main(@range(0, 1) uv: f32x2, @uniform @range(-4, 4) exposure: f32 = 0) -> f32x3 {
    let pixel = saturate(chart(f32x2(uv.x, fract(uv.y * 2))));
    return uv.y > 0.5 ? grade(pixel, exposure) : pixel;
}
