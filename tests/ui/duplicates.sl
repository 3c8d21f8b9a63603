const GAIN = 1;
const GAIN = 2;

fn shade(x: f32) -> f32 { return x * GAIN; }
fn shade(p: f32x2) -> f32 { return p.x; }
fn shade(y: f32) -> f32x2 { return f32x2(y); }

fn blend(a: f32, a: f32) -> f32 { return a; }
