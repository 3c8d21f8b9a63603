fn main(x: f32) -> f32 {
    if x > 1 { break; }
    return x;
}
