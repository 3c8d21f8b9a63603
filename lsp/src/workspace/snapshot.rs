//! The workspace at one moment, for one request on one thread.

use std::cell::{OnceCell, RefCell};
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fmag_ide::Context;
use fmag_ide::Settings;
use fmag_ide::function::Function;
use fmag_ide::values::Run;
use fmag_lang::internal::project::Project;
use fmag_lang::{Database, Db, File, Source};
use salsa::Database as _;
use url::Url;

use super::copies::{self, Copies};
use super::disk::Search;
use super::projects::is_project;
use super::{Choice, Document, Role, Workspace, file_path};
use crate::abilities::Abilities;

pub struct Snapshot {
    pub db: Database,
    pub abilities: Abilities,
    pub settings: Settings,
    pub copies: Arc<Copies>,
    choice: Option<Arc<Choice>>,
    documents: Arc<HashMap<Url, Document>>,
    folders: Arc<Vec<PathBuf>>,
    search: Arc<Search>,
    /// The real path of each folder that the client has named, and its own spelling.
    spellings: OnceCell<Vec<(PathBuf, PathBuf)>>,
    /// The project of each folder that has been asked about.
    projects: RefCell<HashMap<PathBuf, Option<Project>>>,
}

/// What a URI stands for.
pub enum Subject<'a> {
    Source(Context<'a>),
    Assembly(Source),
    Project(Box<Project>),
}

impl Snapshot {
    pub(super) fn of(workspace: &Workspace) -> Self {
        Self {
            db: workspace.db.clone(),
            abilities: workspace.abilities,
            settings: workspace.settings,
            copies: Arc::clone(&workspace.copies),
            choice: workspace.choice.clone(),
            documents: Arc::clone(&workspace.documents),
            folders: Arc::clone(&workspace.folders),
            search: Arc::clone(&workspace.search),
            spellings: OnceCell::new(),
            projects: RefCell::default(),
        }
    }

