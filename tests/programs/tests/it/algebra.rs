//! Each rewrite of the algebra: that it happens, and that the values are those of the formula.

use fastrand::Rng;
use fmag_lang::Options;

use crate::idioms::build;

const FAST: Options = Options::new().with_fast_math(true);

/// An expression of `v.x` to `v.w`, its meaning, and one that its code may be no longer than.
type Case = (&'static str, fn([f64; 4]) -> f64, &'static str);

fn source(range: (f32, f32), expression: &str) -> String {
    format!("fn main(@range{range:?} v: f32x4) -> f32 {{ return {expression}; }}")
}

fn check(options: Options, range: (f32, f32), cases: &[Case]) {
    let rng = &mut Rng::with_seed(0);
    let mut longer = Vec::new();
    for &(expression, meaning, shorter) in cases {
        let program = build(&source(range, expression), options);
        let most = build(&source(range, shorter), options).code().len() + 1;
        if program.code().len() > most {
            longer.push((expression, program.code().len(), most));
        }
        for _ in 0..500 {
            let inputs = [(); 4].map(|()| match rng.u8(..8) {
                0 => range.0,
                1 => range.1,
                _ => range.0 + rng.f32() * (range.1 - range.0),
            });
            let expected = meaning(inputs.map(f64::from));
            let found = f64::from(fmag_vm::evaluate(&program, &inputs).unwrap()[0]);
            let is_close = (found - expected).abs() <= 2e-5 * expected.abs().max(1.0);
            assert!(
                is_close,
                "{expression} at {inputs:?}: {found}, not {expected}"
            );
        }
    }
    assert!(longer.is_empty(), "{longer:#?}");
}

#[test]
fn routines_merge() {
    #[rustfmt::skip]
    let cases: &[Case] = &[
        ("v.x / v.y / v.z", |[x, y, z, _]| x / y / z, "v.x / (v.y * v.z)"),
        ("v.x / (v.y / v.z)", |[x, y, z, _]| x / (y / z), "v.x * v.z / v.y"),
        ("v.x / v.y * (v.z / v.w)", |[x, y, z, w]| x / y * z / w, "v.x * v.z / (v.y * v.w)"),
        ("1 - v.x / v.y + v.z / v.w", |[x, y, z, w]| 1. - x / y + z / w, "1 - (v.x * v.w - v.z * v.y) / (v.y * v.w)"),
        ("sqrt(v.x / v.y)", |[x, y, ..]| (x / y).sqrt(), "v.x * rsqrt(v.x * v.y)"),
        ("sqrt(v.x) * v.z * sqrt(v.y)", |[x, y, z, _]| (x * y).sqrt() * z, "sqrt(v.x * v.y) * v.z"),
        ("sqrt(v.x) * sqrt(v.x)", |[x, ..]| x, "v.x"),
        ("v.z * length(v.xy) * length(v.xy)", |[x, y, z, _]| z * (x * x + y * y), "v.z * dot(v.xy, v.xy)"),
        ("pow(length(v.xy), 2)", |[x, y, ..]| x * x + y * y, "dot(v.xy, v.xy)"),
        ("pow(length(v.xy), 1.4)", |[x, y, ..]| x.hypot(y).powf(1.4), "pow(dot(v.xy, v.xy), 0.7)"),
        ("exp(v.x) * exp(-v.y)", |[x, y, ..]| (x - y).exp(), "exp(v.x - v.y)"),
        ("exp2(v.x) / exp2(v.y)", |[x, y, ..]| (x - y).exp2(), "exp2(v.x - v.y)"),
        ("v.z - log(v.x) - log(v.y)", |[x, y, z, _]| z - (x * y).ln(), "v.z - log(v.x * v.y)"),
        ("log2(sqrt(v.x))", |[x, ..]| x.log2() / 2., "log2(v.x) / 2"),
        ("log(exp(v.x) + exp(v.y))", |[x, y, ..]| (x.exp() + y.exp()).ln(), "max(v.x, v.y) + log(1 + exp(-abs(v.x - v.y)))"),
        ("log(exp(v.x)) + exp2(log2(v.y))", |[x, y, ..]| x + y, "v.x + v.y"),
        ("min(min(2, v.x / v.y), v.z / v.w)", |[x, y, z, w]| (x / y).min(z / w).min(2.), "min(2, v.x * v.w > v.z * v.y ? v.z / v.w : v.x / v.y)"),
        ("max(v.x / v.y, v.z / v.w)", |[x, y, z, w]| (x / y).max(z / w), "v.x * v.w < v.z * v.y ? v.z / v.w : v.x / v.y"),
    ];
    check(FAST, (0.1, 10.0), cases);
}

