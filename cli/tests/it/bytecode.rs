//! The commands that need no compiler.

use expect_test::expect;

use crate::SCALE;
use crate::sandbox::Sandbox;

fn sandbox() -> Sandbox {
    Sandbox::with(&[("scale.fasm", SCALE)])
}

#[test]
fn assembly_makes_the_round_trip() {
    let sandbox = sandbox();
    sandbox.run("-a scale.fasm").ok();
    let bytes = sandbox.read("scale.fmag");
    assert_eq!(sandbox.run("-d scale.fmag").ok(), SCALE);
    assert_eq!(sandbox.feed("asm -", SCALE).bytes(), bytes);
    assert_eq!(sandbox.feed("disasm -", &bytes).ok(), SCALE);
}

#[test]
fn a_foreign_comment_does_not_make_assembly_source() {
    for comment in ["// c", "# c", "/* c\n*/", "// c\n\n// d"] {
        let outcome = sandbox().feed("asm -", format!("{comment}\n{SCALE}"));
        outcome.fails(1, &["E0401", "<stdin>:1:1"]);
    }
    let source = "// c\n/* ; */ fn main() -> f32 { return 1; }";
    assert_eq!(sandbox().feed("run -", source).ok(), "1\n");
}

#[test]
fn one_element_runs() {
    sandbox().check(
        &[
            "run scale.fasm 0.5 0.25 3",
            "-r scale.fasm 1 1 -.1",
            "run scale.fasm 1 0 -1e-30 --engine simd",
            "run scale.fasm 1 0 -inf",
            "run scale.fasm -- 1 0 -2",
            "run scale.fasm 0.5 0.25 -3 --trace",
            "run scale.fasm 1 1",
            "run scale.fasm 1 1.5 1",
            "run scale.fasm nan 1 1",
            "run scale.fasm 1 1 1e39",
            "run scale.fasm 1 1 −1",
            "run scale.fasm 1,1,1",
        ],
        expect![[r#"
            $ fmagc run scale.fasm 0.5 0.25 3
            1.5 1.25
            $ fmagc -r scale.fasm 1 1 -.1
            -0.1 2
            $ fmagc run scale.fasm 1 0 -1e-30 --engine simd
            -1e-30 1
            $ fmagc run scale.fasm 1 0 -inf
            -inf 1
            $ fmagc run scale.fasm -- 1 0 -2
            -2 1
            $ fmagc run scale.fasm 0.5 0.25 -3 --trace
            -1.5 1.25
            !    0  %r0 = fmag %r0, %r2, -0.0, 1.0               ; 0.5 * -3 + -0 = -1.5
            !    1  %r1 = fmag %r1, 1.0, 1.0, 1.0                ; 0.25 * 1 + 1 = 1.25
            $ fmagc run scale.fasm 1 1
            ! error: the program takes 3 inputs, but got 2; it needs `uv.x`, `uv.y`, `gain`
            exit 1
            $ fmagc run scale.fasm 1 1.5 1
            ! error: `uv.y` is 1.5, outside its @range(0.0, 1.0)
            exit 1
            $ fmagc run scale.fasm nan 1 1
            ! error: `uv.x` is NaN, outside its @range(0.0, 1.0)
            exit 1
            $ fmagc run scale.fasm 1 1 1e39
            ! error: `1e39` is too large for an f32
            exit 2
            $ fmagc run scale.fasm 1 1 −1
            ! error: `−1` is not a number, because of its Unicode minus sign (U+2212)
            exit 2
            $ fmagc run scale.fasm 1,1,1
            ! error: `1,1,1` is not a number; put spaces between the inputs, and write a decimal point
            exit 2
        "#]],
    );
}

#[test]
fn programs_are_inspected() {
    sandbox().check(
        &["-i scale.fasm", "inspect scale.fasm --json"],
        expect![[r#"
            $ fmagc -i scale.fasm
            name:         scale
            inputs:       3
            outputs:      2
            registers:    3
            instructions: 2
            depth:        1
            signature:    (@range(0, 1) uv: f32x2, gain: f32) -> (f32, f32)
            interpreter:  8 registers, measured at 1.0x the time of the smallest
            latency:      4 cycles (estimate)
            occupancy:    64 of 64 warps (estimate)
            $ fmagc inspect scale.fasm --json
            {
              "name": "scale",
              "inputs": 3,
              "outputs": 2,
              "registers": 3,
              "instructions": 2,
              "depth": 1,
              "parameters": [
                {
                  "name": "uv",
                  "width": 2,
                  "range": [
                    0.0,
                    1.0
                  ]
                },
                {
                  "name": "gain",
                  "width": 1,
                  "range": null
                }
              ],
              "results": [
                1,
                1
              ],
              "result_names": [
                null,
                null
              ],
              "uniforms": [],
              "setup_instructions": 0,
              "estimates": {
                "latency_cycles": 4,
                "occupancy_warps": 64,
                "interpreter_registers": 8,
                "measured_slowdown": 1.0
              }
            }
        "#]],
    );
}

#[test]
fn damaged_files_are_refused() {
    let sandbox = sandbox();
    let bytes = sandbox.run("asm scale.fasm -o -").bytes();
    for at in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[at] ^= 0x10;
        for damaged in [&bytes[..at], &flipped] {
            sandbox.write("bad.fmag", damaged);
            sandbox
                .run("run bad.fmag 0 0 0")
                .fails(1, &["error: bad.fmag: "]);
        }
    }
    for (word, value, message) in [
        (1, 3, "version 3, which is newer"),
        (
            5,
            1 << 28,
            "claims 268435456 instructions, more than the limit",
        ),
        (6, u32::MAX, "more than the limit"),
    ] {
        let mut changed = bytes.clone();
        changed[4 * word..][..4].copy_from_slice(&u32::to_le_bytes(value));
        sandbox.feed("inspect -", changed).fails(1, &[message]);
    }
}

#[test]
fn bad_usage_is_told_from_bad_input() {
    let sandbox = sandbox();
    for line in [
        "",
        "frobnicate",
        "run",
        "run scale.fasm --engine abacus",
        "run scale.fasm --output out.csv",
        "run scale.fasm --input in.csv --threads 0",
        "run scale.fasm 1 2 3 --input in.csv",
        "run scale.fasm --input in.csv --output out.xlsx",
        "run - --input -",
        "render scale.fasm",
        "render scale.fasm -o out.png --size 0x4",
        "render scale.fasm -o out.png --set gain",
        "render scale.fasm -o out.jpg",
    ] {
        sandbox.run(line).fails(2, &[]);
    }
    sandbox
        .run("inspect absent.fmag")
        .fails(1, &["cannot read absent.fmag"]);
    sandbox
        .run("inspect .")
        .fails(1, &["cannot read .", "directory"]);
    sandbox
        .run("asm scale.fasm -o absent/out.fmag")
        .fails(1, &["cannot write absent/out.fmag"]);
    assert_eq!(sandbox.names(), ["scale.fasm"]);
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = sandbox().run(&format!("completions {shell}")).ok();
        assert!(script.contains("input-format"), "{shell}");
    }
}
