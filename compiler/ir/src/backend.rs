//! From a legal graph to instructions: tries schedules and recomputations, and keeps the best.

use crate::graph::Graph;
use crate::passes::allocate::{self, Code, Overflow, interpreter_size};
use crate::passes::recompute::{self, IdleInputs};
use crate::passes::{orient, schedule};
use crate::{Limit, Options};

/// One way to run the graph.
pub(crate) struct Attempt {
    /// Which of the schedules it started from.
    pub schedule: usize,
    /// The operations in order, with any that are recomputed.
    pub order: Vec<u32>,
    pub code: Code,
}

impl Attempt {
    /// Each doubling of the interpreter counts as a quarter more instructions.
    fn cost(&self) -> (u64, usize) {
        let doublings = interpreter_size(self.code.registers).ilog2();
        let weight = 5u64.pow(doublings) << (2 * (17 - doublings));
        (
            weight * self.code.instructions.len() as u64,
            self.code.registers,
        )
    }
}

pub(crate) struct Backend<'g> {
    graph: &'g Graph,
    schedules: Vec<Vec<u32>>,
    poll: &'g dyn Fn(),
}

impl<'g> Backend<'g> {
    pub fn new(graph: &'g Graph, options: &Options, poll: &'g dyn Fn()) -> Self {
        let schedules = match options.optimize {
            true => schedule::candidates(graph),
            false => vec![Vec::from_iter(
                graph.inputs() as u32..graph.nodes.len() as u32,
            )],
        };
        Self {
            graph,
            schedules,
            poll,
        }
    }

    /// The best attempt within `max_registers`, or else the one with the fewest registers.
    pub fn run(&self, options: &Options) -> Result<Attempt, Overflow> {
        let limit = options.max_registers.unwrap_or(Limit::Registers.value());
        let mut best: Result<Attempt, Overflow> = self.attempt(0, self.schedules[0].clone(), limit);
        for (index, schedule) in self.schedules.iter().enumerate().skip(1) {
            let rank = |attempt: &Attempt| (attempt.code.registers.max(limit), attempt.cost());
            best = match (best, self.attempt(index, schedule.clone(), limit)) {
                (Ok(old), Ok(new)) => Ok(std::cmp::min_by_key(old, new, rank)),
                (old, new) => old.or(new),
            };
        }
        let best = best?;
        if best.code.registers > limit {
            return Ok(self.squeeze(best, limit));
        }
        Ok(best)
    }

    /// Fits the program in `limit` registers, or in as few more as a bisection finds.
    fn squeeze(&self, mut fewest: Attempt, limit: usize) -> Attempt {
        let most_added = 1000 + 16 * self.graph.nodes.len();
        if let Some(fitted) = self.fit(limit, most_added) {
            return fitted;
        }
        let mut too_few = limit;
        while too_few + 1 < fewest.code.registers {
            let middle = too_few.midpoint(fewest.code.registers);
            match self.fit(middle, most_added) {
                Some(fitted) => fewest = fitted,
                None => too_few = middle,
            }
        }
        fewest
    }

    fn fit(&self, limit: usize, most_added: usize) -> Option<Attempt> {
        if limit < self.graph.inputs().max(self.graph.outputs.len()) {
            return None;
        }
        let fit_one = |(index, idle_inputs): (usize, IdleInputs)| {
            // Constant loads or a cycle of moves can take one register more than the values do.
            [limit, limit.saturating_sub(1)]
                .into_iter()
                .map_while(|registers| {
                    (self.poll)();
                    let schedule = &self.schedules[index];
                    let order =
                        recompute::run(self.graph, schedule, registers, idle_inputs, most_added)?;
                    self.attempt(index, order, limit).ok()
                })
                .find(|attempt| attempt.code.registers <= limit)
        };
        (0..self.schedules.len())
            .flat_map(|index| [(index, IdleInputs::Keep), (index, IdleInputs::Drop)])
            .filter_map(fit_one)
            .min_by_key(Attempt::cost)
    }

    fn attempt(&self, schedule: usize, order: Vec<u32>, limit: usize) -> Result<Attempt, Overflow> {
        (self.poll)();
        let code = allocate::run(&self.oriented(&order), limit)?;
        Ok(Attempt {
            schedule,
            order,
            code,
        })
    }

    pub fn scheduled(&self, attempt: &Attempt) -> Graph {
        self.ordered(&self.schedules[attempt.schedule])
    }

    pub fn ordered(&self, order: &[u32]) -> Graph {
        let ordered = self
            .graph
            .reordered(order.iter().map(|&node| node as usize));
        // A value can be forgotten before its first use.
        match order.len() > self.schedules[0].len() {
            true => crate::passes::dce::run(&ordered),
            false => ordered,
        }
    }

    pub fn oriented(&self, order: &[u32]) -> Graph {
        orient::run(&self.ordered(order))
    }
}
