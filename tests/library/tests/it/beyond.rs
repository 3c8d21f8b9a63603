//! What the manual says of the routines outside their domains, over all exponents.

use std::f32::consts::{FRAC_PI_2, PI};

use fmag_lang::Compiler;
use fmag_library_tests::{ANY, Interval, Mode, Subnormals, Workbench, run, samples};
use rayon::prelude::*;

const INF: f32 = f32::INFINITY;
const MAX: f32 = f32::MAX;
const TINY: f32 = f32::MIN_POSITIVE;
const BOTH: &[Mode] = &Mode::ALL;
const STRICT: &[Mode] = &[Mode::Strict];
const FAST: &[Mode] = &[Mode::Fast];

/// An expression of `x`, where the claim is made, and the claim about `x` and the result.
type Claim = (
    &'static str,
    &'static [Mode],
    Interval,
    fn(f32, f32) -> bool,
);

#[rustfmt::skip]
const CLAIMS: &[Claim] = &[
    ("exp2(x)", BOTH, (128., INF), |_, y| y == INF),
    ("exp2(x)", BOTH, (-INF, -126.01), |_, y| (0.0..TINY).contains(&y)),
    ("exp(x)", BOTH, (88.73, INF), |_, y| y == INF),
    ("exp(x)", BOTH, (-INF, -87.34), |_, y| (0.0..TINY).contains(&y)),
    ("pow(3, x)", BOTH, (81., INF), |_, y| y == INF),
    ("pow(3, x)", BOTH, (-INF, -80.), |_, y| (0.0..TINY).contains(&y)),
    ("pow(x, 7.3)", BOTH, (2e5, INF), |_, y| y == INF),
    ("pow(x, 0.01)", BOTH, (-INF, 0.), |_, y| y == 0.),
    ("pow(x, 2.2)", BOTH, (-INF, 0.), |_, y| y == 0.),
    ("pow(x, -0.3)", BOTH, (-INF, 0.), |_, y| y == INF),
    ("pow(x, -2.2)", BOTH, (-INF, 0.), |_, y| y == INF),
    ("pow(zero, x)", BOTH, (1e-36, MAX), |_, y| y == 0.),
    ("pow(zero, x)", BOTH, (-MAX, -1e-36), |_, y| y == INF),
    ("pow(x, zero)", BOTH, (0., MAX), |_, y| y == 1.),
    ("sinh(x)", BOTH, (89.5, INF), |_, y| y == INF),
    ("sinh(x)", BOTH, (-INF, -89.5), |_, y| y == -INF),
    ("cosh(x)", BOTH, (89.5, INF), |_, y| y == INF),
    ("cosh(x)", BOTH, (-INF, -89.5), |_, y| y == INF),
    ("sigmoid(x)", BOTH, (-INF, -87.4), |_, y| (0.0..TINY).contains(&y)),
    ("tanh(x)", BOTH, (-INF, INF), |x, y| x.abs() < 7.5 || y == x.signum()),
    ("gelu(x)", BOTH, (-MAX, INF), |x, y| x.abs() < 5.2 || y == x.max(0.)),
    ("acosh(x)", BOTH, (-INF, 1.), |_, y| y == 0.),
    ("atanh(x)", BOTH, (-INF, INF), |x, y| x.abs() < 1. || y == x * INF),
    ("log2(x)", STRICT, (-INF, 0.), |_, y| y == -INF),
    ("log2(x)", FAST, (-INF, 0.), |_, y| y <= -129.),
    ("log(x)", STRICT, (-INF, 0.), |_, y| y == -INF),
    ("log(x)", FAST, (-INF, 0.), |_, y| y <= -89.),
    ("log10(x)", STRICT, (-INF, 0.), |_, y| y == -INF),
    ("log10(x)", FAST, (-INF, 0.), |_, y| y <= -38.),
    ("sqrt(x)", BOTH, (-INF, -TINY), |x, y| y == x),
    ("sin(x)", STRICT, (-INF, INF), |x, y| x.abs() < 1.001e7 || y == 0.),
    ("sin(x)", FAST, (-INF, INF), |x, y| x.abs() < 1.001e6 || y == 0.),
    ("cos(x)", STRICT, (-INF, INF), |x, y| x.abs() < 1.001e7 || y == 1.),
    ("cos(x)", FAST, (-INF, INF), |x, y| x.abs() < 1.001e6 || y > 0.999999),
    ("tan(x)", BOTH, (-MAX, MAX), |_, y| !y.is_nan()),
    ("acos(x)", BOTH, (1., INF), |_, y| y == 0.),
    ("acos(x)", BOTH, (-INF, -1.), |_, y| y == PI),
    ("asin(x)", BOTH, (-INF, INF), |x, y| x.abs() < 1. || y == FRAC_PI_2.copysign(x)),
    ("atan2(x, x)", BOTH, (1e-30, MAX), |_, y| (y - PI / 4.).abs() < 6e-7),
    ("atan2(x, x)", BOTH, (0., 1e-30), |_, y| (0.0..0.786).contains(&y)),
    ("x / zero", BOTH, (-INF, INF), |x, y| x.abs() < TINY || y == x * INF),
    ("1e38 / x", BOTH, (TINY, 0.25), |_, y| y == INF),
    ("x > 1e-37 ? x * 0.5 / x : 0.5", BOTH, (-INF, 8e37), |_, y| (y - 0.5).abs() < 2e-7),
    ("quantizeToF16(x)", BOTH, (-INF, INF), |x, y| x.abs() < 65520. || y == x * INF),
    ("length(f32x2(x, zero))", BOTH, (1.1e-19, 1.8e19), |x, y| (y / x - 1.).abs() < 4e-7),
    ("length(f32x2(x, zero))", BOTH, (1.9e19, INF), |_, y| y == INF),
    ("length(f32x2(x, zero))", BOTH, (0., 1.1e-19), |x, y| (0.0..=x * 1.00001).contains(&y)),
    ("normalize(f32x2(x, zero)).x", BOTH, (1.1e-19, 1.8e19), |_, y| (y - 1.).abs() < 4e-7),
    ("normalize(f32x2(x, zero)).x", BOTH, (1.9e19, MAX), |_, y| y == 0.),
    ("normalize(f32x2(x, zero)).x", BOTH, (0., 1.1e-19), |_, y| (0.0..=3.4).contains(&y)),
    ("hash(x) - hash(zero)", BOTH, (-INF, INF), |x, y| x.abs() <= 16777216. || y == 0.),
    ("value_noise(x) - value_noise(zero)", BOTH, (-INF, INF), |x, y| x.abs() <= 4.0001e6 || y == 0.),
    ("isnan(x) ? 1 : 0", BOTH, (-INF, INF), |_, y| y == 0.),
    ("isinf(x) ? 1 : 0", BOTH, (-INF, INF), |x, y| y == f32::from(x.is_infinite())),
    ("isfinite(x) ? 1 : 0", BOTH, (-INF, INF), |x, y| y == f32::from(x.is_finite())),
];

