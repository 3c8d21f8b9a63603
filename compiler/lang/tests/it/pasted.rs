//! Code of other languages keeps its values through the fixes. Each expected value is computed as
//! that language's specification says.

use std::cell::RefCell;

use fmag_lang::internal::fixed;
use fmag_lang::{Database, Diagnostic, File, Options};

use crate::render;
use crate::ui::apply;

/// One database reads the prelude only once.
fn with_file<T>(text: &str, work: impl FnOnce(&mut Database, File) -> T) -> T {
    thread_local!(static DATABASE: RefCell<Database> = RefCell::new(Database::without_files()));
    DATABASE.with_borrow_mut(|db| {
        let file = db.set_text("main.sl", text);
        work(db, file)
    })
}

fn check(text: &str) -> Vec<Diagnostic> {
    with_file(text, |db, file| file.diagnostics(db, Options::default()))
}

fn fix(text: &str) -> String {
    with_file(text, |db, file| {
        let result = fixed(db, file);
        assert_eq!(file.source(db).text(), text);
        result
    })
}

/// Ties, both signs, and a zero.
const INPUTS: [[f32; 2]; 6] = [
    [0.0, 3.0],
    [2.5, 2.0],
    [-2.5, 3.0],
    [-0.75, -2.0],
    [0.5, -1.0],
    [7.0, 7.0],
];

type Meaning = fn(f32, f32) -> f32;

#[track_caller]
fn assert_means(text: &str, meaning: Meaning) {
    let program = with_file(text, |db, file| {
        match file.build(db, None, Options::default()) {
            (Some(built), _) => built.program().clone(),
            (None, errors) => panic!("{text}\n{}", render(&errors)),
        }
    });
    for [x, y] in INPUTS {
        let (got, expected) = (
            fmag_vm::evaluate(&program, &[x, y]).unwrap()[0],
            meaning(x, y),
        );
        let is_close = (got - expected).abs() <= 1e-5 * expected.abs().max(1.0);
        assert!(
            is_close,
            "at {x}, {y} this gives {got}, not {expected}:\n{text}"
        );
    }
}

/// Each case goes at the `$` of `frame`. One call must mend it for good.
#[track_caller]
fn assert_translated(frame: &str, cases: &[(&str, Meaning)]) {
    for &(case, meaning) in cases {
        let text = fix(&frame.replace('$', case));
        assert_eq!(fix(&text), text);
        assert_means(&text, meaning);
    }
}

const EXPRESSION: &str = "fn main(x: f32, y: f32) -> f32 { return $; }";
const GLSL: &str = "float main(in float x, const in highp float y)\n{\n    $\n}\n";
const WGSL: &str = "fn main(x: f32, y: f32) -> f32 {\n    $\n}\n";

fn one_if(condition: bool) -> f32 {
    f32::from(condition)
}

