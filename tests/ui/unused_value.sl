fn main(x: f32) -> f32 {
    max(x, 0);
    return x;
}
