//! Finds a function that is too large without compiling every function.

use fmag_bytecode::MAX_INSTRUCTIONS;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Report, cost};
use crate::lower::lower;
use crate::{Db, File, Item, Options, graph};

/// Counts the operations that inlining could give, and compiles only where they are too many.
/// The count takes in branches that will be removed, so the code generator has the last word.
pub(super) fn first_too_large<'db>(
    db: &'db dyn Db,
    file: File,
    options: Options,
) -> Option<Report<'db>> {
    let lowered = |item| lower(db, item).as_ref().ok();
    let callees = |item| {
        lowered(item)
            .into_iter()
            .flat_map(|it| &it.calls)
            .map(|call| call.0)
    };
    let functions = || {
        file.items(db)
            .iter()
            .copied()
            .filter(|item| item.is_function(db))
    };
    let mut sizes: FxHashMap<Item, usize> = FxHashMap::default();
    for item in graph::walk(functions(), callees).order {
        let Some(lowered) = lowered(item) else {
            continue;
        };
        let inlined = |&(callee, count): &(Item, usize)| {
            sizes.get(&callee).unwrap_or(&0).saturating_mul(count)
        };
        let size = lowered
            .calls
            .iter()
            .map(inlined)
            .fold(lowered.operations, usize::saturating_add);
        sizes.insert(item, size);
    }
    if sizes.values().all(|&size| size <= MAX_INSTRUCTIONS) {
        return None;
    }
    let is_large = |item: &Item| sizes.get(item).is_some_and(|&size| size > MAX_INSTRUCTIONS);
    let called: FxHashSet<_> = functions().filter(is_large).flat_map(callees).collect();
    let mut outermost = functions().filter(|item| is_large(item) && !called.contains(item));
    let options = options.with_max_registers(None);
    outermost.find_map(|item| cost::refusal(db, item.compile(db, options).err()?))
}