#[test]
fn functions() {
    assert_translated(
        EXPRESSION,
        &[
            ("select(10.0, 20.0, x > 0.5)", |x, _| {
                if x > 0.5 { 20.0 } else { 10.0 }
            }),
            (
                "2 * select(select(1, 2, y < 0), x > 1 ? 3 : 4, x < y) + 1",
                |x, y| match x < y {
                    true => {
                        if x > 1.0 {
                            7.0
                        } else {
                            9.0
                        }
                    }
                    false => {
                        if y < 0.0 {
                            5.0
                        } else {
                            3.0
                        }
                    }
                },
            ),
            (
                "select(vec2f(1, 2), vec2f(3, 4), vec2f(x, y) > vec2f(0)).y",
                |_, y| 2.0 + 2.0 * one_if(y > 0.0),
            ),
            ("mix(x, y, x > y)", f32::min),
            ("fmag(x, 2, 1, y, x > y)", |x, y| {
                if x > y { 2.0 * x + 1.0 } else { y }
            }),
            ("3 - signum(x)", |x, _| 3.0 - x.signum()),
            ("signum(f32x2(x, y)).x", |x, _| x.signum()),
            ("powi(x, 3) + powi(y, -2)", |x, y| x.powi(3) + y.powi(-2)),
            ("1 / powi(x + 1, y)", |x, y| 1.0 / (x + 1.0).powi(y as i32)),
            ("powf(y, y - 1)", |_, y| y.powf(y - 1.0)),
            ("copysign(x, y)", f32::copysign),
            ("roundf(x)", |x, _| x.round()),
            ("rint(x) + roundEven(x)", |x, _| 2.0 * x.round_ties_even()),
            ("fmod(x, y)", |x, y| x % y),
            ("rem_euclid(x, y)", f32::rem_euclid),
            ("frac(x)", |x, _| x - x.floor()),
            ("hypot(x, y)", f32::hypot),
            ("atan(x, y)", f32::atan2),
            ("lerp(x, y, 0.25) + mad(x, y, 1)", |x, y| {
                x + 0.25 * (y - x) + x * y + 1.0
            }),
            ("inversesqrt(y * y) + recip(y) + ln(fabs(y))", |_, y| {
                1.0 / y.abs() + 1.0 / y + y.abs().ln()
            }),
            ("fmin(x, y) + 2 * fmax(x, y) + clamp01(x)", |x, y| {
                x.min(y) + 2.0 * x.max(y) + x.clamp(0.0, 1.0)
            }),
            ("to_radians(x) + M_PI", |x, _| {
                x.to_radians() + std::f32::consts::PI
            }),
            ("float(int(x)) + (int)(x * y)", |x, y| {
                x.trunc() + (x * y).trunc()
            }),
            ("vec2<i32>(vec2(x, y)).x", |x, _| x.trunc()),
            (
                "float(x > y) + 2 * f32(bool(x)) + 4 * int(y < 0)",
                |x, y| one_if(x > y) + 2.0 * one_if(x != 0.0) + 4.0 * one_if(y < 0.0),
            ),
            ("vec2(vec4(x, y, 1, 2)).t + vec3f().z", |_, y| y),
            (
                "dot(vec2(lessThan(vec2(x, y), vec2(y, 0))), vec2(1, 2))",
                |x, y| one_if(x < y) + 2.0 * one_if(y < 0.0),
            ),
            (
                "float(any(not(greaterThanEqual(vec2(x), vec2(y, 0)))))",
                |x, y| one_if(x < y || x < 0.0),
            ),
            ("float(all(lessThanEqual(vec2(x), vec2(y))))", |x, y| {
                one_if(x <= y)
            }),
            (
                "float(all(equal(greaterThan(vec2(x), vec2(y)), bvec2(false))))",
                |x, y| one_if(x <= y),
            ),
            ("float(notEqual(vec2(x), vec2(y)).x)", |x, y| one_if(x != y)),
            ("x != x ? 0 : 1", |_, _| 1.0),
        ],
    );
}

/// These depend on the language, so a person picks them.
#[test]
fn methods_and_operators() {
    let cases: [(&str, Meaning); 9] = [
        ("1 / (x.round() + 0.5)", |x, _| 1.0 / (x.round() + 0.5)),
        ("(x * y).round()", |x, y| (x * y).round()),
        ("x.fract()", |x, _| x.fract()),
        ("x.signum()", |x, _| x.signum()),
        ("Math.signum(x)", |x, _| one_if(x > 0.0) - one_if(x < 0.0)),
        ("y.powi(3)", |_, y| y.powi(3)),
        ("x.mul_add(y, 1)", |x, y| x.mul_add(y, 1.0)),
        ("-x ** 2", |x, _| -x.powi(2)),
        ("2 / y ** y", |_, y| 2.0 / y.powf(y)),
    ];
    for (case, meaning) in cases {
        let mut text = EXPRESSION.replace('$', case);
        assert_eq!(fix(&text), text);
        while let Some(first) = check(&text).first() {
            text = apply(&text, &first.hints[0]);
        }
        assert_means(&text, meaning);
    }
}

