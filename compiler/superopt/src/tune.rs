//! The last tenth of the error: adjusts literals against the real f32 results of many cases.

use fastrand::Rng;
use fmag_fit::cases::{Cases, Miss, Scratch};
use fmag_fit::fit::{Budget, Fit, Points, Workspace, free_slots, literals_of};
use fmag_fit::graph::{Graph, Source};

use crate::sampler::nudge;

const REFITS: usize = 24;
const NUDGES: usize = 1500;

/// Lowers the largest error of one graph on `samples`.
pub struct Tuner<'a> {
    graph: Graph,
    worst: Miss,
    samples: &'a Cases,
    /// The samples that have rejected a change. They reject most of the next ones, and quickly.
    hard: Cases,
    scratch: Scratch,
    rng: Rng,
}

impl<'a> Tuner<'a> {
    pub fn new(graph: Graph, samples: &'a Cases, seed: u64) -> Self {
        let mut scratch = Scratch::default();
        let worst = samples.worst(&graph, f64::INFINITY, &mut scratch);
        Self {
            graph,
            worst,
            samples,
            hard: Cases::new(&[worst.case]),
            scratch,
            rng: Rng::with_seed(seed),
        }
    }

    /// Tunes until the error is down to `goal` or `is_over`, and returns the graph.
    pub fn run(mut self, mut points: Points, goal: f64, is_over: impl Fn() -> bool) -> Graph {
        let mut work = Workspace::default();
        for attempt in 0..REFITS + NUDGES {
            if self.worst.error <= goal || is_over() {
                break;
            }
            if attempt < REFITS {
                self.refit(&mut points, &mut work);
            } else {
                self.nudge();
            }
        }
        self.tidy(goal, is_over);
        self.graph
    }

    /// Keeps `graph` if its error is at most `bound`. Returns its worst case or a failing one.
    fn offer(&mut self, graph: Graph, bound: f64) -> Miss {
        let mut miss = self.hard.worst(&graph, bound, &mut self.scratch);
        if miss.error <= bound {
            miss = self.samples.worst(&graph, bound, &mut self.scratch);
            self.hard.learn(miss.case);
        }
        if miss.error <= bound {
            (self.graph, self.worst) = (graph, miss);
        }
        miss
    }

    /// Moves one literal and fits the others around it, which rolls the dice of rounding again.
    fn refit(&mut self, points: &mut Points, work: &mut Workspace) {
        let focus = self.rng.usize(..self.graph.values());
        let mut slots = free_slots(&self.graph, focus, self.rng.bool());
        let mut literals = literals_of(&self.graph);
        if !slots.is_empty() && self.rng.bool() {
            let slot = slots.swap_remove(self.rng.usize(..slots.len()));
            let reach = libm::exp2(-2.0 - 14.0 * self.rng.f64());
            literals[slot.value][slot.side()] *= 1.0 + reach * (self.rng.f64() - 0.5);
        }
        let budget = Budget {
            descents: 40,
            reweightings: 30,
            bound: 2.0 * self.worst.error,
        };
        if let Some((graph, expected)) =
            Fit::new(&self.graph, &slots, literals, points, work).run(budget)
        {
            let miss = self.offer(graph, self.worst.error);
            if miss.error > expected {
                points.learn(miss.case);
            }
        }
    }

    fn nudge(&mut self) {
        let literals: Vec<_> = self
            .graph
            .literals()
            .filter(|&(_, value)| value != 0.0)
            .collect();
        let mut graph = self.graph.clone();
        for _ in 0..self.rng.usize(1..=3) {
            let Some(&(slot, literal)) = self.rng.choice(&literals) else {
                return;
            };
            let reach = 1 << self.rng.u32(..6).saturating_sub(2).pow(2);
            let steps = self.rng.i32(1..=reach) * if self.rng.bool() { 1 } else { -1 };
            graph.set(slot, Source::Literal(nudge(literal, steps)));
        }
        self.offer(graph, self.worst.error.next_down());
    }

    /// Turns literals that are nearly whole numbers into those, where that costs nothing.
    fn tidy(&mut self, goal: f64, is_over: impl Fn() -> bool) {
        for (slot, literal) in self.graph.clone().literals().take_while(|_| !is_over()) {
            let whole = literal.round();
            if whole != literal && (whole - literal).abs() < 1e-3 {
                let mut graph = self.graph.clone();
                graph.set(slot, Source::Literal(whole));
                self.offer(graph, self.worst.error.max(goal));
            }
        }
    }
}
