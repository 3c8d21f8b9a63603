// A color grade for HDR light: exposure, white balance, hue and chroma in OKLab, a filmic transform,
// and a colorist's slope, offset and power.
//
//     fmagc run examples/effects/grade.sl 2 0.5 0.1 --set look.hue=30

import "std/color";
import "std/transform";

struct Look {
    /// In stops.
    @range(-4, 4) exposure: f32 = 0,
    /// A factor for each channel. Brightness stays the same.
    @range(0.5, 2) balance: f32x3 = f32x3(1),
    /// In degrees.
    @range(-180, 180) hue: f32 = 0,
    @range(0, 2) chroma: f32 = 1,
    @range(0.5, 2) slope: f32x3 = f32x3(1),
    @range(-0.1, 0.1) offset: f32x3 = f32x3(0),
    @range(0.5, 2) power: f32x3 = f32x3(1),
}

/// The result is linear too, and in [0, 1].
@fast(all)
@budget(instructions = 470, registers = 16)
fn main(@range(0, 64) color: f32x3, @uniform look: Look = Look()) -> f32x3 {
    var lab = linear_to_oklab(color * (look.balance * exp2(look.exposure) / luminance(look.balance)));
    lab.yz = rotation(radians(look.hue)) * look.chroma * lab.yz;
    let shown = tonemap_agx(oklab_to_linear(lab));
    return pow(saturate(shown * look.slope + look.offset), look.power);
}
