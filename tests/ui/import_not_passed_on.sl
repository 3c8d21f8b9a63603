import "./imports/shapes.sl";
import "./imports/broken.sl";

fn main(x: f32) -> f32 { return ring(x) + area(half(x)); }
