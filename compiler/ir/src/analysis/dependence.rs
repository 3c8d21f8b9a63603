//! What a value is computed from.

use std::ops::BitOr;

/// A set of kinds of sources. It is empty for a constant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Dependence(u8);

impl Dependence {
    pub const NONE: Self = Self(0);
    /// An input, which differs from row to row.
    pub const ROW: Self = Self(1);
    pub const UNIFORM: Self = Self(2);
    /// A value by which a derivative is taken.
    pub const VARIABLE: Self = Self(4);

    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Whether the value belongs to the setup program.
    pub fn is_uniform(self) -> bool {
        self.contains(Self::UNIFORM) && !self.contains(Self::ROW)
    }

    pub fn of_all(parts: impl IntoIterator<Item = Self>) -> Self {
        parts.into_iter().fold(Self::NONE, BitOr::bitor)
    }
}

impl BitOr for Dependence {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
