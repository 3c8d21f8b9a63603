//! How large functions are, without compiling them.

use rustc_hash::FxHashMap;

use crate::file::Origin;
use crate::lower::{Tally, least_work, lower};
use crate::{Db, Item, graph};

/// A routine of the prelude holds code for many ranges, of which a call keeps about this much.
const USUAL_ROUTINE: usize = 64;

/// Those of the functions that compile quickly, smallest first: before they are optimized, they
/// have about `operations` together, or fewer.
pub fn affordable<'db>(
    db: &'db dyn Db,
    functions: &[Item<'db>],
    operations: usize,
) -> Vec<Item<'db>> {
    let sizes = inlined_sizes(db, functions, operations, USUAL_ROUTINE);
    let mut functions = functions.to_vec();
    functions.sort_by_key(|item| sizes[item]);
    let mut total = 0_usize;
    functions.retain(|item| {
        total = total.saturating_add(sizes[item]);
        total <= operations
    });
    functions
}

/// The most operations that inlining could give for each function, and for all that they call.
///
/// A function of the prelude counts for no more than `routine`. Sizes above `most` are not exact,
/// and functions are lowered only up to about that much in all.
pub(crate) fn inlined_sizes<'db>(
    db: &'db dyn Db,
    functions: &[Item<'db>],
    most: usize,
    routine: usize,
) -> FxHashMap<Item<'db>, usize> {
    let (mut tally, mut sizes) = (Tally::default(), FxHashMap::default());
    let mut calls: FxHashMap<Item, &[(Item, usize)]> = FxHashMap::default();
    let is_large = |item| {
        least_work(db, item)
            .as_ref()
            .is_ok_and(|it| it.operations > most)
    };
    let walk = graph::walk(functions.iter().copied(), |item| {
        let is_spent = tally.operations > most || tally.excess().is_some();
        let (size, own) = if is_spent || is_large(item) {
            (usize::MAX, &[][..])
        } else if let Ok(lowered) = lower(db, item) {
            // One large function must not cost the small ones after it their turn.
            let operations = lowered.work.operations;
            tally.add(Tally {
                operations: operations.min(most / 2),
                ..lowered.work
            });
            (operations, &lowered.calls[..])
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
        let size = inlined.fold(sizes[&item], usize::saturating_add);
        let is_routine = item.file(db).origin(db) == Origin::Prelude;
        sizes.insert(item, if is_routine { size.min(routine) } else { size });
    }
    sizes
}
