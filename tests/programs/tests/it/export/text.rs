//! What an export looks like.

use expect_test::expect;
use fmag_ir::{FunctionBuilder, Module, Parameter, Signature};
use fmag_lang::{Compiler, Export, Language, Options};

#[test]
fn a_name_stays_in_its_place() {
    let hostile = [
        "*/ #error\n\\",
        "x); discard; //",
        "",
        "??/",
        "é",
        "9",
        "__",
        "a.b[2]",
    ];
    let mut f = FunctionBuilder::new(Signature {
        name: "\n#include <evil>\\".into(),
        parameters: hostile
            .iter()
            .map(|&name| Parameter::new(name, 1))
            .collect(),
        results: vec![1],
    })
    .unwrap();
    f.set_symbol("<graph>");
    f.ret(&f.inputs()[..1]).unwrap();
    let mut module = Module::new();
    module.add(f.finish().unwrap());
    let export = |language| {
        fmag_ir::export(
            &module,
            "<graph>",
            &Options::default(),
            &Export::new(language),
        )
    };
    expect![[r#"
        // `include_evil`, exported by FMAG. It needs an fma that rounds once.
        //
        // inputs[0]            error
        // inputs[1]            x_discard
        // inputs[2]            value2
        // inputs[3]            v
        // inputs[4]            v
        // inputs[5]            v9
        // inputs[6]            v
        // inputs[7]            a_b_2
        // outputs[0]           value0
        #include <math.h>

        void fmag_include_evil(const float *inputs, const float *uniforms, float *outputs) {
            float error = inputs[0];
            (void)uniforms;
            outputs[0] = error;
        }
        // `include_evil`, exported by FMAG. It needs an fma that rounds once.

        float fmag_include_evil(float error, float x_discard, float v, float v_2, float v_3, float v9, float v_4, float a_b_2) {
            return error;
        }
    "#]].assert_eq(
        &[Language::C, Language::Glsl]
            .map(|it| export(it).unwrap())
            .concat(),
    );

    let named = |name: &str| Export::new(Language::C).with_name(name).is_ok();
    assert!(
        !(hostile
            .iter()
            .chain(&["float", "vec3", "sqrt", "gl_x", "a__b", "f(){}"]))
        .any(|it| named(it))
    );
    let in_math_h = ["gamma", "y1", "j0f", "remainder", "isnan", "M_PI", "NAN"];
    assert_eq!(in_math_h.map(named), [false; 7]);
    assert!(["MyEffect", "sampleSky", "fx_2", "gamma_curve"].map(named) == [true; 4]);
}

/// Each block of the manual's page that is tagged with a language shows the `sl` block above it.
#[test]
fn the_manual_shows_what_is_printed() {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/export.md");
    let page = std::fs::read_to_string(&path).unwrap();
    let (mut parts, mut source) = (Vec::new(), "");
    for part in page.split("```") {
        let (tag, text) = part.split_once('\n').unwrap_or_default();
        source = if tag == "sl" { text } else { source };
        parts.push(match tag.parse() {
            Ok(language) => {
                let exported = Compiler::new().export("main.sl", source, &Export::new(language));
                format!("{tag}\n{}", exported.text.unwrap())
            }
            Err(_) => part.to_owned(),
        });
    }
    expect_test::expect_file![path].assert_eq(&parts.join("```"));
}
