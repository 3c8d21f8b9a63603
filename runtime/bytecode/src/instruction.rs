//! The instruction and its 16-byte encoding.
//!
//! An instruction is four little-endian `u32`: `b`, `c`, `guard`, `d | a << 16`. A register
//! operand is the quiet NaN `0x7FC0_0000 | index`; any other operand is a finite literal.

use std::fmt;

const REGISTER_TAG: u32 = 0x7FC0_0000;
const INDEX_MASK: u32 = 0xFFFF;

/// The machine's one operation. Engines and the constant folder all mean this.
#[inline]
pub fn fmag(a: f32, b: f32, c: f32, fallback: f32, guard: f32) -> f32 {
    if guard > 0.0 {
        a.mul_add(b, c)
    } else {
        fallback
    }
}

/// The number of a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Register(pub u16);

impl Register {
    /// The register's position in a register file.
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%r{}", self.0)
    }
}

/// What stands in the `b`, `c` or guard slot. Literals compare by their bits.
#[derive(Clone, Copy, Debug)]
pub enum Operand {
    /// The value of a register.
    Register(Register),
    /// A finite number.
    Literal(f32),
}

/// A word that is neither a register nor a finite literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("operand {0:#010x} is neither a register nor a finite number")]
pub struct OperandError(pub u32);

impl Operand {
    /// The guard of an instruction that always runs.
    pub const ALWAYS: Self = Self::Literal(1.0);

    /// The register that this operand reads, if any.
    #[inline]
    pub fn register(self) -> Option<Register> {
        match self {
            Self::Register(register) => Some(register),
            Self::Literal(_) => None,
        }
    }

    /// The operand's value, given the register file.
    #[inline]
    pub fn value(self, registers: &[f32]) -> f32 {
        match self {
            Self::Register(register) => registers[register.index()],
            Self::Literal(value) => value,
        }
    }

    /// The operand as a word of an instruction.
    pub fn encode(self) -> u32 {
        match self {
            Self::Register(register) => REGISTER_TAG | u32::from(register.0),
            Self::Literal(value) => value.to_bits(),
        }
    }

    /// Reads a word of an instruction.
    pub fn decode(word: u32) -> Result<Self, OperandError> {
        let literal = f32::from_bits(word);
        if word & !INDEX_MASK == REGISTER_TAG {
            Ok(Self::Register(Register(word as u16)))
        } else if literal.is_finite() {
            Ok(Self::Literal(literal))
        } else {
            Err(OperandError(word))
        }
    }
}

impl PartialEq for Operand {
    fn eq(&self, other: &Self) -> bool {
        self.register() == other.register() && self.encode() == other.encode()
    }
}

impl Eq for Operand {}

/// `r[d] = guard > 0 ? fma(r[a], b, c) : r[d]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    /// The destination, and the fallback where the guard is false.
    pub d: Register,
    /// The first factor.
    pub a: Register,
    /// The second factor.
    pub b: Operand,
    /// The addend.
    pub c: Operand,
    /// The instruction takes effect where this is above zero.
    pub guard: Operand,
}

impl Instruction {
    /// Whether the guard is a positive literal, so that the old value of `d` is not read.
    #[inline]
    pub fn is_unconditional(&self) -> bool {
        matches!(self.guard, Operand::Literal(guard) if guard > 0.0)
    }

    /// Every register read, in the order `a`, `b`, `c`, guard, `d`, with repeats.
    ///
    /// Liveness, scheduling and depth must all come from here: a forgotten guard or fallback
    /// is a silent miscompile.
    #[inline]
    pub fn reads(&self) -> impl Iterator<Item = Register> + use<> {
        let fallback = (!self.is_unconditional()).then_some(self.d);
        [
            Some(self.a),
            self.b.register(),
            self.c.register(),
            self.guard.register(),
            fallback,
        ]
        .into_iter()
        .flatten()
    }

    /// Runs the instruction on one register file.
    #[inline]
    pub fn execute(&self, r: &mut [f32]) {
        let (d, a) = (self.d.index(), self.a.index());
        r[d] = fmag(
            r[a],
            self.b.value(r),
            self.c.value(r),
            r[d],
            self.guard.value(r),
        );
    }

    /// The four words of the instruction.
    pub fn encode(&self) -> [u32; 4] {
        let registers = u32::from(self.d.0) | u32::from(self.a.0) << 16;
        [
            self.b.encode(),
            self.c.encode(),
            self.guard.encode(),
            registers,
        ]
    }

    /// Reads the four words of an instruction.
    pub fn decode([b, c, guard, registers]: [u32; 4]) -> Result<Self, OperandError> {
        Ok(Self {
            d: Register(registers as u16),
            a: Register((registers >> 16) as u16),
            b: Operand::decode(b)?,
            c: Operand::decode(c)?,
            guard: Operand::decode(guard)?,
        })
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Register(register) => register.fmt(f),
            Self::Literal(value) => write!(f, "{value:?}"),
        }
    }
}

/// One line of assembly.
impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { d, a, b, c, guard } = self;
        write!(f, "{d} = fmag {a}, {b}, {c}, {guard}")
    }
}
