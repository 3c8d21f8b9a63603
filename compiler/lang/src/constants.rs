//! The types and values of constants.
//!
//! A constant can depend on others, through any number of steps, and queries that asked one
//! another would overflow the stack. So a file's constants are settled in one loop, in the order
//! of their dependencies, and a small query for each constant shields its users from the others.
//! The library's constants are few and shallow, and are computed one by one when they are needed.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::lower::{self, Lowered, Outcome, Stop};
use crate::syntax::{Declaration, ExpressionKind, ItemKind};
use crate::{Db, File, Item, Type, check, graph, names};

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

/// What is settled so far of the file that is being settled. Other files go through queries.
#[derive(Default)]
pub(crate) struct Pending<'db> {
    file: Option<File>,
    types: FxHashMap<Item<'db>, Type>,
    values: FxHashMap<Item<'db>, Outcome<'db, Numbers>>,
    functions: RefCell<FxHashMap<Item<'db>, Option<Arc<Lowered<'db>>>>>,
}

impl<'db> Pending<'db> {
    fn of(file: File) -> Self {
        Self {
            file: Some(file),
            ..Self::default()
        }
    }

    pub fn is_idle(&self) -> bool {
        self.file.is_none()
    }

    fn covers(&self, db: &'db dyn Db, item: Item<'db>) -> bool {
        self.file.is_some_and(|file| file == item.file(db))
    }

    /// A constant that is not settled yet is part of a cycle, and its type is unknown.
    pub fn constant_type(&self, db: &'db dyn Db, item: Item<'db>) -> Type {
        if self.covers(db, item) {
            return self.types.get(&item).cloned().unwrap_or_default();
        }
        constant_type(db, item).clone()
    }

    pub fn constant_value(&self, db: &'db dyn Db, item: Item<'db>) -> Option<&[f32]> {
        if self.covers(db, item) {
            return Some(&self.values.get(&item)?.as_ref().ok()?.0);
        }
        item.constant_value(db)
    }

    pub fn lowered(&self, db: &'db dyn Db, item: Item<'db>) -> Option<Arc<Lowered<'db>>> {
        if !self.covers(db, item) {
            return lower::lower(db, item).as_ref().ok().cloned();
        }
        if let Some(known) = self.functions.borrow().get(&item) {
            return known.clone();
        }
        let lowered = lower::lower_with(db, item, self, false).ok();
        self.functions.borrow_mut().insert(item, lowered.clone());
        lowered
    }
}

#[salsa::tracked]
pub(crate) fn constant_type<'db>(db: &'db dyn Db, item: Item<'db>) -> Type {
    if item.file(db).is_library(db) {
        return infer(db, item, &Pending::default());
    }
    let types = with_stack(|| constant_types(db, item.file(db)));
    types.get(&item).cloned().unwrap_or_default()
}

#[salsa::tracked]
pub(crate) fn constant_value<'db>(db: &'db dyn Db, item: Item<'db>) -> Outcome<'db, Numbers> {
    if item.file(db).is_library(db) {
        return lower::constant(db, item, &Pending::default());
    }
    let values = with_stack(|| constant_values(db, item.file(db)));
    values.get(&item).cloned().unwrap_or(Err(Stop::Unsound))
}

/// Queries still nest once for each level of imports.
fn with_stack<T>(query: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(512 << 10, 8 << 20, query)
}

fn constants<'db>(db: &'db dyn Db, file: File) -> impl Iterator<Item = Item<'db>> {
    let items = file.items(db).iter().copied();
    items.filter(move |item| item.kind(db) == ItemKind::Constant)
}

fn infer<'db>(db: &'db dyn Db, item: Item<'db>, pending: &Pending<'db>) -> Type {
    let declared = match &item.tree(db).declaration {
        Declaration::Constant {
            annotation: Some(written),
            ..
        } => Type::meant_by(written),
        Declaration::Constant { value, .. } => {
            check::check_with(db, item, pending).type_of(*value).clone()
        }
        _ => Type::Unknown,
    };
    match declared {
        Type::Tuple(_) => Type::Unknown,
        single => single,
    }
}

#[salsa::tracked]
fn constant_types<'db>(db: &'db dyn Db, file: File) -> FxHashMap<Item<'db>, Type> {
    let own = names::own_names(db, file);
    let named = |item: Item<'db>| {
        item.tree(db)
            .expressions
            .iter()
            .filter_map(|expression| match &expression.kind {
                ExpressionKind::Name(name) => own
                    .get(name)
                    .iter()
                    .copied()
                    .find(|it| it.kind(db) == ItemKind::Constant),
                _ => None,
            })
    };
    let mut pending = Pending::of(file);
    for item in graph::walk(constants(db, file), named).order {
        let inferred = infer(db, item, &pending);
        pending.types.insert(item, inferred);
    }
    pending.types
}

#[salsa::tracked]
fn constant_values<'db>(
    db: &'db dyn Db,
    file: File,
) -> FxHashMap<Item<'db>, Outcome<'db, Numbers>> {
    let mut pending = Pending::of(file);
    for item in graph::walk(constants(db, file), |item| item.uses_in_file(db)).order {
        if item.kind(db) == ItemKind::Constant {
            let value = lower::constant(db, item, &pending);
            pending.values.insert(item, value);
        }
    }
    pending.values
}
