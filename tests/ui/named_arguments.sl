fn fade(t: f32, width: f32 = 0.1) -> f32 { return t / width; }

fn misspelt(t: f32) -> f32 { return fade(t, widht = 1); }
fn twice(t: f32) -> f32 { return fade(t, t = 1); }
fn late(t: f32) -> f32 { return fade(width = 1, t); }
fn missing() -> f32 { return fade(width = 1); }
fn surplus(t: f32) -> f32 { return fade(t, 1, 2); }
fn vector(t: f32) -> f32x2 { return f32x2(x = t, y = t); }
fn sibling(a: f32, b: f32 = a) -> f32 { return a + b; }
fn called(a: f32 = fade(1)) -> f32 { return a; }
fn results(t: f32) -> (a: f32, a: f32) { return (t, t); }

fn glow(t: f32, soft: bool = true) -> f32 { return soft ? t : 1; }
fn glow(t: f32, power: f32 = 2) -> f32 { return pow(t, power); }
fn undecided(t: f32) -> f32 { return glow(t); }
