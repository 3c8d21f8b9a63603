//! `--values`, `--checked` and `--show`.

use expect_test::expect;

use crate::render::decode;
use crate::sandbox::Sandbox;

const ROUNDS: &str = "\
@tolerance(0.1) fn twice(v: f32) -> f32 {
    let doubled = v * 2;
    return doubled;
}

fn main(x: f32, on: bool) -> f32x2 {
    var p = f32x2(x, 0);
    for i in 1..9 {
        if p.y > 4 { break; }
        p.y += twice(x * i);
    }
    if !on {
        let never = 1;
        return f32x2(never);
    }
    let (a, b) = (p.x, p.y > 5);
    return f32x2(a, b ? 1 : 0);
}
";

/// The first line of what a checked run of one function says.
fn verdict(function: &str, numbers: &str) -> String {
    let sandbox = Sandbox::with(&[("a.sl", function)]);
    let outcome = sandbox.run(&format!(
        "run a.sl --checked --message-format short {numbers}"
    ));
    let errors = outcome
        .stderr
        .lines()
        .filter_map(|it| it.split_once(": error"));
    let error = errors.map(|it| it.1).collect::<String>();
    assert_eq!(
        outcome.code,
        Some(i32::from(!error.is_empty())),
        "{}",
        outcome.stderr
    );
    error
}

