const EMPTY = [];
const MIXED = [f32x2(1), 2];
const SHORT: [f32; 3] = [1, 2];
const NONE = [0; 0];
const ROOT = [0; sqrt(4)];
const TABLE = [1, 2, 3];

fn sized(n: f32) -> f32 { return [1; n][0]; }
fn beyond() -> f32 { return TABLE[3]; }
fn stepped() -> f32 { var sum = 0; for i in 0..3 { sum += TABLE[i + 1]; } return sum; }
fn vector() -> f32x3 { return [1, 2, 3]; }
fn doubled() -> [f32; 3] { return TABLE * 2; }
fn counted(a: [f32; 2], v: f32x2) -> f32 { return a.length + a.length() + len(v); }
fn looped(a: [f32; 2]) -> f32 { for x in a { x = 1; } for i in 4 { return i; } return 0; }
