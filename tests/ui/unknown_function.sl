fn main(p: f32x2) -> f32 {
    return lenght(p) + frac(p.x) + value_noise(p) + dFdx(p.y) + PI(2);
}