    /// What a file's project says wins over the client's settings, so that a hover equals the build.
    pub fn context(&self, file: File) -> Context<'_> {
        let (db, mut settings) = (&self.db, self.settings);
        if let Some(project) = self.project(file) {
            settings.fast_math = project.settings().fast_math.unwrap_or(settings.fast_math);
            settings.max_registers = project.settings().max_registers;
            settings.tolerance = project.settings().tolerance;
        }
        Context { db, file, settings }
    }

    fn project(&self, file: File) -> Option<Project> {
        let folder = (!file.is_library(&self.db)).then(|| file.folder(&self.db))?;
        let mut projects = self.projects.borrow_mut();
        let find = || Project::find(&self.db, folder);
        projects
            .entry(folder.to_owned())
            .or_insert_with(find)
            .clone()
    }

    /// A source file need not be open.
    pub fn subject(&self, uri: &Url) -> Option<Subject<'_>> {
        let file = match self.documents.get(uri) {
            Some(document) => match document.role {
                Role::Assembly => return Some(Subject::Assembly(document.text.clone())),
                Role::Source(file) => file,
                Role::Library => {
                    let original = self.library_file(&document.path);
                    original.filter(|file| file.source(&self.db).text() == document.text.text())?
                }
            },
            None => {
                let path =
                    file_path(uri).filter(|path| path.extension().is_none_or(|it| it != "fasm"))?;
                let file = self
                    .library_file(&path)
                    .unwrap_or_else(|| self.db.file(&path));
                file.is_readable(&self.db).then_some(file)?
            }
        };
        Some(match is_project(file.path(&self.db)) {
            true => Subject::Project(self.project(file)?.into()),
            false => Subject::Source(self.context(file)),
        })
    }

    /// The function whose values are shown.
    pub fn chosen(&self) -> Option<Function<'_>> {
        let Choice { uri, id, .. } = self.choice.as_deref()?;
        match self.subject(uri)? {
            Subject::Source(context) => Function::with_id(context, id),
            _ => None,
        }
    }

    /// Its run, if it compiles and can pass through the file.
    pub fn run_through(&self, file: File) -> Option<Run<'_>> {
        let files = |it: &Function| it.context.file.with_imports(&self.db);
        let function = self.chosen().filter(|it| files(it).contains(&file))?;
        Run::new(function, &self.choice.as_ref()?.inputs).ok()
    }

    /// The URI of a file of the compiler's, spelled as the client spells it if it is open.
    pub fn uri(&self, path: &Path) -> Option<Url> {
        if let Some(uri) = self.open_uri(path) {
            return Some(uri.clone());
        }
        match path.to_str().and_then(|name| self.db.library_file(name)) {
            Some(library) => self.copies.library(library.source(&self.db)).ok(),
            None => Url::from_file_path(self.respelled(path)).ok(),
        }
    }

    pub fn open_uri(&self, path: &Path) -> Option<&Url> {
        let mut open = self.files();
        open.find(|(_, file)| file.path(&self.db) == path)
            .map(|(uri, _)| uri)
    }

    /// What gets diagnostics: the open documents, latest edit first, all that they import, and
    /// their projects.
    pub fn reported(&self) -> Vec<Url> {
        let mut open: Vec<_> = self.documents.iter().collect();
        open.sort_by_key(|(_, document)| Reverse(document.version));
        let projects = self.sources().filter_map(|(_, file)| self.project(file));
        let files = self.sources().map(|(_, file)| file);
        let mut imported = self.with_imports(files);
        imported.extend(projects.map(|it| it.file()).collect::<HashSet<_>>());
        let imported = imported.iter().map(|file| file.path(&self.db));
        let closed = imported.filter(|path| self.open_uri(path).is_none());
        let open = open.into_iter().map(|(uri, _)| uri.clone());
        open.chain(closed.filter_map(|path| self.uri(path)))
            .collect()
    }

    /// The paths on the disk that the open documents depend on, in order.
    pub fn import_paths(&self) -> Vec<PathBuf> {
        let paths = self
            .sources()
            .flat_map(|(_, file)| file.import_paths(&self.db));
        let folders = self.sources().map(|(_, file)| file.folder(&self.db));
        let paths = paths.chain(folders.flat_map(Project::candidates));
        Vec::from_iter(paths.collect::<BTreeSet<_>>())
    }

    /// Whether this document gives another open one its settings, its values or an import.
    pub fn affects_others(&self, uri: &Url) -> bool {
        let file = match self.subject(uri) {
            Some(Subject::Source(context)) => context.file,
            other => return matches!(other, Some(Subject::Project(_))),
        };
        let mut others = self.sources().filter(|&(_, other)| other != file);
        let imports = |from: File, to: File| from.with_imports(&self.db).contains(&to);
        let chosen = self.chosen().map(|function| function.context.file);
        let has_values = |it| chosen.is_some_and(|chosen| imports(chosen, it));
        others.any(|(_, other)| imports(other, file) || has_values(file) && has_values(other))
    }

    /// The open files, those in the folders, and all that they import, in order of path.
    pub fn all_files(&self) -> Vec<File> {
        let poll = || self.db.unwind_if_revision_cancelled();
        self.files_with(&self.search.run(&self.folders, poll))
    }

    /// The same, but a large workspace may have gained files since.
    pub fn recent_files(&self) -> Vec<File> {
        let recent = self.search.recent();
        recent.map_or_else(|| self.all_files(), |paths| self.files_with(&paths))
    }

    fn files_with(&self, paths: &[PathBuf]) -> Vec<File> {
        let found = paths.iter().map(|path| self.db.file(path));
        self.with_imports(self.sources().map(|(_, file)| file).chain(found))
    }

    /// A real path, through the link by which the client knows its folder.
    fn respelled(&self, path: &Path) -> PathBuf {
        let spellings = self.spellings.get_or_init(|| {
            let open = self.documents.values().filter_map(|it| it.path.parent());
            let mut open: Vec<_> = open.collect();
            open.sort();
            open.dedup();
            let named = self.folders.iter().map(PathBuf::as_path).chain(open);
            named
                .filter_map(|it| Some((it.canonicalize().ok()?, it.to_owned())))
                .collect()
        });
        let through =
            |(real, named): &(PathBuf, PathBuf)| Some(named.join(path.strip_prefix(real).ok()?));
        spellings
            .iter()
            .find_map(through)
            .unwrap_or_else(|| path.to_owned())
    }

    fn with_imports(&self, files: impl Iterator<Item = File>) -> Vec<File> {
        let all: HashSet<_> = files.flat_map(|file| file.with_imports(&self.db)).collect();
        let mut all = Vec::from_iter(all);
        all.sort_by_key(|file| file.path(&self.db));
        all
    }

    fn sources(&self) -> impl Iterator<Item = (&Url, File)> {
        (self.files()).filter(|(_, file)| !is_project(file.path(&self.db)))
    }

    /// The open sources and projects.
    fn files(&self) -> impl Iterator<Item = (&Url, File)> {
        self.documents
            .iter()
            .filter_map(|(uri, document)| match document.role {
                Role::Source(file) => Some((uri, file)),
                Role::Assembly | Role::Library => None,
            })
    }

    fn library_file(&self, path: &Path) -> Option<File> {
        self.db.library_file(&copies::library_name(path)?)
    }
}
