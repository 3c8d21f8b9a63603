//! The register file as the allocator sees it: which registers are free, and what they hold.

use std::collections::BTreeSet;

/// The claim on an output register that no chain is waiting for.
pub(super) const NEVER: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    /// Never written.
    Zero,
    Finite,
    Unknown,
}

#[derive(Default)]
pub(super) struct RegisterFile {
    /// Covers the inputs, the outputs and every register handed out. Higher ones are fresh.
    contents: Vec<Content>,
    /// For each output register, the time from which its output's chain wants it.
    claims: Vec<u32>,
    free_outputs: BTreeSet<(u32, usize)>,
    free_others: Vec<usize>,
    /// Registers that were finite when they were pushed.
    finite: Vec<usize>,
    /// One more than the highest fresh register that served as a zero.
    borrowed: usize,
    peak: usize,
    budget: usize,
    /// Whether a finite register will be needed again.
    pub loads_follow: bool,
}

impl RegisterFile {
    /// `inputs` gives each input's content and whether it is read. The file will have `peak`
    /// registers in any case, and may grow to `budget` to save instructions.
    pub fn new(
        inputs: impl Iterator<Item = (Content, bool)>,
        claims: Vec<u32>,
        peak: usize,
        budget: usize,
    ) -> Self {
        let mut registers: Vec<_> = inputs.collect();
        registers.resize(registers.len().max(claims.len()), (Content::Zero, false));
        let mut file = Self {
            contents: vec![Content::Unknown; registers.len()],
            claims,
            peak,
            budget,
            ..Self::default()
        };
        for (register, (content, is_read)) in registers.into_iter().enumerate().rev() {
            file.write(register, content);
            if !is_read {
                file.release(register);
            }
        }
        file
    }

    pub fn count(&self) -> usize {
        self.contents.len().max(self.borrowed)
    }

    pub fn content(&self, register: usize) -> Content {
        self.contents[register]
    }

    pub fn write(&mut self, register: usize, content: Content) {
        let before = std::mem::replace(&mut self.contents[register], content);
        if before == Content::Unknown && content != Content::Unknown {
            self.finite.push(register);
        }
    }

    pub fn release(&mut self, register: usize) {
        match self.claims.get(register) {
            Some(&claim) => _ = self.free_outputs.insert((claim, register)),
            None => self.free_others.push(register),
        }
    }

    /// A register for a chain that lasts from `now` until `until` and ends in `output`, if any.
    pub fn take(&mut self, output: Option<usize>, now: u32, until: u32) -> usize {
        if let Some(output) = output.filter(|&output| self.take_output(output)) {
            return output;
        }
        let unclaimed = self.free_outputs.range((until, 0)..).next();
        let missed = || self.free_outputs.range((1, 0)..(now, 0)).next();
        if let Some(&(_, register)) = unclaimed.or_else(missed) {
            self.take_output(register);
            return register;
        }
        if let Some(register) = self.free_others.pop() {
            return register;
        }
        // Taking an output's register costs it a move at the end.
        let claimed = (!self.may_grow())
            .then(|| self.free_outputs.pop_last())
            .flatten();
        claimed.map_or_else(|| self.take_fresh(), |(_, register)| register)
    }

    /// A register that is still zero, if that saves an instruction.
    pub fn take_zero(&mut self, output: Option<usize>, until: u32) -> Option<usize> {
        let is_zero = |register: usize| self.contents[register] == Content::Zero;
        if output.is_some_and(|output| self.free_outputs.contains(&(self.claims[output], output))) {
            return None;
        }
        let unclaimed = self.free_outputs.range((until, 0)..).take(4);
        if let Some(register) = unclaimed
            .map(|&(_, register)| register)
            .find(|&r| is_zero(r))
        {
            self.take_output(register);
            return Some(register);
        }
        self.may_grow().then(|| self.take_fresh())
    }

    /// A register that is no output's, for breaking a cycle of moves.
    pub fn take_scratch(&mut self) -> usize {
        self.free_others.pop().unwrap_or_else(|| self.take_fresh())
    }

    /// A register whose value times zero is zero, for loading a constant into `d`. One that the
    /// load reads anyway, or that was never written, does not lengthen a chain of dependencies.
    pub fn finite(&mut self, d: usize, reads_d: bool) -> usize {
        let fresh = self.contents.len();
        if self.contents[d] == Content::Zero || reads_d && self.contents[d] == Content::Finite {
            return d;
        }
        if fresh >= self.peak.max(self.borrowed) {
            while let Some(&register) = self.finite.last() {
                if self.contents[register] != Content::Unknown {
                    return register;
                }
                self.finite.pop();
            }
        }
        self.borrowed = fresh + 1;
        fresh
    }

    fn may_grow(&self) -> bool {
        self.contents.len() + usize::from(self.loads_follow) < self.budget
    }

    fn take_output(&mut self, register: usize) -> bool {
        self.free_outputs.remove(&(self.claims[register], register))
    }

    fn take_fresh(&mut self) -> usize {
        self.contents.push(Content::Zero);
        self.finite.push(self.contents.len() - 1);
        self.contents.len() - 1
    }
}
