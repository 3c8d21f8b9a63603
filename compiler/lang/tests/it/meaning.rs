//! What programs compute.

use fmag_lang::{Compiler, Options};

use crate::{TOUR, check, run};

/// The value of a body with the inputs `x = 2` and `p = (3, 5, 7)`.
#[track_caller]
fn assert_body(result: &str, body: &str, expected: &[f32]) {
    let text = format!("fn main(x: f32, p: f32x3) -> {result} {{ {body} }}");
    assert_eq!(run(&text, &[2.0, 3.0, 5.0, 7.0]), expected, "{body}");
}

/// An expression must give the same with `x` as an input and with `x` known.
#[track_caller]
fn assert_scalar(expression: &str, expected: f32) {
    assert_body("f32", &format!("return {expression};"), &[expected]);
    assert_body(
        "f32",
        &format!("let x = 2; return {expression};"),
        &[expected],
    );
}

#[test]
fn the_tour_and_the_library_have_no_diagnostics() {
    assert_eq!(check(TOUR), []);
    assert_eq!(run(TOUR, &[0.5, 0.5, 1.0]), [1.0; 3]);
    let db = fmag_lang::Database::new();
    for file in fmag_lang::library::files(&db) {
        assert_eq!(
            crate::render(&file.diagnostics(&db, Options::default())),
            ""
        );
    }
}

#[test]
fn numbers_have_every_spelling() {
    assert_scalar("1 + 1. + .5 + 25e-2 + 1.0f + 1f + 1E+1 + 1.e1", 24.75);
}

#[test]
fn operators_have_the_precedence_of_c() {
    assert_scalar("1 + x * 3 - 4 / x", 5.0);
    assert_scalar("8 - x - 1", 5.0);
    assert_scalar("16 / x / 4", 2.0);
    assert_scalar("-x * -x - - x", 6.0);
    assert_scalar("-7 % x * 3", -3.0);
    assert_scalar("mod(-7, x)", 1.0);
    assert_scalar("x > 1 || x < 0 && x > 5 ? 1 : 0", 1.0);
    assert_scalar("x < 1 == x > 3 ? 1 : 0", 1.0);
    assert_scalar(
        "!(x > 1) ? 1 : x > 5 ? 2 : x == 2 ? x != 2 ? 3 : 4 : 5",
        4.0,
    );
}

#[test]
fn comparisons_with_nan_are_made_of_less_and_greater() {
    let tests = "(n < 0, n > 0, n <= 0, n >= 0, n == 0, n != 0)";
    for definition in ["x", "3e38 * 2 * 0"] {
        let text = format!(
            "fn main(x: f32) -> (bool, bool, bool, bool, bool, bool) {{ let n = {definition}; return {tests}; }}"
        );
        assert_eq!(run(&text, &[f32::NAN]), [0.0, 0.0, 1.0, 1.0, 1.0, 0.0]);
    }
}

#[test]
fn intrinsics_follow_their_definitions() {
    assert_scalar("fmag(x, 3, 4, 5, x)", 10.0);
    assert_scalar("fmag(x, 3, 4, 5, x - 2)", 5.0);
    assert_scalar("fma(x, x, 1) + select(10, 20, -x)", 25.0);
    assert_body("f32x3", "return select(p, 0, p - 4);", &[0.0, 5.0, 7.0]);
    let ranged = "fn main(@range(1, 4) p: f32x2) -> f32x4 {
        let (low, high, _) = range_of(p * f32x2(1, 2));
        return f32x4(low, high);
    }";
    assert_eq!(run(ranged, &[1.0, 1.0]), [1.0, 2.0, 4.0, 8.0]);
}

#[test]
fn vectors_broadcast_join_and_swizzle() {
    assert_body("f32x3", "return x * p + 1;", &[7.0, 11.0, 15.0]);
    assert_body(
        "f32x4",
        "return f32x4(p.zy, x, p[0]).abgr;",
        &[3.0, 2.0, 5.0, 7.0],
    );
    assert_body("f32x2", "return x > 1 ? x : p.xy;", &[2.0, 2.0]);
    assert_body(
        "f32x3",
        "var q = p; q.zx = q.xz; return q;",
        &[7.0, 5.0, 3.0],
    );
    assert_body(
        "f32x3",
        "var q = p; q.zy.y *= x; q.zx[0] -= 1; return q;",
        &[3.0, 10.0, 6.0],
    );
    assert_body(
        "f32x3",
        "var q = p; q /= x; q %= 2; return q;",
        &[1.5, 0.5, 1.5],
    );
}

#[test]
fn scalar_functions_apply_to_each_component() {
    let text = "fn both(a: f32, b: f32) -> (f32, f32) { return (a + b, a * b); }
        fn main(p: f32x2) -> (f32x2, f32x2) { return both(p, 10); }";
    assert_eq!(run(text, &[1.0, 2.0]), [11.0, 12.0, 10.0, 20.0]);
}

#[test]
fn overloads_prefer_an_exact_fit_and_the_own_file() {
    let text = "fn main(p: f32x2) -> (f32, f32x3, f32, f32, f32) {
            return (f(p), f(p.xyx), sin(p.x), min(p.x, p.y, 0), p.y / p.x);
        }
        fn f(x: f32) -> f32 { return x * 10; }
        fn f(p: f32x2) -> f32 { return p.x + p.y; }
        fn sin(x: f32) -> f32 { return x + 100; }
        fn min(a: f32, b: f32, c: f32) -> f32 { return min(min(a, b), c); }
        fn div(a: f32, b: f32) -> f32 { return a + b; }";
    assert_eq!(
        run(text, &[1.0, 2.0]),
        [3.0, 10.0, 20.0, 10.0, 101.0, 0.0, 2.0]
    );
}

