//! `std/noise`.

use fastrand::Rng;
use fmag_library_tests::{ANY, Mode, Subnormals, Workbench, run};
use rayon::prelude::*;

use crate::assert_close;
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
        ("simplex_noise(0.4 * #)", -1.0),
        ("fractal_noise(0.3 * #, 2.5)", -1.0),
    ];
    for (point, (kind, floor)) in points
        .into_iter()
        .flat_map(|point| kinds.map(|kind| (point, kind)))
    {
        if kind.contains('*') && point == "x + y" {
            continue;
        }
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
        "hash(x + 1000 * y, seed = 3)",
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

/// A program that imports the module, and its results for rows of inputs.
fn results(function: &str, rows: &[f32]) -> Vec<f32> {
    let source = format!("import \"std/noise\"; fn main{function}");
    let program = Workbench::default().compile(&source, Mode::Fast);
    run(&program, rows, Subnormals::Kept)
}

/// Seeded numbers of sizes up to 40.
fn scattered(count: usize) -> Vec<f32> {
    let mut rng = Rng::with_seed(3);
    (0..count).map(|_| rng.f32() * 80.0 - 40.0).collect()
}

/// Pictures depend on these. The values are those of the release.
#[test]
fn the_first_noises_keep_their_values() {
    let function = "(p: f32x3) -> (f32x3, f32x3, f32x3) {
        return (f32x3(value_noise(p.x), value_noise(p.xy), value_noise(p)),
            f32x3(gradient_noise(p.x), gradient_noise(p.xy), gradient_noise(p)),
            f32x3(fbm(p.x, 3), fbm(p.xy, 2.5), fbm(p, 8)));
    }";
    let released = [
        0.2323294,
        0.3503563,
        0.47237617,
        0.30190897,
        0.2788149,
        -0.18898928,
        0.28463554,
        0.48663503,
        0.53073454,
    ];
    assert_close(
        "noise",
        &results(function, &[1.7, -23.4, 508.9]),
        &released,
        1e-7,
    );
}

#[test]
fn seeds_give_unrelated_patterns() {
    let noises = [
        "hash(p, #)",
        "hash2(p.x, #).y",
        "value_noise(p.xy, #)",
        "gradient_noise(p, #)",
        "fbm(p, 2, #)",
        "simplex_noise(p.xy, #)",
        "simplex_noise(p, #)",
        "fractal_noise(p, 2, seed = #)",
        "curl_noise(p, #).x",
        "voronoi(p.xy, seed = #).id",
    ];
    let points = scattered(3 * 20_000);
    noises.par_iter().for_each(|noise| {
        let seeded = ["0", "1", "2", "1000.5"].map(|seed| noise.replace('#', seed));
        let function = format!(
            "(p: f32x3) -> f32x4 {{ return f32x4({}); }}",
            seeded.join(", ")
        );
        let values = results(&function, &points);
        let mean = values.iter().sum::<f32>() / values.len() as f32;
        let moment = |a: usize, b: usize| -> f32 {
            values
                .chunks(4)
                .map(|it| (it[a] - mean) * (it[b] - mean))
                .sum()
        };
        for (a, b) in [(0, 1), (1, 2), (0, 2), (0, 3)] {
            let correlation = moment(a, b) / moment(a, a);
            assert!(correlation.abs() < 0.05, "{noise}: {correlation}");
        }
    });
}

#[test]
fn simplex_noise_has_one_band_and_no_direction() {
    const SPACING: f32 = 0.2;
    for point in ["f32x2(x, y)", "f32x3(x, y, 0.37 * x)", "f32x3(x, 0.3, y)"] {
        let noise = format!("simplex_noise({point})");
        let program = Workbench::default().expression(&noise, &[ANY; 2], Mode::Fast);
        let (mut band, mut sectors) = (0.0, [0.0; 8]);
        for ([across, up], share) in Field::sample(&program, [512; 2], [SPACING; 2]).spectrum() {
            if (0.2..1.7).contains(&(across.hypot(up) / f64::from(SPACING))) {
                band += share;
                sectors[(up.atan2(across).to_degrees() + 360.1) as usize % 180 * 8 / 180] += share;
            }
        }
        assert!(band > 0.93, "{noise} has {band} of its power in its band");
        let is_even = |share: &f64| (share * 8.0 / band - 1.0).abs() < 0.2;
        assert!(sectors.iter().all(is_even), "{noise} leans: {sectors:?}");

        // One sample to a cell shows whether a shift of the grid repeats it.
        let (shift, correlation) = Field::sample(&program, [512; 2], [1.37; 2]).strongest_echo();
        assert!(correlation < 0.02, "{noise}: {correlation} at {shift:?}");
    }
}

