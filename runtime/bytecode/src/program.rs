//! A program, and the validator that every program passes.

use std::sync::Arc;

use crate::file::MAX_METADATA_BYTES;
use crate::interface::Extension;
use crate::{Instruction, Operand, Signature};

/// The most registers that an instruction can name.
pub const MAX_REGISTERS: usize = 1 << 16;

/// The most instructions in one program.
pub const MAX_INSTRUCTIONS: usize = 1 << 22;

/// The most bytes that the names and doc comments in a program may take together.
pub const MAX_NAME_BYTES: usize = 1 << 22;

/// Why some code is not a program.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(
    missing_docs,
    reason = "the messages say what each variant and field means"
)]
pub enum ValidationError {
    #[error("{0} registers are more than the limit of {MAX_REGISTERS}")]
    TooManyRegisters(usize),
    #[error("{0} instructions are more than the limit of {MAX_INSTRUCTIONS}")]
    TooManyInstructions(usize),
    #[error("the names take {0} bytes, more than the limit of {MAX_NAME_BYTES}")]
    NamesTooLong(usize),
    #[error("{inputs} inputs and {outputs} outputs do not fit in {registers} registers")]
    TooFewRegisters {
        inputs: usize,
        outputs: usize,
        registers: usize,
    },
    #[error("a parameter or result has {0} components, but must have 1 to 4")]
    Width(u32),
    #[error("the range of `{0}` is not two finite numbers in rising order")]
    Range(String),
    #[error("instruction {instruction} names %r{register}, but there are {registers} registers")]
    RegisterOutOfRange {
        instruction: usize,
        register: usize,
        registers: usize,
    },
    #[error("instruction {instruction} has a literal that is not finite")]
    LiteralNotFinite { instruction: usize },
    #[error("the default of `{0}` is not one number for each component, inside its range")]
    Default(String),
    #[error("the result `{0}` has a range or a default, which only a parameter can")]
    ConstrainedResult(String),
    #[error("the uniforms have {uniforms} components, and no setup program takes just those")]
    SetupInputs { uniforms: usize },
    #[error("a slot of instruction {instruction} {fault}")]
    Slot {
        instruction: usize,
        fault: &'static str,
    },
    #[error(
        "the setup program and the other metadata take {0} bytes, \
         more than the limit of {MAX_METADATA_BYTES}"
    )]
    MetadataTooLong(usize),
}

pub(crate) fn validate_parameter(
    name: &str,
    width: u32,
    range: Option<(f32, f32)>,
) -> Result<(), ValidationError> {
    match range {
        _ if !(1..=4).contains(&width) => Err(ValidationError::Width(width)),
        Some((low, high)) if !(low.is_finite() && high.is_finite() && low <= high) => {
            Err(ValidationError::Range(name.to_owned()))
        }
        _ => Ok(()),
    }
}

impl Signature {
    /// Checks the widths, ranges and sizes.
    pub fn validate(&self) -> Result<(), ValidationError> {
        for parameter in &self.parameters {
            validate_parameter(&parameter.name, parameter.width, parameter.range)?;
        }
        for &width in &self.results {
            validate_parameter("", width, None)?;
        }
        let names = self.parameters.iter().map(|parameter| parameter.name.len());
        let name_bytes = self.name.len() + names.sum::<usize>();
        if name_bytes > MAX_NAME_BYTES {
            return Err(ValidationError::NamesTooLong(name_bytes));
        }
        match self.inputs().max(self.outputs()) {
            needed if needed > MAX_REGISTERS => Err(ValidationError::TooManyRegisters(needed)),
            _ => Ok(()),
        }
    }
}

/// Validated code with its signature.
///
/// Inputs arrive in `r0…`, every other register starts at +0, and outputs end in `r0…`.
/// If there are uniforms, the code holds their starting values, and runs as it stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    pub(crate) signature: Signature,
    registers: usize,
    pub(crate) code: Vec<Instruction>,
    pub(crate) extension: Option<Arc<Extension>>,
}

impl Program {
    /// Validates `code` for a register file of the given size.
    pub fn new(
        signature: Signature,
        registers: usize,
        code: Vec<Instruction>,
    ) -> Result<Self, ValidationError> {
        signature.validate()?;
        let (inputs, outputs) = (signature.inputs(), signature.outputs());
        if registers > MAX_REGISTERS {
            return Err(ValidationError::TooManyRegisters(registers));
        }
        if inputs.max(outputs) > registers {
            return Err(ValidationError::TooFewRegisters {
                inputs,
                outputs,
                registers,
            });
        }
        if code.len() > MAX_INSTRUCTIONS {
            return Err(ValidationError::TooManyInstructions(code.len()));
        }
        for (instruction, step) in code.iter().enumerate() {
            let register = highest_register(step);
            if register >= registers {
                return Err(ValidationError::RegisterOutOfRange {
                    instruction,
                    register,
                    registers,
                });
            }
            let is_bad =
                |operand: Operand| matches!(operand, Operand::Literal(value) if !value.is_finite());
            if [step.b, step.c, step.guard].into_iter().any(is_bad) {
                return Err(ValidationError::LiteralNotFinite { instruction });
            }
        }
        Ok(Self {
            signature,
            registers,
            code,
            extension: None,
        })
    }

    /// Validates `code` with the smallest register file that holds it.
    pub fn fitted(signature: Signature, code: Vec<Instruction>) -> Result<Self, ValidationError> {
        let registers = fewest_registers(&signature, &code);
        Self::new(signature, registers, code)
    }

    /// The name, parameters and results.
    pub fn signature(&self) -> &Signature {
        &self.signature
    }

    /// The program's name.
    pub fn name(&self) -> &str {
        &self.signature.name
    }

    /// The number of input registers.
    pub fn inputs(&self) -> usize {
        self.signature.inputs()
    }

    /// The number of output registers.
    pub fn outputs(&self) -> usize {
        self.signature.outputs()
    }

    /// The size of the register file, inputs and outputs included.
    pub fn registers(&self) -> usize {
        self.registers
    }

    /// The instructions, in order.
    pub fn code(&self) -> &[Instruction] {
        &self.code
    }
}

/// The size of the smallest register file that holds the inputs, the outputs and the code.
pub(crate) fn fewest_registers(signature: &Signature, code: &[Instruction]) -> usize {
    code.iter()
        .map(|step| highest_register(step) + 1)
        .fold(signature.inputs().max(signature.outputs()), Ord::max)
}

fn highest_register(step: &Instruction) -> usize {
    step.reads().fold(step.d, Ord::max).index()
}
