fn main(x: f32) -> f32 { return select(1, 2, x > 3); }
