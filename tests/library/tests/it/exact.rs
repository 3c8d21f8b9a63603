//! The results that strict math gives exactly.

use fastrand::Rng;
use fmag_library_tests::{ANY, Interval, Mode, Subnormals, Workbench, run};

/// Runs a strict expression on rows of arguments, and counts the results that are not as expected.
fn misses<const N: usize>(
    expression: &str,
    ranges: [Interval; N],
    cases: impl IntoIterator<Item = ([f32; N], f32)>,
) -> Vec<([f32; N], f32)> {
    let is_promised = |row: &[f32; N]| {
        row.iter()
            .zip(ranges)
            .all(|(x, it)| (it.0..=it.1).contains(x))
    };
    let (rows, expected): (Vec<_>, Vec<_>) =
        cases.into_iter().filter(|it| is_promised(&it.0)).unzip();
    assert!(!rows.is_empty());
    let program = Workbench::default().expression(expression, &ranges, Mode::Strict);
    let found = run(&program, rows.as_flattened(), Subnormals::Kept);
    let results = rows.into_iter().zip(found).zip(expected);
    results
        .filter(|((_, found), expected)| found != expected)
        .map(|it| it.0)
        .collect()
}

#[track_caller]
fn assert_exact<const N: usize>(
    expression: &str,
    ranges: [Interval; N],
    cases: impl IntoIterator<Item = ([f32; N], f32)>,
) {
    let misses = misses(expression, ranges, cases);
    assert!(
        misses.is_empty(),
        "{expression} on {ranges:?} misses {} times, first {:?}",
        misses.len(),
        misses[0]
    );
}

/// A number of up to 12 bits, of either sign, times a power of two up to `reach` either way.
fn short_number(rng: &mut Rng, reach: i32) -> f32 {
    let digits = rng.i16(1..4096) * if rng.bool() { 1 } else { -1 };
    (f64::from(digits) * 2f64.powi(rng.i32(-reach..=reach) - 6)) as f32
}

/// Rows of a dividend and a divisor, with a quotient that is an `f32`.
fn exact_quotients(divisor: impl Fn(&mut Rng) -> f32) -> Vec<([f32; 2], f32)> {
    let mut rng = Rng::with_seed(1);
    let cases = (0..200_000).map(|_| {
        let (quotient, b) = (short_number(&mut rng, 130), divisor(&mut rng));
        ([quotient * b, b], quotient)
    });
    let is_normal = |([a, b], quotient): &([f32; 2], f32)| {
        (a / 2.0).is_normal() && b.is_normal() && quotient.is_normal()
    };
    cases.filter(is_normal).collect()
}

#[test]
fn quotients() {
    let cases = exact_quotients(|rng| short_number(rng, 130));
    for range in [
        ANY,
        (0.0, f32::MAX),
        (1.0, f32::MAX),
        (1.0, 2.0),
        (-1e6, -1e-3),
    ] {
        assert_exact("x / y", [ANY, range], cases.clone());
    }
    let extremes = [f32::MAX, 3e38, 1e38, f32::MIN_POSITIVE, 1.5e-38];
    assert_exact("x / y", [ANY; 2], extremes.map(|x| ([x, -x], -1.0)));
}

#[test]
fn quotients_by_a_constant() {
    for divisor in [
        3.0,
        -7.0,
        10.0,
        255.0,
        0.25,
        0.375,
        1e4,
        4095.0 * 2f32.powi(100),
    ] {
        assert_exact(
            &format!("x / {divisor:e}"),
            [ANY; 2],
            exact_quotients(|_| divisor),
        );
    }
}

#[test]
fn quotients_of_whole_numbers_round_correctly() {
    let wholes = || (1..=1000u16).map(f32::from);
    let pairs = || wholes().flat_map(|a| wholes().map(move |b| ([a, b], a / b)));
    assert_exact("x / y", [ANY; 2], pairs());
    assert_exact("x / y", [(1.0, 1000.0); 2], pairs());
    for b in [3.0, 10.0, 255.0, 0.1, std::f32::consts::PI] {
        assert_exact(&format!("x / {b}"), [ANY], wholes().map(|a| ([a], a / b)));
    }
}

