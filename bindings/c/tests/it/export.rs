//! Exporting through the C interface.

use std::ffi::CStr;
use std::ptr::{null, null_mut};

use fmag::*;

use crate::misuse::{builder, fails, made, ok, source};

fn taken(mut buffer: FmagBuffer) -> String {
    let text = unsafe { CStr::from_ptr(buffer.data.cast()) }
        .to_str()
        .unwrap()
        .to_owned();
    ok(unsafe { fmag_buffer_free(&mut buffer) });
    text
}

#[test]
fn source_is_exported_or_gives_its_diagnostics() {
    let mut diagnostics = null_mut();
    let mut export = |text: &CStr, language, name: &CStr, buffer| unsafe {
        fmag_diagnostics_free(diagnostics);
        let source = source(text.as_ptr());
        fmag_export(
            &source,
            null(),
            language,
            name.as_ptr(),
            buffer,
            &mut diagnostics,
        )
    };
    let wave = c"fn main(x: f32) -> f32 { return sin(x); }";
    let mut buffer = made(|it| export(wave, FmagLanguage::WGSL, c"wave", it));
    assert!(
        taken(unsafe { std::ptr::read(&buffer) })
            .ends_with("fn wave(x: f32) -> f32 {\n    return sin(x);\n}\n")
    );

    let invalid = FmagStatus::INVALID_ARGUMENT;
    fails(
        export(wave, FmagLanguage(5), c"wave", &raw mut buffer),
        invalid,
        "no language 5",
    );
    fails(
        export(wave, FmagLanguage::C, c"a b", &raw mut buffer),
        invalid,
        "cannot be called",
    );
    let status = export(
        c"fn main() -> f32 { return y; }",
        FmagLanguage::C,
        c"f",
        &raw mut buffer,
    );
    fails(status, FmagStatus::COMPILE_ERROR, "cannot find `y`");
    assert!(buffer.data.is_null());
    assert_eq!(
        made(|it| unsafe { fmag_diagnostics_length(diagnostics, it) }),
        1
    );
    ok(unsafe { fmag_diagnostics_free(diagnostics) });
}

#[test]
fn a_built_function_is_exported() {
    unsafe {
        let (b, inputs) = builder(2);
        let least = made(|it| fmag_builder_op(b, FmagOp::MIN, inputs.as_ptr(), 2, it));
        let module = made(|it| fmag_module_new(it));
        ok(fmag_builder_return(b, &least, 1));
        ok(fmag_builder_finish(b, module));
        let export = |it| {
            fmag_module_export(
                module,
                c"f".as_ptr(),
                null(),
                FmagLanguage::GLSL,
                null(),
                it,
            )
        };
        assert!(
            taken(made(export))
                .ends_with("float fmag_f(float x, float x_2) {\n    return min(x, x_2);\n}\n")
        );
        fmag_module_free(module);
        fmag_builder_free(b);
    }
}
