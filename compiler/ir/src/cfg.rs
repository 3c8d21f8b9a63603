//! The control flow graph that inlining leaves, until if-conversion flattens it.

use std::ops::Range;

use crate::analysis::dominators::Dominators;
use crate::graph::Graph;
use crate::op::Id;
use crate::origin::Origin;

/// Blocks come after their predecessors and own consecutive nodes of the graph. The target of a
/// branch has no other predecessor and no phis. The last block returns the graph's outputs.
pub(crate) struct Cfg {
    pub graph: Graph,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub(crate) struct Block {
    /// The index of the first node.
    pub start: u32,
    /// How many of the first nodes are phis.
    pub phis: u32,
    pub exit: Exit,
}

#[derive(Clone, Debug)]
pub(crate) enum Exit {
    /// There is one argument for each phi of the target.
    Jump {
        target: u32,
        arguments: Vec<Id>,
    },
    Branch {
        guard: Id,
        /// Where to go if the guard holds, and if it does not.
        targets: [u32; 2],
        origin: Origin,
    },
    Return,
}

impl Exit {
    pub fn targets(&self) -> &[u32] {
        match self {
            Self::Jump { target, .. } => std::slice::from_ref(target),
            Self::Branch { targets, .. } => targets,
            Self::Return => &[],
        }
    }

    pub fn targets_mut(&mut self) -> &mut [u32] {
        match self {
            Self::Jump { target, .. } => std::slice::from_mut(target),
            Self::Branch { targets, .. } => targets,
            Self::Return => &mut [],
        }
    }

    pub fn operands(&self) -> &[Id] {
        match self {
            Self::Jump { arguments, .. } => arguments,
            Self::Branch { guard, .. } => std::slice::from_ref(guard),
            Self::Return => &[],
        }
    }

    pub fn operands_mut(&mut self) -> &mut [Id] {
        match self {
            Self::Jump { arguments, .. } => arguments,
            Self::Branch { guard, .. } => std::slice::from_mut(guard),
            Self::Return => &mut [],
        }
    }
}

impl AsRef<Graph> for Cfg {
    fn as_ref(&self) -> &Graph {
        &self.graph
    }
}

impl Cfg {
    fn end(&self, block: usize) -> usize {
        let next = self.blocks.get(block + 1);
        next.map_or(self.graph.nodes.len(), |next| next.start as usize)
    }

    pub fn phis(&self, block: usize) -> Range<usize> {
        let Block { start, phis, .. } = self.blocks[block];
        start as usize..(start + phis) as usize
    }

    /// The nodes of a block after its phis.
    pub fn body(&self, block: usize) -> Range<usize> {
        self.phis(block).end..self.end(block)
    }

    pub fn predecessors(&self) -> Vec<Vec<u32>> {
        let mut predecessors = vec![Vec::new(); self.blocks.len()];
        for (index, block) in self.blocks.iter().enumerate() {
            for &target in block.exit.targets() {
                predecessors[target as usize].push(index as u32);
            }
        }
        predecessors
    }

    /// For each block, whether it gathers the exits of a chain in which each step builds on the
    /// one before, as in a loop with `break`. Nested selects would keep every step's values alive
    /// until the chain ends.
    pub fn chain_ends(&self, predecessors: &[Vec<u32>]) -> Vec<bool> {
        const FEWEST_LINKS: usize = 3;
        if predecessors.iter().all(|from| from.len() <= FEWEST_LINKS) {
            return vec![false; self.blocks.len()];
        }
        let mut last_reads = self.graph.last_reads();
        let is_chain_end = |from: &[u32], last_reads: &[u32]| {
            if from.len() <= FEWEST_LINKS {
                return false;
            }
            let fork = |&arm: &u32| predecessors[arm as usize].last().copied().unwrap_or(arm);
            let mut forks: Vec<_> = from
                .iter()
                .map(|arm| self.end(fork(arm) as usize))
                .collect();
            forks.sort_unstable();
            let is_link = |step: &&[usize]| {
                let reads = &last_reads[step[0]..step[1]];
                reads.iter().any(|&read| read as usize >= step[1])
            };
            forks
                .windows(2)
                .filter(is_link)
                .nth(FEWEST_LINKS - 1)
                .is_some()
        };
        let mut dominators = Dominators::default();
        let mut ends = Vec::with_capacity(self.blocks.len());
        for (block, from) in (0..).zip(predecessors) {
            ends.push(is_chain_end(from, &last_reads));
            // For later merges, a phi such as the one after `continue` links steps too. It reads
            // its arguments, and the guards that choose among them.
            let region = dominators.push(from);
            let Block { start, phis, .. } = self.blocks[block as usize];
            if phis == 0 {
                continue;
            }
            let exit = |block: u32| &self.blocks[block as usize].exit;
            let above = region.into_iter().chain([dominators.parent(block)]);
            let branches = above
                .map(exit)
                .filter(|it| matches!(it, Exit::Branch { .. }));
            let exits = from.iter().copied().map(exit).chain(branches);
            for read in exits.flat_map(Exit::operands).filter_map(|id| id.node()) {
                last_reads[read] = last_reads[read].max(start);
            }
        }
        ends
    }
}
