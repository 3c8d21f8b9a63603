//! A program rewritten for the SIMD and GPU engines, with every result kept bit for bit.
//!
//! Both engines are bound by traffic to their register files. So a plan takes the previous result
//! from machine registers, stores only what a later step loads, drops dead instructions, and
//! packs the stored values into few slots, reusing the one freed last since it is still in cache.
//!
//! This module is shared with `fmag-gpu` and is not a stable interface.

use fmag_bytecode::{Operand, Program};

/// Where a step finds an operand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    /// The result of the step before.
    Previous,
    /// A slot of the register file.
    Slot(u32),
    /// A constant.
    Literal(f32),
}

/// The condition of a step, and its result where that is false.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guard {
    /// Never a literal.
    pub condition: Source,
    /// A literal here is +0. If it is a slot and the step stores, it stores to this slot.
    pub fallback: Source,
}

/// One instruction. Of its factors, `a` comes first in the order previous, slot, literal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    /// A literal here is +0.
    pub a: Source,
    /// The second factor.
    pub b: Source,
    /// The addend.
    pub c: Source,
    /// `None` if the step always takes effect.
    pub guard: Option<Guard>,
    /// The slot that gets the result, unless only the next step needs it.
    pub store: Option<u32>,
}

/// The steps of one program. Input `i` starts in slot `i`; no other slot is read unwritten.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The steps, in order.
    pub steps: Vec<Step>,
    /// The slot in which each output ends, or `None` for +0.
    pub outputs: Vec<Option<u32>>,
    /// The size of the register file, which is at most the program's.
    pub slots: usize,
}

/// An instruction that matters, and what becomes of the registers that it touches.
#[derive(Clone, Copy)]
struct Live {
    index: u32,
    /// Whether its result is needed later than by the next live instruction.
    stored: bool,
    /// Bit `i` is set if the `i`th of its reads is the last use of that value.
    last_reads: u8,
}

impl Plan {
    /// Plans `program`, in time proportional to its length.
    pub fn new(program: &Program) -> Self {
        let (live, needed_at_start) = live_instructions(program);
        let mut file = File::new(program, &needed_at_start);
        let steps = live.iter().rev().map(|&live| file.step(program, live));
        Self {
            steps: steps.collect(),
            outputs: file.homes[..program.outputs()].to_vec(),
            slots: file.slots as usize,
        }
    }
}

/// The instructions that reach an output, last first, and the registers needed before the first.
///
/// A guard that is a literal below zero, or a register that still holds its first zero, disables
/// its instruction.
fn live_instructions(program: &Program) -> (Vec<Live>, Vec<bool>) {
    let registers = 0..program.registers();
    let mut written: Vec<bool> = registers.clone().map(|r| r < program.inputs()).collect();
    let can_run = program.code().iter().map(|instruction| {
        let can_run = match instruction.guard {
            Operand::Register(guard) => written[guard.index()],
            Operand::Literal(_) => instruction.is_unconditional(),
        };
        written[instruction.d.index()] |= can_run;
        can_run
    });
    let can_run: Vec<bool> = can_run.collect();

    let mut needed: Vec<bool> = registers.map(|r| r < program.outputs()).collect();
    let mut live: Vec<Live> = Vec::new();
    for (index, instruction) in program.code().iter().enumerate().rev() {
        if !can_run[index] || !std::mem::take(&mut needed[instruction.d.index()]) {
            continue;
        }
        let dies_in_next = live.last().is_some_and(|next| {
            let reads = program.code()[next.index as usize].reads().enumerate();
            reads
                .into_iter()
                .any(|(i, read)| read == instruction.d && next.last_reads >> i & 1 == 1)
        });
        let mut last_reads = 0;
        for (i, read) in instruction.reads().enumerate() {
            last_reads |= u8::from(!std::mem::replace(&mut needed[read.index()], true)) << i;
        }
        live.push(Live {
            index: index as u32,
            stored: !dies_in_next,
            last_reads,
        });
    }
    (live, needed)
}

/// Where each register's value is, while the steps are made.
struct File {
    homes: Vec<Option<u32>>,
    previous: Option<usize>,
    free: Vec<u32>,
    slots: u32,
}

impl File {
    fn new(program: &Program, needed: &[bool]) -> Self {
        let inputs = program.inputs();
        let home = |r: usize| (r < inputs && needed[r]).then_some(r as u32);
        let unused = (0..inputs).rev().filter(|&r| !needed[r]);
        Self {
            homes: (0..program.registers()).map(home).collect(),
            previous: None,
            free: unused.map(|r| r as u32).collect(),
            slots: inputs as u32,
        }
    }

    fn source(&self, operand: Operand) -> Source {
        match operand {
            Operand::Literal(value) => Source::Literal(value),
            Operand::Register(r) if self.previous == Some(r.index()) => Source::Previous,
            Operand::Register(r) => {
                self.homes[r.index()].map_or(Source::Literal(0.0), Source::Slot)
            }
        }
    }

    fn step(&mut self, program: &Program, live: Live) -> Step {
        let instruction = &program.code()[live.index as usize];
        let d = instruction.d.index();
        let (mut a, mut b) = (
            self.source(Operand::Register(instruction.a)),
            self.source(instruction.b),
        );
        if matches!(
            (a, b),
            (Source::Slot(_), Source::Previous)
                | (Source::Literal(_), Source::Previous | Source::Slot(_))
        ) {
            (a, b) = (b, a);
        }
        let c = self.source(instruction.c);
        let guard = (!instruction.is_unconditional()).then(|| Guard {
            condition: self.source(instruction.guard),
            fallback: self.source(Operand::Register(instruction.d)),
        });

        let old_home = self.homes[d].take();
        for (i, read) in instruction.reads().enumerate() {
            if live.last_reads >> i & 1 == 1 {
                self.free.extend(self.homes[read.index()].take());
            }
        }
        // Freed last, so that a guarded step stores where its fallback is.
        self.free.extend(old_home);
        let store = live.stored.then(|| self.take_slot());
        self.homes[d] = store;
        self.previous = Some(d);
        Step {
            a,
            b,
            c,
            guard,
            store,
        }
    }

    fn take_slot(&mut self) -> u32 {
        self.free.pop().unwrap_or_else(|| {
            self.slots += 1;
            self.slots - 1
        })
    }
}
