//! A run with values is the built program's run, and its alarm misses no fault.

use fmag_lang::internal::{Database, Options};
use fmag_vm::evaluate;

/// Compares on each row, and gives how many of them have a fault.
fn compare(name: &str, text: &str, rows: impl Fn(&[(f32, f32)]) -> Vec<Vec<f32>>) -> usize {
    let (mut db, options) = (Database::without_files(), Options::default());
    let file = db.set_text("a.sl", text);
    let built = file
        .entry(&db, None)
        .unwrap()
        .compile(&db, options)
        .unwrap();
    let tracer = built.item().tracer(&db, options).unwrap();
    let alarm = tracer.alarm(&db).unwrap();
    let uniforms = built.program().uniforms().iter();
    let uniforms = Vec::from_iter(uniforms.flat_map(|it| it.start()));
    let inputs = built.program().signature().components();
    let ranges = Vec::from_iter(inputs.map(|it| it.0.range.unwrap_or((-2.0, 2.0))));
    let mut faulty = 0;
    for row in rows(&ranges) {
        let values = tracer.run(&db, &row, &uniforms);
        let arguments = Vec::from_iter(tracer.arguments(&row, &uniforms));
        if let Some(fault) = values.faults().next() {
            let message = values.diagnostic(fault).message;
            assert_ne!(
                evaluate(&alarm, &arguments).unwrap(),
                [0.0],
                "{name}: {message}"
            );
            faulty += 1;
        } else if row.iter().all(|it| it.is_finite())
            && !text.contains("@fast")
            && !text.contains("@tolerance")
        {
            let expected = evaluate(built.program(), &row).unwrap();
            assert_eq!(values.results(), expected, "{name} at {row:?}:\n{text}");
        }
    }
    faulty
}

#[test]
fn generated_programs_give_the_values_of_their_builds() {
    let (mut faulty, mut total) = (0, 0);
    for (seed, sample) in crate::generated::samples(40) {
        let (text, rows) = (sample.source, sample.rows);
        faulty += compare(&format!("seed {seed}"), &text, |_| rows.clone());
        total += rows.len();
    }
    assert!((1..total / 2).contains(&faulty), "{faulty} of {total}");
}

#[test]
fn the_examples_give_the_values_of_their_builds_and_have_no_fault() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");
    let entries = |inner| std::fs::read_dir(format!("{folder}/{inner}")).unwrap();
    let paths = ["", "effects"]
        .into_iter()
        .flat_map(entries)
        .map(|it| it.unwrap().path());
    for path in paths.filter(|it| it.extension().is_some_and(|it| it == "sl")) {
        let rows = |ranges: &[(f32, f32)]| {
            let mut random = fastrand::Rng::with_seed(1);
            let mut value =
                |&(low, high): &(f32, f32)| (low + random.f32() * (high - low)).min(high);
            Vec::from_iter((0..20).map(|_| ranges.iter().map(&mut value).collect()))
        };
        let (name, text) = (
            path.display().to_string(),
            std::fs::read_to_string(&path).unwrap(),
        );
        let text = text.replace("@fast(all)", "");
        assert_eq!(compare(&name, &text, rows), 0, "{name}");
    }
}
