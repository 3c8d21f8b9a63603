//! The operations that a shading language has built in.

use fmag_gpu::internal::Operation as Spelling;

/// How the engine writes it, and its value.
type Entry = (Spelling, fn([f32; 3]) -> f32);

const fn ordered(name: &'static str, wgsl: &'static str) -> Spelling {
    Spelling::new(name, wgsl, false)
}

static TABLE: [Entry; 30] = [
    (Spelling::new("fma", "fma(A, B, C)", true), |[a, b, c]| {
        a.mul_add(b, c)
    }),
    (
        ordered("select", "select(C, B, A > Value())"),
        |[a, b, c]| if a > 0.0 { b } else { c },
    ),
    (Spelling::new("min", "min(A, B)", true), |[a, b, _]| {
        a.min(b)
    }),
    (Spelling::new("max", "max(A, B)", true), |[a, b, _]| {
        a.max(b)
    }),
    (ordered("div", "A / B"), |[a, b, _]| a / b),
    (ordered("copy", "A"), |[a, ..]| a),
    (ordered("mod", "A - B * floor(A / B)"), |[a, b, _]| {
        a - b * (a / b).floor()
    }),
    (ordered("abs", "abs(A)"), |[a, ..]| a.abs()),
    (ordered("sqrt", "sqrt(A)"), |[a, ..]| a.sqrt()),
    (ordered("rsqrt", "inverseSqrt(A)"), |[a, ..]| {
        a.sqrt().recip()
    }),
    (ordered("floor", "floor(A)"), |[a, ..]| a.floor()),
    (ordered("ceil", "ceil(A)"), |[a, ..]| a.ceil()),
    (ordered("round", "round(A)"), |[a, ..]| a.round_ties_even()),
    (ordered("trunc", "trunc(A)"), |[a, ..]| a.trunc()),
    (ordered("fract", "fract(A)"), |[a, ..]| a - a.floor()),
    (ordered("sin", "sin(A)"), |[a, ..]| a.sin()),
    (ordered("cos", "cos(A)"), |[a, ..]| a.cos()),
    (ordered("tan", "tan(A)"), |[a, ..]| a.tan()),
    (ordered("asin", "asin(A)"), |[a, ..]| a.asin()),
    (ordered("acos", "acos(A)"), |[a, ..]| a.acos()),
    (ordered("atan", "atan(A)"), |[a, ..]| a.atan()),
    (ordered("atan2", "atan2(A, B)"), |[a, b, _]| a.atan2(b)),
    (ordered("sinh", "sinh(A)"), |[a, ..]| a.sinh()),
    (ordered("cosh", "cosh(A)"), |[a, ..]| a.cosh()),
    (ordered("tanh", "tanh(A)"), |[a, ..]| a.tanh()),
    (ordered("exp", "exp(A)"), |[a, ..]| a.exp()),
    (ordered("exp2", "exp2(A)"), |[a, ..]| a.exp2()),
    (ordered("log", "log(A)"), |[a, ..]| a.ln()),
    (ordered("log2", "log2(A)"), |[a, ..]| a.log2()),
    (ordered("pow", "pow(A, B)"), |[a, b, _]| a.powf(b)),
];

/// An operation's place in the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Operation(usize);

impl Operation {
    pub const FMA: Self = Self(0);
    pub const SELECT: Self = Self(1);
    pub const MIN: Self = Self(2);
    pub const MAX: Self = Self(3);
    pub const DIV: Self = Self(4);
    pub const COPY: Self = Self(5);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..TABLE.len()).map(Self)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|operation| operation.spelling().name == name)
    }

    pub fn spelling(self) -> &'static Spelling {
        &TABLE[self.0].0
    }

    pub fn arity(self) -> usize {
        let wgsl = self.spelling().wgsl;
        "ABC".matches(|letter| wgsl.contains(letter)).count()
    }

    pub fn apply(self, operands: [f32; 3]) -> f32 {
        TABLE[self.0].1(operands)
    }
}
