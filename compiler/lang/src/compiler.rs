//! Source text to a program in one call.

use std::path::{Path, PathBuf};

use fmag_bytecode::Program;

use crate::{Database, Db, Diagnostic, Export, File, Options};

/// Compiles source that imports only the standard library. No file is read.
///
/// ```
/// let program = fmag_lang::compile("fn main(x: f32) -> f32 { return x * 2; }").unwrap();
/// assert_eq!(program.code().len(), 1);
///
/// let errors = fmag_lang::compile("fn main(x: f32) -> f32 { return y; }").unwrap_err();
/// assert_eq!(errors[0].message, "cannot find `y` in this scope");
/// ```
pub fn compile(text: &str) -> Result<Program, Vec<Diagnostic>> {
    let compilation = Compiler::new().forbid_files().compile("main.sl", text);
    compilation.program.ok_or(compilation.diagnostics)
}

/// The settings of a compilation, and the imports that the host supplies.
///
/// ```
/// use fmag_lang::{Compiler, Options};
///
/// let compilation = Compiler::new()
///     .options(Options::default().with_fast_math(true))
///     .forbid_files()
///     .import("shapes.sl", "fn disc(p: f32x2) -> f32 { return length(p) - 1; }")
///     .compile("main.sl", r#"
///         import "./shapes.sl";
///         fn main(p: f32x2) -> f32 { return disc(p * 2); }
///     "#);
/// assert_eq!(compilation.diagnostics, []);
/// assert_eq!(compilation.program.unwrap().inputs(), 2);
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Compiler {
    entry: Option<String>,
    options: Options,
    imports: Vec<(PathBuf, String)>,
    forbids_files: bool,
}

/// What came of compiling.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compilation {
    /// The program. It is `None` if and only if there is an error.
    pub program: Option<Program>,
    /// The errors and warnings of the source and of all that it imports.
    pub diagnostics: Vec<Diagnostic>,
    /// The files that were read from the disk, for a build system to watch.
    pub files: Vec<PathBuf>,
}

/// What came of exporting.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exported {
    /// The native function. It is `None` if and only if there is an error.
    pub text: Option<String>,
    /// The errors and warnings that compiling gives.
    pub diagnostics: Vec<Diagnostic>,
    /// The files that were read from the disk, for a build system to watch.
    pub files: Vec<PathBuf>,
}

impl Compiler {
    /// Strict math, optimized, with imports read from the disk.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the function to compile. The default is `main`, or else the only function.
    pub fn entry(mut self, name: impl Into<String>) -> Self {
        self.entry = Some(name.into());
        self
    }

    /// Sets how code is generated.
    pub fn options(mut self, options: Options) -> Self {
        self.options = options;
        self
    }

    /// Supplies a file from memory. Its path starts where the compiled source's does: an
    /// `import "./b.sl"` in `shaders/a.sl` finds `shaders/b.sl`.
    pub fn import(mut self, path: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        self.imports.push((path.into(), text.into()));
        self
    }

    /// Keeps the compiler away from the file system. Imports then come only from the standard
    /// library and from [`import`](Self::import).
    pub fn forbid_files(mut self) -> Self {
        self.forbids_files = true;
        self
    }

    /// Compiles text. The path names it in messages, and is where its imports start.
    pub fn compile(&self, path: impl AsRef<Path>, text: impl Into<String>) -> Compilation {
        let mut db = self.database();
        let file = db.set_text(path, text);
        self.compile_in(&db, file)
    }

    /// Reads a file and compiles it.
    pub fn compile_file(&self, path: impl AsRef<Path>) -> Compilation {
        let db = self.database();
        self.compile_in(&db, db.file(path.as_ref()))
    }

    /// As [`Self::compile`], but gives the entry function in another language.
    ///
    /// ```
    /// use fmag_lang::{Compiler, Export, Language};
    ///
    /// let source = "fn main(p: f32x2) -> f32 { return max(p.x, 0) * p.y; }";
    /// let text = Compiler::new().export("main.sl", source, &Export::new(Language::Glsl)).text;
    /// assert!(text.unwrap().contains("float fmag_main(vec2 p) {"));
    /// ```
    pub fn export(
        &self,
        path: impl AsRef<Path>,
        text: impl Into<String>,
        export: &Export,
    ) -> Exported {
        let mut db = self.database();
        let (file, db) = (db.set_text(path, text), &db);
        let (built, mut diagnostics) = file.build(db, self.entry.as_deref(), self.options);
        let text = built.and_then(|built| {
            let text = built.item().export(db, self.options, export);
            text.map_err(|failure| diagnostics.extend(failure.diagnostic(db)))
                .ok()
        });
        Exported {
            text,
            diagnostics,
            files: files_read(db),
        }
    }

    /// The diagnostics of text and of all that it imports. It needs no entry function.
    pub fn check(&self, path: impl AsRef<Path>, text: impl Into<String>) -> Vec<Diagnostic> {
        let mut db = self.database();
        let file = db.set_text(path, text);
        file.diagnostics_with_imports(&db, self.options)
    }

    fn database(&self) -> Database {
        let mut db = if self.forbids_files {
            Database::without_files()
        } else {
            Database::new()
        };
        for (path, text) in &self.imports {
            db.set_text(path, text);
        }
        db
    }

    fn compile_in(&self, db: &Database, file: File) -> Compilation {
        let (built, diagnostics) = file.build(db, self.entry.as_deref(), self.options);
        Compilation {
            program: built.map(|built| built.program().clone()),
            diagnostics,
            files: files_read(db),
        }
    }
}

fn files_read(db: &Database) -> Vec<PathBuf> {
    let read = db.disk_files().into_iter().filter(|it| it.is_readable(db));
    read.map(|file| file.path(db).to_owned()).collect()
}
