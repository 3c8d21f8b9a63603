//! Finds a function that is too large without compiling every function.

use fmag_bytecode::MAX_INSTRUCTIONS;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Report, cost};
use crate::lower::{Tally, lower};
use crate::{Db, File, Item, Options, graph};

/// Counts the operations that inlining could give, and compiles only where they are too many.
/// The count takes in branches that will be removed, so the code generator has the last word.
pub(super) fn first_too_large<'db>(
    db: &'db dyn Db,
    file: File,
    options: Options,
) -> Option<Report<'db>> {
    let functions = || {
        file.items(db)
            .iter()
            .copied()
            .filter(|item| item.is_function(db))
    };
    let (mut tally, mut lowered) = (Tally::default(), FxHashMap::default());
    let walk = graph::walk(functions(), |item| {
        // Imported files may hold any amount of code.
        let own = tally
            .excess()
            .is_none()
            .then(|| lower(db, item).as_ref().ok());
        if let Some(own) = own {
            own.inspect(|it| drop(tally.add(it)));
            lowered.insert(item, own);
        }
        own.flatten()
            .into_iter()
            .flat_map(|it| &it.calls)
            .map(|call| call.0)
    });
    let mut sizes: FxHashMap<Item, usize> = FxHashMap::default();
    for item in walk.order {
        let inlined = |&(callee, count): &(Item, usize)| {
            sizes.get(&callee).unwrap_or(&0).saturating_mul(count)
        };
        let size = match lowered.get(&item) {
            Some(Some(own)) => own
                .calls
                .iter()
                .map(inlined)
                .fold(own.work.operations, usize::saturating_add),
            Some(None) => 0,
            None => usize::MAX,
        };
        sizes.insert(item, size);
    }
    if sizes.values().all(|&size| size <= MAX_INSTRUCTIONS) {
        return None;
    }
    let is_large = |item: &Item| sizes.get(item).is_some_and(|&size| size > MAX_INSTRUCTIONS);
    let called: FxHashSet<_> = functions()
        .filter(is_large)
        .flat_map(|item| item.uses_in_file(db))
        .collect();
    let mut outermost = functions().filter(|item| is_large(item) && !called.contains(item));
    let options = options.with_max_registers(None);
    outermost.find_map(|item| cost::refusal(db, item.compile(db, options).err()?))
}
