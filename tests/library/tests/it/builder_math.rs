//! The prelude as IR, for engines that use the builder without the language.

use fmag_ir::Module;
use fmag_library_tests::{ANY, Mode, ROUTINES, Subnormals, Workbench, run, samples};

use crate::repository;

fn scalar_prelude() -> String {
    fmag_lang::library::math_ir().unwrap()
}

#[test]
fn the_copy_is_current() {
    let mark = "// Generated from stdlib/sl by `UPDATE_EXPECT=1 cargo test -p fmag-library-tests`.";
    expect_test::expect_file![repository("compiler/ir/src/math.fir")]
        .assert_eq(&format!("{mark}\n\n{}", scalar_prelude()));
}

#[test]
fn the_builder_gets_the_same_values() {
    let module = Module::parse(&scalar_prelude()).unwrap();
    let mut bench = Workbench::default();
    for routine in ROUTINES.iter().filter(|it| it.domain.len() == 1) {
        let rows = samples::rows(routine.domain, 1000);
        for mode in Mode::ALL {
            let options = mode.options();
            let built = fmag_ir::compile(&module, routine.name(), &options).unwrap();
            let written = bench.expression(routine.call, &[ANY], mode);
            let [built, written] =
                [&built.program, &written].map(|it| run(it, &rows, Subnormals::Kept));
            let agree = built
                .into_iter()
                .zip(written)
                .all(|(a, b)| fmag_vm::same_bits(a, b));
            assert!(agree, "{} differs in {mode:?} math", routine.call);
        }
    }
}
