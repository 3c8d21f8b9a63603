//! Building all the programs of a project.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::{Arguments, Emit, build};
use crate::failure::usage;
use crate::input::is_standard;
use crate::project::{self, Listed};

pub fn build_all(arguments: &Arguments, emit: Emit, folder: Option<&Path>) -> Result<()> {
    let compile = &arguments.compile;
    let extension = match emit {
        Emit::Fmag => "fmag",
        Emit::Asm => "fasm",
        Emit::Ir => return usage("`--emit ir` needs a FILE"),
    };
    let output = arguments.output.as_deref();
    if output.is_some_and(is_standard) || matches!(arguments.depfile, Some(Some(_))) {
        return usage(
            "a project has an output for each program, so `-o` takes a folder, and `--depfile` no PATH",
        );
    }
    let project = match (project::find(folder, &compile.messages)?, folder) {
        (Some(project), _) => project,
        (None, Some(folder)) => bail!(
            "{}: it is a directory, and there is no fmag.toml in or above it",
            folder.display()
        ),
        (None, None) => {
            return usage(
                "name a FILE, or list `programs` in an fmag.toml in or above this folder",
            );
        }
    };
    let listed = project::programs(&project, &compile.messages)?;
    let mut targets = targets(&listed, output.or(project.output()), extension)?.into_iter();
    let sources = Vec::from_iter(listed.into_iter().map(|it| it.source));
    compile.for_each(&sources, |source| {
        let target = targets.next().expect("there is one for each source");
        if let Some(folder) = target.parent() {
            fs::create_dir_all(folder)
                .with_context(|| format!("cannot create {}", folder.display()))?;
        }
        build(arguments, emit, source, &target)
    })?;
    let constants = project.settings().constants.iter();
    let unused = constants.filter(|it| !compile.has_met(it));
    compile.report(&Vec::from_iter(unused.filter_map(|it| it.unused())))
}

/// Where each program goes, unless two would go to one place.
fn targets(listed: &[Listed], folder: Option<&Path>, extension: &str) -> Result<Vec<PathBuf>> {
    let (mut targets, mut owners) = (Vec::new(), HashMap::new());
    for Listed { source, name } in listed {
        let target = folder.map_or(source.clone(), |folder| folder.join(name));
        let target = target.with_extension(extension);
        if let Some(other) = owners.insert(target.clone(), source) {
            let [other, source, target] = [other, source, &target].map(|it| it.display());
            bail!("{other} and {source} would both be built as {target}; rename one");
        }
        targets.push(target);
    }
    Ok(targets)
}
