fn main(x: f32) -> f32 {
    if x > 0 { return 1; }
}
