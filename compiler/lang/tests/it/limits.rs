//! Huge programs compile, and those past a limit are refused by name, all on a test's small stack.

use std::fmt::Write;

use fmag_lang::limits::{
    MAX_DIAGNOSTICS, MAX_IMPORT_DEPTH, MAX_ITEMS, MAX_NESTING, MAX_SOURCE_BYTES,
};
use fmag_lang::{Compiler, Database, Options};

use crate::{check, codes, render};

fn main_with(body: &str) -> String {
    format!("fn main(x: f32) -> f32 {{ {body} }}")
}

fn repeated(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

#[track_caller]
fn assert_gives(text: &str, input: f32, output: f32) {
    let program = fmag_lang::compile(text).unwrap_or_else(|errors| panic!("{}", render(&errors)));
    assert_eq!(fmag_vm::evaluate(&program, &[input]).unwrap(), [output]);
}

#[track_caller]
fn assert_refused(text: &str, limit: &str) {
    let errors = check(text);
    assert_eq!(codes(&errors), ["E0303"]);
    let rendered = render(&errors);
    assert!(
        rendered.contains(limit) && rendered.contains("main.sl:"),
        "{rendered}"
    );
    assert!(rendered.len() < 4000, "a long line must be cut");
}

#[test]
fn a_sum_of_200_000_terms_compiles() {
    assert_gives(
        &main_with(&format!("return x{};", " + x".repeat(199_999))),
        1.0,
        200_000.0,
    );
}

#[test]
fn chains_of_5_000_arms_compile() {
    let returns = repeated(5000, |i| format!("if x < {i} {{ return {i}; }} else "));
    assert_gives(
        &main_with(&format!("{returns} {{ return -1; }}")),
        4320.5,
        4321.0,
    );
    let assignments = repeated(5000, |i| format!("if x < {i} {{ y = {i}; }} else "));
    assert_gives(
        &main_with(&format!("var y = -1; {assignments} {{ }} return y;")),
        17.5,
        18.0,
    );
    let choices = repeated(5000, |i| format!("x < {i} ? {i} : "));
    assert_gives(&main_with(&format!("return {choices} -1;")), 9999.0, -1.0);
}

#[test]
fn long_chains_of_prefixes_calls_and_constants_compile() {
    assert_gives(
        &main_with(&format!("return {}x;", "- ".repeat(20_001))),
        1.0,
        -1.0,
    );
    let calls = repeated(3000, |i| {
        format!("fn f{i}(x: f32) -> f32 {{ return f{}(x) + 1; }}\n", i + 1)
    });
    assert_gives(
        &(calls + "fn f3000(x: f32) -> f32 { return x; }" + &main_with("return f0(x);")),
        1.0,
        3001.0,
    );
    let constants = repeated(3000, |i| {
        format!(
            "const C{i} = g{i}();\nfn g{i}() -> f32 {{ return C{} + 1; }}\n",
            i + 1
        )
    });
    assert_gives(
        &(constants + "const C3000 = 0;" + &main_with("return x + C0;")),
        1.0,
        3001.0,
    );
}

#[test]
fn nesting_compiles_up_to_its_limit() {
    let shapes = [("(", ")"), ("abs(", ")"), ("x > 0 ? ", " : 0")];
    for (open, close) in shapes {
        let nested = |depth| {
            main_with(&format!(
                "return {}x{};",
                open.repeat(depth),
                close.repeat(depth)
            ))
        };
        assert_gives(&nested(MAX_NESTING - 1), 2.0, 2.0);
        assert_refused(&nested(100_000), "nested past the limit of 4096");
    }
    let blocks = |depth| {
        main_with(&format!(
            "{}return 1;{} return 0;",
            "if x > 0 { ".repeat(depth),
            "}".repeat(depth)
        ))
    };
    assert_gives(&blocks(MAX_NESTING - 1), 2.0, 1.0);
    assert_refused(&blocks(20_000), "nested past the limit");
    assert_refused(&main_with(&"(".repeat(100_000)), "nested past the limit");
}

#[test]
fn huge_loops_are_refused() {
    assert_refused(
        &main_with("var y = x; for i in 0..1e9 { y = y * y; } return y;"),
        "loop iterations",
    );
    assert_refused(
        &main_with("for i in 0..3e38 * 2 { } return x;"),
        "loop iterations",
    );
    assert_refused(
        &main_with("for i in 0..1e5 { for j in 0..1e5 { } } return x;"),
        "loop iterations",
    );
}

#[test]
fn calls_that_double_60_times_are_refused() {
    let mut text = "fn f0(x: f32) -> f32 { return x * x + 1; }\n".to_owned();
    for level in 0..60 {
        writeln!(
            text,
            "fn f{}(x: f32) -> f32 {{ return f{level}(f{level}(x)); }}",
            level + 1
        )
        .unwrap();
    }
    assert_refused(
        &(text.clone() + &main_with("return f60(x);")),
        "instructions after inlining",
    );
    assert_refused(
        &(text + "const _C = f60(1);"),
        "instructions after inlining",
    );
}

#[test]
fn many_large_functions_are_refused_together() {
    // Running a call counts for many steps, so this is the quickest way to the limit.
    let body = "var y = 0; for i in 0..8000 { y = f32x2(x)[floor(0)]; }";
    let functions = repeated(100, |i| {
        format!("fn f{i}(x: f32) -> f32 {{ {body} return y; }}\n")
    });
    assert_refused(&functions, "together, the functions of this file");
}

#[test]
fn too_many_items_are_refused() {
    assert_refused(&"fn ".repeat(MAX_ITEMS + 1), "limit of 262144 functions");
}

#[test]
fn a_source_over_the_size_limit_is_refused() {
    assert_refused(
        &" ".repeat(MAX_SOURCE_BYTES + 1),
        "source size limit of 32 MiB",
    );
}

/// File `i` takes a constant from file `i + 1`, and the last has the value.
fn import_chain(depth: usize) -> Vec<(String, String)> {
    let link = |i| {
        (
            format!("{i}.sl"),
            format!(
                "import \"{}.sl\"; const C{i} = f{0}(); fn f{i}() -> f32 {{ return C{i}; }}",
                i + 1
            ),
        )
    };
    let last = (
        format!("{depth}.sl"),
        format!("fn f{depth}() -> f32 {{ return 7; }}"),
    );
    (0..depth).map(link).chain([last]).collect()
}

#[test]
fn imports_nest_up_to_their_limit() {
    let mut db = Database::without_files();
    let files: Vec<_> = import_chain(MAX_IMPORT_DEPTH)
        .into_iter()
        .map(|(path, text)| db.set_text(path, text))
        .collect();
    for value in [7.0, 8.0] {
        db.set_text(
            format!("{MAX_IMPORT_DEPTH}.sl"),
            format!("fn f{MAX_IMPORT_DEPTH}() -> f32 {{ return {value}; }}"),
        );
        assert_eq!(files[0].diagnostics(&db, Options::default()), []);
        assert_eq!(
            files[0].items(&db)[1].constant_value(&db),
            Some(&[value][..])
        );
    }
    let add = |compiler: Compiler, (path, text)| compiler.import(path, text);
    let compiler = import_chain(MAX_IMPORT_DEPTH + 1)
        .into_iter()
        .fold(Compiler::new().forbid_files(), add);
    assert_eq!(codes(&compiler.compile_file("0.sl").diagnostics), ["E0303"]);
}

#[test]
fn diagnostics_stop_at_their_limit() {
    let errors = check(&main_with(&repeated(5000, |i| {
        format!("let _ = unknown{i};\n")
    })));
    assert_eq!(errors.len(), MAX_DIAGNOSTICS);
}

#[test]
fn a_certain_refusal_unrolls_nothing() {
    let long = |body: &str| format!("var s = f32x4(0); for i in 0..1e6 {{ {body} }} return s.x;");
    let many = repeated(100, |i| {
        format!(
            "fn f{i}(x: f32) -> f32 {{ {} }}\n",
            long("s.x = s.x * x + i;")
        )
    });
    let branching = long("if s.x + x > i && x < 2 { s = s * x; } else if x > 0 { break; }");
    let nested = "var s = x; for i in 0..1000 { for j in 0..1000 { for k in 0..1000 { s *= s; } } } return s;";
    for text in [
        main_with(&long("s = pow(s, s + x);")),
        many,
        main_with(&branching.replace("f32x4(0)", "f32x4(x)")),
        main_with(nested),
    ] {
        let mut db = Database::without_files();
        let file = db.set_text("main.sl", text);
        assert_eq!(codes(&file.diagnostics(&db, Options::default())), ["E0303"]);
        assert_eq!(db.code_made(), 0);
    }
}

#[test]
fn a_long_loop_whose_first_iterations_mislead_compiles() {
    let wide = "v = v * v * v * v * v * v * v * v * v * v * v * v * v * v * v * v * v;";
    for body in [
        format!("if i < 4 {{ {wide} }}"),
        format!("{wide} if i == 4 {{ break; }}"),
        format!("for j in i..4 {{ {wide} }}"),
        format!("if x > 0 && i < 4 {{ {wide} }}"),
        format!("{wide} v = w; w = f32x4(1);"),
        format!("v = i < 4 ? {} : v;", &wide[4..wide.len() - 1]),
    ] {
        let text = format!(
            "var v = f32x4(x); var w = v; for i in 0..70000 {{ {body} }} return v.x * w.x;"
        );
        assert_gives(&main_with(&text), 1.0, 1.0);
    }
}

#[test]
fn types_past_their_limits_are_refused() {
    assert_refused(&main_with("return [x; 1e30][0];"), "65536 numbers");
    assert_refused(&main_with("return [[x; 300]; 300][0][0];"), "65536 numbers");
    let nested = format!(
        "fn f(_a: {}f32{}) -> f32 {{ return 0; }}",
        "[".repeat(50_000),
        "; 1]".repeat(50_000)
    );
    assert_refused(&nested, "32 arrays and structs");
    let chain = |fields: &str| {
        let link = |i| {
            format!(
                "struct S{} {{ {} }}\n",
                i + 1,
                fields.replace('S', &format!("S{i}"))
            )
        };
        format!("struct S0 {{ x: f32 }}\n{}", repeated(5000, link))
    };
    assert_refused(&chain("a: S"), "32 arrays and structs");
    assert_refused(&chain("a: S, b: S"), "65536 numbers");
    assert_refused(
        &format!(
            "struct S {{ {} }}",
            repeated(1025, |i| format!("f{i}: f32, "))
        ),
        "1024 fields",
    );
    assert_refused(
        &main_with("var a = [0; 60000]; for i in 0..100 { a[x] = i; } return a[0];"),
        "4194304 instructions",
    );
    assert_refused(
        &repeated(1000, |i| format!("const A{i} = [0; 65536];\n")),
        "1048576 numbers",
    );
}

#[test]
fn reading_an_element_does_not_copy_its_array() {
    let body = "var a = [1; 20000]; var sum = 0; for i in 0..len(a) { a[i] += 1; sum += a[i]; } return sum * x;";
    assert_gives(&main_with(body), 1.0, 40_000.0);
}