#[test]
fn a_fraction_of_an_octave_fades_in() {
    let function = "(p: f32x2, octaves: f32) -> f32x2 {
        return f32x2(fractal_noise(p, octaves), simplex_noise(p));
    }";
    let rows = (90..=820u16).flat_map(|step| [3.3, 4.7, f32::from(step) / 100.0]);
    let values = results(function, &Vec::from_iter(rows));
    assert_close("one octave", &values[..1], &values[1..2], 1e-5);
    let steps = Vec::from_iter(values.windows(3).step_by(2).map(|it| (it[2] - it[0]).abs()));
    assert!(steps.iter().all(|&step| step < 0.01));
    assert!(steps[10..710].iter().filter(|&&step| step > 0.0).count() > 690);
}

#[test]
fn curl_noise_has_unit_speed_and_no_divergence() {
    let function = "(p: f32x3) -> f32x4 {
        let e = f32x2(1 / 512, 0);
        let across = (curl_noise(p + e.xyy) - curl_noise(p - e.xyy)).x;
        let up = (curl_noise(p + e.yxy) - curl_noise(p - e.yxy)).y;
        let deep = (curl_noise(p + e.yyx) - curl_noise(p - e.yyx)).z;
        let flat = (curl_noise(p.xy + e) - curl_noise(p.xy - e)).x + (curl_noise(p.xy + e.yx) - curl_noise(p.xy - e.yx)).y;
        return f32x4(length(curl_noise(p)), length(curl_noise(p.xy)), f32x2(across + up + deep, flat) * 256);
    }";
    let values = results(function, &scattered(3 * 20_000));
    let typical =
        |at: usize| (values.chunks(4).map(|it| it[at] * it[at]).sum::<f32>() / 2e4).sqrt();
    assert_close("speed", &[typical(0), typical(1)], &[1.0; 2], 0.03);
    // Each of the terms is about 2.
    let largest = |at: usize| values.chunks(4).map(|it| it[at].abs()).fold(0.0, f32::max);
    assert_close("divergence", &[largest(2), largest(3)], &[0.0; 2], 0.06);
}

/// The shares of places where `voronoi` misses the nearest and the second nearest point.
fn voronoi_misses(axes: usize, jitter: f32) -> [f32; 2] {
    const PLACES: usize = 30_000;
    const CELLS: usize = 20;
    // With little jitter, each point is the nearest to its own whole coordinates.
    let cell = |at: usize| (0..axes).map(move |axis| (at / CELLS.pow(axis as u32) % CELLS) as f32);
    let cells = Vec::from_iter((0..CELLS.pow(axes as u32)).flat_map(cell));
    let function = format!(
        "(p: f32x{axes}) -> f32x{axes} {{ return p + voronoi(p, 0.25).offset * {}; }}",
        jitter * 4.0
    );
    let points = results(&function, &cells);

    let places = Vec::from_iter(scattered(axes * PLACES).iter().map(|it| it * 0.18 + 9.5));
    let function = format!(
        "(p: f32x{axes}) -> f32x3 {{ let v = voronoi(p, {jitter}); return f32x3(v.distance, v.second, length(v.offset)); }}"
    );
    let mut misses = [0.0; 2];
    for (place, found) in places
        .chunks(axes)
        .zip(results(&function, &places).chunks(3))
    {
        let mut nearest = [f32::MAX; 2];
        for step in 0..5usize.pow(axes as u32) {
            let along =
                |axis: usize| place[axis].round() as usize + step / 5usize.pow(axis as u32) % 5 - 2;
            let at: usize = (0..axes)
                .map(|axis| along(axis) * CELLS.pow(axis as u32))
                .sum();
            let squares = place
                .iter()
                .zip(&points[at * axes..])
                .map(|(a, b)| (a - b).powi(2));
            let distance = squares.sum::<f32>().sqrt();
            nearest = [
                nearest[0].min(distance),
                nearest[1].min(nearest[0].max(distance)),
            ];
        }
        assert_close("the offset", &found[..1], &found[2..], 1e-5);
        for rank in 0..2 {
            misses[rank] += f32::from((found[rank] - nearest[rank]).abs() > 1e-5) / PLACES as f32;
        }
    }
    misses
}

#[test]
fn voronoi_finds_the_nearest_points() {
    for (axes, safe) in [(2, 0.65), (3, 0.46)] {
        assert_eq!(voronoi_misses(axes, safe)[0], 0.0);
        let misses = voronoi_misses(axes, 1.0);
        assert!(misses[0] < 1e-4 && misses[1] < 1e-3, "{misses:?}");
    }
}
