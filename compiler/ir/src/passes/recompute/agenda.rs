//! The operations that have yet to run, and when each value is needed next.

use std::collections::BinaryHeap;

use crate::graph::Graph;

/// An index into the stack of pending operations, so a larger one is sooner.
pub(super) type Time = u32;

#[derive(Clone, Copy)]
struct Use {
    time: Time,
    last_time: Time,
    later: Option<u32>,
}

pub(super) struct Agenda<'g> {
    graph: &'g Graph,
    pending: Vec<u32>,
    uses: Vec<Use>,
    next_use: Vec<Option<u32>>,
    /// For each value, the times at which a forgotten one will be made from it, in ascending order.
    holds: Vec<Vec<Time>>,
    expiries: BinaryHeap<(Time, usize)>,
    /// The time of the latest operation of the original order that has begun.
    reached: Time,
}

impl<'g> Agenda<'g> {
    pub fn new(graph: &'g Graph, order: &[u32]) -> Self {
        let mut agenda = Self {
            graph,
            pending: Vec::with_capacity(order.len()),
            uses: Vec::with_capacity(2 * order.len()),
            next_use: vec![None; graph.nodes.len()],
            holds: vec![Vec::new(); graph.nodes.len()],
            expiries: BinaryHeap::new(),
            reached: Time::MAX,
        };
        agenda.queue(order);
        agenda
    }

    pub fn len(&self) -> usize {
        self.pending.len()
    }

    /// The next operation. The holds for it end, since it now queues what it is missing.
    pub fn begin(&mut self) -> Option<usize> {
        let node = *self.pending.last()?;
        self.reached = self.reached.min(self.pending.len() as Time - 1);
        while let Some(&(time, value)) = self.expiries.peek()
            && time as usize + 1 >= self.pending.len()
        {
            self.expiries.pop();
            self.holds[value].pop();
        }
        Some(node as usize)
    }

    /// Puts `nodes` ahead of everything that is pending.
    pub fn queue(&mut self, nodes: &[u32]) {
        for &node in nodes.iter().rev() {
            let time = self.pending.len() as Time;
            self.pending.push(node);
            self.graph.nodes[node as usize].op.for_each_read(|read| {
                let last_time = self.upcoming(read).map_or(time, |later| later.last_time);
                let later = self.next_use[read].replace(self.uses.len() as u32);
                self.uses.push(Use {
                    time,
                    last_time,
                    later,
                });
            });
        }
    }

    /// Strikes off the next operation, which is `node`.
    pub fn pop(&mut self, node: usize) {
        self.pending.pop();
        self.graph.nodes[node].op.for_each_read(|read| {
            self.next_use[read] = self.upcoming(read).and_then(|current| current.later);
        });
    }

    /// Whether the operation at `time` is part of the recomputation that is under way.
    pub fn is_under_way(&self, time: Time) -> bool {
        time >= self.reached
    }

    pub fn hold(&mut self, value: usize, time: Time) {
        if let Err(place) = self.holds[value].binary_search(&time) {
            self.holds[value].insert(place, time);
            self.expiries.push((time, value));
        }
    }

    /// When `value` is next read or made use of for recomputing.
    pub fn next_need(&self, value: usize) -> Option<Time> {
        let read = self.upcoming(value).map(|next| next.time);
        read.max(self.holds[value].last().copied())
    }

    pub fn is_needed(&self, value: usize) -> bool {
        self.next_use[value].is_some() || !self.holds[value].is_empty()
    }

    /// Whether `value` is still needed at `time`.
    pub fn lasts_until(&self, value: usize, time: Time) -> bool {
        self.upcoming(value)
            .is_some_and(|next| next.last_time <= time)
            || self.holds[value].first().is_some_and(|&last| last <= time)
    }

    fn upcoming(&self, value: usize) -> Option<Use> {
        self.next_use[value].map(|index| self.uses[index as usize])
    }
}
