//! Orders the cases of a curve by how much they tell of it.

use std::collections::BinaryHeap;

use crate::cases::{Case, ulp_of};

/// Up to `most` of the ascending cases, of which there is at least one. The range is split again
/// and again where the curve is furthest from its chord, so every prefix covers all of it.
pub fn ranked(all: &[Case], most: usize) -> Vec<Case> {
    let last = all.len() - 1;
    let mut order = vec![0, last];
    let mut spans = BinaryHeap::from_iter(Span::new(all, 0, last));
    while order.len() < most {
        let Some(span) = spans.pop() else { break };
        order.push(span.split);
        spans.extend(Span::new(all, span.first, span.split));
        spans.extend(Span::new(all, span.split, span.last));
    }
    order.into_iter().map(|index| all[index]).collect()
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
