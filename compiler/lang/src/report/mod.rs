//! The diagnostics of a whole file.

mod breaches;
mod cost;
mod fixes;
mod items;
mod size;
mod test_functions;

pub(crate) use fixes::fit as fit_fixes;

use fmag_bytecode::MAX_INSTRUCTIONS;

use crate::attributes::AttributeKind;
use crate::build::Built;
use crate::cost::size::inlined_sizes;
use crate::item::{Place, parse};
use crate::limits::{MAX_DIAGNOSTICS, MAX_ITEMS};
use crate::lower::{self, Stop, Tally};
use crate::parse::ItemKind;
use crate::{Code, Db, Diagnostic, File, Item, Options, Span, project};

type Report<'db> = Diagnostic<Place<'db>>;

impl File {
    /// The errors and warnings that lie in this file, in source order.
    ///
    /// The options matter for `@budget`. Imported files have diagnostics of their own.
    pub fn diagnostics(self, db: &dyn Db, options: Options) -> Vec<Diagnostic> {
        file_diagnostics(db, self, Some(options))
    }

    /// Those of its diagnostics that need no code: syntax, names, types and recursion.
    pub fn quick_diagnostics(self, db: &dyn Db) -> Vec<Diagnostic> {
        file_diagnostics(db, self, None)
    }

    /// The diagnostics of this file and of all that it imports: what `fmagc check` prints.
    pub fn diagnostics_with_imports(self, db: &dyn Db, options: Options) -> Vec<Diagnostic> {
        let files = self.with_imports(db).into_iter();
        files.flat_map(|it| it.diagnostics(db, options)).collect()
    }

    /// All that `fmagc build` does: the entry function's code, unless there is an error, and the
    /// diagnostics of this file and its imports.
    pub fn build<'db>(
        self,
        db: &'db dyn Db,
        entry: Option<&str>,
        options: Options,
    ) -> (Option<&'db Built<'db>>, Vec<Diagnostic>) {
        build(db, self, entry, options)
    }
}

/// Without options, nothing is lowered or compiled.
fn file_diagnostics(db: &dyn Db, file: File, options: Option<Options>) -> Vec<Diagnostic> {
    let source = file.source(db);
    if let Some(excess) = file.excess_item(db) {
        let message = format!(
            "the file is over the limit of {MAX_ITEMS} functions, constants, structs and imports"
        );
        let error = Diagnostic::new(Code::Limit, source.locate(excess), message);
        return vec![
            error
                .label("this is one too many")
                .hint("split it into several files"),
        ];
    }
    let mut all = Vec::new();
    let mut reports = Vec::from_iter(unreadable(db, file));
    reports.extend(
        file.imports(db)
            .iter()
            .filter_map(|import| import.error.clone()),
    );
    let (mut errors, mut is_full) = (0, false);
    for &item in file.items(db) {
        let locate = |span: &Span| source.locate(span.shifted(item.span(db).start));
        all.extend(parse(db, item).diagnostics.iter().map(|it| it.map(locate)));
        let found = &item.meaning(db).diagnostics;
        errors += found.iter().filter(|it| it.is_error()).count();
        reports.extend_from_slice(found);
        is_full = all.len() + errors > MAX_DIAGNOSTICS;
        if is_full {
            break;
        }
    }
    if !is_full {
        all.extend(project::misfits(db, file));
        reports.extend_from_slice(items::across_items(db, file));
        if let Some(options) = options {
            code_errors(db, file, options, &mut reports);
        }
    }
    all.extend(reports.iter().map(|it| it.map(|place| place.locate(db))));
    truncate(&mut all);
    all.iter_mut().for_each(fixes::fit);
    all.sort_by_key(|it| it.primary.location.span.start);
    all
}

fn unreadable<'db>(db: &'db dyn Db, file: File) -> Option<Report<'db>> {
    let cause = file.contents(db).error.as_ref()?;
    let code = cause.code(Code::Unreadable);
    let message = format!("cannot read `{}`: {cause}", file.path(db).display());
    Some(Diagnostic::new(code, Place::Top(file), message))
}

/// Adds the errors that only show when values are computed and code is made.
fn code_errors<'db>(db: &'db dyn Db, file: File, options: Options, reports: &mut Vec<Report<'db>>) {
    if let Some(error) = size::too_many_numbers(db, file).or_else(|| size::certain_excess(db, file))
    {
        return reports.push(error);
    }
    let (mut tally, mut functions) = (Tally::default(), Vec::new());
    for &item in file.items(db) {
        let stop = match item.declares(db) {
            ItemKind::Function => {
                let lowered = lower::lower(db, item).as_ref();
                if let Some(limit) = lowered.ok().and_then(|it| tally.add(it.work)) {
                    return reports.push(size::too_large_together(db, item, &limit));
                }
                functions.push(item);
                lowered.err()
            }
            ItemKind::Constant => lower::constant(db, item).as_ref().err(),
            ItemKind::Struct => lower::checked_leaves(db, item).as_ref().err(),
            ItemKind::Import | ItemKind::Invalid => None,
        };
        if let Some(Stop::Error(error)) = stop {
            reports.push(Report::clone(error));
            // Reaching a limit takes long, and the refusal must not.
            if error.code == Code::Limit {
                return;
            }
        }
    }
    let sizes = inlined_sizes(db, &functions, MAX_INSTRUCTIONS);
    if let Some(error) = size::first_too_large(db, &functions, &sizes, options) {
        return reports.push(error);
    }
    reports.extend(breaches::in_file(db, file, &sizes));
    let has_budget = |item: &&Item| item.syntax(db).attribute(AttributeKind::Budget).is_some();
    for (rank, &item) in file.items(db).iter().filter(has_budget).enumerate() {
        reports.extend(cost::overruns(db, item, options, rank));
    }
}

/// Keeps to the limit, dropping warnings before errors.
fn truncate(all: &mut Vec<Diagnostic>) {
    if all.len() > MAX_DIAGNOSTICS {
        all.sort_by_key(|it| (it.severity(), it.primary.location.span.start));
        all.truncate(MAX_DIAGNOSTICS);
        let note = format!("only {MAX_DIAGNOSTICS} diagnostics are reported for a file");
        all[MAX_DIAGNOSTICS - 1].notes.push(note);
    }
}

fn build<'db>(
    db: &'db dyn Db,
    file: File,
    entry: Option<&str>,
    options: Options,
) -> (Option<&'db Built<'db>>, Vec<Diagnostic>) {
    let mut diagnostics = file.diagnostics_with_imports(db, options);
    if diagnostics.iter().any(Diagnostic::is_error) {
        return (None, diagnostics);
    }
    match file.entry(db, entry).map(|item| item.compile(db, options)) {
        Ok(Ok(built)) => return (Some(built), diagnostics),
        Err(error) => diagnostics.push(*error),
        Ok(Err(failure)) => diagnostics.extend(match failure.diagnostic(db) {
            Some(error) => vec![error],
            None => unexplained(db, failure.item, options),
        }),
    }
    (None, diagnostics)
}

/// The errors of a function that failed although the user's files have none.
fn unexplained<'db>(db: &'db dyn Db, item: Item<'db>, options: Options) -> Vec<Diagnostic> {
    let mut errors = item.file(db).diagnostics(db, options);
    errors.retain(Diagnostic::is_error);
    if errors.is_empty() {
        let message = format!("internal compiler error: `{}` has no code", item.name(db));
        errors.push(Diagnostic::new(
            Code::Internal,
            item.name_place(db).locate(db),
            message,
        ));
    }
    errors
}
