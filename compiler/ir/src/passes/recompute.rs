//! Recomputation, to fit a number of registers.
//!
//! Expects an order of the graph and gives one in which operations may come again. The machine has
//! no memory to spill to, so when registers run out, the value that is cheapest to make again and
//! furthest from its next use is forgotten. The inputs that it came from stay. Changes no value.

use super::schedule::{append_cone, register_needs};
use crate::Limit;
use crate::graph::Graph;
use crate::op::Op;

/// The most operations that are counted when a value is priced.
const LARGEST_PRICE: u32 = 1024;

/// A set of inputs, by their index modulo 64. Sharing a bit only makes the pass more careful.
type Inputs = u64;

/// An index into the stack of operations that have yet to run, so a larger one is sooner.
type Time = u32;

#[derive(Clone, Copy)]
struct Use {
    time: Time,
    last_time: Time,
    later: Option<u32>,
}

/// Whether an input that nothing reads any more keeps its register for recomputing from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum IdleInputs {
    Keep,
    Drop,
}

struct Planner<'g> {
    graph: &'g Graph,
    needs: Vec<(u32, u32)>,
    sources: Vec<Inputs>,
    idle_inputs: IdleInputs,
    pending: Vec<u32>,
    uses: Vec<Use>,
    next_use: Vec<Option<u32>>,
    resident: Vec<usize>,
    is_resident: Vec<bool>,
    is_output: Vec<bool>,
    /// For each bit of [`Inputs`], the last time at which a forgotten value may need it.
    held_until: [Time; 64],
    dropped: Inputs,
    visited: Vec<u32>,
    visit: u32,
    stack: Vec<usize>,
    work: usize,
}

/// An order that needs at most `registers`, if one is found within `most_added` more operations.
pub(crate) fn run(
    graph: &Graph,
    order: &[u32],
    registers: usize,
    idle_inputs: IdleInputs,
    most_added: usize,
) -> Option<Vec<u32>> {
    let longest = (order.len() + most_added).min(Limit::Instructions.value());
    let most_work = 1_000_000 + 400 * order.len();
    let mut planner = Planner::new(graph, order, idle_inputs);
    let mut result = Vec::with_capacity(order.len());
    while let Some(&node) = planner.pending.last() {
        if result.len() + planner.pending.len() > longest || planner.work > most_work {
            return None;
        }
        if planner.is_resident[node as usize] {
            planner.retire(node as usize);
        } else if !planner.queue_missing_operands(node as usize) {
            planner.execute(node as usize, registers)?;
            result.push(node);
        }
    }
    Some(result)
}

/// How many registers `op` needs beyond its operands, where `dies` tells which of them end here.
fn extra_registers(op: Op, dies: impl Fn(usize) -> bool) -> usize {
    let none_dies = usize::from(!op.reads().into_iter().any(&dies));
    match op {
        Op::Fmag { fallback, .. } => usize::from(!fallback.node().is_some_and(dies)),
        Op::Min(..) | Op::Max(..) => 1 + none_dies,
        _ => none_dies,
    }
}

impl<'g> Planner<'g> {
    fn new(graph: &'g Graph, order: &[u32], idle_inputs: IdleInputs) -> Self {
        let count = graph.nodes.len();
        let mut sources: Vec<Inputs> = (0..graph.inputs()).map(|i| 1 << (i % 64)).collect();
        for (_, node) in graph.operations() {
            sources.push(
                node.op
                    .reads()
                    .iter()
                    .fold(0, |set, &read| set | sources[read]),
            );
        }
        let mut planner = Self {
            graph,
            needs: register_needs(graph),
            sources,
            idle_inputs,
            pending: Vec::with_capacity(order.len()),
            uses: Vec::new(),
            next_use: vec![None; count],
            resident: Vec::new(),
            is_resident: vec![false; count],
            is_output: vec![false; count],
            held_until: [Time::MAX; 64],
            dropped: 0,
            visited: vec![0; count],
            visit: 0,
            stack: Vec::new(),
            work: 0,
        };
        planner.queue(order);
        for output in graph.outputs.iter().filter_map(|id| id.node()) {
            planner.is_output[output] = true;
        }
        for input in 0..graph.inputs() {
            if planner.next_use[input].is_some() || planner.is_output[input] {
                planner.admit(input);
            }
        }
        planner
    }

    /// Puts `nodes` ahead of everything that is pending.
    fn queue(&mut self, nodes: &[u32]) {
        for &node in nodes.iter().rev() {
            let time = self.pending.len() as Time;
            self.pending.push(node);
            for read in self.graph.nodes[node as usize].op.reads() {
                let last_time = self.upcoming(read).map_or(time, |later| later.last_time);
                let later = self.next_use[read].replace(self.uses.len() as u32);
                self.uses.push(Use {
                    time,
                    last_time,
                    later,
                });
            }
        }
    }

