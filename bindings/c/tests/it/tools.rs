//! The C compilers, and the libraries that Cargo built for these tests.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A compiler, and the flags that choose its language.
pub const C99: &[&str] = &["cc", "-std=c99", "-Wstrict-prototypes", "-x", "c"];
pub const CPP: &[&str] = &["c++", "-std=c++11", "-x", "c++"];

const WARNINGS: &str = "-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wcast-qual -Werror";

pub fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Cargo leaves the libraries beside the test's executable.
pub fn library_folder() -> PathBuf {
    std::env::current_exe().unwrap().with_file_name("")
}

/// Whether a tool is there, on a system whose linker flags these tests know. Without it a test is
/// skipped, or fails under `FMAG_REQUIRE_TOOLS=1`.
pub fn has(tool: &str) -> bool {
    let is_there =
        cfg!(target_os = "linux") && Command::new(tool).arg("--version").output().is_ok();
    if !is_there {
        let is_required = std::env::var_os("FMAG_REQUIRE_TOOLS").is_some_and(|value| value == "1");
        assert!(!is_required, "this test needs `{tool}` on Linux");
        // Unlike `eprintln!`, this is not captured.
        let _ = writeln!(
            std::io::stderr(),
            "skipped: this test needs `{tool}` on Linux"
        );
    }
    is_there
}

/// A command that builds `source` with every warning an error. Libraries go after it.
pub fn compiler(language: &[&str], source: &Path, executable: &Path) -> Command {
    let mut command = Command::new(language[0]);
    command
        .args(WARNINGS.split(' '))
        .arg("-I")
        .arg(in_crate("include"));
    command
        .args(&language[1..])
        .arg(source)
        .args(["-x", "none", "-o"])
        .arg(executable);
    command
}

/// The output of a command that must succeed.
#[track_caller]
pub fn output(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success(),
        "{command:?}: {}\n{stderr}",
        output.status
    );
    output.stdout
}

#[track_caller]
pub fn text(command: &mut Command) -> String {
    String::from_utf8(output(command)).unwrap()
}