#[test]
fn matrices() {
    assert_translated(
        GLSL,
        &[
            (
                "vec2 p = vec2(x, y); p *= mat2(1, 2, 3, 4); return p.x;",
                |x, y| x + 2.0 * y,
            ),
            (
                "mat2x3 m = mat2x3(1, 2, 3, 4, 5, 6); return (m * vec2(x, y)).z;",
                |x, y| 3.0 * x + 6.0 * y,
            ),
            ("mat3 m = mat3(x); return m[1][1] + m[1][0];", |x, _| x),
            (
                "mat3 m = mat3(mat2(vec4(1, x, y, 4))); return m[0][1] + 2. * m[1][0] + m[2][2] + m[2][0];",
                |x, y| x + 2.0 * y + 1.0,
            ),
            (
                "mat2 m; m[1] = vec2(x, y); return m[1].y + m[0].x;",
                |_, y| y,
            ),
            (
                "float2x3 m = float2x3(1, 2, 3, 4, 5, 6); return mul(m, float3(x, y, 1)).y;",
                |x, y| 4.0 * x + 5.0 * y + 6.0,
            ),
            (
                "return mul(float2(x, y), float2x3(float3(1, 2, 3), float3(4, 5, 6))).z;",
                |x, y| 3.0 * x + 6.0 * y,
            ),
            ("return mul(float2(x, y), float2(2, 3));", |x, y| {
                2.0 * x + 3.0 * y
            }),
        ],
    );
    assert_translated(
        WGSL,
        &[
            (
                "let m: mat2x2<f32> = mat2x2<f32>(1.0, 2.0, 3.0, 4.0); return (m * vec2f(x, y)).x;",
                |x, y| x + 3.0 * y,
            ),
            (
                "var m: mat3x2f; m[2].y = x; return (m * vec3(1.0)).y;",
                |x, _| x,
            ),
        ],
    );
    let header = fix("float2 f(float2x3 m, float3 v) { return mul(m, v); }");
    assert!(
        header.starts_with("fn f(m: f32x3x2, v: f32x3) -> f32x2"),
        "{header}"
    );
}

#[test]
fn an_hlsl_matrix_that_is_indexed_or_multiplied_keeps_its_error() {
    for used in [
        "m[0].y",
        "mul(m * m, float2(x, y)).x",
        "transpose(m)[0][1]",
        "(m)[0][1]",
        "mul(m, m)[0][1]",
    ] {
        let text = fix(&GLSL.replace(
            '$',
            &format!("float2x2 m = float2x2(1, 2, 3, 4); return {used};"),
        ));
        assert!(text.contains("float2x2(1, 2, 3, 4)"), "{text}");
        assert!(render(&check(&text)).contains("rows first"), "{text}");
    }
    let text = fix(&WGSL.replace('$', "let m = float2x2(1, 2, 3, 4); return m[0][1];"));
    assert!(text.contains("float2x2(1, 2, 3, 4)"), "{text}");
}

#[test]
fn declarations_and_arrays() {
    assert_translated(
        GLSL,
        &[
            (
                "float a, b = x, c; vec3 v; a = y; v.y = c + 1.; return a - b + v.y;",
                |x, y| y - x + 1.0,
            ),
            (
                "const float a = 2., b = 3.; x *= a; y -= b; return x + y;",
                |x, y| 2.0 * x + y - 3.0,
            ),
            (
                "float w[3]; w[1] = x; return w[1] + w[2] + float(w.length());",
                |x, _| x + 3.0,
            ),
            ("float w[3] = float[](1., x, y); return w[2];", |_, y| y),
            (
                "vec2[2] w = vec2[2](vec2(x), vec2(1, y)); return w[1].y;",
                |_, y| y,
            ),
            (
                "float w[2][3] = { {1., 2., 3.}, {4., x, y} }; return w[1][1];",
                |x, _| x,
            ),
            (
                "float3 v = x; float2 u = {1, y}; return v.z + u.y;",
                |x, y| x + y,
            ),
            (
                "bool b; if (vec2(x) == vec2(y)) b = true; else if (x > y) return 2.; return float(b);",
                |x, y| one_if(x == y) + 2.0 * one_if(x > y),
            ),
        ],
    );
    assert_translated(
        WGSL,
        &[
            (
                "var a: f32; var v: vec3<f32>; a += x; return a + v.z;",
                |x, _| x,
            ),
            (
                "var w: array<vec2<f32>, 4>; w[3u].y = y; return w[3].y + w[0].x;",
                |_, y| y,
            ),
            (
                "let w = array<f32, 2>(x, y); const k = 1i; return w[k];",
                |_, y| y,
            ),
            (
                "let w = array(x, y); return w[0] + array<array<f32, 2>, 3>()[2][1];",
                |x, _| x,
            ),
        ],
    );
}

