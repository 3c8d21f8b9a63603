//! Spectra and correlations of a function of `x` and `y`.

use std::f64::consts::TAU;

use fmag_bytecode::Program;
use fmag_library_tests::{Subnormals, run};

type Complex = (f64, f64);

/// Samples on a grid, row after row, less their mean.
pub struct Field {
    width: usize,
    values: Vec<Complex>,
}

impl Field {
    /// At the centers of a grid's cells. Both sizes are powers of two.
    pub fn sample(program: &Program, [width, height]: [usize; 2], spacing: [f32; 2]) -> Self {
        let center = |index: usize, axis: usize| (index as f32 + 0.5) * spacing[axis];
        let points =
            (0..width * height).flat_map(|at| [center(at % width, 0), center(at / width, 1)]);
        let values = run(program, &Vec::from_iter(points), Subnormals::Kept);
        let mean = values.iter().map(|&it| f64::from(it)).sum::<f64>() / values.len() as f64;
        let values = values
            .iter()
            .map(|&it| (f64::from(it) - mean, 0.0))
            .collect();
        Self { width, values }
    }

    /// The shift under which the field is most like itself, and the size of that correlation.
    ///
    /// Shifts wrap around, which hides at most half of a correlation for each axis.
    pub fn strongest_echo(self) -> ([usize; 2], f64) {
        let Self { width, values } = self.power().transform();
        let echoes = values.iter().map(|it| (it.0 / values[0].0).abs());
        let (at, size) = echoes
            .enumerate()
            .skip(1)
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap();
        ([at % width, at / width], size)
    }

    /// Each frequency, in cycles for one sample, and its share of the power.
    pub fn spectrum(self) -> Vec<([f64; 2], f64)> {
        let Self { width, values } = self.power();
        let (height, total) = (
            values.len() / width,
            values.iter().map(|it| it.0).sum::<f64>(),
        );
        let cycles = |at: usize, size: usize| (at as f64 / size as f64 + 0.5) % 1.0 - 0.5;
        let bin = |(at, power): (usize, &Complex)| {
            (
                [cycles(at % width, width), cycles(at / width, height)],
                power.0 / total,
            )
        };
        values.iter().enumerate().map(bin).collect()
    }

    fn power(self) -> Self {
        let mut field = self.transform();
        for (re, im) in &mut field.values {
            (*re, *im) = (*re * *re + *im * *im, 0.0);
        }
        field
    }

    /// The Fourier transform along both axes.
    fn transform(mut self) -> Self {
        for _axis in 0..2 {
            let (width, height) = (self.width, self.values.len() / self.width);
            let turns =
                Vec::from_iter((0..width / 2).map(|k| (-TAU * k as f64 / width as f64).sin_cos()));
            self.values
                .chunks_mut(width)
                .for_each(|row| fourier(row, &turns));
            let transposed =
                (0..width * height).map(|at| self.values[at % height * width + at / height]);
            (self.values, self.width) = (transposed.collect(), height);
        }
        self
    }
}

/// The radix-2 transform, given the sine and cosine of each step of half a turn.
fn fourier(row: &mut [Complex], turns: &[(f64, f64)]) {
    let bits = row.len().ilog2();
    for at in 0..row.len() {
        row.swap(at, at.max(at.reverse_bits() >> (usize::BITS - bits)));
    }
    for half in (0..bits).map(|level| 1 << level) {
        for block in row.chunks_mut(2 * half) {
            let (evens, odds) = block.split_at_mut(half);
            let turns = turns.iter().step_by(turns.len() / half);
            for ((a, b), (sin, cos)) in evens.iter_mut().zip(odds).zip(turns) {
                let turned = (b.0 * cos - b.1 * sin, b.0 * sin + b.1 * cos);
                (*a, *b) = (
                    (a.0 + turned.0, a.1 + turned.1),
                    (a.0 - turned.0, a.1 - turned.1),
                );
            }
        }
    }
}
