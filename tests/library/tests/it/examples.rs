//! The programs in `examples/`.

use std::fs;

use fmag_bytecode::Program;
use fmag_lang::Compiler;
use fmag_library_tests::Mode;

use crate::{assert_close, repository};

/// The file name of each example, in order.
pub fn names() -> Vec<String> {
    let entries = fs::read_dir(repository("examples")).unwrap();
    let names = entries.map(|it| it.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = names.filter(|it| it.ends_with(".sl")).collect();
    names.sort();
    names
}

/// A function of an example, which must have no warnings.
pub fn build(name: &str, entry: &str, mode: Mode) -> Program {
    let compiler = Compiler::new().options(mode.options()).entry(entry);
    let compilation = compiler.compile_file(repository("examples").join(name));
    let report: String = compilation
        .diagnostics
        .iter()
        .map(|it| it.human(false))
        .collect();
    assert!(report.is_empty(), "{report}");
    compilation.program.unwrap()
}

fn evaluate(name: &str, entry: &str, inputs: &[f32]) -> Vec<f32> {
    fmag_vm::evaluate(&build(name, entry, Mode::Strict), inputs).unwrap()
}

#[test]
fn pictures_have_contrast_and_survive_fast_math() {
    for name in ["easing.sl", "grade.sl", "marble.sl", "scene.sl"] {
        let [strict, fast] = Mode::ALL.map(|mode| {
            let program = build(name, "main", mode);
            let center = |index: u16| (f32::from(index) + 0.5) / 32.0;
            let row = |at: u16| {
                [center(at % 32), center(at / 32), 0.0]
                    .into_iter()
                    .take(program.inputs())
            };
            let rows: Vec<_> = (0..32 * 32).flat_map(row).collect();
            fmag_library_tests::run(&program, &rows, fmag_library_tests::Subnormals::Kept)
        });
        assert!(
            strict.iter().all(|it| (-1e-6..=1.000001).contains(it)),
            "{name} leaves [0, 1]"
        );
        assert!(
            strict.iter().any(|&it| it < 0.45) && strict.iter().any(|&it| it > 0.8),
            "{name} is flat"
        );
        assert_close(name, &fast, &strict, 0.01);
    }
}

#[test]
fn a_particle_falls_and_bounces() {
    let falling = evaluate("particles.sl", "main", &[0.0, 2.0, 0.0, 0.0, 0.0, 0.0, 0.1]);
    assert_close(
        "a fall",
        &falling,
        &[0.0, 1.9019, 0.0, 0.0, -0.981, 0.0],
        1e-6,
    );
    let bounced = evaluate("particles.sl", "main", &[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.1]);
    assert_close(
        "a bounce",
        &bounced,
        &[0.0, 0.053955, 0.0, 0.0, 0.53955, 0.0],
        1e-6,
    );
}

#[test]
fn the_two_forms_of_gelu_agree() {
    assert_close(
        "GELU",
        &evaluate("gelu.sl", "compare", &[1.0]),
        &[0.841192, 0.841192, 0.0],
        4e-6,
    );
}
