//! Finds a function that is too large without compiling every function.

use fmag_bytecode::MAX_INSTRUCTIONS;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Report, cost};
use crate::lower::{Tally, lower};
use crate::{Db, File, Item, Options, graph};

/// Compiles only the outermost functions that may be too large. The estimate takes in branches
/// that will be removed, so the code generator has the last word.
pub(super) fn first_too_large<'db>(
    db: &'db dyn Db,
    file: File,
    options: Options,
) -> Option<Report<'db>> {
    let mut large = file.items(db).to_vec();
    large.retain(|item| item.is_function(db));
    let sizes = inlined_sizes(db, &large);
    large.retain(|item| sizes[item] > MAX_INSTRUCTIONS);
    let called: FxHashSet<_> = large.iter().flat_map(|it| it.uses_in_file(db)).collect();
    let mut outermost = large.iter().filter(|item| !called.contains(item));
    let options = options.with_max_registers(None);
    outermost.find_map(|item| cost::refusal(db, item.compile(db, options).err()?))
}

/// The most operations that inlining could give for each function, and for all that they call.
fn inlined_sizes<'db>(db: &'db dyn Db, functions: &[Item<'db>]) -> FxHashMap<Item<'db>, usize> {
    let (mut tally, mut sizes) = (Tally::default(), FxHashMap::default());
    let mut calls: FxHashMap<Item, &[(Item, usize)]> = FxHashMap::default();
    let walk = graph::walk(functions.iter().copied(), |item| {
        // Imported files may hold any amount of code, which need not all be lowered.
        let (size, own) = if tally.excess().is_some() {
            (usize::MAX, &[][..])
        } else if let Ok(lowered) = lower(db, item) {
            tally.add(lowered);
            (lowered.work.operations, &lowered.calls[..])
        } else {
            (0, &[][..])
        };
        sizes.insert(item, size);
        calls.insert(item, own);
        own.iter().map(|&(callee, _)| callee)
    });
    for item in walk.order {
        let inlined = calls[&item]
            .iter()
            .map(|(callee, count)| sizes[callee].saturating_mul(*count));
        sizes.insert(item, inlined.fold(sizes[&item], usize::saturating_add));
    }
    sizes
}
