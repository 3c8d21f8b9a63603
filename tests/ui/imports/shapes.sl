import "./circle.sl";

fn ring(r: f32) -> f32 { return area(r) - area(r - 1); }
