fn both(x: f32) -> (f32, f32) { return (x, -x); }
fn takes(pair: (f32, f32)) -> f32 { return pair.x; }

fn main(x: f32) -> f32 {
    let pair = both(x);
    let (a, b, c) = both(x);
    return pair + a + b + c;
}
