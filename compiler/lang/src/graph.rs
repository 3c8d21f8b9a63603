//! A depth-first walk that uses no recursion, for calls, constants and imports.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

/// What a walk found.
pub(crate) struct Walk<N> {
    /// Every node reached, each after the nodes that it leads to, cycles aside.
    pub order: Vec<N>,
    /// Cycles that share no node. Each node leads to the next, and the last to the first.
    /// The list is empty only if the graph has no cycle.
    pub cycles: Vec<Vec<N>>,
    /// Nodes that a path came back to. Every cycle has one.
    pub revisited: FxHashSet<N>,
}

pub(crate) fn walk<N, I>(
    roots: impl IntoIterator<Item = N>,
    mut successors: impl FnMut(N) -> I,
) -> Walk<N>
where
    N: Copy + Eq + Hash,
    I: Iterator<Item = N>,
{
    let (mut order, mut cycles) = (Vec::new(), Vec::new());
    let mut revisited = FxHashSet::default();
    // Each node's depth while it is on the path, and `None` after.
    let mut depths: FxHashMap<N, Option<usize>> = FxHashMap::default();
    let mut path: Vec<(N, I)> = Vec::new();
    // The first and last depth of what is still on the path of each listed cycle.
    let mut listed: Vec<(usize, usize)> = Vec::new();
    let mut roots = roots.into_iter();
    loop {
        let next = match path.last_mut() {
            Some((_, rest)) => rest.next(),
            None => roots.next(),
        };
        let Some(node) = next else {
            let Some((done, _)) = path.pop() else {
                return Walk {
                    order,
                    cycles,
                    revisited,
                };
            };
            depths.insert(done, None);
            order.push(done);
            if let Some((first, last)) = listed.pop_if(|&mut (_, last)| last == path.len())
                && first < last
            {
                listed.push((first, last - 1));
            }
            continue;
        };
        match depths.entry(node) {
            Entry::Vacant(entry) => {
                entry.insert(Some(path.len()));
                path.push((node, successors(node)));
            }
            Entry::Occupied(entry) => {
                revisited.extend(entry.get().map(|_| node));
                let is_new = |start: &usize| listed.last().is_none_or(|(_, last)| last < start);
                if let Some(start) = entry.get().filter(is_new) {
                    cycles.push(path[start..].iter().map(|&(node, _)| node).collect());
                    listed.push((start, path.len() - 1));
                }
            }
        }
    }
}

/// Makes room for queries that nest once for each level of imports.
pub(crate) fn with_stack<T>(query: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(512 << 10, 8 << 20, query)
}
