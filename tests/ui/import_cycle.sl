import "./imports/back.sl";

fn main(x: f32) -> f32 { return x + STEP; }
