//! The conditions under which a term of a derivative counts.

use rustc_hash::FxHashMap;

use super::terms::Sums;
use crate::op::{Id, Op};

/// How far up two masks are compared. Beyond that they share only [`Mask::ALWAYS`], which is sound.
const MOST_STEPS: usize = 64;

/// A node in a tree of conjunctions. It is greater than the masks that it narrows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Mask(u32);

impl Mask {
    pub const ALWAYS: Self = Self(0);
}

/// A mask: where its parent holds, and `guard > 0` is as `holds` says.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Test {
    parent: u32,
    pub guard: Id,
    pub holds: bool,
}

impl Test {
    pub fn parent(self) -> Mask {
        Mask(self.parent)
    }
}

pub(super) struct Masks {
    /// Each mask's test, and a guard for the whole conjunction.
    entries: Vec<(Test, Id)>,
    indices: FxHashMap<Test, Mask>,
}

impl Default for Masks {
    fn default() -> Self {
        let always = Test {
            parent: 0,
            guard: Id::ONE,
            holds: true,
        };
        Self {
            entries: vec![(always, Id::ONE)],
            indices: FxHashMap::default(),
        }
    }
}

impl Masks {
    pub fn test(&self, mask: Mask) -> Test {
        self.entries[mask.0 as usize].0
    }

    pub fn guard(&self, mask: Mask) -> Id {
        self.entries[mask.0 as usize].1
    }

    /// The mask that holds in the rest of this one's parent, if it exists.
    pub fn complement(&self, mask: Mask) -> Option<Mask> {
        let test = self.test(mask);
        let holds = !test.holds;
        self.indices.get(&Test { holds, ..test }).copied()
    }

    /// A narrow mask that holds wherever one of the two does.
    pub fn common(&self, mut left: Mask, mut right: Mask) -> Mask {
        for _ in 0..MOST_STEPS {
            if left == right {
                return left;
            }
            let later = if left > right { &mut left } else { &mut right };
            *later = self.test(*later).parent();
        }
        Mask::ALWAYS
    }
}

impl Sums<'_, '_, '_> {
    /// Where `mask` holds and `guard > 0` is as `holds` says.
    pub(super) fn narrow(&mut self, mask: Mask, guard: Id, holds: bool) -> Mask {
        let test = Test {
            parent: mask.0,
            guard,
            holds,
        };
        if let Some(&known) = self.masks.indices.get(&test) {
            return known;
        }
        let whole = match (mask, holds) {
            (Mask::ALWAYS, true) => guard,
            (_, true) => self.push(Op::select(guard, Id::ZERO, self.masks.guard(mask))),
            (_, false) => self.push(Op::select(Id::ZERO, self.masks.guard(mask), guard)),
        };
        let narrowed = Mask(self.masks.entries.len() as u32);
        self.masks.entries.push((test, whole));
        self.masks.indices.insert(test, narrowed);
        narrowed
    }

    /// Exactly where one of the two holds.
    pub(super) fn either(&mut self, left: Mask, right: Mask) -> Mask {
        let common = self.masks.common(left, right);
        if common == left || common == right || self.masks.complement(left) == Some(right) {
            return common;
        }
        let [left, right] = [left, right].map(|mask| self.masks.guard(mask));
        let guard = self.push(Op::select(right, left, right));
        self.narrow(common, guard, true)
    }
}
