fn ease(@range(0, 1) t: f32) -> f32 { return t * t; }

fn main(x: f32) -> f32 {
    var sum = 0;
    for i in 0..4 { sum += x * ease(i * 0.5); }
    return sum;
}
