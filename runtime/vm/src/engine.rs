//! What every engine offers, and the checks that they share.

use fmag_bytecode::Program;

use crate::Column;

/// One or more programs, made ready to run on batches.
///
/// A batch is row after row: `inputs` has [`Shape::inputs`] values for each element, and `outputs`
/// has room for [`Shape::outputs`]. An engine keeps nothing of a batch, so a long table streams
/// through it in pieces. Engines do not check the parameters' ranges.
pub trait Engine {
    /// The width of the rows, and the number of programs.
    fn shape(&self) -> Shape;

    /// Runs the first program on every row.
    fn run(&self, inputs: &[f32], outputs: &mut [f32]) -> Result<(), RunError>;

    /// Runs the first program on a batch in columns: one for each input, and one for each output,
    /// all of one length. This is the fastest form for a [`Simd`](crate::Simd) engine.
    fn run_columns(
        &self,
        inputs: &[Column<'_>],
        outputs: &mut [&mut [f32]],
    ) -> Result<(), RunError> {
        crate::columns::through_rows(self, inputs, outputs)
    }

    /// Runs program `indices[row]` on each row.
    fn run_per_lane(
        &self,
        indices: &[u32],
        inputs: &[f32],
        outputs: &mut [f32],
    ) -> Result<(), RunError>;
}

/// Why some programs cannot share a batch.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each field means")]
pub enum SetError {
    #[error("there are no programs to run")]
    Empty,
    #[error(
        "program {index} (`{name}`) has {} inputs and {} outputs, but program 0 has {} and {}; \
         programs that share a batch must agree",
        .found.0, .found.1, .expected.0, .expected.1
    )]
    Mismatch {
        index: usize,
        name: String,
        found: (usize, usize),
        expected: (usize, usize),
    },
}

/// Why a batch did not run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each field means")]
pub enum RunError {
    #[error("expected {expected} input values, but got {found}")]
    InputCount { expected: usize, found: usize },
    #[error("expected room for {expected} output values, but got room for {found}")]
    OutputCount { expected: usize, found: usize },
    #[error("{values} input values are not a whole number of rows of {width}")]
    PartialRow { values: usize, width: usize },
    /// `row` counts from 0, within the batch.
    #[error("row {row} asks for program {index}, but there are only {programs} programs")]
    ProgramIndex {
        row: usize,
        index: u32,
        programs: usize,
    },
    #[error(
        "expected {} input and {} output columns, but got {} and {}",
        .expected.0, .expected.1, .found.0, .found.1
    )]
    ColumnCount {
        expected: (usize, usize),
        found: (usize, usize),
    },
    #[error("one column has {0} rows, but another has {1}")]
    UnevenColumns(usize, usize),
    #[error("the device failed: {0}")]
    Device(String),
}

/// What the programs of an engine have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shape {
    /// The values in a row of inputs.
    pub inputs: usize,
    /// The values in a row of outputs.
    pub outputs: usize,
    /// The number of programs.
    pub programs: usize,
}

impl Shape {
    /// The shape of one program.
    pub fn of(program: &Program) -> Self {
        Self {
            inputs: program.inputs(),
            outputs: program.outputs(),
            programs: 1,
        }
    }

    /// The shape of several programs, which must agree in their numbers of inputs and outputs.
    pub fn of_all(programs: &[Program]) -> Result<Self, SetError> {
        let first = Self::of(programs.first().ok_or(SetError::Empty)?);
        match programs.iter().position(|other| Self::of(other) != first) {
            Some(index) => Err(SetError::Mismatch {
                index,
                name: programs[index].name().to_owned(),
                found: (programs[index].inputs(), programs[index].outputs()),
                expected: (first.inputs, first.outputs),
            }),
            None => Ok(Self {
                programs: programs.len(),
                ..first
            }),
        }
    }

    /// Checks the arguments of [`Engine::run`] and counts their rows.
    pub fn rows(self, inputs: &[f32], outputs: &[f32]) -> Result<usize, RunError> {
        let rows = match inputs.len().checked_div(self.inputs) {
            Some(rows) if rows * self.inputs == inputs.len() => rows,
            Some(_) => {
                return Err(RunError::PartialRow {
                    values: inputs.len(),
                    width: self.inputs,
                });
            }
            None => outputs.len().checked_div(self.outputs).unwrap_or(0),
        };
        self.check_lengths(rows, inputs, outputs)
    }

    /// Checks the arguments of [`Engine::run_per_lane`] and counts their rows.
    pub fn rows_per_lane(
        self,
        indices: &[u32],
        inputs: &[f32],
        outputs: &[f32],
    ) -> Result<usize, RunError> {
        let programs = self.programs;
        match indices.iter().position(|&index| index as usize >= programs) {
            Some(row) => Err(RunError::ProgramIndex {
                row,
                index: indices[row],
                programs,
            }),
            None => self.check_lengths(indices.len(), inputs, outputs),
        }
    }

    fn check_lengths(
        self,
        rows: usize,
        inputs: &[f32],
        outputs: &[f32],
    ) -> Result<usize, RunError> {
        let (expected, found) = (rows.saturating_mul(self.inputs), inputs.len());
        if expected != found {
            return Err(RunError::InputCount { expected, found });
        }
        let (expected, found) = (rows.saturating_mul(self.outputs), outputs.len());
        if expected != found {
            return Err(RunError::OutputCount { expected, found });
        }
        Ok(rows)
    }
}

/// Whether two results agree as engines must: in every bit, or by both being NaN.
pub fn same_bits(left: f32, right: f32) -> bool {
    left.to_bits() == right.to_bits() || (left.is_nan() && right.is_nan())
}