/// A claim must also hold in the sequences that a known range chooses.
const RANGES: [Interval; 5] = [ANY, (0., MAX), (-MAX, 0.), (-200., 200.), (-1e9, 1e9)];

#[test]
fn claims_hold_over_all_exponents() {
    let values = samples::every_exponent(64);
    let check = |bench: &mut Workbench, &(expression, modes, (low, high), holds): &Claim| {
        let mut complaints = String::new();
        // This zero is not known while compiling.
        let expression = expression.replace("zero", "y");
        for (&mode, range) in modes.iter().flat_map(|it| RANGES.map(|range| (it, range))) {
            let is_promised = |x: &f32| range == ANY || (range.0..=range.1).contains(x);
            let chosen = values
                .iter()
                .filter(|x| (low..=high).contains(*x) && is_promised(x));
            let rows = Vec::from_iter(chosen.flat_map(|&x| [x, 0.0]));
            let program = bench.expression(&expression, &[range, ANY], mode);
            for subnormals in Subnormals::ALL {
                let mut results = rows.chunks(2).zip(run(&program, &rows, subnormals));
                if let Some((row, y)) = results.find(|(row, y)| !holds(row[0], *y)) {
                    let x = row[0];
                    complaints += &format!(
                        "{expression} of {x:e} in {range:?}, {mode:?}, {subnormals:?}: {y:e}\n"
                    );
                }
            }
        }
        complaints
    };
    let complaints: String = CLAIMS
        .par_iter()
        .map_init(Workbench::default, check)
        .collect();
    assert!(complaints.is_empty(), "{complaints}");
}

