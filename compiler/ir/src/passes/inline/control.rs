//! Follows a function's blocks, and makes output blocks only where control can really part.

use super::{Frame, Inliner};
use crate::Range;
use crate::analysis::facts::{Facts, Outcomes};
use crate::cfg::{self, Block};
use crate::function::{Exit, Kind};
use crate::op::{Id, Op};

/// A way into a block that has not been visited yet.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// The function's block that it leaves.
    from: u32,
    /// The output block that it leaves.
    block: usize,
    /// Which target of that block's branch it is, if the block ends in one.
    side: Option<usize>,
    facts: Facts,
    /// The previous edge to the same place.
    earlier: Option<u32>,
}

impl Inliner<'_> {
    /// Ends the frame's block and enters the next that can be reached. After the last one, it
    /// leaves the function's results in `passing` and gives `false`.
    pub(super) fn next_block(&mut self, frame: &mut Frame) -> bool {
        self.leave(frame);
        let blocks = &frame.function.blocks;
        for target in frame.block + 1..=blocks.len() {
            self.steps += 1;
            let Some(latest) = self.arrivals[frame.base.arrivals + target] else {
                continue;
            };
            self.enter(frame, target, self.edges[latest as usize]);
            if let Some(block) = blocks.get(target) {
                (frame.block, frame.statement) = (target, block.statements.start);
                self.define_passing(frame);
                return true;
            }
        }
        false
    }

    fn leave(&mut self, frame: &Frame) {
        let block = &frame.function.blocks[frame.block];
        let (guard, targets) = match block.exit {
            Exit::Jump(target) => return self.add_edge(frame, target, None, self.facts),
            Exit::Return(_) => {
                let end = frame.function.blocks.len() as u32;
                return self.add_edge(frame, end, None, self.facts);
            }
            Exit::Branch {
                guard,
                then,
                otherwise,
            } => (self.operand(frame, guard), [then, otherwise]),
        };
        let Outcomes { taken, not_taken } = self.analysis.outcomes(&self.graph, guard, self.facts);
        let is_open = taken.is_some() && not_taken.is_some();
        if is_open {
            let origin = self.origin(frame, block.exit_site);
            let last = self.blocks.len() - 1;
            self.blocks[last].exit = cfg::Exit::Branch {
                guard,
                targets: [0; 2],
                origin,
            };
        }
        for (side, facts) in [taken, not_taken].into_iter().enumerate() {
            if let Some(facts) = facts {
                self.add_edge(frame, targets[side], is_open.then_some(side), facts);
            }
        }
    }

    fn add_edge(&mut self, frame: &Frame, target: u32, side: Option<usize>, facts: Facts) {
        let arrival = &mut self.arrivals[frame.base.arrivals + target as usize];
        let earlier = arrival.replace(self.edges.len() as u32);
        self.edges.push(Edge {
            from: frame.block as u32,
            block: self.blocks.len() - 1,
            side,
            facts,
            earlier,
        });
    }

    /// Leaves the values of the target's phis in `passing`.
    fn enter(&mut self, frame: &Frame, target: usize, latest: Edge) {
        self.passing.clear();
        self.facts = latest.facts;
        if latest.earlier.is_some() {
            return self.merge(frame, target, latest);
        }
        if latest.side.is_some() || latest.block + 1 != self.blocks.len() {
            self.lead_to_next_block(&latest);
            self.start_block();
        }
        for phi in 0..phi_count(frame, target) {
            self.passing
                .push(self.incoming(frame, target, phi, &latest));
        }
    }

    fn merge(&mut self, frame: &Frame, target: usize, latest: Edge) {
        let earlier = |edge: &Edge| edge.earlier.map(|index| self.edges[index as usize]);
        let mut edges: Vec<_> = std::iter::successors(Some(latest), earlier).collect();
        for edge in &mut edges {
            self.facts = self.analysis.common(self.facts, edge.facts);
            // Only jumps carry arguments, so a branch gets a block in between.
            if edge.side.is_some() {
                self.lead_to_next_block(edge);
                (edge.block, edge.side) = (self.start_block(), None);
            }
        }
        for edge in &edges {
            self.lead_to_next_block(edge);
        }
        let block = self.start_block();
        for phi in 0..phi_count(frame, target) {
            self.steps += edges.len();
            let first = self.incoming(frame, target, phi, &edges[0]);
            if edges
                .iter()
                .all(|edge| self.incoming(frame, target, phi, edge) == first)
            {
                self.passing.push(first);
                continue;
            }
            let mut range = Range::EMPTY;
            for edge in &edges {
                let value = self.incoming(frame, target, phi, edge);
                range = range.union(self.analysis.range(&self.graph, value, edge.facts));
                if let cfg::Exit::Jump { arguments, .. } = &mut self.blocks[edge.block].exit {
                    arguments.push(value);
                }
            }
            self.analysis.push(&self.graph, Op::Given, range);
            self.passing.push(self.graph.push(Op::Given, frame.call));
            self.blocks[block].phis += 1;
        }
    }

    /// The value that an edge gives to one phi of the target, or to one result of the function.
    fn incoming(&self, frame: &Frame, target: usize, phi: usize, edge: &Edge) -> Id {
        let function = frame.function;
        let id = match (
            &function.blocks[edge.from as usize].exit,
            function.blocks.get(target),
        ) {
            (Exit::Return(results), _) => results[phi],
            (_, Some(block)) => match &function.statements[block.statements.start + phi].kind {
                Kind::Phi(pairs) => pairs[pairs.partition_point(|pair| pair.0 < edge.from)].1,
                _ => unreachable!("`phi_count` counts only phis"),
            },
            _ => unreachable!("only a return leads past the last block"),
        };
        self.operand(frame, id)
    }

    fn lead_to_next_block(&mut self, edge: &Edge) {
        let target = self.blocks.len() as u32;
        let exit = &mut self.blocks[edge.block].exit;
        match edge.side {
            Some(side) => exit.targets_mut()[side] = target,
            None => {
                let arguments = Vec::new();
                *exit = cfg::Exit::Jump { target, arguments };
            }
        }
    }

    fn start_block(&mut self) -> usize {
        self.blocks.push(Block {
            start: self.graph.nodes.len() as u32,
            phis: 0,
            exit: cfg::Exit::Return,
        });
        self.blocks.len() - 1
    }
}

fn phi_count(frame: &Frame, target: usize) -> usize {
    let function = frame.function;
    let Some(block) = function.blocks.get(target) else {
        return function.signature.outputs();
    };
    let statements = function.statements[block.statements.clone()].iter();
    statements
        .take_while(|statement| matches!(statement.kind, Kind::Phi(_)))
        .count()
}