#[test]
fn statements() {
    assert_translated(
        GLSL,
        &[
            (
                "for(int i=0;i<2;i++)for(int j=0;j<3;j++)x+=y;return x;",
                |x, y| x + 6.0 * y,
            ),
            ("if (x > y) x += 1., y *= x; return x + y;", |x, y| {
                if x > y {
                    x + 1.0 + y * (x + 1.0)
                } else {
                    x + y
                }
            }),
            (
                "vec2 a, b; if (x > y) a.x = b.y = x = 2.; return a.x + b.y + dot(x, y);",
                |x, y| if x > y { 4.0 + 2.0 * y } else { x * y },
            ),
            ("return float((x > 0.) & (y > 0.));", |x, y| {
                one_if(x > 0.0 && y > 0.0)
            }),
        ],
    );
}

#[test]
fn loops() {
    fn series(x: f32, indices: &[f32]) -> f32 {
        indices.iter().fold(x, |sum, index| 2.0 * sum + index)
    }
    assert_translated(
        &GLSL.replace(
            '$',
            "int n = 3; float s = x;\n    for ($) { s = 2. * s + float(i); }\n    return s;",
        ),
        &[
            ("int i = 0; i < n; ++i", |x, _| series(x, &[0.0, 1.0, 2.0])),
            ("int i = -1; i <= n - 2; i++", |x, _| {
                series(x, &[-1.0, 0.0, 1.0])
            }),
            ("float i = 1.; i <= 3.; i += 1.", |x, _| {
                series(x, &[1.0, 2.0, 3.0])
            }),
            ("float i = 0.; i < 1.5; i++", |x, _| series(x, &[0.0, 1.0])),
            ("float i = .5; i < 1.1; i += .25", |x, _| {
                series(x, &[0.5, 0.75, 1.0])
            }),
            ("int i = n - 1; i >= 0; i--", |x, _| {
                series(x, &[2.0, 1.0, 0.0])
            }),
            ("int i = n; i > n - 2; i -= 1", |x, _| {
                series(x, &[3.0, 2.0])
            }),
            ("int i = 6; i > 0; i -= 2", |x, _| {
                series(x, &[6.0, 4.0, 2.0])
            }),
            ("int i = 0; i < 2 && s < 1.; i++", |x, _| match x {
                1.0.. => x,
                0.5.. => 2.0 * x,
                _ => series(x, &[0.0, 1.0]),
            }),
            ("var i: u32 = 1u; i < 3u; i = i + 1u", |x, _| {
                series(x, &[1.0, 2.0])
            }),
        ],
    );
}

#[test]
fn loops_without_braces() {
    assert_translated(
        &GLSL.replace('$', "float s = 0.; $ return s;"),
        &[
            ("for(int i=4;i>0;i--) s += x;", |x, _| 4.0 * x),
            ("for(int i=0;i<6;i+=2)s += float(i); s *= y;", |_, y| {
                6.0 * y
            }),
            (
                "for (int i = 2; i > 0; i--) for (int j = 0; j < 4; j += 2) s += float(i + j); s += x;",
                |x, _| 10.0 + x,
            ),
            (
                "for (int i = 3; i > 0; i--) if (i > 1) { s += x; } else s += y; s += 1.;",
                |x, y| 2.0 * x + y + 1.0,
            ),
        ],
    );
}

#[test]
fn items_on_one_line() {
    assert_translated(
        "const float K = 5.; $ float main(float x, float y) { return f(x) + y; }",
        &[("float f(float x){ return K * x; }", |x, y| 5.0 * x + y)],
    );
}

#[test]
fn a_leading_zero_is_octal_in_c() {
    assert_translated(
        &format!("const int K = 017;\n{GLSL}"),
        &[(
            "return float(010 / 3 + K + 0) + 010.5 + float(011u);",
            |_, _| 36.5,
        )],
    );
    assert_translated(EXPRESSION, &[("frac(0.5) + 010", |_, _| 10.5)]);
}

