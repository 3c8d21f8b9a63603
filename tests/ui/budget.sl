@budget(instructions = 2)
fn long(p: f32x3, x: f32) -> f32x3 {
    return fma(p, p, x) * x;
}

@budget(registers = 2)
fn wide(a: f32, b: f32) -> f32 {
    let sum = a + b;
    let product = a * b;
    return fma(sum, product, a) * b;
}
