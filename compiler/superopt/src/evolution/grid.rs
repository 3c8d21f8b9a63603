//! Inputs that follow a curve: close together where it bends, measured in tolerances.

use fastrand::Rng;
use fmag_fit::cases::{Case, Cases};
use fmag_fit::fit::Points;

use crate::Problem;
use crate::sampler::Sampler;

const CANDIDATES: usize = 1 << 15;
const CASES: usize = 2048;

/// Cases, the most telling first. Every prefix covers the whole range.
pub struct Grid(Vec<Case>);

impl Grid {
    pub fn new(problem: &Problem, sampler: &Sampler) -> Self {
        let mut rng = Rng::with_seed(4);
        let mut inputs: Vec<_> = (0..CANDIDATES).map(|_| sampler.draw(&mut rng)).collect();
        inputs.extend(sampler.axes[0].edges.iter().map(|&edge| [edge, 0.0]));
        inputs.sort_by(|a, b| a[0].total_cmp(&b[0]));
        inputs.dedup();
        let mut all = problem.cases(&inputs);
        all.retain(|case| case.want.is_finite());
        Self(match all.is_empty() {
            true => problem.cases(&inputs[..1]),
            false => fmag_fit::ranked(&all, CASES),
        })
    }

    pub fn points(&self, problem: &Problem) -> Points {
        problem.with_exact(Points::ranked(&self.0))
    }

    pub fn cases(&self, problem: &Problem) -> Cases {
        Cases::new(&[&self.0[..], &problem.exact_cases()].concat())
    }
}
