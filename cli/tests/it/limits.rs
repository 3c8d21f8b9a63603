//! Past a limit, the refusal names the limit and the place. Huge but honest programs compile.

use std::fs::File;

use fmag_lang::limits::{MAX_IMPORT_DEPTH, MAX_NESTING, MAX_SOURCE_BYTES};

use crate::sandbox::Sandbox;

fn function(body: &str) -> String {
    format!("fn main(x: f32) -> f32 {{\n{body}\n}}\n")
}

fn refuses(source: &str) {
    let sandbox = Sandbox::with(&[("a.sl", source)]);
    for command in ["build", "check", "cost"] {
        sandbox
            .run(&format!("{command} a.sl"))
            .fails(1, &["limit", "a.sl:"]);
    }
}

#[test]
fn calls_that_double_sixty_times() {
    let level = |n| format!("fn f{}(x: f32) -> f32 {{ return f{n}(f{n}(x)); }}\n", n + 1);
    let levels: String = (0..60).map(level).collect();
    let first = "fn f0(x: f32) -> f32 { return fma(x, x, 1); }\n";
    refuses(&format!("{first}{levels}{}", function("return f60(x);")));
}

#[test]
fn a_loop_of_a_billion() {
    refuses(&function(
        "var y = x; for i in 0..1e9 { y = y * y + i; } return y;",
    ));
}

#[test]
fn nesting_without_end() {
    let depth = MAX_NESTING + 1;
    refuses(&function(&format!(
        "return {}x{};",
        "(".repeat(depth),
        ")".repeat(depth)
    )));
    refuses(&function(&format!(
        "{}return x;{}",
        "{".repeat(depth),
        "}".repeat(depth)
    )));
}

#[test]
fn imports_without_end() {
    let sandbox = Sandbox::with(&[]);
    for depth in 0..=MAX_IMPORT_DEPTH {
        sandbox.write(
            &format!("{depth}.sl"),
            format!("import \"./{}.sl\";", depth + 1),
        );
    }
    sandbox.write(&format!("{}.sl", MAX_IMPORT_DEPTH + 1), "");
    sandbox
        .run("check 0.sl")
        .fails(1, &["limit", &MAX_IMPORT_DEPTH.to_string(), ".sl:1:"]);
}

#[test]
fn files_of_four_gibibytes() {
    let sandbox = Sandbox::with(&[("a.sl", "import \"./big.sl\";")]);
    for name in ["big.sl", "big.fasm", "big.fmag"] {
        // The file is sparse, and takes no room.
        File::create(sandbox.path(name))
            .unwrap()
            .set_len(4 << 30)
            .unwrap();
        sandbox
            .run(&format!("check {name}"))
            .fails(1, &[name, "size limit"]);
    }
    sandbox
        .run("check a.sl")
        .fails(1, &["size limit", "a.sl:1:"]);
    sandbox
        .feed("check -", " ".repeat(MAX_SOURCE_BYTES + 1))
        .fails(1, &["source size limit"]);
}

#[test]
#[cfg(unix)]
fn devices_and_pipes() {
    let sandbox = Sandbox::with(&[("a.sl", "import \"./pipe.sl\";\nimport \"./zero.sl\";")]);
    let script = "mkfifo pipe.sl; ln -s /dev/zero zero.sl; $0 check a.sl";
    sandbox
        .shell(script)
        .fails(1, &["a.sl:1:", "a.sl:2:", "a device or a pipe"]);
    sandbox
        .run("check zero.sl")
        .fails(1, &["source size limit"]);
}

#[test]
fn a_sum_of_200_000_terms_compiles() {
    let source = function(&format!("return x{};", " + x".repeat(199_999)));
    assert_eq!(
        Sandbox::with(&[]).feed("run - 0.5", source).ok(),
        "100000\n"
    );
}

#[test]
fn a_chain_of_5000_arms_compiles() {
    let arm = |n| format!("if x < {n} {{ return {}; }} else ", 2 * n);
    let source = function(&((0..5000).map(arm).collect::<String>() + "{ return -1; }"));
    assert_eq!(
        Sandbox::with(&[]).feed("run - 4321.5", source).ok(),
        "8644\n"
    );
}

#[test]
#[cfg(target_os = "linux")]
fn cost_keeps_one_program_at_a_time() {
    let first = "fn f0(x: f32) -> f32 { return x * x; }\n";
    let link = |n| format!("fn f{}(x: f32) -> f32 {{ return f{n}(x) + 1; }}\n", n + 1);
    let source = first.to_owned() + &(0..1000).map(link).collect::<String>();
    // Together, the programs take twice this much.
    let table = Sandbox::with(&[("a.sl", &source)]).shell("ulimit -d 50000; $0 cost a.sl");
    assert!(table.ok().contains("f1000(f32)"));
}
