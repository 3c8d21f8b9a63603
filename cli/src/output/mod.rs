//! Results on their way to standard output or a file.
//!
//! A file is replaced in one step, once all of it is on the disk. Until then the old one stays,
//! whatever happens to the run.

mod place;

use std::fs::{self, File, OpenOptions};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use atomic_write_file::AtomicWriteFile;
use fmag_table::Destination;

use crate::failure::{is_closed_pipe, usage};
use crate::form::Form;
use crate::input::is_standard;
pub use place::is_same_place;
use place::{behind_links, check_name, is_among};

/// Writes results to stdout. A closed pipe is no error, so the exit code still tells of the work.
pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    match Output::create(Path::new("-"), Contents::Text, &[])?.save(text.as_ref()) {
        Err(error) if is_closed_pipe(&error) => Ok(()),
        other => other,
    }
}

/// Prints a JSON document.
pub fn print_json(value: &serde_json::Value) -> Result<()> {
    print(format!("{value:#}\n"))
}

/// Where the bytecode of `input` goes by default: beside it, or from stdin to stdout.
pub fn beside(input: &Path) -> PathBuf {
    match is_standard(input) {
        true => input.to_owned(),
        false => input.with_extension("fmag"),
    }
}

/// What a result is, which decides where it may go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Contents {
    Program(Form),
    Text,
    Binary,
}

/// A result that is being written. Dropping it without [`Self::commit`] leaves the old file.
pub struct Output {
    name: String,
    sink: Sink,
}

enum Sink {
    Stdout(io::Stdout),
    /// A device or a pipe, which cannot be replaced.
    Stream(File),
    File(AtomicWriteFile),
}

impl Output {
    /// Opens `path`, or stdout for `-`, unless that is one of the command's `inputs` or no place
    /// for these contents.
    pub fn create(path: &Path, contents: Contents, inputs: &[PathBuf]) -> Result<Self> {
        let name = match is_standard(path) {
            true => "to standard output".to_owned(),
            false => path.display().to_string(),
        };
        if is_among(path, inputs) {
            bail!("cannot write {name}: it is an input of this command; choose another output");
        }
        check_name(path, contents)?;
        let sink = Sink::open(path).with_context(|| format!("cannot write {name}"))?;
        let output = Self { name, sink };
        if matches!(
            contents,
            Contents::Binary | Contents::Program(Form::Bytecode)
        ) && output.is_terminal()
        {
            return usage("the output is not text; name a file with `-o`, or redirect it");
        }
        Ok(output)
    }

    pub fn is_terminal(&self) -> bool {
        matches!(&self.sink, Sink::Stdout(stdout) if stdout.is_terminal())
    }

    /// The start of the message for a failed write.
    pub fn failure(&self) -> String {
        format!("cannot write {}", self.name)
    }

    /// Writes all the bytes, and commits them.
    pub fn save(mut self, bytes: &[u8]) -> Result<()> {
        self.write_all(bytes).with_context(|| self.failure())?;
        self.commit()
    }

    /// Puts what was written in the place of the old file.
    pub fn commit(mut self) -> Result<()> {
        let failure = self.failure();
        match self.sink {
            Sink::File(file) => file.commit(),
            _ => self.flush(),
        }
        .context(failure)
    }

    fn writer(&mut self) -> &mut dyn Write {
        match &mut self.sink {
            Sink::Stdout(stdout) => stdout,
            Sink::Stream(stream) => stream,
            Sink::File(file) => file,
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

impl Destination for Output {
    fn file(&mut self) -> Option<&mut File> {
        match &mut self.sink {
            Sink::File(file) => Some(file.as_file_mut()),
            _ => None,
        }
    }
}

impl Sink {
    fn open(path: &Path) -> io::Result<Self> {
        if is_standard(path) || path == "/dev/stdout" {
            return Ok(Self::Stdout(io::stdout()));
        }
        // These may be links to a file that the shell holds open, which must not be replaced.
        let descriptors = ["/dev/stderr", "/dev/fd", "/proc/self/fd"];
        if descriptors.iter().any(|start| path.starts_with(start)) {
            return OpenOptions::new().append(true).open(path).map(Self::Stream);
        }
        let names_a_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        match fs::metadata(path) {
            _ if names_a_folder || path.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            Ok(old) if !old.is_file() => {
                OpenOptions::new().write(true).open(path).map(Self::Stream)
            }
            Ok(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => AtomicWriteFile::open(behind_links(path)).map(Self::File),
        }
    }
}
