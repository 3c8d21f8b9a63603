fn widths(a: f32x2, b: f32x3) -> f32x2 { return a + b; }
fn chain(x: f32) -> bool { return 0 < x < 1; }
fn vectors(a: f32x2) -> bool { return a < 1; }
fn mask(x: f32) -> f32 { return (x > 0) * x; }
fn opposite(on: bool) -> bool { return -on; }
