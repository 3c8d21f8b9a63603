//! The commands that compile.

use expect_test::expect;

use crate::sandbox::{Outcome, Sandbox, has_tool};

const MAIN: &str = "\
import \"./lib dir/shapes.sl\";

fn main(@range(-1, 1) p: f32x2) -> (f32, bool) {
    return (disc(p), p.x > 0);
}

fn affine(x: f32) -> f32 { return x * 2 + 1; }
";
const SHAPES: &str = "fn disc(p: f32x2) -> f32 { return dot(p, p) - 0.25; }\n";

fn project() -> Sandbox {
    Sandbox::with(&[("main.sl", MAIN), ("lib dir/shapes.sl", SHAPES)])
}

#[test]
fn all_three_forms_are_the_same_program() {
    let sandbox = project();
    sandbox.run("-c main.sl").ok();
    sandbox.run("build main.sl -o main.fasm").ok();
    assert_eq!(
        sandbox.run("build main.sl --emit asm").ok(),
        sandbox.text("main.fasm")
    );
    for name in ["main.sl", "main.fasm", "main.fmag"] {
        assert_eq!(sandbox.run(&format!("run {name} 0.5 -1")).ok(), "1 1\n");
        assert_eq!(
            sandbox.feed("build -", sandbox.read(name)).bytes(),
            sandbox.read("main.fmag")
        );
    }
}

#[test]
fn the_bytes_do_not_depend_on_the_folder() {
    let (here, there) = (project(), project());
    let elsewhere = here
        .command("build -o -")
        .arg(there.path("main.sl"))
        .output()
        .unwrap();
    assert_eq!(
        here.run("build main.sl -o -").bytes(),
        Outcome::from(elsewhere).bytes()
    );
}

#[test]
fn options_reach_the_compiler() {
    let sandbox = project();
    let length = |flags: &str| {
        let json = sandbox
            .run(&format!("inspect main.sl --json --entry affine {flags}"))
            .ok();
        serde_json::from_str::<serde_json::Value>(&json).unwrap()["instructions"]
            .as_u64()
            .unwrap()
    };
    sandbox.write(
        "main.sl",
        "fn affine(x: f32) -> f32 { return (x * 3 + 1) * 1; }",
    );
    assert_eq!([length("--fast-math --fast-math"), length("")], [1, 2]);
    assert!(length("-O0") > 2);
    project()
        .run("build main.sl --max-registers 1")
        .fails(1, &["registers"]);
    project()
        .run("build main.sl --entry afine")
        .fails(1, &["afine", "affine"]);
}

#[test]
fn options_that_a_compiled_program_breaks_are_refused() {
    let sandbox = project();
    sandbox.run("build main.sl").ok();
    sandbox
        .run("check main.fmag --entry affine")
        .fails(1, &["`main`, not `affine`"]);
    sandbox
        .run("check main.fmag --max-registers 1")
        .fails(1, &["more than `--max-registers`"]);
    sandbox
        .run("build main.fmag --emit ir")
        .fails(1, &["needs source"]);
    sandbox
        .run("disasm main.fmag --annotate")
        .fails(1, &["needs source"]);
}

#[test]
fn the_entry_that_built_a_program_also_opens_it() {
    let source = "fn f(x: f32) -> f32 { return x; }\nfn f(p: f32x2, b: bool) -> f32 { return b ? p.x : p.y; }";
    let sandbox = Sandbox::with(&[("a.sl", source)]);
    sandbox.run("build a.sl --entry f(f32x2,bool)").ok();
    for entry in ["f", "f(f32x2,bool)"] {
        assert_eq!(
            sandbox
                .run(&format!("run a.fmag 1 2 0 --entry {entry}"))
                .ok(),
            "2\n"
        );
    }
    sandbox
        .run("check a.fmag --entry f(f32)")
        .fails(1, &["`f(f32x2, f32)`, not `f(f32)`"]);
}

#[test]
fn a_missing_entry_lists_overloads_as_the_flag_takes_them() {
    let overload = |kind| format!("fn f(x: {kind}) -> {kind} {{ return x; }}\n");
    let source = overload("f32") + &overload("f32x2") + "fn g() -> f32 { return 1; }";
    for flags in ["", "--entry f(bool)"] {
        let outcome = Sandbox::with(&[]).feed(&format!("build - {flags}"), &source);
        outcome.fails(1, &["`f(f32)`, `f(f32x2)`, `g`", "`--entry 'f(f32)'`"]);
    }
}

