//! Evolves curves: keeps the few most accurate sequences of every length, changes the structure of
//! one, fits its literals again, and keeps the child if it beats those of its own length.
//!
//! A walk tries for one length only. Here a good idea travels: it is found where sequences are
//! short and fits are quick, and grows from there, or it shrinks from a long start.
//!
//! The children of a round are bred apart and join in a fixed order. So the result depends on the
//! seed and the number of rounds, and not on the threads or their timing.

mod grid;
mod seeds;

use fastrand::Rng;
use fmag_fit::cases::{Cases, Scratch};
use fmag_fit::fit::{Literals, Points, imitate, literals_of, mark_discrete};
use fmag_fit::graft::Grafter;
use fmag_fit::graph::Graph;
use fmag_fit::pool::{Buffers, LONGEST, Member, Pool};
use rayon::prelude::*;

use crate::judge::Judge;
use crate::stochastic::Mutator;
use grid::Grid;

const CHILDREN_PER_ROUND: usize = 512;

/// Parents come from this many lengths below the target, and from a few above it.
const LENGTHS_BELOW: usize = 4;
const LENGTHS_ABOVE: usize = 2;

pub struct Population {
    pool: Pool,
    /// Dense enough that the error on them is nearly the true one.
    cases: Cases,
    points: Points,
    /// What the first round fits in place of children.
    seeds: Vec<Graph>,
    rng: Rng,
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
        literals: Literals,
        points: &Points,
        longest: usize,
        effort: usize,
        buffers: &mut Buffers,
    ) -> Option<Member> {
        let is_finite = graph.literals().all(|(_, literal)| literal.is_finite());
        if graph.length() > longest || !is_finite || judge.has_used(1.0) {
            return None;
        }
        if !judge.fits_registers(&graph.to_program(&judge.problem.signature)) {
            return None;
        }
        (self.pool).fit(&self.cases, graph, literals, points, effort, buffers)
    }
}
