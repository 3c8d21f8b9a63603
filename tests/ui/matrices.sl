fn diagonal() -> f32x2x2 { return f32x2x2(1); }
fn columns(v: f32x2) -> f32x2x3 { return f32x2x3(v, v); }
fn product(m: f32x2x3, v: f32x3) -> f32x2 { return m * v; }
fn shifted(m: f32x2x2) -> f32x2x2 { return m + 1; }
fn halved(m: f32x2x2) -> f32x2x2 { return m / 2; }
fn entry(m: f32x2x2) -> f32 { return m.x; }
fn undone(m: f32x2x3) -> f32x3x2 { return inverse(m); }
fn flipped(v: f32x2) -> f32x2 { return transpose(v); }
fn same(a: f32x2, b: f32x2) -> f32 { if a == b { return 1; } return 0; }
fn chosen(a: f32x2, b: f32x3) -> f32x3 { return a > 0 ? b : -b; }
fn counted(a: f32x2) -> f32x2 { return a * (a > 0); }
fn positive(a: f32x2) -> bool { return all(a); }
