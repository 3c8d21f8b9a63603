//! What to search for: a reference, its domain and how close is close enough.

use std::sync::Arc;

use fmag_bytecode::{Operand, Program, Signature, ValidationError};
use fmag_fit::cases::ulp_of;
use fmag_fit::vectorized;
use fmag_vm::{Engine, Simd};

/// The longest program that a search can start from.
const MAX_START_INSTRUCTIONS: usize = 10_000;

/// Why there is no result.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each variant means")]
pub enum Error {
    #[error(
        "the superoptimizer takes a function of one or two numbers that returns one, \
         but this one takes {inputs} and returns {outputs}"
    )]
    Shape { inputs: usize, outputs: usize },
    #[error("the program takes {found} inputs, but the reference takes {expected}")]
    InputCount { expected: usize, found: usize },
    #[error("{0}")]
    Signature(#[from] ValidationError),
    #[error(
        "the function has {0} instructions, more than the superoptimizer's limit of \
         {MAX_START_INSTRUCTIONS}; try it on the functions that this one calls"
    )]
    TooLong(usize),
    #[error("a tolerance must be finite and not negative")]
    Tolerance,
    #[error("exact values can be asked only of a function of one input")]
    ExactAt,
    #[error("exactness is asked at {input:?}, outside the input's @range({low:?}, {high:?})")]
    ExactOutsideRange { input: f32, low: f32, high: f32 },
    #[error("the evolution fits curves: it needs a function of one input, and a tolerance")]
    NoCurve,
    #[error("a candidate constant must be finite")]
    Constant,
    #[error("{0} registers cannot hold the inputs")]
    TooFewRegisters(usize),
    #[error("cannot start the search's threads: {0}")]
    Threads(String),
    #[error("no sequence within the tolerance was found; allow a larger error or more time")]
    NotFound,
}

/// The error that a result may have: the larger of the two bounds applies at each input.
///
/// The sign of a zero never counts. An infinity or a NaN of the reference must be matched.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    /// In units in the last place of the reference's value, as an f32.
    pub ulp: f64,
    /// As a plain difference.
    pub abs: f64,
}

impl Tolerance {
    /// The reference's value, rounded to f32, and no other.
    pub const EXACT: Self = Self { ulp: 0.0, abs: 0.0 };

    /// At most this many units in the last place.
    pub fn ulp(ulp: f64) -> Self {
        Self { ulp, abs: 0.0 }
    }

    /// At most this difference.
    pub fn abs(abs: f64) -> Self {
        Self { ulp: 0.0, abs }
    }
}

/// A [`Tolerance`] with a relative part.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Allowance {
    pub ulp: f64,
    pub abs: f64,
    pub relative: f64,
}

impl Allowance {
    pub(crate) fn is_exact(self) -> bool {
        self == Self::default()
    }

    /// The largest distance allowed from `want`.
    #[inline(always)]
    pub(crate) fn allowed(self, want: f64) -> f64 {
        let size = want.abs().min(f32::MAX.into());
        (self.ulp * ulp_of(want)).max(self.abs + self.relative * size)
    }
}

type Closure = dyn Fn(&[f64]) -> f64 + Send + Sync;

#[derive(Clone)]
enum Reference {
    Program(Simd),
    Closure(Arc<Closure>),
}

/// A function to find a sequence for. Its domain is every finite f32 in its parameters' ranges.
#[derive(Clone)]
pub struct Problem {
    pub(crate) signature: Signature,
    pub(crate) tolerance: Allowance,
    pub(crate) start: Option<Program>,
    pub(crate) exact_at: Vec<f32>,
    reference: Reference,
}

impl Problem {
    /// The problem of matching `program` exactly, starting from it.
    pub fn from_program(program: &Program) -> Result<Self, Error> {
        let reference = Reference::Program(Simd::new(program).with_threads(1));
        Self::new(program.signature().clone(), reference)?.with_start(program)
    }

    /// The problem of matching `function`, rounded to f32. Its arguments are always f32 values.
    pub fn from_closure(
        signature: Signature,
        function: impl Fn(&[f64]) -> f64 + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        Self::new(signature, Reference::Closure(Arc::new(function)))
    }

    fn new(signature: Signature, reference: Reference) -> Result<Self, Error> {
        signature.validate()?;
        check_shape(&signature)?;
        Ok(Self {
            signature,
            tolerance: Allowance::default(),
            start: None,
            exact_at: Vec::new(),
            reference,
        })
    }