#[test]
fn nothing_merges_that_could_overflow() {
    for (expression, inputs, expected) in [
        ("v.x / v.y / v.z", [1e30, 1e25, 1e25, 0.0], 1e-20),
        ("v.x / v.y + v.z / v.w", [1e30; 4], 2.0),
        ("sqrt(v.x) * sqrt(v.y)", [1e30, 4e30, 0.0, 0.0], 2e30),
        ("log2(v.x) + log2(v.y)", [2f32.powi(100); 4], 200.0),
        ("min(v.x / v.y, v.z / v.w)", [3e30, 1e30, 2e30, 1e30], 2.0),
    ] {
        let program = build(&source((0.0, 1e31), expression), FAST);
        let found = fmag_vm::evaluate(&program, &inputs).unwrap()[0];
        assert!(
            (found / expected - 1.0).abs() < 1e-5,
            "{expression}: {found}"
        );
    }
}

#[test]
fn a_tiny_radius_is_above_a_root_of_zero() {
    for range in [(-1.0, 1.0), (0.0, 1.0)] {
        for expression in [
            "sqrt(abs(v.x)) < v.y ? 1 : 0",
            "length(v.xz) >= v.y ? 0 : 1",
        ] {
            let program = build(&source(range, expression), FAST);
            for (x, radius, expected) in [(0., 1e-30, 1.), (0., 0., 0.), (1e-9, 1e-30, 0.)] {
                let found = fmag_vm::evaluate(&program, &[x, radius, 0.0, 0.0]).unwrap();
                assert_eq!(found, [expected], "{expression} at {x}, {radius}");
            }
        }
    }
}

#[test]
fn monotone_routines_move_outward() {
    #[rustfmt::skip]
    let cases: &[Case] = &[
        ("min(sqrt(v.x) - v.w, sqrt(v.y) - v.w)", |[x, y, _, w]| x.min(y).sqrt() - w, "sqrt(min(v.x, v.y)) - v.w"),
        ("sqrt(v.x) < sqrt(v.y) ? sqrt(v.x) : sqrt(v.y)", |[x, y, ..]| x.min(y).sqrt(), "sqrt(min(v.x, v.y))"),
        ("log(v.x) >= log(v.y) ? log(v.x) : log(v.y)", |[x, y, ..]| x.max(y).ln(), "log(max(v.x, v.y))"),
        ("length(v.xy - 1) < length(v.zw - 1) ? length(v.xy - 1) : length(v.zw - 1)", |[x, y, z, w]| (x - 1.).hypot(y - 1.).min((z - 1.).hypot(w - 1.)), "min(length(v.xy - 1), length(v.zw - 1))"),
        ("max(-2 * log(v.x), -2 * log(v.y))", |[x, y, ..]| -2. * x.min(y).ln(), "-2 * log(min(v.x, v.y))"),
        ("min(rsqrt(v.x), rsqrt(v.y))", |[x, y, ..]| x.max(y).sqrt().recip(), "rsqrt(max(v.x, v.y))"),
        ("min(sqrt(v.x) - 2, max(v.z - 5, sqrt(v.y) - 2))", |[x, y, z, _]| (x.sqrt() - 2.).min((z - 5.).max(y.sqrt() - 2.)), "sqrt(min(v.x, max(v.y, (v.z - 3) * abs(v.z - 3)))) - 2"),
    ];
    check(FAST, (0.1, 10.0), cases);
}

#[test]
fn exact_rewrites_run_in_strict_math() {
    #[rustfmt::skip]
    let cases: &[Case] = &[
        ("min(max(v.x, v.y), min(max(v.x, v.z), max(v.w, v.x)))", |[x, y, z, w]| x.max(y.min(z).min(w)), "max(v.x, min(v.y, min(v.z, v.w)))"),
        ("min(v.x, max(v.y, max(v.x, v.z)))", |[x, ..]| x, "v.x"),
        ("max(floor(v.x), floor(v.y))", |[x, y, ..]| x.max(y).floor(), "floor(max(v.x, v.y))"),
        ("min(min(v.x, v.y), min(v.z, v.w)) > -5 ? 1 : 2", |v| if v.iter().all(|&it| it > -5.) { 1. } else { 2. }, "v.x > -5 && v.y > 0 && v.z > 0 && v.w > 0 ? 1 : 2"),
    ];
    check(Options::new(), (-10.0, 10.0), cases);
}

