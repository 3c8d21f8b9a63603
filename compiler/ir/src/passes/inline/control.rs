//! Follows a function's blocks, and makes output blocks only where control can really part.

use super::{Frame, Inliner, Value};
use crate::Range;
use crate::analysis::dependence::Dependence;
use crate::analysis::facts::{Estimate, Facts, Outcomes};
use crate::cfg::{self, Block};
use crate::function::{Exit, Kind};
use crate::op::Op;

/// The open branches that lead to a point: the number of the latest [`Fork`], or 0.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Path(u32);

/// One side of a branch that can go either way.
pub(super) struct Fork {
    earlier: Path,
    guard: Dependence,
}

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
    path: Path,
    /// The previous edge to the same place.
    earlier: Option<u32>,
}

impl Inliner<'_, '_> {
    /// Ends the frame's block and enters the next that can be reached. After the last one, it
    /// leaves the function's results in `passing` and gives `false`.
    pub(super) fn next_block(&mut self, frame: &mut Frame) -> bool {
        self.leave(frame);
        let blocks = &frame.function.blocks;
        for target in frame.block + 1..=blocks.len() {
            self.planner.steps += 1;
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
            } => match self.operand(frame, guard) {
                Value::Node(guard) => (guard, [then, otherwise]),
                Value::Number(guard) => {
                    let target = if guard > 0.0 { then } else { otherwise };
                    return self.add_edge(frame, target, None, self.facts);
                }
            },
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
        let (earlier, guard) = (self.path, self.analysis.dependence(guard));
        for (side, facts) in [taken, not_taken].into_iter().enumerate() {
            if is_open {
                self.forks.push(Fork { earlier, guard });
                self.path = Path(self.forks.len() as u32);
            }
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
            path: self.path,
            earlier,
        });
    }

    /// Leaves the values of the target's phis in `passing`.
    fn enter(&mut self, frame: &Frame, target: usize, latest: Edge) {
        self.passing.clear();
        (self.facts, self.path) = (latest.facts, latest.path);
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
        let mut choice = Dependence::NONE;
        for edge in &mut edges {
            choice = choice | self.rejoin(edge.path);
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
            self.planner.steps += edges.len();
            let first = self.incoming(frame, target, phi, &edges[0]);
            let others = edges[1..].iter();
            if others
                .map(|edge| self.incoming(frame, target, phi, edge))
                .all(|other| other == first)
            {
                self.passing.push(first);
                continue;
            }
            let (mut range, mut dependence) = (Range::EMPTY, choice);
            for edge in &edges {
                let value = self.id(self.incoming(frame, target, phi, edge));
                range = range.union(self.analysis.range(&self.graph, value, edge.facts));
                dependence = dependence | self.analysis.dependence(value);
                if let cfg::Exit::Jump { arguments, .. } = &mut self.blocks[edge.block].exit {
                    arguments.push(value);
                }
            }
            let estimate = Estimate::within(range).depending_on(dependence);
            (self.analysis).push_estimated(&self.graph, (Op::Given, false), estimate);
            let phi = self.push(Op::Given, false, frame.call);
            self.passing.push(Value::Node(phi));
            self.blocks[block].phis += 1;
        }
    }

    /// Goes back to where `other` parted from the current path, and tells what decides between them.
    fn rejoin(&mut self, mut other: Path) -> Dependence {
        let mut choice = Dependence::NONE;
        while self.path != other {
            let later = std::cmp::max(&mut self.path, &mut other);
            let fork = &self.forks[later.0 as usize - 1];
            (*later, choice) = (fork.earlier, choice | fork.guard);
        }
        choice
    }

    /// The value that an edge gives to one phi of the target, or to one result of the function.
    fn incoming(&self, frame: &Frame, target: usize, phi: usize, edge: &Edge) -> Value {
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
