/// A repeatable value in [0, 1] that looks random.
fn hash(x: f32) -> f32 { return _scramble(fract(x * 0.1031)); }

fn _scramble(x: f32) -> f32 {
    let y = x * (x + 33.33);
    return fract(y * (y + y));
}
