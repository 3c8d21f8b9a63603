//! Which code is in fast math, and the values that fast math must not miss.

use fmag_bytecode::Binding;
use fmag_lang::Options;

use crate::idioms::build;

const STRICT: Options = Options::new();
const FAST: Options = STRICT.with_fast_math(true);

#[test]
fn a_fast_routine_does_not_fall_short_of_a_jump() {
    type Case = (&'static str, fn(f32) -> ([f32; 2], f32));
    let cases: [Case; 17] = [
        ("floor(a / b)", |n| ([3.0 * n, n], 3.0)),
        ("ceil(a / b)", |n| ([n, n], 1.0)),
        ("trunc(a / b)", |n| ([-n, n], -1.0)),
        ("fract(a / b)", |n| ([7.0 * n, n], 0.0)),
        ("floor(a / 41)", |n| ([41.0 * n, 0.0], n)),
        ("floor(a / 12)", |n| ([12.0 * n, 0.0], n)),
        ("floor(a / b * 4)", |n| ([n, n], 4.0)),
        ("floor(a / b * a)", |n| ([n, n], n)),
        ("floor(a / b / 2)", |n| ([2.0 * n, n], 1.0)),
        ("floor(a > 0 ? a / b : 0)", |n| ([n, n], 1.0)),
        ("floor((a - 1.3) * 0.3) + floor((a - 1.3) * 7)", |_| {
            ([1.3, 0.0], 0.0)
        }),
        ("floor((a - 0.3) / 0.7) + floor((a - 0.3) / 3 * b)", |n| {
            ([0.3, n], 0.0)
        }),
        ("floor(min(a / b, 5) + 1)", |n| ([n, n], 2.0)),
        ("[10, 20][a / b]", |n| ([n, n], 20.0)),
        ("[10, 20][a / 41]", |_| ([41.0, 0.0], 20.0)),
        ("floor(sqrt(a))", |n| ([n * n, 0.0], n)),
        ("floor(log2(a))", |n| ([n.exp2(), 0.0], n)),
    ];
    for (expression, case) in cases {
        let source = format!("fn main(a: f32, b: f32) -> f32 {{ return {expression}; }}");
        for program in [FAST, FAST.with_optimize(false)].map(|it| build(&source, it)) {
            for (inputs, expected) in (1..100).map(|n| case(n as f32)) {
                let found = fmag_vm::evaluate(&program, &inputs).unwrap();
                assert_eq!(found, [expected], "{expression} at {inputs:?}");
            }
        }
    }
}

#[test]
fn a_mode_with_all_reaches_the_callees_that_choose_none() {
    // The sum is one instruction in fast math, and two in strict.
    let length = |outer: &str, middle: &str, inner: &str, options| {
        let source = format!(
            "{inner} fn inner(x: f32) -> f32 {{ return x * 3 + 1; }}
             {middle} fn middle(x: f32) -> f32 {{ return inner(x); }}
             {outer} fn main(x: f32) -> f32 {{ return middle(x); }}"
        );
        build(&source, options).code().len()
    };
    assert_eq!(length("@fast", "", "", STRICT), 2);
    assert_eq!(length("@fast(all)", "", "", STRICT), 1);
    assert_eq!(length("@fast(all)", "", "@precise", STRICT), 2);
    assert_eq!(length("@fast(all)", "@precise", "", STRICT), 1);
    assert_eq!(length("@fast(all)", "@precise(all)", "", STRICT), 2);
    assert_eq!(length("@precise", "", "", FAST), 1);
    assert_eq!(length("@precise(all)", "", "", FAST), 2);
}

#[test]
fn edges_that_meet_give_zero_in_either_mode() {
    let source =
        "fn main(@range(0, 1) b: f32, d: f32) -> f32 { return smoothstep(0, b, max(d, 0)); }";
    for options in [STRICT, FAST, FAST.with_optimize(false)] {
        let found = fmag_vm::evaluate(&build(source, options), &[0.0, -1.0]).unwrap();
        assert_eq!(found, [0.0]);
    }
}

/// The fast result for an input `x`, and uniforms `a` and `b`.
fn with_uniforms(expression: &str, x: f32, uniforms: [f32; 2]) -> f32 {
    let header = "fn main(x: f32, @uniform a: f32, @uniform b: f32) -> f32";
    let mut binding = Binding::new(&build(
        &format!("{header} {{ return {expression}; }}"),
        FAST,
    ));
    binding.set_all(&uniforms).unwrap();
    fmag_vm::evaluate(binding.program(), &[x]).unwrap()[0]
}

#[test]
fn merged_uniforms_keep_a_root_in_its_place() {
    for edge in [-300.0, 0.0, 0.5, 2.0] {
        for (side, expected) in [(-0.4, 0.0), (0.0, 0.0), (0.4, 1.0)] {
            let found = with_uniforms("smoothstep(a, b, x)", edge + side, [edge; 2]);
            assert_eq!(found, expected, "{side} from {edge}");
        }
    }
    for start in (1..30).map(|it| it as f32 * 0.1) {
        for frame in ["floor((x - a) * b)", "floor((x - a) * 24)"] {
            assert_eq!(with_uniforms(frame, start, [start, 0.3]), 0.0, "{start}");
        }
    }
    assert_eq!(with_uniforms("floor(x / a * b)", 47.0, [47.0, 8.0]), 8.0);
}

#[test]
fn a_small_uniform_still_guards_a_pole() {
    for (expression, expected) in [
        ("1 / ((1 - x) + a)", 1e8),
        ("1 / (3 * (b * b * b * b + (1 - x * x)))", 1e8 / 3.0),
        ("log2(1 - x + a)", 1e-8_f32.log2()),
        ("rsqrt(1 - x + a)", 1e4),
        ("1 / sqrt(1 - x + a)", 1e4),
        ("1 / abs(1 - x + a)", 1e8),
        ("1 / max(1 - x + a, 0)", 1e8),
        ("pow(1 - x + a, -2)", 1e16),
    ] {
        let found = with_uniforms(expression, 1.0, [1e-8, 0.01]);
        assert!(
            (found / expected - 1.0).abs() < 1e-5,
            "{expression}: {found}"
        );
    }
}

#[test]
fn a_smooth_minimum_has_its_slope_on_the_seam() {
    let smooth = |gap: &str| format!("min(a, b) - pow(max(0.5 - abs({gap}), 0), 2) / 2");
    for blend in [
        "sd_smooth_union(a, b, 0.5)",
        "sd_smooth_union(b, a, 0.5)",
        "sd_smooth_intersection(b, a, 0.5)",
        &smooth("a - b"),
        &smooth("b - a"),
        &format!("(b - a) + {} - (b - a)", smooth("a - b")),
        &format!("({} + {}) / 2", smooth("a - b"), smooth("b - a")),
        "saturate(0.5 + (b - a)) + sd_smooth_union(a, b, 0.5) + a - b",
        "(sd_smooth_union(a, b, 0.5) + sd_smooth_union(b, a, 0.3)) / 2",
        "(a < b ? a : b) - pow(max(0.5 - abs(a - b), 0), 2) / 2",
        "max(-a, b - 1) + pow(max(0.5 - abs(-a - (b - 1)), 0), 2) / 2 + a",
    ] {
        let source = format!(
            "import \"std/sdf\"; fn main(p: f32x2) -> f32x2 {{
                let (a, b) = (p.x * 2, p.y * 2); return gradient({blend}, p); }}"
        );
        for options in [STRICT, FAST, STRICT.with_optimize(false)] {
            // By symmetry, each side has half a say.
            let found = fmag_vm::evaluate(&build(&source, options), &[0.25, 0.25]).unwrap();
            assert!(
                found.iter().all(|it| (it - 1.0).abs() < 1e-5),
                "{blend}: {found:?}"
            );
        }
    }
}

