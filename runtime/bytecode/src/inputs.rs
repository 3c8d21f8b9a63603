//! Checking an element's inputs against the signature's promises.

use crate::text::counted;
use crate::{Parameter, Signature};

/// Why some numbers are not an input to a program.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(
    missing_docs,
    reason = "the messages say what each variant and field means"
)]
pub enum InputError {
    #[error("the program takes {}, but got {found}", counted(*expected, "input"))]
    Count { expected: usize, found: usize },
    #[error("`{name}` is {value:?}, outside its @range({low:?}, {high:?})")]
    OutOfRange {
        /// The input register.
        index: usize,
        name: String,
        value: f32,
        low: f32,
        high: f32,
    },
}

impl Parameter {
    /// Whether `value` keeps the parameter's promise. A NaN is inside no range.
    #[inline]
    pub fn admits(&self, value: f32) -> bool {
        self.range
            .is_none_or(|(low, high)| (low..=high).contains(&value))
    }
}

impl Signature {
    /// Checks the number of one element's inputs, and each against its `@range`.
    pub fn check_inputs(&self, inputs: &[f32]) -> Result<(), InputError> {
        let (expected, found) = (self.inputs(), inputs.len());
        if expected != found {
            return Err(InputError::Count { expected, found });
        }
        for (index, ((parameter, component), &value)) in self.components().zip(inputs).enumerate() {
            if let Some((low, high)) = parameter.range
                && !parameter.admits(value)
            {
                return Err(InputError::OutOfRange {
                    index,
                    name: parameter.component_name(component),
                    value,
                    low,
                    high,
                });
            }
        }
        Ok(())
    }
}
