//! From a legal graph to instructions: tries schedules and recomputations, and keeps the best.

pub(crate) mod goal;

use self::goal::{Goal, interpreter_size};
use crate::Options;
use crate::graph::Graph;
use crate::passes::allocate::{self, Code, Overflow};
use crate::passes::recompute::{self, IdleInputs};
use crate::passes::{orient, schedule};

/// One way to run the graph.
pub(crate) struct Attempt {
    /// Which of the schedules it started from.
    pub schedule: usize,
    /// The operations in order, with any that are recomputed.
    pub order: Vec<u32>,
    pub code: Code,
}

pub(crate) struct Backend<'g> {
    graph: &'g Graph,
    goal: Goal,
    schedules: Vec<Vec<u32>>,
    late: Option<usize>,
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
            goal: Goal::of(options),
            schedules,
            late: None,
            poll,
        }
    }

    /// The best attempt within `max_registers`, or else the one with the fewest registers.
    pub fn run(&mut self, options: &Options) -> Result<Attempt, Overflow> {
        let limit = self.goal.limit;
        let mut best: Result<Attempt, Overflow> = self.attempt(0, self.schedules[0].clone(), limit);
        for (index, schedule) in self.schedules.iter().enumerate().skip(1) {
            best = match (best, self.attempt(index, schedule.clone(), limit)) {
                (Ok(old), Ok(new)) => Ok(self.better(old, Some(new))),
                (old, new) => old.or(new),
            };
        }
        let mut best = best?;
        if best.code.registers > limit {
            best = self.squeeze(best, limit);
        }
        if !options.optimize || best.code.registers > limit {
            return Ok(best);
        }
        if best.code.registers > self.goal.registers {
            let fitted = self.shortest_fit(self.goal.registers, self.most_added());
            best = self.better(best, fitted);
        }
        Ok(self.shrink_interpreter(best))
    }

    fn better(&self, old: Attempt, new: Option<Attempt>) -> Attempt {
        let is_better = |new: &Attempt| self.goal.rank(&new.code) < self.goal.rank(&old.code);
        new.filter(is_better).unwrap_or(old)
    }

    /// Moves to smaller interpreters while their speed makes up for the instructions that it takes.
    fn shrink_interpreter(&mut self, mut best: Attempt) -> Attempt {
        let mut size = interpreter_size(best.code.registers);
        while size > interpreter_size(0) {
            size /= 2;
            let longest = self.goal.longest_worthwhile(&best.code, size);
            // Recomputing often takes the place of a copy, so it may add more than the difference.
            let most_added = (longest + 2).saturating_sub(self.schedules[0].len());
            // Most programs are far from fitting, which one try with some slack shows. It is made
            // with the strategy that wins most often.
            let late = self.add_base_orders();
            let Some(first) = self.fit_schedule(late, IdleInputs::Drop, size, most_added * 2)
            else {
                continue;
            };
            let most_added =
                most_added.min(first.order.len().saturating_sub(self.schedules[0].len()));
            let shortest = self.shortest_fit(size, most_added);
            let smaller = self.better(first, shortest);
            if smaller.code.instructions.len() <= longest {
                best = self.better(best, Some(smaller));
            }
        }
        best
    }

    /// Fits the program in `limit` registers, or in as few more as a bisection finds.
    fn squeeze(&mut self, mut fewest: Attempt, limit: usize) -> Attempt {
        let most_added = self.most_added();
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

    /// How far a program may grow in order to fit the registers that it is asked to.
    fn most_added(&self) -> usize {
        1000 + 16 * self.graph.nodes.len()
    }

    /// Running a reader early frees a value that may have been the cheaper one to make again. So the
    /// orders without that join the schedules. Gives the index of the one that makes values late.
    fn add_base_orders(&mut self) -> usize {
        *self.late.get_or_insert_with(|| {
            let indices = schedule::base_orders(self.graph).into_iter().map(|order| {
                let known = self.schedules.iter().position(|it| *it == order);
                self.schedules.extend(known.is_none().then_some(order));
                known.unwrap_or(self.schedules.len() - 1)
            });
            let indices = Vec::from_iter(indices);
            *indices.get(1).unwrap_or(&indices[0])
        })
    }

    fn shortest_fit(&mut self, limit: usize, mut most_added: usize) -> Option<Attempt> {
        self.add_base_orders();
        let fits = self.strategies().filter_map(|(schedule, idle)| {
            let fitted = self.fit_schedule(schedule, idle, limit, most_added)?;
            // An order with more operations than this has instructions cannot win.
            let added = (fitted.code.instructions.len()).saturating_sub(self.schedules[0].len());
            most_added = most_added.min(added + 1);
            Some(fitted)
        });
        fits.min_by_key(|fitted| self.goal.rank(&fitted.code))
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