#[test]
fn variables_shadow_and_tuples_assign() {
    assert_body(
        "f32",
        "let x = x + 1; { let x = 10; } var x = x * 2; x += 1; return x;",
        &[7.0],
    );
    assert_body(
        "(f32, f32)",
        "var (a, b) = (x, p.x); (a, b) = (b, a); return (a, b);",
        &[3.0, 2.0],
    );
}

#[test]
fn loops_unroll_with_break_continue_and_return() {
    let text = "fn main(x: f32) -> f32 {
        var sum = 0;
        for i in -1..4 {
            if i == x { continue; }
            for j in i..3 {
                if j > x + 1 { break; }
                sum += j + 10;
            }
            if sum > 85 { return -sum; }
        }
        return sum;
    }";
    for x in -3..5 {
        let mut sum = 0;
        for i in (-1..4).filter(|&i| i != x) {
            sum += (i..3)
                .take_while(|&j| j <= x + 1)
                .map(|j| j + 10)
                .sum::<i32>();
            if sum > 85 {
                sum = -sum;
                break;
            }
        }
        assert_eq!(run(text, &[x as f32]), [sum as f32], "x = {x}");
    }
}

#[test]
fn bounds_and_indices_are_computed_while_compiling() {
    let body = "let n = floor(7 / 2); var sum = 0; for i in 0..n { sum = sum * 10 + p[(i + 1) % 3]; } return sum;";
    assert_body("f32", body, &[573.0]);
    let guarded = "var sum = 0; for i in 0..9 { if i < 3 { sum += p[i]; } } for i in 5..0 { sum = 0; } return sum;";
    assert_body("f32", guarded, &[15.0]);
}

#[test]
fn constants_come_in_any_order_and_call_functions() {
    let text = "fn main(@range(-LIMIT, LIMIT) x: f32) -> f32x4 { return f32x4(UP.xy, THIRD, ON ? total(x) : 0); }
        const UP: f32x3 = f32x3(sqrt(16), total(1), 0);
        const THIRD = 1 / 4;
        const ON = THIRD < 1;
        const LIMIT = COUNT * 2;
        const COUNT = 3;
        fn total(x: f32) -> f32 { var sum = 0; for i in 0..COUNT { sum += x; } return sum; }";
    assert_eq!(run(text, &[2.0]), [4.0, 3.0, 0.25, 6.0]);
    let program = fmag_lang::compile(text).unwrap();
    assert_eq!(program.signature().parameters[0].range, Some((-6.0, 6.0)));
}

#[test]
fn a_bool_comes_in_as_above_zero_and_goes_out_as_one() {
    let text = "fn main(a: bool, b: bool) -> (bool, bool, bool) { return (a, !b, a == b); }";
    assert_eq!(run(text, &[0.25, 7.0]), [1.0, 0.0, 1.0]);
    assert_eq!(run(text, &[-3.0, f32::NAN]), [0.0, 1.0, 1.0]);
}

#[test]
fn an_infinity_on_the_other_path_stays_there() {
    assert_body(
        "f32",
        "let big = x * 3e38; if x > 5 { return big - big; } return x > 1 ? x : big * 0;",
        &[2.0],
    );
}

#[test]
fn math_modes_belong_to_one_body() {
    let length = |attribute: &str, fast_math| {
        let options = Options::default().with_fast_math(fast_math);
        let text = format!("{attribute} fn main(a: f32, b: f32) -> f32 {{ return a * b + 1; }}");
        Compiler::new()
            .options(options)
            .compile("main.sl", text)
            .program
            .unwrap()
            .code()
            .len()
    };
    assert_eq!([length("", false), length("@precise", true)], [2, 2]);
    assert_eq!([length("", true), length("@fast", false)], [1, 1]);
}

#[test]
fn line_endings_marks_and_tabs_change_no_byte() {
    let bytes = |text: &str| fmag_lang::compile(text).unwrap().to_bytes();
    let variants = [
        format!("\u{feff}{}", TOUR.replace('\n', "\r\n")),
        TOUR.replace('\n', " // größer ✓\r"),
        TOUR.replace("    ", "\t").trim_end().into(),
        TOUR.replace("    ", "").replace(", ", ",\n"),
    ];
    for variant in variants {
        assert_eq!(bytes(&variant), bytes(TOUR));
    }
}

#[test]
fn a_known_side_of_and_and_or_guards_what_follows() {
    for (condition, expected) in [
        ("i > 0 && p[i - 1] > 4", 7.0),
        ("i == 0 || p[i - 1] > 4", 10.0),
        ("x > 0 && i > 0 && p[i - 1] > 0", 12.0),
        ("x < 0 || i == 2 || p[i + 1] > 6", 12.0),
    ] {
        let body =
            format!("var s = 0; for i in 0..3 {{ if {condition} {{ s += p[i]; }} }} return s;");
        assert_body("f32", &body, &[expected]);
    }
}

#[test]
fn an_underscore_ignores_a_value_of_an_assigned_tuple() {
    let body = "var (c, _) = (0, true); (_, c, _) = (p, x, x > 0); return c;";
    assert_body("f32", body, &[2.0]);
    let uneven = check("fn main(x: f32) -> f32 { var c = x; (c, _) = x; return c; }");
    assert_eq!(crate::codes(&uneven), ["E0201"]);
}
