//! Tolerances through the C interface.

use std::ptr::{null, null_mut};

use fmag::*;

use crate::misuse::{builder, fails, made, ok, source};

const LOOSE: FmagTolerance = FmagTolerance {
    absolute: 1e-3,
    relative: 0.0,
};

/// The length of a program that must be within `LOOSE` of e^x on [0, 1].
unsafe fn checked_length(program: *mut FmagProgram) -> u32 {
    unsafe {
        for x in (0..=100).map(|step| step as f32 / 100.0) {
            let found = made(|it| fmag_run(program, &x, 1, it, 1));
            assert!((found - x.exp()).abs() < 1.001e-3, "{found} at {x}");
        }
        let length = made(|it| fmag_program_info(program, it)).instructions;
        ok(fmag_program_free(program));
        length
    }
}

#[test]
fn source_gets_shorter() {
    let text = source(c"fn main(@range(0, 1) x: f32) -> f32 { return exp(x); }".as_ptr());
    let compile =
        |tolerance, it| unsafe { fmag_compile_within(&text, null(), tolerance, it, null_mut()) };
    let [exact, loose] = [null(), &LOOSE]
        .map(|tolerance| unsafe { checked_length(made(|it| compile(tolerance, it))) });
    assert!(loose < exact);
    let negative = FmagTolerance {
        relative: -1.0,
        ..LOOSE
    };
    fails(
        compile(&negative, &mut null_mut()),
        FmagStatus::INVALID_ARGUMENT,
        "not negative",
    );
}

#[test]
fn a_built_function_gets_shorter() {
    let [exact, loose] = [null(), &LOOSE].map(|tolerance| unsafe {
        let (b, inputs) = builder(1);
        let [low, high] = [0.0, 1.0].map(|number| made(|it| fmag_builder_constant(b, number, it)));
        let x =
            made(|it| fmag_builder_op(b, FmagOp::ASSUME, [inputs[0], low, high].as_ptr(), 3, it));
        ok(fmag_builder_return(
            b,
            &made(|it| fmag_builder_call(b, c"exp".as_ptr(), &x, 1, it, 1)),
            1,
        ));
        ok(fmag_builder_set_tolerance(b, tolerance));
        let module = made(|it| fmag_module_new(it));
        ok(fmag_builder_finish(b, module));
        let program = made(|it| fmag_module_compile(module, c"f".as_ptr(), null(), it));
        fmag_builder_free(b);
        fmag_module_free(module);
        checked_length(program)
    });
    assert!(loose < exact);
}
