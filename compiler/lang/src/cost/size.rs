//! How large functions are, without compiling them.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::file::Origin;
use crate::lower::{Tally, least_work, lower};
use crate::{Db, Item, graph};

/// A routine of the prelude holds code for many ranges, of which a call keeps about this much.
const USUAL_ROUTINE: usize = 64;

/// How many operations inlining gives for a function, with all that it calls.
#[derive(Clone, Copy)]
pub(crate) struct Size<'db> {
    pub most: usize,
    /// With the usual size for each routine of the prelude.
    pub usual: usize,
    pub calls: &'db [(Item<'db>, usize)],
}

pub(crate) type Sizes<'db> = FxHashMap<Item<'db>, Size<'db>>;

/// Those of the functions that compile quickly, smallest first: before they are optimized, they
/// have about `operations` together, or fewer.
pub fn affordable<'db>(
    db: &'db dyn Db,
    functions: &[Item<'db>],
    operations: usize,
) -> Vec<Item<'db>> {
    let sizes = inlined_sizes(db, functions, operations);
    smallest(&sizes, functions.to_vec(), operations)
}

/// [`affordable`], for functions whose sizes are known.
pub(crate) fn smallest<'db>(
    sizes: &Sizes<'db>,
    mut functions: Vec<Item<'db>>,
    operations: usize,
) -> Vec<Item<'db>> {
    functions.sort_by_cached_key(|item| sizes[item].usual);
    let mut total = 0_usize;
    functions.retain(|item| {
        total = total.saturating_add(sizes[item].usual);
        total <= operations
    });
    functions
}

/// The functions that none of the others calls.
pub(crate) fn outermost<'db>(sizes: &Sizes<'db>, mut functions: Vec<Item<'db>>) -> Vec<Item<'db>> {
    let calls = functions.iter().flat_map(|item| sizes[item].calls);
    let called = FxHashSet::from_iter(calls.map(|&(callee, _)| callee));
    functions.retain(|item| !called.contains(item));
    functions
}

/// The size of each function, and of all that they call.
///
/// Sizes above `most` are not exact, and functions are lowered only up to about that much in all.
pub(crate) fn inlined_sizes<'db>(
    db: &'db dyn Db,
    functions: &[Item<'db>],
    most: usize,
) -> Sizes<'db> {
    let (mut tally, mut sizes) = (Tally::default(), Sizes::default());
    sizes.reserve(functions.len());
    let is_large = |item| {
        least_work(db, item)
            .as_ref()
            .is_ok_and(|it| it.operations > most)
    };
    let walk = graph::walk(functions.iter().copied(), |item| {
        let is_spent = tally.operations > most || tally.excess().is_some();
        let (own, calls) = if is_spent || is_large(item) {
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
        sizes.insert(
            item,
            Size {
                most: own,
                usual: own,
                calls,
            },
        );
        calls.iter().map(|&(callee, _)| callee)
    });
    for item in walk.order {
        let mut size = sizes[&item];
        for &(callee, count) in size.calls {
            let callee = sizes[&callee];
            size.most = size.most.saturating_add(callee.most.saturating_mul(count));
            size.usual = size
                .usual
                .saturating_add(callee.usual.saturating_mul(count));
        }
        if item.file(db).origin(db) == Origin::Prelude {
            size.usual = size.usual.min(USUAL_ROUTINE);
        }
        sizes.insert(item, size);
    }
    sizes
}
