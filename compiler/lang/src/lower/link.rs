//! Gathers the IR of a function and of all that it calls.

use fmag_ir::internal::Fact;
use fmag_ir::{CompileError, Limit, Module};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Helper, Lowered, Tally};
use crate::parse::Node;
use crate::types::{Header, Type};
use crate::{Db, Item, graph};

/// The functions of a module, by symbol.
#[derive(Clone, Debug, Default, PartialEq, Eq, salsa::SalsaValue)]
pub(crate) struct Functions<'db>(FxHashMap<String, Item<'db>>);

impl<'db> Functions<'db> {
    pub fn item(&self, symbol: &str) -> Option<Item<'db>> {
        self.0.get(symbol).copied()
    }

    pub fn node(&self, symbol: &str, site: fmag_ir::Site) -> Option<(Item<'db>, Node)> {
        Some((self.item(symbol)?, Node::of(site)?))
    }
}

/// The function's name in the IR. The prelude's scalar functions keep their plain names.
#[salsa::tracked(returns(deref))]
pub(crate) fn symbol<'db>(db: &'db dyn Db, item: Item<'db>) -> String {
    let (file, name) = (item.file(db), item.name(db));
    let mut symbol = format!("{}{name}", file.symbol_prefix(db));
    let overloads = file.scope(db).own.get(name);
    let is_scalar = |it: &&Item| it.function_header(db).is_some_and(Header::is_componentwise);
    if overloads.len() > 1 && overloads.iter().find(is_scalar) != Some(&item) {
        let types = || {
            item.function_header(db)
                .into_iter()
                .flat_map(Header::parameter_types)
        };
        // The names of arrays are no words, and those of structs need not differ.
        let types: Vec<_> = match types().any(|it| matches!(it, Type::Array(_) | Type::Struct(_))) {
            true => Vec::from_iter(
                overloads
                    .iter()
                    .position(|&it| it == item)
                    .map(|it| it.to_string()),
            ),
            false => types().map(ToString::to_string).collect(),
        };
        symbol += &format!(".{}", types.join("_"));
    }
    symbol
}

pub(crate) struct Linked<'db> {
    pub module: Module,
    pub functions: Functions<'db>,
}

pub(crate) enum Unlinked<'db> {
    /// This function has an error, or is recursive.
    Broken(Item<'db>),
    TooLarge(Box<CompileError>),
}

/// Of the functions that routines name as facts, it takes those for `facts`, and those that
/// a linked function needs.
pub(crate) fn link<'a, 'db: 'a>(
    root: Item<'db>,
    facts: &[Fact],
    lowered: impl Fn(Item<'db>) -> Option<&'a Lowered<'db>>,
) -> Result<Linked<'db>, Unlinked<'db>> {
    let (mut module, mut functions) = (Module::new(), Functions::default());
    let (mut broken, mut tally) = (None, Tally::default());
    let (mut roots, mut helpers, mut facts) = (vec![root], Vec::new(), facts.to_vec());
    let mut seen = FxHashSet::default();
    // A helper may call its routine, so it starts a walk of its own.
    while !roots.is_empty() {
        let walk = graph::walk(roots, |item| {
            let mut calls = &[][..];
            match (seen.insert(item) && tally.excess().is_none()).then(|| lowered(item)) {
                Some(Some(lowered)) => {
                    functions.0.insert(lowered.function.symbol().into(), item);
                    module.add(lowered.function.clone());
                    tally.add(lowered.work);
                    helpers.extend(&lowered.helpers);
                    facts.extend(lowered.needed_facts);
                    calls = &lowered.calls;
                }
                Some(None) => broken = broken.or(Some(item)),
                None => {}
            }
            calls.iter().map(|&(callee, _)| callee)
        });
        broken = broken.or(walk.cycles.first().map(|cycle| cycle[0]));
        let is_needed = |helper: &mut Helper| facts.contains(&helper.fact);
        roots = helpers
            .extract_if(.., is_needed)
            .map(|it| it.item)
            .collect();
    }
    if tally.excess().is_some() {
        let (limit, at) = (Limit::Instructions, Vec::new());
        return Err(Unlinked::TooLarge(Box::new(CompileError::TooLarge {
            limit,
            at,
        })));
    }
    match broken {
        Some(item) => Err(Unlinked::Broken(item)),
        None => Ok(Linked { module, functions }),
    }
}
