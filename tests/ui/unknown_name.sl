fn misspelt(radius: f32) -> f32 { return raduis * raduis; }

fn scoped(x: f32) -> f32 {
    if x > 0 { let y = 1; }
    return y + pi;
}

fn uncalled(x: f32) -> f32 { return sin + iTime * x; }
