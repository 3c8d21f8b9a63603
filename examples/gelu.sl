// GELU, the activation function of transformers, as the library has it and as papers print it.
//
//     fmagc cost examples/gelu.sl
//     fmagc run examples/gelu.sl 1.5 -0.5
//     fmagc run examples/gelu.sl --entry textbook 1

/// The formula. Most of its cost is the hyperbolic tangent.
fn textbook(x: f32) -> f32 {
    return 0.5 * x * (1 + tanh(sqrt(2 / PI) * (x + 0.044715 * pow(x, 3))));
}

/// The library fits the whole curve at once, which takes under half as many instructions.
@budget(instructions = 11, registers = 8)
fn fitted(x: f32) -> f32 {
    return gelu(x);
}

/// The two side by side, and how far apart they are.
fn compare(x: f32) -> (f32, f32, f32) {
    return (textbook(x), fitted(x), abs(textbook(x) - fitted(x)));
}

/// The step of a feed-forward layer after its matrix product: add the bias, then activate.
fn main(sum: f32, bias: f32) -> f32 {
    return gelu(sum + bias);
}
