//! The values that the documentation lists under "Edges".

use std::f32::consts::{FRAC_PI_2, PI};

use fmag_library_tests::{ANY, Mode, Subnormals, Workbench, run, samples};

const INF: f32 = f32::INFINITY;
const NAN: f32 = f32::NAN;

/// An expression of `x` and `y`, and rows of those two and the result.
type Edges = (&'static str, &'static [[f32; 3]]);

#[rustfmt::skip]
const IN_BOTH_MODES: &[Edges] = &[
    ("x / y", &[[1., 0., INF], [-1., 0., -INF], [1., -0., INF], [0., 0., NAN], [1e30, INF, 0.], [1., -INF, 0.]]),
    ("x / y", &[[INF, 3., INF], [INF, -3., -INF], [1e30, 1e-30, INF], [0., 3., 0.], [1., NAN, NAN], [NAN, 1., NAN]]),
    ("x / abs(y)", &[[1., 0., INF], [0., 0., NAN], [1., INF, 0.]]),
    ("x / (1 + y * y)", &[[1., 1e30, 0.], [INF, 1., INF]]),
    ("x / 3", &[[INF, 0., INF], [-INF, 0., -INF], [0., 0., 0.]]),
    ("x / 0", &[[1., 0., INF], [0., 0., NAN]]),
    ("rcp(x)", &[[0., 0., INF], [INF, 0., 0.]]),
    ("x % y", &[[1., 0., NAN], [6., 3., 0.], [-7., 3., -1.], [7., -3., 1.], [-6., 3., 0.]]),
    ("mod(x, y)", &[[1., 0., NAN], [6., 3., 0.], [-7., 3., 2.], [7., -3., -2.], [-6., 3., 0.]]),
    ("sqrt(x)", &[[0., 0., 0.], [INF, 0., INF], [NAN, 0., NAN], [-4., 0., -4.], [-1e-9, 0., -1e-9], [-INF, 0., -INF]]),
    ("sqrt(clamp(x, 0, 9) - 5)", &[[5., 0., 0.], [1., 0., -4.]]),
    ("y / sqrt(x)", &[[INF, 1., 0.]]),
    ("rsqrt(x)", &[[INF, 0., 0.]]),
    ("x * rsqrt(x)", &[[0., 0., 0.]]),
    ("exp2(x)", &[[0., 0., 1.], [128., 0., INF], [1e30, 0., INF], [INF, 0., INF], [-200., 0., 0.], [-1e30, 0., 0.]]),
    ("exp(x)", &[[0., 0., 1.], [89., 0., INF], [1e4, 0., INF], [INF, 0., INF], [-1e4, 0., 0.], [-INF, 0., 0.], [NAN, 0., 0.]]),
    ("log(x)", &[[1., 0., 0.], [INF, 0., INF]]),
    ("log2(x)", &[[1., 0., 0.], [INF, 0., INF]]),
    ("pow(x, y)", &[[0., 0., 1.], [5., 0., 1.], [1., 77., 1.], [0., 2., 0.], [0., -2., INF], [1e30, 9., INF], [INF, 1., INF]]),
    ("pow(x, y)", &[[0., 0.01, 0.], [0., 0.5, 0.], [0., -0.01, INF], [-2., 0.3, 0.]]),
    ("pow(x, 1 / 3)", &[[0., 0., 0.], [INF, 0., INF], [-8., 0., 0.]]),
    ("pow(x, 0.01) + pow(saturate(x), 1 / 2.2)", &[[0., 0., 0.], [-1., 0., 0.]]),
    ("cbrt(x)", &[[0., 0., 0.], [INF, 0., INF], [-INF, 0., -INF], [NAN, 0., NAN]]),
    ("log10(x)", &[[1., 0., 0.], [INF, 0., INF]]),
    ("remap(x, 1, 3, 10, y)", &[[1., 20., 10.], [2., 20., 15.], [5., 20., 30.]]),
    ("sin(x)", &[[0., 0., 0.], [1e30, 0., 0.], [INF, 0., 0.]]),
    ("tan(x)", &[[0., 0., 0.]]),
    ("atan(x)", &[[0., 0., 0.], [INF, 0., FRAC_PI_2], [-INF, 0., -FRAC_PI_2]]),
    ("atan2(x, y)", &[[0., 0., 0.], [0., 2., 0.], [0., -2., PI], [2., 0., FRAC_PI_2], [-2., 0., -FRAC_PI_2]]),
    ("atan2(x, y)", &[[INF, 3., FRAC_PI_2], [3., INF, 0.], [3e38, -INF, PI], [-INF, 3e38, -FRAC_PI_2]]),
    ("x > 0 ? 1 : abs(atan2(x, y))", &[[0., -1., PI]]),
    ("sqrt(max(1 - clamp(x, 0, 3) / 3, 0))", &[[4., 0., 0.]]),
    ("acos(x)", &[[1., 0., 0.], [-1., 0., PI], [1.0000001, 0., 0.], [-3., 0., PI]]),
    ("asin(x)", &[[1., 0., FRAC_PI_2], [-1., 0., -FRAC_PI_2], [3., 0., FRAC_PI_2]]),
    ("sinh(x)", &[[0., 0., 0.], [90., 0., INF], [-1e30, 0., -INF]]),
    ("cosh(x)", &[[90., 0., INF], [-INF, 0., INF]]),
    ("tanh(x)", &[[7.5, 0., 1.], [INF, 0., 1.], [-1e30, 0., -1.]]),
    ("asinh(x)", &[[0., 0., 0.], [INF, 0., INF]]),
    ("acosh(x)", &[[1., 0., 0.], [-5., 0., 0.], [INF, 0., INF]]),
    ("atanh(x)", &[[0., 0., 0.], [1., 0., INF], [-2., 0., -INF]]),
    ("sigmoid(x)", &[[INF, 0., 1.], [-INF, 0., 0.], [-1e4, 0., 0.]]),
    ("gelu(x)", &[[0., 0., 0.], [5.2, 0., 5.2], [-5.2, 0., 0.], [INF, 0., INF]]),
    ("fract(x)", &[[-1e-10, 0., 1.], [-1e30, 0., 0.]]),
    ("quantizeToF16(x)", &[[65519., 0., 65504.], [65520., 0., INF], [-1e38, 0., -INF]]),
    ("smoothstep(1, 3, x)", &[[-INF, 0., 0.], [1., 0., 0.], [2., 0., 0.5], [3., 0., 1.], [INF, 0., 1.]]),
    ("smoothstep(3, 1, x)", &[[0., 0., 1.], [4., 0., 0.]]),
];