#[test]
fn exclusive_branches_share_a_routine() {
    #[rustfmt::skip]
    let cases: &[Case] = &[
        ("v.w > 5 ? exp(v.x) + v.y : v.z * (2 - exp(v.y))", |[x, y, z, w]| if w > 5. { x.exp() + y } else { z * (2. - y.exp()) }, "v.z * (2 - exp(v.w > 5 ? v.x : v.y)) + v.y * v.x + v.w"),
        ("v.w > 7 ? log(v.x) + 1 : v.w > 3 ? v.x : log(v.y) * 2", |[x, y, _, w]| if w > 7. { x.ln() + 1. } else if w > 3. { x } else { y.ln() * 2. }, "v.w > 3 ? log(v.w > 7 ? v.x : v.y) * 2 + 1 : v.x * v.y + v.z"),
        // Each of these calls needs the other's result on one side.
        ("v.w > 5 ? sqrt(exp(v.x)) : exp(sqrt(v.y))", |[x, y, _, w]| if w > 5. { x.exp().sqrt() } else { y.sqrt().exp() }, "sqrt(exp(v.x)) + exp(sqrt(v.y)) + v.w"),
    ];
    check(Options::new(), (0.1, 10.0), cases);
    check(FAST, (0.1, 10.0), cases);
    #[rustfmt::skip]
    let waves: &[Case] = &[
        ("v.w > 5 ? sin(v.x) * v.y : cos(v.y * 2)", |[x, y, _, w]| if w > 5. { x.sin() * y } else { (y * 2.).cos() }, "sin(v.w > 5 ? v.x : v.y * 2 + 1) * v.y"),
    ];
    check(FAST, (0.1, 10.0), waves);
}

/// On whole numbers the two sides are often equal, where `!(v > 0)` and `-v > 0` differ.
#[test]
fn comparisons_by_signs_are_right_at_equality() {
    type Side = fn([f32; 4]) -> f32;
    #[rustfmt::skip]
    let cases: &[(&str, Side, usize)] = &[
        ("length(v.xy) - 5", |[x, y, ..]| x.hypot(y) - 5., 5),
        ("length(v.xy) - v.z", |[x, y, z, _]| x.hypot(y) - z, 7),
        ("length(v.xy) - length(v.zw)", |[x, y, z, w]| x.hypot(y) - z.hypot(w), 9),
        ("v.x / (v.y + 6) - 2", |[x, y, ..]| x / (y + 6.) - 2., 5),
        ("max(max(v.x - 1, 2 * v.y), max(v.z + 3, -v.w))", |[x, y, z, w]| (x - 1.).max(2. * y).max(z + 3.).max(-w), 7),
        ("min(max(v.x - 1, v.y + v.w), max(2 - v.z, length(v.xw) - 5))", |[x, y, z, w]| (x - 1.).max(y + w).min((2. - z).max(x.hypot(w) - 5.)), 12),
    ];
    type Holds = fn(f32) -> bool;
    let comparisons: [(&str, Holds); 4] = [
        ("<", |it| it < 0.0),
        (">", |it| it > 0.0),
        ("<=", |it| it <= 0.0),
        (">=", |it| it >= 0.0),
    ];
    for &(expression, value, most) in cases {
        for (operator, holds) in comparisons {
            let test = format!("{expression} {operator} 0 ? 1 : 0");
            let program = build(&source((-5.0, 5.0), &test), FAST);
            assert!(
                program.code().len() <= most,
                "{test}: {}",
                program.code().len()
            );
            for index in 0..11_i16.pow(4) {
                let inputs = [1, 11, 121, 1331].map(|unit| f32::from(index / unit % 11 - 5));
                let found = fmag_vm::evaluate(&program, &inputs).unwrap();
                assert_eq!(
                    found,
                    [f32::from(holds(value(inputs)))],
                    "{test} at {inputs:?}"
                );
            }
        }
    }
}

#[test]
fn a_length_that_is_read_for_itself_is_zero_at_zero() {
    let program = build(&source((-1.0, 1.0), "length(v - 0.5)"), FAST);
    assert_eq!(fmag_vm::evaluate(&program, &[0.5; 4]).unwrap(), [0.0]);
}

#[test]
fn smoothstep_between_equal_edges_is_zero_at_every_level() {
    let text =
        "fn main(d: f32, @range(0, 1) b: f32) -> f32 { return smoothstep(0, b, max(d, 0)); }";
    for optimize in [false, true] {
        let program = build(text, Options::new().with_optimize(optimize));
        assert_eq!(fmag_vm::evaluate(&program, &[-1.0, 0.0]).unwrap(), [0.0]);
    }
}
