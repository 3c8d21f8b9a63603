//! The gradients of a generated program, against differences of its direct evaluation.

use fastrand::Rng;
use fmag_lang::Options;

use crate::evaluate::{self, Certainty};
use crate::print::{kind, list, member, tuple};
use crate::tree::{BOOL, Parameter, SCALAR, Type};
use crate::{Sample, compile};

const STEP: f32 = 1.0 / 256.0;

/// With larger values on the way, rounding would drown the differences.
const LARGEST: f32 = 64.0;

fn is_numbers(whole: Type) -> bool {
    !whole.scalars().contains(&BOOL)
}

/// The path to the first scalar of a value.
fn first_scalar(whole: Type) -> String {
    match whole {
        SCALAR => String::new(),
        Type::Struct(_) => format!(".v0{}", first_scalar(whole.parts()[0])),
        _ => format!("[0]{}", first_scalar(whole.parts()[0])),
    }
}

impl Sample {
    /// Takes the gradient of one output by each parameter of numbers, and compares it wherever the
    /// output is smooth. Gives the number of slopes that were compared and are not 0.
    pub fn compare_slopes(&self, rng: &mut Rng) -> Result<usize, String> {
        let main = &self.functions[self.functions.len() - 1];
        let variables = Vec::from_iter(main.parameters.iter().filter(|it| is_numbers(it.kind)));
        let result = main.results.iter().position(|&it| is_numbers(it));
        let Some(result) = result.filter(|_| !variables.is_empty()) else {
            return Ok(0);
        };
        let (value, parameters) = (
            format!("r{result}{}", first_scalar(main.results[result])),
            main.parameters.iter(),
        );
        let source = format!(
            "{}fn main({}) -> {} {{ let {} = body({}); return {}; }}",
            self.source.replace("fn main(", "fn body("),
            list(parameters.clone().map(|it| member(it.name, it.kind, false))),
            tuple(variables.iter().map(|it| kind(it.kind))),
            tuple((0..main.results.len()).map(|it| format!("r{it}"))),
            list(parameters.clone().map(|it| format!("v{}", it.name))),
            tuple(
                variables
                    .iter()
                    .map(|it| format!("gradient({value}, v{})", it.name))
            ),
        );
        let program = compile(&source, Options::default().with_fast_math(rng.bool()))?;
        let output: usize = main.results[..result].iter().map(|it| it.width()).sum();
        let owners: Vec<&Parameter> = parameters
            .flat_map(|it| vec![it; it.kind.width()])
            .collect();
        let mut compared = 0;
        for _ in 0..4 {
            let ranges = owners.iter().map(|it| it.range.unwrap_or((-2.0, 2.0)));
            let row = Vec::from_iter(
                ranges.map(|(low, high)| low + (high - low) * (0.05 + 0.9 * rng.f32())),
            );
            let found = fmag_vm::evaluate(&program, &row).map_err(|error| error.to_string())?;
            let inputs = (0..row.len()).filter(|&it| is_numbers(owners[it].kind));
            for (input, found) in inputs.zip(found) {
                let Some(expected) = self.slope(&row, input, output) else {
                    continue;
                };
                if !is_near(found, expected) {
                    return Err(format!(
                        "{source}\n{row:?}: by input {input} it is {found}, not {expected}"
                    ));
                }
                compared += usize::from(expected != 0.0);
            }
        }
        Ok(compared)
    }

    /// The central difference, unless those on its two sides show a jump or a kink.
    fn slope(&self, row: &[f32], input: usize, output: usize) -> Option<f32> {
        let at = |offset: f32| {
            let mut row = row.to_vec();
            row[input] += offset;
            let meaning = evaluate::program(&self.functions, &row);
            let is_clear = meaning.certainty <= Certainty::Exact && meaning.largest <= LARGEST;
            is_clear.then(|| meaning.outputs[output])
        };
        let (below, above) = (
            (at(0.0)? - at(-STEP)?) / STEP,
            (at(STEP)? - at(0.0)?) / STEP,
        );
        is_near(below, above).then_some(below.midpoint(above))
    }
}

fn is_near(a: f32, b: f32) -> bool {
    (a - b).abs() <= 0.02 * b.abs().max(1.0)
}
