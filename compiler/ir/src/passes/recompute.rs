//! Recomputation, to fit a number of registers.
//!
//! Expects an order of the graph and gives one in which operations may come again. The machine has
//! no memory to spill to, so when registers run out, the value that is cheapest to make again and
//! furthest from its next use is forgotten. The values to make it from are held until then, and
//! may be forgotten in turn. Changes no value.

mod agenda;

use self::agenda::{Agenda, Time};
use super::schedule::{append_cones, register_needs};
use crate::Limit;
use crate::graph::Graph;
use crate::op::Op;

/// The most operations that are counted when a value is priced.
const LARGEST_PRICE: u32 = 1024;

/// How many of the oldest values compete to be forgotten, so that large limits stay quick.
const MOST_CANDIDATES: usize = 128;

/// The steps of search that each operation of the original order earns.
const WORK_PER_OPERATION: usize = 1000;

/// The most steps that can be saved up. Too few registers make the work explode in one place, and
/// this ends the attempt there.
const MOST_WORK_AT_ONCE: usize = 1_000_000;

/// The same two for a search that nobody asked for.
const IMPATIENT_WORK: (usize, usize) = (64, 60_000);

/// When to give up.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    pub most_added: usize,
    pub is_patient: bool,
}

/// Whether an input that nothing needs for now keeps its register, for recomputing from later.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum IdleInputs {
    Keep,
    Drop,
}

struct Planner<'g> {
    graph: &'g Graph,
    needs: Vec<(u32, u32)>,
    idle_inputs: IdleInputs,
    agenda: Agenda<'g>,
    /// The values that are in registers, oldest first.
    resident: Vec<usize>,
    is_resident: Vec<bool>,
    is_output: Vec<bool>,
    visited: Vec<u32>,
    visit: u32,
    stack: Vec<usize>,
    /// The resident values at which the latest pricing stopped.
    ingredients: Vec<usize>,
    work: usize,
}

