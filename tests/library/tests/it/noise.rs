//! `std/noise`.

use fmag_library_tests::{ANY, Mode, Subnormals, Workbench, run};
use rayon::prelude::*;

use crate::spectrum::Field;

const SIDE: usize = 256;

/// An expression of `x` and `y` on a square grid, row after row.
fn grid(expression: &str, origin: f32, spacing: f32, mode: Mode) -> Vec<f32> {
    let coordinate = |index: usize| origin + index as f32 * spacing;
    let points = (0..SIDE * SIDE).flat_map(|at| [coordinate(at % SIDE), coordinate(at / SIDE)]);
    let program = Workbench::default().expression(expression, &[ANY; 2], mode);
    run(&program, &points.collect::<Vec<_>>(), Subnormals::Kept)
}

#[test]
fn hashes_are_uniform_and_unrelated() {
    let hashes = [
        "hash(x + 256 * y)",
        "hash(f32x2(x, y))",
        "hash2(f32x2(x, y)).y",
        "hash3(f32x3(x, 5, y)).z",
    ];
    for (hash, (origin, spacing)) in hashes
        .into_iter()
        .flat_map(|it| [(-128.0, 1.0), (0.0, 1.0 / 256.0), (6e4, 1.0)].map(|grid| (it, grid)))
    {
        let values = grid(hash, origin, spacing, Mode::Strict);
        assert_eq!(
            values,
            grid(hash, origin, spacing, Mode::Fast),
            "{hash} depends on the mode"
        );
        // Pairs of neighbors should fill an 8 by 8 table evenly. Chi-squared has mean 63 and deviation 11.
        for offset in [1, 2, SIDE, SIDE + 1] {
            let mut counts = [0.0; 64];
            let eighth = |value: f32| ((value * 8.0) as usize).min(7);
            for (&a, &b) in values.iter().zip(&values[offset..]) {
                counts[eighth(a) * 8 + eighth(b)] += 1.0;
            }
            let mean = counts.iter().sum::<f32>() / 64.0;
            let chi_squared: f32 = counts
                .iter()
                .map(|count| (count - mean).powi(2) / mean)
                .sum();
            assert!(
                chi_squared < 130.0,
                "{hash} from {origin} by {spacing}, offset {offset}: {chi_squared}"
            );
        }
    }
}

#[test]
fn noise_is_continuous_and_fills_its_range() {
    let points = ["x + y", "f32x2(x, y)", "f32x3(x, y, x - y)"];
    let kinds = [
        ("value_noise(#)", 0.0),
        ("gradient_noise(#)", -1.0),
        ("fbm(#, 3)", 0.0),
    ];
    for (point, (kind, floor)) in points
        .into_iter()
        .flat_map(|point| kinds.map(|kind| (point, kind)))
    {
        let noise = kind.replace('#', point);
        let coarse = grid(&noise, -40.0, 0.3125, Mode::Fast);
        let (low, high) = coarse.iter().fold((1f32, -1f32), |(low, high), &it| {
            (low.min(it), high.max(it))
        });
        assert!(
            low >= floor && high <= 1.0 && high - low > 0.45 * (1.0 - floor),
            "{noise} spans {low} to {high}"
        );

        let fine = grid(&noise, -2.0, 1.0 / 64.0, Mode::Strict);
        let steps = fine
            .chunks(SIDE)
            .flat_map(|row| row.windows(2).map(|it| it[1] - it[0]));
        let climbs = fine.iter().zip(&fine[SIDE..]).map(|(a, b)| b - a);
        assert!(
            steps.chain(climbs).all(|step| step.abs() < 0.08),
            "{noise} jumps"
        );
    }
    assert!(
        grid("gradient_noise(f32x3(x, y, 3))", -9.0, 1.0, Mode::Strict)
            .iter()
            .all(|it| it.abs() < 1e-6)
    );
}

/// Every shift at once, on strips that are long enough for shifts of 4,096 and on a square.
#[test]
fn no_shift_repeats_a_hash() {
    let hashes = [
        "hash(f32x2(x, y))",
        "hash2(f32x2(x, y)).y",
        "hash(f32x3(x, y, 0.5))",
        "hash3(f32x3(3, x, y)).z",
    ];
    let pixels = [1.0 / 1920.0, 1.0 / 1080.0];
    let grids = [
        ([512, 512], pixels),
        ([512, 512], [1.0; 2]),
        ([8192, 32], pixels),
        ([32, 8192], [1.0; 2]),
    ];
    hashes.par_iter().for_each(|hash| {
        let program = Workbench::default().expression(hash, &[ANY; 2], Mode::Fast);
        for (size, spacing) in grids {
            let (shift, correlation) = Field::sample(&program, size, spacing).strongest_echo();
            assert!(
                correlation < 0.02,
                "{hash} by {spacing:?}: {correlation} at {shift:?}"
            );
        }
    });
}
