//! The programs in `examples/`.

use std::fs;

use fmag_bytecode::Program;
use fmag_lang::Compiler;
use fmag_library_tests::Mode;

use crate::{assert_close, repository};

/// The file name of each example, in order.
pub fn names() -> Vec<String> {
    let names = ["", "effects/"].into_iter().flat_map(|folder| {
        let entries = fs::read_dir(repository("examples").join(folder)).unwrap();
        entries.map(move |it| format!("{folder}{}", it.unwrap().file_name().display()))
    });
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
            let row = |at: u16| [center(at % 32), center(at / 32)];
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
    let falling = evaluate("particles.sl", "main", &[0.0, 2.0, 0.0, 0.0, 0.0, 0.0]);
    assert_close(
        "a fall",
        &falling,
        &[0.0, 1.9974886, 0.0, 0.0, -0.15696, 0.0],
        1e-6,
    );
    let bounced = evaluate("particles.sl", "main", &[0.0; 6]);
    assert_close(
        "a bounce",
        &bounced,
        &[0.0, 0.001381248, 0.0, 0.0, 0.086328, 0.0],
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

/// The starting values of the effects, in cases that can be worked out on paper.
#[test]
fn effects_give_known_values() {
    #[rustfmt::skip]
    let cases: [(&str, &[f32], &[f32]); 3] = [
        // Beside the ring, out of reach of the fillets.
        ("sdf", &[3.4, 0.0, 0.0], &[2.2, 1.0, 0.0, 0.0]),
        // On the third stop, sRGB (0.9, 0.3, 0.05) with an alpha of 0.9.
        ("ramp", &[0.8, 2.0, 0.5], &[0.708671, 0.0659151, 0.00354235, 0.9, 0.7728]),
        // Middle grey is AgX's pivot: 0.5^2.2.
        ("grade", &[0.18; 3], &[0.21764; 3]),
    ];
    for (name, inputs, expected) in cases {
        let found = evaluate(&format!("effects/{name}.sl"), "main", inputs);
        assert_close(
            name,
            &found,
            expected,
            if name == "grade" { 2e-3 } else { 1e-5 },
        );
    }
}

#[test]
fn the_seas_normal_is_at_right_angles_to_it() {
    let program = build("effects/gerstner.sl", "main", Mode::Fast);
    let at = |x: f32, z: f32| fmag_vm::evaluate(&program, &[x, z]).unwrap();
    let normal = &at(3.0, -8.0)[3..];
    assert!(normal[1] > 0.7 && normal[1] < 0.999);
    for [x, z] in [[0.01, 0.0], [0.0, 0.01]] {
        let (before, after) = (at(3.0 - x, -8.0 - z), at(3.0 + x, -8.0 + z));
        let rise: f32 = (0..3)
            .map(|axis| (after[axis] - before[axis]) * normal[axis])
            .sum();
        assert_close("the rise along the normal", &[rise], &[0.0], 1e-5);
    }
}

#[test]
fn a_particle_starts_again_and_stays_out_of_the_colliders() {
    let program = build("effects/particle.sl", "main", Mode::Fast);
    for id in 0..40u8 {
        let mut state = vec![0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 5.0];
        for step in 0..250 {
            state.push(id.into());
            state = fmag_vm::evaluate(&program, &state).unwrap();
            let [x, y, z] = [state[0], state[1], state[2]];
            assert!(
                y > -1e-6 && (x - 2.0).hypot(y - 1.0).hypot(z) > 0.9999,
                "{state:?}"
            );
            if step == 0 {
                let speed = state[3].hypot(state[4]).hypot(state[5]);
                assert!(x.hypot(y - 1.0).hypot(z) <= 0.2001 && (speed - 8.0).abs() < 1e-5);
            }
        }
        assert_close("the age", &state[6..], &[249.0 * 0.016], 1e-4);
    }
}
