//! The tuned interpreters, and which of them a program gets.
//!
//! Workgroup memory is the fastest place for a register file, but the more of it a thread takes,
//! the fewer threads run at once. Private memory has no such limit, but its stores are slow. So a
//! file has a few fast slots for the short-lived values, which are most of the stores, and slow
//! slots for the rest.

pub mod chains;
mod code;
pub mod encoding;

use std::fmt::Write;

use fmag_vm::plan::{Forwarding, Rules};

use super::upload::{DISPATCH_WGSL, OFFSET_ALIGNMENT, STEP_BYTES, THREADS};
use crate::Mode;
use chains::Forms;
pub use code::Interpreted;

/// The steps in one turn of an interpreter's loop. Programs are padded to whole turns.
pub const UNROLL: usize = 4;

/// The fast slots of an interpreter of chains. Its branches want many threads in flight.
pub const CHAINS_FAST_SLOTS: u32 = 3;

/// The most vectors of code in a piece. Its window also holds the one that is fetched past its end.
pub fn longest_piece(window_steps: usize) -> usize {
    window_steps - OFFSET_ALIGNMENT / STEP_BYTES
}

/// Where the slots beyond the fast ones are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Slow {
    None,
    Private(u32),
    Scratch,
}

/// One pipeline's worth of choices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Interpreter {
    pub mode: Mode,
    pub fast_slots: u32,
    slow: Slow,
    /// Whether a step is one of [`Forms`], and not one instruction of any form.
    pub has_chains: bool,
}

/// The fast and slow slots of each interpreter, smallest first, as tuned on an H100.
const SHARED: &[(u32, Slow)] = &[
    (8, Slow::None),
    (4, Slow::Private(16)),
    (6, Slow::Private(32)),
    (4, Slow::Private(64)),
    (12, Slow::Private(64)),
    (4, Slow::Private(128)),
    (12, Slow::Private(128)),
    (6, Slow::Private(256)),
    (8, Slow::Scratch),
];

/// The slow slots of each interpreter of chains.
const CHAINS: &[u32] = &[16, 32, 64];

const PER_LANE: &[(u32, Slow)] = &[
    (8, Slow::None),
    (16, Slow::None),
    (32, Slow::None),
    (64, Slow::None),
    (32, Slow::Scratch),
];

impl Interpreter {
    /// Every interpreter of a mode: those of single instructions and then those of chains, each
    /// smallest first.
    pub fn all(mode: Mode) -> impl Iterator<Item = Self> {
        let (sizes, chains) = match mode {
            Mode::Shared => (SHARED, CHAINS),
            Mode::PerLane => (PER_LANE, &[][..]),
        };
        let singles = sizes.iter().map(move |&(fast_slots, slow)| Self {
            mode,
            fast_slots,
            slow,
            has_chains: false,
        });
        singles.chain(chains.iter().copied().map(Self::of_chains))
    }

    pub fn of_chains(slow_slots: u32) -> Self {
        Self {
            mode: Mode::Shared,
            fast_slots: CHAINS_FAST_SLOTS,
            slow: Slow::Private(slow_slots),
            has_chains: true,
        }
    }

    /// The smallest interpreter of single instructions for this many values alive at once.
    pub fn fitting(mode: Mode, live_values: usize) -> Self {
        let found = Self::all(mode).find(|interpreter| interpreter.capacity() >= live_values);
        found.expect("the last interpreter holds any program")
    }

    /// The most values that can be alive at once. At the peak, none of them may be a fast one.
    pub fn capacity(self) -> usize {
        match self.slow {
            Slow::None => self.fast_slots as usize,
            Slow::Private(slots) => slots as usize,
            Slow::Scratch => usize::MAX,
        }
    }

    /// An interpreter of the same capacity with more fast slots. It has fewer threads in flight,
    /// so that their slow slots fit the cache, which suits a program that uses those all the time.
    pub fn roomier(self) -> Option<Self> {
        let is_roomier =
            |other: &Self| other.slow == self.slow && other.fast_slots > self.fast_slots;
        Self::all(self.mode)
            .filter(|_| self.slow != Slow::None)
            .find(is_roomier)
    }

    /// Whether the slow slots are in the scratch buffer.
    pub fn lives_in_scratch(self) -> bool {
        self.slow == Slow::Scratch
    }

    /// The rows that one thread runs.
    pub fn rows_per_lane(self) -> usize {
        match self.mode {
            Mode::Shared => 4,
            Mode::PerLane => 1,
        }
    }

    /// How many lanes of this many steps make it worth zeroing the private memory once.
    pub fn turns(self, steps: usize) -> u32 {
        const STEPS_PER_SLOT: u32 = 16;
        match self.slow {
            Slow::Private(slots) => (slots * STEPS_PER_SLOT).div_ceil(steps.max(1) as u32),
            Slow::None | Slow::Scratch => 1,
        }
    }

    /// Each forwarded operand costs every step a test, which pays only where stores can be slow.
    pub fn rules(self) -> Rules {
        let (forwarding, fast_slots) = match (self.mode, self.slow) {
            (Mode::PerLane, _) => (Forwarding::Nothing, 0),
            (Mode::Shared, Slow::None) => (Forwarding::Factor, 0),
            (Mode::Shared, _) => (Forwarding::AddendAndGuard, self.fast_slots),
        };
        Rules {
            forwarding,
            fast_slots,
            extrema: self.mode == Mode::PerLane,
        }
    }

    /// The WGSL, for a device whose uniform buffers hold `window_steps` steps.
    pub fn source(self, window_steps: usize) -> String {
        self.source_with(Forms::fmag(), window_steps)
    }

    /// The same, with these forms if it has chains.
    pub fn source_with(self, forms: &Forms, window_steps: usize) -> String {
        let (value, steps) = match self.mode {
            Mode::Shared if self.has_chains => ("vec4f", &*forms.source()),
            Mode::Shared => ("vec4f", include_str!("shared.wgsl")),
            Mode::PerLane => ("f32", include_str!("per_lane.wgsl")),
        };
        let (slow_slots, slow) = match self.slow {
            Slow::Private(slots) => (slots, include_str!("slow_private.wgsl")),
            Slow::None | Slow::Scratch => (0, include_str!("slow_scratch.wgsl")),
        };
        let has_slow = self.slow != Slow::None;
        let mut text = format!("alias Value = {value};\nconst HAS_SLOW = {has_slow};\n");
        let sizes = [
            ("THREADS", THREADS),
            ("FAST_SLOTS", self.fast_slots),
            ("SLOW_SLOTS", slow_slots),
            ("WINDOW_STEPS", window_steps as u32),
        ];
        for (name, number) in sizes.iter().chain(&encoding::FLAGS) {
            writeln!(text, "const {name} = {number}u;").expect("a string takes any text");
        }
        text + DISPATCH_WGSL + include_str!("frame.wgsl") + slow + steps
    }
}