#[test]
fn values_come_with_their_lines_rounds_and_calls() {
    Sandbox::with(&[("a.sl", ROUNDS)]).check(
        &["run a.sl 1.5 1 --values"],
        expect![[r#"
            $ fmagc run a.sl 1.5 1 --values
            1.5 1
            ! a.sl:6: x = 1.5
            ! a.sl:6: on = true
            ! a.sl:7: p = f32x2(1.5, 0)
            ! a.sl:8: i = 1  [round 1 (i=1)]
            ! a.sl:1: v = 1.5  [round 1 (i=1), call 1 of twice at line 10]
            ! a.sl:2: doubled = 3  [round 1 (i=1), call 1 of twice at line 10]
            ! a.sl:10: p = f32x2(1.5, 3)  [round 1 (i=1)]
            ! a.sl:8: i = 2  [round 2 (i=2)]
            ! a.sl:1: v = 3  [round 2 (i=2), call 2 of twice at line 10]
            ! a.sl:2: doubled = 6  [round 2 (i=2), call 2 of twice at line 10]
            ! a.sl:10: p = f32x2(1.5, 9)  [round 2 (i=2)]
            ! a.sl:8: i = 3  [round 3 (i=3)]
            ! a.sl:16: a = 1.5
            ! a.sl:16: b = true
        "#]],
    );
}

#[test]
fn a_fault_has_its_operands_and_calls() {
    let text = "\
fn area(side: f32) -> f32 { return side * side; }
fn main(x: f32) -> f32 {
    var y = x;
    for _i in 0..4 { y = area(y); }
    return y;
}
";
    Sandbox::with(&[("a.sl", text)]).check(
        &["run a.sl 2 --checked", "run a.sl 4294967296 --checked"],
        expect![[r#"
            $ fmagc run a.sl 2 --checked
            65536
            $ fmagc run a.sl 4294967296 --checked
            ! error[E0601]: `1.8446744e19 * 1.8446744e19` gives inf, from finite operands
            !    ╭─[ a.sl:1:36 ]
            !    │
            !  1 │ fn area(side: f32) -> f32 { return side * side; }
            !    │                                    ──┬──┬───┬─
            !    │                                      │  │   ╰─── this is 1.8446744e19
            !    │                                      │  │
            !    │                                      │  ╰─────── this gives inf
            !    │                                      │
            !    │                                      ╰────────── this is 1.8446744e19
            !    │
            !  4 │     for _i in 0..4 { y = area(y); }
            !    │                          ───┬───
            !    │                             ╰───── `main` calls `area` here
            !    │
            !    │ Help: clamp the operands, or guard the operation with an `if`
            !    │
            !    │ Note: in round 2 (_i=1), call 2 of area at line 4
            ! ───╯
            !
            exit 1
        "#]],
    );
}

#[test]
fn each_kind_of_fault_is_found() {
    let of = |body: &str, numbers| {
        let text = format!(
            "fn ease(@range(0, 1) t: f32) -> f32 {{ return t * t; }}\n\
             fn main(x: f32, y: f32) -> f32 {{ {body} }}"
        );
        verdict(&text, numbers)
    };
    for (body, numbers, start) in [
        (
            "return x * y;",
            "1e30 1e30",
            "[E0601]: `1e30 * 1e30` gives inf",
        ),
        (
            "var z = x; z -= y; return z;",
            "-3e38 3e38",
            "[E0601]: `-3e38 - 3e38` gives -inf",
        ),
        (
            "return min(1e30 * 1e30, x);",
            "1 0",
            "[E0601]: `1e30 * 1e30` gives inf",
        ),
        ("let _unused = x * y; return 1;", "1e30 1e30", "[E0601]"),
        (
            "return sqrt(x);",
            "-1 0",
            "[E0602]: `sqrt(-1)` is outside the domain of `sqrt`",
        ),
        (
            "return x / y;",
            "0 0",
            "[E0602]: `0 / 0` is outside the domain of `/`",
        ),
        (
            "return log(f32x2(x, y)).x;",
            "1 -1",
            "[E0602]: `log(f32x2(1, -1))` is outside",
        ),
        (
            "return remap(1, x, y, 0, 1);",
            "0 0",
            "[E0602]: `remap(1, 0, 0, 0, 1)` takes `div(1, 0)` outside its domain",
        ),
        (
            "return ease(x);",
            "2 0",
            "[E0603]: `ease(2)` gets 2 for `t`, outside its `@range(0, 1)`",
        ),
        (
            "return assume(x, 0, 1);",
            "-1 0",
            "[E0603]: `assume(-1, 0, 1)` does not hold",
        ),
        (
            "let v = f32x2(x, y); return (v < 2 ? log(v) : 0).x;",
            "1 -1",
            "[E0602]: `log(-1)`",
        ),
        (
            "return (f32x2x2(x, 0, 0, 1) * f32x2(y, 1)).y;",
            "1e30 1e30",
            "[E0601]: `f32x2x2(",
        ),
        (
            "return sin(x) + cos(y);",
            "1e6 1e8",
            "[E0602]: `cos(100000000)`",
        ),
        ("return ease(x) + sqrt(y);", "2 -1", "[E0603]"),
        ("return sqrt(y) + ease(x);", "2 -1", "[E0602]"),
    ] {
        let found = of(body, numbers);
        assert!(found.starts_with(start), "{body}: {found}");
    }
    for (body, numbers) in [
        ("return x > 0 ? sqrt(x) : 0;", "-1 0"),
        ("if y == 0 { return 0; } return x / y;", "1 0"),
        ("return x >= 0 && sqrt(x) > 1 ? 1 : 0;", "-1 0"),
        ("return x > 1 || ease(x) > 0.5 ? 1 : 0;", "2 0"),
        ("return x > y ? 1 : 0;", "3e38 -3e38"),
        ("return x + y;", "inf 1"),
        (
            "return normalize(f32x2(x, y)).x + smoothstep(x, y, 0) + smoothstep(x, y, 1);",
            "0 0",
        ),
        (
            "let v = f32x2(x, y); return (v > 0 ? log(v) : 0).y;",
            "1 -1",
        ),
        ("return gradient(x > 0 ? sqrt(x) : y, x);", "-1 0"),
        (
            "return sqrt(x) + length(f32x2(x, y)) + pow(x, 2) + atan2(x, 1);",
            "0 0",
        ),
    ] {
        assert_eq!(of(body, numbers), "", "{body}");
    }
}

#[test]
fn a_constant_that_holds_a_nan_is_a_fault_where_it_is_read() {
    let source = "const K = 0 / 0; const FAR = 1 / 0;
        fn main(uv: f32x2) -> f32 { return uv.x > 0.5 ? uv.y * K : min(uv.y, FAR); }";
    assert_eq!(verdict(source, "0 1"), "");
    assert_eq!(verdict(source, "1 1"), "[E0601]: `K` is NaN");
    Sandbox::with(&[("a.sl", source)])
        .run("render a.sl -o a.png --size 2x1 --checked")
        .fails(1, &["pixel (1, 0): `K` is NaN"]);
}

#[test]
fn a_checked_table_names_the_row_and_writes_nothing() {
    let rows: String = (0..3000).map(|row| format!("{}\n", 2000 - row)).collect();
    let sandbox = Sandbox::with(&[
        ("root.sl", "fn main(x: f32) -> f32 { return sqrt(x); }"),
        ("same.sl", "fn main(x: f32) -> f32 { return x; }"),
        ("in.csv", &format!("x\n{rows}")),
        ("two.csv", "program,x\n1,-1\n0,4\n0,-9\n"),
    ]);
    sandbox
        .run("run root.sl --input in.csv -o out.csv --checked")
        .fails(1, &["row 2003 of in.csv: `sqrt(-1)`", "--set x=-1"]);
    assert!(!sandbox.path("out.csv").exists());
    sandbox
        .run("run root.sl same.sl --input two.csv --checked")
        .fails(1, &["row 4 of two.csv: `sqrt(-9)`"]);
    assert_eq!(
        sandbox.run("run same.sl --input in.csv --checked").ok(),
        rows
    );
}

#[test]
fn values_need_source() {
    let sandbox = Sandbox::with(&[("a.sl", ROUNDS)]);
    sandbox.run("build a.sl").ok();
    for flag in ["--values", "--checked"] {
        let outcome = sandbox.run(&format!("run a.fmag 1 1 {flag}"));
        outcome.fails(1, &[flag, "needs source"]);
    }
    assert_eq!(
        sandbox.feed("run - 1.5 1 --checked", ROUNDS).ok(),
        "1.5 1\n"
    );
}

const DOME: &str = "\
fn dome(p: f32x2) -> f32 {
    let rest = 0.25 - dot(p, p);
    return sqrt(rest);
}

fn main(@range(0, 1) uv: f32x2, gain: f32) -> f32 {
    var steps = 0;
    for _i in 0..4 {
        if steps > uv.x * 0.5 { break; }
        steps += 0.2;
    }
    if uv.y > 0.5 { return steps; }
    let height = dome(uv - 0.5) * gain;
    return height;
}
";

#[test]
fn a_checked_picture_names_the_pixel() {
    let sandbox = Sandbox::with(&[("a.sl", DOME)]);
    // The first pixel of the lower half outside the circle is (0.125, 0.125) from the bottom left.
    sandbox
        .run("render a.sl -o a.png --size 4x4 --checked")
        .fails(
            1,
            &[
                "pixel (0, 3): `sqrt(-0.03125)`",
                "--set uv=0.125,0.125 --set gain=0",
            ],
        );
    assert_eq!(sandbox.names(), ["a.sl"]);
    let [plain, checked] = ["", "--checked"].map(|it| {
        sandbox
            .run(&format!("render a.sl -o - --size 2x2 {it}"))
            .bytes()
    });
    assert_eq!(plain, checked);
}

#[test]
fn any_variable_can_be_the_picture() {
    let sandbox = Sandbox::with(&[("a.sl", DOME)]);
    let show = |name| {
        sandbox.run(&format!(
            "render a.sl -o - --size 2x2 --set gain=2 --show {name}"
        ))
    };
    for (name, pixels) in [
        ("steps", &[51, 102, 51, 102][..]),
        ("height", &[0, 0, 180, 180]),
        ("dome::rest", &[0, 0, 32, 32]),
        ("uv.y", &[191, 191, 64, 64]),
        ("uv", &[64, 191, 0, 191, 191, 0, 64, 64, 0, 191, 64, 0]),
    ] {
        assert_eq!(decode(show(name).bytes()).3, pixels, "{name}");
    }
    show("heigth").fails(
        1,
        &["`main` has no variable `heigth`; did you mean `height`?"],
    );
}

const AGGREGATES: &str = "\
struct Hit { at: f32x2, near: boolx2 }
fn main(uv: f32x2, @uniform gain: f32 = 2, shift: f32 = 0.25) -> f32 {
    let cubic = uv.x * uv.x * uv.x * gain;
    let slope = gradient(cubic, uv);
    var hit = Hit(uv + shift, near = uv < 1);
    for row in [f32x2(1, 2), f32x2(3, 4)] { hit.at.y += row.y; }
    let stops = [gain, 0.5];
    return stops[uv.y] * slope.x + hit.at.y;
}
";

#[test]
fn structs_arrays_uniforms_and_derivatives_have_values() {
    let sandbox = Sandbox::with(&[("a.sl", AGGREGATES)]);
    sandbox.check(
        &["run a.sl 2 0 --set gain=3 --values --checked"],
        expect![[r#"
            $ fmagc run a.sl 2 0 --set gain=3 --values --checked
            114.25
            ! a.sl:2: uv = f32x2(2, 0)
            ! a.sl:2: gain = 3
            ! a.sl:2: shift = 0.25
            ! a.sl:3: cubic = 24
            ! a.sl:4: slope = f32x2(36, 0)
            ! a.sl:5: hit = Hit(at = f32x2(2.25, 0.25), near = boolx2(false, true))
            ! a.sl:6: row = f32x2(1, 2)  [round 1]
            ! a.sl:6: hit = Hit(at = f32x2(2.25, 2.25), near = boolx2(false, true))  [round 1]
            ! a.sl:6: row = f32x2(3, 4)  [round 2]
            ! a.sl:6: hit = Hit(at = f32x2(2.25, 6.25), near = boolx2(false, true))  [round 2]
            ! a.sl:7: stops = [3, 0.5]
        "#]],
    );
    for (words, pixel) in [
        ("--show hit.at.x", 191),
        ("--show stops[0] --set gain=0.2 --checked", 51),
        ("--show slope.x --set gain=0.8", 153),
    ] {
        let image = sandbox.run(&format!("render a.sl -o - --size 1 {words}"));
        assert_eq!(decode(image.bytes()).3, [pixel], "{words}");
    }
    sandbox
        .run("run a.sl 1 1 --checked --set gain=3e38")
        .fails(1, &["`gradient(3e38, f32x2(1, 1))` gives f32x2(inf, 0)"]);
}

#[test]
fn a_vector_paints_a_distance_field() {
    let text = "fn main(p: f32x3) -> f32 { let side = f32x2(p.x, -p.x) * 9; return length(p) - 1 + side.x * 0; }";
    let image =
        Sandbox::with(&[("a.sl", text)]).run("render a.sl -o - --size 9 --turn 0 --show side");
    let pixels = decode(image.bytes()).3;
    let [left, right] = [3, 5].map(|column| &pixels[(4 * 9 + column) * 3..][..3]);
    assert!(
        left[1] > left[0].saturating_add(60) && right[0] > right[1].saturating_add(60),
        "{left:?} {right:?}"
    );
}
