//! The values of constants.
//!
//! A constant can depend on others through any number of calls, and queries that nested so deeply
//! would overflow the stack. So a file's constants are first asked for in the order of their
//! dependencies, after which each query finds the answers that it needs.

use rustc_hash::FxHashSet;

use super::{Lowerer, Outcome, Stop};
use crate::definition::Definition;
use crate::names::Import;
use crate::parse::{Declaration, ItemKind};
use crate::types::Type;
use crate::{Db, File, Item, graph};

/// The components of a constant, compared by their bits.
#[derive(Clone, Debug, salsa::SalsaValue)]
pub(crate) struct Numbers(pub Vec<f32>);

impl PartialEq for Numbers {
    fn eq(&self, other: &Self) -> bool {
        self.0
            .iter()
            .map(|it| it.to_bits())
            .eq(other.0.iter().map(|it| it.to_bits()))
    }
}

impl Eq for Numbers {}

impl<'db> Item<'db> {
    /// The components of a constant, unless it has an error. A `bool` is 1 or 0.
    pub fn constant_value(self, db: &'db dyn Db) -> Option<&'db [f32]> {
        Some(&constant(db, self).as_ref().ok()?.0)
    }
}

pub(crate) fn constant<'db>(db: &'db dyn Db, item: Item<'db>) -> &'db Outcome<'db, Numbers> {
    prepare(db, item.file(db));
    computed(db, item)
}

/// Comes before any question from a later stage.
pub(super) fn prepare(db: &dyn Db, file: File) {
    // The library's constants are few and shallow.
    if !file.is_library(db) {
        graph::with_stack(|| compute_all(db, file));
    }
}

#[salsa::tracked]
fn compute_all(db: &dyn Db, file: File) {
    for imported in file.imports(db).iter().filter_map(Import::file) {
        prepare(db, imported);
    }
    for &item in &dependencies(db, file).0 {
        if item.declares(db) == ItemKind::Constant {
            computed(db, item);
        }
    }
}

#[salsa::tracked]
pub(super) fn computed<'db>(db: &'db dyn Db, item: Item<'db>) -> Outcome<'db, Numbers> {
    let Declaration::Constant { value, .. } = item.syntax(db).declaration else {
        return Err(Stop::Unsound);
    };
    match new_value(db, item) {
        Some((_, Ok(numbers))) => Ok(Numbers(numbers)),
        _ => Lowerer::new(db, item)?.numbers(value).map(Numbers),
    }
}

/// What `-D` or a project gives a constant, with its components or why they do not fit.
pub(crate) fn new_value<'db>(
    db: &'db dyn Db,
    item: Item<'db>,
) -> Option<(&'db Definition, Result<Vec<f32>, String>)> {
    let definition = item.definition(db)?;
    let wanted = item.value_type(db);
    Some((
        definition,
        definition.fit(wanted.width(), *wanted == Type::Bool),
    ))
}

/// Whether the item is the one at which a recursion through constants is cut.
#[salsa::tracked(returns(copy))]
pub(super) fn is_circular<'db>(db: &'db dyn Db, item: Item<'db>) -> bool {
    !item.file(db).is_library(db) && dependencies(db, item.file(db)).1.contains(&item)
}

/// The constants and what they need, each after what it uses, and one item of each cycle.
#[salsa::tracked]
fn dependencies<'db>(db: &'db dyn Db, file: File) -> (Vec<Item<'db>>, FxHashSet<Item<'db>>) {
    let items = file.items(db).iter().copied();
    let constants = items.filter(|item| item.declares(db) == ItemKind::Constant);
    let walk = graph::walk(constants, |item| item.uses_in_file(db));
    (walk.order, walk.revisited)
}
