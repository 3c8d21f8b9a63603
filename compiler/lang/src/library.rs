//! The standard library as the compiler sees it, for the tools that document and export it.

use fmag_ir::Module;

use crate::types::Header;
use crate::{Database, Db, Diagnostic, File, Options};

/// The files of the prelude, and then the modules.
pub fn files(db: &dyn Db) -> Vec<File> {
    let modules = fmag_stdlib::PRELUDE.iter().chain(fmag_stdlib::MODULES);
    modules
        .filter_map(|module| db.library_file(module.name))
        .collect()
}

/// The prelude's scalar functions and all that they call, as the text that
/// [`Module::with_math`] reads. Each has its plain name, such as `div` or `sin`.
pub fn math_ir() -> Result<String, Vec<Diagnostic>> {
    let db = Database::without_files();
    let prelude = &files(&db)[..fmag_stdlib::PRELUDE.len()];
    let all = prelude
        .iter()
        .flat_map(|file| file.diagnostics(&db, Options::default()));
    let errors: Vec<_> = all.filter(Diagnostic::is_error).collect();
    if !errors.is_empty() {
        return Err(errors);
    }
    let items = prelude.iter().flat_map(|file| file.items(&db));
    let is_offered = |name: &str| !name.starts_with('_');
    let scalar = items.filter(|it| {
        is_offered(it.name(&db))
            && it
                .function_header(&db)
                .is_some_and(Header::is_componentwise)
    });
    let modules: Vec<_> = scalar
        .filter_map(|item| item.module(&db).ok())
        .map(|it| it.0)
        .collect();
    let mut functions: Vec<_> = modules.iter().flat_map(Module::functions).collect();
    functions.sort_by_key(|function| function.symbol());
    functions.dedup_by_key(|function| function.symbol());
    let texts: Vec<_> = functions.iter().map(ToString::to_string).collect();
    Ok(texts.join("\n"))
}
