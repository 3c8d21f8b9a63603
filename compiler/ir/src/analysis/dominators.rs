//! The dominator tree of an acyclic graph, grown block by block in topological order.

use std::collections::BinaryHeap;
use std::ops::Range;

#[derive(Default)]
pub(crate) struct Dominators {
    parents: Vec<u32>,
}

impl Dominators {
    /// Adds the next block. Returns the blocks from its predecessors up to, but without, its
    /// immediate dominator, latest first.
    pub fn push(&mut self, predecessors: &[u32]) -> Vec<u32> {
        let mut region = Vec::new();
        let parent = match *predecessors {
            [] => 0,
            [only] => only,
            _ => {
                let mut frontier = BinaryHeap::from(predecessors.to_vec());
                loop {
                    let block = frontier.pop().unwrap_or(0);
                    while frontier.peek() == Some(&block) {
                        frontier.pop();
                    }
                    if frontier.is_empty() {
                        break block;
                    }
                    region.push(block);
                    frontier.push(self.parent(block));
                }
            }
        };
        self.parents.push(parent);
        region
    }

    /// The immediate dominator.
    pub fn parent(&self, block: u32) -> u32 {
        self.parents[block as usize]
    }

    /// For each block, a span that holds the start of the span of every block that it dominates.
    pub fn spans(&self) -> Vec<Range<u32>> {
        let mut sizes = vec![1; self.parents.len()];
        for (block, &parent) in self.parents.iter().enumerate().skip(1).rev() {
            sizes[parent as usize] += sizes[block];
        }
        let mut next_child = vec![1; sizes.len()];
        let mut spans = Vec::with_capacity(sizes.len());
        spans.push(0..sizes[0]);
        for (block, &parent) in self.parents.iter().enumerate().skip(1) {
            let start = next_child[parent as usize];
            next_child[parent as usize] += sizes[block];
            next_child[block] = start + 1;
            spans.push(start..start + sizes[block]);
        }
        spans
    }
}
