fn grey(x: f32) -> f32x3 { return x; }
fn inside(x: f32) -> f32 { return x < 1; }
fn either(p: f32x2, q: f32x3) -> f32x2 { return p.x > 0 ? p : q; }

fn total(p: f32x3) -> f32 {
    var sum = 0;
    sum += p * 2;
    let q: f32x4 = p;
    return sum + q.w;
}
