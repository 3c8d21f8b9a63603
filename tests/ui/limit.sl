fn main(x: f32) -> f32 {
    var y = x;
    for i in 0..1000 {
        for j in 0..1e9 { y = y * y + x; }
    }
    return y;
}
