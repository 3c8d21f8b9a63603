//! A mistake gives one diagnostic, and its fix gives a program that means what was meant.

use crate::ui::apply;
use crate::{check, render};

fn main_with(body: &str) -> String {
    format!("fn main(x: f32, v: f32x3) -> f32 {{ {body} }}")
}

#[track_caller]
fn assert_file_fixed(text: &str, expected: &str) {
    let found = check(text);
    assert_eq!(found.len(), 1, "{text}\n{}", render(&found));
    assert_eq!(apply(text, &found[0].hints[0]), expected);
    assert_eq!(render(&check(expected)), "");
}

/// Each case has a part of `frame`, which goes at its `$`, before and after the fix.
#[track_caller]
fn assert_fixed(frame: &str, cases: &[(&str, &str)]) {
    for (before, after) in cases {
        let [before, after] = [before, after].map(|it| main_with(&frame.replace('$', it)));
        assert_file_fixed(&before, &after);
    }
}

/// The only diagnostic says `words`, and offers no edit.
#[track_caller]
fn assert_advised(text: &str, words: &str) {
    let found = check(text);
    let rendered = render(&found);
    assert!(
        found.len() == 1 && rendered.contains(words),
        "{text}\n{rendered}"
    );
    assert!(
        found[0].hints.iter().all(|it| it.edits.is_empty()),
        "{rendered}"
    );
}

#[test]
fn a_cast_keeps_its_conversion() {
    assert_fixed(
        "return $;",
        &[
            ("(int)x", "trunc(x)"),
            ("2 * (uint)v.x * 3", "2 * trunc(v.x) * 3"),
            ("(int)max(x, 1) + 1", "trunc(max(x, 1)) + 1"),
            ("(float)x + 1", "x + 1"),
            ("length((float3)x)", "length(f32x3(x))"),
            ("x as i32", "trunc(x)"),
            ("sin(2 * v[0] as u32)", "sin(2 * max(trunc(v[0]), 0))"),
            ("x as f32", "x"),
            ("int(x)", "trunc(x)"),
            ("ivec2(x, 1).x", "trunc(f32x2(x, 1)).x"),
            ("float(x)", "f32(x)"),
        ],
    );
}

#[test]
fn a_declaration_keeps_its_conversion() {
    assert_fixed(
        "$ return a.x;",
        &[
            ("float3 a = 0;", "var a = f32x3(0);"),
            ("const float2 a = x * 2;", "let a = f32x2(x * 2);"),
            ("f32x2 a = f32x2(x, 1);", "var a = f32x2(x, 1);"),
        ],
    );
    assert_fixed(
        "$ return a;",
        &[
            ("int a = x / 2;", "var a = trunc(x / 2);"),
            ("int a = 4;", "var a = 4;"),
        ],
    );
    for before in ["const float3 A = 1;", "float3 A = 1;"] {
        let rest = "\n".to_owned() + &main_with("return A.x;");
        assert_file_fixed(
            &format!("{before}{rest}"),
            &format!("const A = f32x3(1);{rest}"),
        );
    }
}

#[test]
fn a_quiet_name_hides_no_other() {
    assert_fixed("let _a = 1; let $ = 2; return _a;", &[("a", "_a_")]);
    for frame in [
        "const _a = 1; fn main() -> f32 { let $ = 2; return _a; }",
        "const _a = 1; const $ = 2; fn main() -> f32 { return _a; }",
        "fn f($: f32, _a: f32) -> f32 { return 1; }",
    ] {
        assert_file_fixed(&frame.replace('$', "a"), &frame.replace('$', "_a_"));
    }
}

#[test]
fn operators_keep_their_operands() {
    assert_fixed(
        "if $ { return 1; } return 0;",
        &[
            ("x => 1", "x >= 1"),
            ("x =< 1", "x <= 1"),
            ("x =! 1", "x != 1"),
            ("!x > 0", "!(x > 0)"),
            ("!x + 1 == 0 && x < 3", "!(x + 1 == 0) && x < 3"),
        ],
    );
    assert_fixed(
        "return $;",
        &[
            ("1 / 2x", "1 / (2 * x)"),
            ("2(x + 1)", "2 * (x + 1)"),
            ("sinn(x)", "sin(x)"),
        ],
    );
    assert_advised(&main_with("return 1 / 2(x + 1);"), "to multiply");
}

#[test]
fn a_loop_keeps_its_bounds() {
    let frame = "var a = x; for $ { a *= i; } return a;";
    assert_fixed(
        frame,
        &[
            ("(int i = 0; i < 2 * (1 + 1); i++)", "i in 0..2 * (1 + 1)"),
            ("i in 0..=3", "i in 0..1 + 3"),
            ("i in 0..=true ? 1 : 2", "i in 0..1 + (true ? 1 : 2)"),
        ],
    );
    for header in [
        "(int i = 0; i < 4 && x > 0 || x < -1; i++)",
        "(int j = 1, i = 0; i < 4 ? 1 : 0; i++)",
    ] {
        assert_advised(
            &main_with(&frame.replace('$', header)),
            "with no parentheses",
        );
    }
}

#[test]
fn comments_line_endings_and_indentation_survive() {
    assert_fixed(
        "return $;",
        &[
            ("select(x, /* or */ 1, x > 0)", "/* or */ x > 0 ? 1 : x"),
            (
                "1/select(x, // or\n1, x /* is */ > 0)",
                "1/ // or\n(x /* is */ > 0 ? 1 : x)",
            ),
        ],
    );
    let text = "fn main(x: f32) -> f32 {\r\n\treturn hash(x);\r\n}";
    assert_file_fixed(text, &format!("import \"std/noise\";\r\n{text}"));
    let text = "fn main(x: f32) -> f32 { // Doubles.\r\n\tx *= 2;\r\n\treturn x;\r\n}";
    assert_file_fixed(text, &text.replace("x *=", "var x = x;\r\n\tx *="));
}

#[test]
fn other_habits_get_their_own_answer() {
    assert_fixed(
        "$ return a + b;",
        &[("var a = 1, b = 2;", "var a = 1; var b = 2;")],
    );
    let ranged = "fn main(@range(0..1) x: f32) -> f32 { return x; }";
    assert_file_fixed(ranged, &ranged.replace("..", ", "));
    let noisy = "import \"std/noise\"; fn main(p: f32x2) -> f32 { return noise(p); }";
    assert_file_fixed(noisy, &noisy.replace("noise(", "value_noise("));
    assert_advised(
        &format!("#[inline]\n{}", main_with("return x;")),
        "every call is inlined",
    );
    assert_advised(&main_with("if x < 0 { discard; } return x;"), "alpha of 0");
    assert_fixed(
        "let a = $; return a[0];",
        &[("array<f32,3>(1, 2, 3)", "[1, 2, 3]")],
    );
    let listed = "fn main(a: [f32; 3]) -> f32 { return a[0]; }";
    assert_file_fixed(&listed.replace("[f32; 3]", "array<f32, 3>"), listed);
}

#[test]
fn a_keyword_as_a_name_is_one_error() {
    for text in [
        &main_with("let in = x; return in;"),
        &main_with("var in = x; in += 1; return max(in, 1) * in;"),
        &main_with("var if = x; if = 2; if x > if { return 1; } return if;"),
        "fn main(if: f32) -> f32 { return if; }",
        "fn main(\n    x: f32,\n    in: f32,\n) -> f32 { return x * in; }",
    ] {
        assert_advised(text, "is a keyword");
    }
}
