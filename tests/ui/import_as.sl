import "./imports/circle.sl" as circle;
import "./imports/square.sl" as circle;
import "std/noise" as noise;

fn plain(x: f32) -> f32 { return area(x); }
fn misspelt(x: f32) -> f32 { return circle.aera(x) + nosie.hash(x); }
fn uncalled() -> f32 { return circle.area + circle; }
fn typed(a: circle.Ray, b: shapes.Ray) -> f32 { return a.t + b.t; }
