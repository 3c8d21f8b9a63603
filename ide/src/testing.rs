//! Runs a `@test` as `fmagc test` would.

use fmag_lang::internal::values::{Detail, spell};
use fmag_lang::internal::{Type, testing};

use crate::function::Function;
use crate::obstacle::Obstacle;
use crate::values::inputs::Inputs;

/// The most parameters that the message of a failure lists.
const MOST_LISTED: usize = 12;

pub struct Verdict {
    pub cases: usize,
    /// The inputs for which it gave `false`, in words and as numbers.
    pub failure: Option<(String, Inputs)>,
}

pub fn run(test: Function) -> Result<Verdict, Obstacle> {
    let Function { context, item } = test;
    let verdict = testing::run(context.db, item, context.options(), 0, testing::CASES);
    let verdict = verdict.map_err(|failure| Obstacle::of(context, item, &failure))?;
    let failure = |inputs: Vec<_>| (message(test.name(), &inputs), Inputs::from_iter(inputs));
    Ok(Verdict {
        cases: verdict.cases,
        failure: verdict.failing.map(failure),
    })
}

fn message(test: &str, inputs: &[(String, Vec<f32>)]) -> String {
    let setting = |(name, values): &(String, Vec<f32>)| {
        let value = spell(&Type::Float(values.len() as u8), values, Detail::Full);
        format!("{name} = {value}")
    };
    let listed = Vec::from_iter(inputs.iter().take(MOST_LISTED).map(setting)).join(", ");
    match inputs.len() {
        0 => format!("`{test}` is false"),
        1..=MOST_LISTED => format!("`{test}` is false for {listed}"),
        _ => format!("`{test}` is false for {listed}, …"),
    }
}
