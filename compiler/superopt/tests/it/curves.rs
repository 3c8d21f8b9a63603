//! What the evolution finds.

use std::time::Duration;

use fmag_superopt::{Error, Options, Outcome, Problem, Strategy, Tolerance, superoptimize};
use fmag_vm::evaluate;

use crate::{program, ranged};

type Curve = fn(f64) -> f64;

fn problem(curve: Curve, (low, high): (f32, f32), abs: f64, relative: f64) -> Problem {
    let problem = Problem::from_closure(ranged(low, high), move |x| curve(x[0])).unwrap();
    let problem = problem.with_relative_tolerance(relative).unwrap();
    problem.with_tolerance(Tolerance::abs(abs)).unwrap()
}

fn evolve(problem: &Problem, rounds: u64, threads: usize) -> Result<Outcome, Error> {
    let options = Options {
        strategy: Strategy::Evolution,
        rounds: Some(rounds),
        threads,
        time_limit: Duration::MAX,
        verify_limit: Some(Duration::ZERO),
        ..Options::default()
    };
    superoptimize(problem, &options)
}

/// A minimax polynomial needs 14 instructions for the first two, and over 20 for the root.
#[test]
fn curves_come_out_shorter_than_their_polynomials() {
    let curves: [(Curve, _, _, _, _); 4] = [
        (f64::exp, (-8.0, 8.0), 0.0, 1e-3, 7),
        (f64::recip, (1.0, 30.0), 0.0, 1e-2, 6),
        (f64::sqrt, (0.0, 1.0), 3e-3, 0.0, 10),
        (|x| x.powf(2.2), (0.0, 1.0), 2e-4, 1e-2, 4),
    ];
    for (curve, (low, high), abs, relative, length) in curves {
        let outcome = evolve(&problem(curve, (low, high), abs, relative), 3, 0).unwrap();
        assert!(
            outcome.program.code().len() <= length,
            "{}",
            outcome.to_assembly()
        );
        for step in 0..=1000_i16 {
            let x = low + (high - low) * (f32::from(step) / 1000.0).powi(2);
            let (got, want) = (
                evaluate(&outcome.program, &[x]).unwrap()[0],
                curve(x.into()),
            );
            assert!(
                (f64::from(got) - want).abs() <= abs + relative * want,
                "{got} at {x}"
            );
        }
    }
}

#[test]
fn a_seed_and_rounds_repeat_on_any_number_of_threads() {
    let problem = problem(f64::ln, (2.0, 16.0), 0.0, 1e-3);
    let outcome = evolve(&problem, 4, 1).unwrap();
    assert!(outcome.to_assembly().contains("(allowed: 0.001)"));
    assert_eq!(Ok(outcome), evolve(&problem, 4, 3));
}

#[test]
fn odd_curves_end_in_a_result_or_an_error() {
    let one_point = evolve(&problem(f64::sqrt, (4.0, 4.0), 1e-3, 0.0), 2, 0).unwrap();
    assert!((evaluate(&one_point.program, &[4.0]).unwrap()[0] - 2.0).abs() <= 1e-3);
    let nowhere_finite = problem(f64::sqrt, (-2.0, -1.0), 1e-3, 0.0);
    assert_eq!(evolve(&nowhere_finite, 2, 0), Err(Error::NotFound));
    let exact = Problem::from_program(&program(1, &[])).unwrap();
    assert_eq!(evolve(&exact, 2, 0), Err(Error::NoCurve));
}
