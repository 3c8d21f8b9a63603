//! The options of every command that compiles, and how they combine with a project's.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::{ValueHint, value_parser};
use fmag_bytecode::MAX_REGISTERS;
use fmag_ir::Tolerance;
use fmag_lang::internal::project::{Definition, Project, Settings};
use fmag_lang::{Database, Diagnostic, File, Options};

use crate::failure::unless_fine;
use crate::messages::MessageOptions;
use crate::source::Source;

#[derive(clap::Args)]
#[command(next_help_heading = "Compile options")]
pub struct CompileOptions {
    /// The function to compile [default: main, or the only function]
    #[arg(long, value_name = "NAME")]
    pub entry: Option<String>,

    /// Allow contraction, reassociation and the shortest library routines
    #[arg(long, overrides_with = "no_fast_math")]
    fast_math: bool,

    /// Use strict math, whatever fmag.toml says
    #[arg(long)]
    no_fast_math: bool,

    /// 0 turns the optimizer off
    #[arg(short = 'O', value_name = "LEVEL", default_value_t = 1,
        value_parser = value_parser!(u8).range(0..=1))]
    level: u8,

    /// Recompute values until the program fits in N registers
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_REGISTERS as i64))]
    max_registers: Option<u32>,

    /// Let the entry function's results move by up to E, such as 0.002 or 1/512, for shorter code
    #[arg(long, value_name = "E", value_parser = tolerance)]
    tolerance: Option<Tolerance>,

    /// Also look in DIR for `import "name.sl"`
    #[arg(short = 'I', value_name = "DIR", value_hint = ValueHint::DirPath)]
    import_paths: Vec<PathBuf>,

    /// Give a top-level constant of the file a new value, such as 2, true or 1,0.5,0
    #[arg(id = "definitions", short = 'D', value_name = "NAME=VALUE")]
    pub constants: Vec<Definition>,

    #[command(flatten)]
    pub messages: MessageOptions,

    #[arg(skip)]
    history: History,
}

fn tolerance(text: &str) -> Result<Tolerance, &'static str> {
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    let [above, below] = [above, below].map(|it| it.trim().parse().unwrap_or(f32::NAN));
    Tolerance::new(above / below, 0.0).ok_or("expected a number from 0 up, such as 0.002 or 1/512")
}

/// What a command has met in its files so far.
#[derive(Default)]
struct History {
    has_several_files: Cell<bool>,
    /// Several files may import the same faulty one, or share a project.
    diagnostics: RefCell<HashSet<String>>,
    /// The names that were given a new value, and that some file has.
    constants: RefCell<HashSet<String>>,
}

impl CompileOptions {
    /// The limit on the command line. A project's is for source only.
    pub fn max_registers(&self) -> Option<usize> {
        self.max_registers.map(|count| count as usize)
    }

    /// Gives a file the settings of its project and of the flags, which win.
    pub fn configure(&self, db: &mut Database, file: File) -> Result<Options> {
        let project = Project::find(db, file.folder(db));
        self.report(project.as_ref().map_or(&[], Project::diagnostics))?;
        let mut settings = project.map_or_else(Settings::default, |it| it.settings().clone());
        if self.fast_math || self.no_fast_math {
            settings.fast_math = Some(self.fast_math);
        }
        settings.max_registers = self.max_registers().or(settings.max_registers);
        settings.tolerance = self.tolerance.or(settings.tolerance);
        for folder in self.import_paths.iter().rev() {
            ensure!(folder.is_dir(), "-I {}: no such folder", folder.display());
            settings.import_paths.insert(0, folder.clone());
        }
        settings.constants.extend_from_slice(&self.constants);
        db.configure(&[(file, &settings)]);
        self.match_constants(db, file, &settings)?;
        Ok(settings.options(Options::default().with_optimize(self.level > 0)))
    }

    fn match_constants(&self, db: &Database, file: File, settings: &Settings) -> Result<()> {
        let found = settings
            .constants
            .iter()
            .filter(|it| it.applies_to(db, file));
        let names = found.map(|it| it.name().to_owned());
        self.history.constants.borrow_mut().extend(names);
        let missing = self.constants.iter().find(|it| !it.applies_to(db, file));
        if let Some(missing) = missing.filter(|_| !self.history.has_several_files.get()) {
            let meant = missing.closest_in(db, file);
            let hint = meant.map_or(String::new(), |it| format!("; did you mean `{it}`?"));
            let (path, name) = (file.path(db).display(), missing.name());
            bail!("{path} has no top-level constant `{name}` for `-D` to set{hint}");
        }
        Ok(())
    }

    /// The flags that make another command compile `source` to the same values.
    pub fn flags_for(&self, source: &Source) -> Vec<String> {
        let switches = [
            (self.fast_math, "--fast-math"),
            (self.no_fast_math, "--no-fast-math"),
            (self.level == 0, "-O0"),
        ];
        let switches = switches.iter().filter(|it| it.0).map(|it| it.1.to_owned());
        let folders = self
            .import_paths
            .iter()
            .map(|it| format!("-I{}", it.display()));
        let constants = self.constants.iter();
        let constants = constants.filter(|it| it.applies_to(&source.db, source.file));
        switches
            .chain(folders)
            .chain(constants.map(|it| format!("-D{it}")))
            .collect()
    }

    /// Whether any file so far has the constant.
    pub fn has_met(&self, definition: &Definition) -> bool {
        self.history.constants.borrow().contains(definition.name())
    }

    /// Does the work for each file even after a failure. A `-D` needs to fit only one of them.
    pub fn for_each(&self, files: &[PathBuf], work: impl FnMut(&Path) -> Result<()>) -> Result<()> {
        self.history.has_several_files.set(files.len() > 1);
        self.messages.for_each(files, work)?;
        match self.constants.iter().find(|it| !self.has_met(it)) {
            Some(it) => bail!(
                "no file has a top-level constant `{}` for `-D` to set",
                it.name()
            ),
            None => Ok(()),
        }
    }

    /// Prints the diagnostics that the command has not printed yet, and fails if any is fatal.
    pub fn report(&self, diagnostics: &[Diagnostic]) -> Result<()> {
        let mut seen = self.history.diagnostics.borrow_mut();
        let new = diagnostics.iter().filter(|it| seen.insert(it.short()));
        self.messages.print(&Vec::from_iter(new.cloned()));
        unless_fine(!diagnostics.iter().any(|it| self.messages.is_fatal(it)))
    }
}