    fn queue_missing_operands(&mut self, node: usize) -> bool {
        let reads = self.graph.nodes[node].op.reads();
        if reads.iter().all(|&read| self.is_resident[read]) {
            return false;
        }
        self.visit += 1;
        let mut recipe = Vec::new();
        let take = |node: usize| {
            !self.is_resident[node]
                && std::mem::replace(&mut self.visited[node], self.visit) != self.visit
        };
        append_cone(self.graph, &self.needs, node, take, &mut recipe);
        recipe.pop();
        self.queue(&recipe);
        true
    }

    fn execute(&mut self, node: usize, registers: usize) -> Option<()> {
        let op = self.graph.nodes[node].op;
        let reads = op.reads();
        self.pop_uses(node);
        // Operands that are given up still fill their registers until the operation has run.
        let mut dying = 0;
        for read in reads {
            dying += usize::from(self.release_if_unused(read));
        }
        loop {
            let extra = extra_registers(op, |read| !self.is_resident[read]);
            if self.resident.len() + dying + extra <= registers {
                break;
            }
            let helps = |planner: &Self, value: usize| {
                let dies = |read: usize| read == value || !planner.is_resident[read];
                !reads.contains(&value) || extra_registers(op, dies) < extra
            };
            let victim = self.choose_victim(helps)?;
            dying += usize::from(reads.contains(&victim));
            self.forget(victim);
        }
        self.admit(node);
        self.release_if_unused(node);
        Some(())
    }

    /// Skips an operation that an earlier recomputation has already done.
    fn retire(&mut self, node: usize) {
        self.pop_uses(node);
        for read in self.graph.nodes[node].op.reads() {
            self.release_if_unused(read);
        }
    }

    fn pop_uses(&mut self, node: usize) {
        self.pending.pop();
        for read in self.graph.nodes[node].op.reads() {
            self.next_use[read] = self.upcoming(read).and_then(|current| current.later);
        }
    }

    fn choose_victim(&mut self, helps: impl Fn(&Self, usize) -> bool) -> Option<usize> {
        let now = self.pending.len() as Time;
        let (mut best, mut best_merit, mut idle_input) = (None, 0.0, None);
        self.work += self.resident.len();
        for position in 0..self.resident.len() {
            let value = self.resident[position];
            if self.is_output[value] || !helps(self, value) {
                continue;
            }
            if value < self.graph.inputs() {
                let is_idle = self.next_use[value].is_none() && self.held_until[value % 64] >= now;
                idle_input = idle_input.or(is_idle.then_some(value));
            } else if let Some(next) = self.upcoming(value)
                && self.sources[value] & self.dropped == 0
            {
                let distance = (now - next.time) as f32;
                let ceiling = ((distance / best_merit) as u32).saturating_add(1);
                let merit = distance / self.price(value, next.time, ceiling) as f32;
                if merit > best_merit {
                    (best, best_merit) = (Some(value), merit);
                }
            }
        }
        match self.idle_inputs {
            IdleInputs::Keep => best.or(idle_input),
            IdleInputs::Drop => idle_input.or(best),
        }
    }

    /// How many operations it would take to have `value` again at `time`, up to `ceiling`.
    fn price(&mut self, value: usize, time: Time, ceiling: u32) -> u32 {
        self.visit += 1;
        self.stack.clear();
        self.stack.push(value);
        let mut price = 0;
        while let Some(node) = self.stack.pop() {
            price += 1;
            if price >= ceiling.min(LARGEST_PRICE) {
                break;
            }
            for read in self.graph.nodes[node].op.reads() {
                let lasts = self
                    .upcoming(read)
                    .is_some_and(|next| next.last_time <= time);
                let is_there = read < self.graph.inputs() || self.is_resident[read] && lasts;
                if !is_there && std::mem::replace(&mut self.visited[read], self.visit) != self.visit
                {
                    self.stack.push(read);
                }
            }
        }
        self.work += price as usize;
        // What is past counting is most likely the whole history of the program.
        if price == LARGEST_PRICE {
            price + value as u32
        } else {
            price
        }
    }

    fn forget(&mut self, value: usize) {
        match self.upcoming(value) {
            Some(next) => {
                let mut sources = self.sources[value];
                while sources != 0 {
                    let held = &mut self.held_until[sources.trailing_zeros() as usize];
                    *held = next.last_time.min(*held);
                    sources &= sources - 1;
                }
            }
            None => self.dropped |= self.sources[value],
        }
        self.release(value);
    }

    fn release_if_unused(&mut self, value: usize) -> bool {
        let is_unused = self.is_resident[value]
            && value >= self.graph.inputs()
            && self.next_use[value].is_none()
            && !self.is_output[value];
        if is_unused {
            self.release(value);
        }
        is_unused
    }

    fn release(&mut self, value: usize) {
        self.is_resident[value] = false;
        if let Some(position) = self.resident.iter().rposition(|&other| other == value) {
            self.work += (self.resident.len() - position) / 16;
            self.resident.remove(position);
        }
    }

    fn admit(&mut self, value: usize) {
        self.is_resident[value] = true;
        self.resident.push(value);
    }

    fn upcoming(&self, value: usize) -> Option<Use> {
        self.next_use[value].map(|index| self.uses[index as usize])
    }
}
