//! Figures that follow from the code alone.

use crate::Program;

impl Program {
    /// The length of the longest chain of dependent instructions.
    pub fn depth(&self) -> usize {
        let mut depths = vec![0; self.registers()];
        let mut deepest = 0;
        for (index, step) in self.code().iter().enumerate() {
            let depth = 1 + self
                .reads(index)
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
    /// A register that still holds its first zero does not count: code borrows such zeros only
    /// from registers that it needs later anyway.
    pub fn pressure(&self) -> Vec<u32> {
        let filled = self.filled_after();
        let mut live = self.live_after(self.code().len());
        let mut count = live.iter().copied().map(u32::from).sum();
        let mut pressure = vec![0; self.code().len()];
        for (index, step) in self.code().iter().enumerate().rev() {
            pressure[index] = count;
            count -= u32::from(std::mem::take(&mut live[step.d.index()]));
            for read in self
                .reads(index)
                .filter(|read| filled[read.index()] <= index)
            {
                count += u32::from(!std::mem::replace(&mut live[read.index()], true));
            }
        }
        pressure
    }

    /// For each register, whether it holds a needed value once `executed` instructions have run.
    /// As in [`Self::pressure`], its first zero does not count.
    pub fn live_after(&self, executed: usize) -> Vec<bool> {
        let mut live = vec![true; self.outputs()];
        live.resize(self.registers(), false);
        for (index, step) in self.code().iter().enumerate().skip(executed).rev() {
            live[step.d.index()] = false;
            for read in self.reads(index) {
                live[read.index()] = true;
            }
        }
        let pairs = live.into_iter().zip(self.filled_after());
        pairs
            .map(|(is_live, filled)| is_live && filled <= executed)
            .collect()
    }

    /// For each register, how many instructions run before it holds an input or a result.
    fn filled_after(&self) -> Vec<usize> {
        let mut filled = vec![0; self.inputs()];
        filled.resize(self.registers(), usize::MAX);
        for (index, step) in self.code().iter().enumerate() {
            let first = &mut filled[step.d.index()];
            *first = (index + 1).min(*first);
        }
        filled
    }
}
