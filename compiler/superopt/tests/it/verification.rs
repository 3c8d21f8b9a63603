//! What verification catches, and what it claims.

use fmag_bytecode::Signature;
use fmag_superopt::{Problem, Tolerance, verify};

use crate::{program, ranged};

#[test]
fn a_candidate_that_fails_on_one_input_is_caught() {
    // r1 and r2 are positive just above and just below 1.2345678, which alone keeps the 9.
    let planted = program(
        1,
        &[
            "r1 = r0, 1, -1.2345678, 1",
            "r2 = r1, -1, 0, 1",
            "r3 = r0, 0, 9, 1",
            "r3 = r0, 1, 0, r1",
            "r3 = r0, 1, 0, r2",
            "r0 = r3, 1, 0, 1",
        ],
    );
    let problem = Problem::from_program(&program(1, &[])).unwrap();
    let failure = verify(&problem, &planted).unwrap().counterexample.unwrap();
    assert_eq!((failure.inputs, failure.found), (vec![1.234_567_8], 9.0));
}

#[test]
fn a_sweep_covers_its_ends_and_both_zeros() {
    let tiny = f32::from_bits(20_000);
    for (low, count) in [(-tiny, 40_002), (0.0, 20_002), (tiny, 1)] {
        let problem = Problem::from_closure(ranged(low, tiny), |x| x[0]).unwrap();
        let verification = verify(&problem, &program(1, &[])).unwrap();
        assert_eq!(
            (verification.exhaustive, verification.inputs),
            (true, count)
        );
        for end in [low, tiny].map(f64::from) {
            let problem =
                Problem::from_closure(ranged(low, tiny), move |x| x[0] + f64::from(x[0] == end));
            let verification = verify(&problem.unwrap(), &program(1, &[])).unwrap();
            assert_eq!(verification.counterexample.unwrap().inputs, [end as f32]);
        }
    }
}

#[test]
fn errors_are_measured_against_the_unrounded_reference() {
    let problem =
        Problem::from_closure(ranged(1.0, 1.25), |x| x[0] + 1.5 * f64::from(f32::EPSILON));
    let check = |tolerance| {
        let problem = problem.clone().unwrap().with_tolerance(tolerance).unwrap();
        verify(&problem, &program(1, &[])).unwrap()
    };
    let passed = check(Tolerance::ulp(1.5));
    assert_eq!((passed.max_ulp, passed.counterexample), (1.5, None));
    assert_eq!(passed.max_abs, 1.5 * f64::from(f32::EPSILON));
    assert!(check(Tolerance::ulp(1.49)).counterexample.is_some());
    assert!(check(Tolerance::abs(1.7e-7)).counterexample.is_some());
}

#[test]
fn a_nan_is_never_within_a_tolerance() {
    let not_a_number = program(1, &["r0 = r0, 3e38, 3e38, 1", "r0 = r0, 0, 0, 1"]);
    let problem = Problem::from_closure(ranged(1.0, 1.001), |_| 0.0).unwrap();
    let problem = problem.with_tolerance(Tolerance::abs(1e300)).unwrap();
    assert!(
        verify(&problem, &not_a_number)
            .unwrap()
            .counterexample
            .is_some()
    );
}

#[test]
fn pairs_include_the_extremes_and_count_as_a_sample() {
    let is_odd = |x: &[f64]| x == [f32::MIN, f32::MIN_POSITIVE].map(f64::from);
    let problem = Problem::from_closure(Signature::scalars("f", 2, 1), move |x| {
        if is_odd(x) { 0.0 } else { x[0] }
    });
    let verification = verify(&problem.unwrap(), &program(2, &[])).unwrap();
    assert!(!verification.exhaustive);
    assert_eq!(
        verification.counterexample.unwrap().inputs,
        [f32::MIN, f32::MIN_POSITIVE]
    );
}
