import "std/noise";

const GAIN = 2;

fn scale(x: f32, factor: f32) -> f32 { return x * 2; }

fn main(x: f32) -> f32 {
    let y = x * 2;
    var total = 0;
    total += x;
    return scale(x, 1);
    return -x;
}
