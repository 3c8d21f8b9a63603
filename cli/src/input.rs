//! Opening a file or standard input, and reading no more of it than a limit allows.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::failure::usage;

/// Whether the path is `-`, which stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What messages call an input.
pub fn name(path: &Path) -> &Path {
    if is_standard(path) {
        Path::new("<stdin>")
    } else {
        path
    }
}

/// Refuses a command line that would read standard input twice.
pub fn check_one_stdin(paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<()> {
    match paths
        .into_iter()
        .filter(|path| is_standard(path.as_ref()))
        .count()
    {
        0 | 1 => Ok(()),
        _ => usage("standard input (`-`) can be read only once"),
    }
}

/// A file, a pipe or standard input.
pub struct Input {
    name: PathBuf,
    pub stream: Box<dyn Read>,
    /// The regular file behind the stream, if there is one.
    pub file: Option<File>,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self> {
        let name = name(path).to_owned();
        if is_standard(path) {
            let (stream, file) = (Box::new(io::stdin()), None);
            return Ok(Self { name, stream, file });
        }
        let open = || -> io::Result<_> {
            let stream = File::open(path)?;
            let metadata = stream.metadata()?;
            if metadata.is_dir() {
                return Err(io::ErrorKind::IsADirectory.into());
            }
            let file = metadata.is_file().then(|| stream.try_clone()).transpose()?;
            Ok((Box::new(stream), file))
        };
        let (stream, file) = open().with_context(|| cannot_read(&name))?;
        Ok(Self { name, stream, file })
    }

    /// Reads until `bytes` has `length` bytes or the input ends.
    pub fn fill(&mut self, bytes: &mut Vec<u8>, length: usize) -> Result<()> {
        let missing = length.saturating_sub(bytes.len()) as u64;
        let read = self.stream.by_ref().take(missing).read_to_end(bytes);
        read.map(drop).with_context(|| cannot_read(&self.name))
    }

    /// Reads the rest into `bytes`, unless the whole is over the limit that `what` names.
    pub fn finish(mut self, bytes: &mut Vec<u8>, limit: usize, what: &str) -> Result<()> {
        let metadata = self.file.as_ref().and_then(|file| file.metadata().ok());
        let length = metadata.map_or(0, |metadata| metadata.len());
        if length <= limit as u64 {
            bytes.reserve_exact((length as usize).saturating_sub(bytes.len()));
            self.fill(bytes, limit + 1)?;
        }
        if length.max(bytes.len() as u64) > limit as u64 {
            let (name, limit) = (self.name.display(), limit >> 20);
            bail!("{name}: the file is over the {what} limit of {limit} MiB");
        }
        Ok(())
    }
}

fn cannot_read(name: &Path) -> String {
    format!("cannot read {}", name.display())
}
