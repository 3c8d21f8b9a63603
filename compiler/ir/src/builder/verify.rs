//! The verifier, which also puts blocks and statements in the order that passes rely on.

use super::BuildError;
use crate::analysis::dominators::Dominators;
use crate::function::{BasicBlock, Exit, Function, Kind, Site, Statement};
use crate::op::Id;

const UNREACHABLE: u32 = u32::MAX;

type Exits = [Option<(Exit, Site)>];

/// Drops unreachable blocks, sorts the rest, and checks phis and dominance.
pub(super) fn arrange(
    mut function: Function,
    block_of: &[u32],
    mut exits: Vec<Option<(Exit, Site)>>,
) -> Result<Function, BuildError> {
    let order = reverse_postorder(&exits)?;
    let mut rank = vec![UNREACHABLE; exits.len()];
    for (position, &block) in order.iter().enumerate() {
        rank[block] = position as u32;
    }
    let homes: Vec<u32> = block_of.iter().map(|&block| rank[block as usize]).collect();
    let (map, ends) = positions(&function.statements, &homes, order.len());

    let mut predecessors = vec![Vec::new(); order.len()];
    let mut dominators = Dominators::default();
    for (position, &block) in order.iter().enumerate() {
        dominators.push(&predecessors[position]);
        for successor in exits[block].iter().flat_map(|(exit, _)| exit.successors()) {
            predecessors[rank[successor] as usize].push(position as u32);
        }
    }
    let spans = dominators.spans();
    let is_available = |id: Id, block: u32| {
        id.node().is_none_or(|index| {
            let span = spans.get(homes[index] as usize);
            span.is_some_and(|span| span.contains(&spans[block as usize].start))
        })
    };

    for (statement, &home) in function.statements.iter_mut().zip(&homes) {
        let Some(&label) = order.get(home as usize) else {
            continue;
        };
        let mut sound = true;
        if let Kind::Phi(incoming) = &mut statement.kind {
            *incoming = reachable_incoming(incoming, &rank);
            let from = incoming.iter().map(|(block, _)| block);
            if incoming.is_empty() || !from.eq(&predecessors[home as usize]) {
                return Err(BuildError::PhiMismatch(label as u32));
            }
            sound = incoming.iter().all(|&(from, id)| is_available(id, from));
            statement.kind.update(|id| id.through(&map));
        } else {
            statement.kind.update(|id| {
                sound &= is_available(id, home);
                id.through(&map)
            });
        }
        if !sound {
            return Err(BuildError::NotDominated(label as u32));
        }
    }

    let mut start = 0;
    for (position, (&label, &end)) in order.iter().zip(&ends).enumerate() {
        let not_ended = BuildError::BlockNotEnded(label as u32);
        let (mut exit, exit_site) = exits[label].take().ok_or(not_ended)?;
        let mut sound = true;
        let operand = |id: Id| {
            sound &= is_available(id, position as u32);
            id.through(&map)
        };
        exit.update(operand, |target| rank[target as usize]);
        if !sound {
            return Err(BuildError::NotDominated(label as u32));
        }
        function.blocks.push(BasicBlock {
            statements: std::mem::replace(&mut start, end)..end,
            exit,
            exit_site,
        });
    }
    function.labels.retain_mut(|(id, _)| {
        *id = id.through(&map);
        id.index() < start
    });
    permute(&mut function.statements, map);
    function.statements.truncate(start);
    function.statements.shrink_to_fit();
    Ok(function)
}

/// The reachable blocks, each after its predecessors, with a true arm before its false arm.
fn reverse_postorder(exits: &Exits) -> Result<Vec<usize>, BuildError> {
    #[derive(Clone, Copy)]
    enum State {
        New,
        Open,
        Done,
    }
    let successors = |block: usize| match &exits[block] {
        Some((exit, _)) => Ok(exit.successors()),
        None => Err(BuildError::BlockNotEnded(block as u32)),
    };
    let mut states = vec![State::New; exits.len()];
    let mut order = Vec::with_capacity(exits.len());
    let mut stack = vec![(0, successors(0)?)];
    states[0] = State::Open;
    while let Some((block, pending)) = stack.last_mut() {
        match pending.next_back().map(|next| (next, states[next])) {
            Some((next, State::New)) => {
                states[next] = State::Open;
                stack.push((next, successors(next)?));
            }
            Some((next, State::Open)) => return Err(BuildError::Cycle(next as u32)),
            Some((_, State::Done)) => {}
            None => {
                states[*block] = State::Done;
                order.push(*block);
                stack.pop();
            }
        }
    }
    order.reverse();
    Ok(order)
}

/// Where each statement goes, and where each block ends. Unreachable statements go last.
fn positions(statements: &[Statement], homes: &[u32], blocks: usize) -> (Vec<Id>, Vec<usize>) {
    let buckets = statements.iter().zip(homes).map(|(statement, &home)| {
        let is_phi = matches!(statement.kind, Kind::Phi(_));
        2 * (home as usize).min(blocks) + usize::from(!is_phi)
    });
    let mut next = vec![0; 2 * blocks + 3];
    buckets.clone().for_each(|bucket| next[bucket + 1] += 1);
    for bucket in 1..next.len() {
        next[bucket] += next[bucket - 1];
    }
    let ends = (0..blocks).map(|block| next[2 * block + 2]).collect();
    let map = buckets.map(|bucket| {
        next[bucket] += 1;
        Id::of_node(next[bucket] - 1)
    });
    (map.collect(), ends)
}

fn reachable_incoming(incoming: &[(u32, Id)], rank: &[u32]) -> Box<[(u32, Id)]> {
    let ranked = incoming.iter().map(|&(from, id)| (rank[from as usize], id));
    let mut reachable: Box<[_]> = ranked.filter(|&(from, _)| from != UNREACHABLE).collect();
    reachable.sort_unstable();
    reachable
}

/// Moves each statement to its position, in place, since functions can be huge.
fn permute(statements: &mut [Statement], mut positions: Vec<Id>) {
    for index in 0..statements.len() {
        while positions[index].index() != index {
            let target = positions[index].index();
            statements.swap(index, target);
            positions.swap(index, target);
        }
    }
}
