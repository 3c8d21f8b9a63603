//! Why a function has no program, and where to mend that.

use std::collections::HashSet;
use std::fmt;

use fmag_lang::{Diagnostic, Failure, File, Item, Location};

use crate::Context;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Obstacle {
    pub message: String,
    pub location: Option<Location>,
}

impl Obstacle {
    pub fn of<'db>(context: Context<'db>, item: Item<'db>, failure: &Failure<'db>) -> Self {
        let Context { db, .. } = context;
        let unexplained = || {
            format!(
                "there is an error in `{}` or in what it uses",
                item.name(db)
            )
        };
        let error = (failure.diagnostic(db))
            .or_else(|| nearest_error(context, item, |file| file.quick_diagnostics(db)))
            .or_else(|| {
                nearest_error(context, item, |file| {
                    file.diagnostics(db, context.options())
                })
            })
            .or_else(|| any_error(context));
        error.map_or_else(|| unexplained().into(), Self::from)
    }
}

impl From<String> for Obstacle {
    fn from(message: String) -> Self {
        Self {
            message,
            location: None,
        }
    }
}

impl From<Diagnostic> for Obstacle {
    fn from(error: Diagnostic) -> Self {
        Self {
            message: error.message,
            location: Some(error.primary.location),
        }
    }
}

/// `a.sl:3:9: message`. A lens has no room for the folders.
impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Location { source, span }) = &self.location {
            let name = source.path().file_name().unwrap_or_default().display();
            let at = source.position(span.start);
            write!(f, "{name}:{}:{}: ", at.line, at.column)?;
        }
        f.write_str(&self.message)
    }
}

/// The first error in an item, or else in what it uses, or else in what that uses.
fn nearest_error<'db>(
    Context { db, .. }: Context<'db>,
    root: Item<'db>,
    diagnostics: impl Fn(File) -> Vec<Diagnostic>,
) -> Option<Diagnostic> {
    let (mut items, mut seen) = (vec![root], HashSet::from([root]));
    let (mut errors, mut files) = (Vec::new(), HashSet::new());
    let mut next = 0;
    while let Some(&item) = items.get(next) {
        let file = item.file(db);
        if files.insert(file) {
            errors.extend(
                diagnostics(file)
                    .into_iter()
                    .filter(Diagnostic::is_error)
                    .map(|it| (file, it)),
            );
        }
        let is_inside = |(home, error): &(File, Diagnostic)| {
            *home == file && item.span(db).touches(error.primary.location.span.start)
        };
        if let Some(index) = errors.iter().position(is_inside) {
            return Some(errors.swap_remove(index).1);
        }
        let used = item.meaning(db).used_items();
        items.extend(used.filter(|&it| !it.file(db).is_library(db) && seen.insert(it)));
        next += 1;
    }
    None
}

/// An import that fails, or an item that cannot be read, leaves no error where it is used.
fn any_error(Context { db, file, .. }: Context) -> Option<Diagnostic> {
    let mut all = (file.with_imports(db).into_iter()).flat_map(|it| it.quick_diagnostics(db));
    all.find(Diagnostic::is_error)
}
