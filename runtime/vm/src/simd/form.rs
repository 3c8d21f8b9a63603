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

/// The kinds of one step's operands. Of the factors, the first is not a literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Form {
    pub factors: (Kind, Kind),
    pub addend: Kind,
    /// The guard and the fallback.
    pub guard: Option<(Kind, Kind)>,
}

/// The forms of one kernel, each with a number.
pub struct Forms {
    factors: &'static [(Kind, Kind)],
    addends: &'static [Kind],
    /// The kinds that a guard, a fallback or a result can have.
    pub places: &'static [Kind],
}

pub const PLAIN: Forms = Forms {
    factors: HOLDING.factors.split_at(5).0,
    addends: &[Previous, Slot, Literal],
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
    places: &[Previous, Slot, Held],
};

/// The vectors in a tile of the holding kernel: twice this, and four more, fill the registers.
pub const HOLDING_VECTORS: usize = 14;

impl Forms {
    pub const fn count(&self) -> usize {
        self.factors.len() * self.addends.len() * (1 + self.places.len().pow(2))
    }

    pub const fn numbered(&self, number: usize) -> Form {
        let (rest, places) = (number / self.factors.len(), self.places);
        Form {
            factors: self.factors[number % self.factors.len()],
            addend: self.addends[rest % self.addends.len()],
            guard: match (rest / self.addends.len()).checked_sub(1) {
                Some(pair) => Some((places[pair / places.len()], places[pair % places.len()])),
                None => None,
            },
        }
    }

    pub fn number(&self, form: Form) -> usize {
        let guard = form.guard.map_or(0, |(guard, fallback)| {
            1 + position(self.places, guard) * self.places.len() + position(self.places, fallback)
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
