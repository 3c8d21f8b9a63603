//! Scheduling for register pressure.
//!
//! Expects a graph with no dead nodes, and offers a few orders of it, of which the allocator's
//! results pick one. Each follows a base order with two corrections: an operation that frees a
//! register runs as soon as it can, and one that overwrites a value lets its other readers go
//! first, which saves a copy. Order changes no value.

mod base;

pub(crate) use self::base::{append_cones, base_orders, register_needs};
use crate::graph::Graph;
use crate::op::Id;

/// The most operations that are pulled forward to save one copy.
const MOST_HOISTED: usize = 32;

/// The orders worth trying.
pub(crate) fn candidates(graph: &Graph, bases: &[Vec<u32>]) -> Vec<Vec<u32>> {
    let links = Links::new(graph);
    let mut orders = Vec::new();
    for base in bases {
        let order = Scheduler::new(graph, &links).follow(base);
        if !orders.contains(&order) {
            orders.push(order);
        }
    }
    orders
}

/// The graph's edges, seen from the values.
struct Links {
    /// The readers of node `n` are `readers[starts[n]..starts[n + 1]]`.
    starts: Vec<u32>,
    readers: Vec<u32>,
    /// For each node, the value whose register it wants: its fallback, or the input that lies
    /// where its result has to end.
    overwrites: Vec<Option<u32>>,
}

impl Links {
    fn new(graph: &Graph) -> Self {
        let mut starts = vec![0; graph.nodes.len() + 2];
        for (_, node) in graph.operations() {
            node.op.for_each_read(|read| starts[read + 2] += 1);
        }
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }
        let mut readers = vec![0; starts[starts.len() - 1] as usize];
        for (index, node) in graph.operations() {
            node.op.for_each_read(|read| {
                readers[starts[read + 1] as usize] = index as u32;
                starts[read + 1] += 1;
            });
        }
        let fallback = |index: usize| graph.nodes[index].op.fallback().and_then(Id::node);
        let mut overwrites: Vec<_> = (0..graph.nodes.len())
            .map(|n| Some(fallback(n)? as u32))
            .collect();
        let mut claimed = vec![false; graph.nodes.len()];
        for (input, output) in graph.outputs.iter().enumerate().take(graph.inputs()) {
            let chain = std::iter::successors(output.node(), |&node| fallback(node));
            let unclaimed = chain.take_while(|&node| !std::mem::replace(&mut claimed[node], true));
            if let Some(first) = unclaimed.last() {
                overwrites[first].get_or_insert(input as u32);
            }
        }
        Self {
            starts,
            readers,
            overwrites,
        }
    }

    fn readers(&self, node: usize) -> impl ExactSizeIterator<Item = usize> {
        let span = self.starts[node] as usize..self.starts[node + 1] as usize;
        self.readers[span].iter().map(|&reader| reader as usize)
    }
}

struct Scheduler<'g> {
    graph: &'g Graph,
    links: &'g Links,
    is_done: Vec<bool>,
    /// For each node, how many of its operands have yet to run.
    missing: Vec<u8>,
    /// For each node, how many of its readers have yet to run.
    unread: Vec<u32>,
    is_output: Vec<bool>,
    woken: Vec<usize>,
    order: Vec<u32>,
}

impl<'g> Scheduler<'g> {
    fn new(graph: &'g Graph, links: &'g Links) -> Self {
        let count = graph.nodes.len();
        let mut missing = vec![0; count];
        for (index, _) in graph.operations() {
            links.readers(index).for_each(|reader| missing[reader] += 1);
        }
        let mut is_output = vec![false; count];
        for output in graph.outputs.iter().filter_map(|id| id.node()) {
            is_output[output] = true;
        }
        Self {
            graph,
            links,
            is_done: (0..count).map(|node| node < graph.inputs()).collect(),
            missing,
            unread: (0..count)
                .map(|node| links.readers(node).len() as u32)
                .collect(),
            is_output,
            woken: Vec::new(),
            order: Vec::with_capacity(count),
        }
    }

    fn follow(mut self, base: &[u32]) -> Vec<u32> {
        for node in base.iter().map(|&node| node as usize) {
            if !self.is_done[node]
                && let Some(value) = self.contested(node)
            {
                for reader in self.rivals(node, value).unwrap_or_default() {
                    self.run(reader);
                }
            }
            self.run(node);
        }
        self.order
    }

    /// The value that `node` would overwrite while others still have to read it.
    fn contested(&self, node: usize) -> Option<usize> {
        let value = self.links.overwrites[node]? as usize;
        let own = u32::from(self.graph.nodes[node].op.reads().contains(&value));
        (self.unread[value] > own).then_some(value)
    }

    /// The other readers of `value` with all that they wait for, in order, unless that is too much
    /// or includes `node`.
    fn rivals(&self, node: usize, value: usize) -> Option<Vec<usize>> {
        if self.unread[value] as usize > MOST_HOISTED {
            return None;
        }
        let readers = self.links.readers(value);
        let mut rivals: Vec<_> = readers.filter(|&r| r != node && !self.is_done[r]).collect();
        let mut next = 0;
        while let Some(&rival) = rivals.get(next) {
            next += 1;
            for read in self.graph.nodes[rival].op.reads() {
                if read == node || rivals.len() > MOST_HOISTED {
                    return None;
                }
                if !self.is_done[read] && !rivals.contains(&read) {
                    rivals.push(read);
                }
            }
        }
        // Two operations that overwrite the same value need one copy in either order.
        if rivals
            .iter()
            .any(|&rival| self.links.overwrites[rival] == Some(value as u32))
        {
            return None;
        }
        rivals.sort_unstable();
        Some(rivals)
    }

    /// Runs `node`, and then everything that has come to free a register.
    fn run(&mut self, node: usize) {
        if !self.is_done[node] {
            self.emit(node);
        }
        while let Some(node) = self.woken.pop() {
            let frees = |read: usize| self.unread[read] == 1 && !self.is_output[read];
            if !self.is_done[node]
                && self.missing[node] == 0
                && self.graph.nodes[node].op.reads().into_iter().any(frees)
                && self.contested(node).is_none()
            {
                self.emit(node);
            }
        }
    }

    fn emit(&mut self, node: usize) {
        self.is_done[node] = true;
        self.order.push(node as u32);
        self.graph.nodes[node].op.for_each_read(|read| {
            self.unread[read] -= 1;
            if self.unread[read] == 1 {
                let last = self
                    .links
                    .readers(read)
                    .find(|&reader| !self.is_done[reader]);
                self.woken.extend(last);
            }
        });
        for reader in self.links.readers(node) {
            self.missing[reader] -= 1;
            if self.missing[reader] == 0 {
                self.woken.push(reader);
            }
        }
    }
}