#[test]
fn nearly_all_quotients_and_roots_round_correctly() {
    let mut rng = Rng::with_seed(2);
    let rows: Vec<_> = (0..1_000_000)
        .map(|_| [(); 2].map(|()| 1.0 + 3.0 * rng.f32()))
        .collect();
    assert!(
        misses(
            "x / y",
            [ANY; 2],
            rows.iter().map(|&[a, b]| ([a, b], a / b))
        )
        .len()
            <= 2
    );
    assert!(misses("sqrt(x)", [ANY], rows.iter().map(|&[x, _]| ([x], x.sqrt()))).len() <= 2);
}

#[test]
fn roots() {
    let roots = (1..4096u16).flat_map(|n| (-74..=63).map(move |k| f32::from(n) * 2f32.powi(k)));
    let cases = roots
        .map(|root| ([root * root], root))
        .filter(|it| it.0[0].is_normal());
    for range in [ANY, (1.0, 2.0), (0.01, 100.0), (1e-9, 1e9)] {
        assert_exact("sqrt(x)", [range], cases.clone());
        let powers = (-63..=63).map(|k| ([4f32.powi(k)], 0.5f32.powi(k)));
        assert_exact("rsqrt(x)", [range], powers);
    }
}

#[test]
fn powers_of_two() {
    let powers = || (-126..=127i8).map(|k| (f32::from(k), 2f64.powi(k.into()) as f32));
    for range in [ANY, (-1.0, 1.0), (0.0, 10.0), (-12.0, 12.0), (-80.0, 3.0)] {
        assert_exact("exp2(x)", [range], powers().map(|(k, power)| ([k], power)));
    }
    for range in [
        ANY,
        (1.0, 2.0),
        (0.0, 1.0),
        (0.125, 1024.0),
        (2.0, f32::MAX),
    ] {
        assert_exact("log2(x)", [range], powers().map(|(k, power)| ([power], k)));
    }
    assert_exact(
        "pow(x, y)",
        [ANY; 2],
        powers().map(|(k, power)| ([2.0, k], power)),
    );
}

#[test]
fn whole_powers_of_negative_bases() {
    for exponent in [0, 1, 2, 3, 4, 5, 7, 8, 13, -1, -2, -3] {
        let power = |x: f32| ([x], f64::from(x).powi(exponent) as f32);
        assert_exact(
            &format!("pow(x, {exponent})"),
            [ANY],
            [-3.0, -2.0, -0.5, 1.0].map(power),
        );
    }
}

#[test]
fn remainders_of_whole_numbers() {
    let mut rng = Rng::with_seed(3);
    let pairs: Vec<_> = (0..100_000)
        .map(|_| (rng.i32(-1 << 24..1 << 24), rng.i32(1..50)))
        .collect();
    let cases = |remainder: fn(i32, i32) -> i32| {
        pairs
            .iter()
            .map(move |&(a, b)| ([a as f32, b as f32], remainder(a, b) as f32))
    };
    assert_exact("x % y", [ANY; 2], cases(|a, b| a % b));
    assert_exact("mod(x, y)", [ANY; 2], cases(i32::rem_euclid));
}

#[test]
fn remainders_of_large_quotients() {
    let mut rng = Rng::with_seed(5);
    let rows: Vec<_> = (0..100_000)
        .map(|_| [(rng.f32() - 0.5) * 1e12, 0.1 + rng.f32()])
        .collect();
    assert_exact(
        "x % y",
        [ANY; 2],
        rows.iter().map(|&[a, b]| ([a, b], a % b)),
    );
    assert_exact("x % 3", [ANY], rows.iter().map(|&[a, _]| ([a], a % 3.0)));
}

#[test]
fn blends_reach_their_ends() {
    let mut rng = Rng::with_seed(4);
    let rows: Vec<_> = (0..1000).map(|_| [rng.f32() * 100.0, rng.f32()]).collect();
    assert_exact(
        "mix(x, 0.7, y)",
        [ANY; 2],
        rows.iter().map(|&[a, _]| ([a, 0.0], a)),
    );
    assert_exact(
        "mix(x, 0.7, y)",
        [ANY; 2],
        rows.iter().map(|&[a, _]| ([a, 1.0], 0.7)),
    );
    assert_exact(
        "mix(31.4, x, y)",
        [ANY; 2],
        rows.iter().map(|&[_, b]| ([b, 1.0], b)),
    );
    assert_exact(
        "smoothstep(-1, x, x)",
        [ANY],
        rows.iter().map(|&[a, _]| ([a], 1.0)),
    );
}
