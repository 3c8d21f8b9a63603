// entry: shade
fn shade(x: f32) -> f32 { return x; }
fn shade(p: f32x2) -> f32 { return p.x; }
