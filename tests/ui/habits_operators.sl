fn square(x: f32) -> f32 { return x ^ 2; }
fn cube(x: f32) -> f32 { return (x + 1) ** 3; }
fn inside(x: f32) -> bool { return x > 0 and x < 1; }
fn outside(x: f32) -> bool { return x < 0 | x > 1; }
fn plus(x: f32) -> f32 { return +x; }
