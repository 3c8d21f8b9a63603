import "std/nosie";
import "./imports/circle";
import "./imports";

fn main(x: f32) -> f32 { return area(x) + hash(x); }
