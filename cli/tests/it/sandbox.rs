//! Running the real binary in a folder of its own.

use std::fs;
use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::{Command, Output};

use expect_test::Expect;
use tempfile::TempDir;

pub const FMAGC: &str = env!("CARGO_BIN_EXE_fmagc");

pub struct Sandbox(TempDir);

impl Sandbox {
    /// A new folder with these files, each a name and its text.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        for (name, text) in files {
            sandbox.write(name, text);
        }
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// The names in the folder, in order.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// Any program, set to run in the folder.
    pub fn program(&self, name: &str) -> Command {
        let mut command = Command::new(name);
        command
            .current_dir(self.0.path())
            .env_remove("CLICOLOR_FORCE");
        command
    }

    /// `fmagc` with the words of `line` as its arguments.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(FMAGC);
        command.args(line.split_whitespace());
        command
    }

    pub fn run(&self, line: &str) -> Outcome {
        self.command(line).output().unwrap().into()
    }

    /// Runs with these bytes on standard input.
    pub fn feed(&self, line: &str, input: impl AsRef<[u8]>) -> Outcome {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_ref()).unwrap();
        file.rewind().unwrap();
        self.command(line).stdin(file).output().unwrap().into()
    }

    /// Runs a line of `sh`, in which `$0` is `fmagc`.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Outcome {
        self.program("sh")
            .args(["-c", script, FMAGC])
            .output()
            .unwrap()
            .into()
    }

    /// Compares a transcript of these command lines. A line from stderr starts with `!`.
    pub fn check(&self, lines: &[&str], expected: Expect) {
        let mut transcript = String::new();
        for line in lines {
            let Outcome {
                code,
                stdout,
                stderr,
            } = self.run(line);
            transcript += &format!("$ fmagc {line}\n{}", String::from_utf8_lossy(&stdout));
            transcript.extend(
                stderr
                    .lines()
                    .map(|line| format!("! {line}").trim_end().to_owned() + "\n"),
            );
            if code != Some(0) {
                transcript += &format!("exit {}\n", code.unwrap_or(-1));
            }
        }
        expected.assert_eq(&transcript);
    }
}

pub struct Outcome {
    /// There is no code after a signal.
    pub code: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code(),
            stdout: output.stdout,
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}

impl Outcome {
    /// The stdout of a run that succeeded without a word on stderr.
    #[track_caller]
    pub fn bytes(self) -> Vec<u8> {
        assert_eq!((self.code, self.stderr.as_str()), (Some(0), ""));
        self.stdout
    }

    /// The same as text.
    #[track_caller]
    pub fn ok(self) -> String {
        String::from_utf8(self.bytes()).unwrap()
    }

    /// Checks that the run ended with this code, and said each of these things on stderr.
    #[track_caller]
    pub fn fails(self, code: i32, parts: &[&str]) {
        let stderr: String = self.stderr.chars().take(4000).collect();
        assert_eq!(self.code, Some(code), "{stderr}");
        for part in parts {
            assert!(self.stderr.contains(part), "no {part:?} in: {stderr}");
        }
    }
}

/// Whether an outside tool works. Without it a test is skipped, or fails under
/// `FMAG_REQUIRE_TOOLS=1`.
pub fn has_tool(program: &str, arguments: &[&str]) -> bool {
    let output = Command::new(program).args(arguments).output();
    let works = output.is_ok_and(|output| output.status.success());
    if !works {
        let missing = format!("`{program} {}` does not work", arguments.join(" "));
        let is_required = std::env::var_os("FMAG_REQUIRE_TOOLS").is_some_and(|value| value == "1");
        assert!(!is_required, "{missing}");
        // Unlike `eprintln!`, this is not captured.
        let _ = writeln!(std::io::stderr(), "skipped: {missing}");
    }
    works
}
