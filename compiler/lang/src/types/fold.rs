//! The operators on known numbers, with the machine's rounding. A `bool` is 1 or 0.

use fmag_bytecode::fmag;

use crate::parse::BinaryOperator as B;

impl B {
    /// The result of any but `/` and `%`, which are library routines.
    pub(crate) fn fold(self, a: f32, b: f32) -> Option<f32> {
        let truth = |holds: bool| f32::from(u8::from(holds));
        // With a NaN neither holds, and the other comparisons are made of these two.
        let (is_less, is_greater) = (a < b, a > b);
        Some(match self {
            B::Add => fmag(a, 1.0, b, 0.0, 1.0),
            B::Subtract => fmag(b, -1.0, a, 0.0, 1.0),
            B::Multiply | B::And => fmag(a, b, -0.0, 0.0, 1.0),
            B::Or => a.max(b),
            B::Less => truth(is_less),
            B::Greater => truth(is_greater),
            B::LessEqual => truth(!is_greater),
            B::GreaterEqual => truth(!is_less),
            B::Equal => truth(!is_less && !is_greater),
            B::NotEqual => truth(is_less || is_greater),
            B::Divide | B::Remainder => return None,
        })
    }
}
