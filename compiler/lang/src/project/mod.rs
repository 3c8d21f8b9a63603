//! Projects: the `fmag.toml` that gives the command line and an editor the same options.
//!
//! It is read through the database like an import, so a tool follows its changes in the same way.

mod constants;
mod manifest;

use std::path::{Path, PathBuf};

use fmag_ir::Tolerance;
use rustc_hash::FxHashSet;
use salsa::Setter;

pub use crate::definition::Definition;
use crate::host::Unreadable;
use crate::{Code, Database, Db, Diagnostic, File, Location, Options, Span, names};
pub(crate) use constants::misfits;

/// How sources are compiled. The default is what holds without a project.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// Whether to use fast math, if that is said.
    pub fast_math: Option<bool>,
    /// The most registers that a program may have.
    pub max_registers: Option<usize>,
    /// How far the results of an entry function may move.
    pub tolerance: Option<Tolerance>,
    /// Where `import "name.sl"` looks, in order, after the importing file's folder.
    pub import_paths: Vec<PathBuf>,
    /// New values for constants of the compiled file. The last for a name holds.
    pub constants: Vec<Definition>,
}

impl Settings {
    /// The options, with those in their place that the settings give.
    pub fn options(&self, base: Options) -> Options {
        base.with_fast_math(self.fast_math.unwrap_or(base.fast_math))
            .with_max_registers(self.max_registers.or(base.max_registers))
            .with_tolerance(self.tolerance.or(base.tolerance))
    }
}

/// What an `fmag.toml` says. Whatever has a mistake is left out.
#[derive(Clone, Debug)]
pub struct Project {
    file: File,
    start: Location,
    folder: PathBuf,
    settings: Settings,
    programs: Vec<(String, Location)>,
    output: Option<PathBuf>,
    diagnostics: Vec<Diagnostic>,
}

impl Project {
    /// What the file is called.
    pub const FILE_NAME: &str = "fmag.toml";

    /// The paths that decide the project of an absolute folder, nearest first, for a tool to watch.
    pub fn candidates(folder: &Path) -> impl Iterator<Item = PathBuf> {
        folder.ancestors().map(|it| it.join(Self::FILE_NAME))
    }

    /// The project in this folder, or else the nearest above it.
    pub fn find(db: &Database, folder: &Path) -> Option<Self> {
        // Going up by `..` keeps a relative path relative, for messages and depfiles.
        let (mut folder, mut last) = (folder.to_owned(), None);
        loop {
            let file = db.file(&folder.join(Self::FILE_NAME));
            match file.contents(db).error {
                _ if last.replace(file) == Some(file) => return None,
                Some(Unreadable::Missing | Unreadable::Forbidden) => folder.push(".."),
                _ => return Some(Self::read(db, file)),
            }
        }
    }

    fn read(db: &Database, file: File) -> Self {
        let path = file.path(db);
        let mut project = Self {
            file,
            start: file.source(db).locate(Span::at(0)),
            folder: path.parent().unwrap_or(path).to_owned(),
            settings: Settings::default(),
            programs: Vec::new(),
            output: None,
            diagnostics: Vec::new(),
        };
        if let Some(cause) = &file.contents(db).error {
            let message = format!("cannot read `{}`: {cause}", path.display());
            let error = Self::fault(project.start.clone(), message);
            project.diagnostics.push(error);
        }
        manifest::read(db, &mut project);
        project
    }

    /// An error at a place in the file.
    pub fn fault(place: Location, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Code::Project, place, message)
    }

    /// The `fmag.toml`.
    pub fn file(&self) -> File {
        self.file
    }

    /// The place for a fault of the file as a whole.
    pub fn start(&self) -> &Location {
        &self.start
    }

    /// Where its paths start.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// How its sources are compiled.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The patterns of the files to build, each with its place.
    pub fn programs(&self) -> &[(String, Location)] {
        &self.programs
    }

    /// The folder that they are built into.
    pub fn output(&self) -> Option<&Path> {
        self.output.as_deref()
    }

    /// Its mistakes, in order.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl Database {
    /// Gives the files that are to be compiled their settings. Call it after their texts change.
    ///
    /// Import paths also hold for all that a file imports. Constants do not, so a file that one of
    /// the others imports keeps its own.
    #[doc(hidden)]
    pub fn configure(&mut self, roots: &[(File, &Settings)]) {
        let mut seen = FxHashSet::from_iter(roots.iter().map(|it| it.0));
        let (mut pending, mut imported) = (roots.to_vec(), FxHashSet::default());
        while let Some((file, settings)) = pending.pop() {
            if file.is_library(self) {
                continue;
            }
            if file.search_paths(self) != settings.import_paths {
                file.set_search_paths(self)
                    .to(settings.import_paths.clone());
            }
            for target in names::import_targets(self, file) {
                imported.insert(target);
                pending.extend(seen.insert(target).then_some((target, settings)));
            }
        }
        let own = roots.iter().filter(|it| !imported.contains(&it.0));
        let own = own.map(|&(file, settings)| (file, &settings.constants[..]));
        for (file, constants) in own.chain(imported.iter().map(|&file| (file, &[][..]))) {
            if !file.is_library(self) && file.definitions(self) != constants {
                file.set_definitions(self).to(constants.to_vec());
            }
        }
    }
}
