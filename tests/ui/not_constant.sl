fn main(x: f32, p: f32x3) -> f32 {
    let count = x * 2;
    var sum = p[x];
    for i in 0..count { sum += i; }
    return sum;
}
