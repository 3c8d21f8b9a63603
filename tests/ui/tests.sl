@test
fn halves(x: f32) -> f32 { return x * 0.5; }

@test
fn is_small(x: f32) -> bool { return x < 1; }

fn main(x: f32) -> f32 { return is_small(x) ? x : 1; }
