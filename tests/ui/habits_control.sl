fn halve(x: f32) -> f32 {
    var y = x;
    while y > 1 { y *= 0.5; }
    return y;
}

fn pick(x: f32) -> f32 {
    switch (x) {
        case 0: return 1;
    }
    let y = if x > 0 { 1 } else { 2 };
    if y > 1 { return 1; } elif y > 0 { return 2; }
    return y;
}
