//! Seeded random programs and inputs, for tests, benchmarks and the GPU probe.
//!
//! The same seed gives the same result on every machine, but not in every release.

use fastrand::Rng;
use fmag_bytecode::{
    Instruction, Interface, Leaf, Operand, Program, Register, Setup, Signature, Slot, Word,
};

/// The size of a program to generate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// The number of inputs.
    pub inputs: usize,
    /// The number of outputs.
    pub outputs: usize,
    /// The number of registers; raised if need be to hold the inputs, the outputs and one value.
    pub registers: usize,
    /// The number of instructions.
    pub instructions: usize,
}

impl Size {
    fn file(self) -> usize {
        self.registers.max(self.inputs).max(self.outputs).max(1)
    }

    fn program(self, code: Vec<Instruction>) -> Program {
        let signature = Signature::scalars("random", self.inputs, self.outputs);
        Program::new(signature, self.file(), code).expect("the size is within the limits")
    }
}

const EDGES: [f32; 10] = [0.0, -0.0, 1.0, -1.0, 0.5, 2.0, 1e30, -1e30, 1e-30, f32::MAX];

/// Any valid code: with dead and disabled instructions, registers read before they are written,
/// and literals that lead to infinities, NaN and subnormals.
///
/// # Panics
/// If `size` is beyond the limits of a [`Program`].
pub fn wild_program(seed: u64, size: Size) -> Program {
    let rng = &mut Rng::with_seed(seed);
    let mut previous = Register(0);
    let register = |rng: &mut Rng, previous| match rng.u8(..4) {
        0 => previous,
        _ => Register(rng.usize(..size.file()) as u16),
    };
    let operand = |rng: &mut Rng, previous| match rng.u8(..8) {
        0 => Operand::Literal(EDGES[rng.usize(..EDGES.len())]),
        1..=3 => Operand::Literal(2.0 * signed_unit(rng)),
        _ => Operand::Register(register(rng, previous)),
    };
    let code = (0..size.instructions).map(|_| {
        let instruction = Instruction {
            d: register(rng, previous),
            a: register(rng, previous),
            b: operand(rng, previous),
            c: operand(rng, previous),
            guard: match rng.u8(..3) {
                0 => Operand::ALWAYS,
                _ => operand(rng, previous),
            },
        };
        previous = instruction.d;
        instruction
    });
    size.program(code.collect())
}

/// Code like a compiler's: next to none of it is dead, and inputs in [-1, 1] seldom overflow.
///
/// About 70% of the guards and half of `b` and `c` are literals, and about 80% of the instructions
/// read the previous result.
///
/// # Panics
/// If `size` is beyond the limits of a [`Program`].
pub fn program(seed: u64, size: Size) -> Program {
    let rng = &mut Rng::with_seed(seed);
    let mut code = live_code(rng, size);
    choose_literals(rng, &mut code, size);
    size.program(code)
}

/// Works backwards, so that each instruction writes a register that is needed.
fn live_code(rng: &mut Rng, size: Size) -> Vec<Instruction> {
    let mut needed: Vec<Register> = (0..size.outputs.max(1))
        .map(|index| Register(index as u16))
        .collect();
    let mut is_needed: Vec<bool> = (0..size.file()).map(|r| r < needed.len()).collect();
    let mut code: Vec<Instruction> = Vec::with_capacity(size.instructions);
    for before in (0..size.instructions).rev() {
        // Each needed register wants an instruction to write it. Once only just enough are left,
        // they read nothing new but inputs, which need none.
        let is_closing = needed.len() + 4 > before;
        if is_closing && needed.iter().any(|r| r.index() >= size.inputs) {
            needed.retain(|r| r.index() >= size.inputs);
        }
        let chained = code.last().filter(|_| rng.f32() < 0.78);
        let chained = chained.and_then(|next| needed.iter().rposition(|&r| r == next.a));
        let position = chained.unwrap_or_else(|| rng.usize(..needed.len()));
        let d = needed.swap_remove(position);
        is_needed[d.index()] = false;

        let register = |rng: &mut Rng| match (is_closing, rng.choice(&needed)) {
            (false, _) => Register(rng.usize(..size.file()) as u16),
            (true, Some(&register)) => register,
            (true, None) => Register(rng.usize(..size.inputs.max(1)) as u16),
        };
        let operand = |rng: &mut Rng, share: f32| match rng.f32() < share {
            true => Operand::Register(register(rng)),
            false => Operand::ALWAYS,
        };
        let instruction = Instruction {
            d,
            a: register(rng),
            b: operand(rng, 0.55),
            c: operand(rng, 0.48),
            guard: operand(rng, if is_closing { 0.0 } else { 0.32 }),
        };
        for read in instruction.reads() {
            if !std::mem::replace(&mut is_needed[read.index()], true) || needed.is_empty() {
                needed.push(read);
            }
        }
        code.push(instruction);
    }
    code.reverse();
    code
}

