fn main(x: f32) -> f32 {
    var y = x;
    for i in 4..0 { y += i; }
    for i in 0..-2 { y += i; }
    for i in 0..2 { for j in 1..i { y += j; } }
    return y;
}
