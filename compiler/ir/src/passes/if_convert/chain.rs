//! Chains of exits, such as the rounds of a loop with `break` and `return`.
//!
//! Nested selects start from the last round, so they keep the values of all rounds until then.
//! Along a chain, each step that control reaches overwrites one result instead.

use rustc_hash::FxHashMap;

use super::Converter;
use crate::analysis::dominators::Dominators;
use crate::op::{Id, Op};
use crate::passes::fold;

/// The most blocks that are left to nested selects inside a chain.
pub(super) const MOST_NESTED: usize = 8;

/// What the chains of a function have in common. Those that end in different merges, one for
/// `break` and one for `return`, run through the same blocks and share their guards.
pub(super) struct Chains {
    pub is_end: Vec<bool>,
    /// For each block, how many chains run through it.
    counts: Vec<u32>,
    /// For each block, its nearest dominator that no chain runs through.
    roots: Vec<u32>,
    /// By a root and a block, whether that block runs if the root does.
    reached: FxHashMap<(u32, u32), Id>,
}

impl Chains {
    pub fn new(is_end: Vec<bool>, regions: &[Vec<u32>], dominators: &Dominators) -> Self {
        let mut counts = vec![0; regions.len()];
        for (region, _) in regions.iter().zip(&is_end).filter(|it| *it.1) {
            region.iter().for_each(|&block| counts[block as usize] += 1);
        }
        let mut roots = Vec::with_capacity(counts.len());
        for (block, &count) in (0..).zip(&counts) {
            roots.push(match count {
                0 => block,
                _ => roots[dominators.parent(block) as usize],
            });
        }
        Self {
            is_end,
            counts,
            roots,
            reached: FxHashMap::default(),
        }
    }

    /// The block to which the guards on the way to `merge` are relative, if that way is a chain.
    pub fn root(&self, merge: usize, top: u32, region: &[u32]) -> Option<u32> {
        let is_end = self.is_end[merge];
        let is_shared = |&block: &u32| self.counts[block as usize] > u32::from(is_end);
        match (is_end || region.len() > MOST_NESTED) && region.iter().any(is_shared) {
            true => Some(self.roots[top as usize]),
            false => is_end.then_some(top),
        }
    }
}

/// The way from a merge's immediate dominator to the merge.
pub(super) struct Chain<'r> {
    links: Vec<Link>,
    /// The families of blocks that are left to nested selects, deepest first.
    pub beside: Vec<&'r [u32]>,
}

impl<'r> Chain<'r> {
    pub fn none(families: &[&'r [u32]]) -> Self {
        Self {
            links: Vec::new(),
            beside: families.to_vec(),
        }
    }
}

/// A step down a chain.
struct Link {
    fork: u32,
    /// The children of `fork` that leave here. Without any, `fork` itself jumps to the merge.
    leaving: Vec<u32>,
    /// Whether control gets to `fork`.
    reached: Id,
    /// Whether it can do so only through the link before.
    follows: bool,
}

impl Converter<'_> {
    /// Splits the families into the chain that runs down from `top`, and those beside it.
    pub(super) fn follow_chain<'r>(
        &mut self,
        root: u32,
        top: u32,
        families: &[&'r [u32]],
    ) -> Chain<'r> {
        // By their parent: the children, and the number of blocks below it.
        let mut below = FxHashMap::<u32, (&[u32], usize)>::default();
        let size = |below: &FxHashMap<u32, (&[u32], usize)>, block: u32| {
            1 + below.get(&block).map_or(0, |family| family.1)
        };
        for &children in families {
            let total = children.iter().map(|&child| size(&below, child)).sum();
            below.insert(self.dominators.parent(children[0]), (children, total));
        }
        let (mut links, mut forks) = (Vec::new(), vec![(top, false)]);
        while let Some((fork, mut follows)) = forks.pop() {
            let mut leaving = below.remove(&fork).map_or(Vec::new(), |it| it.0.to_vec());
            if let [first, last] = leaving[..]
                && self.is_arm(fork, last)
                && size(&below, first) > size(&below, last)
            {
                leaving.swap(0, 1);
            }
            let is_long = |&child: &u32| size(&below, child) > MOST_NESTED;
            let next = leaving.iter().position(is_long);
            let going_on = leaving.split_off(next.unwrap_or(leaving.len().saturating_sub(1)));
            if !leaving.is_empty() || going_on.is_empty() {
                links.push(Link {
                    fork,
                    leaving,
                    reached: self.reached(root, fork),
                    follows,
                });
                follows = true;
            }
            let children = going_on.into_iter().enumerate().rev();
            forks.extend(children.map(|(position, child)| (child, follows && position == 0)));
        }
        let is_beside =
            |children: &&[u32]| below.contains_key(&self.dominators.parent(children[0]));
        Chain {
            links,
            beside: families.iter().copied().filter(is_beside).collect(),
        }
    }

    /// Whether `block` runs, given that `root` does.
    fn reached(&mut self, root: u32, mut block: u32) -> Id {
        let mut path = Vec::new();
        let mut reached = loop {
            match self.chains.reached.get(&(root, block)) {
                Some(&known) => break known,
                None if block == root => break Id::ONE,
                None => path.push(block),
            }
            block = self.dominators.parent(block);
        };
        for block in path.into_iter().rev() {
            let both = Op::select(self.where_runs(block, Id::ONE, Id::ZERO), Id::ZERO, reached);
            let origin = self.origins[self.dominators.parent(block) as usize];
            reached = fold::push(&mut self.graph, both, origin);
            self.chains.reached.insert((root, block), reached);
        }
        reached
    }

    /// Lets each link that control reaches overwrite the result, so that only one value is kept.
    pub(super) fn along(&mut self, chain: &Chain, otherwise: Option<Id>) -> Option<Id> {
        let (mut result, mut latest) = (None, None);
        for link in &chain.links {
            let (value, chooser) = match link.leaving[..] {
                [] => (
                    self.values[link.fork as usize],
                    self.dominators.parent(link.fork),
                ),
                _ => (self.choose(link.fork, &link.leaving, otherwise), link.fork),
            };
            if latest.replace(value) != Some(value) || !link.follows {
                let select = Op::select(value, result.or(otherwise).unwrap_or(value), link.reached);
                let origin = self.origins[chooser as usize];
                result = Some(fold::push(&mut self.graph, select, origin));
            }
        }
        result
    }
}
