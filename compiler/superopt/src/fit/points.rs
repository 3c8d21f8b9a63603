//! The few cases that a fit looks at.

use fastrand::Rng;

use super::linear::{POINTS, Row};
use crate::Problem;
use crate::cases::Case;
use crate::sampler::Sampler;

#[derive(Clone)]
pub struct Points {
    pub inputs: [Row; 2],
    pub want: Row,
    pub scale: Row,
    learned: usize,
}

impl Points {
    /// Points that are evenly spread over the sampler's mix, and the ends of the ranges.
    pub fn new(problem: &Problem, sampler: &Sampler) -> Self {
        const STRIDE: usize = 64;
        let mut rng = Rng::with_seed(1);
        let drawn = (0..POINTS * STRIDE).map(|_| sampler.ordinary(&mut rng));
        let mut inputs: Vec<_> = drawn.collect();
        inputs.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let mut inputs: Vec<_> = inputs.into_iter().step_by(STRIDE).collect();
        inputs[0] = sampler.each(|axis| axis.ends()[0]);
        inputs[POINTS - 1] = sampler.each(|axis| axis.ends()[1]);
        Self::of(problem, Case::many(problem, &inputs))
    }

    /// The first of `cases`, which come in falling importance. Learning replaces the later half.
    pub fn ranked(problem: &Problem, cases: &[Case]) -> Self {
        let case = |place: usize| cases[(place / 2 + place % 2 * POINTS / 2) % cases.len()];
        Self::of(problem, (0..POINTS).map(case).collect())
    }

    fn of(problem: &Problem, cases: Vec<Case>) -> Self {
        let mut points = Self {
            inputs: [[0.0; POINTS]; 2],
            want: [0.0; POINTS],
            scale: [0.0; POINTS],
            learned: 0,
        };
        for (index, case) in cases.into_iter().enumerate() {
            points.set(index, case);
        }
        Case::exact(problem)
            .into_iter()
            .for_each(|case| points.learn(case));
        points
    }

    /// Adds a case that a fit got wrong. Such cases take turns in every other place.
    pub fn learn(&mut self, case: Case) {
        const PLACES: usize = POINTS / 2 - 1;
        self.set(1 + 2 * (self.learned * 29 % PLACES), case);
        self.learned += 1;
    }

    fn set(&mut self, index: usize, case: Case) {
        if case.want.is_finite() {
            [self.inputs[0][index], self.inputs[1][index]] = case.input.map(f64::from);
            (self.want[index], self.scale[index]) = (case.want, case.scale);
        }
    }
}