    /// Starts the search from `program`, which need not be within the tolerance.
    pub fn with_start(mut self, program: &Program) -> Result<Self, Error> {
        self.check_candidate(program)?;
        if program.code().len() > MAX_START_INSTRUCTIONS {
            return Err(Error::TooLong(program.code().len()));
        }
        self.start = Some(program.clone());
        Ok(self)
    }

    /// Accepts approximate results.
    pub fn with_tolerance(self, tolerance: Tolerance) -> Result<Self, Error> {
        let (Tolerance { ulp, abs }, relative) = (tolerance, self.tolerance.relative);
        self.allowing(Allowance { ulp, abs, relative })
    }

    /// Adds this share of the reference's size to the tolerance's `abs`.
    pub fn with_relative_tolerance(self, relative: f64) -> Result<Self, Error> {
        let tolerance = Allowance {
            relative,
            ..self.tolerance
        };
        self.allowing(tolerance)
    }

    fn allowing(self, tolerance: Allowance) -> Result<Self, Error> {
        let is_valid = |bound: f64| bound.is_finite() && bound >= 0.0;
        if [tolerance.ulp, tolerance.abs, tolerance.relative]
            .into_iter()
            .all(is_valid)
        {
            Ok(Self { tolerance, ..self })
        } else {
            Err(Error::Tolerance)
        }
    }

    /// Allows no error at these values of the only input. This keeps results such as `exp(0) = 1`,
    /// which a tolerance would trade away. They must lie in the input's range; without one, they
    /// may be infinite.
    pub fn with_exact_at(self, exact_at: Vec<f32>) -> Result<Self, Error> {
        if self.inputs() != 1 && !exact_at.is_empty() {
            return Err(Error::ExactAt);
        }
        // A compiled reference relies on its range, and means nothing outside it.
        if let Some((low, high)) = self.signature.parameters[0].range
            && let Some(&input) = exact_at.iter().find(|it| !(low..=high).contains(it))
        {
            return Err(Error::ExactOutsideRange { input, low, high });
        }
        Ok(Self { exact_at, ..self })
    }

    pub(crate) fn check_candidate(&self, program: &Program) -> Result<(), Error> {
        check_shape(program.signature())?;
        match (self.inputs(), program.inputs()) {
            (expected, found) if expected != found => Err(Error::InputCount { expected, found }),
            _ => Ok(()),
        }
    }

    pub(crate) fn inputs(&self) -> usize {
        self.signature.inputs()
    }

    /// The least and greatest value of each input.
    pub(crate) fn ranges(&self) -> Vec<(f32, f32)> {
        let components = self.signature.components();
        components
            .map(|(parameter, _)| parameter.range.unwrap_or((f32::MIN, f32::MAX)))
            .collect()
    }

    /// The distinct sizes of the start's literals, in order of appearance.
    pub(crate) fn literals(&self) -> Vec<f32> {
        let mut seen = rustc_hash::FxHashSet::default();
        let code = self.start.iter().flat_map(Program::code);
        code.flat_map(|step| [step.b, step.c])
            .filter_map(|operand| match operand {
                Operand::Literal(value) => Some(value.abs()),
                Operand::Register(_) => None,
            })
            .filter(|value| seen.insert(value.to_bits()))
            .collect()
    }

    /// The value wanted for each row of `inputs`. `scratch` has one place for each row.
    pub(crate) fn evaluate(&self, inputs: &[f32], scratch: &mut [f32], wanted: &mut [f64]) {
        match &self.reference {
            Reference::Program(engine) => {
                engine.run(inputs, scratch).expect("one output a row");
                vectorized! {
                    for (want, &value) in wanted.iter_mut().zip(&*scratch) {
                        *want = f64::from(value);
                    }
                }
            }
            Reference::Closure(function) => {
                let is_exact = self.tolerance.is_exact();
                for (want, row) in wanted.iter_mut().zip(inputs.chunks(self.inputs())) {
                    let arguments = [row[0], row[row.len() - 1]].map(f64::from);
                    let value = function(&arguments[..row.len()]);
                    let rounded = f64::from(value as f32);
                    let must_round = is_exact || rounded.is_infinite();
                    *want = if must_round { rounded } else { value };
                }
            }
        }
    }
}

fn check_shape(signature: &Signature) -> Result<(), Error> {
    match (signature.inputs(), signature.outputs()) {
        (1 | 2, 1) => Ok(()),
        (inputs, outputs) => Err(Error::Shape { inputs, outputs }),
    }
}
