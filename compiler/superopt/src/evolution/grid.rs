//! Inputs that follow a curve: close together where it bends, measured in tolerances.

use std::collections::BinaryHeap;

use fastrand::Rng;

use crate::Problem;
use crate::cases::{Case, Cases};
use crate::fit::Points;
use crate::problem::ulp_of;
use crate::sampler::Sampler;

const CANDIDATES: usize = 1 << 15;
const CASES: usize = 2048;

/// Cases, the most telling first. Every prefix covers the whole range.
pub struct Grid(Vec<Case>);

impl Grid {
    /// Splits the range again and again, where the curve is furthest from its chord.
    pub fn new(problem: &Problem, sampler: &Sampler) -> Self {
        let mut rng = Rng::with_seed(4);
        let mut inputs: Vec<_> = (0..CANDIDATES).map(|_| sampler.draw(&mut rng)).collect();
        inputs.extend(sampler.axes[0].edges.iter().map(|&edge| [edge, 0.0]));
        inputs.sort_by(|a, b| a[0].total_cmp(&b[0]));
        inputs.dedup();
        let mut all = Case::many(problem, &inputs);
        all.retain(|case| case.want.is_finite());
        let Some(last) = all.len().checked_sub(1) else {
            return Self(Case::many(problem, &inputs[..1]));
        };
        let mut order = vec![0, last];
        let mut spans = BinaryHeap::from_iter(Span::new(&all, 0, last));
        while order.len() < CASES {
            let Some(span) = spans.pop() else { break };
            order.push(span.split);
            spans.extend(Span::new(&all, span.first, span.split));
            spans.extend(Span::new(&all, span.split, span.last));
        }
        Self(order.into_iter().map(|index| all[index]).collect())
    }

    pub fn points(&self, problem: &Problem) -> Points {
        Points::ranked(problem, &self.0)
    }

    pub fn cases(&self, problem: &Problem) -> Cases {
        Cases::new(&[&self.0[..], &Case::exact(problem)].concat())
    }
}

/// The candidates between two chosen ones, and where to split them.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Span {
    /// The bits of a number that is not negative.
    urgency: u64,
    first: usize,
    split: usize,
    last: usize,
}

impl Span {
    fn new(all: &[Case], first: usize, last: usize) -> Option<Self> {
        let x = |index: usize| f64::from(all[index].input[0]);
        let slope = (all[last].want - all[first].want) / (x(last) - x(first));
        let bend = |index: usize| {
            let Case { want, scale, .. } = all[index];
            let gap = (all[first].want + slope * (x(index) - x(first)) - want).abs();
            // Rounding is no bend.
            ((gap - 2.0 * ulp_of(want)) * scale).max(0.0)
        };
        let split = (first + 1..last).max_by_key(|&index| bend(index).to_bits())?;
        // A fit can stray where the curve is straight too, so a wide span is never at ease.
        let share = (last - first) as f64 / all.len() as f64;
        let is_straight = bend(split) < 1e-3;
        Some(Self {
            urgency: (bend(split) + 64.0 * share * share).to_bits(),
            first,
            split: if is_straight {
                first.midpoint(last)
            } else {
                split
            },
            last,
        })
    }
}
