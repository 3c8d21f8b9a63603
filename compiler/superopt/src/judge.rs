//! Decides which sequences count, keeps them, and turns each failure into a test for the searches.

use std::time::{Duration, Instant};

use fastrand::Rng;
use fmag_bytecode::Program;
use fmag_fit::cases::{Case, Cases, Scratch};
use fmag_fit::fit::{Points, mark_discrete};
use fmag_fit::graph::Graph;

use crate::constants::candidate_constants;
use crate::sampler::Sampler;
use crate::tune::Tuner;
use crate::verify::{Effort, check};
use crate::{Options, Problem, Progress, Verification};

const EXACT_TESTS: usize = 192;
const APPROXIMATE_TESTS: usize = 2048;
const SAMPLES: usize = 1 << 16;

/// The samples miss the worst input, so tuning leaves it some room.
const TUNING_GOAL: f64 = 0.85;
/// How often a graph is tuned again after a failure.
const REPAIRS: usize = 6;

/// How long verification may go on after the time limit, unless it has a limit of its own.
const GRACE: Duration = Duration::from_secs(30);
/// Trying more guards than these on the samples would take too long.
const MAX_TIDIED_NODES: usize = 128;

/// A sequence that has passed a screening at least.
pub struct Find {
    pub program: Program,
    pub verification: Verification,
    /// The rounds of the random searches that lead to it.
    pub rounds: u64,
    is_final: bool,
}

pub struct Judge<'a> {
    pub problem: &'a Problem,
    pub options: &'a Options<'a>,
    pub sampler: Sampler,
    pub constants: Vec<f32>,
    /// What a walk runs on every step.
    pub tests: Cases,
    pub points: Points,
    /// The rounds that the random searches have completed.
    pub rounds: u64,
    samples: Cases,
    /// From the longest to the shortest. The longer ones stand by in case a sweep refutes the best.
    finds: Vec<Find>,
    started: Instant,
    verifying: Duration,
}

impl<'a> Judge<'a> {
    pub fn new(problem: &'a Problem, options: &'a Options<'a>) -> Self {
        let sampler = Sampler::new(problem);
        let mut rng = Rng::with_seed(2);
        let mut inputs: Vec<_> = (0..SAMPLES).map(|_| sampler.draw(&mut rng)).collect();
        if let [axis] = sampler.axes.as_slice() {
            inputs.extend(axis.edges.iter().map(|&edge| [edge, 0.0]));
        }
        let samples = [problem.exact_cases(), problem.cases(&inputs)].concat();
        let tests = if problem.tolerance.is_exact() {
            EXACT_TESTS
        } else {
            APPROXIMATE_TESTS
        };
        Self {
            problem,
            options,
            constants: candidate_constants(problem, options),
            tests: Cases::new(&samples[..tests]),
            points: problem.spread_points(&sampler),
            samples: Cases::new(&samples),
            sampler,
            rounds: 0,
            finds: Vec::new(),
            started: Instant::now(),
            verifying: Duration::ZERO,
        }
    }

    /// Whether the search was stopped, or has used this share of its time.
    pub fn has_used(&self, share: f64) -> bool {
        let searching = self.started.elapsed().saturating_sub(self.verifying);
        self.options.is_stopped()
            || searching.as_secs_f64() >= share * self.options.time_limit.as_secs_f64()
    }

    fn may_verify(&self, since: Instant) -> bool {
        let has_time = match self.options.verify_limit {
            Some(limit) => self.verifying + since.elapsed() < limit,
            None => self.started.elapsed() < self.options.time_limit.saturating_add(GRACE),
        };
        has_time && !self.options.is_stopped()
    }

    pub fn best(&self) -> Option<&Program> {
        self.finds.last().map(|find| &find.program)
    }

    pub fn best_length(&self) -> Option<usize> {
        self.best().map(|program| program.code().len())
    }

    pub fn fits_registers(&self, program: &Program) -> bool {
        self.options
            .max_registers
            .is_none_or(|most| program.registers() <= most)
    }

    /// Drops the guards that make no difference on the samples.
    fn without_idle_guards(&self, mut graph: Graph) -> Graph {
        let scratch = &mut Scratch::default();
        let error = self.samples.worst(&graph, f64::INFINITY, scratch).error;
        for index in 0..graph.nodes.len().min(MAX_TIDIED_NODES) {
            let guard = graph.nodes[index].guard.take();
            let is_idle = guard.is_none()
                || (self.samples.worst(&graph, error, scratch).error <= error
                    && self.fits_registers(&graph.to_program(&self.problem.signature)));
            if !is_idle {
                graph.nodes[index].guard = guard;
            }
        }
        graph.prune();
        graph
    }

