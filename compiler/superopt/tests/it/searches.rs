//! What the searches find.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use expect_test::expect;
use fmag_bytecode::{Program, Signature};
use fmag_superopt::{
    Booleans, Error, Options, Outcome, Problem, Strategy, Tolerance, superoptimize,
};
use fmag_vm::evaluate;

use crate::{program, ranged};

/// No test depends on the clock. Sweeps of every f32 end after their first batch.
fn options(strategy: Strategy) -> Options<'static> {
    Options {
        strategy,
        rounds: Some(20),
        time_limit: Duration::MAX,
        verify_limit: Some(Duration::ZERO),
        ..Options::default()
    }
}

fn stochastic(problem: &Problem, options: Options) -> Outcome {
    let strategy = Strategy::Stochastic;
    superoptimize(
        problem,
        &Options {
            strategy,
            ..options
        },
    )
    .unwrap()
}

/// `|x|` as `max(x, 0) + max(-x, 0)`, with a copy at the end.
fn long_abs() -> Program {
    program(
        1,
        &[
            "r1 = r0, -1, 0, 1",
            "r2 = r0, 1, 0, r0",
            "r3 = r1, 1, 0, r1",
            "r4 = r2, 1, r3, 1",
            "r0 = r4, 1, 0, 1",
        ],
    )
}

#[test]
fn the_idioms_come_out_at_their_minimal_lengths() {
    type Function = fn(&[f64]) -> f64;
    let idioms: [(usize, Function, usize); 8] = [
        (1, |x| x[0], 0),
        (2, |x| x[1], 1),
        (1, |x| x[0].abs(), 2),
        (1, |x| x[0].max(0.0), 2),
        (2, |x| x[0].min(x[1]), 2),
        (2, |x| x[0].max(x[1]), 2),
        (1, |x| f64::from(x[0] > 0.0) - f64::from(x[0] < 0.0), 3),
        (2, |x| f64::from(x[1] >= x[0]), 3),
    ];
    for (inputs, function, length) in idioms {
        let problem = Problem::from_closure(Signature::scalars("f", inputs, 1), function).unwrap();
        let outcome = superoptimize(&problem, &options(Strategy::Auto)).unwrap();
        assert_eq!(
            (outcome.program.code().len(), outcome.is_minimal()),
            (length, true)
        );
        for pair in [[-2.5, 7.0], [3.0, 3.0], [0.0, -1e-40], [f32::MAX, f32::MIN]] {
            let found = evaluate(&outcome.program, &pair[..inputs]).unwrap()[0];
            assert_eq!(f64::from(found), function(&pair.map(f64::from)));
        }
    }
}

