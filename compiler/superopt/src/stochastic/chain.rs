//! One Metropolis walk over graphs, whose cost is their error in bits plus their excess length.

use fastrand::Rng;
use fmag_fit::cases::Scratch;
use fmag_fit::fit::{Budget, Fit, Points, Trace, Workspace, free_slots, imitate, literals_of};
use fmag_fit::graph::Graph;

use super::mutate::Mutator;
use crate::judge::Judge;

/// The steps in a round. A step with a fit takes a hundred times as long.
const EXACT_STEPS: usize = 1024;
const FITTED_STEPS: usize = 12;

/// An error below this share of the tolerance earns nothing more.
const LEAST_ERROR: f64 = 0.25;

/// The bits that each doubling of the wrong results costs in an exact search.
const BITS_PER_DOUBLING: f64 = 3.0;

/// The bits that a guard and a register cost, so that walks shed those that do nothing.
const CLUTTER_COST: f64 = 0.2;

#[derive(Clone, Copy)]
pub struct Size {
    pub length: usize,
    /// The registers beyond the limit.
    excess: usize,
    /// The guards and registers.
    clutter: usize,
}

impl Size {
    fn of(graph: &Graph, judge: &Judge) -> Self {
        let guards = graph
            .nodes
            .iter()
            .filter(|node| node.guard.is_some())
            .count();
        let limit = judge.options.max_registers;
        // Beside a fit, allocating registers takes no time; beside an exact step it does.
        if limit.is_none() && judge.problem.tolerance.is_exact() {
            return Self {
                length: graph.length(),
                excess: 0,
                clutter: guards,
            };
        }
        let program = graph.to_program(&judge.problem.signature);
        Self {
            length: program.code().len(),
            excess: program
                .registers()
                .saturating_sub(limit.unwrap_or(usize::MAX)),
            clutter: guards + program.registers(),
        }
    }
}

/// A graph, with its size and its error on the judge's tests.
#[derive(Clone)]
pub struct Candidate {
    pub graph: Graph,
    pub size: Size,
    /// A multiple of the tolerance. In an exact search, 1 plus the wrong results.
    pub error: f64,
}

/// What a walk aims for.
#[derive(Clone, Copy)]
pub struct Goal {
    pub length: usize,
    /// The bits of error that an instruction beyond `length` costs.
    pub instruction_cost: f64,
    pub is_exact: bool,
}

impl Goal {
    pub fn cost(self, candidate: &Candidate) -> f64 {
        let bits = libm::log2(candidate.error.max(LEAST_ERROR));
        bits * self.error_weight() + self.size_cost(candidate.size)
    }

    fn error_weight(self) -> f64 {
        if self.is_exact {
            BITS_PER_DOUBLING
        } else {
            1.0
        }
    }

    fn size_cost(self, size: Size) -> f64 {
        let beyond = size.length.saturating_sub(self.length) + size.excess;
        beyond as f64 * self.instruction_cost + size.clutter as f64 * CLUTTER_COST
    }

    /// The largest error with which a graph of this size costs at most `cost`.
    fn error_bound(self, size: Size, cost: f64) -> f64 {
        libm::exp2((cost - self.size_cost(size)) / self.error_weight())
    }
}

#[derive(Default)]
pub struct Buffers {
    scratch: Scratch,
    work: Workspace,
    parent: Trace,
}

#[derive(Clone)]
pub struct Chain {
    pub current: Candidate,
    pub rng: Rng,
    points: Points,
}

impl Chain {
    pub fn new(graph: &Graph, judge: &Judge, rng: Rng) -> Self {
        Self {
            current: Candidate {
                graph: graph.clone(),
                size: Size::of(graph, judge),
                error: f64::MAX,
            },
            rng,
            points: judge.points.clone(),
        }
    }

