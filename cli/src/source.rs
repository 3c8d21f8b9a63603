//! Compiling a source file.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use fmag_bytecode::Program;
use fmag_lang::internal::values::Tracer;
use fmag_lang::{Built, Code, Database, Diagnostic, File, Item, Options};

use crate::failure::Reported;
use crate::input;
use crate::program::CompileOptions;
use crate::terminal::Progress;

/// Source that is ready to compile.
pub struct Source<'a> {
    pub db: Database,
    pub file: File,
    pub options: Options,
    path: &'a Path,
    compile: &'a CompileOptions,
}

impl<'a> Source<'a> {
    pub fn new(path: &'a Path, text: String, compile: &'a CompileOptions) -> Result<Self> {
        let mut db = Database::new();
        let file = db.set_text(input::name(path), text);
        let options = compile.configure(&mut db, file)?;
        Ok(Self {
            db,
            file,
            options,
            path,
            compile,
        })
    }

    /// Prints the diagnostics, and gives the compiled entry function unless one is fatal.
    pub fn build(&self) -> Result<&Built<'_>> {
        let entry = self.compile.entry.as_deref();
        let (built, diagnostics) = self.file.build(&self.db, entry, self.options);
        self.compile.report(&diagnostics)?;
        Ok(built.ok_or(Reported)?)
    }

    /// Refuses an `--entry` that names a test, for a command that writes a program to ship.
    pub fn refuse_test(&self) -> Result<()> {
        let entry = self.file.entry(&self.db, self.compile.entry.as_deref());
        match entry.ok().filter(|it| it.is_test(&self.db)) {
            Some(test) => bail!(
                "`{}` is a test, which can be run but not built",
                test.name(&self.db)
            ),
            None => Ok(()),
        }
    }

    /// The entry function, ready to be run with its values.
    pub fn tracer(&self) -> Result<&Tracer<'_>> {
        let entry = self.file.entry(&self.db, self.compile.entry.as_deref());
        let tracer = entry.map_err(Some).and_then(|entry| {
            let tracer = entry.tracer(&self.db, self.options);
            tracer.map_err(|failure| failure.diagnostic(&self.db).map(Box::new))
        });
        tracer.map_err(|error| {
            self.compile.messages.print(error.map(|it| *it).as_slice());
            Reported.into()
        })
    }

    /// What a build would report. A library, with no entry function, is no fault here, but each
    /// of its functions is held to `--max-registers`.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let (entry, options) = (self.compile.entry.as_deref(), self.options);
        if entry.is_some() || self.file.entry(&self.db, None).is_ok() {
            return self.file.build(&self.db, entry, options).1;
        }
        let mut diagnostics = self.file.diagnostics_with_imports(&self.db, options);
        if options.max_registers.is_some() && can_compile(&diagnostics) {
            self.compile_each(&self.functions(), &mut diagnostics, |_, _| {});
        }
        diagnostics
    }

    /// The functions that can be programs, which tests cannot.
    pub fn functions(&self) -> Vec<Item<'_>> {
        let items = self.file.items(&self.db).iter().copied();
        items
            .filter(|item| item.is_function(&self.db) && !item.is_test(&self.db))
            .collect()
    }

    /// Hands each function's program to `read`, or adds why it has none to the diagnostics. Only
    /// one program is in memory at a time.
    pub fn compile_each<'db>(
        &'db self,
        functions: &[Item<'db>],
        diagnostics: &mut Vec<Diagnostic>,
        mut read: impl FnMut(Item<'db>, &Program),
    ) {
        let mut progress = Progress::start();
        for (done, &function) in (1..).zip(functions) {
            match function.compile_once(&self.db, self.options) {
                Ok(built) => read(function, built.program()),
                Err(failure) => {
                    let error = failure.diagnostic(&self.db);
                    diagnostics.extend(error.filter(|it| !diagnostics.contains(it)));
                }
            }
            progress.count(done, Some(functions.len() as u64), "functions");
        }
    }

    /// The file that was named, and then its project and those that it imports from the disk.
    pub fn files(&self) -> Vec<PathBuf> {
        let imports = self
            .db
            .disk_files()
            .into_iter()
            .filter(|file| file.is_readable(&self.db));
        let imports = imports.map(|file| file.path(&self.db).to_owned());
        std::iter::once(self.path.to_owned())
            .chain(imports)
            .collect()
    }
}

/// Whether source with these diagnostics has code. Going over a budget does not prevent that.
pub fn can_compile(diagnostics: &[Diagnostic]) -> bool {
    diagnostics
        .iter()
        .all(|it| !it.is_error() || it.code == Code::Budget)
}
