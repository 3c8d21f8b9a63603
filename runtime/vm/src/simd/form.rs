//! The mixes of operand kinds. A kernel has straight-line code for each.
//!
//! The build script includes this file too.

/// Where a kernel finds an operand, or leaves a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// The machine registers that hold the last result.
    Previous,
    Slot,
    Literal,
    /// Slot 0, in a kernel that keeps it in machine registers.
    Held,
}

use Kind::{Held, Literal, Previous, Slot};

/// How a step chooses between its `fma` and its fallback.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    /// By a guard of this kind.
    Positive(Kind),
    Min,
    Max,
}

use Test::{Max, Min, Positive};

/// The kinds of one step's operands. Of the factors, the first is not a literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Form {
    pub factors: (Kind, Kind),
    pub addend: Kind,
    /// The test and the fallback.
    pub guard: Option<(Test, Kind)>,
}

/// The forms of one kernel, each with a number.
pub struct Forms {
    factors: &'static [(Kind, Kind)],
    addends: &'static [Kind],
    tests: &'static [Test],
    /// The kinds that a fallback or a result can have.
    pub places: &'static [Kind],
}

pub const PLAIN: Forms = Forms {
    factors: HOLDING.factors.split_at(5).0,
    addends: &[Previous, Slot, Literal],
    tests: HOLDING.tests.split_at(4).0,
    places: &[Previous, Slot],
};

pub const HOLDING: Forms = Forms {
    factors: &[
        (Previous, Previous),
        (Previous, Slot),
        (Previous, Literal),
        (Slot, Slot),
        (Slot, Literal),
        (Previous, Held),
        (Slot, Held),
        (Held, Held),
        (Held, Literal),
    ],
    addends: &[Previous, Slot, Literal, Held],
    tests: &[Min, Max, Positive(Previous), Positive(Slot), Positive(Held)],
    places: &[Previous, Slot, Held],
};

/// The vectors in an AVX-512 tile: twice this, and four more, fill the registers.
pub const AVX512_VECTORS: usize = 14;

/// The vectors in an AVX2 tile: these and four more fill the registers.
pub const AVX2_VECTORS: usize = 12;

impl Forms {
    pub const fn count(&self) -> usize {
        self.factors.len() * self.addends.len() * (1 + self.tests.len() * self.places.len())
    }

    pub const fn numbered(&self, number: usize) -> Form {
        let (rest, places) = (number / self.factors.len(), self.places);
        Form {
            factors: self.factors[number % self.factors.len()],
            addend: self.addends[rest % self.addends.len()],
            guard: match (rest / self.addends.len()).checked_sub(1) {
                Some(pair) => Some((self.tests[pair / places.len()], places[pair % places.len()])),
                None => None,
            },
        }
    }

    fn number(&self, form: Form) -> usize {
        let guard = form.guard.map_or(0, |(test, fallback)| {
            1 + position(self.tests, test) * self.places.len() + position(self.places, fallback)
        });
        let rest = guard * self.addends.len() + position(self.addends, form.addend);
        rest * self.factors.len() + position(self.factors, form.factors)
    }

    /// The number of a form together with the place of its result.
    pub fn number_with_target(&self, form: Form, target: Kind) -> usize {
        self.number(form) * self.places.len() + position(self.places, target)
    }
}

fn position<T: PartialEq>(table: &[T], entry: T) -> usize {
    let found = table.iter().position(|other| *other == entry);
    found.expect("a plan makes only the listed forms")
}
