//! Finding a project, and the programs that it lists.

use std::path::{Component, Path, PathBuf};

use anyhow::{Result, anyhow};
use fmag_lang::internal::project::Project;
use fmag_lang::{Database, Diagnostic};
use glob::{MatchOptions, Pattern};

use crate::messages::MessageOptions;

/// A source that a project lists.
pub struct Listed {
    pub source: PathBuf,
    /// Its path below the part of its pattern that has no wildcard.
    pub name: PathBuf,
}

/// The project in or above a folder, by default the current one. A mistake in it is a failure.
pub fn find(folder: Option<&Path>, messages: &MessageOptions) -> Result<Option<Project>> {
    let project = Project::find(&Database::new(), folder.unwrap_or(Path::new("")));
    messages.report(project.as_ref().map_or(&[], Project::diagnostics))?;
    Ok(project)
}

/// The files that `programs` names, each once.
pub fn programs(project: &Project, messages: &MessageOptions) -> Result<Vec<Listed>> {
    let (mut all, mut errors) = (Vec::<Listed>::new(), Vec::<Diagnostic>::new());
    if project.programs().is_empty() {
        let message = "the project lists no programs; add `programs = [\"*.sl\"]`, or name a FILE";
        errors.push(Project::fault(project.start().clone(), message));
    }
    for (pattern, place) in project.programs() {
        match matches(project.folder(), pattern) {
            Ok(found) => all.extend(found),
            Err(error) => errors.push(Project::fault(place.clone(), error.to_string())),
        }
    }
    messages.report(&errors)?;
    all.sort_by(|a, b| a.source.cmp(&b.source));
    all.dedup_by(|a, b| a.source == b.source);
    Ok(all)
}

fn matches(folder: &Path, pattern: &str) -> Result<Vec<Listed>> {
    let parts = Path::new(pattern).parent().into_iter();
    let is_plain = |part: &Component| !part.as_os_str().to_string_lossy().contains(['*', '?', '[']);
    let fixed = parts.flat_map(Path::components).take_while(is_plain);
    let fixed = folder.join(PathBuf::from_iter(fixed));
    let fixed = fixed.strip_prefix(".").unwrap_or(&fixed);

    let whole = Path::new(&Pattern::escape(&folder.to_string_lossy())).join(pattern);
    let options = MatchOptions {
        case_sensitive: false,
        require_literal_leading_dot: true,
        ..MatchOptions::new()
    };
    let paths = glob::glob_with(&whole.to_string_lossy(), options);
    let mut found = Vec::new();
    for path in paths.map_err(|error| anyhow!("invalid pattern: {}", error.msg))? {
        let path = path?;
        let source = path.strip_prefix(".").unwrap_or(&path);
        let name = source
            .strip_prefix(fixed)
            .ok()
            .or(source.file_name().map(Path::new));
        found.extend(name.filter(|_| source.is_file()).map(|name| Listed {
            source: source.to_owned(),
            name: name.to_owned(),
        }));
    }
    match found.is_empty() {
        true => Err(anyhow!("no file matches `{}`", pattern.escape_debug())),
        false => Ok(found),
    }
}
