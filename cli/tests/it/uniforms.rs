//! `--set`, defaults, named results and `bind`.

use expect_test::expect;
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// `(p * look.gain² + drift, age + step)`, where the first is `p` itself unless `look.on`.
const MOVE: &str = r#"
.def move, 5, 3
.param p, 2
.param drift, 2
.default 100, 200
.param age, 1, 0, 10
.default 5
.uniform look.gain, 1
.default 2
.doc "Squared."
.uniform look.on, 1
.default 1
.bool
.uniform step, 1, 0.5, 1
.result 2, next.p
.result 1
.setup 3
%r0 = fmag %r0, %r0, -0, 1
.code
%r0 = fmag %r0, %s0, %r2, %s1
%r1 = fmag %r1, %s0, %r3, %s1
%r2 = fmag %r4, 1, %s2, 1
"#;

#[test]
fn one_element_takes_settings_and_defaults() {
    Sandbox::with(&[("move.fasm", MOVE)]).check(
        &[
            "run move.fasm 1 2",
            "run move.fasm 1 2 10 20",
            "run move.fasm 1 2 10 20 3 --set look.gain=3 --set step=1 --engine simd",
            "run move.fasm 1 2 --set look.on=false",
            "run move.fasm 2 3 --set p.x=-1 --set drift=0 --set look=10,1",
            "run move.fasm 1 0 --set look.gain=1e30",
            "run move.fasm 1 0 --set look.gain=nan --deny-warnings",
            "run move.fasm 1 2 10",
            "run move.fasm 1 2 --set step=2",
            "run move.fasm 1 2 --set age=11",
            "run move.fasm --set p=1,2,3",
            "run move.fasm 1 2 --set gain=1",
        ],
        expect![[r#"
            $ fmagc run move.fasm 1 2
            104 208 5.5
            $ fmagc run move.fasm 1 2 10 20
            14 28 5.5
            $ fmagc run move.fasm 1 2 10 20 3 --set look.gain=3 --set step=1 --engine simd
            19 38 4
            $ fmagc run move.fasm 1 2 --set look.on=false
            1 2 5.5
            $ fmagc run move.fasm 2 3 --set p.x=-1 --set drift=0 --set look=10,1
            -100 200 3.5
            $ fmagc run move.fasm 1 0 --set look.gain=1e30
            3.4028235e38 200 5.5
            ! warning: the uniforms give 1 infinity, written as the largest finite number, from `look.gain` = 1e30
            $ fmagc run move.fasm 1 0 --set look.gain=nan --deny-warnings
            ! warning: the uniforms give 1 NaN, written as 0, from `look.gain` = NaN
            exit 1
            $ fmagc run move.fasm 1 2 10
            ! error: the program takes 5 inputs, but got 3; it needs `p.x`, `p.y`, `drift.x`, `drift.y`, `age`; there are defaults for `drift.x`, `drift.y`, `age`
            exit 1
            $ fmagc run move.fasm 1 2 --set step=2
            ! error: `step` is 2.0, outside its @range(0.5, 1.0)
            exit 1
            $ fmagc run move.fasm 1 2 --set age=11
            ! error: `age` is 11.0, outside its @range(0.0, 10.0)
            exit 1
            $ fmagc run move.fasm --set p=1,2,3
            ! error: `p` takes 2 numbers, but got 3
            exit 1
            $ fmagc run move.fasm 1 2 --set gain=1
            ! error: there is no parameter `gain` to set; the program has `look.gain`, `look.on`, `step`, `p`, `drift`, `age`
            exit 1
        "#]],
    );
}

#[test]
fn an_input_with_a_default_needs_no_column() {
    let sandbox = Sandbox::with(&[("move.fasm", MOVE)]);
    let run =
        |table: &str, flags: &str| sandbox.feed(&format!("run move.fasm --input - {flags}"), table);
    for (table, expected) in [
        ("1,2\n", "104,208,5.5\n"),
        ("1,2,10,20\n", "14,28,5.5\n"),
        ("1 2 10 20 3\n", "14,28,3.5\n"),
        ("P_Y;p.x\r\n2;1\r\n", "104,208,5.5\n"),
        ("age,p.x,p.y\n3,1,2\n", "104,208,3.5\n"),
        ("# p.y p.x drift.y\n2 1 20\n", "104,28,5.5\n"),
        ("p.x and p.y by age\n\np.x,p.y\n1,2\n", "104,208,5.5\n"),
        ("# p.x p.y move with age\np.x,p.y\n1,2\n", "104,208,5.5\n"),
        ("age,p.x,p.y\n", ""),
    ] {
        assert_eq!(run(table, "").ok(), expected, "{table:?}");
    }
    assert_eq!(run("2,3\n", "--set p.x=1 --set drift=0").ok(), "4,8,3.5\n");
    assert_eq!(
        run(
            "p.x,p.y,age,step\n1,2,3,0\n",
            "--set age=0 --set step=1 --set drift=0"
        )
        .ok(),
        "4,8,1\n"
    );
    assert_eq!(
        run("1,2\n", "--header").ok(),
        "next.p.x,next.p.y,result1\n104,208,5.5\n"
    );
    run("1,2,10\n", "").fails(1, &["has 3 columns", "defaults for `drift.x`"]);
    run("1,2\n1,2,10,20\n", "").fails(1, &["row 2", "has 4 columns"]);
    run("p.x,age\n1,2\n", "").fails(1, &["no column named `p.y`"]);
    run("p.x,p.y,age\n1,2,\n", "").fails(1, &["the cell for `age` is empty"]);
    run("p.x,p.y,age\n1,2,11\n", "").fails(1, &["row 2, column 3", "outside"]);
    run("p.x,p.y,Step\n1,2,1\n", "--deny-warnings").fails(1, &["`step` is a uniform"]);
    run("p.x,p.y,aeg\n1,2,1\n", "--deny-warnings").fails(1, &["`age`", "nothing reads `aeg`"]);
    run("1,2\n", "--header -o out.npy").fails(2, &["`--header`"]);

    let ring = "fn main(r: f32, lit: bool, @uniform R: f32 = 2) -> f32 { return lit ? R - r : 0; }";
    sandbox.write("ring.sl", ring);
    let ring = |table| sandbox.feed("run ring.sl --input - --deny-warnings", table);
    assert_eq!(ring("r,lit\n0.5,True\n1,FALSE\n").ok(), "1.5\n0\n");
    ring("R,lit\n1,1\n").fails(1, &["`R` is a uniform, but its column is read"]);

    sandbox.write("pair.fasm", ".def pair, 2, 2");
    sandbox
        .feed("run pair.fasm --input - -o in.npy", "1,2\n")
        .ok();
    assert_eq!(
        sandbox.run("run move.fasm --input in.npy").ok(),
        "104,208,5.5\n"
    );
}

#[test]
fn each_program_of_a_table_has_its_own_defaults() {
    let other = MOVE
        .replace("100, 200", "0, 0")
        .replace("look.gain", "gain");
    let sandbox = Sandbox::with(&[("a.fasm", MOVE), ("b.fasm", &other)]);
    for table in ["0,1,2\n1,1,2\n", "p.y,p.x,program\n2,1,0\n2,1,1\n"] {
        let outcome = sandbox.feed("run a.fasm b.fasm --input - --set gain=3", table);
        assert_eq!(outcome.ok(), "104,208,5.5\n9,18,5.5\n");
    }
}

#[test]
fn bind_writes_version_1() {
    let sandbox = Sandbox::with(&[("move.fasm", MOVE)]);
    sandbox
        .run("bind move.fasm -o a.fmag --set look.gain=3")
        .ok();
    assert_eq!(sandbox.read("a.fmag")[4], 1);
    assert_eq!(sandbox.run("run a.fmag 1 2 10 20 3").ok(), "19 38 3.5\n");
    sandbox
        .run("bind move.fasm -o b.fmag --set p.x=1 --set drift=10,20")
        .ok();
    assert_eq!(
        sandbox.feed("run b.fmag --input -", "age,p.y\n3,2\n").ok(),
        "14,28,3.5\n"
    );
    sandbox.run("bind move.fasm -o b.fmag --set age=3").ok();
    assert_eq!(sandbox.run("run b.fmag 1 2 10 20").ok(), "14 28 3.5\n");
    sandbox
        .run("bind move.fasm -o c.fmag --set step=0")
        .fails(1, &["outside"]);
    sandbox
        .run("bind move.fasm -o c.fmag --set p=inf")
        .fails(1, &["finite"]);
    assert_eq!(sandbox.names(), ["a.fmag", "b.fmag", "move.fasm"]);
}

#[test]
fn inspect_lists_the_uniforms() {
    let sandbox = Sandbox::with(&[("move.fasm", MOVE)]);
    let found: Value = serde_json::from_str(&sandbox.run("inspect move.fasm --json").ok()).unwrap();
    assert_eq!(
        found["uniforms"],
        json!([
            { "name": "look.gain", "width": 1, "range": null, "default": [2.0], "bool": false, "doc": "Squared." },
            { "name": "look.on", "width": 1, "range": null, "default": [1.0], "bool": true, "doc": "" },
            { "name": "step", "width": 1, "range": [0.5, 1.0], "default": null, "bool": false, "doc": "" },
        ])
    );
    assert_eq!(found["parameters"][1]["default"], json!([100.0, 200.0]));
    assert_eq!(found["result_names"], json!(["next.p", null]));
    assert_eq!(
        [
            &found["inputs"],
            &found["instructions"],
            &found["setup_instructions"]
        ],
        [5, 3, 1]
    );
    let text = sandbox.run("inspect move.fasm").ok();
    assert!(text.contains(
        "drift: f32x2 = (100, 200), @range(0, 10) age: f32 = 5) -> (next.p: f32x2, f32)"
    ));
    assert!(text.contains("uniform:      look.gain: f32 = 2  // Squared.\n"));
    assert!(text.contains("uniform:      look.on: bool = true\n"));
}

const FALL: &str = "
struct Forces {
    gravity: f32x2 = f32x2(0, -8),
    /// The speed lost, in halvings a second.
    @range(0, 10) drag: f32 = 2,
}

fn main(
    v: f32x2,
    weight: f32 = 1,
    @uniform forces: Forces,
    @uniform @range(0.5, 2) dt: f32,
    @uniform pushes: [f32; 2],
    @uniform frozen: bool,
) -> (next: f32x2) {
    let push = f32x2(pushes[0], pushes[1]);
    return frozen ? v : v * exp2(-forces.drag * dt) + forces.gravity * dt * weight + push;
}
";

#[test]
fn source_takes_its_uniforms_through_every_form() {
    let sandbox = Sandbox::with(&[("fall.sl", FALL)]);
    sandbox.run("build fall.sl").ok();
    sandbox.run("disasm fall.fmag -o fall.fasm").ok();
    sandbox.run("asm fall.fasm -o again.fmag").ok();
    assert_eq!(sandbox.read("fall.fmag")[4], 2);
    assert_eq!(sandbox.read("fall.fmag"), sandbox.read("again.fmag"));

    // `dt` starts at 0.5, so the speed is halved and gravity takes 4 of it.
    let settings = "--set dt=1 --set forces.gravity.x=2 --set pushes[1]=100";
    for file in [
        "fall.sl",
        "fall.sl -O0",
        "fall.sl --fast-math",
        "fall.fmag",
        "fall.fasm",
    ] {
        let run = |more: &str| {
            sandbox
                .run(format!("run {file} 16 32 {more}").trim_end())
                .ok()
        };
        assert_eq!(run(""), "8 12\n", "{file}");
        assert_eq!(run(&format!("3 {settings}")), "10 84\n", "{file}");
        assert_eq!(run("--set frozen=true --engine simd"), "16 32\n", "{file}");
    }
    sandbox
        .run(&format!("bind fall.sl -o fixed.fmag {settings}"))
        .ok();
    assert_eq!(sandbox.read("fixed.fmag")[4], 1);
    assert_eq!(sandbox.run("run fixed.fmag 16 32 3").ok(), "10 84\n");
    sandbox
        .run("run fall.sl 0 0 --set forces.drag=11")
        .fails(1, &["`forces.drag` is 11"]);

    let found: Value = serde_json::from_str(&sandbox.run("inspect fall.fmag --json").ok()).unwrap();
    let names = found["uniforms"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| &it["name"]);
    let expected = [
        "forces.gravity",
        "forces.drag",
        "dt",
        "pushes[0]",
        "pushes[1]",
        "frozen",
    ];
    assert!(names.eq(expected.iter()));
    assert_eq!(
        found["uniforms"][1]["doc"],
        "The speed lost, in halvings a second."
    );
    assert_eq!(found["inputs"], 3);
    assert!(found["setup_instructions"].as_u64().unwrap() > 10);
}

#[test]
fn a_setup_that_is_not_finite_names_only_its_causes() {
    let source = "fn main(x: f32, @uniform gain: f32 = 2, @uniform size: f32x2 = f32x2(1), @uniform on: bool = true)
        -> f32 { return x * (gain * log(size.x) + (on ? 3 : log(size.y))); }";
    let sandbox = Sandbox::with(&[("a.sl", source)]);
    for (settings, causes) in [
        ("--set size=0,0", ", from `size.x` = 0.0\n"),
        ("--set size=1,0 --set on=false", ", from `size.y` = 0.0\n"),
        (
            "--set size=1e9,1 --set gain=1e38",
            ", from `gain` = 1e38, `size.x` = 1000000000.0\n",
        ),
    ] {
        let warning = sandbox.run(&format!("run a.sl 1 {settings}")).stderr;
        assert!(warning.ends_with(causes), "{warning}");
    }
}
