//! The cases of a problem.

use fastrand::Rng;
use fmag_fit::cases::{Case, Input, ulp_of};
use fmag_fit::fit::{POINTS, Points};

use crate::Problem;
use crate::sampler::Sampler;

/// Stands in for a tolerance of zero, so that errors can always be divided by it.
const LEAST_ALLOWED: f64 = 1e-100;

impl Problem {
    pub(crate) fn case(&self, input: Input, want: f64) -> Case {
        let scale = self.tolerance.allowed(want).max(LEAST_ALLOWED).recip();
        Case { input, want, scale }
    }

    pub(crate) fn cases(&self, inputs: &[Input]) -> Vec<Case> {
        let rows = inputs.iter().flat_map(|input| &input[..self.inputs()]);
        let rows: Vec<f32> = rows.copied().collect();
        let mut wanted = vec![0.0; inputs.len()];
        self.evaluate(&rows, &mut vec![0.0; inputs.len()], &mut wanted);
        let pairs = inputs.iter().zip(wanted);
        pairs.map(|(&input, want)| self.case(input, want)).collect()
    }

    /// The cases that allow no error. Their scale is finite, so that a near miss can be told apart.
    pub(crate) fn exact_cases(&self) -> Vec<Case> {
        let inputs: Vec<Input> = self.exact_at.iter().map(|&x| [x, 0.0]).collect();
        let tighten = |case: Case| {
            let want = f64::from(case.want as f32);
            Case {
                want,
                scale: 4.0 / ulp_of(want),
                ..case
            }
        };
        self.cases(&inputs).into_iter().map(tighten).collect()
    }

    /// Points that are evenly spread over the sampler's mix, and the ends of the ranges.
    pub(crate) fn spread_points(&self, sampler: &Sampler) -> Points {
        const STRIDE: usize = 64;
        let mut rng = Rng::with_seed(1);
        let drawn = (0..POINTS * STRIDE).map(|_| sampler.ordinary(&mut rng));
        let mut inputs: Vec<_> = drawn.collect();
        inputs.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let mut inputs: Vec<_> = inputs.into_iter().step_by(STRIDE).collect();
        inputs[0] = sampler.each(|axis| axis.ends()[0]);
        inputs[POINTS - 1] = sampler.each(|axis| axis.ends()[1]);
        self.with_exact(Points::of(&self.cases(&inputs)))
    }

    pub(crate) fn with_exact(&self, mut points: Points) -> Points {
        (self.exact_cases().into_iter()).for_each(|case| points.learn(case));
        points
    }
}
