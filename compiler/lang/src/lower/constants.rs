//! The values of constants.
//!
//! A constant can depend on others through any number of calls, and queries that nested so deeply
//! would overflow the stack. So a file's constants are first asked for in the order of their
//! dependencies, after which each query finds the answers that it needs.

use rustc_hash::FxHashSet;

use super::leaves::leaves;
use super::{Lowerer, Outcome, Stop};
use crate::definition::Definition;
use crate::limits::MAX_CONSTANT_NUMBERS;
use crate::names::Import;
use crate::parse::{Declaration, ItemKind};
use crate::types::struct_type;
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

/// The components of a constant that lowering uses. Its errors are reported where it stands.
pub(super) fn numbers<'db>(db: &'db dyn Db, item: Item<'db>) -> Outcome<'db, &'db [f32]> {
    Ok(&computed(db, item).as_ref().map_err(|_| Stop::Unsound)?.0)
}

/// The constant or struct at which a file passes [`MAX_CONSTANT_NUMBERS`].
pub(crate) fn excess_constant<'db>(db: &'db dyn Db, file: File) -> Option<Item<'db>> {
    dependencies(db, file).excess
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
    for &item in &dependencies(db, file).order {
        if item.is_struct(db) {
            leaves(db, item);
        } else if item.declares(db) == ItemKind::Constant {
            computed(db, item);
        }
    }
}

#[salsa::tracked]
fn computed<'db>(db: &'db dyn Db, item: Item<'db>) -> Outcome<'db, Numbers> {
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
    Some((definition, definition.fit(&wanted.which_are_bools())))
}

/// Whether the item is the one at which a recursion through constants is cut, or one too many.
#[salsa::tracked(returns(copy))]
pub(super) fn is_cut<'db>(db: &'db dyn Db, item: Item<'db>) -> bool {
    !item.file(db).is_library(db) && dependencies(db, item.file(db)).cut.contains(&item)
}

#[derive(PartialEq, salsa::SalsaValue)]
struct Dependencies<'db> {
    /// The constants and structs and what they need, each after what it uses.
    order: Vec<Item<'db>>,
    /// One item of each cycle, and those from the excess on.
    cut: FxHashSet<Item<'db>>,
    excess: Option<Item<'db>>,
}

#[salsa::tracked]
fn dependencies<'db>(db: &'db dyn Db, file: File) -> Dependencies<'db> {
    let width = |item: Item<'db>| match item.declares(db) {
        ItemKind::Constant => Some(item.value_type(db).width()),
        ItemKind::Struct => Some(struct_type(db, item).width()),
        _ => None,
    };
    let items = file.items(db).iter().copied();
    let walk = graph::walk(items.filter(|&it| width(it).is_some()), |it| {
        it.uses_in_file(db)
    });
    let (mut cut, mut excess, mut total) = (walk.revisited, None, 0_usize);
    for (item, width) in walk.order.iter().filter_map(|&it| Some((it, width(it)?))) {
        total = total.saturating_add(width);
        if total > MAX_CONSTANT_NUMBERS {
            excess.get_or_insert(item);
            cut.insert(item);
        }
    }
    Dependencies {
        order: walk.order,
        cut,
        excess,
    }
}
