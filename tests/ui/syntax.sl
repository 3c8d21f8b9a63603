fn semicolon(x: f32) -> f32 {
    let y = x * 2
    return y;
}

fn operand(x: f32) -> f32 {
    let y = x * ;
    let z = y + missing;
    return z;
}

fn no_result(x: f32) {
    return x;
}

fn comma(x: f32) -> f32 {
    return max(x 0);
}

fn assignment(x: f32) -> f32 {
    if x = 1 { return 0; }
    return x;
}

fn keyword(x: f32) -> f32 {
    retrun x;
}

fn uninitialized(x: f32) -> f32 {
    var y: f32;
    y = x;
    return y;
}
