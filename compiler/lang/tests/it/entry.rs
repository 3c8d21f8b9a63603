//! What a host sees of an entry function.

use expect_test::expect;
use fmag_bytecode::{Leaf, Program};

use crate::{render, run};

fn compile(text: &str) -> Program {
    fmag_lang::compile(text).unwrap_or_else(|errors| panic!("{}", render(&errors)))
}

fn table(leaves: &[Leaf]) -> String {
    let row = |it: &Leaf| {
        let kind = if it.is_bool { "bool" } else { "f32" };
        format!(
            "{:?} {kind}x{} {:?} {:?} {:?}\n",
            it.name, it.width, it.range, it.default, it.doc
        )
    };
    leaves.iter().map(row).collect()
}

#[test]
fn leaves_have_paths_ranges_defaults_and_docs() {
    let program = compile(
        "struct Forces {
            wind: [f32x2; 2] = [f32x2(1, 2); 2], /// Not about the next field.
            /// How thick
            /// the air is.
            @range(0, 10) drag: f32 = 0.5,
            on: bool,
        }
        fn main(
            @range(-4, 4) row: Forces,
            /// The setting.
            @uniform shared: Forces = Forces(drag = 3, on = true),
            @uniform turn: f32x2x2,
        ) -> (
            /// Where it goes.
            next: [f32x2; 1],
            bool,
        ) {
            return ([turn * row.wind[0] * shared.drag], row.on);
        }",
    );
    let interface = program.interface();
    expect![[r#"
        "row.wind[0]" f32x2 Some((-4.0, 4.0)) Some([1.0, 2.0]) ""
        "row.wind[1]" f32x2 Some((-4.0, 4.0)) Some([1.0, 2.0]) ""
        "row.drag" f32x1 Some((0.0, 4.0)) Some([0.5]) "How thick\nthe air is."
        "row.on" boolx1 None None ""

        "shared.wind[0]" f32x2 None Some([1.0, 2.0]) "The setting."
        "shared.wind[1]" f32x2 None Some([1.0, 2.0]) "The setting."
        "shared.drag" f32x1 Some((0.0, 10.0)) Some([3.0]) "How thick\nthe air is."
        "shared.on" boolx1 None Some([1.0]) "The setting."
        "turn[0]" f32x2 None None ""
        "turn[1]" f32x2 None None ""

        "next[0]" f32x2 None None "Where it goes."
        "" boolx1 None None ""
    "#]]
    .assert_eq(
        &[&interface.inputs, &interface.uniforms, &interface.results]
            .map(|it| table(it))
            .join("\n"),
    );
}

#[test]
fn a_lone_struct_result_is_named_by_its_fields() {
    let program = compile("struct Hit { t: f32, n: f32x2 } fn main(h: Hit) -> Hit { return h; }");
    let names: Vec<_> = program
        .interface()
        .results
        .iter()
        .map(|it| it.name.clone())
        .collect();
    assert_eq!(names, ["t", "n"]);
}

#[test]
fn a_uniform_starts_at_its_default_and_is_an_argument_elsewhere() {
    let text = "
        fn scale(x: f32, @uniform by: f32) -> f32 { return x * by; }
        fn main(@uniform gain: f32 = 3, x: f32, @uniform @range(2, 5) lift: f32) -> f32 {
            return scale(gain * gain, x) + lift;
        }";
    assert_eq!(run(text, &[10.0]), [92.0]);
    assert_eq!(compile(text).inputs(), 1);
}

#[test]
fn only_what_version_1_cannot_say_needs_version_2() {
    let version =
        |header: &str| compile(&format!("fn main{header} {{ return x; }}")).format_version();
    assert_eq!(
        version("(\n/// Documented.\nx: f32, on: bool, a: [f32; 2]) -> f32"),
        1
    );
    assert_eq!(version("(x: f32 = 1) -> f32"), 2);
    assert_eq!(version("(x: f32) -> (y: f32)"), 2);
    assert_eq!(version("(@uniform x: f32) -> f32"), 2);
}

#[test]
fn a_variable_that_the_ranges_rule_out_is_never_reached() {
    let mut db = fmag_lang::Database::without_files();
    let text = "fn main(@range(0, 1) x: f32) -> f32 {
        if x > 2 { let far = f32x2(x); return twice(far.x); }
        var sum = x;
        for i in 0..2 { sum += i; }
        return sum;
    }
    fn twice(a: f32) -> f32 { return 2 * a; }";
    let main = db.set_text("main.sl", text).items(&db)[0];
    let tracer = main.tracer(&db, Default::default()).unwrap();
    let refusal = |path| tracer.showing(&db, path).unwrap_err();
    for path in ["far", "far.y", "twice::a"] {
        assert!(refusal(path).contains("is never reached"), "{path}");
    }
    assert!(refusal("near").contains("has no variable"));
    assert!(tracer.showing(&db, "i").is_ok());
}
