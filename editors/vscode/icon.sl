// The extension's icon: fmagc render icon.sl -o icon.png --size 256

/// The distance from a stroke with round ends.
fn stroke(p: f32x2, a: f32x2, b: f32x2) -> f32 {
    let along = saturate(dot(p - a, b - a) / dot(b - a, b - a));
    return length(p - mix(a, b, along)) - 0.058;
}

fn cover(distance: f32) -> f32 {
    return saturate(0.5 - distance * 256);
}

fn main(@range(0, 1) uv: f32x2) -> f32x4 {
    let tile = length(max(abs(uv - 0.5) - 0.32, f32x2(0))) - 0.16;
    let corner = f32x2(0.3, 0.76);
    let stem = stroke(uv, f32x2(0.3, 0.24), corner);
    let arms = min(stroke(uv, corner, f32x2(0.72, 0.76)), stroke(uv, f32x2(0.3, 0.52), f32x2(0.54, 0.52)));
    let spark = length(uv - f32x2(0.68, 0.28)) - 0.1;
    let sky = mix(f32x3(0.1, 0.11, 0.32), f32x3(0.42, 0.2, 0.72), 0.5 * (uv.x + uv.y));
    let lettered = mix(sky, f32x3(1), cover(min(stem, arms)));
    return f32x4(mix(lettered, f32x3(1, 0.66, 0.2), cover(spark)), cover(tile));
}
