//! Compiling a source file.

use std::path::{Path, PathBuf};

use anyhow::Result;
use fmag_lang::{Built, Database, Diagnostic, File};

use crate::failure::Reported;
use crate::input;
use crate::program::CompileOptions;

/// Source that is ready to compile.
pub struct Source<'a> {
    pub db: Database,
    pub file: File,
    path: &'a Path,
    compile: &'a CompileOptions,
}

impl<'a> Source<'a> {
    pub fn new(path: &'a Path, text: String, compile: &'a CompileOptions) -> Self {
        let mut db = Database::new();
        let file = db.set_text(input::name(path), text);
        Self {
            db,
            file,
            path,
            compile,
        }
    }

    /// Prints the diagnostics, and gives the compiled entry function unless one is fatal.
    pub fn build(&self) -> Result<&Built<'_>> {
        let entry = self.compile.entry.as_deref();
        let (built, diagnostics) = self.file.build(&self.db, entry, self.compile.options());
        self.compile.messages.report(&diagnostics)?;
        Ok(built.ok_or(Reported)?)
    }

    /// What a build would report. A library, with no entry function, is no fault here.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let (entry, options) = (self.compile.entry.as_deref(), self.compile.options());
        if entry.is_some() || self.file.entry(&self.db, None).is_ok() {
            return self.file.build(&self.db, entry, options).1;
        }
        self.file.diagnostics_with_imports(&self.db, options)
    }

    /// The file that was named, and then those that it imports from the disk.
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
