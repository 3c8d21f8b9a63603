//! A compiled program, with what ties it to its source.

use std::sync::Arc;

use fmag_bytecode::{Interface, Program, Register};
use rustc_hash::FxHashMap;

use crate::op::Id;
use crate::origin::{Origin, Origins};
use crate::{Place, Range, Site, Spending};

/// The result of [`compile`](crate::compile).
#[derive(Clone, Debug, PartialEq)]
pub struct Compiled {
    /// The bytecode.
    pub program: Program,
    pub(crate) instruction_origins: Vec<Origin>,
    pub(crate) origins: Arc<Origins>,
    pub(crate) interface: Interface,
    pub(crate) setup: Option<Box<Compiled>>,
    pub(crate) notes: Notes,
    pub(crate) spending: Vec<Spending>,
    pub(crate) saved: usize,
}

/// What inlining learned of the entry function's variables.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Notes {
    /// By the value of an [`Origin`].
    pub labels: FxHashMap<Id, Site>,
    pub observed: FxHashMap<Site, Vec<Range>>,
}

// Neither programs nor ranges hold a NaN.
impl Eq for Compiled {}

/// What a live register holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Held {
    /// The input with this index.
    Input(usize),
    /// The result of the instruction with this index.
    Result(usize),
}

/// The point of a program at which the most registers are live.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Peak {
    /// The instruction after which they are live, or `None` at the very start.
    pub instruction: Option<usize>,
    /// The live registers and their contents.
    pub live: Vec<(Register, Held)>,
}

impl Compiled {
    /// The inputs, uniforms and results, with the doc comments and `bool`s that a version 1 program
    /// has no place for.
    pub fn interface(&self) -> &Interface {
        &self.interface
    }

    /// What became of each call of a routine that a tolerance covers.
    pub fn spending(&self) -> &[Spending] {
        &self.spending
    }

    /// How many instructions shorter the program is than without any tolerance.
    pub fn saved(&self) -> usize {
        self.saved
    }

    /// The setup program and its origins, if there are uniforms.
    pub fn setup(&self) -> Option<&Self> {
        self.setup.as_deref()
    }

    /// Where an instruction came from: a site in the entry function, then one in each function
    /// inlined on the way. It is empty for the final shuffle into the outputs.
    pub fn origin(&self, instruction: usize) -> Vec<Place<&str>> {
        let origin = self.instruction_origins.get(instruction);
        self.origins.chain(origin.copied().unwrap_or(Origin::NONE))
    }

    /// The site of the first place in [`Self::origin`], without building the chain.
    pub fn entry_site(&self, instruction: usize) -> Option<Site> {
        self.origins
            .entry_site(*self.instruction_origins.get(instruction)?)
    }

    /// For each instruction, its [`Self::origin`] folded into `start`. This takes linear time,
    /// however deep the calls go.
    pub fn fold_origins<T: Copy>(&self, start: T, step: impl FnMut(T, Place<&str>) -> T) -> Vec<T> {
        self.origins.fold(&self.instruction_origins, start, step)
    }

    /// The variable of the entry function whose value an instruction computes, as
    /// [`label`](crate::FunctionBuilder::label) named it.
    pub fn label(&self, instruction: usize) -> Option<Site> {
        let value = self.instruction_origins.get(instruction)?.value()?;
        self.notes.labels.get(&value).copied()
    }

    /// The ranges of the values given to [`observe`](crate::FunctionBuilder::observe) at a site of
    /// the entry function, joined over all such calls. `None` if no path reaches any.
    pub fn observed(&self, site: Site) -> Option<&[Range]> {
        self.notes.observed.get(&site).map(Vec::as_slice)
    }

    /// The first point at which the most registers are live.
    pub fn peak(&self) -> Peak {
        let at_start = self.live_after(0).len() as u32;
        let counts = std::iter::once(at_start).chain(self.program.pressure());
        let first_highest = counts
            .enumerate()
            .min_by_key(|&(_, count)| std::cmp::Reverse(count));
        let executed = first_highest.map_or(0, |(executed, _)| executed);
        Peak {
            instruction: executed.checked_sub(1),
            live: self.live_after(executed),
        }
    }

    /// The registers that are live once `executed` instructions have run, and their contents.
    pub fn live_after(&self, executed: usize) -> Vec<(Register, Held)> {
        let program = &self.program;
        let mut held: Vec<_> = (0..program.inputs()).map(Held::Input).map(Some).collect();
        held.resize(program.registers(), None);
        for (index, instruction) in program.code().iter().enumerate().take(executed) {
            held[instruction.d.index()] = Some(Held::Result(index));
        }
        let registers = (0..=u16::MAX).map(Register).zip(held);
        let is_live = program.live_after(executed);
        registers
            .filter(|(register, _)| is_live[register.index()])
            .filter_map(|(register, held)| Some((register, held?)))
            .collect()
    }
}
