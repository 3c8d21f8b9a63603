fn short(uv: f32x2) -> f32x4 { return f32x4(uv, 1); }
fn long(p: f32x3) -> f32x2 { return f32x2(p); }
fn cast(x: f32) -> f32 { return f32(x > 0); }
