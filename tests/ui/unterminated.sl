import "std/noise;

fn main(x: f32) -> f32 {
    /* the rest is a comment
    return x;
}
