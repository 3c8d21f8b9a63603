// A particle's color and size over its life: a ramp of five sRGB stops, and a Bézier curve.
//
//     fmagc run examples/effects/ramp.sl 0.5 2 0.3 --set 'stops[1]=0,0.5,1,1'
//
// Converting the stops to linear light depends only on uniforms, so the rows do not pay for it.

import "std/color";
import "std/curve";

const FLAME = [
    f32x4(1, 1, 0.9, 1),
    f32x4(1, 0.8, 0.2, 1),
    f32x4(0.9, 0.3, 0.05, 0.9),
    f32x4(0.3, 0.1, 0.1, 0.6),
    f32x4(0.2, 0.2, 0.2, 0.3),
];

struct Size {
    /// The control points of the size over life.
    @range(0, 1) curve: [f32; 4] = [0.2, 1, 0.9, 0.6],
    @range(0, 4) least: f32 = 0.5,
    @range(0, 4) most: f32 = 1.5,
}

/// The color is linear, and multiplied by its alpha.
@fast(all)
@budget(instructions = 70, registers = 16)
fn main(
    @range(0, 20) age: f32,
    @range(0.1, 20) life: f32,
    @range(0, 1) seed: f32,
    @uniform @range(0, 1) stops: [f32x4; 5] = FLAME,
    @uniform @range(0, 1) keys: [f32; 3] = [0.15, 0.4, 0.7],
    @uniform size: Size = Size(),
    @uniform @range(0.01, 0.5) fade_in: f32 = 0.05,
    @uniform @range(0.01, 0.5) fade_out: f32 = 0.3,
    @uniform @range(-4, 4) exposure: f32 = 0,
) -> (color: f32x4, size: f32) {
    var lights = stops;
    for i in 0..len(stops) {
        lights[i].rgb = srgb_to_linear(stops[i].rgb) * exp2(exposure);
    }
    let t = saturate(age / life);
    let color = ramp([0, keys[0], keys[1], keys[2], 1], lights, t);
    let alpha = color.a * smoothstep(0, fade_in, t) * smoothstep(0, fade_out, 1 - t);
    let growth = bezier(size.curve[0], size.curve[1], size.curve[2], size.curve[3], t);
    return (f32x4(color.rgb * alpha, alpha), growth * mix(size.least, size.most, seed));
}
