fn ease(@range(0, 1) t: f32) -> f32 { return t * t; }

fn falloff(d: f32) -> f32 { return sqrt(1 - d); }

fn main(x: f32, @range(0, 1) u: f32) -> f32 {
    let fine = ease(u * 2) + sqrt(x) + (u > 2 ? log(-u) : 0) + 1 / u;
    return fine + ease(u + 2) + log(-abs(x)) + falloff(u + 3) + acos(2) + x / 0;
}

const ROOT = sqrt(1 - 2);
const FINE = [1 / 3, ease(0.5)];

struct Lens { power: f32 = 1 / 0 }

fn blur(x: f32, width: f32 = acos(1.5)) -> f32 { return x * width + ROOT + FINE[0]; }