#[test]
fn the_comment_says_what_was_shown() {
    let problem = Problem::from_program(&long_abs()).unwrap();
    let outcome = superoptimize(&problem, &options(Strategy::Exhaustive)).unwrap();
    expect![[r#"
        ; 2 instructions, 1 register (the search started from 5)
        ; verification: sampled, 6881280 values of the finite f32; the sweep was cut short
        ; largest error in the sample: 0 (exact)
        ; length: minimal for 3 registers and the constants 0.0, 1.0, -1.0, 2.0, 0.5
        .def f, 1, 1
        %r0 = fmag %r0, -1.0, 0.0, %r0
        %r0 = fmag %r0, -1.0, 0.0, 1.0
        // 2 instructions, 1 register (the search started from 5)
        // verification: sampled, 6881280 values of the finite f32; the sweep was cut short
        // largest error in the sample: 0 (exact)
        // length: minimal for 3 registers and the constants 0.0, 1.0, -1.0, 2.0, 0.5
        @precise
        fn f(r0: f32) -> f32 {
            let t1 = fmag(r0, -1.0, 0.0, r0, r0);
            let t2 = fma(t1, -1.0, 0.0);
            return t2;
        }
    "#]]
    .assert_eq(&(outcome.to_assembly() + &outcome.to_source(Booleans::default())));
}

#[test]
fn a_sequence_that_only_the_sweep_refutes_is_never_returned() {
    // Only the sweep meets this input. Until it does, the identity looks right.
    let odd = f64::from(1.999_123_f32);
    let problem = Problem::from_closure(ranged(1.0, odd as f32 + 1e-4), move |x| {
        if x[0] == odd { 0.0 } else { x[0] }
    });
    let options = Options {
        max_registers: Some(1),
        ..options(Strategy::Auto)
    };
    let result = superoptimize(
        &problem.unwrap(),
        &Options {
            rounds: Some(2),
            ..options
        },
    );
    assert_eq!(result, Err(Error::NotFound));
}

#[test]
fn candidate_constants_come_from_the_options() {
    let problem = Problem::from_closure(ranged(1.0, 1.01), |x| x[0] * 7.0 - 3.0).unwrap();
    let options = Options {
        constants: vec![7.0, -3.0],
        ..options(Strategy::Exhaustive)
    };
    let code = superoptimize(&problem, &options)
        .unwrap()
        .program
        .code()
        .to_vec();
    assert_eq!(code, program(1, &["r0 = r0, 7, -3, 1"]).code());
}

#[test]
fn walks_shorten_an_exact_program() {
    let outcome = stochastic(
        &Problem::from_program(&long_abs()).unwrap(),
        options(Strategy::Auto),
    );
    assert_eq!(
        (outcome.program.code().len(), outcome.is_minimal()),
        (2, false)
    );
}

#[test]
fn walks_fit_constants_and_repeat_on_any_number_of_threads() {
    let problem = Problem::from_closure(ranged(1.0, 1.5), |x| x[0].ln()).unwrap();
    let problem = problem.with_tolerance(Tolerance::abs(1e-4)).unwrap();
    let run = |threads| {
        let verify_limit = None;
        stochastic(
            &problem,
            Options {
                threads,
                verify_limit,
                max_registers: Some(2),
                ..options(Strategy::Auto)
            },
        )
    };
    let outcome = run(1);
    assert_eq!(outcome, run(3));
    assert!(outcome.program.code().len() <= 3 && outcome.program.registers() <= 2);
    assert!(outcome.verification.exhaustive && outcome.verification.max_abs <= 1e-4);
    let found = evaluate(&outcome.program, &[1.25]).unwrap()[0];
    assert!((found - 1.25f32.ln()).abs() <= 1e-4);
}

#[test]
fn a_stopped_search_gives_its_start_and_claims_little() {
    let stop = AtomicBool::new(true);
    let options = Options {
        stop: Some(&stop),
        ..Options::default()
    };
    let outcome = superoptimize(&Problem::from_program(&long_abs()).unwrap(), &options).unwrap();
    assert_eq!(outcome.program, long_abs());
    assert!(!outcome.verification.exhaustive && !outcome.is_minimal());
}

#[test]
fn impossible_requests_are_errors() {
    let shape = Error::Shape {
        inputs: 3,
        outputs: 1,
    };
    assert_eq!(Problem::from_program(&program(3, &[])).err(), Some(shape));
    let problem = Problem::from_program(&program(2, &[])).unwrap();
    let refusal = |options| superoptimize(&problem, &options).unwrap_err();
    assert_eq!(
        refusal(Options {
            max_registers: Some(1),
            ..Options::default()
        }),
        Error::TooFewRegisters(1)
    );
    assert_eq!(
        refusal(Options {
            constants: vec![f32::NAN],
            ..Options::default()
        }),
        Error::Constant
    );
    assert_eq!(
        problem.with_tolerance(Tolerance::ulp(-1.0)).err(),
        Some(Error::Tolerance)
    );
}

#[test]
fn exact_values_survive_a_tolerance() {
    let problem = Problem::from_closure(ranged(1.0, 1.5), |x| x[0].sqrt()).unwrap();
    let problem = problem.with_tolerance(Tolerance::abs(1e-3)).unwrap();
    let at_one = |problem: &Problem| {
        let outcome = stochastic(problem, options(Strategy::Auto));
        evaluate(&outcome.program, &[1.0]).unwrap()[0]
    };
    assert_ne!(at_one(&problem), 1.0);
    assert_eq!(at_one(&problem.with_exact_at(vec![1.0]).unwrap()), 1.0);
}
