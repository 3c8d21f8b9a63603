use expect_test::expect;
use serde_json::Value;

use crate::SCALE;
use crate::sandbox::Sandbox;

const OLD: &str = "\
fn twice(x: f32) -> f32 { return x * 2; }
fn twice(v: f32x2) -> f32x2 { return v * 2; }
fn cube(x: f32) -> f32 { return x * x * x; }
fn gone(x: f32) -> f32 { return -x; }
";

const NEW: &str = "\
fn fresh(x: f32) -> f32 { return x + 1; }
fn twice(v: f32x2) -> f32x2 { return v * 2; }
fn twice(x: f32) -> f32 { return x * x * x * 2; }
fn cube(x: f32) -> f32 { return x * x; }
";

/// What the first release printed for [`OLD`]. Never bless this file: every release must read it.
const VERSION_1: &str = include_str!("../fixtures/v1/cost.json");

fn sandbox() -> Sandbox {
    Sandbox::with(&[
        ("old.sl", OLD),
        ("new.sl", NEW),
        ("v1.json", VERSION_1),
        ("a.fasm", SCALE),
    ])
}

#[test]
fn a_baseline_shows_changes_and_fails_on_growth() {
    sandbox().check(
        &[
            "cost old.sl --baseline v1.json",
            "cost new.sl --baseline v1.json",
            "cost new.sl --baseline v1.json --entry cube --json",
            "cost a.fasm",
            "cost new.sl --baseline a.fasm",
        ],
        expect![[r#"
            $ fmagc cost old.sl --baseline v1.json
            function      instructions  registers  depth  interpreter  latency  occupancy
            twice(f32)               1          1      1     8 (1.0x)        4         64
            twice(f32x2)             2          2      1     8 (1.0x)        4         64
            cube(f32)                2          2      2     8 (1.0x)        8         64
            gone(f32)                1          1      1     8 (1.0x)        4         64

            interpreter: the size that fits, and its measured slow-down
            latency, occupancy: estimates, in cycles and in warps of 64
            $ fmagc cost new.sl --baseline v1.json
            function          instructions  registers   depth  interpreter  latency  occupancy
            fresh(f32) (new)             1          1       1     8 (1.0x)        4         64
            twice(f32x2)                 2          2       1     8 (1.0x)        4         64
            twice(f32)              3 (+2)     2 (+1)  3 (+2)     8 (1.0x)       12         64
            cube(f32)               1 (-1)     1 (-1)  1 (-1)     8 (1.0x)        4         64
            gone(f32) (removed)

            interpreter: the size that fits, and its measured slow-down
            latency, occupancy: estimates, in cycles and in warps of 64
            ! error: `twice(f32)` grew from 1 to 3 instructions
            ! error: `twice(f32)` grew from 1 to 2 registers
            exit 1
            $ fmagc cost new.sl --baseline v1.json --entry cube --json
            {
              "functions": [
                {
                  "name": "cube",
                  "signature": "cube(f32)",
                  "instructions": 1,
                  "registers": 1,
                  "depth": 1,
                  "estimates": {
                    "latency_cycles": 4,
                    "occupancy_warps": 64,
                    "interpreter_registers": 8,
                    "measured_slowdown": 1.0
                  },
                  "baseline": {
                    "name": "cube",
                    "signature": "cube(f32)",
                    "instructions": 2,
                    "registers": 2,
                    "depth": 2
                  }
                }
              ]
            }
            $ fmagc cost a.fasm
            function           instructions  registers  depth  interpreter  latency  occupancy
            scale(f32x2, f32)             2          3      1     8 (1.0x)        4         64

            interpreter: the size that fits, and its measured slow-down
            latency, occupancy: estimates, in cycles and in warps of 64
            $ fmagc cost new.sl --baseline a.fasm
            ! error: a.fasm is not the output of `fmagc cost --json`: expected value at line 1 column 1
            exit 1
        "#]],
    );
}

#[test]
fn every_key_of_version_1_is_still_printed() {
    let parse = |json: &str| serde_json::from_str::<Value>(json).unwrap()["functions"][0].clone();
    let today = parse(&sandbox().run("cost old.sl --json").ok());
    for (key, value) in parse(VERSION_1).as_object().unwrap() {
        assert_eq!(&today[key], value, "{key}");
    }
}

#[test]
fn a_baseline_may_be_short_or_saved_by_powershell() {
    let json =
        "\u{FEFF}{\"functions\": [{\"name\": \"cube\", \"instructions\": 2, \"registers\": 1}]}";
    let bytes: Vec<_> = json.encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox()
        .feed("cost old.sl --baseline -", bytes)
        .fails(1, &["grew from 1 to 2 registers"]);
}

#[test]
fn cost_agrees_with_the_built_program() {
    let sandbox = sandbox();
    sandbox.write(
        "a.sl",
        "fn main(p: f32x2) -> f32 { return sin(p.x) / length(p); }",
    );
    for flags in ["", "--fast-math", "-O0"] {
        let json = |line: String| serde_json::from_str::<Value>(&sandbox.run(&line).ok()).unwrap();
        sandbox.run(&format!("build a.sl {flags}")).ok();
        let built = json("inspect a.fmag --json".into());
        let cost = json(format!("cost a.sl --json {flags}"));
        for key in ["name", "instructions", "registers", "depth", "estimates"] {
            assert_eq!(cost["functions"][0][key], built[key]);
        }
        let annotated = sandbox.run(&format!("disasm a.sl --annotate {flags}")).ok();
        assert!(annotated.contains("sin(p.x) / length(p)"));
        assert_eq!(
            sandbox.feed("asm -", annotated).bytes(),
            sandbox.read("a.fmag")
        );
    }
}

#[test]
fn a_function_over_its_budget_still_gets_its_row() {
    let source = "@budget(instructions = 1) fn cube(x: f32) -> f32 { return x * x * x; }";
    let outcome = sandbox().feed("cost -", source);
    assert!(String::from_utf8_lossy(&outcome.stdout).contains("cube(f32)"));
    outcome.fails(1, &["budget"]);
}

#[test]
fn an_overload_is_not_held_to_the_cost_of_another() {
    let sandbox = sandbox();
    let wide = "fn twice(v: f32x3) -> f32x3 { return v * 2; }";
    sandbox.write("more.sl", format!("{OLD}{wide}"));
    sandbox.run("build more.sl --entry twice(f32x3)").ok();
    for file in ["more.sl --entry twice(f32x3)", "more.fmag"] {
        let table = sandbox.run(&format!("cost {file} --baseline v1.json")).ok();
        assert!(table.contains("twice(f32x3) (new)"), "{table}");
    }
    let changed = "fn cube(x: f32, k: f32) -> f32 { return x * x * x * k; }";
    sandbox
        .feed("cost - --baseline v1.json --entry cube", changed)
        .fails(1, &["`cube(f32, f32)` grew"]);
}

#[test]
fn check_and_cost_hold_a_library_to_the_same_registers() {
    for command in ["check", "cost"] {
        sandbox()
            .run(&format!("{command} old.sl --max-registers 1"))
            .fails(1, &["E0302", "`twice`", "`cube`"]);
    }
    sandbox().run("check old.sl --max-registers 2").ok();
}

#[test]
fn a_long_signature_leaves_the_figures_in_line() {
    let parameters = Vec::from_iter((0..12).map(|it| format!("_p{it}: f32x3"))).join(", ");
    let text = format!(
        "fn long({parameters}) -> f32 {{ return _p0.x + _p11.z; }} fn f(x: f32) -> f32 {{ return -x; }}"
    );
    let table = Sandbox::with(&[("a.sl", &text)]).run("cost a.sl").ok();
    let lines = Vec::from_iter(table.lines());
    assert!(lines[1].starts_with("long(") && lines[1].ends_with(')'));
    assert!(lines[2].starts_with(' ') && lines[3].starts_with("f(f32)"));
    assert_eq!([lines[2].len(), lines[3].len()], [lines[0].len(); 2]);
}

#[test]
fn setup_work_has_a_column_of_its_own() {
    let text = "fn twice(x: f32) -> f32 { return x * 2; }\n\
                fn main(x: f32, @uniform k: f32) -> f32 { return x * (k * k + 1); }";
    let sandbox = Sandbox::with(&[("a.sl", text)]);
    let table = sandbox.run("cost a.sl").ok();
    let ends = table
        .lines()
        .take(3)
        .map(|it| it.rsplit(' ').next().unwrap());
    assert_eq!(Vec::from_iter(ends), ["setup", "0", "2"]);
    let json = sandbox.run("cost a.sl --json").ok();
    sandbox.write("old.json", &json);
    let main = &serde_json::from_str::<serde_json::Value>(&json).unwrap()["functions"][1];
    assert_eq!([&main["instructions"], &main["setup_instructions"]], [1, 2]);
    assert_eq!(sandbox.run("cost a.sl --baseline old.json").ok(), table);
}
