//! The definition of the machine. It is meant to be obvious, not fast.

use fmag_bytecode::{BindError, Binding, Instruction, Program};

use crate::{Engine, RunError, SetError, Shape};

/// Runs one element.
pub fn evaluate(program: &Program, inputs: &[f32]) -> Result<Vec<f32>, RunError> {
    let mut registers = first_registers(program, inputs)?;
    for instruction in program.code() {
        instruction.execute(&mut registers);
    }
    registers.truncate(program.outputs());
    Ok(registers)
}

/// The inputs, and +0 in every other register.
fn first_registers(program: &Program, inputs: &[f32]) -> Result<Vec<f32>, RunError> {
    let (expected, found) = (program.inputs(), inputs.len());
    if expected != found {
        return Err(RunError::InputCount { expected, found });
    }
    let mut registers = Vec::with_capacity(program.registers());
    registers.extend(inputs);
    registers.resize(program.registers(), 0.0);
    Ok(registers)
}

/// The values that one instruction read and wrote.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TraceStep {
    /// The instruction.
    pub instruction: Instruction,
    /// The first factor.
    pub a: f32,
    /// The second factor.
    pub b: f32,
    /// The addend.
    pub c: f32,
    /// The guard.
    pub guard: f32,
    /// The destination's value before the instruction.
    pub fallback: f32,
    /// The destination's value after it.
    pub result: f32,
}

impl TraceStep {
    /// Whether the guard let the instruction take effect.
    pub fn taken(&self) -> bool {
        self.guard > 0.0
    }
}

/// Runs one element, an instruction at a time.
pub fn trace<'a>(
    program: &'a Program,
    inputs: &[f32],
) -> Result<impl Iterator<Item = TraceStep> + use<'a>, RunError> {
    let mut r = first_registers(program, inputs)?;
    Ok(program.code().iter().map(move |&instruction| {
        let Instruction { d, a, b, c, guard } = instruction;
        let (a, fallback) = (r[a.index()], r[d.index()]);
        let [b, c, guard] = [b, c, guard].map(|operand| operand.value(&r));
        instruction.execute(&mut r);
        TraceStep {
            instruction,
            a,
            b,
            c,
            guard,
            fallback,
            result: r[d.index()],
        }
    }))
}

/// [`evaluate`] as an [`Engine`]: one row after another, on one thread.
#[derive(Clone, Debug)]
pub struct Reference {
    programs: Vec<Binding>,
    shape: Shape,
}

impl Reference {
    /// An engine for one program.
    pub fn new(program: &Program) -> Self {
        Self {
            programs: vec![Binding::new(program)],
            shape: Shape::of(program),
        }
    }

    /// An engine for several programs, of which each row picks one.
    pub fn per_lane(programs: &[Program]) -> Result<Self, SetError> {
        Ok(Self {
            shape: Shape::of_all(programs)?,
            programs: programs.iter().map(Binding::new).collect(),
        })
    }

    /// Gives the first program new values for its uniforms.
    pub fn bind(&mut self, binding: &Binding) -> Result<(), BindError> {
        self.bind_lane(0, binding)
    }

    /// As [`Self::bind`], for the rows that pick program `index`.
    pub fn bind_lane(&mut self, index: usize, binding: &Binding) -> Result<(), BindError> {
        let programs = self.programs.len();
        let own = self.programs.get_mut(index);
        let own = own.ok_or(BindError::NoSuchProgram { index, programs })?;
        if own.setup() != binding.setup() {
            return Err(BindError::OtherProgram);
        }
        own.set_all(binding.values()).map(drop)
    }

    fn run_rows(
        &self,
        indices: impl Iterator<Item = u32>,
        inputs: &[f32],
        outputs: &mut [f32],
    ) -> Result<(), RunError> {
        let shape = self.shape;
        for (row, index) in indices.enumerate() {
            let inputs = &inputs[row * shape.inputs..][..shape.inputs];
            let results = evaluate(self.programs[index as usize].program(), inputs)?;
            outputs[row * shape.outputs..][..shape.outputs].copy_from_slice(&results);
        }
        Ok(())
    }
}

impl Engine for Reference {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn run(&self, inputs: &[f32], outputs: &mut [f32]) -> Result<(), RunError> {
        let rows = self.shape.rows(inputs, outputs)?;
        self.run_rows(std::iter::repeat_n(0, rows), inputs, outputs)
    }

    fn run_per_lane(
        &self,
        indices: &[u32],
        inputs: &[f32],
        outputs: &mut [f32],
    ) -> Result<(), RunError> {
        self.shape.rows_per_lane(indices, inputs, outputs)?;
        self.run_rows(indices.iter().copied(), inputs, outputs)
    }
}
