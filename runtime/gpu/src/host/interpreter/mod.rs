//! The tuned interpreters, and which of them a program gets.
//!
//! Workgroup memory is the fastest place for a register file, but the more of it a thread takes,
//! the fewer threads run at once. Private memory has no such limit, but its stores are slow. So a
//! file has a few fast slots for the short-lived values, which are most of the stores, and slow
//! slots for the rest.

mod code;
pub mod encoding;

use std::fmt::Write;

use fmag_vm::plan::{Forwarding, Rules};

use super::upload::{DISPATCH_WGSL, THREADS};
use crate::Mode;
pub use code::Interpreted;

/// The steps in one turn of an interpreter's loop. Programs are padded to whole turns.
pub const UNROLL: usize = 4;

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

const PER_LANE: &[(u32, Slow)] = &[
    (8, Slow::None),
    (16, Slow::None),
    (32, Slow::None),
    (64, Slow::None),
    (32, Slow::Scratch),
];

impl Interpreter {
    /// Every interpreter of a mode, smallest first.
    pub fn all(mode: Mode) -> impl Iterator<Item = Self> {
        let sizes = match mode {
            Mode::Shared => SHARED,
            Mode::PerLane => PER_LANE,
        };
        sizes.iter().map(move |&(fast_slots, slow)| Self {
            mode,
            fast_slots,
            slow,
        })
    }

    /// The smallest interpreter for this many values alive at once.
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
            extrema: false,
        }
    }

    /// The WGSL, for a device whose uniform buffers hold `window_steps` steps.
    pub fn source(self, window_steps: usize) -> String {
        let (value, steps) = match self.mode {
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
