//! The compiler's diagnostics, worded for an editor.

use fmag_lang::internal::syntax::Declaration;
use fmag_lang::{Code, Diagnostic, Span};

use crate::Context;
use crate::function::Function;

/// How far to look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// Syntax, names and types, which never take long.
    Checked,
    /// Also budgets and limits.
    Compiled,
}

pub fn diagnostics(context: Context, depth: Depth) -> Vec<Diagnostic> {
    let Context { db, file, .. } = context;
    match depth {
        _ if file.is_library(db) => Vec::new(),
        Depth::Checked => file.quick_diagnostics(db),
        Depth::Compiled => {
            let mut all = file.diagnostics(db, context.options());
            let overruns = Vec::from_iter(overruns(context).filter(|it| !all.contains(it)));
            all.extend(overruns);
            all
        }
    }
}

/// As in `fmagc check`, a limit on registers holds for the entry, or for all of a library.
fn overruns(context: Context<'_>) -> impl Iterator<Item = Diagnostic> {
    let (db, options) = (context.db, context.options());
    let entry = || context.file.entry(db, None).map(|entry| vec![entry]);
    let library = |_| {
        let mut functions = Function::all(context);
        let affordable = Function::affordable(context, &functions);
        functions.retain(|it| affordable.contains(&it.item) && !it.is_test());
        functions.iter().map(|it| it.item).collect()
    };
    let held = options
        .max_registers
        .map(|_| entry().unwrap_or_else(library));
    let failures = held
        .into_iter()
        .flatten()
        .filter_map(move |it| it.compile(db, options).err());
    let errors = failures.filter_map(|failure| failure.diagnostic(db));
    errors.filter(|error| error.code == Code::Registers)
}

/// The path of each import that leads to an error, with the first such error.
pub fn broken_imports(context: Context) -> Vec<(Span, Diagnostic)> {
    let db = context.db;
    let first_error = |file| {
        let all = diagnostics(Context { file, ..context }, Depth::Checked);
        all.into_iter().find(Diagnostic::is_error)
    };
    let broken = context.file.imports(db).iter().filter_map(|import| {
        let Declaration::Import { path, .. } = &import.item().syntax(db).declaration else {
            return None;
        };
        let error = import
            .file()?
            .with_imports(db)
            .into_iter()
            .find_map(first_error)?;
        Some((import.item().span_of(db, path.tokens), error))
    });
    broken.collect()
}

/// The headline, and under it the notes and hints.
pub fn message(diagnostic: &Diagnostic) -> String {
    let notes = diagnostic
        .notes
        .iter()
        .map(|note| format!("\nnote: {note}"));
    let hints = diagnostic
        .hints
        .iter()
        .map(|hint| format!("\nhelp: {}", hint.message));
    diagnostic.message.clone() + &notes.chain(hints).collect::<String>()
}

/// Whether the code that it points at has no effect, so that an editor may fade it.
pub fn marks_idle_code(code: Code) -> bool {
    matches!(
        code,
        Code::UnusedVariable | Code::UnusedConstant | Code::UnusedImport | Code::Unreachable
    )
}

pub fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    let first = letters.next().map(|letter| letter.to_ascii_uppercase());
    first.into_iter().chain(letters).collect()
}
