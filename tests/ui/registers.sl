// max-registers: 2
fn main(p: f32x2, gain: f32) -> f32 {
    let scaled = p.x * gain;
    return fma(scaled, p.y, p.x) * gain;
}
