import “std/noise”;

fn minus(x: f32) -> f32 { return x − 1; }
fn space(x: f32) -> f32 { return x + 1; }
fn invisible(radius: f32) -> f32 { return ra​dius; }
fn times(x: f32) -> f32 { /* größer */ return 2 × π * x; }
fn dollar(x: f32) -> f32 { return $x; }