#[test]
fn integers_divide_as_integers() {
    assert_translated(
        GLSL,
        &[
            ("return float((x > 0. ? 1 : 3) / 2);", |x, _| {
                one_if(x <= 0.0)
            }),
            (
                "return float((x > 0. ? 5 : y > 0. ? 3 : 1) / 2) + (x > 0. ? 1. : 3.) / 2;",
                |x, y| {
                    if x > 0.0 { 2.5 } else { one_if(y > 0.0) + 1.5 }
                },
            ),
            (
                "int n = int(y); return float(n / 2 * 2) + x / 2.;",
                |x, y| (y as i32 / 2 * 2) as f32 + x / 2.0,
            ),
            (
                "int a = 7, b = -2; return float(3 * a / b) + float(a) / float(b) + float(1 / 2);",
                |_, _| -13.5,
            ),
            (
                "ivec2 c = ivec2(x, y); c /= 1 + 1; return float(c.y + (c.x + 4) / 3);",
                |x, y| (y as i32 / 2 + (x as i32 / 2 + 4) / 3) as f32,
            ),
            (
                "float i = x; for (int i = 1; i < 4; i++) { y += float(i / 2); } return y + i / 2;",
                |x, y| y + 2.0 + x / 2.0,
            ),
        ],
    );
    assert_translated(
        WGSL,
        &[
            (
                "let n = 2; var s = x; for (var i = 0; i < 4; i++) { s += f32(i / n); } return s;",
                |x, _| x + 2.0,
            ),
            (
                "let c = vec2<i32>(vec2f(x, y)) / 2; return f32(c.y / 2 + i32(x) / 2);",
                |x, y| (y as i32 / 4 + x as i32 / 2) as f32,
            ),
            (
                "let n = 7; let k = n / 2; return vec2f(f32(k)).x;",
                |_, _| 3.0,
            ),
            (
                "var n = 7; n /= 2; return vec2<f32>(f32(n)).x / 2;",
                |_, _| 1.5,
            ),
            ("return vec2f(f32(select(1, 3, x > 0.0) / 2)).x;", |x, _| {
                one_if(x > 0.0)
            }),
            // Nothing here is an integer of another language.
            ("let n = 7; let k = n / 2; return f32(k);", |_, _| 3.5),
            ("let k = 1 / 4; return vec2f(x, y).x * k;", |x, _| x / 4.0),
            ("let k = 1 / 4; return vec2(x, y).x * k;", |x, _| x / 4.0),
        ],
    );
}

#[test]
fn a_cast_decides_what_a_division_is() {
    assert_translated(
        GLSL,
        &[
            (
                "float s = 0; for (int i = 0; i < 4; i++) s += x * ((float)i / 4); return s;",
                |x, _| 1.5 * x,
            ),
            (
                "int n = 3; return (float)1 / 2 + 2 * (float)n / 4 + n / (float)2;",
                |_, _| 3.5,
            ),
            (
                "return (int)x / 2 + 10 * ((int)(x * y) / (int)y);",
                |x, y| (x as i32 / 2 + 10 * ((x * y) as i32 / y as i32)) as f32,
            ),
            (
                "float2 v = float2(x, y); return ((int2)v / 2).y + (float)(int)x / 2;",
                |x, y| (y as i32 / 2) as f32 + x.trunc() / 2.0,
            ),
            (
                "int n = 3; float a = x > y ? (float)n : 0.; return a + n / 2;",
                |x, y| 3.0 * one_if(x > y) + 1.0,
            ),
        ],
    );
}

#[test]
fn a_field_has_the_type_that_its_own_struct_gives_it() {
    assert_translated(
        &format!(
            "struct Cell {{ int x, id; }};\nstruct Hit {{ float id; Cell cell; }};\n\
             Hit hit(float u) {{ return Hit(u + float(1 / 2), Cell(7, 3)); }}\n{GLSL}"
        ),
        &[
            ("vec2 p = vec2(x, y); p.x *= .5; return p.x / 2;", |x, _| {
                x / 4.0
            }),
            (
                "Hit h = hit(x); return h.id / 2 + float(h.cell.id / 2);",
                |x, _| x / 2.0 + 1.0,
            ),
            (
                "Hit all[2]; all[1] = hit(y); return float(all[1].cell.x / hit(x).cell.id);",
                |_, _| 2.0,
            ),
        ],
    );
}

