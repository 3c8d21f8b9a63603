import "./imports/circle.sl";
import "./imports/square.sl";

fn main(x: f32) -> f32 { return area(x); }
