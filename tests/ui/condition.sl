fn main(x: f32, y: f32) -> f32 {
    if x { return 1; }
    return !y && x > 1 ? 2 : 3;
}