/// Ways to make a NaN from `x` = +inf, `y` = 0 and `z` = NaN. Most have a range that a test could
/// be decided by.
const NANS: &[&str] = &[
    "z",
    "-z",
    "abs(z)",
    "z * z",
    "x * y",
    "x - x * 2",
    "y / y",
    "round(x)",
    "mod(1, y)",
    "sqrt(z)",
    "sqrt(z * z)",
    "1 + z * z",
    "normalize(f32x2(x, 1)).x",
    "mix(0, 1, z)",
    "sin(z) + z",
];

fn at_both_levels(result: &str, body: &str, mode: Mode) -> [Vec<f32>; 2] {
    let source = format!("fn main(x: f32, y: f32, z: f32) -> {result} {{ {body} }}");
    [false, true].map(|optimize| {
        let compiler = Compiler::new().options(mode.options().with_optimize(optimize));
        let program = compiler.compile("test.sl", &source).program.unwrap();
        fmag_vm::evaluate(&program, &[INF, 0.0, f32::NAN]).unwrap()
    })
}

#[test]
fn a_nan_clamps_to_the_low_end() {
    NANS.par_iter().for_each(|nan| {
        let body = format!(
            "let v = {nan};
            return (f32x4(saturate(v), clamp(v, -2, 5), clamp(v, y - 1, 3), clamp(v, 0, 1)),
                f32x2(smoothstep(0, 1, v), smoothstep(y, 2, v)));"
        );
        for found in at_both_levels("(f32x4, f32x2)", &body, Mode::Strict) {
            assert_eq!(found, [0.0, -2.0, -1.0, 0.0, 0.0, 0.0], "{nan}");
        }
    });
}

#[test]
fn a_nan_is_told_in_both_modes() {
    NANS.par_iter().for_each(|nan| {
        let body = format!("let v = {nan}; return (v, isnan(v), isinf(v), isfinite(v));");
        for mode in Mode::ALL {
            for found in at_both_levels("(f32, bool, bool, bool)", &body, mode) {
                // Fast math may cancel the operation that would have made it.
                let v = found[0];
                assert!(v.is_nan() || mode == Mode::Fast, "{nan} is {v}");
                let expected = [v.is_nan(), v.is_infinite(), v.is_finite()].map(f32::from);
                assert_eq!(found[1..], expected, "{nan} in {mode:?} math");
            }
        }
    });
}

#[test]
fn a_weight_that_fades_out_divides_by_itself() {
    let source = "fn main(x: f32) -> f32 { let w = exp(-x * x); return w > 0 ? w * 0.5 / w : 0; }";
    let rows = Vec::from_iter((0..1200u16).map(|step| f32::from(step) / 100.0));
    for mode in Mode::ALL {
        let program = Workbench::default().compile(source, mode);
        for subnormals in Subnormals::ALL {
            for (x, y) in rows.iter().zip(run(&program, &rows, subnormals)) {
                // Halving the last subnormals rounds.
                let slack = if *x > 9.55 { 0.5 } else { 1e-5 };
                assert!(y == 0.0 || (y - 0.5).abs() <= slack, "{y} at {x}, {mode:?}");
            }
        }
    }
}
