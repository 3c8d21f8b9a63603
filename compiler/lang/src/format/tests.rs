use expect_test::{Expect, expect};

use super::format;
use crate::parse::{TokenKind, tokenize};

const TIDY: &str = r#"import "std/noise";          // a library module
import "./shapes.sl";        // relative to this file

const GAIN: f32 = -0.5;

/// Doc comments show on hover.
@budget(instructions = 400, registers = 16)
fn main(@range(0, 1) uv: f32x2, time: f32) -> f32x3 {
    let d = length(uv - 0.5) - -0.25;
    var color: f32x3 = f32x3(uv, 1);
    for i in 0..4 {
        if d > i * 0.1 { break; }
        color.rg *= GAIN;
    }

    if d < 0 && !(time >= 1) { return f32x3(1); } else if d < 0.01 { color = color.bgr; }
    if d < 1 { color[0] = 1; }
    else if d < 2 {}
    else {
        let (a, b) = bounce(
            color,
            -color
                * 2,
        );
        color = a
            + b;
    }
    return d > 0.2 ? (d > 1 ? -color : color) : color * sin(time);
}

@fast fn bounce(p: f32x3, v: f32x3) -> (f32x3, f32x3) { return (p + v, -v); }
// The end.
"#;

fn spellings(text: &str) -> Vec<&str> {
    let tokens = tokenize(text).filter(|token| token.kind != TokenKind::Whitespace);
    tokens
        .map(|token| text[token.span.range()].trim_end())
        .collect()
}

/// Formats, and checks that every token and comment survives and that a second run does nothing.
fn checked(text: &str) -> String {
    let formatted = format(text).unwrap_or_else(|| panic!("not formatted:\n{text}"));
    assert_eq!(spellings(&formatted), spellings(text));
    assert_eq!(
        format(&formatted).as_ref(),
        Some(&formatted),
        "from:\n{text}"
    );
    formatted
}

fn check(text: &str, expected: Expect) {
    expected.assert_eq(&checked(text));
}

#[test]
fn tidy_code_stays_as_it_is() {
    assert_eq!(checked(TIDY), TIDY);
    assert_eq!(checked(""), "");
}

#[test]
fn spacing_and_lines_are_fixed() {
    check(
        "\n\nconst A=1;const B = - -A ;fn  f ( x:f32 , v :f32x2 )->f32\n{\n\n\n\tvar y=x>0?-x:v . x;\
         for i in 0 .. 2{y+=v [ i ];}\n\n\n\nif(y<1){y=2;y*=y;}\nelse\n{\n}\nreturn y\n;\n\n}\
         fn g()->f32{for i in 1. .. 3{}return 1;}",
        expect![[r#"
            const A = 1;
            const B = - -A;
            fn f(x: f32, v: f32x2) -> f32 {
                var y = x > 0 ? -x : v.x;
                for i in 0..2 { y += v[i]; }

                if (y < 1) {
                    y = 2;
                    y *= y;
                } else {}
                return y;
            }

            fn g() -> f32 {
                for i in 1. ..3 {}
                return 1;
            }
        "#]],
    );
}

#[test]
fn comments_stay_beside_their_code() {
    check(
        "/* a\n   b */\n  /// Doc.  \nfn f( /* in */ x: f32 /* out */ , // first\ny: f32) -> f32 \
         // header\n{// opening\n// own line\nlet a = x/* half */*y;/* after */let b = a +\t// why\n\
         y;\nif a > 0 {\nreturn 1;\n} // then\nelse { /* nothing */ }\n/* lead */ return b;\n\
         // last\n}// end",
        expect![[r#"
            /* a
               b */
            /// Doc.
            fn f(/* in */ x: f32 /* out */, // first
                y: f32) -> f32 // header
            { // opening
                // own line
                let a = x /* half */ * y; /* after */
                let b = a + // why
                    y;
                if a > 0 {
                    return 1;
                } // then
                else { /* nothing */ }
                /* lead */ return b;
                // last
            } // end
        "#]],
    );
}

#[test]
fn the_mark_and_line_endings_are_kept() {
    let windows = format!("\u{feff}{}", TIDY.replace('\n', "\r\n"));
    assert_eq!(checked(&windows), windows);
    assert_eq!(
        checked("const A = 1;\r\nconst B = 2;\n"),
        "const A = 1;\r\nconst B = 2;\r\n"
    );
}

#[test]
fn broken_code_is_left_alone() {
    for text in [
        "fn f( {",
        "const A = 1",
        "const A = 1; /* open",
        "const A = 1 − 2;",
        "}",
    ] {
        assert_eq!(format(text), None, "{text}");
    }
}

#[test]
fn any_gaps_and_comments_settle_in_one_run() {
    const GAPS: [&str; 12] = [
        " ",
        " ",
        " ",
        "\t",
        "\n",
        "\r\n",
        "\n\n\n",
        " // a \n",
        "\n/// b\n",
        " /* c */ ",
        "\n/* d\n */ ",
        "   // e\n\n",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let kinds = rng.usize(1..=GAPS.len());
        let mut text = String::new();
        for spelling in spellings(TIDY)
            .into_iter()
            .filter(|word| !word.starts_with("//"))
        {
            let gap = GAPS[rng.usize(..kinds)];
            text.extend([spelling, if spelling == "@" { "" } else { gap }]);
        }
        checked(&text);
    }
}

#[test]
fn indenting_cannot_blow_a_file_up() {
    let (open, close) = ("{".repeat(2000), "}".repeat(2000));
    let body = "x = 1;".repeat(10_000);
    assert_eq!(format(&format!("fn f() -> f32 {open}{body}{close}")), None);
}

#[test]
fn structs_arrays_and_named_arguments_are_laid_out() {
    let tidy = r#"import "./shapes.sl" as shapes;

struct Pair { a: f32, b: [f32; 2] = [0; 2] }

struct Particle {
    /// Where it is.
    @range(-1, 1)
    position: f32x3, // in metres
    @range(0, 9) age: f32 = -1,

    ray: shapes.Ray
}

const STOPS: [[f32; 2]; 2] = [
    [1, -2],
    [0.5; 2],
];

fn main(@uniform p: Pair = Pair(a = 1)) -> (next: [f32; 2], on: bool) {
    for x in [1, 2] { return ([x; 2], true); }
    return (shapes.ring(p.b[0], width = -1), false);
}
"#;
    let cramped = tidy
        .replace("; 2", ";2")
        .replace(" = ", "=")
        .replace("\n    ", "\n")
        .replace("\n\nconst", " const");
    assert_eq!(format(tidy).unwrap(), tidy);
    assert_eq!(format(&cramped).unwrap(), tidy);
    assert_eq!(
        format("struct A{a:f32,b:f32,\n}").unwrap(),
        "struct A {\n    a: f32,\n    b: f32,\n}\n"
    );
}
