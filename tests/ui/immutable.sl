fn main(x: f32) -> f32 {
    let y = x;
    y += 1;
    y *= 2;
    x = 0;
    return x + y;
}

fn constant(x: f32) -> f32 {
    PI = 3;
    sin(x) = 0;
    return x;
}
