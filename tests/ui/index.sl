fn literal(p: f32x3) -> f32 { return p[3]; }
fn scalar(x: f32) -> f32 { return x[0]; }

fn unrolled(p: f32x3) -> f32 {
    var sum = 0;
    for i in 0..3 { sum += p[i + 1]; }
    return sum;
}