#[test]
fn the_ir_shows_after_every_pass() {
    let sandbox = project();
    let after = |pass: &fmag_ir::Pass| {
        sandbox
            .run(&format!("build main.sl --emit ir --after {}", pass.name()))
            .ok()
    };
    let dumps: Vec<_> = fmag_ir::Pass::ALL.iter().map(after).collect();
    assert!(dumps.iter().all(|dump| dump.contains("0.25")));
    assert_ne!(dumps.first(), dumps.last());
    assert!(dumps.contains(&sandbox.run("build main.sl --emit ir").ok()));
    sandbox
        .run("build main.sl --after polish")
        .fails(2, &[fmag_ir::Pass::ALL[0].name()]);
}

#[test]
fn check_reports_every_file_and_each_fault_once() {
    let sandbox = Sandbox::with(&[
        (
            "a.sl",
            "import \"./bad.sl\";\nfn main(x: f32) -> f32 { return half(x); }",
        ),
        ("bad.sl", "fn half(x: f32) -> f32 { return y / 2 + x; }"),
        (
            "unused.sl",
            "fn main(x: f32) -> f32 { let y = 1; return x; }",
        ),
        (
            "library.sl",
            "fn a() -> f32 { return 1; }\nfn b() -> f32 { return 2; }",
        ),
        ("bad.fasm", ".def f, 1, 1\n%r0 = fma %r0, 1, 1, 1\n"),
    ]);
    sandbox.check(
        &[
            "check library.sl",
            "check a.sl absent.sl bad.sl bad.fasm --message-format short",
            "check unused.sl --message-format short",
            "check unused.sl --message-format short --deny-warnings",
            "build bad.sl",
        ],
        expect![[r#"
            $ fmagc check library.sl
            $ fmagc check a.sl absent.sl bad.sl bad.fasm --message-format short
            ! bad.sl:1:33: error[E0101]: cannot find `y` in this scope
            ! error: cannot read absent.sl: No such file or directory (os error 2)
            ! bad.fasm:2:7: error[E0401]: expected `fmag`, the only instruction, found `fma`
            exit 1
            $ fmagc check unused.sl --message-format short
            ! unused.sl:1:30: warning[W0001]: unused variable `y`
            $ fmagc check unused.sl --message-format short --deny-warnings
            ! unused.sl:1:30: warning[W0001]: unused variable `y`
            exit 1
            $ fmagc build bad.sl
            ! error[E0101]: cannot find `y` in this scope
            !    ╭─[ bad.sl:1:33 ]
            !    │
            !  1 │ fn half(x: f32) -> f32 { return y / 2 + x; }
            !    │                                 ┬
            !    │                                 ╰── unknown name
            !    │
            !    │ Help: declare it with `let` or `var`, or as a parameter
            ! ───╯
            !
            exit 1
        "#]],
    );
    let json = sandbox
        .run("check bad.sl bad.fasm absent.sl --message-format json")
        .stderr;
    let parse = |line| serde_json::from_str::<serde_json::Value>(line).unwrap();
    assert_eq!(
        json.lines()
            .map(parse)
            .filter(|it| it["severity"] == "error")
            .count(),
        3
    );
    assert!(!sandbox.path("bad.fmag").exists());
}

#[test]
fn every_error_is_json_where_that_was_asked_for() {
    let sandbox = project();
    sandbox.write(
        "old.json",
        r#"{"functions": [{"name": "affine", "instructions": 0, "registers": 1}]}"#,
    );
    for (line, code, file) in [
        ("fmt absent.sl", 1, Some("absent.sl")),
        ("cost main.sl --baseline old.json", 1, Some("main.sl")),
        ("cost main.sl --baseline absent.json", 1, None),
        ("build main.sl -o absent/main.fmag", 1, None),
        ("build main.sl -o other.sl", 2, None),
        ("run main.sl 1", 1, None),
    ] {
        let outcome = sandbox.run(&format!("{line} --message-format json"));
        let error: serde_json::Value = serde_json::from_str(&outcome.stderr).expect(line);
        assert_eq!(
            (outcome.code, error["file"].as_str()),
            (Some(code), file),
            "{line}"
        );
    }
}

#[test]
fn every_code_is_explained() {
    let sandbox = Sandbox::with(&[]);
    let list = sandbox.run("explain").ok();
    assert_eq!(list.lines().count(), fmag_lang::Code::ALL.len());
    let (code, title) = list.lines().next().unwrap().split_once("  ").unwrap();
    assert!(
        sandbox
            .run(&format!("explain {}", code.to_lowercase()))
            .ok()
            .contains(title)
    );
    sandbox.run("explain E9999").fails(1, &["no code `E9999`"]);
}

#[test]
fn an_import_is_never_overwritten() {
    let sandbox = project();
    for flag in ["-o", "--depfile"] {
        let output = sandbox
            .command("build main.sl")
            .args([flag, "lib dir/shapes.sl"])
            .output();
        Outcome::from(output.unwrap()).fails(1, &["it is an input"]);
    }
    assert_eq!(sandbox.text("lib dir/shapes.sl"), SHAPES);
}

#[test]
#[cfg(unix)]
fn a_depfile_lets_make_follow_imports() {
    let sandbox = project();
    sandbox.run("build main.sl --depfile").ok();
    let rules = "main.fmag: main.sl lib\\ dir/shapes.sl\nlib\\ dir/shapes.sl:\n";
    assert_eq!(sandbox.text("main.fmag.d"), rules);
    if has_tool("make", &["--version"]) {
        sandbox.write("Makefile", "main.fmag:\n\tfalse\ninclude main.fmag.d\n");
        let is_stale = |change: &str| sandbox.shell(&format!("{change}; make -q")).code == Some(1);
        assert!(!is_stale("true"));
        assert!(is_stale("touch -t 209901010000 lib*/shapes.sl"));
        assert!(is_stale("rm lib*/shapes.sl"));
    }
}

#[test]
#[cfg(unix)]
fn a_depfile_refuses_a_path_that_make_or_ninja_would_misread() {
    for name in [
        "a;b", "a|b", "a=b", "a%b", "a*b", "a[1]", "a^b", "a\\#b", "~a", "a(b)", "a&",
    ] {
        let sandbox = Sandbox::with(&[(name, SHAPES)]);
        let outcome = sandbox.run(&format!("build {name} -o out --depfile"));
        outcome.fails(1, &["a depfile cannot name"]);
        assert_eq!(sandbox.names(), [name]);
    }
    let sandbox = Sandbox::with(&[("a#$:(1).sl", SHAPES)]);
    sandbox.run("build a#$:(1).sl -o out --depfile").ok();
    assert_eq!(sandbox.text("out.d"), "out: a\\#$$\\:(1).sl\n");
}

#[test]
fn fix_rewrites_what_is_certain_and_reports_the_rest() {
    let pasted = "float f(vec2 p) { float s; for (int i = 1; i <= 3; i++) s += atan(p.y, float(i / 2)); return s; }\n";
    let ours = "fn f(p: f32x2) -> f32 { var s = 0; for i in 1..4 { s += atan2(p.y, f32(trunc(i / 2))); } return s; }\n";
    let sandbox = Sandbox::with(&[
        ("a/good.sl", pasted),
        ("a/open.sl", "float g(float x) { return sinn(x); }"),
    ]);
    assert_eq!(sandbox.feed("fix -", pasted).ok(), ours);
    let listed = sandbox.run("fix --check a");
    assert_eq!(
        (listed.code, &listed.stdout[..]),
        (Some(1), &b"a/good.sl\na/open.sl\n"[..])
    );
    assert_eq!(sandbox.text("a/good.sl"), pasted);
    sandbox
        .run("fix a")
        .fails(1, &["open.sl", "did you mean `sin`"]);
    assert_eq!(sandbox.text("a/good.sl"), ours);
    assert_eq!(
        sandbox.text("a/open.sl"),
        "fn g(x: f32) -> f32 { return sinn(x); }"
    );
    sandbox.run("fix --check a").ok();
}
