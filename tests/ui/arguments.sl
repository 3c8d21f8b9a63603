fn disc(p: f32x2, radius: f32) -> f32 { return length(p) - radius; }

fn count(p: f32x2) -> f32 { return disc(p) + max(p.x, p.y, 0); }
fn width(p: f32x3) -> f32 { return disc(p, 1) + dot(p, p.xy); }
fn lifted(p: f32x3) -> f32x3 { return min(p, p.xy); }
