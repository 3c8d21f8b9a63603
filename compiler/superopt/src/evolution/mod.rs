//! Evolves curves: keeps the few most accurate sequences of every length, changes the structure of
//! one, fits its literals again, and keeps the child if it beats those of its own length.
//!
//! A walk tries for one length only. Here a good idea travels: it is found where sequences are
//! short and fits are quick, and grows from there, or it shrinks from a long start.
//!
//! The children of a round are bred apart and join in a fixed order. So the result depends on the
//! seed and the number of rounds, and not on the threads or their timing.

mod graft;
mod grid;
mod pool;
mod seeds;

use fastrand::Rng;
use rayon::prelude::*;

use crate::cases::{Cases, Scratch};
use crate::fit::{
    Budget, Fit, Literals, Points, Trace, Workspace, free_slots, imitate, literals_of,
    mark_discrete,
};
use crate::graph::Graph;
use crate::judge::Judge;
use crate::stochastic::Mutator;
use graft::Grafter;
use grid::Grid;
use pool::{Member, Pool};

const CHILDREN_PER_ROUND: usize = 512;

/// No longer sequence is bred: a fit has room for about this many instructions' literals.
const LONGEST: usize = 28;

/// Parents come from this many lengths below the target, and from a few above it.
const LENGTHS_BELOW: usize = 4;
const LENGTHS_ABOVE: usize = 2;

/// How often a fit is repeated with the case that it missed.
const EXCHANGES: usize = 8;

pub struct Population {
    pool: Pool,
    /// Dense enough that the error on them is nearly the true one.
    cases: Cases,
    points: Points,
    /// What the first round fits in place of children.
    seeds: Vec<Graph>,
    rng: Rng,
}

#[derive(Default)]
struct Buffers {
    scratch: Scratch,
    work: Workspace,
    parent: Trace,
}

impl Population {
    /// The problem must have one input and a tolerance.
    pub fn new(judge: &Judge) -> Self {
        let grid = Grid::new(judge.problem, &judge.sampler);
        let points = grid.points(judge.problem);
        let mut rng = Rng::with_seed(!judge.options.seed);
        let mut seeds = seeds::all(&points, &mut rng);
        if let Some(start) = &judge.problem.start {
            let mut start = Graph::from_program(start);
            mark_discrete(&mut start, &points);
            seeds.push(start);
        }
        Self {
            pool: Pool::default(),
            cases: grid.cases(judge.problem),
            points,
            seeds,
            rng,
        }
    }

    /// Breeds for a round, and returns the least error within `target` instructions.
    pub fn breed(&mut self, judge: &Judge, target: usize) -> Option<f64> {
        let longest = (target + LENGTHS_ABOVE).min(LONGEST);
        let seeds = std::mem::take(&mut self.seeds);
        let children: Vec<Member> = if seeds.is_empty() {
            let rngs: Vec<Rng> = (0..CHILDREN_PER_ROUND).map(|_| self.rng.fork()).collect();
            let child = |buffers: &mut Buffers, rng| self.child(judge, longest, rng, buffers);
            let children = rngs.into_par_iter().map_init(Buffers::default, child);
            children.flatten().collect()
        } else {
            let grown = |buffers: &mut Buffers, seed: &Graph| {
                let literals = literals_of(seed);
                self.fit(judge, seed, literals, &self.points, LONGEST, 4, buffers)
            };
            let children = seeds.par_iter().map_init(Buffers::default, grown);
            children.flatten().collect()
        };
        children.into_iter().for_each(|child| self.pool.add(child));
        self.pool.least_error(target)
    }

    /// Puts the shortest sequence that seems good enough to the judge.
    pub fn conclude(&mut self, judge: &mut Judge, target: usize) {
        while let Some(graph) = self.pool.nominate(target) {
            if judge.admit(graph.clone()).is_some() {
                return;
            }
            // The judge may know of a case that the grid lacks.
            let miss = judge
                .tests
                .worst(&graph, f64::INFINITY, &mut Scratch::default());
            self.cases.learn(miss.case);
            self.pool.reassess(&self.cases);
        }
    }

    fn child(
        &self,
        judge: &Judge,
        longest: usize,
        mut rng: Rng,
        buffers: &mut Buffers,
    ) -> Option<Member> {
        let shortest = match rng.u32(..8) {
            0 => 1,
            _ => longest.saturating_sub(LENGTHS_BELOW + LENGTHS_ABOVE),
        };
        let parent = self.pool.choose(rng.usize(shortest..=longest), &mut rng)?;
        let (points, rng) = (&parent.points, &mut rng);
        let mut graph = parent.graph.clone();
        let literals = if rng.u32(..4) == 0 {
            let (graph, constants) = (&mut graph, &judge.constants);
            Mutator {
                graph,
                rng,
                constants,
            }
            .mutate();
            buffers.parent.record(&parent.graph, points);
            imitate(graph, &buffers.parent, points, &mut buffers.work.trace)
        } else {
            for _ in 0..[1, 1, 1, 1, 2, 2, 3][rng.usize(..7)] {
                Grafter::new(&mut graph, points, &mut buffers.parent, rng).change();
            }
            literals_of(&graph)
        };
        let effort = if rng.u32(..64) == 0 { 4 } else { 1 };
        self.fit(judge, &graph, literals, points, longest, effort, buffers)
    }

    /// Fits the literals of `graph`, unless it turns out to have no place in the pool.
    #[allow(
        clippy::too_many_arguments,
        reason = "each differs between a seed and a child"
    )]
    fn fit(
        &self,
        judge: &Judge,
        graph: &Graph,
        mut literals: Literals,
        points: &Points,
        longest: usize,
        effort: usize,
        Buffers { scratch, work, .. }: &mut Buffers,
    ) -> Option<Member> {
        let length = graph.length();
        let is_finite = graph.literals().all(|(_, literal)| literal.is_finite());
        if length > longest || !is_finite || judge.has_used(1.0) {
            return None;
        }
        if !judge.fits_registers(&graph.to_program(&judge.problem.signature)) {
            return None;
        }
        let bar = self.pool.bar(length, graph.shape());
        let slots = free_slots(graph, graph.values(), false);
        let mut points = points.clone();
        let mut best: Option<(Graph, f64)> = None;
        for exchange in 0..EXCHANGES {
            let budget = Budget {
                descents: if exchange == 0 { 32 * effort } else { 0 },
                reweightings: 8 * effort,
                // The mean error of a good fit is well below its largest.
                bound: 0.75 * bar,
            };
            let Some((fitted, expected)) =
                Fit::new(graph, &slots, literals, &points, work).run(budget)
            else {
                break;
            };
            let miss = self.cases.worst(&fitted, f64::INFINITY, scratch);
            literals = literals_of(&fitted);
            if miss.error < best.as_ref().map_or(bar, |best| best.1) {
                best = Some((fitted, miss.error));
            }
            if expected > 1.1 * bar || miss.error < 1.05 * expected {
                break;
            }
            points.learn(miss.case);
        }
        best.map(|(graph, error)| Member::new(graph, error, points))
    }
}
