//! What written types stand for. The checker reports what is wrong with them.

use rustc_hash::FxHashMap;

use super::{Type, plain_number};
use crate::names::{Found, Scope};
use crate::parse::{Declaration, ItemKind, TypeName, TypePart};
use crate::{Db, File, Item, graph, habits};

impl<'db> Scope<'db> {
    /// The struct that a written type names.
    pub(crate) fn struct_named(self, db: &'db dyn Db, part: &TypePart) -> Option<Found<'db>> {
        let scope = match &part.module {
            Some(alias) => self.module(db, &alias.text)?,
            None if Type::named(&part.name.text).is_some() => return None,
            None => self,
        };
        scope.find(db, &part.name.text, ItemKind::Struct)
    }
}

impl Type {
    /// A number as the length of an array.
    pub(crate) fn length(number: f32) -> Option<usize> {
        (number >= 1.0 && number.fract() == 0.0).then_some(number as usize)
    }
}

/// A type that is written outside any block of `item`.
pub(crate) fn resolve<'db>(db: &'db dyn Db, item: Item<'db>, written: &TypeName) -> Type {
    resolve_with(db, item, written, &|it| struct_type(db, it).clone())
}

fn resolve_with<'db>(
    db: &'db dyn Db,
    item: Item<'db>,
    written: &TypeName,
    struct_type: &dyn Fn(Item<'db>) -> Type,
) -> Type {
    let part = |part: &TypePart| {
        let name = part.name.text.as_str();
        let own = || {
            Some(struct_type(
                item.file(db).scope(db).struct_named(db, part)?.item,
            ))
        };
        // `vec3` is an error, but there is no doubt what it means.
        let foreign = || Type::named(habits::type_name(name)?);
        let built_in = Type::named(name).filter(|_| part.module.is_none());
        let element = built_in.or_else(own).or_else(foreign)?;
        part.lengths.iter().try_fold(element, |element, &length| {
            let length = Type::length(plain_number(db, item, length, &|_| None)?)?;
            Type::array(element, length).ok()
        })
    };
    Type::of_parts(written.parts.iter().map(|it| part(it).unwrap_or_default()))
}

/// The type that a struct declares. It is unknown if it has an error, or holds itself.
#[salsa::tracked]
pub(crate) fn struct_type<'db>(db: &'db dyn Db, item: Item<'db>) -> Type {
    let all = graph::with_stack(|| struct_types(db, item.file(db)));
    all.get(&item).cloned().unwrap_or_default()
}

/// One query has all those of a file, so that no chain of structs makes queries nest.
#[salsa::tracked]
fn struct_types<'db>(db: &'db dyn Db, file: File) -> FxHashMap<Item<'db>, Type> {
    let scope = file.scope(db);
    let held = |item: Item<'db>| {
        let parts = item
            .syntax(db)
            .members()
            .iter()
            .flat_map(|it| &it.annotation.parts);
        let items = parts.filter_map(move |it| Some(scope.struct_named(db, it)?.item));
        items.filter(move |it| it.file(db) == file)
    };
    let structs = file.items(db).iter().copied().filter(|it| it.is_struct(db));
    let mut types: FxHashMap<Item, Type> = FxHashMap::default();
    for item in graph::walk(structs, held).order {
        let Declaration::Struct {
            fields,
            is_broken: false,
            ..
        } = &item.syntax(db).declaration
        else {
            continue;
        };
        let earlier = |it: Item<'db>| match it.file(db) == file {
            true => types.get(&it).cloned().unwrap_or_default(),
            false => struct_type(db, it).clone(),
        };
        let fields = fields
            .iter()
            .map(|it| resolve_with(db, item, &it.annotation, &earlier).single());
        let whole = Type::structure(db, item, fields.collect());
        types.insert(item, whole.unwrap_or_default());
    }
    types
}
