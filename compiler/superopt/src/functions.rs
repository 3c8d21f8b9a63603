//! True values to measure against, for when a program's own error would blur the result.

use fmag_bytecode::Program;

use crate::{Error, Problem};

/// A mathematical function, computed in f64.
#[derive(Clone, Copy, Debug)]
pub struct MathFunction {
    name: &'static str,
    inputs: usize,
    evaluate: fn(&[f64]) -> f64,
}

impl MathFunction {
    /// Every function, under its name in the standard library.
    pub const ALL: &[Self] = &[
        Self::new("acos", 1, |x| libm::acos(x[0])),
        Self::new("asin", 1, |x| libm::asin(x[0])),
        Self::new("atan", 1, |x| libm::atan(x[0])),
        Self::new("atan2", 2, |x| libm::atan2(x[0], x[1])),
        Self::new("cos", 1, |x| libm::cos(x[0])),
        Self::new("div", 2, |x| x[0] / x[1]),
        Self::new("exp", 1, |x| libm::exp(x[0])),
        Self::new("exp2", 1, |x| libm::exp2(x[0])),
        Self::new("gelu", 1, |x| gelu(x[0])),
        Self::new("log", 1, |x| libm::log(x[0])),
        Self::new("log2", 1, |x| libm::log2(x[0])),
        Self::new("pow", 2, |x| libm::pow(x[0], x[1])),
        Self::new("rcp", 1, |x| x[0].recip()),
        Self::new("rsqrt", 1, |x| x[0].sqrt().recip()),
        Self::new("sigmoid", 1, |x| sigmoid(x[0])),
        Self::new("sin", 1, |x| libm::sin(x[0])),
        Self::new("sqrt", 1, |x| x[0].sqrt()),
        Self::new("tan", 1, |x| libm::tan(x[0])),
        Self::new("tanh", 1, |x| libm::tanh(x[0])),
    ];

    const fn new(name: &'static str, inputs: usize, evaluate: fn(&[f64]) -> f64) -> Self {
        Self {
            name,
            inputs,
            evaluate,
        }
    }

    /// The function of this name, if there is one.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|known| known.name == name)
    }

    /// The function's name.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// The problem of computing this function over the ranges of `start`, starting from it.
    pub fn problem(self, start: &Program) -> Result<Problem, Error> {
        let (expected, found) = (self.inputs, start.inputs());
        if expected != found {
            return Err(Error::InputCount { expected, found });
        }
        Problem::from_closure(start.signature().clone(), self.evaluate)?.with_start(start)
    }
}

fn sigmoid(x: f64) -> f64 {
    (1.0 + libm::exp(-x)).recip()
}

/// The tanh form, rearranged so that nothing cancels for negative `x`.
fn gelu(x: f64) -> f64 {
    let scale = 2.0 * std::f64::consts::FRAC_2_PI.sqrt();
    x * sigmoid(scale * (x + 0.044715 * x * x * x))
}
