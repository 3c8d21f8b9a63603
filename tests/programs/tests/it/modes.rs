//! Which code is in fast math, and the values that fast math must not miss.

use fmag_lang::Options;

use crate::idioms::build;

const STRICT: Options = Options::new();
const FAST: Options = STRICT.with_fast_math(true);

#[test]
fn a_fast_routine_does_not_fall_short_of_a_jump() {
    type Case = (&'static str, fn(f32) -> ([f32; 2], f32));
    let cases: [Case; 8] = [
        ("floor(a / b)", |n| ([3.0 * n, n], 3.0)),
        ("ceil(a / b)", |n| ([n, n], 1.0)),
        ("trunc(a / b)", |n| ([-n, n], -1.0)),
        ("fract(a / b)", |n| ([7.0 * n, n], 0.0)),
        ("floor(a / 41)", |n| ([41.0 * n, 0.0], n)),
        ("floor(a / 12)", |n| ([12.0 * n, 0.0], n)),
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
