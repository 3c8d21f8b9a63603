//! Reading a program in any of its three forms.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use fmag_bytecode::{MAGIC, MAX_FILE_BYTES, Program, assemble, text};

use crate::input::{self, Input};

#[derive(clap::Args)]
pub struct CompileOptions {}

pub struct Loaded {
    pub program: Program,
    /// Every file that was read for it.
    pub files: Vec<PathBuf>,
}

impl CompileOptions {
    pub fn load(&self, path: &Path) -> Result<Loaded> {
        let mut bytes = Vec::new();
        Input::open(path)?.finish(&mut bytes, MAX_FILE_BYTES, "a program")?;
        let name = || input::name(path).display().to_string();
        let program = if bytes.starts_with(&MAGIC) {
            Program::from_bytes(&bytes).with_context(name)?
        } else {
            match assemble(&text::decode(&bytes).with_context(name)?) {
                Ok(program) => program,
                Err(errors) => bail!("{}: {}", name(), errors[0]),
            }
        };
        let files = vec![path.to_owned()];
        Ok(Loaded { program, files })
    }
}
