//! Outside its domain a routine may be wrong, but the optimizer still relies on its stated range.

use fastrand::Rng;
use fmag_library_tests::{ANY, Interval, Mode, ROUTINES, Subnormals, Workbench, run, samples};
use rayon::prelude::*;

const OTHER_CALLS: &[&str] = &[
    "smoothstep(0, 1, x)",
    "mix(0.1, 0.7, fract(x))",
    "mod(x, 4)",
    "mod(x, y)",
    "x % y",
    "pow(x, 1.5)",
    "y / sqrt(abs(x))",
    "normalize(f32x2(x, y)).x",
    "smoothstep(0, y, x)",
    "hash(x)",
    "value_noise(x)",
];

/// These are long, and their stated ranges do not follow those of their arguments.
const MODULE_CALLS: &[&str] = &[
    "hash2(f32x2(x, y)).y",
    "hash3(f32x3(x, y, x)).z",
    "value_noise(f32x3(x, y, x))",
    "gradient_noise(x)",
    "gradient_noise(f32x3(x, y, y))",
    "simplex_noise(f32x2(x, y))",
    "simplex_noise(f32x3(x, y, y), seed = x)",
    "curl_noise(f32x3(x, y, x)).z",
    "voronoi(f32x2(x, y)).second",
    "blackbody(x).g",
    "tonemap_agx(f32x3(x, y, x)).r",
    "ramp([0.1, 0.3, 0.3, 0.7], [0, 1, -3, 0.2], x)",
    "tonemap_reinhard(x)",
    "tonemap_aces(x)",
];

/// Calls `trials` for each call and mode, to give ranges and rows that keep them.
fn check(more: &[&str], trials: impl Fn(&mut Rng) -> Vec<([Interval; 2], Vec<f32>)> + Sync) {
    let calls = ROUTINES.iter().map(|it| it.call);
    let calls = Vec::from_iter(calls.chain(OTHER_CALLS.iter().chain(more).copied()));
    let complain = |bench: &mut Workbench, call: &&str| {
        let (mut rng, mut complaints) = (Rng::with_seed(1), String::new());
        for mode in Mode::ALL {
            for (ranges, rows) in trials(&mut rng) {
                let results = run(
                    &bench.with_range(call, &ranges, mode),
                    &rows,
                    Subnormals::Kept,
                );
                let mut pairs = rows.chunks(2).zip(results.chunks(3));
                if let Some((row, result)) = pairs.find(|(_, it)| it[0] < it[1] || it[0] > it[2]) {
                    complaints +=
                        &format!("{call} of {row:?} in {ranges:?}, {mode:?}: {result:?}\n");
                }
            }
        }
        complaints
    };
    let complaints: String = calls
        .par_iter()
        .map_init(Workbench::default, complain)
        .collect();
    assert!(complaints.is_empty(), "{complaints}");
}

#[test]
fn stated_ranges_hold_for_every_argument() {
    let mut rows = samples::rows(&[ANY; 2], 50_000);
    let mut rng = Rng::with_seed(2);
    let values = samples::every_exponent(32);
    for &x in &values {
        let other = values[rng.usize(..values.len())];
        rows.extend([x, other, other, x, x, x * 0.75]);
    }
    check(MODULE_CALLS, |_| vec![([ANY; 2], rows.clone())]);
}

#[test]
fn stated_ranges_hold_at_the_ends_of_an_arguments_range() {
    const POINTS: [f32; 13] = [
        -1e30, -1e4, -3.0, -1.0, -0.3, -1e-20, 0.0, 1e-20, 0.3, 1.0, 3.0, 1e4, 1e30,
    ];
    check(&[], |rng| {
        let trial = |_| {
            let [x, y] = [(); 2].map(|()| {
                let first = rng.usize(..POINTS.len() - 1);
                let last = rng.usize(first + 1..POINTS.len());
                // Signs change at 0, so it is an end more often than not.
                match (rng.u8(..3), POINTS.len() / 2) {
                    (0, zero) if first < zero => &POINTS[first..=zero],
                    (1, zero) if last > zero => &POINTS[zero..=last],
                    _ => &POINTS[first..=last],
                }
            });
            let rows = x.iter().flat_map(|&x| y.iter().flat_map(move |&y| [x, y]));
            ([x, y].map(|it| (it[0], it[it.len() - 1])), rows.collect())
        };
        (0..40).map(trial).collect()
    });
}

#[test]
fn the_root_of_a_finite_size_is_a_number() {
    let (bench, sizes) = (&mut Workbench::default(), samples::every_exponent(8));
    let ends = [0.0, 1e-42, 1e-37, 1e-20, 0.5, 3.0, 1e4, 1e30, f32::MAX];
    for (index, &low) in ends.iter().enumerate() {
        for (&high, mode) in ends[index + 1..]
            .iter()
            .flat_map(|it| Mode::ALL.map(|mode| (it, mode)))
        {
            let program = bench.expression("sqrt(x)", &[(low, high)], mode);
            let inputs = Vec::from_iter(sizes.iter().map(|it| it.max(low).min(high)));
            for subnormals in [Subnormals::Kept, Subnormals::Flushed] {
                let is_number = run(&program, &inputs, subnormals)
                    .iter()
                    .all(|it| !it.is_nan());
                assert!(is_number, "from {low} to {high} in {mode:?}");
            }
        }
    }
}
