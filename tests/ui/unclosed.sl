fn parenthesis(x: f32) -> f32 {
    return (x + 1 * 2;
}

fn brace(x: f32) -> f32 {
    if x > 0 {
        return 1;
    return 0;
}

fn surplus(x: f32) -> f32 {
    if x > 0 { return 1; } }
    return 0;
}

fn main(x: f32) -> f32 {
    return parenthesis(x) + brace(x) + surplus(x);
}
