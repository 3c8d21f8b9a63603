//! If-conversion.
//!
//! Expects any acyclic control flow graph and gives straight-line code. Every block runs, and each
//! phi becomes selects along the dominator tree. Nothing is blended by arithmetic, so an infinity
//! or NaN on a path not taken cannot reach a result. Keeps every value.

mod chain;

use std::ops::Range;

use self::chain::{Chain, Chains, MOST_NESTED};
use super::fold;
use crate::analysis::dominators::Dominators;
use crate::cfg::{Cfg, Exit};
use crate::graph::Graph;
use crate::op::{Id, Op};
use crate::origin::Origin;

/// Whether a block runs, given that its immediate dominator does.
#[derive(Clone, Copy)]
struct Condition {
    guard: Id,
    /// Whether the block runs where the guard holds, or where it does not.
    holds: bool,
}

struct Converter<'c> {
    cfg: &'c Cfg,
    graph: Graph,
    dominators: Dominators,
    /// For each block, those from its predecessors up to, but without, its immediate dominator.
    regions: Vec<Vec<u32>>,
    chains: Chains,
    conditions: Vec<Condition>,
    /// For each block, the origin of the selects that choose among its successors.
    origins: Vec<Origin>,
    /// For each block above the current merge, the value that arrives from below it.
    values: Vec<Id>,
}

pub(crate) fn run(cfg: Cfg) -> Graph {
    if cfg.blocks.len() == 1 {
        return cfg.graph;
    }
    let always = Condition {
        guard: Id::ONE,
        holds: true,
    };
    let predecessors = cfg.predecessors();
    let mut dominators = Dominators::default();
    let regions = Vec::from_iter(predecessors.iter().map(|from| dominators.push(from)));
    let mut converter = Converter {
        cfg: &cfg,
        graph: cfg.graph.blank(),
        chains: Chains::new(cfg.chain_ends(&predecessors), &regions, &dominators),
        dominators,
        regions,
        conditions: vec![always; cfg.blocks.len()],
        origins: vec![Origin::NONE; cfg.blocks.len()],
        values: vec![Id::ZERO; cfg.blocks.len()],
    };
    let mut map = cfg.graph.input_map();
    let mut chain_selects = Vec::new();
    for (index, from) in predecessors.iter().enumerate() {
        let start = converter.graph.nodes.len();
        if converter.resolve_phis(index, from, &mut map) {
            chain_selects.push(start..converter.graph.nodes.len());
        }
        for index in cfg.body(index) {
            let mut node = cfg.graph.nodes[index];
            node.op = node.op.map(|id| id.through(&map));
            map[index] = converter.graph.push_node(node);
        }
        if let Exit::Branch {
            guard,
            targets,
            origin,
        } = cfg.blocks[index].exit
        {
            converter.origins[index] = origin;
            for (target, holds) in targets.into_iter().zip([true, false]) {
                let guard = guard.through(&map);
                converter.conditions[target as usize] = Condition { guard, holds };
            }
        }
    }
    converter.graph.outputs = cfg
        .graph
        .outputs
        .iter()
        .map(|id| id.through(&map))
        .collect();
    move_up(converter.graph, chain_selects)
}

/// Puts each of the `selects` right after its latest operand, where its step of the chain runs.
fn move_up(graph: Graph, selects: Vec<Range<usize>>) -> Graph {
    if selects.is_empty() {
        return graph;
    }
    let mut positions = Vec::from_iter(0..graph.nodes.len());
    for select in selects.into_iter().flatten() {
        let operands = graph.nodes[select].op.reads().into_iter();
        positions[select] = operands.map(|read| positions[read]).max().unwrap_or(0);
    }
    let mut order = Vec::from_iter(graph.inputs()..graph.nodes.len());
    order.sort_by_key(|&node| positions[node]);
    graph.reordered(order)
}

impl Converter<'_> {
    /// Gives the block its condition and its phis their values. Tells whether it did so along a
    /// chain of exits.
    fn resolve_phis(&mut self, block: usize, from: &[u32], map: &mut [Id]) -> bool {
        let mut region = std::mem::take(&mut self.regions[block]);
        let top = self.dominators.parent(block as u32);
        // Deep parents come first, so a block's value is ready before its parent needs it.
        region.sort_unstable_by_key(|&b| (std::cmp::Reverse(self.dominators.parent(b)), b));
        let families: Vec<_> = region
            .chunk_by(|&a, &b| self.dominators.parent(a) == self.dominators.parent(b))
            .collect();
        let nested = Chain::none(&families);
        let root = self.chains.root(block, top, &region);
        let chain = root.map(|root| self.follow_chain(root, top, &families));
        let is_long = region.len() > MOST_NESTED;
        if from.len() > 1 {
            from.iter()
                .for_each(|&arm| self.values[arm as usize] = Id::ONE);
            let chain = chain.as_ref().filter(|_| is_long);
            self.conditions[block].guard =
                self.arriving(top, chain.unwrap_or(&nested), Some(Id::ZERO));
        }
        let of_phis = chain
            .as_ref()
            .filter(|_| is_long || self.chains.is_end[block]);
        for (position, phi) in self.cfg.phis(block).enumerate() {
            for &arm in from {
                let argument = self.cfg.blocks[arm as usize].exit.operands()[position];
                self.values[arm as usize] = argument.through(map);
            }
            map[phi] = self.arriving(top, of_phis.unwrap_or(&nested), None);
            self.graph.stand_in(map[phi], &self.cfg.graph.nodes[phi]);
        }
        chain.is_some()
    }

    /// The value of the predecessor through which control goes from `top` to the merge, or
    /// `otherwise` if it goes elsewhere.
    fn arriving(&mut self, top: u32, chain: &Chain, otherwise: Option<Id>) -> Id {
        self.gather(&chain.beside, otherwise);
        let along = self.along(chain, otherwise);
        along.unwrap_or(self.values[top as usize])
    }

    /// Gives each family's parent the value of the child that leads to the merge, or `otherwise`.
    fn gather(&mut self, families: &[&[u32]], otherwise: Option<Id>) {
        for children in families {
            let parent = self.dominators.parent(children[0]);
            self.values[parent as usize] = self.choose(parent, children, otherwise);
        }
    }

    /// Of siblings that run, only the last can lead to the merge, so later ones take precedence.
    fn choose(&mut self, parent: u32, children: &[u32], mut chosen: Option<Id>) -> Id {
        if children.len() > 1 && children[..2].iter().all(|&b| self.is_arm(parent, b)) {
            // One of a branch's two arms always runs.
            chosen = None;
        }
        for &child in children {
            let value = self.values[child as usize];
            chosen = Some(chosen.map_or(value, |other| self.where_runs(child, value, other)));
        }
        chosen.unwrap_or(Id::ZERO)
    }

    fn is_arm(&self, parent: u32, child: u32) -> bool {
        self.cfg.blocks[parent as usize]
            .exit
            .targets()
            .contains(&child)
    }

    fn where_runs(&mut self, block: u32, value: Id, other: Id) -> Id {
        let Condition { guard, holds } = self.conditions[block as usize];
        let (then, otherwise) = if holds {
            (value, other)
        } else {
            (other, value)
        };
        let origin = self.origins[self.dominators.parent(block) as usize];
        fold::push(&mut self.graph, Op::select(then, otherwise, guard), origin)
    }
}
