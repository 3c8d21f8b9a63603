//! What structs, arrays, matrices, vectors of `bool`s, defaults and gradients mean, and cost.

use fmag_lang::{Compiler, Options};

use crate::{EFFECT, check, codes, render, run, run_with};

/// The length of a program in strict and in fast math.
#[track_caller]
fn lengths(text: &str) -> [usize; 2] {
    [false, true].map(|fast| {
        let compiler = Compiler::new().options(Options::default().with_fast_math(fast));
        let compilation = compiler.compile("main.sl", text);
        let fault = || panic!("{}", render(&compilation.diagnostics));
        compilation
            .program
            .as_ref()
            .unwrap_or_else(fault)
            .code()
            .len()
    })
}

#[track_caller]
fn assert_close(found: &[f32], expected: &[f32]) {
    let is_close = |(a, b): (&f32, &f32)| (a - b).abs() <= 1e-5 * b.abs().max(1.0);
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(is_close),
        "{found:?}"
    );
}

#[test]
fn the_effect_is_clean() {
    assert_eq!(render(&check(EFFECT)), "");
}

#[test]
fn structs_nest_and_are_copied() {
    let text = "
        struct Inner { v: f32x2, on: bool = true }
        struct Outer { a: f32, inner: Inner, b: f32 = 2 * HALF }
        const HALF = 3.5;
        const START = Outer(inner = Inner(f32x2(1, 2)), a = 5);
        fn main(x: f32) -> (Outer, Outer) {
            let old = START;
            var new = old;
            new.inner.v.y += x;
            if x > 1 { new.inner.on = false; new.b = -1; }
            return (old, x > 0 ? new : old);
        }";
    let start = [5.0, 1.0, 2.0, 1.0, 7.0];
    assert_eq!(
        run(text, &[10.0]),
        [start, [5.0, 1.0, 12.0, 0.0, -1.0]].concat()
    );
    assert_eq!(run(text, &[-1.0]), [start, start].concat());
}

#[test]
fn an_index_is_floored_and_clamped() {
    let read = "fn main(i: f32) -> f32 { return [10, 20, 30][i]; }";
    let write = "fn main(i: f32) -> [f32; 3] { var a = [0; 3]; a[i] = 1; return a; }";
    let (nan, inf) = (f32::NAN, f32::INFINITY);
    let indices: [&[f32]; 3] = [
        &[nan, -inf, -1.5, -0.0, 0.0, 1f32.next_down()],
        &[1.0, 1.5, 2f32.next_down()],
        &[2.0, 3.0, 1e30, inf],
    ];
    for (element, indices) in indices.into_iter().enumerate() {
        for &index in indices {
            assert_eq!(
                run(read, &[index]),
                [10.0 * (element + 1) as f32],
                "{index}"
            );
            assert_eq!(
                run(write, &[index]),
                [0, 1, 2].map(|it| f32::from(it == element)),
                "{index}"
            );
        }
    }
    let known = "fn main() -> f32x2 { var k = 0.5; k += 1; let a = [1, 2, 3]; return f32x2(a[k], a[k * 9]); }";
    assert_eq!(run(known, &[]), [2.0, 3.0]);
}

#[test]
fn a_long_table_is_halved_unless_the_index_reaches_little_of_it() {
    let table = |count: usize, range: &str| {
        let entries: Vec<_> = (0..count).map(|it| (it * 7 + 3).to_string()).collect();
        format!(
            "fn main({range} i: f32) -> f32 {{ return [{}][i]; }}",
            entries.join(", ")
        )
    };
    for count in [32, 33, 46] {
        let program = fmag_lang::compile(&table(count, "")).unwrap();
        let edges = (0..70).flat_map(|it| [it as f32, (it as f32).next_down(), it as f32 + 0.5]);
        for index in edges.chain([f32::NAN, -40.0, 1e30, f32::INFINITY]) {
            let expected = (index as usize).min(count - 1) * 7 + 3;
            assert_eq!(
                fmag_vm::evaluate(&program, &[index]).unwrap(),
                [expected as f32],
                "{index} of {count}"
            );
        }
    }
    // A guard and a choice for each element would be 510.
    assert!(
        lengths(&table(256, "")).iter().all(|&it| it < 410),
        "{:?}",
        lengths(&table(256, ""))
    );
    assert!(
        lengths(&table(256, "@range(127, 128)"))
            .iter()
            .all(|&it| it <= 3)
    );
}

