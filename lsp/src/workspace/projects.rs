//! Gives the sources the import paths and constants of their `fmag.toml`.

use std::collections::HashMap;
use std::path::Path;

use fmag_lang::internal::project::{Project, Settings};
use fmag_lang::{Database, Db, File};
use url::Url;

use super::{Role, Workspace, file_path};

/// Some sources, each with the settings of its project.
#[derive(Default)]
pub struct Roots(Vec<(File, Settings)>);

impl Roots {
    fn of(db: &Database, files: impl Iterator<Item = File>) -> Self {
        let mut known = HashMap::new();
        let settings = |file: File| {
            let find = || Project::find(db, file.folder(db)).map(|it| it.settings().clone());
            let found = known.entry(file.folder(db)).or_insert_with(find);
            (file, found.clone().unwrap_or_default())
        };
        let sources = files.filter(|file| !is_project(file.path(db)));
        Self(sources.map(settings).collect())
    }

    /// Whether the compiler's database needs to know any of it.
    fn matter(&self) -> bool {
        let matters = |it: &Settings| !it.import_paths.is_empty() || !it.constants.is_empty();
        self.0.iter().any(|(_, settings)| matters(settings))
    }

    fn apply(&self, db: &mut Database) {
        db.configure(&Vec::from_iter(self.0.iter().map(|it| (it.0, &it.1))));
    }
}

pub fn is_project(path: &Path) -> bool {
    path.file_name().is_some_and(|it| it == Project::FILE_NAME)
}

impl Workspace {
    /// Reads the projects of the open sources anew.
    pub(super) fn find_projects(&mut self) {
        let mut open = Vec::from_iter(self.documents.values());
        open.sort_by_key(|document| &document.path);
        let files = open.iter().filter_map(|document| match document.role {
            Role::Source(file) => Some(file),
            Role::Assembly | Role::Library => None,
        });
        self.roots = Roots::of(&self.db, files);
        self.configure();
    }

    /// An edit can change what a file imports. That takes parsing, which most can be spared.
    pub(super) fn configure(&mut self) {
        self.is_configured |= self.roots.matter();
        if self.is_configured {
            self.roots.apply(&mut self.db);
        }
    }

    /// Prepares for a question about a file that is not open.
    pub fn notice_file(&mut self, uri: &Url) -> bool {
        let is_changed = self.notice_whole_disk();
        let file = file_path(uri).map(|path| self.db.file(&path));
        self.adopt(&Roots::of(&self.db, file.into_iter()));
        is_changed
    }

    /// Prepares for a question whose answer must hold for every file, however it imports.
    pub fn notice_all_files(&mut self) -> bool {
        let is_changed = self.notice_whole_disk();
        let has_project = |it: &&_| Project::find(&self.db, it).is_some();
        if self.is_configured || self.folders.iter().any(|it| has_project(&it.as_path())) {
            let paths = self.search.run(&self.folders, || {});
            let roots = Roots::of(&self.db, paths.iter().map(|path| self.db.file(path)));
            self.adopt(&roots);
        }
        is_changed
    }

    /// Where the two differ, the open sources have the last word.
    fn adopt(&mut self, others: &Roots) {
        self.is_configured |= others.matter();
        if self.is_configured {
            others.apply(&mut self.db);
            self.configure();
        }
    }
}