/// An order that needs at most `registers`, if one is found with that effort.
pub(crate) fn run(
    graph: &Graph,
    order: &[u32],
    registers: usize,
    idle_inputs: IdleInputs,
    effort: Effort,
) -> Option<Vec<u32>> {
    let longest = (order.len() + effort.most_added).min(Limit::Instructions.value());
    let (earned, most_at_once) = match effort.is_patient {
        true => (WORK_PER_OPERATION, MOST_WORK_AT_ONCE),
        false => IMPATIENT_WORK,
    };
    let mut deadline = most_at_once;
    let mut left = order.len();
    let mut planner = Planner::new(graph, order, idle_inputs);
    let mut result = Vec::with_capacity(order.len());
    while let Some(node) = planner.agenda.begin() {
        if planner.agenda.len() < left {
            left = planner.agenda.len();
            deadline = (deadline + earned).min(planner.work + most_at_once);
        }
        if result.len() + planner.agenda.len() > longest || planner.work > deadline {
            return None;
        }
        let reads = graph.nodes[node].op.reads();
        if planner.is_resident[node] {
            // An earlier recomputation has done it already.
            planner.agenda.pop(node);
        } else if reads.iter().all(|&read| planner.is_resident[read]) {
            planner.execute(node, registers)?;
            result.push(node as u32);
        } else {
            planner.queue_missing_operands(node)?;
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
        let mut planner = Self {
            graph,
            needs: register_needs(graph),
            idle_inputs,
            agenda: Agenda::new(graph, order),
            resident: Vec::new(),
            is_resident: vec![false; count],
            is_output: vec![false; count],
            visited: vec![0; count],
            visit: 0,
            stack: Vec::new(),
            ingredients: Vec::new(),
            work: 0,
        };
        for output in graph.outputs.iter().filter_map(|id| id.node()) {
            planner.is_output[output] = true;
        }
        for input in 0..graph.inputs() {
            if planner.agenda.is_needed(input) || planner.is_output[input] {
                planner.admit(input);
            }
        }
        planner
    }

    /// Fails if that takes an input that is gone.
    fn queue_missing_operands(&mut self, node: usize) -> Option<()> {
        self.visit += 1;
        let mut recipe = Vec::new();
        let is_resident = |node: usize| self.is_resident[node];
        let marks = (&mut self.visited[..], self.visit);
        append_cones(
            self.graph,
            &self.needs,
            [node],
            is_resident,
            marks,
            &mut recipe,
        );
        recipe.pop();
        let is_possible = recipe
            .iter()
            .all(|&node| node as usize >= self.graph.inputs());
        is_possible.then(|| self.agenda.queue(&recipe))
    }

    fn execute(&mut self, node: usize, registers: usize) -> Option<()> {
        let op = self.graph.nodes[node].op;
        let reads = op.reads();
        self.agenda.pop(node);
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
            self.forget(victim)?;
        }
        self.admit(node);
        self.release_if_unused(node);
        Some(())
    }

    fn choose_victim(&mut self, helps: impl Fn(&Self, usize) -> bool) -> Option<usize> {
        let now = self.agenda.len() as Time;
        let (mut best, mut best_merit, mut idle_input) = (None, 0.0, None);
        for position in 0..self.resident.len() {
            if position >= MOST_CANDIDATES && best.is_some() {
                break;
            }
            self.work += 1;
            let value = self.resident[position];
            if self.is_output[value] || !helps(self, value) {
                continue;
            }
            match (self.agenda.next_need(value), value < self.graph.inputs()) {
                (None, false) => return Some(value),
                (None, true) if self.idle_inputs == IdleInputs::Drop => return Some(value),
                (None, true) => idle_input = Some(value),
                (Some(_), true) => {}
                (Some(time), false) => {
                    // Forgetting what a recomputation waits for can go round in circles.
                    let caution = if self.agenda.is_under_way(time) {
                        1024.0
                    } else {
                        1.0
                    };
                    let distance = (now - time) as f32 / caution;
                    let ceiling = ((distance / best_merit) as u32).saturating_add(1);
                    let merit = match self.price(value, time, ceiling.min(LARGEST_PRICE)) {
                        // What is past counting is most likely the program's whole history.
                        Some(LARGEST_PRICE..) => distance / (LARGEST_PRICE + value as u32) as f32,
                        Some(price) => distance / price as f32,
                        None => 0.0,
                    };
                    if merit > best_merit {
                        (best, best_merit) = (Some(value), merit);
                    }
                }
            }
        }
        best.or(idle_input)
    }

    /// How many operations it would take to have `value` again at `time`, up to about `ceiling`.
    /// `None` if it takes an input that is gone.
    fn price(&mut self, value: usize, time: Time, ceiling: u32) -> Option<u32> {
        self.visit += 1;
        self.ingredients.clear();
        self.stack.clear();
        self.stack.push(value);
        let mut price = 0;
        while let Some(node) = self.stack.pop().filter(|_| price < ceiling) {
            price += 1;
            self.work += 1;
            for read in self.graph.nodes[node].op.reads() {
                let is_input = read < self.graph.inputs();
                if std::mem::replace(&mut self.visited[read], self.visit) == self.visit {
                    continue;
                } else if self.is_resident[read] {
                    self.ingredients.push(read);
                    price += u32::from(!is_input && !self.agenda.lasts_until(read, time));
                } else if is_input {
                    return None;
                } else {
                    self.stack.push(read);
                }
            }
        }
        Some(price)
    }

    fn forget(&mut self, value: usize) -> Option<()> {
        if let Some(time) = self.agenda.next_need(value) {
            self.price(value, time, u32::MAX)?;
            for &ingredient in &self.ingredients {
                self.agenda.hold(ingredient, time);
            }
        }
        self.release(value);
        Some(())
    }

    fn release_if_unused(&mut self, value: usize) -> bool {
        let is_unused =
            value >= self.graph.inputs() && !self.agenda.is_needed(value) && !self.is_output[value];
        if is_unused {
            self.release(value);
        }
        is_unused
    }

    fn release(&mut self, value: usize) {
        self.is_resident[value] = false;
        if let Some(position) = self.resident.iter().rposition(|&other| other == value) {
            self.work += (self.resident.len() - position) / 64;
            self.resident.remove(position);
        }
    }

    fn admit(&mut self, value: usize) {
        self.is_resident[value] = true;
        self.resident.push(value);
    }
}
