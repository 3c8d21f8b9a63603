pub fn shade(p: vec3<f32>) -> f32 {
    let mut d = p.x.abs();
    for i in 0..=3 { d += i as f32; }
    const k = 2;
    d * k
}
