//! The handles that a builder gives out. Each names its builder, so a foreign one is an error.

use crate::op::Id;

/// One `f32` in the function that a builder is making.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    pub(super) builder: u32,
    pub(super) id: Id,
}

/// A basic block in the function that a builder is making.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block {
    pub(super) builder: u32,
    pub(super) index: u32,
}

impl Value {
    /// The handle as a number, which is never zero.
    pub fn to_bits(self) -> u64 {
        u64::from(self.builder) << 32 | u64::from(self.id.0)
    }

    /// The handle for a number from [`Self::to_bits`]. Builders refuse any other.
    pub fn from_bits(bits: u64) -> Self {
        Self {
            builder: (bits >> 32) as u32,
            id: Id(bits as u32),
        }
    }
}

impl Block {
    /// The handle as a number, which is never zero.
    pub fn to_bits(self) -> u64 {
        u64::from(self.builder) << 32 | u64::from(self.index)
    }

    /// The handle for a number from [`Self::to_bits`]. Builders refuse any other.
    pub fn from_bits(bits: u64) -> Self {
        Self {
            builder: (bits >> 32) as u32,
            index: bits as u32,
        }
    }
}
