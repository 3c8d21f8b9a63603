//! The program that turns uniforms into literals, and the places that take them.

use std::sync::Arc;

use crate::{BindReport, Instruction, Operand, Program, Register, Signature, ValidationError};

/// A word of an instruction that can hold a literal. As a number, it is its place there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Word {
    /// The second factor.
    B,
    /// The addend.
    C,
    /// The guard.
    Guard,
}

impl Word {
    /// All three, in their order.
    pub const ALL: [Self; 3] = [Self::B, Self::C, Self::Guard];
}

/// A literal of the per-row code that binding writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Slot {
    /// The instruction, counted from 0.
    pub instruction: usize,
    /// Which of its words.
    pub word: Word,
    /// The output of the setup program that goes there.
    pub result: usize,
}

impl Slot {
    /// A slot for one output of the setup program, which may feed other slots too.
    pub fn new(instruction: usize, word: Word, result: usize) -> Self {
        Self {
            instruction,
            word,
            result,
        }
    }

    pub(crate) fn place(&self) -> (usize, Word) {
        (self.instruction, self.word)
    }
}

/// The work that depends on uniforms alone, and where its results go. Copies share it.
#[derive(Clone, Debug)]
pub struct Setup(Arc<(Program, Vec<Slot>)>);

impl PartialEq for Setup {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl Setup {
    /// `program` takes the components of the uniforms in order. Of its signature, only the
    /// numbers of inputs and outputs are kept. The slots may come in any order.
    pub fn new(mut program: Program, mut slots: Vec<Slot>) -> Self {
        program.signature = Signature::scalars("", program.inputs(), program.outputs());
        program.extension = None;
        slots.sort_unstable();
        Self(Arc::new((program, slots)))
    }

    /// The setup program.
    pub fn program(&self) -> &Program {
        &self.0.0
    }

    /// The slots, in the order of the code.
    pub fn slots(&self) -> &[Slot] {
        &self.0.1
    }

    pub(crate) fn validate(&self, code: &[Instruction]) -> Result<(), ValidationError> {
        let (results, mut last) = (self.program().outputs(), None);
        for slot in self.slots() {
            let step = code.get(slot.instruction).copied();
            let fault = match step.map(|mut step| *step.word(slot.word)) {
                None => "lies past the end of the code",
                Some(Operand::Register(_)) => "is not a literal",
                _ if slot.result >= results => "names a result that the setup program lacks",
                _ if last.replace(slot.place()) == Some(slot.place()) => "is listed twice",
                _ => continue,
            };
            let instruction = slot.instruction;
            return Err(ValidationError::Slot { instruction, fault });
        }
        Ok(())
    }

    /// Leaves the results in `registers`. They are finite, so none can be read as a register.
    pub(crate) fn run(&self, uniforms: &[f32], registers: &mut Vec<f32>) -> BindReport {
        let program = self.program();
        registers.clear();
        registers.extend(uniforms);
        registers.resize(program.registers(), 0.0);
        for step in program.code() {
            step.execute(registers);
        }
        registers.truncate(program.outputs());
        let mut report = BindReport::default();
        for result in registers {
            if result.is_nan() {
                report.nans += 1;
                *result = 0.0;
            } else if result.is_infinite() {
                report.infinities += 1;
                *result = f32::MAX.copysign(*result);
            }
        }
        report
    }

    /// For each component of the uniforms, whether it led to a result that is not finite.
    pub(crate) fn causes(&self, uniforms: &[f32]) -> Vec<bool> {
        let program = self.program();
        let mut registers = uniforms.to_vec();
        registers.resize(program.registers(), 0.0);
        // A value that is not finite is put down to its operands that were not, or else to all.
        let mut blamed_reads = Vec::with_capacity(program.code().len());
        for step in program.code() {
            let operands = match step.guard.value(&registers) > 0.0 {
                true => [Some(step.a), step.b.register(), step.c.register()],
                false => [Some(step.d), None, None],
            };
            let mut reads = Vec::from_iter(operands.into_iter().flatten());
            match reads.iter().all(|read| registers[read.index()].is_finite()) {
                true => reads.extend(step.guard.register()),
                false => reads.retain(|read| !registers[read.index()].is_finite()),
            }
            blamed_reads.push(reads);
            step.execute(&mut registers);
        }
        let mut is_cause = Vec::from_iter(registers.iter().map(|it| !it.is_finite()));
        is_cause[program.outputs()..].fill(false);
        for (step, reads) in program.code().iter().zip(blamed_reads).rev() {
            if std::mem::take(&mut is_cause[step.d.index()]) {
                reads.iter().for_each(|read| is_cause[read.index()] = true);
            }
        }
        is_cause.truncate(uniforms.len());
        is_cause
    }

    pub(crate) fn write(&self, literals: &[f32], code: &mut [Instruction]) {
        for slot in self.slots() {
            *code[slot.instruction].word(slot.word) = Operand::Literal(literals[slot.result]);
        }
    }
}

impl Instruction {
    pub(crate) fn word(&mut self, word: Word) -> &mut Operand {
        match word {
            Word::B => &mut self.b,
            Word::C => &mut self.c,
            Word::Guard => &mut self.guard,
        }
    }
}

impl Program {
    /// The setup program and its slots, if there are uniforms.
    pub fn setup(&self) -> Option<&Setup> {
        self.extension.as_ref()?.setup.as_ref()
    }

    /// The length of the setup program, which runs once for each change of a uniform.
    pub fn setup_instructions(&self) -> usize {
        self.setup().map_or(0, |setup| setup.program().code().len())
    }

    /// The literals that binding can change, in the order of the code.
    pub fn slots(&self) -> &[Slot] {
        self.setup().map_or(&[], Setup::slots)
    }

    /// The setup results that binding writes into an instruction's `b`, `c` and guard.
    /// An engine must assume nothing about the literals there.
    pub fn slots_of(&self, instruction: usize) -> [Option<usize>; 3] {
        let slots = self.slots();
        let first = slots.partition_point(|slot| slot.instruction < instruction);
        let mut results = [None; 3];
        for slot in &slots[first..] {
            if slot.instruction != instruction {
                break;
            }
            results[slot.word as usize] = Some(slot.result);
        }
        results
    }

    /// Every register that an instruction reads under any binding: as [`Instruction::reads`], but
    /// a guard in a slot may turn false, and so reads `d`.
    ///
    /// # Panics
    /// If there is no such instruction.
    pub fn reads(&self, instruction: usize) -> impl Iterator<Item = Register> + use<> {
        let mut step = self.code()[instruction];
        if let [_, _, Some(_)] = self.slots_of(instruction) {
            step.guard = Operand::Literal(0.0);
        }
        step.reads()
    }
}
