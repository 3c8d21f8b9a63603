//! The prelude's functions of vectors, and those with several results.

use fmag_library_tests::{Mode, Workbench};

use crate::{assert_close, evaluate};

/// The result type, an expression of `a` and `b`, and its value.
#[rustfmt::skip]
const CASES: &[(&str, &str, &[f32])] = &[
    ("f32x3", "f32x3(dot(a.xy, b.xy), dot(a.xyz, b.xyz), dot(a, b))", &[-6.5, -3.5, 206.5]),
    ("f32x4", "f32x4(length(a.y), length(a.xy), length(a.xyz), length(a))", &[4., 5., 13., 85.]),
    ("f32x3", "f32x3(distance(a.x, a.y), distance(a.xy, 0), distance(a, a))", &[7., 5., 0.]),
    ("f32x3", "cross(a.xyz, b.xyz)", &[-25., 5.25, 8.]),
    ("f32x4", "f32x4(normalize(a.xy), normalize(a.xy * 1e-12))", &[0.6, -0.8, 0.6, -0.8]),
    ("f32x3", "normalize(a.xyz * step(100, a.x))", &[0., 0., 0.]),
    ("f32x4", "normalize(a) * 85", &[3., -4., 12., 84.]),
    ("f32x4", "f32x4(faceForward(a.xy, a.xy, b.xy), faceForward(a.xy, b.xy, b.xy))", &[3., -4., -3., 4.]),
    ("f32x3", "reflect(a.xyz, f32x3(0, 1, 0))", &[3., 4., 12.]),
    ("f32x2", "refract(a.xy / 5, f32x2(0, 1), 4 / 3)", &[0.8, -0.6]),
    ("f32x2", "refract(a.xy / 5, f32x2(0, 1), b.y)", &[0., 0.]),
    ("f32x3", "mix(a.xyz, b.xyz, b.x)", &[1.75, -1., 6.125]),
    ("f32x3", "clamp(a.xyz, 0, b.y * 2)", &[3., 0., 4.]),
    ("f32x3", "smoothstep(0, b.x * 2, b.xyz)", &[0.5, 1., 0.15625]),
    ("(f32, f32)", "modf(-b.w)", &[-0.5, -2.]),
    ("(f32x2, f32x2)", "modf(b.zw)", &[0.25, 0.5, 0., 2.]),
    ("(f32, f32)", "frexp(a.x - 3 * step(0, b.x))", &[0., 0.]),
    ("(f32x4, f32x4)", "frexp(f32x4(a.xy, b.zw))", &[0.75, -0.5, 0.5, 0.625, 2., 3., -1., 2.]),
    ("f32x2", "ldexp(b.xy, a.xy)", &[4., 0.125]),
    ("f32x2", "inverseSqrt(b.zz * f32x2(1, 16))", &[2., 0.5]),
];

#[test]
fn values() {
    let mut bench = Workbench::default();
    let inputs = [3.0, -4.0, 12.0, 84.0, 0.5, 2.0, 0.25, 2.5];
    for (result, expression, expected) in CASES {
        let source = format!("fn main(a: f32x4, b: f32x4) -> {result} {{ return {expression}; }}");
        for mode in Mode::ALL {
            assert_close(
                expression,
                &evaluate(&mut bench, &source, &inputs, mode),
                expected,
                3e-5,
            );
        }
    }
}

#[test]
fn frexp_splits_every_binade() {
    let source = "fn main(x: f32) -> (f32, f32) { return frexp(x); }";
    let program = Workbench::default().compile(source, Mode::Strict);
    for exponent in -125..=128i16 {
        for fraction in [0.5, -0.5, 0.75, 1f32.next_down()] {
            let x = (f64::from(fraction) * 2f64.powi(exponent.into())) as f32;
            assert_eq!(
                fmag_vm::evaluate(&program, &[x]).unwrap(),
                [fraction, exponent.into()]
            );
        }
    }
}
