fn computed(t: f32) -> f32 { return gradient(sin(2 * t), 2 * t); }
fn changing(t: f32) -> f32 { var x = t; return gradient(x * x, x); }
fn indexed(a: [f32; 2], i: f32) -> f32 { return gradient(a[0], a[i]); }
fn shaped(m: f32x2x2, v: f32x2) -> f32x2 { return gradient(m * v, m); }
fn folded(v: f32x2) -> f32 { let i = 1; return gradient(v[i] * i, i); }
fn passed(d: f32, p: f32x2) -> f32x2 { return gradient(d, p); }
fn earlier(t: f32) -> f32 { let d = t * t; let x = t; var sum = d; sum += x; return gradient(d, x) + gradient(sum, x); }