#[test]
fn fast_math_keeps_whole_indices_exact() {
    let text = "@fast fn main(x: f32) -> f32 { return [10, 20, 30][x + 100]; }";
    assert_eq!(run(text, &[-99.0]), [20.0]);
}

#[test]
fn paths_mix_fields_swizzles_and_running_indices() {
    let text = "
        struct Cell { pad: f32, v: f32x3 }
        fn main(i: f32, j: f32, k: f32) -> (f32, [[Cell; 3]; 2]) {
            var grid = [[Cell(0, f32x3(0)); 3]; 2];
            for a in 0..len(grid) {
                for b in 0..len(grid[a]) { grid[a][b].v = f32x3(0, 1, 2) + 100 * a + 10 * b; }
            }
            let seen = grid[i][j].v.zyx[k];
            grid[i][j].v.zyx[k] += 0.5;
            return (seen, grid);
        }";
    for (i, j, k) in (0..18_u8).map(|it| (it / 9, it / 3 % 3, it % 3)) {
        let mut expected = vec![f32::from(100 * i + 10 * j + 2 - k)];
        for (a, b) in (0..6_u8).map(|it| (it / 3, it % 3)) {
            let bump = |c| if (a, b, c) == (i, j, 2 - k) { 0.5 } else { 0.0 };
            expected.push(0.0);
            expected.extend((0..3).map(|c| f32::from(100 * a + 10 * b + c) + bump(c)));
        }
        assert_eq!(run(text, &[i, j, k].map(f32::from)), expected);
    }
}

#[test]
fn an_assignment_takes_its_indices_first() {
    let text =
        "fn main(x: f32) -> [f32; 2] { var (i, a) = (x, [0, 0]); (i, a[i]) = (1, 5); return a; }";
    assert_eq!(run(text, &[0.0]), [5.0, 0.0]);
}

#[test]
fn a_loop_goes_through_a_copy_of_its_array() {
    let text = "fn main(a: [f32; 4]) -> f32 {
        var (a, sum) = (a, 0);
        for x in a {
            a[3] = 100;
            if x < 0 { continue; }
            if x > 9 { break; }
            sum = sum * 10 + x;
        }
        for count in [1, 2] { for _ in 0..count { sum += 0.25; } }
        return sum;
    }";
    assert_eq!(run(text, &[1.0, -2.0, 3.0, 4.0]), [134.75]);
    assert_eq!(run(text, &[1.0, 20.0, 3.0, 4.0]), [1.75]);
}

#[test]
fn lengths_are_made_of_constants() {
    let text = "
        const QUALITY = 2;
        const N = QUALITY > 1 ? floor(7 / 2) : 1;
        const TABLE = [1, 2];
        fn last(a: [f32; N * len(TABLE)]) -> f32 { return a[len(a) - 1]; }
        fn main(x: [f32; N]) -> f32 { let twice = 2 * len(x); return last([x[2]; twice]); }";
    assert_eq!(run(text, &[1.0, 2.0, 3.0]), [3.0]);
}

#[test]
fn matrices_are_made_of_columns() {
    // Its rows are (1, 4) (2, 5) (3, 6).
    let with = |result: &str, value: &str| {
        let text = format!("fn main(m: f32x2x3) -> {result} {{ return {value}; }}");
        run(&text, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0])
    };
    assert_eq!(with("f32x3", "m[1]"), [4.0, 5.0, 6.0]);
    assert_eq!(with("f32x3", "m * f32x2(1, 10)"), [41.0, 52.0, 63.0]);
    assert_eq!(with("f32x2", "f32x3(1, 10, 100) * m"), [321.0, 654.0]);
    assert_eq!(
        with("f32x3x2", "transpose(m)"),
        [1.0, 4.0, 2.0, 5.0, 3.0, 6.0]
    );
    assert_eq!(
        with("f32x2x2", "transpose(m) * m"),
        [14.0, 32.0, 32.0, 77.0]
    );
    assert_eq!(
        with("f32x2x3", "m * f32x2x2(0, 1, 2, 0)"),
        [4.0, 5.0, 6.0, 2.0, 4.0, 6.0]
    );
    assert_eq!(
        with("f32x2x3", "2 * m - f32x2x3(m[1], m[0]) + -m * 3"),
        [-5.0, -7.0, -9.0, -5.0, -7.0, -9.0]
    );
}

