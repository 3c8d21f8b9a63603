//! A variable in place of a function's results, so that it can be drawn.

use std::collections::BTreeSet;

use fmag_bytecode::{Leaf, Program};
use fmag_ir::internal::{Event, Mark};

use super::{Point, Tracer, bound_at, tracer};
use crate::build::Request;
use crate::lower::MOST_WATCHED;
use crate::parse::LocalId;
use crate::wording::list;
use crate::{Db, Item, spelling};

const MOST_LISTED: usize = 12;

/// The most components that a picture can have.
const MOST_DRAWN: usize = 4;

#[salsa::tracked]
fn shown<'db>(db: &'db dyn Db, request: Request<'db>, path: String) -> Result<Program, String> {
    let tracer = tracer(db, request).as_ref();
    tracer
        .map_err(|_| "the function has an error")?
        .compile(db, &path)
}

impl<'db> Tracer<'db> {
    /// The paths that [`Self::showing`] takes, in source order and the entry's first.
    pub fn variables(&self, db: &'db dyn Db) -> Vec<String> {
        let locals = self
            .bindings(db)
            .map(|(mark, local)| (mark.function, local));
        let mut paths = Vec::new();
        for (function, local) in locals.collect::<BTreeSet<_>>() {
            paths.extend(
                self.leaves(db, function, local)
                    .into_iter()
                    .map(|it| it.name),
            );
        }
        let mut seen = BTreeSet::new();
        paths.retain(|path| seen.insert(path.clone()));
        paths
    }

    /// What a local is called: `d` in the entry, and `shade::d` in a function that it calls.
    pub fn variable(&self, db: &'db dyn Db, item: Item<'db>, local: LocalId) -> String {
        let name = &item.syntax(db)[local].name.text;
        match item == self.items[0] {
            true => name.to_string(),
            false => format!("{}::{name}", item.name(db)),
        }
    }

    /// The program that gives the last value of a variable on its path, or zeros if it has none.
    /// The path may go on into the variable, as `p.x` does. A distance field keeps its distance
    /// before a vector, which then paints it.
    pub fn showing(&self, db: &'db dyn Db, path: &str) -> Result<&'db Program, String> {
        shown(db, self.request, path.to_owned())
            .as_ref()
            .map_err(String::clone)
    }

    fn compile(&self, db: &'db dyn Db, path: &str) -> Result<Program, String> {
        let locals = self
            .bindings(db)
            .map(|(mark, local)| (mark.function, local));
        let select = |&(function, local): &(usize, LocalId)| {
            let components = Leaf::select(&self.leaves(db, function, local), path)?;
            Some(((function, local), components))
        };
        let locals = BTreeSet::from_iter(locals);
        let mut named = Vec::from_iter(locals.iter().filter_map(select));
        let Some((_, components)) = named.last().cloned() else {
            return Err(self.unknown(db, path));
        };
        if components.len() > MOST_DRAWN {
            let mut parts = self.variables(db).into_iter();
            let part = parts.find(|it| it.starts_with(path)).unwrap_or_default();
            let count = components.len();
            return Err(format!(
                "`{path}` has {count} numbers; name a part, such as `{part}`"
            ));
        }
        // Of two variables of one name and different types, the later one shadows the earlier.
        named.retain(|it| it.1 == components);
        let is_named = |(mark, local): &(&Mark, LocalId)| {
            (named.binary_search_by_key(&(mark.function, *local), |it| it.0)).is_ok()
        };
        let marks = self.bindings(db).filter(is_named).map(|it| it.0);
        let is_field = self
            .interface
            .inputs
            .first()
            .is_some_and(|it| it.width == 3)
            && self
                .interface
                .results
                .first()
                .is_some_and(|it| it.width == 1);
        let paints = is_field && components.len() > 1;
        let poll = || db.unwind_if_revision_cancelled();
        (self.trace.last_value(marks, components, paints, &poll)).map_err(|error| error.to_string())
    }

    fn unknown(&self, db: &'db dyn Db, path: &str) -> String {
        let (known, function) = (self.variables(db), self.items[0].name(db));
        if self.declares(db, path) {
            return format!(
                "`{path}` is never reached: no input within the ranges of `{function}` leads to it"
            );
        }
        let advice = match spelling::closest(path, known.iter().map(String::as_str)) {
            Some(closest) => format!("; did you mean `{closest}`?"),
            None => {
                let listed = known.iter().take(MOST_LISTED).map(|it| format!("`{it}`"));
                let more = if known.len() > MOST_LISTED {
                    ", …"
                } else {
                    ""
                };
                format!("; it has {}{more}", list(listed))
            }
        };
        format!(
            "`{function}` has no variable `{}`{advice}",
            path.escape_debug()
        )
    }

    /// Whether the source has the variable, be it in code that was left out of the trace.
    fn declares(&self, db: &'db dyn Db, path: &str) -> bool {
        let items = self.items.iter().enumerate();
        let mut own = items.filter(|(_, item)| !item.file(db).is_library(db));
        own.any(|(function, item)| {
            let mut locals = (0..item.syntax(db).locals.len() as u32).map(LocalId);
            locals.any(|local| Leaf::select(&self.leaves(db, function, local), path).is_some())
        })
    }

    fn bindings(&self, db: &'db dyn Db) -> impl Iterator<Item = (&Mark, LocalId)> {
        let observed = (self.trace.marks().iter()).filter(|it| it.event == Event::Observed);
        observed.filter_map(move |mark| {
            Some((
                mark,
                bound_at(db, self.items[mark.function], Point::of(mark.site)?)?,
            ))
        })
    }

    fn leaves(&self, db: &'db dyn Db, function: usize, local: LocalId) -> Vec<Leaf> {
        let item = self.items[function];
        let its_type = item.meaning(db).local_type(local);
        its_type.leaves(&self.variable(db, item, local), MOST_WATCHED)
    }
}