    /// Walks for a round. Returns the best graph that it met within the goal's length.
    pub fn walk(
        &mut self,
        judge: &Judge,
        mut goal: Goal,
        buffers: &mut Buffers,
    ) -> Option<Candidate> {
        // The judge may have learned new tests since the last round.
        self.current.error = error_of(&self.current.graph, judge, f64::INFINITY, buffers);
        let temperature = [0.25, 0.5, 1.0, 2.0][self.rng.usize(..4)];
        let mut best: Option<Candidate> = None;
        for _ in 0..if goal.is_exact {
            EXACT_STEPS
        } else {
            FITTED_STEPS
        } {
            if judge.has_used(1.0) {
                break;
            }
            // Drawing the threshold first lets most rejections end after a few tests.
            let threshold =
                goal.cost(&self.current) - temperature * libm::log(1.0 - self.rng.f64());
            let Some(next) = self.step(judge, goal, threshold, buffers) else {
                continue;
            };
            let passes = |candidate: &Candidate| candidate.error <= 1.0;
            let is_better = |best: &Candidate| passes(&next) || next.error < best.error;
            let is_small = next.size.length <= goal.length && next.size.excess == 0;
            if is_small && best.as_ref().is_none_or(is_better) {
                best = Some(next.clone());
                if passes(&next) {
                    goal.length = next.size.length.saturating_sub(1);
                }
            }
            self.current = next;
        }
        best
    }

    /// A mutant whose cost is at most `threshold`, if this try gives one.
    fn step(
        &mut self,
        judge: &Judge,
        goal: Goal,
        threshold: f64,
        buffers: &mut Buffers,
    ) -> Option<Candidate> {
        let mut graph = self.current.graph.clone();
        let focus = Mutator {
            graph: &mut graph,
            rng: &mut self.rng,
            constants: &judge.constants,
        }
        .mutate();
        let size = Size::of(&graph, judge);
        let bound = goal.error_bound(size, threshold);
        let is_bloated = size.length > self.current.size.length.max(goal.length + 3);
        if bound < LEAST_ERROR || is_bloated {
            return None;
        }
        let mut error = error_of(&graph, judge, bound, buffers);
        if !goal.is_exact
            && error > LEAST_ERROR
            && let Some(fitted) = self.fit(&graph, focus, judge, bound, buffers)
            && fitted.1 < error
        {
            (graph, error) = fitted;
        }
        (error <= bound).then_some(Candidate { graph, size, error })
    }

    /// Fits the literals of a mutant. Tests on which the fit misleads join its points.
    fn fit(
        &mut self,
        graph: &Graph,
        focus: usize,
        judge: &Judge,
        bound: f64,
        buffers: &mut Buffers,
    ) -> Option<(Graph, f64)> {
        let Buffers {
            scratch,
            work,
            parent,
        } = buffers;
        let slots = free_slots(graph, focus, self.rng.bool());
        let mut literals = if self.rng.u32(..4) == 0 {
            literals_of(graph)
        } else {
            parent.record(&self.current.graph, &self.points);
            imitate(graph, parent, &self.points, &mut work.trace)
        };
        let budget = Budget {
            descents: 64,
            reweightings: 6,
            bound,
        };
        for _ in 0..3 {
            let fit = Fit::new(graph, &slots, literals, &self.points, work);
            let (fitted, expected) = fit.run(budget)?;
            let miss = judge.tests.worst(&fitted, bound, scratch);
            if miss.error <= bound {
                if miss.error > 1.25 * expected {
                    self.points.learn(miss.case);
                }
                return Some((fitted, miss.error));
            }
            if expected > bound || miss.error < 1.25 * expected {
                break;
            }
            self.points.learn(miss.case);
            literals = literals_of(&fitted);
        }
        None
    }
}

/// The error of `graph`, or some error above `bound`.
fn error_of(graph: &Graph, judge: &Judge, bound: f64, buffers: &mut Buffers) -> f64 {
    let scratch = &mut buffers.scratch;
    if judge.problem.tolerance.is_exact() {
        1.0 + judge.tests.wrongness(graph, bound - 1.0, scratch)
    } else {
        judge.tests.worst(graph, bound, scratch).error.min(f64::MAX)
    }
}
