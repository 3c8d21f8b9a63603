//! A program rewritten for the SIMD and GPU engines, with every result kept bit for bit.
//!
//! Both engines are bound by traffic to their register files. So a plan drops dead instructions,
//! takes the previous result from machine registers, stores only what a later step loads, and
//! packs the stored values into few slots.
//!
//! This module is shared with `fmag-gpu` and is not a stable interface.

mod live;
mod slots;
mod variables;

use fmag_bytecode::Program;

pub use slots::assign_slots;
pub use variables::Life;

/// What an engine can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    /// The operands that can be [`Source::Previous`].
    pub forwarding: Forwarding,
    /// The slots below this are faster than the rest, and get as many of the stores as they can.
    pub fast_slots: u32,
    /// Whether a condition can be an [`Extremum`].
    pub extrema: bool,
}

/// Some of a step's operands. Each choice includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Forwarding {
    /// None of them.
    Nothing,
    /// `a`.
    Factor,
    /// Also `c` and the guard.
    AddendAndGuard,
    /// Also `b` and the fallback.
    Everything,
}

/// Where a step finds an operand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    /// The result of the step before.
    Previous,
    /// A slot of the register file.
    Slot(u32),
    /// A constant. Only `b` and `c` can be one.
    Literal(f32),
    /// A result of the setup program, by its number. Only `b`, `c` and a tested guard can be one.
    Bound(u32),
}

/// A choice between a step's `fma` and its fallback. The fallback wins a tie, and against NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extremum {
    /// The lesser.
    Min,
    /// The greater.
    Max,
}

/// Where a step takes effect.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Condition {
    /// Where this is above zero.
    Positive(Source),
    /// Where its `fma` is chosen.
    Extremum(Extremum),
}

/// The condition of a step, and its result where that is false.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guard {
    /// Where the step takes effect.
    pub condition: Condition,
    /// If this is a slot and the step stores, it stores to this slot.
    pub fallback: Source,
}

impl Guard {
    /// The value that is compared with zero, if any is.
    pub fn tested(self) -> Option<Source> {
        match self.condition {
            Condition::Positive(source) => Some(source),
            Condition::Extremum(_) => None,
        }
    }
}

/// One instruction, or up to three that come to an extremum.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    /// The first factor.
    pub a: Source,
    /// The second factor, which is the previous result only if `a` is too.
    pub b: Source,
    /// The addend.
    pub c: Source,
    /// `None` if the step always takes effect.
    pub guard: Option<Guard>,
    /// The slot that gets the result, unless only the next step needs it.
    pub store: Option<u32>,
}

impl Step {
    /// Everything that it reads.
    pub fn sources(&self) -> impl Iterator<Item = Source> {
        let guard = self.guard.into_iter();
        let guard = guard.flat_map(|guard| guard.tested().into_iter().chain([guard.fallback]));
        [self.a, self.b, self.c].into_iter().chain(guard)
    }

    /// The number of each slot that it loads.
    pub fn loads_mut(&mut self) -> impl Iterator<Item = &mut u32> {
        let guard = self.guard.iter_mut().flat_map(|guard| {
            let tested = match &mut guard.condition {
                Condition::Positive(source) => Some(source),
                Condition::Extremum(_) => None,
            };
            tested.into_iter().chain([&mut guard.fallback])
        });
        let sources = [&mut self.a, &mut self.b, &mut self.c].into_iter();
        sources.chain(guard).filter_map(|source| match source {
            Source::Slot(slot) => Some(slot),
            _ => None,
        })
    }

    /// Whether binding can change it.
    pub fn is_bindable(&self) -> bool {
        self.sources().any(|it| matches!(it, Source::Bound(_)))
    }

    /// The step for these results of the setup program, with no [`Source::Bound`] left. A bound
    /// guard goes: where it is false, the step copies its fallback.
    pub fn bound(&self, literals: &[f32]) -> Self {
        let literal = |source| match source {
            Source::Bound(result) => Source::Literal(literals[result as usize]),
            other => other,
        };
        let mut step = *self;
        (step.b, step.c) = (literal(self.b), literal(self.c));
        if let Some(guard) = self.guard
            && let Some(Source::Bound(result)) = guard.tested()
        {
            step.guard = None;
            if literals[result as usize] <= 0.0 {
                (step.a, step.b, step.c) =
                    (guard.fallback, Source::Literal(1.0), Source::Literal(-0.0));
            }
        }
        step
    }
}

/// The steps of one program, for any values of its uniforms. No slot is read before it is written.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The slot in which each input starts, even one that is never read.
    pub inputs: Vec<u32>,
    /// The slots that start at +0.
    pub zeros: Vec<u32>,
    /// The steps, in order.
    pub steps: Vec<Step>,
    /// The slot in which each output ends.
    pub outputs: Vec<u32>,
    /// The size of the register file. No more slots than the program has registers are slow.
    pub slots: u32,
}

impl Plan {
    /// Plans `program`, in time proportional to its length.
    pub fn new(program: &Program, rules: Rules) -> Self {
        let (mut plan, lives) = variables::plan(program, rules);
        let (slots, count) = assign_slots(&lives, rules.fast_slots);
        let rename = |variable: &mut u32| *variable = slots[*variable as usize];
        for step in &mut plan.steps {
            step.loads_mut().for_each(rename);
            step.store.iter_mut().for_each(rename);
        }
        for list in [&mut plan.inputs, &mut plan.zeros, &mut plan.outputs] {
            list.iter_mut().for_each(rename);
        }
        plan.slots = count;
        plan
    }
}
