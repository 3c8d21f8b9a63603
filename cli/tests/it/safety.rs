//! Nothing is lost: not to a failure, a signal, a full disk or a slip on the command line.

use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Stdio;

use crate::SCALE;
use crate::sandbox::{Outcome, Sandbox};

const NAMES: [&str; 3] = ["in.csv", "out.csv", "scale.fasm"];

fn rows() -> String {
    "0.5,0.125,3\n".repeat(40_000)
}

fn sandbox() -> Sandbox {
    Sandbox::with(&[
        ("scale.fasm", SCALE),
        ("in.csv", &rows()),
        ("out.csv", "old"),
    ])
}

#[test]
fn a_late_fault_leaves_the_old_file() {
    let sandbox = sandbox();
    sandbox.write("in.csv", rows() + "0,0,oops\n");
    sandbox
        .run("run scale.fasm --input in.csv -o out.csv")
        .fails(1, &["row 40001, column 3"]);
    assert_eq!(
        (sandbox.text("out.csv"), sandbox.names()),
        ("old".into(), NAMES.map(String::from).into())
    );
}

#[test]
fn a_full_disk_leaves_the_old_file() {
    let sandbox = sandbox();
    // A limit on the size of files makes writes fail part of the way, as a full disk does.
    let script = "trap '' XFSZ; ulimit -f 8; $0 run scale.fasm --input in.csv -o out.csv";
    sandbox.shell(script).fails(1, &["cannot write out.csv"]);
    assert_eq!(sandbox.text("out.csv"), "old");
    assert_eq!(sandbox.names(), NAMES);
    if cfg!(target_os = "linux") {
        sandbox
            .shell("$0 inspect scale.fasm >/dev/full")
            .fails(1, &["No space left"]);
        sandbox
            .run("asm scale.fasm -o /dev/full")
            .fails(1, &["No space left"]);
    }
}

#[test]
fn a_killed_run_leaves_the_old_file() {
    let sandbox = sandbox();
    let mut command = sandbox.command("run scale.fasm --input - -o out.csv");
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    // This is far more than a pipe holds, so results have been written by the time it returns.
    child
        .stdin
        .as_mut()
        .unwrap()
        .write_all(rows().as_bytes())
        .unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(sandbox.text("out.csv"), "old");
}

#[test]
fn no_command_overwrites_its_input() {
    let sandbox = sandbox();
    sandbox.run("asm scale.fasm").ok();
    symlink("in.csv", sandbox.path("link.csv")).unwrap();
    let contents = || {
        sandbox
            .names()
            .iter()
            .map(|name| sandbox.read(name))
            .collect::<Vec<_>>()
    };
    let before = contents();
    for script in [
        "$0 asm scale.fmag",
        "$0 asm scale.fasm -o ./scale.fasm",
        "$0 asm - -o scale.fasm <scale.fasm",
        "$0 disasm scale.fmag -o scale.fmag",
        "$0 run scale.fasm --input in.csv -o link.csv",
        "$0 run scale.fasm --input in.csv -o scale.fasm --output-format csv",
        "$0 run scale.fasm --input in.csv >>in.csv",
    ] {
        sandbox
            .shell(script)
            .fails(1, &["it is an input of this command"]);
    }
    assert!(contents() == before);
}

#[test]
fn links_and_permissions_survive() {
    let sandbox = sandbox();
    let set_mode =
        |mode| fs::set_permissions(sandbox.path("out.csv"), Permissions::from_mode(mode));
    symlink("out.csv", sandbox.path("link")).unwrap();
    set_mode(0o640).unwrap();
    sandbox.run("disasm scale.fasm -o link").ok();
    assert!(sandbox.path("link").is_symlink());
    assert_eq!(sandbox.text("out.csv"), SCALE);
    assert_eq!(
        fs::metadata(sandbox.path("out.csv"))
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o640
    );
    set_mode(0o440).unwrap();
    sandbox
        .run("asm scale.fasm -o out.csv")
        .fails(1, &["read-only"]);
}

#[test]
fn pipes_are_written_to_and_not_replaced() {
    let script = "mkfifo pipe; cat pipe & $0 disasm scale.fasm -o pipe; wait; test -p pipe";
    assert_eq!(sandbox().shell(script).ok(), SCALE);
}

#[test]
fn an_open_descriptor_keeps_its_file() {
    let sandbox = sandbox();
    sandbox
        .shell("$0 disasm scale.fasm -o /dev/fd/3 3>>out.csv")
        .ok();
    assert_eq!(sandbox.text("out.csv"), format!("old{SCALE}"));
}

#[test]
fn a_name_for_a_program_takes_only_that_form() {
    let source = "fn main(p: f32x2) -> f32 { return p.x; }";
    let sandbox = Sandbox::with(&[
        ("a.sl", "old"),
        ("a.fasm", "old"),
        ("b.sl", source),
        ("in.csv", "1,2"),
    ]);
    symlink("a.sl", sandbox.path("link.fmag")).unwrap();
    symlink("link.fmag", sandbox.path("link")).unwrap();
    let names = sandbox.names();
    for (script, form) in [
        ("build --depfile *.sl", "source"),
        ("build --emit asm -o *.sl", "source"),
        ("build b.sl --emit ir -o a.sl", "source"),
        ("build b.sl -o link.fmag", "source"),
        ("build b.sl -o link", "source"),
        ("asm b.sl -o A.SL", "source"),
        ("disasm -o *.sl", "source"),
        ("render -o *.sl", "source"),
        ("superopt -o *.sl", "source"),
        (
            "run b.sl --input in.csv -o a.sl --output-format csv",
            "source",
        ),
        ("asm b.sl -o a.fasm", "assembly"),
        ("build b.sl --emit fmag -o a.fasm", "assembly"),
        ("build b.sl --depfile a.fasm", "assembly"),
        ("superopt b.sl --emit sl -o a.fasm", "assembly"),
        ("disasm b.sl -o b.fmag", "bytecode"),
    ] {
        sandbox
            .shell(&format!("$0 {script}"))
            .fails(2, &[&format!("not {form}")]);
    }
    assert_eq!([sandbox.text("a.sl"), sandbox.text("a.fasm")], ["old"; 2]);
    assert_eq!(sandbox.names(), names);
}

#[test]
fn a_depfile_does_not_share_its_place_with_the_output() {
    let sandbox = sandbox();
    symlink("out", sandbox.path("link")).unwrap();
    sandbox
        .run("build scale.fasm -o out --depfile link")
        .fails(2, &["different names"]);
    sandbox
        .run("build scale.fasm -o out --depfile rules.d")
        .ok();
    assert_eq!(sandbox.text("rules.d"), "out: scale.fasm\n");
}

#[test]
fn a_closed_pipe_is_quiet() {
    let sandbox = sandbox();
    sandbox.write("grey.fasm", ".def grey, 2, 1");
    let closed = || std::io::pipe().unwrap().1;
    for line in [
        "--help",
        "run scale.fasm 0 0 0",
        "run scale.fasm --input in.csv",
        "run scale.fasm --input in.csv --output-format npy",
        "render grey.fasm -o -",
        "disasm scale.fasm",
        "inspect scale.fasm",
        "completions bash",
    ] {
        Outcome::from(sandbox.command(line).stdout(closed()).output().unwrap()).ok();
    }
    let status = sandbox
        .command("inspect absent.sl")
        .stderr(closed())
        .status()
        .unwrap();
    assert_eq!(status.code(), Some(1));
}