#[rustfmt::skip]
const IN_STRICT_MATH: &[Edges] = &[
    ("x / y", &[[INF, INF, NAN], [INF, 0., INF], [-3e38, 1e-3, -INF], [0., INF, 0.]]),
    ("cbrt(x)", &[[27., 0., 3.], [-0.125, 0., -0.5], [1e6, 0., 100.]]),
    ("log10(x)", &[[10., 0., 1.], [1e3, 0., 3.], [1e10, 0., 10.], [0., 0., -INF]]),
    ("remap(x, 0.1, y, 0.3, 0.7)", &[[0.1, 0.9, 0.3], [0.9, 0.9, 0.7]]),
    ("log(x)", &[[0., 0., -INF], [-1., 0., -INF]]),
    ("log2(x)", &[[0., 0., -INF], [-1e30, 0., -INF]]),
    ("pow(x, y)", &[[0., 0.5, 0.], [0., 1e-6, 0.], [0., 2e-38, 0.], [2., 3., 8.], [-2., 0.3, 0.]]),
    ("pow(x, 1.5)", &[[0., 0., 0.], [4., 0., 8.], [INF, 0., INF], [-4., 0., 0.]]),
    ("pow(x, 2.2)", &[[0., 0., 0.], [1., 0., 1.]]),
    ("pow(saturate(x), 0.01)", &[[0., 0., 0.], [1., 0., 1.]]),
    ("sin(x)", &[[FRAC_PI_2, 0., 1.], [1e-20, 0., 1e-20]]),
    ("cos(x)", &[[0., 0., 1.], [PI, 0., -1.], [INF, 0., 1.]]),
    ("cos(clamp(x, -1, 1))", &[[0., 0., 1.]]),
    ("cos(clamp(x, -3, 3))", &[[0., 0., 1.]]),
    ("exp(clamp(x, -8, 0))", &[[0., 0., 1.]]),
    ("log(clamp(x, 0.1, 50))", &[[1., 0., 0.]]),
    ("asin(x)", &[[0., 0., 0.], [-1e-20, 0., -1e-20]]),
    ("tanh(x)", &[[0., 0., 0.], [-1e-20, 0., -1e-20]]),
    ("cosh(x)", &[[0., 0., 1.]]),
    ("sigmoid(x)", &[[0., 0., 0.5]]),
    ("degrees(x)", &[[PI, 0., 180.]]),
    ("radians(x)", &[[180., 0., PI]]),
];

fn check(table: &[Edges], mode: Mode) {
    let mut bench = Workbench::default();
    let mut complaints = String::new();
    for &(expression, rows) in table {
        let program = bench.expression(expression, &[ANY; 2], mode);
        for (&[x, y, expected], subnormals) in rows
            .iter()
            .flat_map(|row| Subnormals::ALL.map(|it| (row, it)))
        {
            let found = run(&program, &[x, y], subnormals)[0];
            if found != expected && !(found.is_nan() && expected.is_nan()) {
                complaints += &format!(
                    "{expression} of ({x:?}, {y:?}), {mode:?}, {subnormals:?}: {found:?}, not {expected:?}\n"
                );
            }
        }
    }
    assert!(complaints.is_empty(), "{complaints}");
}

#[test]
fn strict_math() {
    check(IN_BOTH_MODES, Mode::Strict);
    check(IN_STRICT_MATH, Mode::Strict);
}

#[test]
fn fast_math() {
    check(IN_BOTH_MODES, Mode::Fast);
}

