//! From a legal graph to instructions: tries schedules and recomputations, and keeps the best.

use crate::graph::Graph;
use crate::passes::allocate::{self, Code, Overflow, interpreter_size};
use crate::passes::recompute::{self, IdleInputs};
use crate::passes::{orient, schedule};
use crate::{Limit, Options};

/// How much longer a program may get, unasked, in order to fit a smaller interpreter.
const SHRINKING_PERCENT: usize = 2;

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
    pub fn run(&mut self, options: &Options) -> Result<Attempt, Overflow> {
        let limit = options.max_registers.unwrap_or(Limit::Registers.value());
        let mut best: Result<Attempt, Overflow> = self.attempt(0, self.schedules[0].clone(), limit);
        for (index, schedule) in self.schedules.iter().enumerate().skip(1) {
            let rank = |attempt: &Attempt| (attempt.code.registers.max(limit), attempt.cost());
            best = match (best, self.attempt(index, schedule.clone(), limit)) {
                (Ok(old), Ok(new)) => Ok(std::cmp::min_by_key(old, new, rank)),
                (old, new) => old.or(new),
            };
        }
        let mut best = best?;
        if best.code.registers > limit {
            best = self.squeeze(best, limit);
        }
        if options.optimize && best.code.registers <= limit {
            best = self.shrink_interpreter(best);
        }
        Ok(best)
    }

    /// Moves to smaller interpreters, which run up to twice as fast, while that is nearly free.
    fn shrink_interpreter(&self, mut best: Attempt) -> Attempt {
        let length = best.code.instructions.len();
        let longest = length + length * SHRINKING_PERCENT / 100;
        // Recomputing often takes the place of a copy, so more operations than that may be added.
        let most_added = 2 + length / 12;
        loop {
            let size = interpreter_size(best.code.registers) / 2;
            let smaller = (size >= interpreter_size(0))
                .then(|| self.fit_schedule(best.schedule, IdleInputs::Keep, size, most_added));
            match smaller.flatten() {
                Some(smaller) if smaller.code.instructions.len() <= longest => best = smaller,
                _ => return best,
            }
        }
    }

    /// Fits the program in `limit` registers, or in as few more as a bisection finds.
    fn squeeze(&mut self, mut fewest: Attempt, limit: usize) -> Attempt {
        // Running a reader early frees a value that may have been the cheaper one to make again.
        for order in schedule::base_orders(self.graph) {
            if !self.schedules.contains(&order) {
                self.schedules.push(order);
            }
        }
        let most_added = 1000 + 16 * self.graph.nodes.len();
        if let Some(fitted) = self.shortest_fit(limit, most_added) {
            return fitted;
        }
        let mut too_few = limit;
        while too_few + 1 < fewest.code.registers {
            let middle = too_few.midpoint(fewest.code.registers);
            let fit = |(schedule, idle)| self.fit_schedule(schedule, idle, middle, most_added);
            match self.strategies().find_map(fit) {
                Some(fitted) => fewest = fitted,
                None => too_few = middle,
            }
        }
        fewest
    }

    fn strategies(&self) -> impl Iterator<Item = (usize, IdleInputs)> + use<> {
        (0..self.schedules.len())
            .flat_map(|schedule| [(schedule, IdleInputs::Keep), (schedule, IdleInputs::Drop)])
    }

    fn shortest_fit(&self, limit: usize, mut most_added: usize) -> Option<Attempt> {
        let fits = self.strategies().filter_map(|(schedule, idle)| {
            let fitted = self.fit_schedule(schedule, idle, limit, most_added)?;
            // An order with more operations than this has instructions cannot win.
            let added = (fitted.code.instructions.len()).saturating_sub(self.schedules[0].len());
            most_added = most_added.min(added + 1);
            Some(fitted)
        });
        fits.min_by_key(Attempt::cost)
    }

    fn fit_schedule(
        &self,
        schedule: usize,
        idle_inputs: IdleInputs,
        limit: usize,
        most_added: usize,
    ) -> Option<Attempt> {
        if limit < self.graph.inputs().max(self.graph.outputs.len()) {
            return None;
        }
        let within = |registers| {
            (self.poll)();
            let order = &self.schedules[schedule];
            let order = recompute::run(self.graph, order, registers, idle_inputs, most_added)?;
            self.attempt(schedule, order, limit).ok()
        };
        // Constant loads or a cycle of moves can take one register more than the values do.
        let mut attempts = [limit, limit.saturating_sub(1)]
            .into_iter()
            .map_while(within);
        attempts.find(|attempt| attempt.code.registers <= limit)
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
