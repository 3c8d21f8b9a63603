//! The operations that a shading language has built in.

use std::fmt::Write;

/// The name of the IR operation or library function, its WGSL on `A`, `B` and `C`, and its value.
type Entry = (&'static str, &'static str, fn(f32, f32, f32) -> f32);

const TABLE: &[Entry] = &[
    ("fma", "fma(A, B, C)", f32::mul_add),
    ("select", "select(C, B, A > Value())", |a, b, c| {
        if a > 0.0 { b } else { c }
    }),
    ("min", "min(A, B)", |a, b, _| a.min(b)),
    ("max", "max(A, B)", |a, b, _| a.max(b)),
    ("sqrt", "sqrt(A)", |a, _, _| a.sqrt()),
    ("abs", "abs(A)", |a, _, _| a.abs()),
    ("div", "A / B", |a, b, _| a / b),
    ("rcp", "1.0 / A", |a, _, _| a.recip()),
    ("rsqrt", "inverseSqrt(A)", |a, _, _| a.sqrt().recip()),
    ("floor", "floor(A)", |a, _, _| a.floor()),
    ("fract", "fract(A)", |a, _, _| a - a.floor()),
    ("round", "round(A)", |a, _, _| a.round_ties_even()),
    ("trunc", "trunc(A)", |a, _, _| a.trunc()),
    ("mod", "A - B * floor(A / B)", |a, b, _| {
        a - b * (a / b).floor()
    }),
    ("sin", "sin(A)", |a, _, _| a.sin()),
    ("cos", "cos(A)", |a, _, _| a.cos()),
    ("atan2", "atan2(A, B)", |a, b, _| a.atan2(b)),
    ("exp2", "exp2(A)", |a, _, _| a.exp2()),
    ("exp", "exp(A)", |a, _, _| a.exp()),
    ("log2", "log2(A)", |a, _, _| a.log2()),
    ("log", "log(A)", |a, _, _| a.ln()),
    ("pow", "pow(A, B)", |a, b, _| a.powf(b)),
    ("tanh", "tanh(A)", |a, _, _| a.tanh()),
    // Only for random programs: a translated one has `fma` for these.
    ("add", "A + B", |a, b, _| a + b),
    ("sub", "A - B", |a, b, _| a - b),
    ("mul", "A * B", |a, b, _| a * b),
];

/// An operation's place in the table, which is also its opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operation(pub usize);

impl Operation {
    pub const FMA: Self = Self(0);
    pub const SELECT: Self = Self(1);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..TABLE.len()).map(Self)
    }

    pub fn named(name: &str) -> Option<Self> {
        TABLE.iter().position(|entry| entry.0 == name).map(Self)
    }

    pub fn apply(self, [a, b, c]: [f32; 3]) -> f32 {
        TABLE[self.0].2(a, b, c)
    }

    pub fn wgsl(self, operands: [impl AsRef<str>; 3]) -> String {
        let mut text = String::new();
        for character in TABLE[self.0].1.chars() {
            match "ABC".find(character) {
                Some(index) => text += operands[index].as_ref(),
                None => text.push(character),
            }
        }
        text
    }
}

/// WGSL for `operate(opcode, a, b, c)`, whose opcodes are places in `operations`.
pub fn wgsl_switch(operations: &[Operation]) -> String {
    let mut text = "fn operate(opcode: u32, a: Value, b: Value, c: Value) -> Value {\n".to_owned();
    text += "var x: Value; switch opcode {\n";
    for (opcode, operation) in operations.iter().enumerate() {
        _ = writeln!(
            text,
            "case {opcode}u: {{ x = {}; }}",
            operation.wgsl(["a", "b", "c"])
        );
    }
    text + "default: {} } return x; }\n"
}
