//! `run --input`. The many forms of a text table are tested in `fmag-table`.

use expect_test::expect;

use crate::SCALE;
use crate::sandbox::{Outcome, Sandbox, has_tool};

const SWAP: &str = ".def swap, 3, 2\n%r0 = fmag %r2, 1, 0, 1\n";

#[test]
fn each_row_is_an_element() {
    let sandbox = Sandbox::with(&[
        ("scale.fasm", SCALE),
        ("in.csv", "Gain;uv.y;uv.x\r\n3;0,25;0,5\r\n\r\n-2;1;1\r\n"),
        ("broken.csv", "gain,uv.y,uv.x\n3,0,0\n\n3,2,0\n"),
        ("empty.csv", "gain,uv.y,uv.x\n"),
    ]);
    sandbox.check(
        &[
            "run scale.fasm --input in.csv",
            "run scale.fasm --input in.csv --engine reference --output-format tsv",
            "run scale.fasm --input empty.csv",
            "run scale.fasm --input broken.csv",
            "run scale.fasm in.csv",
        ],
        expect![[r#"
            $ fmagc run scale.fasm --input in.csv
            1.5,1.25
            -2,2
            $ fmagc run scale.fasm --input in.csv --engine reference --output-format tsv
            1.5	1.25
            -2	2
            $ fmagc run scale.fasm --input empty.csv
            $ fmagc run scale.fasm --input broken.csv
            ! error: broken.csv: row 4, column 2: `uv.y` is 2.0, outside its @range(0.0, 1.0)
            exit 1
            $ fmagc run scale.fasm in.csv
            ! error: `in.csv` is not a number; a table goes after `--input`, and several programs need one
            exit 2
        "#]],
    );
}

#[test]
fn long_tables_pass_through_every_format() {
    let sandbox = Sandbox::with(&[("scale.fasm", SCALE), ("same.fasm", ".def same, 2, 2")]);
    let rows = 0..30_000_u32;
    sandbox.write(
        "in.csv",
        rows.clone()
            .map(|row| format!("0.5,0,{}\n", 2 * row))
            .collect::<String>(),
    );
    sandbox
        .run("run scale.fasm --input in.csv --output a.npy --threads 2")
        .ok();
    sandbox
        .run("run same.fasm --input a.npy --output b.F32 --engine reference")
        .ok();
    let array = sandbox
        .run("run same.fasm --input b.F32 --output-format npy")
        .bytes();
    assert_eq!(array, sandbox.read("a.npy"));
    let expected: String = rows.map(|row| format!("{row},1\n")).collect();
    assert!(sandbox.feed("run same.fasm --input -", array).ok() == expected);
}

#[test]
fn each_row_picks_its_program() {
    let sandbox = Sandbox::with(&[
        ("scale.fasm", SCALE),
        ("swap.fasm", SWAP),
        ("other.fasm", ".def other, 1, 1"),
        ("plain.csv", "0,0.5,0,4\n1,7,8,9\n0,1,1,1\n"),
        ("named.csv", "uv.x,uv.y,gain,Program\n7,8,9,1\n7,0,9,0\n"),
        ("third.csv", "1,0,0,0\n2,0,0,0\n"),
        ("half.csv", "0.5,0,0,0\n"),
    ]);
    sandbox.check(
        &[
            "run scale.fasm swap.fasm --input plain.csv",
            "run scale.fasm swap.fasm --input plain.csv --engine reference",
            "run scale.fasm swap.fasm --input named.csv",
            "run scale.fasm swap.fasm --input third.csv",
            "run scale.fasm swap.fasm --input half.csv",
            "run scale.fasm other.fasm --input plain.csv",
        ],
        expect![[r#"
            $ fmagc run scale.fasm swap.fasm --input plain.csv
            2,1
            9,8
            1,2
            $ fmagc run scale.fasm swap.fasm --input plain.csv --engine reference
            2,1
            9,8
            1,2
            $ fmagc run scale.fasm swap.fasm --input named.csv
            ! error: named.csv: row 3, column 1: `uv.x` is 7.0, outside its @range(0.0, 1.0)
            exit 1
            $ fmagc run scale.fasm swap.fasm --input third.csv
            ! error: third.csv: row 2, column 1: there is no program 2; the 2 programs are numbered 0 to 1
            exit 1
            $ fmagc run scale.fasm swap.fasm --input half.csv
            ! error: half.csv: row 1, column 1: there is no program 0.5; the 2 programs are numbered 0 to 1
            exit 1
            $ fmagc run scale.fasm other.fasm --input plain.csv
            ! error: program 1 (`other`) has 1 inputs and 1 outputs, but program 0 has 3 and 2; programs that share a batch must agree
            exit 1
        "#]],
    );
}

#[test]
fn under_a_header_each_program_takes_its_inputs_by_name() {
    let program =
        |first, second| format!(".def f, 2, 2\n.param {first}, 1, 0, 5\n.param {second}, 1\n");
    let sandbox = Sandbox::with(&[
        ("xy.fasm", &program("x", "y")),
        ("yx.fasm", &program("y", "_x")),
        ("xz.fasm", &program("x", "z")),
        ("px.fasm", &program("program", "x")),
        ("bare.fasm", ".def f, 2, 2"),
        ("named.csv", "program,x,y\n0,1,2\n1,1,2\n"),
        ("plain.csv", "0,1,2\n1,1,2\n"),
        ("far.csv", "program,x,y\n1,1,9\n"),
        ("index.csv", "program,x,program_index\n4,5,1\n"),
    ]);
    sandbox.check(
        &[
            "run xy.fasm yx.fasm --input named.csv",
            "run xy.fasm yx.fasm --input plain.csv",
            "run xy.fasm yx.fasm --input far.csv",
            "run bare.fasm yx.fasm --input named.csv",
            "run xy.fasm xz.fasm --input named.csv",
            "run px.fasm px.fasm --input named.csv",
            "run px.fasm px.fasm --input index.csv",
        ],
        expect![[r#"
            $ fmagc run xy.fasm yx.fasm --input named.csv
            1,2
            2,1
            $ fmagc run xy.fasm yx.fasm --input plain.csv
            1,2
            1,2
            $ fmagc run xy.fasm yx.fasm --input far.csv
            ! error: far.csv: row 2, column 3: `y` is 9.0, outside its @range(0.0, 5.0)
            exit 1
            $ fmagc run bare.fasm yx.fasm --input named.csv
            2,1
            2,1
            $ fmagc run xy.fasm xz.fasm --input named.csv
            ! error: named.csv: program 1 takes `x`, `z`, but the columns are `x`, `y`; give the programs the same names, or remove the header to pass the inputs by position
            exit 1
            $ fmagc run px.fasm px.fasm --input named.csv
            ! error: named.csv: row 1: the header has no column named `program_index`; it has `program`, `x`, `y`, and the program needs 3 (`program_index`, `program`, `x`)
            exit 1
            $ fmagc run px.fasm px.fasm --input index.csv
            4,5
        "#]],
    );
}

#[test]
fn numpy_and_fmagc_read_one_another() {
    const SCRIPT: &str = r#"
import itertools, subprocess, sys
import numpy as np

table = np.random.default_rng(1).random((5000, 3))
single = table.astype(np.float32)
expected = np.stack([single[:, 0] * single[:, 2], single[:, 1] + np.float32(1)], axis=1)

def run(source, target):
    subprocess.run([sys.argv[1], "run", "scale.fasm", "--input", source, "-o", target], check=True)

for kind, order, version in itertools.product(["<f4", ">f4", "<f8", ">f8"], "CF", [1, 2, 3]):
    with open("in.npy", "wb") as file:
        np.lib.format.write_array(file, table.astype(kind, order=order), version=(version, 0))
    run("in.npy", "out.npy")
    found = np.load("out.npy")
    assert found.dtype == np.float32 and np.array_equal(found, expected), (kind, order, version)

np.save("theirs.npy", expected)
assert open("theirs.npy", "rb").read() == open("out.npy", "rb").read()
np.savetxt("in.txt", single[:, ::-1], header="gain uv.y uv.x")
run("in.txt", "out.csv")
assert np.array_equal(np.loadtxt("out.csv", delimiter=",", dtype=np.float32), expected)
single.tofile("in.f32")
run("in.f32", "out.f32")
assert np.array_equal(np.fromfile("out.f32", np.float32), expected.ravel())
"#;
    if has_tool("python3", &["-c", "import numpy"]) {
        let sandbox = Sandbox::with(&[("scale.fasm", SCALE)]);
        let mut python = sandbox.program("python3");
        Outcome::from(
            python
                .args(["-c", SCRIPT, crate::sandbox::FMAGC])
                .output()
                .unwrap(),
        )
        .ok();
    }
}
