//! Every routine against its reference, for every kind of range.

use fastrand::Rng;
use fmag_library_tests::{
    ANY, Interval, Mode, ROUTINES, Routine, Subject, Workbench, routine, samples,
};
use rayon::prelude::*;

/// The random ranges to try for each sequence of a routine.
const TRIALS: usize = 8;

/// Measures each routine for the ranges and modes that `plan` gives it, on `count` random rows each.
fn check_all(count: usize, plan: impl Fn(&Routine) -> Vec<(Vec<Interval>, Mode)> + Sync) {
    let check = |bench: &mut Workbench, routine| {
        let mut complaints = String::new();
        let mut compared = 0;
        for (ranges, mode) in plan(routine) {
            let subject = Subject::new(bench, routine, &ranges, mode);
            let errors = subject.measure(&samples::rows(&subject.domain(), count));
            compared += errors.count;
            if !errors.is_acceptable() {
                complaints += &format!("{subject}: {errors}\n");
            }
        }
        assert!(
            compared > count as u64,
            "{} has too few results",
            routine.call
        );
        complaints
    };
    let complaints: String = ROUTINES
        .par_iter()
        .map_init(Workbench::default, check)
        .collect();
    assert!(complaints.is_empty(), "{complaints}");
}

#[test]
fn routines_keep_their_bounds() {
    check_all(60_000, |routine| {
        let in_both_modes = |ranges: Vec<_>| Mode::ALL.map(|mode| (ranges.clone(), mode));
        routine.ranges().flat_map(in_both_modes).collect()
    });
}

/// A range of any width and sign within `domain`, mostly of everyday sizes.
fn random_range(rng: &mut Rng, domain: Interval) -> Interval {
    loop {
        let reach = [3.0, 12.0, 40.0, 125.0][rng.usize(..4)];
        let size = ((rng.f32() * 2.0 - 1.0) * reach).exp2();
        let other = size * (rng.f32() * rng.f32() * reach).exp2();
        let (low, high) = match rng.u8(..8) {
            0 => (0.0, other),
            1 => (-size, other),
            2 => (-other, -size),
            3 => (size, f32::MAX),
            _ => (size, other),
        };
        let range = (low.max(domain.0), high.min(domain.1));
        if range.0 < range.1 {
            return range;
        }
    }
}

#[test]
fn routines_keep_their_bounds_on_any_range() {
    check_all(3_000, |routine| {
        let mut rng = Rng::with_seed(7);
        let trial = |index: usize| {
            let ranges = routine.domain.iter().map(|&it| random_range(&mut rng, it));
            (ranges.collect(), Mode::ALL[index % 2])
        };
        (0..TRIALS * (1 + routine.variants.len()))
            .map(trial)
            .collect()
    });
}

/// Fast math can move an argument a little past the range that was proved for it.
#[test]
fn variants_hold_just_outside_their_ranges() {
    let mut bench = Workbench::default();
    for name in [
        "rcp", "sqrt", "rsqrt", "exp2", "exp", "log2", "log", "sin", "cos",
    ] {
        let routine = routine(name).unwrap();
        for &(range, _) in routine.variants {
            let subject = Subject::new(&mut bench, routine, &[range], Mode::Fast);
            let (low, high) = subject.domain()[0];
            let errors = subject.measure(&[low - low.abs() * 1e-5, high + high.abs() * 1e-5]);
            assert!(errors.share < 2.0, "{subject}: {errors}");
        }
    }
}

/// Where one first guess hands over to the next it is nearly 0, and the ladder has the most to do.
#[test]
fn guesses_survive_their_crossings() {
    let mut bench = Workbench::default();
    let crossings = [
        ("rcp", ANY, 1.45f32.sqrt()),
        ("rcp", (1.0, f32::MAX), 1.41898e19),
        ("sqrt", ANY, 4.592948e-13),
        ("rsqrt", ANY, 1.7768108e13),
    ];
    for (name, range, crossing) in crossings {
        let subject = Subject::new(&mut bench, routine(name).unwrap(), &[range], Mode::Fast);
        let ranks = (-1000..1000).map(|offset| samples::rank(crossing) + offset);
        let errors = subject.measure(&ranks.map(samples::from_rank).collect::<Vec<_>>());
        assert!(errors.is_acceptable(), "{subject}: {errors}");
    }
}

/// A difference is 0 or not tiny, which lets a root skip most binades.
#[test]
fn distances_are_accurate_down_to_the_last_place() {
    let mut bench = Workbench::default();
    for mode in Mode::ALL {
        let program = bench.expression("length(f32x2(x - 3, y + 0.5))", &[(-8.0, 8.0); 2], mode);
        for (across, up) in (0..40).flat_map(|a| (0..40).map(move |b| (a, b))) {
            let (x, y) = (3.0 + 0.6f32.powi(across), -0.5 - 0.6f32.powi(up));
            let truth = (x - 3.0).hypot(y + 0.5);
            let found = fmag_vm::evaluate(&program, &[x, y]).unwrap()[0];
            assert!((found - truth).abs() <= truth * 4e-7, "{found} for {truth}");
        }
    }
}

#[test]
fn constants_fold_to_the_strict_value() {
    let mut bench = Workbench::default();
    for routine in ROUTINES {
        let ranges = &[ANY; 2][..routine.domain.len()];
        let general = bench.expression(routine.call, ranges, Mode::Strict);
        for x in [0.3f32, 0.97, 1.7, 55.5] {
            let (low, high) = routine.domain[0];
            let row = &[x.clamp(low, high), 2.6][..ranges.len()];
            let expected = fmag_vm::evaluate(&general, row).unwrap();
            let source = format!(
                "fn main() -> f32 {{ let x = {}; let y = 2.6; return {}; }}",
                row[0], routine.call
            );
            for mode in Mode::ALL {
                let folded = bench.compile(&source, mode);
                let found = fmag_vm::evaluate(&folded, &[]).unwrap();
                assert!(folded.code().len() <= 2, "{source} does not fold");
                // A constant has a narrow range, so it may take a more accurate sequence.
                let tolerance =
                    routine
                        .bound(Mode::Strict)
                        .tolerance(row[0], found[0], expected[0].into());
                if found != expected {
                    crate::assert_close(&source, &found, &expected, tolerance as f32);
                }
            }
        }
    }
}
