fn main(x: f32) -> f32 {
    var sum = x;
    for t in 0..0.5 { sum += t; }
    return sum;
}