#[test]
fn a_plane_that_cuts_a_solid_keeps_its_slope() {
    let source = "fn main(@range(-4, 4) p: f32x3) -> f32x3 {
        let cut = max(length(max(abs(p) - 1, f32x3(0))) - 0.125, p.y - 0.5);
        return gradient(min(cut, length(p - 2) - 0.125), p); }";
    let found = fmag_vm::evaluate(&build(source, FAST), &[0.25, 0.375, 0.75]).unwrap();
    // The plane ties with the inside of the box, which is flat.
    assert!(found == [0.0, 1.0, 0.0] || found == [0.0; 3], "{found:?}");
}

#[test]
fn two_variables_with_one_value_have_slopes_of_their_own() {
    let source = "fn main(x: f32) -> f32x2 { let a = x; let b = x;
        let d = min(sqrt(a), sqrt(b + 5)); return f32x2(gradient(d, a), gradient(d, b)); }";
    let found = fmag_vm::evaluate(&build(source, FAST), &[4.0]).unwrap();
    assert!(
        (found[0] - 0.25).abs() < 1e-6 && found[1] == 0.0,
        "{found:?}"
    );
}

#[test]
fn a_slope_at_the_end_of_a_range_is_the_inner_one_at_every_level() {
    for value in ["saturate(x)", "abs(x)"] {
        let source =
            format!("fn main(@range(0, 1) x: f32) -> f32 {{ return gradient({value}, x); }}");
        for options in [STRICT, STRICT.with_optimize(false)] {
            let found = fmag_vm::evaluate(&build(&source, options), &[0.0]).unwrap();
            assert_eq!(found, [1.0], "{value}");
        }
    }
}

#[test]
fn code_that_is_chosen_for_a_constant_keeps_its_slope() {
    let source = "
        fn scaled(x: f32, gain: f32) -> f32 {
            let (low, high, _) = range_of(gain);
            return low == 0 && high == 0 ? 0 : x * gain;
        }
        fn main(x: f32) -> f32 { let gain = 0; return gradient(scaled(x, gain), gain); }";
    let found = fmag_vm::evaluate(&build(source, STRICT), &[3.0]).unwrap();
    assert_eq!(found, [3.0]);
}
