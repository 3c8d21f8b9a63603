//! From a legal graph to instructions: tries schedules and recomputations, and keeps the best.

pub(crate) mod goal;

use self::goal::{Goal, interpreter_size};
use crate::Options;
use crate::graph::Graph;
use crate::passes::allocate::{self, Code, Overflow};
use crate::passes::recompute::{self, Effort, IdleInputs};
use crate::passes::{orient, schedule};

/// Below this many operations, the first fit to the smallest interpreter is final. A host may
/// compile such programs in the middle of a frame.
const SHORT_PROGRAM: usize = 384;

/// From this many operations on, the search ends at the first size that it misses, and tries
/// every strategy only for the last size that it reaches.
const LONG_PROGRAM: usize = 4096;

/// Few programs need more registers than this, and they gain the most from fitting it.
const PATIENT_SIZE: usize = 32;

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
    /// The orders that the schedules were made from, until they join them.
    bases: Vec<Vec<u32>>,
    late: Option<usize>,
    poll: &'g dyn Fn(),
}

impl<'g> Backend<'g> {
    pub fn new(graph: &'g Graph, options: &Options, poll: &'g dyn Fn()) -> Self {
        let bases = schedule::base_orders(graph);
        let schedules = match options.optimize {
            true => schedule::candidates(graph, &bases),
            false => vec![Vec::from_iter(
                graph.inputs() as u32..graph.nodes.len() as u32,
            )],
        };
        Self {
            graph,
            goal: Goal::of(options),
            schedules,
            bases,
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
            let fitted = self.shortest_fit(self.goal.registers, self.full_effort());
            best = self.better(best, fitted);
        }
        Ok(self.shrink_interpreter(best))
    }

    fn better(&self, old: Attempt, new: Option<Attempt>) -> Attempt {
        new.filter(|new| self.is_better(new, &old)).unwrap_or(old)
    }

    fn is_better(&self, new: &Attempt, old: &Attempt) -> bool {
        self.goal.rank(&new.code) < self.goal.rank(&old.code)
    }

    /// Moves to smaller interpreters while their speed makes up for the instructions that it takes.
    fn shrink_interpreter(&mut self, mut best: Attempt) -> Attempt {
        let is_long = self.graph.nodes.len() >= LONG_PROGRAM;
        let (mut size, mut unrefined) = (interpreter_size(best.code.registers), None);
        while size > interpreter_size(0) {
            size /= 2;
            let longest = self.goal.longest_worthwhile(&best.code, size);
            // Recomputing often takes the place of a copy, so it may add more than the difference.
            let most_added = (longest + 2).saturating_sub(self.schedules[0].len());
            let effort = Effort {
                most_added: most_added * 2,
                is_patient: size >= PATIENT_SIZE,
            };
            let Some(mut smaller) = self.likely_fit(best.schedule, size, effort) else {
                match is_long {
                    true => break,
                    false => continue,
                }
            };
            let is_enough = is_long && smaller.code.length() <= longest;
            if !is_enough {
                smaller = self.refined(smaller, size, effort);
            }
            if smaller.code.length() <= longest && self.is_better(&smaller, &best) {
                (best, unrefined) = (smaller, is_enough.then_some((size, effort)));
            }
        }
        match unrefined {
            Some((size, effort)) => self.refined(best, size, effort),
            None => best,
        }
    }

    /// Most programs are far from fitting, which the strategies that win most often show.
    fn likely_fit(&mut self, best_schedule: usize, size: usize, effort: Effort) -> Option<Attempt> {
        let late = (self.add_base_orders(), IdleInputs::Drop);
        let is_long = self.graph.nodes.len() >= LONG_PROGRAM;
        let is_unlikely = size == interpreter_size(0) || is_long && !effort.is_patient;
        let second = (!is_unlikely).then_some((best_schedule, IdleInputs::Keep));
        let mut strategies = [late].into_iter().chain(second);
        strategies.find_map(|it| self.fit_schedule(it, size, effort))
    }

    /// The best of all strategies for a size that one of them has fitted.
    fn refined(&mut self, fitted: Attempt, size: usize, mut effort: Effort) -> Attempt {
        if self.graph.nodes.len() < SHORT_PROGRAM && size == interpreter_size(0) {
            return fitted;
        }
        let added = fitted.order.len().saturating_sub(self.schedules[0].len());
        effort.most_added = effort.most_added.min(added);
        let shortest = self.shortest_fit(size, effort);
        self.better(fitted, shortest)
    }

    /// Fits the program in `limit` registers, or in as few more as a bisection finds.
    fn squeeze(&mut self, mut fewest: Attempt, limit: usize) -> Attempt {
        let effort = self.full_effort();
        if let Some(fitted) = self.shortest_fit(limit, effort) {
            return fitted;
        }
        let mut too_few = limit;
        while too_few + 1 < fewest.code.registers {
            let middle = too_few.midpoint(fewest.code.registers);
            let fit = |strategy| self.fit_schedule(strategy, middle, effort);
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

    /// The effort for fitting the registers that a program is asked to.
    fn full_effort(&self) -> Effort {
        Effort {
            most_added: 1000 + 16 * self.graph.nodes.len(),
            is_patient: true,
        }
    }

    /// Running a reader early frees a value that may have been the cheaper one to make again. So the
    /// orders without that join the schedules. Gives the index of the one that makes values late.
    fn add_base_orders(&mut self) -> usize {
        *self.late.get_or_insert_with(|| {
            let indices = std::mem::take(&mut self.bases).into_iter().map(|order| {
                let known = self.schedules.iter().position(|it| *it == order);
                self.schedules.extend(known.is_none().then_some(order));
                known.unwrap_or(self.schedules.len() - 1)
            });
            let indices = Vec::from_iter(indices);
            *indices.get(1).unwrap_or(&indices[0])
        })
    }

    fn shortest_fit(&mut self, limit: usize, mut effort: Effort) -> Option<Attempt> {
        self.add_base_orders();
        let fits = self.strategies().filter_map(|strategy| {
            let fitted = self.fit_schedule(strategy, limit, effort)?;
            // An order with more operations than this has instructions cannot win.
            let added = (fitted.code.instructions.len()).saturating_sub(self.schedules[0].len());
            effort.most_added = effort.most_added.min(added + 1);
            Some(fitted)
        });
        fits.min_by_key(|fitted| self.goal.rank(&fitted.code))
    }

    fn fit_schedule(
        &self,
        (schedule, idle_inputs): (usize, IdleInputs),
        limit: usize,
        effort: Effort,
    ) -> Option<Attempt> {
        if limit < self.graph.inputs().max(self.graph.outputs.len()) {
            return None;
        }
        let within = |registers| {
            (self.poll)();
            let order = &self.schedules[schedule];
            let order = recompute::run(self.graph, order, registers, idle_inputs, effort)?;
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
