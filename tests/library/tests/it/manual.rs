//! Writes `docs/stdlib.md` from the library's doc comments, its costs and its measured errors.

use fmag_library_tests::{Bound, Errors, Mode, Routine, Subject, Workbench, routine, samples};

use crate::formulas::Formula;
use crate::functions::{self, Function};
use crate::repository;

/// The random rows behind each measured error.
const SAMPLES: usize = 100_000;

/// The heading of each file that has public functions.
fn heading(file: &str) -> String {
    match file.strip_prefix("std/prelude/") {
        Some("basic") => "Comparisons and blends".into(),
        Some("rounding") => "Rounding and remainders".into(),
        Some("exponential") => "Exponentials and powers".into(),
        Some("logarithm") => "Logarithms".into(),
        Some("angles") => "Inverse trigonometry".into(),
        Some("hyperbolic") => "Hyperbolic functions".into(),
        Some("activation") => "Activation functions".into(),
        Some("vector") => "Vectors".into(),
        Some(name) => name[..1].to_uppercase() + &name[1..],
        None => format!("`{file}`"),
    }
}

/// The comment at the top of a module, which is written for its users.
fn introduction(file: &str) -> String {
    let module = fmag_stdlib::MODULES.iter().find(|it| it.name == file);
    let lines = module.into_iter().flat_map(|it| it.source.lines());
    let comment = lines.map_while(|line| line.strip_prefix("//"));
    let text: String = comment.map(|line| format!("{}\n", line.trim())).collect();
    if text.is_empty() {
        text
    } else {
        format!("\n{text}")
    }
}

/// The docs of the first overload, and the costs of all.
fn overloads_section(bench: &mut Workbench, overloads: &[Function]) -> String {
    let first = &overloads[0];
    let mut text = format!(
        "\n### {}\n\n{}\n\n| | Strict | Fast |\n|---|---|---|\n",
        first.name, first.docs
    );
    for function in overloads {
        let [strict, fast] = function
            .costs
            .map(|(length, registers)| format!("{length} / {registers}"));
        text += &format!("| `{}` | {strict} | {fast} |\n", function.signature);
        if let Some(formula) = Formula::of(function) {
            let [strict, fast] = formula.errors(function);
            text += &format!("| measured error | {strict:.1e} | {fast:.1e} |\n");
        }
    }
    if let Some(routine) = routine(&first.name) {
        text += &measured_rows(bench, routine);
    }
    text
}

fn measured_rows(bench: &mut Workbench, routine: &'static Routine) -> String {
    let mut text = String::new();
    for (index, ranges) in routine.ranges().enumerate() {
        let subjects = Mode::ALL.map(|mode| (Subject::new(bench, routine, &ranges, mode), mode));
        let [strict, fast] = subjects.map(|(subject, mode)| {
            let errors = subject.measure(&samples::rows(&subject.domain(), SAMPLES));
            let (length, registers) = functions::cost(&subject.program);
            let error = describe(errors, routine.bound(mode));
            if index == 0 {
                error
            } else {
                format!("{length} / {registers}, {error}")
            }
        });
        let (low, high) = (number(ranges[0].0), number(ranges[0].1));
        let label = match index {
            0 => "measured error".to_owned(),
            _ => format!("`{}` for `x` in [{low}, {high}]", routine.call),
        };
        text += &format!("| {label} | {strict} | {fast} |\n");
    }
    text
}

fn number(value: f32) -> String {
    match value {
        f32::MAX => "max".into(),
        _ => format!("{value:?}").trim_end_matches(".0").into(),
    }
}

fn describe(errors: Errors, bound: Bound) -> String {
    let Errors {
        ulp,
        absolute,
        share,
        ..
    } = errors;
    match bound {
        Bound::Exact => if share == 0.0 { "exact" } else { "not exact" }.into(),
        Bound::Ulp(_) | Bound::Exponential => format!("{ulp:.2} ULP"),
        Bound::Absolute(_) => format!("{absolute:.1e}"),
        Bound::Both(..) => format!("{absolute:.1e}, {ulp:.1} ULP"),
        Bound::AroundOne(..) => format!("{:.0}% of the bound", share * 100.0),
        Bound::Angle(bound) => format!("{:.1e} as an angle", share * bound),
    }
}

#[test]
fn the_manual_is_current() {
    let mut bench = Workbench::default();
    let mut index = "\n## Index\n\n| Section | Functions |\n|---|---|\n".to_owned();
    let mut reference = String::new();
    for file in functions::public().chunk_by(|a, b| a.file == b.file) {
        let heading = heading(file[0].file);
        reference += &format!("\n## {heading}\n{}", introduction(file[0].file));
        let mut links = Vec::new();
        for overloads in file.chunk_by(|a, b| a.name == b.name) {
            let name = &overloads[0].name;
            links.push(format!("[{name}](#{})", name.to_lowercase()));
            reference += &overloads_section(&mut bench, overloads);
        }
        index += &format!("| {heading} | {} |\n", links.join(", "));
    }
    let manual = [include_str!("manual.md"), &index, &reference].concat();
    expect_test::expect_file![repository("docs/stdlib.md")].assert_eq(&manual);
}
