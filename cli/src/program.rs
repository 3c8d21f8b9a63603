//! From a path to a program, whichever of its three forms the file has.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use fmag_bytecode::Program;
use fmag_lang::internal::Header;

use crate::failure::Reported;
use crate::form::{self, Form};
pub use crate::options::CompileOptions;
use crate::source::Source;
use crate::{describe, input};

/// A file that has been read.
pub enum Opened<'a> {
    Source(Source<'a>),
    Program(Program),
}

/// A program that is ready to run.
pub struct Loaded {
    pub program: Program,
    /// Its types, which only source has.
    pub header: Option<Header>,
    /// The file that was named, and then every other that was read for it.
    pub files: Vec<PathBuf>,
}

impl Loaded {
    fn of(source: &Source) -> Result<Self> {
        let built = source.build()?;
        Ok(Self {
            program: built.program().clone(),
            header: built.item().function_header(&source.db).cloned(),
            files: source.files(),
        })
    }
}

impl CompileOptions {
    /// Reads a program, compiling it if it is source, and prints its diagnostics.
    pub fn load(&self, path: &Path) -> Result<Loaded> {
        self.finish(self.open(path)?, path)
    }

    /// The same, for a command that writes the program out.
    pub fn load_to_ship(&self, path: &Path) -> Result<Loaded> {
        let opened = self.open(path)?;
        if let Opened::Source(source) = &opened {
            source.refuse_test()?;
        }
        self.finish(opened, path)
    }

    /// The same, and keeps the source if a `flag` needs it.
    pub fn load_for<'a>(
        &'a self,
        path: &'a Path,
        flag: Option<&str>,
    ) -> Result<(Loaded, Option<Source<'a>>)> {
        let Some(flag) = flag else {
            return Ok((self.load(path)?, None));
        };
        let source = self.open_source(path, flag)?;
        Ok((Loaded::of(&source)?, Some(source)))
    }

    fn finish(&self, opened: Opened, path: &Path) -> Result<Loaded> {
        match opened {
            Opened::Source(source) => Loaded::of(&source),
            Opened::Program(program) => Ok(Loaded {
                program,
                header: None,
                files: vec![path.to_owned()],
            }),
        }
    }

    /// Reads a file, but leaves source uncompiled.
    pub fn open<'a>(&'a self, path: &'a Path) -> Result<Opened<'a>> {
        let opened = self.read(path);
        opened.map_err(|error| self.messages.blame(path, error))
    }

    fn read<'a>(&'a self, path: &'a Path) -> Result<Opened<'a>> {
        let name = input::name(path);
        let in_file = || name.display().to_string();
        let program = match form::read(path)? {
            (Form::Bytecode, bytes) => Program::from_bytes(&bytes).with_context(in_file)?,
            (Form::Assembly, bytes) => {
                let text = form::decode(path, &bytes)?;
                drop(bytes);
                self.assemble(name, text)?
            }
            (Form::Source, bytes) => {
                let text = form::decode(path, &bytes)?;
                return Ok(Opened::Source(Source::new(path, text, self)?));
            }
        };
        self.check_compiled(&program).with_context(in_file)?;
        Ok(Opened::Program(program))
    }

    /// Reads a file of which `flag` needs the source.
    pub fn open_source<'a>(&'a self, path: &'a Path, flag: &str) -> Result<Source<'a>> {
        match self.open(path)? {
            Opened::Source(source) => Ok(source),
            Opened::Program(_) => {
                let name = input::name(path).display();
                bail!("{name}: `{flag}` needs source, but this is already compiled")
            }
        }
    }

    fn assemble(&self, name: &Path, text: String) -> Result<Program> {
        fmag_lang::assemble(&fmag_lang::Source::new(name, text)).map_err(|errors| {
            self.messages.print(&errors);
            Reported.into()
        })
    }

    /// A compiled program cannot change to suit the options, but must not pass for one that does.
    fn check_compiled(&self, program: &Program) -> Result<()> {
        if let Some(entry) = &self.entry {
            let held = match entry.contains('(') {
                true => describe::signature(program.name(), describe::parameter_types(program)),
                false => program.name().to_owned(),
            };
            ensure!(
                is_entry(entry, &held),
                "it holds the program `{held}`, not `{entry}`"
            );
        }
        ensure!(
            self.constants.is_empty(),
            "`-D` needs source, but this is already compiled"
        );
        let registers = program.registers();
        ensure!(
            self.max_registers().is_none_or(|most| registers <= most),
            "it has {registers} registers, more than `--max-registers` allows; \
             only source can be made to fit"
        );
        Ok(())
    }
}

/// Whether `--entry` names what a compiled program holds. In one of those, a `bool` is an `f32`.
fn is_entry(entry: &str, held: &str) -> bool {
    let compact = |text: &str| match text.replace(' ', "").split_once('(') {
        Some((name, types)) => format!("{name}({}", types.replace("bool", "f32")),
        None => text.replace(' ', ""),
    };
    compact(entry) == compact(held)
}
