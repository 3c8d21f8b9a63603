//! The errors that routines declare, on which every tolerance rests.

use fmag_ir::internal::Fact;
use fmag_ir::{Module, Options};
use fmag_library_tests::{Mode, ROUTINES, Subnormals, Workbench, run, samples};

#[test]
fn no_routine_errs_by_more_than_it_declares() {
    let (module, mut bench, mut checked) = (Module::with_math(), Workbench::default(), 0);
    for routine in ROUTINES {
        let facts = module.get(routine.name()).and_then(|it| it.routine());
        let Some(symbol) = facts.and_then(|facts| facts.get(Fact::Error)) else {
            continue;
        };
        let declared = fmag_ir::compile(&module, symbol, &Options::default()).unwrap();
        let mut domains = Vec::from_iter(routine.ranges());
        if routine.name() == "pow" {
            domains.extend([
                vec![(0.0, 1.0), (0.01, 8.0)],
                vec![(0.5, 2.0), (-1000.0, 1000.0)],
                vec![(1e-30, 1e30), (-4.0, 4.0)],
            ]);
        }
        for (domain, mode) in domains
            .iter()
            .flat_map(|it| Mode::ALL.map(|mode| (it, mode)))
        {
            let rows = samples::rows(domain, 2000);
            let results = run(
                &bench.expression(routine.call, domain, mode),
                &rows,
                Subnormals::Kept,
            );
            for (row, result) in rows.chunks(domain.len()).zip(results) {
                let Some(truth) = routine.truth([row[0], row[row.len() - 1]]) else {
                    continue;
                };
                let mut arguments = row.to_vec();
                if routine.call.ends_with("(y, x)") {
                    arguments.reverse();
                }
                arguments.push(result);
                let bound = fmag_vm::evaluate(&declared.program, &arguments).unwrap()[0];
                let error = (f64::from(result) - truth).abs();
                assert!(
                    error <= bound.into(),
                    "{} {mode:?} {row:?}: {error:e}",
                    routine.call
                );
            }
        }
        checked += 1;
    }
    assert!(checked >= 20, "{checked}");
}