#[test]
fn an_index_ends_with_its_loop() {
    assert_translated(
        GLSL,
        &[
            (
                "for (int x = 1; x < 4; x++) y += float(x / 2); return y + x / 2;",
                |x, y| y + 2.0 + x / 2.0,
            ),
            (
                "for (int x = 1; x < 4; x++) if (x > 2) { y += 1.; } else y += float(x / 2); return y + x / 2;",
                |x, y| y + 2.0 + x / 2.0,
            ),
        ],
    );
}

#[test]
fn integers_divide_as_integers_outside_functions() {
    assert_translated(
        "#define N 7\n$\nfn main(x: f32, y: f32) -> f32 { return H + x * (1 / 2); }",
        &[
            ("#define H (N / 2)", |x, _| 3.0 + x / 2.0),
            ("const float H = N / +2;", |x, _| 3.0 + x / 2.0),
        ],
    );
    assert_translated(
        &format!("@fragment {WGSL}"),
        &[(
            "let c = vec2i(vec2f(x, y)) / vec2(2); return f32(c.y);",
            |_, y| (y as i32 / 2) as f32,
        )],
    );
    let text = fix("float f(int n) { return (float)-n / 2; }");
    assert!(!text.contains("trunc"), "{text}");
}

#[test]
fn a_value_loses_its_fraction_on_the_way_into_an_integer() {
    let frame = format!(
        "int cell(float u) {{ return u * 4; }}\nfloat pair(float a, const int n) {{ return a + n; }}\n{GLSL}"
    );
    assert_translated(
        &frame,
        &[
            ("int n; n = x * 0.5; return n;", |x, _| (x * 0.5).trunc()),
            (
                "int a, b; a = b = 3; int2 v; v.y = x; return a + b + v.y;",
                |x, _| 6.0 + x.trunc(),
            ),
            ("return cell(x / 3);", |x, _| (x / 3.0 * 4.0).trunc()),
            ("return pair(x, x) + pair(0.5, 3 / 2);", |x, _| {
                x + x.trunc() + 1.5
            }),
            (
                "int n = 7; n *= 0.5; n += x; n -= y + 0.5; n /= 1.5; return n;",
                |x, y| (((3.0 + x).trunc() - (y + 0.5)).trunc() / 1.5).trunc(),
            ),
        ],
    );
    assert_translated(
        WGSL,
        &[(
            "return f32(u32(x)) + f32(vec2u(vec2f(x, y)).y) + f32(vec2<u32>(vec2f(x, y)).x);",
            |x, y| (2 * x as u32 + y as u32) as f32,
        )],
    );
}

#[test]
fn vectors_of_glsl_are_equal_as_wholes() {
    assert_translated(
        GLSL,
        &[
            (
                "vec2 a = vec2(1, x), b = vec2(1, y); return float(a == b) + 2. * float(a != b) + 4. * float(int(a == b));",
                |x, y| if x == y { 5.0 } else { 2.0 },
            ),
            (
                "bool same = vec2(1, x) == vec2(1, y), other = !same; return (same ? vec2(2) : vec2(3)).x + float(other);",
                |x, y| if x == y { 2.0 } else { 4.0 },
            ),
        ],
    );
}

#[test]
fn what_would_mean_something_else_keeps_its_error() {
    for (text, rest) in [
        (
            "float atan2(float x, float y) { return atan(y / x); } float f(float x) { return atan(1., x); }",
            "atan(1., x)",
        ),
        (
            "float trunc(float x) { return 2. * x; } float f(float x) { return float(int(x)); }",
            "int(x)",
        ),
        (
            "float f(float x) { float2x2 m = x; return mul(m, float2(1, 0)).y; }",
            "f32x2x2(x)",
        ),
    ] {
        let text = fix(text);
        assert!(
            text.contains(rest) && check(&text).iter().any(Diagnostic::is_error),
            "{text}"
        );
    }
}

fn march(x: f32, y: f32) -> f32 {
    let (mut t, mut hits) = (0.0_f32, 0.0);
    for weight in [0.5, 0.25, 0.125] {
        let distance = (x + t).hypot(y) - 1.5;
        if distance < 0.01 {
            break;
        }
        t += weight * distance;
        hits += 1.0;
    }
    t + hits
}

