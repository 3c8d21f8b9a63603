//! Stochastic search in the manner of STOKE: many walks try for one instruction less than the best.
//!
//! The walks run in rounds and meet only between them, in a fixed order. So the result depends on
//! the seed and the number of rounds, and not on the threads or their timing.

mod chain;
mod mutate;

use fastrand::Rng;
use fmag_fit::fit::mark_discrete;
use fmag_fit::graph::Graph;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::judge::Judge;
use chain::{Buffers, Candidate, Chain, Goal};
pub use mutate::Mutator;

const CHAINS_PER_ISLAND: usize = 8;

/// What each island charges for an instruction, and whether it starts from nothing. Cheap
/// instructions let walks explore among right sequences; dear ones hold them at the goal's length.
const ISLANDS: [(f64, bool); 4] = [(2.0, false), (4.0, false), (12.0, false), (5.0, true)];

/// An island starts again after this many rounds without a new low.
const PATIENCE: u32 = 60;

/// Tuning can bring an error of up to this many tolerances within one.
const NEAR_MISS: f64 = 1.2;

/// Walks that compete: each round, a copy of the best replaces the worst.
struct Island {
    chains: Vec<Chain>,
    goal: Goal,
    from_nothing: bool,
    lowest_cost: f64,
    stale_rounds: u32,
}

impl Island {
    fn restart(&mut self, start: &Graph, judge: &Judge, rng: &mut Rng) {
        let nothing = Graph::identity(start.inputs);
        let graph = if self.from_nothing { &nothing } else { start };
        let chains = (0..CHAINS_PER_ISLAND).map(|_| Chain::new(graph, judge, rng.fork()));
        self.chains = chains.collect();
        (self.lowest_cost, self.stale_rounds) = (f64::INFINITY, 0);
    }

    fn select(&mut self, rng: &mut Rng) {
        let cost = |chain: &Chain| self.goal.cost(&chain.current);
        self.chains.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
        self.stale_rounds += 1;
        if cost(&self.chains[0]) < self.lowest_cost - 0.1 {
            (self.lowest_cost, self.stale_rounds) = (cost(&self.chains[0]), 0);
        }
        let mut copy = self.chains[0].clone();
        copy.rng = rng.fork();
        self.chains[CHAINS_PER_ISLAND - 1] = copy;
    }
}

pub struct Walks {
    islands: Vec<Island>,
    /// The best graph so far, or the problem's start.
    start: Graph,
    /// The least error with which each shape has been put to the judge.
    offered: FxHashMap<u64, f64>,
    /// What the last round met.
    candidates: Vec<Candidate>,
    rng: Rng,
}

impl Walks {
    pub fn new(judge: &Judge) -> Self {
        let program = judge.best().or(judge.problem.start.as_ref());
        let nothing = Graph::identity(judge.problem.inputs());
        let mut start = program.map_or(nothing, Graph::from_program);
        mark_discrete(&mut start, &judge.points);
        let island = |(instruction_cost, from_nothing)| Island {
            chains: Vec::new(),
            goal: Goal {
                length: 0,
                instruction_cost,
                is_exact: judge.problem.tolerance.is_exact(),
            },
            from_nothing,
            lowest_cost: f64::INFINITY,
            stale_rounds: PATIENCE,
        };
        Self {
            islands: ISLANDS.map(island).into(),
            start,
            offered: FxHashMap::default(),
            candidates: Vec::new(),
            rng: Rng::with_seed(judge.options.seed),
        }
    }

    /// Walks for a round, and returns the least error within `target` instructions.
    pub fn walk(&mut self, judge: &Judge, target: usize) -> Option<f64> {
        let mut walks = Vec::new();
        for island in &mut self.islands {
            if island.stale_rounds >= PATIENCE {
                island.restart(&self.start, judge, &mut self.rng);
            }
            island.goal.length = target;
            walks.extend(island.chains.iter_mut().map(|chain| (chain, island.goal)));
        }
        let walks = walks.into_par_iter().with_max_len(1);
        let found =
            walks.filter_map(|(chain, goal)| chain.walk(judge, goal, &mut Buffers::default()));
        self.candidates = found.collect();
        let errors = self.candidates.iter().map(|found| found.error);
        errors.reduce(f64::min)
    }

    /// Puts the round's most promising graphs to the judge, and lets the islands select.
    pub fn conclude(&mut self, judge: &mut Judge) {
        let mut candidates = std::mem::take(&mut self.candidates);
        let shortest = judge.best_length().unwrap_or(usize::MAX);
        let is_exact = judge.problem.tolerance.is_exact();
        let (near, tries) = if is_exact { (1.0, 32) } else { (NEAR_MISS, 2) };
        candidates.retain(|candidate| candidate.error <= near && candidate.size.length < shortest);
        let rank = |c: &Candidate| (c.error > 1.0, c.size.length, c.error.to_bits());
        candidates.sort_by_key(rank);
        let is_news = |candidate: &Candidate| {
            let least = self
                .offered
                .entry(candidate.graph.shape())
                .or_insert(f64::MAX);
            let is_news = is_exact || candidate.error < 0.99 * *least;
            *least = least.min(candidate.error);
            is_news
        };
        let mut news = candidates.into_iter().filter(is_news).take(tries);
        let admitted = news.find_map(|candidate| judge.admit(candidate.graph));
        for island in &mut self.islands {
            island.select(&mut self.rng);
            if admitted.is_some() && !island.from_nothing {
                island.stale_rounds = PATIENCE;
            }
        }
        if let Some(graph) = admitted {
            self.start = graph;
        }
    }
}