#[test]
fn a_matrix_times_its_inverse_is_the_identity() {
    let entries = [2, 1, 0, 3, -1, 4, 2, 1, 5, 0, 3, -2, 1, 2, -3, 6].map(|it| it as f32);
    // By cofactor expansion of the first 4, 9 and 16 entries.
    for (size, determinant) in [(2, 6.0), (3, -25.0), (4, -132.0)] {
        let m = format!("f32x{size}x{size}");
        let text =
            format!("fn main(m: {m}) -> (f32, {m}) {{ return (determinant(m), inverse(m) * m); }}");
        let identity = (0..size * size).map(|at| f32::from(at % (size + 1) == 0));
        let expected: Vec<_> = [determinant].into_iter().chain(identity).collect();
        assert_close(&run(&text, &entries[..size * size]), &expected);
    }
}

#[test]
fn vectors_compare_component_by_component() {
    let text = "fn main(v: f32x3) -> (boolx3, boolx2, bool, bool, f32x3, f32x3) {
        let low = v < f32x3(2, 2, 5);
        let mixed = !low && true || v == 1;
        let chosen = low ? v * 10 : v > 2 ? length(v.zz * f32x2(0, 1)) : -v;
        return (mixed, low.zy != boolx2(true), any(low), all(low), chosen, low ? 1 : 0);
    }";
    let expected: [&[f32]; 5] = [
        &[1.0, 1.0, 0.0],
        &[0.0, 1.0],
        &[1.0, 0.0],
        &[10.0, 4.0, 40.0],
        &[1.0, 0.0, 1.0],
    ];
    assert_eq!(run(text, &[1.0, 3.0, 4.0]), expected.concat());
    let guarded = "fn main(v: f32x2) -> f32x2 { return v > 0 ? sqrt(v) : 7; }";
    assert_eq!(run(guarded, &[-1.0, 9.0]), [7.0, 3.0]);
}

#[test]
fn arguments_have_names_and_defaults() {
    let text = "
        fn line(x: f32, slope: f32 = 2, offset: f32 = sqrt(9)) -> f32 { return x * slope + offset; }
        fn pick(x: f32, y: f32 = 0) -> f32 { return x + y; }
        fn pick(x: f32) -> f32 { return -x; }
        fn main(v: f32x2) -> (f32, f32, f32x2, f32, f32) {
            let named = line(offset = v.y, x = v.x);
            return (line(v.x), named, line(1, offset = v), pick(v.x), fma(c = 1, a = v.x, b = v.y));
        }";
    assert_eq!(
        run(text, &[10.0, 20.0]),
        [23.0, 40.0, 12.0, 22.0, -10.0, 201.0]
    );
}

#[test]
fn a_named_import_keeps_its_names_apart() {
    let shapes = "struct Ray { t: f32 = RADIUS } const RADIUS = 2; fn sin(r: Ray) -> f32 { return r.t * 10; }";
    let compiler = Compiler::new().forbid_files().import("shapes.sl", shapes);
    let text = r#"import "./shapes.sl" as shapes;
        struct Ray { far: [shapes.Ray; shapes.RADIUS] }
        fn main(r: Ray) -> f32x3 {
            return f32x3(shapes.sin(r.far[1]), shapes.sin(shapes.Ray()), sin(0) + shapes.RADIUS);
        }"#;
    assert_eq!(
        run_with(compiler.clone(), text, &[1.0, 3.0]),
        [30.0, 20.0, 2.0]
    );
    let unqualified = r#"import "./shapes.sl" as shapes; fn main() -> f32 { return RADIUS; }"#;
    assert_eq!(codes(&compiler.check("main.sl", unqualified)), ["E0101"]);
}

#[test]
fn new_words_are_still_names() {
    let text = "
        fn struct(as: f32) -> f32 { let f32x2x2 = as; let struct = f32x2x2; return struct + 1; }
        fn len(v: f32x2) -> f32 { return v.x; }
        fn gradient(a: f32, b: f32) -> f32 { return a - b; }
        fn inverse(x: f32) -> f32 { return -x; }
        fn main(x: f32) -> f32 { return gradient(struct(x), len(inverse(f32x2(x)))); }";
    assert_eq!(run(text, &[3.0]), [7.0]);
}

