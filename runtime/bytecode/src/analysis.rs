//! Figures that follow from the code alone.

use crate::Program;

impl Program {
    /// The length of the longest chain of dependent instructions.
    pub fn depth(&self) -> usize {
        let mut depths = vec![0; self.registers()];
        let mut deepest = 0;
        for step in self.code() {
            let depth = 1 + step
                .reads()
                .map(|read| depths[read.index()])
                .max()
                .unwrap_or(0);
            depths[step.d.index()] = depth;
            deepest = deepest.max(depth);
        }
        deepest
    }

    /// For each instruction, how many registers hold a value after it that is still needed.
    ///
    /// A register that is read while it still holds its first zero is live from the start.
    pub fn pressure(&self) -> Vec<u32> {
        let mut live = self.live_at_end();
        let mut count = self.outputs() as u32;
        let mut pressure = vec![0; self.code().len()];
        for (step, slot) in self.code().iter().zip(&mut pressure).rev() {
            *slot = count;
            count -= u32::from(std::mem::take(&mut live[step.d.index()]));
            for read in step.reads() {
                count += u32::from(!std::mem::replace(&mut live[read.index()], true));
            }
        }
        pressure
    }

    /// For each register, whether it holds a needed value once `executed` instructions have run.
    pub fn live_after(&self, executed: usize) -> Vec<bool> {
        let mut live = self.live_at_end();
        for step in self.code().iter().skip(executed).rev() {
            live[step.d.index()] = false;
            for read in step.reads() {
                live[read.index()] = true;
            }
        }
        live
    }

    fn live_at_end(&self) -> Vec<bool> {
        let outputs = self.outputs();
        (0..self.registers())
            .map(|register| register < outputs)
            .collect()
    }
}
