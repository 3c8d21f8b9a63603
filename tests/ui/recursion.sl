const A = B + 1;
const B = A * 2;

fn even(n: f32) -> f32 { return n < 1 ? 1 : odd(n - 1); }
fn odd(n: f32) -> f32 { return n < 1 ? 0 : even(n - 1); }

fn sin(x: f32) -> f32 { return sin(x * TAU); }
