//! The types of constants.
//!
//! A constant can depend on others through any number of steps, and queries that nested so deeply
//! would overflow the stack. So a file's constants are first asked for in the order of their
//! dependencies, after which each query finds the answers that it needs.

use rustc_hash::FxHashSet;

use super::check;
use crate::parse::{Declaration, ExpressionKind, ItemKind};
use crate::types::{Type, resolve};
use crate::wording::list;
use crate::{Db, File, Item, graph, names};

impl<'db> Item<'db> {
    /// The type of a constant.
    #[doc(hidden)]
    pub fn value_type(self, db: &'db dyn Db) -> &'db Type {
        prepare(db, self);
        inferred(db, self)
    }

    /// `fn name(x: f32 = 1) -> f32`, `const NAME: f32` or `struct Name { x: f32 }`, however the
    /// source spaces it.
    pub fn declaration(self, db: &'db dyn Db) -> String {
        let name = self.name(db);
        let Some(header) = self.call_header(db) else {
            return format!("const {name}: {}", self.value_type(db));
        };
        let tree = self.syntax(db);
        let default = |index: usize| {
            let text = self.quote(db, tree[tree.members().get(index)?.default?].tokens);
            let is_short = text.len() <= 24 && !text.contains('\n');
            Some(format!(" = {}", if is_short { text } else { "…" }))
        };
        let members = header.parameters.iter().enumerate();
        let members = list(members.map(|(index, (name, it))| {
            format!("{name}: {it}{}", default(index).unwrap_or_default())
        }));
        match self.is_function(db) {
            true => format!("fn {name}({members}) -> {}", header.written_result()),
            false => format!("struct {name} {{ {members} }}"),
        }
    }
}

/// Comes before any question about a constant, unless another of its file asks.
pub(super) fn prepare<'db>(db: &'db dyn Db, item: Item<'db>) {
    // The library's constants are few and shallow.
    if item.declares(db) == ItemKind::Constant && !item.file(db).is_library(db) {
        graph::with_stack(|| infer_all(db, item.file(db)));
    }
}

#[salsa::tracked]
fn infer_all(db: &dyn Db, file: File) {
    for &constant in &dependencies(db, file).0 {
        inferred(db, constant);
    }
}

#[salsa::tracked]
pub(super) fn inferred<'db>(db: &'db dyn Db, item: Item<'db>) -> Type {
    let is_circular =
        || !item.file(db).is_library(db) && dependencies(db, item.file(db)).1.contains(&item);
    let declared = match &item.syntax(db).declaration {
        Declaration::Constant {
            annotation: Some(written),
            ..
        } => resolve(db, item, written),
        Declaration::Constant { value, .. } if !is_circular() => {
            check(db, item).type_of(*value).clone()
        }
        _ => Type::Unknown,
    };
    declared.single()
}

/// The constants, each after those whose types it needs, and one of each cycle.
#[salsa::tracked]
fn dependencies<'db>(db: &'db dyn Db, file: File) -> (Vec<Item<'db>>, FxHashSet<Item<'db>>) {
    let own = names::own_names(db, file);
    let is_constant = |item: &Item| item.declares(db) == ItemKind::Constant;
    let named = |item: Item<'db>| {
        let tree = item.syntax(db);
        let is_inferred = matches!(
            tree.declaration,
            Declaration::Constant {
                annotation: None,
                ..
            }
        );
        let expressions = if is_inferred {
            &tree.expressions[..]
        } else {
            &[]
        };
        expressions.iter().filter_map(move |it| match &it.kind {
            ExpressionKind::Name(name) => own.get(name).iter().copied().find(is_constant),
            _ => None,
        })
    };
    let walk = graph::walk(file.items(db).iter().copied().filter(is_constant), named);
    (walk.order, walk.revisited)
}
