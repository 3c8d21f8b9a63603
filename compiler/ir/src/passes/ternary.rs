//! Ternary recognition.
//!
//! Expects a control flow graph and gives a smaller one. A branch whose two arms jump to the same
//! block becomes selects, and a block with one predecessor joins it, which removes empty and
//! forwarding blocks. Returns are jumps by now, so they count too. Keeps every value.

use crate::cfg::{Block, Cfg, Exit};
use crate::graph::Graph;
use crate::op::{Id, Op};

/// A block of the result, under the index that its first part had.
struct Labelled {
    label: u32,
    block: Block,
}

pub(crate) fn run(cfg: &mut Cfg) {
    if cfg.blocks.len() == 1 {
        return;
    }
    let predecessors = cfg.predecessors();
    let chain_ends = cfg.chain_ends(&predecessors);
    let mut edges_into: Vec<_> = predecessors.iter().map(Vec::len).collect();
    let mut graph = cfg.graph.blank();
    let mut map = cfg.graph.input_map();
    let mut stack: Vec<Labelled> = Vec::new();

    for (index, block) in cfg.blocks.iter().enumerate() {
        let label = index as u32;
        let joined = stack.pop_if(|top| {
            matches!(top.block.exit, Exit::Jump { target, .. } if target == label)
                && edges_into[index] == 1
        });
        let mut top = match joined {
            Some(top) => {
                for (phi, &value) in cfg.phis(index).zip(top.block.exit.operands()) {
                    graph.stand_in(value, &cfg.graph.nodes[phi]);
                    map[phi] = value;
                }
                top
            }
            None => {
                let start = graph.nodes.len() as u32;
                for phi in cfg.phis(index) {
                    map[phi] = graph.push_node(cfg.graph.nodes[phi]);
                }
                let (phis, exit) = (block.phis, Exit::Return);
                let block = Block { start, phis, exit };
                Labelled { label, block }
            }
        };
        for index in cfg.body(index) {
            let mut node = cfg.graph.nodes[index];
            node.op = node.op.map(|id| id.through(&map));
            map[index] = graph.push_node(node);
        }
        top.block.exit = block.exit.clone();
        for operand in top.block.exit.operands_mut() {
            *operand = operand.through(&map);
        }
        stack.push(top);
        while let Some(target) = collapse_diamond(&mut stack, &mut graph, &chain_ends) {
            edges_into[target] -= 1;
        }
    }
    graph.outputs = cfg
        .graph
        .outputs
        .iter()
        .map(|id| id.through(&map))
        .collect();
    cfg.blocks = renumber(stack, cfg.blocks.len());
    cfg.graph = graph;
}

/// Makes one block of the last three, if they are a diamond's head and arms. Gives its target.
fn collapse_diamond(
    stack: &mut Vec<Labelled>,
    graph: &mut Graph,
    chain_ends: &[bool],
) -> Option<usize> {
    let [.., head, first, second] = stack.as_mut_slice() else {
        return None;
    };
    let Exit::Branch {
        guard,
        targets,
        origin,
    } = head.block.exit
    else {
        return None;
    };
    let arm = |label: u32| {
        let arm = [&*first, &*second]
            .into_iter()
            .find(|arm| arm.label == label)?;
        match &arm.block.exit {
            Exit::Jump { target, arguments } => Some((*target, arguments)),
            _ => None,
        }
    };
    let ((target, then), (other_target, otherwise)) = (arm(targets[0])?, arm(targets[1])?);
    if target != other_target || chain_ends[target as usize] {
        return None;
    }
    let select = |(&then, &otherwise): (&Id, &Id)| match then == otherwise {
        true => then,
        false => graph.push(Op::select(then, otherwise, guard), origin),
    };
    let arguments = then.iter().zip(otherwise).map(select).collect();
    head.block.exit = Exit::Jump { target, arguments };
    stack.truncate(stack.len() - 2);
    Some(target as usize)
}

fn renumber(stack: Vec<Labelled>, labels: usize) -> Vec<Block> {
    let mut positions = vec![0; labels];
    for (position, entry) in stack.iter().enumerate() {
        positions[entry.label as usize] = position as u32;
    }
    let relabel = |Labelled { mut block, .. }| {
        for target in block.exit.targets_mut() {
            *target = positions[*target as usize];
        }
        block
    };
    stack.into_iter().map(relabel).collect()
}