#[test]
fn sine_and_cosine_of_large_angles() {
    let mut bench = Workbench::default();
    let angles = samples::rows(&[ANY], 50_000)
        .into_iter()
        .chain(samples::rows(&[(-1e6, 1e6)], 50_000));
    let angles: Vec<_> = angles.collect();
    for (mode, bound) in [(Mode::Strict, 1e-5), (Mode::Fast, 0.06)] {
        for (call, reference) in [("sin(x)", f64::sin as fn(f64) -> f64), ("cos(x)", f64::cos)] {
            let results = run(
                &bench.expression(call, &[ANY], mode),
                &angles,
                Subnormals::Kept,
            );
            for (&x, result) in angles.iter().zip(results) {
                let error = (f64::from(result) - reference(x.into())).abs();
                assert!(
                    result.abs() <= 1.0 && (x.abs() > 1e6 || error < bound),
                    "{call} of {x}: {result}"
                );
            }
        }
    }
}

#[test]
fn dividing_by_a_root_in_fast_math() {
    let mut bench = Workbench::default();
    for range in [(1e-30, f32::MAX), (0.0, 9.0), (1.0, 2.0), (0.01, 100.0)] {
        let program = bench.expression("y / sqrt(x)", &[range, ANY], Mode::Fast);
        let rows = samples::rows(&[(range.0.max(1e-30), range.1), (1.0, 4.0)], 20_000);
        for (row, result) in rows.chunks(2).zip(run(&program, &rows, Subnormals::Kept)) {
            let truth = f64::from(row[1]) / f64::from(row[0]).sqrt();
            assert!(
                (f64::from(result) / truth - 1.0).abs() < 3e-7,
                "{row:?}: {result}"
            );
        }
    }
    for expression in [
        "1 / sqrt(x)",
        "1 / sqrt(x > 0 ? 2 : 0)",
        "1 / length(f32x2(x, y - 1))",
    ] {
        let program = bench.expression(expression, &[(0.0, 2.0); 2], Mode::Fast);
        assert!(
            run(&program, &[0.0, 1.0], Subnormals::Kept)[0] > 1e5,
            "{expression}"
        );
    }
}

#[test]
fn powers_of_thirds() {
    let (mut bench, domain) = (Workbench::default(), [(1e-28, 1e28)]);
    let rows = samples::rows(&domain, 20_000);
    for exponent in [1.0_f32 / 3.0, 2.0 / 3.0, 4.0 / 3.0] {
        let program = bench.expression(&format!("pow(x, {exponent})"), &[ANY], Mode::Fast);
        assert!(program.code().len() < 50, "{}", program.code().len());
        for (&x, result) in rows.iter().zip(run(&program, &rows, Subnormals::Kept)) {
            let truth = f64::from(x).powf(exponent.into());
            let error = (f64::from(result) / truth - 1.0).abs() / f64::from(f32::EPSILON);
            assert!(
                error <= 9.0 + truth.log2().abs(),
                "{x} ^ {exponent}: {result}"
            );
        }
    }
}

/// WGSL lets `pow` inherit the errors of `exp2(y * log2(x))`.
#[test]
fn powers_of_any_size() {
    let mut bench = Workbench::default();
    let rows = samples::rows(&[(f32::MIN_POSITIVE, f32::MAX), (-64.0, 64.0)], 100_000);
    for mode in Mode::ALL {
        let results = run(
            &bench.expression("pow(x, y)", &[ANY; 2], mode),
            &rows,
            Subnormals::Kept,
        );
        for (row, result) in rows.chunks(2).zip(results) {
            let truth = f64::from(row[0]).powf(row[1].into());
            let units = 3.0 + 2.0 * truth.log2().abs() + f64::from(row[1].abs());
            let error = (f64::from(result) / truth - 1.0).abs() / f64::from(f32::EPSILON);
            assert!(
                error <= units || !(1e-37..1e38).contains(&truth),
                "pow{row:?}: {result}"
            );
        }
    }
}

/// A routine's own use of infinities must not show as a warning about an artist's value.
#[test]
fn ordinary_uniforms_bind_exactly() {
    let mut bench = Workbench::default();
    let calls = [
        "pow(A, B)",
        "atan2(A, B)",
        "A / B",
        "A % B",
        "mod(A, B)",
        "smoothstep(0, A, B)",
    ];
    for (call, mode) in calls.iter().flat_map(|it| Mode::ALL.map(|mode| (it, mode))) {
        for [a, b] in [["x", "u"], ["u", "x"]] {
            let call = call.replace('A', a).replace('B', b);
            let source = format!("fn main(x: f32, @uniform u: f32) -> f32 {{ return {call}; }}");
            let mut binding = fmag_bytecode::Binding::new(&bench.compile(&source, mode));
            for value in [1e-6, 0.3, 0.8, 1.0, 1.3, 7.0, 1e6] {
                let report = binding.set("u", &[value]).unwrap();
                assert!(report.is_exact(), "{call} at {value} in {mode:?}: {report}");
            }
        }
    }
}
