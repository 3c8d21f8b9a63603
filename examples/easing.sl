// Plots nine easing curves. The `plot` function works for any curve.
//
//     fmagc render examples/easing.sl -o easing.png

import "std/color";
import "std/ease";

const PAPER = f32x3(0.09, 0.1, 0.13);
const PANEL = f32x3(0.14, 0.16, 0.2);

/// The curve in each cell, counted from the top left. Every arm is computed, and one is kept.
fn curve(index: f32, t: f32) -> f32 {
    if index < 1 {
        return ease_in_quad(t);
    } else if index < 2 {
        return ease_out_cubic(t);
    } else if index < 3 {
        return ease_in_out_sine(t);
    } else if index < 4 {
        return ease_in_expo(t);
    } else if index < 5 {
        return ease_out_back(t);
    } else if index < 6 {
        return ease_in_out_back(t);
    } else if index < 7 {
        return ease_out_elastic(t);
    } else if index < 8 {
        return ease_out_bounce(t);
    }
    return ease_smoother(t);
}

/// How much ink is at `height`, where a curve has this `value` and `slope`.
///
/// Dividing by the length of the tangent keeps the line equally thick where it is steep.
fn plot(height: f32, value: f32, slope: f32) -> f32 {
    let gap = abs(height - value) * rsqrt(1 + slope * slope);
    return smoothstep(0.024, 0.012, gap);
}

fn main(@range(0, 1) uv: f32x2) -> f32x3 {
    let cell = floor(uv * 3);
    let index = cell.x + (2 - cell.y) * 3;

    // The unit square sits in the cell with room above and below for overshoots.
    let p = (fract(uv * 3) - f32x2(0.12, 0.16)) / f32x2(0.76, 0.58);
    if p.x < 0 || p.x > 1 {
        return PAPER;
    }
    let value = curve(index, p.x);

    let ink = hsv_to_rgb(f32x3(index / 9, 0.6, 1));
    var color = p.y > 0 && p.y < 1 ? PANEL : PAPER;
    if p.y > 0 && p.y < value {
        color = mix(color, ink, 0.15);
    }
    return mix(color, ink, plot(p.y, value, gradient(value, p).x));
}