/// Chooses the literals, running some sample rows to keep their values near 1.
fn choose_literals(rng: &mut Rng, code: &mut [Instruction], size: Size) {
    const SAMPLES: usize = 64;
    const LARGEST_PRODUCT: f32 = 16.0;
    let mut samples = vec![vec![0.0; size.file()]; SAMPLES];
    for registers in &mut samples {
        registers[..size.inputs].fill_with(|| signed_unit(rng));
    }
    for step in code {
        let largest = |r: Register| {
            let magnitudes = samples.iter().map(|registers| registers[r.index()].abs());
            magnitudes.fold(1.0, f32::max)
        };
        if let Operand::Register(b) = step.b
            && largest(step.a) * largest(b) > LARGEST_PRODUCT
        {
            // The value must still be read, or the instruction that made it would be dead.
            if step.c.register().is_none() {
                step.c = step.b;
            } else if step.is_unconditional() {
                step.guard = step.b;
            }
            step.b = Operand::ALWAYS;
        }
        if let Operand::Literal(b) = &mut step.b {
            *b = (0.5 + rng.f32() / 2.0).copysign(signed_unit(rng)) / largest(step.a);
        }
        if let Operand::Literal(c) = &mut step.c {
            *c = signed_unit(rng) / 2.0;
        }
        for registers in &mut samples {
            step.execute(registers);
        }
    }
}

/// The same code with about a third of its literals made slots. Its one uniform, `u`, has four
/// components and no range. The setup program gives those, and four values made from them.
///
/// # Panics
/// If the slots are beyond the limits of a [`Program`].
pub fn with_uniforms(seed: u64, program: &Program) -> Program {
    let rng = &mut Rng::with_seed(seed);
    let size = Size {
        inputs: 4,
        outputs: 8,
        registers: 8,
        instructions: 6,
    };
    let mut code = wild_program(seed, size).code().to_vec();
    code.iter_mut().for_each(|step| step.d.0 |= 4);
    let mut slots = Vec::new();
    for (index, step) in program.code().iter().enumerate() {
        for (word, operand) in Word::ALL.into_iter().zip([step.b, step.c, step.guard]) {
            if operand.register().is_none() && rng.u8(..3) == 0 {
                slots.push(Slot::new(index, word, rng.usize(..size.outputs)));
            }
        }
    }
    // These are the values that an engine is most tempted to build in.
    let start = [0.0, 1.0, -1.0, -0.0];
    let mut interface = Interface::from(program.signature());
    interface.uniforms = vec![Leaf::new("u", 4).with_default(&start)];
    let setup = Setup::new(size.program(code), slots);
    let program = program.clone().with_interface(interface, Some(setup));
    program.expect("the slots are literals")
}

/// `count` values in [-1, 1].
pub fn inputs(seed: u64, count: usize) -> Vec<f32> {
    let rng = &mut Rng::with_seed(seed);
    (0..count).map(|_| signed_unit(rng)).collect()
}

/// `count` values, of which about one in eight is a zero, an extreme, an infinity or NaN.
pub fn wild_inputs(seed: u64, count: usize) -> Vec<f32> {
    let rng = &mut Rng::with_seed(seed);
    let value = |rng: &mut Rng| match rng.u8(..32) {
        0 => [f32::INFINITY, f32::NEG_INFINITY, f32::NAN, 1e-40][rng.usize(..4)],
        1..=3 => EDGES[rng.usize(..EDGES.len())],
        _ => 4.0 * signed_unit(rng),
    };
    (0..count).map(|_| value(rng)).collect()
}

fn signed_unit(rng: &mut Rng) -> f32 {
    rng.f32() * 2.0 - 1.0
}
