//! Finds a function that is too large without compiling every function.

use fmag_bytecode::MAX_INSTRUCTIONS;

use super::{Report, cost};
use crate::cost::size::{Sizes, outermost};
use crate::limits::MAX_CONSTANT_NUMBERS;
use crate::lower::{Stop, Tally, excess_constant, least_work};
use crate::{Code, Db, Diagnostic, File, Item, Options};

pub(super) fn too_many_numbers<'db>(db: &'db dyn Db, file: File) -> Option<Report<'db>> {
    let place = excess_constant(db, file)?.name_place(db);
    let message = format!(
        "together, the constants and structs of this file are over the limit of {MAX_CONSTANT_NUMBERS} numbers"
    );
    let error = Diagnostic::new(Code::Limit, place, message).label("the limit is passed here");
    Some(error.hint("use shorter arrays, or split the file"))
}

/// The error for a file whose loops are sure to pass a limit, found without unrolling them.
pub(super) fn certain_excess<'db>(db: &'db dyn Db, file: File) -> Option<Report<'db>> {
    let mut tally = Tally::default();
    file.items(db)
        .iter()
        .find_map(|&item| match least_work(db, item) {
            Ok(work) => Some(too_large_together(db, item, &tally.add(*work)?)),
            Err(Stop::Error(error)) => Some(Report::clone(error)),
            Err(Stop::Unsound) => None,
        })
}

pub(super) fn too_large_together<'db>(
    db: &'db dyn Db,
    last: Item<'db>,
    limit: &str,
) -> Report<'db> {
    let message = format!("together, the functions of this file are over the limit of {limit}");
    Diagnostic::new(Code::Limit, last.name_place(db), message)
        .label("the limit is passed here")
        .hint("use fewer iterations, or split the file")
}

/// Compiles only the outermost functions that may be too large. The estimate takes in branches
/// that will be removed, so the code generator has the last word.
pub(super) fn first_too_large<'db>(
    db: &'db dyn Db,
    functions: &[Item<'db>],
    sizes: &Sizes<'db>,
    options: Options,
) -> Option<Report<'db>> {
    let large = functions
        .iter()
        .filter(|item| sizes[item].most > MAX_INSTRUCTIONS);
    let mut outermost = outermost(sizes, large.copied().collect()).into_iter();
    let options = options.with_max_registers(None);
    outermost.find_map(|item| cost::refusal(db, item.compile(db, options).err()?))
}
