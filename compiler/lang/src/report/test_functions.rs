//! What a `@test` must be, and that no program can reach one.

use super::Report;
use crate::names::Import;
use crate::types::Type;
use crate::{Code, Db, Diagnostic, File};

pub(super) fn misuses<'db>(db: &'db dyn Db, file: File) -> Vec<Report<'db>> {
    let mut errors = Vec::new();
    let imported = file.imports(db).iter().filter_map(Import::file);
    if imported.chain([file]).all(|it| it.tests(db).is_empty()) {
        return errors;
    }
    for &item in file.items(db) {
        if !item.is_test(db) {
            let calls = item.meaning(db).uses.iter();
            for &(test, tokens) in calls.filter(|it| it.0.is_test(db)) {
                let message = format!("`{}` is a test, so only a test can call it", test.name(db));
                let error = Diagnostic::new(Code::Test, item.place(tokens), message)
                    .label("called here")
                    .cause(test.name_place(db), "this has `@test`");
                errors.push(error.hint("rename the test, or move what both need into a function"));
            }
        } else if let (Some(function), Some(header)) =
            (item.syntax(db).function(), item.function_header(db))
            && header.result != Type::Bool
            && !header.result.is_unknown()
        {
            let message = format!("a test returns `bool`, not `{}`", header.result);
            let error = Diagnostic::new(Code::Test, item.place(function.result.tokens), message)
                .label("expected `bool`");
            errors.push(error.hint("return a comparison, such as `abs(got - expected) < 1e-5`"));
        }
    }
    errors
}
