fn rise(x: f32) -> f32 { return x * x; }
fn fall(x: f32) -> f32 { return 1 - x; }