#[test]
fn a_whole_glsl_file() {
    let text = "#version 300 es\r
#ifdef GL_ES\r
precision highp float;\r
#endif\r
precision lowp int;\r
#define STEPS   3 // Few.\r
#define RADIUS (1. + .5)\r
const float WEIGHTS[STEPS] = float[](.5, .25, .125);\r
float EPSILON = 1e-2;\r
\r
struct Hit {\r
    vec2 at, normal;\r
    float distance;\r
};\r
\r
Hit circle(vec2 p);\r
\r
float main(float x, float y)\r
{\r
    float t = 0.;\r
    int hits = 0;\r
    for(int i=0;i<STEPS;i++)\r
    {\r
        Hit h = circle(vec2(x + t, y));\r
        if (h.distance < EPSILON)\r
            break; // Close enough.\r
        t += WEIGHTS[i] * h.distance;\r
        hits++;\r
    }\r
    return t + float(hits);\r
}\r
\r
Hit circle(vec2 p) {\r
    Hit h;\r
    h.distance = length(p) - RADIUS;\r
    return h;\r
}\r
";
    assert_translated("$", &[(text, march)]);
    let text = fix(text);
    assert!(text.contains("// Few.") && text.contains("// Close enough."));
    assert!(!text.replace("\r\n", "").contains('\n'), "{text}");
}

#[test]
fn a_whole_wgsl_file() {
    let text = "const STEPS: u32 = 3u;
const WEIGHTS = array<f32, STEPS>(0.5, 0.25, 0.125);

struct Hit {
    at: vec2<f32>,
    distance: f32,
};

@must_use
fn circle(p: vec2<f32>) -> Hit {
    var hit: Hit;
    hit.distance = length(p) - 1.5f;
    return hit;
}

@fragment
fn main(@location(0) x: f32, @location(1) y: f32) -> @location(0) f32 {
    var t = 0.0;
    var hits: i32;
    for (var i = 0u; i < STEPS; i += 1u) {
        let hit = circle(vec2<f32>(x + t, y));
        if (hit.distance < 0.01) { break; }
        t += WEIGHTS[i] * hit.distance;
        hits++;
    }
    return t + f32(hits);
}
";
    assert_translated("$", &[(text, march)]);
}

#[test]
fn a_guess_is_left_to_a_person() {
    for body in [
        "return sinn(x);",
        "return noise(f32x2(x, y));",
        "return x ^ 2;",
        "var n = x; return n++ * 2;",
        "var n = x; let a = n++ + 1; return a;",
        "let unused = 1; return x;",
        "var i = 0; for (i = 0; i < 4; i++) { } return i;",
        "let mix = 1; return lerp(x, y, mix);",
        "#define TWICE 2 * PI\n    return x / TWICE;",
    ] {
        let text = WGSL.replace('$', body);
        assert_eq!(fix(&text), text);
    }
    for text in [
        "void turn(inout vec2 p) { p = p.yx; }",
        "float f(out float a) { a = 1.; return 2.; }",
        "uniform float time = 1.;",
    ] {
        assert_eq!(fix(text), text);
    }
}

#[test]
fn no_cut_or_shuffle_of_foreign_text_panics_or_loops() {
    let text = "const int N[2] = {4 / 2, 1}; struct S { float a, b[2]; }; int f(S s, mat2 m[2]) { \
        int k = N[0] / -2, j; k /= 2; var v: array<vec2<i32>, 2>; for (int i = 3; i >= 0 && k > 0; i--) { k++; } \
        return mul(float2x2(1, 2, 3, 4), float[](1.)[0]).x / k; }";
    let (words, mut rng) = (
        Vec::from_iter(text.split_inclusive(|c: char| !c.is_alphanumeric())),
        fastrand::Rng::with_seed(1),
    );
    for _ in 0..150 {
        let mut words = words.clone();
        for _ in 0..rng.usize(1..4) {
            let (from, to) = (rng.usize(..words.len()), rng.usize(..words.len()));
            match rng.u32(..4) {
                0 => words.truncate(from + 2),
                1 => words[from] = "",
                _ => words.swap(from, to),
            }
        }
        let once = fix(&words.concat());
        assert!(once.len() < 4 * text.len(), "{}", words.concat());
    }
}

#[test]
fn fixes_that_repeat_an_argument_stop_before_the_text_explodes() {
    let nested = "roundf(".repeat(40) + "x" + &")".repeat(40);
    assert!(fix(&EXPRESSION.replace('$', &nested)).len() < 100_000);
}
