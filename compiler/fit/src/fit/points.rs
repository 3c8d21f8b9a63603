//! The few cases that a fit looks at.

use super::linear::{POINTS, Row};
use crate::cases::Case;

#[derive(Clone)]
pub struct Points {
    pub inputs: [Row; 2],
    pub want: Row,
    pub scale: Row,
    learned: usize,
}

impl Points {
    /// The first of `cases`, which come in falling importance. Learning replaces the later half.
    pub fn ranked(cases: &[Case]) -> Self {
        let case = |place: usize| cases[(place / 2 + place % 2 * POINTS / 2) % cases.len()];
        Self::of(&Vec::from_iter((0..POINTS).map(case)))
    }

    pub fn of(cases: &[Case]) -> Self {
        let mut points = Self {
            inputs: [[0.0; POINTS]; 2],
            want: [0.0; POINTS],
            scale: [0.0; POINTS],
            learned: 0,
        };
        for (index, &case) in cases.iter().enumerate() {
            points.set(index, case);
        }
        points
    }

    /// The least and the greatest first input.
    pub fn span(&self) -> (f64, f64) {
        let ends = |(low, high): (f64, f64), &x: &f64| (low.min(x), high.max(x));
        (self.inputs[0].iter()).fold((f64::INFINITY, f64::NEG_INFINITY), ends)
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
