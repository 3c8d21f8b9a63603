//! Each routine's derivative rule against `f64`, and what a gradient costs.

use fastrand::Rng;
use fmag_library_tests::{ANY, Mode, ROUTINES, Routine, Subnormals, Workbench, run};
use rayon::prelude::*;

/// Sizes from 2^-12 to 2^12, mostly near 1, of either sign.
fn argument(rng: &mut Rng) -> f32 {
    ((rng.f32() * 24.0 - 12.0) * rng.f32()).exp2() * if rng.bool() { 1.0 } else { -1.0 }
}

fn complaints(bench: &mut Workbench, routine: &Routine) -> String {
    let mut rng = Rng::with_seed(5);
    let is_inside = |row: &[f32; 2]| {
        row.iter()
            .zip(routine.domain)
            .all(|(x, it)| (it.0..=it.1).contains(x))
    };
    let drawn = std::iter::repeat_with(|| [(); 2].map(|()| argument(&mut rng)));
    let rows = Vec::from_iter(drawn.filter(is_inside).take(3000));
    let mut complaints = String::new();
    for (axis, name) in ["x", "y"]
        .into_iter()
        .enumerate()
        .take(routine.domain.len())
    {
        let expression = format!("gradient({}, {name})", routine.call);
        let truths = Vec::from_iter(rows.iter().map(|&row| routine.slope(row, axis)));
        assert!(truths.iter().flatten().count() > 1000, "{expression}");
        for mode in Mode::ALL {
            let program = bench.expression(&expression, &[ANY; 2], mode);
            let slopes = run(&program, rows.as_flattened(), Subnormals::Kept);
            for ((row, truth), slope) in rows.iter().zip(&truths).zip(slopes) {
                let is_close =
                    |truth: f64| (f64::from(slope) - truth).abs() <= tolerance(routine, truth);
                if !truth.is_none_or(is_close) {
                    complaints +=
                        &format!("{expression} at {row:?}, {mode:?}: {slope}, not {truth:?}\n");
                    break;
                }
            }
        }
    }
    complaints
}

/// A slope that is made of a value with an absolute error has one too.
fn tolerance(routine: &Routine, truth: f64) -> f64 {
    match routine.name() {
        "tan" => 2e-6 * truth.powf(1.5),
        "tanh" | "sigmoid" | "gelu" => 1e-4,
        "sin" | "cos" | "pow" => 1e-6 + 1e-5 * truth.abs(),
        _ => 2e-5 * truth.abs(),
    }
}

#[test]
fn every_rule_gives_the_slope() {
    let complaints: String = ROUTINES
        .par_iter()
        .map_init(Workbench::default, complaints)
        .collect();
    assert!(complaints.is_empty(), "{complaints}");
}

const FIELDS: &[&str] = &[
    "value_noise(p)",
    "gradient_noise(p)",
    "simplex_noise(p)",
    "fbm(p, 3)",
    "fractal_noise(p, 3)",
    "voronoi(p).distance",
    "curl_noise(p).x",
    "sd_sphere(p, 1)",
    "sd_box(p, f32x3(1, 0.5, 2))",
    "sd_round_box(p, f32x3(1, 0.5, 2), 0.2)",
    "sd_torus(p, 2, 0.5)",
    "sd_cylinder(p, 1, 2)",
    "sd_capsule(p, f32x3(0, 1, 2), f32x3(1), 0.5)",
    "sd_smooth_union(sd_box(p, f32x3(1)), sd_torus(p, 2, 0.5), 0.7)",
    "min(min(min(length(p - 1), length(p + 1)), min(length(p - 2), length(p + 2))), \
        min(min(length(p - 3), length(p + 3)), min(length(p - 0.3), length(p + 0.3)))) - 0.2",
];

#[test]
fn a_field_has_its_gradient_for_three_times_the_price() {
    let mut rng = Rng::with_seed(6);
    let points = Vec::from_iter((0..3000).map(|_| rng.f32() * 6.0 - 3.0));
    FIELDS
        .par_iter()
        .for_each_init(Workbench::default, |bench, field| {
            let source = |result: &str, body: &str| {
                format!(
                    "import \"std/noise\"; import \"std/sdf\";
                fn field(p: f32x3) -> f32 {{ return {field}; }}
                fn main(@range(-4, 4) p: f32x3) -> {result} {{ let v = field(p); return {body}; }}"
                )
            };
            for mode in Mode::ALL {
                let value = bench.compile(&source("f32", "v"), mode);
                let both = bench.compile(&source("f32x4", "f32x4(gradient(v, p), v)"), mode);
                let lengths = [&value, &both].map(|it| it.code().len());
                assert!(lengths[1] <= 3 * lengths[0], "{field} takes {lengths:?}");

                let slopes = run(&both, &points, Subnormals::Kept);
                for axis in 0..3 {
                    let [before, after] = [-1.0, 1.0].map(|side| {
                        let mut moved = points.clone();
                        moved.chunks_mut(3).for_each(|it| it[axis] += side / 1024.0);
                        run(&value, &moved, Subnormals::Kept)
                    });
                    let differences = before.iter().zip(after).map(|(a, b)| (b - a) * 512.0);
                    // A few steps straddle a crease.
                    let errors = differences
                        .zip(slopes.chunks(4))
                        .map(|(it, slope)| (it - slope[axis]).abs());
                    assert!(
                        errors.filter(|&it| it < 5e-3).count() > 990,
                        "{field} along {axis}"
                    );
                }
            }
        });
}

#[test]
fn a_hash_has_no_slope() {
    let mut bench = Workbench::default();
    for hash in [
        "hash(x)",
        "hash2(f32x2(x, y)).y",
        "hash3(y, seed = x).z",
        "voronoi(f32x2(x, y)).id",
    ] {
        let program = bench.expression(&format!("gradient({hash}, x)"), &[ANY; 2], Mode::Strict);
        assert_eq!(
            run(&program, &[0.3, 1.7], Subnormals::Kept),
            [0.0],
            "{hash}"
        );
    }
}