#[test]
fn an_imported_file_wins_over_a_library_module() {
    let compiler = Compiler::new()
        .forbid_files()
        .import("mine.sl", "fn hash(x: f32) -> f32 { return -x; }");
    let text = r#"import "std/noise"; import "./mine.sl";
        fn main(x: f32) -> (f32, bool) { return (hash(x), hash(f32x2(x)) >= 0); }"#;
    assert_eq!(run_with(compiler, text, &[3.0]), [-3.0, 1.0]);
}

#[test]
fn gradients_take_the_shape_of_their_operands() {
    let with = |result: &str, body: &str| {
        let text =
            format!("struct S {{ p: f32x2, t: f32 }} fn main(s: S) -> {result} {{ {body} }}");
        run(&text, &[2.0, 3.0, 5.0])
    };
    assert_close(
        &with("S", "return gradient(s.p.x * s.p.y * s.t, s);"),
        &[15.0, 10.0, 6.0],
    );
    assert_close(
        &with("f32x2", "return gradient(s.p * s.t * s.t, s.t);"),
        &[20.0, 30.0],
    );
    assert_close(
        &with(
            "f32x2x3",
            "return gradient(f32x3(s.p * s.t, s.p.x * s.p.y), s.p);",
        ),
        &[5.0, 0.0, 3.0, 0.0, 5.0, 2.0],
    );
    assert_close(
        &with(
            "f32",
            "let x = 3; return gradient(gradient(x * x * x, x), x) * s.t;",
        ),
        &[90.0],
    );
    assert_close(
        &with("f32", "let t = s.t; return gradient(t * s.t, t);"),
        &[5.0],
    );
    assert_close(
        &with(
            "f32",
            "return gradient([s.t, s.t * s.t, 0][s.p.x - 1], s.t);",
        ),
        &[10.0],
    );
}

#[test]
fn the_new_types_cost_no_more_than_scalars() {
    for (new, old) in [
        (
            "struct P { p: f32x2, v: f32x2 }
             fn step(a: P, dt: f32 = 0.5) -> P { var a = a; a.p += a.v * dt; return a; }
             fn main(a: P) -> P { return step(step(a)); }",
            "fn main(p: f32x2, v: f32x2) -> (f32x2, f32x2) { return (p + v * 0.5 + v * 0.5, v); }",
        ),
        (
            "fn main(m: f32x2x2, v: f32x2, b: f32x2) -> f32x2 { return m * v + b; }",
            "fn main(x: f32x2, y: f32x2, v: f32x2, b: f32x2) -> f32x2 { return x * v.x + y * v.y + b; }",
        ),
        (
            "fn main(m: f32x2x2, v: f32x2) -> f32x2 { return v * m; }",
            "fn main(x: f32x2, y: f32x2, v: f32x2) -> f32x2 { return f32x2(dot(v, x), dot(v, y)); }",
        ),
        (
            "fn main(a: [f32x2; 3], i: f32) -> f32x2 { return a[i]; }",
            "fn main(a: f32x2, b: f32x2, c: f32x2, i: f32) -> f32x2 { return i < 1 ? a : i < 2 ? b : c; }",
        ),
        (
            "fn main(a: [f32; 4], @range(0, 1.5) i: f32) -> f32 { return a[i]; }",
            "fn main(a: f32x4, i: f32) -> f32 { return i < 1 ? a.x : a.y; }",
        ),
        (
            "fn main(i: f32, x: f32) -> [f32; 3] { var a = [1, 2, 3]; a[i] = x; return a; }",
            "fn main(i: f32, x: f32) -> f32x3 {
                 var a = f32x3(1, 2, 3);
                 if i < 1 { a.x = x; } else if i < 2 { a.y = x; } else { a.z = x; }
                 return a;
             }",
        ),
        (
            "fn main(c: f32x3) -> f32x3 { return c <= 0.04 ? c / 12.92 : pow(c + 0.055, 2.4); }",
            "fn f(c: f32) -> f32 { return c <= 0.04 ? c / 12.92 : pow(c + 0.055, 2.4); }
             fn main(c: f32x3) -> f32x3 { return f(c); }",
        ),
        (
            "fn main(v: f32x3) -> f32 { return all(v > 1) ? 2 : 3; }",
            "fn main(v: f32x3) -> f32 { return v.x > 1 && v.y > 1 && v.z > 1 ? 2 : 3; }",
        ),
    ] {
        let (ours, theirs) = (lengths(new), lengths(old));
        assert!(
            ours[0] <= theirs[0] && ours[1] <= theirs[1],
            "{ours:?}, not {theirs:?}: {new}"
        );
    }
}
