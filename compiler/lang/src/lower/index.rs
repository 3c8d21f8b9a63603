//! Indices that are only known when running. They choose among the elements with guards.
//!
//! No guard holds for a NaN, which so names the first element. The guards are explicit `fma`s,
//! since fast math would merge their constants with those of the index, and round them.

use super::scalar::{Operation, Scalar};
use super::{Lowerer, Outcome};
use crate::intrinsic::Intrinsic;
use crate::parse::BinaryOperator as B;

/// Halving keeps a guard and a value alive for each level, which a shorter array does not repay.
const FEWEST_HALVED: usize = 32;

/// For each scalar of the result, what each element has there.
pub(super) type Candidates = [Vec<Scalar>];

impl<'db> Lowerer<'db> {
    /// The scalars of the element that an index names.
    pub(super) fn look_up(
        &mut self,
        index: Scalar,
        candidates: &Candidates,
    ) -> Outcome<'db, Vec<Scalar>> {
        let index = self.sharpen(index)?;
        if candidates[0].len() < FEWEST_HALVED {
            return self.step_through(index, candidates);
        }
        let is_shorter = self.halving_is_shorter(index, candidates)?;
        self.either(is_shorter, |this, halves| match halves {
            true => this.halve(index, candidates),
            false => this.step_through(index, candidates),
        })
    }

    /// Stepping pays only for the elements that the range of the index reaches.
    fn halving_is_shorter(
        &mut self,
        index: Scalar,
        candidates: &Candidates,
    ) -> Outcome<'db, Scalar> {
        let (count, width) = (candidates[0].len(), candidates.len());
        let length = (count - 1) * width + (2 + width) * levels(count);
        let value = self.value(index);
        let [low, high, _] = self
            .build(|builder| builder.range_of(value))?
            .map(Scalar::Value);
        let low = self.operate(
            Operation::Intrinsic(Intrinsic::Max),
            [low, Scalar::Known(0.0)],
        )?;
        let high = self.operate(
            Operation::Intrinsic(Intrinsic::Min),
            [high, Scalar::Known(count as f32)],
        )?;
        let reach = self.operate(Operation::Binary(B::Subtract), [high, low])?;
        let even = Scalar::Known(length as f32 / (width + 1) as f32);
        self.operate(Operation::Binary(B::Greater), [reach, even])
    }

    /// Takes each element in turn if the index has reached it.
    fn step_through(
        &mut self,
        index: Scalar,
        candidates: &Candidates,
    ) -> Outcome<'db, Vec<Scalar>> {
        let mut chosen = Vec::from_iter(candidates.iter().map(|it| it[0]));
        for element in 1..candidates[0].len() {
            let guard = self.has_reached(index, element)?;
            for (chosen, scalars) in chosen.iter_mut().zip(candidates) {
                *chosen = self.choice(scalars[element], *chosen, guard)?;
            }
        }
        Ok(chosen)
    }

    /// Has one guard for each binary digit of the index.
    fn halve(&mut self, mut index: Scalar, candidates: &Candidates) -> Outcome<'db, Vec<Scalar>> {
        let mut digits = Vec::new();
        for half in (0..levels(candidates[0].len()))
            .rev()
            .map(|level| 1 << level)
        {
            let digit = self.has_reached(index, half)?;
            let less = [
                index,
                Scalar::Known(1.0),
                Scalar::Known(-(half as f32)),
                index,
                digit,
            ];
            index = self.operate(Operation::Intrinsic(Intrinsic::Fmag), less)?;
            digits.push(digit);
        }
        candidates
            .iter()
            .map(|it| self.by_digits(it, &digits))
            .collect()
    }

    /// Digits that lead past the end give the last scalar.
    fn by_digits(&mut self, scalars: &[Scalar], digits: &[Scalar]) -> Outcome<'db, Scalar> {
        let ([_, _, ..], [digit, lower @ ..]) = (scalars, digits) else {
            return Ok(scalars[0]);
        };
        let half = 1 << lower.len();
        let low = self.by_digits(&scalars[..half.min(scalars.len())], lower)?;
        let high = self.by_digits(&scalars[half.min(scalars.len() - 1)..], lower)?;
        self.choice(high, low, *digit)
    }

    /// For each element, a guard that holds where the index names it.
    pub(super) fn hits(&mut self, index: Scalar, count: usize) -> Outcome<'db, Vec<Scalar>> {
        let index = self.sharpen(index)?;
        let (mut hits, mut reached) = (Vec::new(), Scalar::Known(1.0));
        for next in 1..count {
            let has_passed = self.has_reached(index, next)?;
            hits.push(self.choice(Scalar::Known(0.0), reached, has_passed)?);
            reached = has_passed;
        }
        hits.push(reached);
        Ok(hits)
    }

    /// The library's own tables blend across their joints, and need no exact index.
    fn sharpen(&mut self, index: Scalar) -> Outcome<'db, Scalar> {
        match index {
            Scalar::Value(value) if !self.item.file(self.db).is_library(self.db) => self
                .build(|builder| builder.sharpen(value))
                .map(Scalar::Value),
            _ => Ok(index),
        }
    }

    fn has_reached(&mut self, index: Scalar, element: usize) -> Outcome<'db, Scalar> {
        let below = Scalar::Known(-(element as f32).next_down());
        self.operate(
            Operation::Intrinsic(Intrinsic::Fma),
            [index, Scalar::Known(1.0), below],
        )
    }
}

/// The binary digits of the greatest index.
fn levels(count: usize) -> usize {
    count.next_power_of_two().ilog2() as usize
}