    /// Keeps the problem's start as the sequence to beat, if it is good enough.
    pub fn admit_start(&mut self) {
        let Some(start) = self
            .problem
            .start
            .clone()
            .filter(|start| self.fits_registers(start))
        else {
            return;
        };
        match self.examine(start, Effort::Screen) {
            Ok(find) => self.finds.push(find),
            Err(Case {
                input: [x, y],
                want,
                ..
            }) => self.options.report(Progress::StartFails {
                inputs: (x, (self.problem.inputs() == 2).then_some(y)),
                expected: want,
            }),
        }
    }

    /// Keeps `program` if it passes full verification, or returns a case that it fails.
    pub fn admit_verified(&mut self, program: Program) -> Result<(), Case> {
        self.recall(&program)?;
        let screened = self.examine(program, Effort::Screen)?;
        self.announce(&screened);
        let find = self.finalize(screened)?;
        self.finds.push(find);
        Ok(())
    }

    /// Keeps `graph` if it passes a screening, after tuning where there is a tolerance.
    pub fn admit(&mut self, graph: Graph) -> Option<Graph> {
        let (graph, find) =
            self.screen(self.without_idle_guards(graph), |judge| judge.has_used(1.0))?;
        // Tuning that was cut short could not be repeated.
        if self.has_used(1.0) {
            return None;
        }
        self.announce(&find);
        self.finds.push(find);
        Some(graph)
    }

    /// The shortest find that survives full verification, or as much of it as time allows.
    pub fn verdict(mut self) -> Option<Find> {
        let mut repairs = 0;
        loop {
            let find = self.finds.pop()?;
            let mut graph = Graph::from_program(&find.program);
            if let Ok(find) = self.finalize(find) {
                return Some(find);
            }
            mark_discrete(&mut graph, &self.points);
            let is_over = |judge: &Self| !judge.may_verify(Instant::now());
            match (repairs < REPAIRS)
                .then(|| self.screen(graph, is_over))
                .flatten()
            {
                Some((_, repaired)) => {
                    self.finds.push(repaired);
                    repairs += 1;
                }
                None => repairs = 0,
            }
        }
    }

    fn announce(&self, find: &Find) {
        let length = find.program.code().len();
        self.options.report(Progress::Found { length });
    }

    /// Runs the samples, which include every counterexample so far.
    fn recall(&self, program: &Program) -> Result<(), Case> {
        let graph = Graph::from_program(program);
        let miss = self
            .samples
            .worst(&graph, f64::INFINITY, &mut Scratch::default());
        if miss.error > 1.0 {
            Err(miss.case)
        } else {
            Ok(())
        }
    }

    fn screen(
        &mut self,
        mut graph: Graph,
        is_over: impl Fn(&Self) -> bool,
    ) -> Option<(Graph, Find)> {
        for attempt in 0..REPAIRS {
            if !self.problem.tolerance.is_exact() {
                let tuner = Tuner::new(graph, &self.samples, attempt as u64);
                graph = tuner.run(self.points.clone(), TUNING_GOAL, || is_over(self));
            }
            let program = graph.to_program(&self.problem.signature);
            if let Err(case) = self.recall(&program) {
                self.tests.learn(case);
                return None;
            }
            if let Ok(find) = self.examine(program, Effort::Screen) {
                return Some((graph, find));
            }
        }
        None
    }

    fn finalize(&mut self, screened: Find) -> Result<Find, Case> {
        // What refuted a shorter find may refute this one, and a short sweep could miss it.
        self.recall(&screened.program)?;
        if screened.is_final || self.options.is_stopped() {
            return Ok(screened);
        }
        let started = Instant::now();
        let result = self.examine(screened.program, Effort::Full);
        self.verifying += started.elapsed();
        let mut find = Find {
            rounds: screened.rounds,
            ..result?
        };
        if !find.verification.exhaustive {
            let (sum, earlier) = (&mut find.verification, screened.verification);
            sum.max_ulp = sum.max_ulp.max(earlier.max_ulp);
            sum.max_abs = sum.max_abs.max(earlier.max_abs);
            sum.max_share = sum.max_share.max(earlier.max_share);
        }
        Ok(find)
    }

    /// Runs `program` on the SIMD engine, and learns the cases that it fails.
    fn examine(&mut self, program: Program, effort: Effort) -> Result<Find, Case> {
        let (options, started) = (self.options, Instant::now());
        let go_on = |done| {
            if effort == Effort::Screen {
                return !self.has_used(1.0);
            }
            options.report(Progress::Verifying { done });
            self.may_verify(started)
        };
        let checked = check(self.problem, &self.sampler, &program, effort, go_on);
        checked
            .misses
            .iter()
            .for_each(|miss| self.samples.learn(miss.case));
        if let Some(worst) = checked.misses.first() {
            self.tests.learn(worst.case);
            return Err(worst.case);
        }
        Ok(Find {
            program,
            rounds: self.rounds,
            is_final: effort == Effort::Full || checked.verification.exhaustive,
            verification: checked.verification,
        })
    }
}
