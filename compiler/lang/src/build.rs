//! From a function to a program.

use std::sync::Arc;

use fmag_bytecode::Program;
use fmag_ir::{CompileError, Compiled, Limit, Module};
use rustc_hash::FxHashMap;

use crate::constants::Pending;
use crate::lower::{self, Lowered, Tally};
use crate::{Db, Diagnostic, Header, Item, Node, Options, graph, report};

/// A compiled function, and the way back from its instructions to the source.
#[derive(Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct Built<'db> {
    item: Item<'db>,
    compiled: Compiled,
    functions: Functions<'db>,
}

impl<'db> Built<'db> {
    /// The function that was compiled.
    pub fn item(&self) -> Item<'db> {
        self.item
    }

    /// The bytecode.
    pub fn program(&self) -> &Program {
        &self.compiled.program
    }

    /// All that the code generator gave.
    pub fn compiled(&self) -> &Compiled {
        &self.compiled
    }

    /// Where an instruction came from: a node of the compiled function, and then one in each
    /// function that was inlined on the way. It is empty for the final shuffle into the outputs.
    pub fn origin(&self, instruction: usize) -> Vec<(Item<'db>, Node)> {
        let places = self.compiled.origin(instruction).into_iter();
        places
            .map_while(|place| self.functions.node(place.symbol, place.site))
            .collect()
    }
}

/// The functions of a module, by symbol.
#[derive(Clone, Debug, Default, PartialEq, Eq, salsa::SalsaValue)]
pub(crate) struct Functions<'db>(FxHashMap<String, Item<'db>>);

impl<'db> Functions<'db> {
    pub fn node(&self, symbol: &str, site: fmag_ir::Site) -> Option<(Item<'db>, Node)> {
        Some((*self.0.get(symbol)?, Node::of(site)?))
    }
}

/// Why a function has no program.
#[derive(Debug, PartialEq, salsa::SalsaValue)]
pub struct Failure<'db> {
    /// The function that was compiled, or the one with an error that it needs.
    pub(crate) item: Item<'db>,
    pub(crate) cause: Cause<'db>,
}

#[derive(Debug, PartialEq, salsa::SalsaValue)]
pub(crate) enum Cause<'db> {
    Source,
    /// The bound, and the best that could be done.
    Registers(usize, Box<Built<'db>>),
    Refused(Box<CompileError>, Functions<'db>),
}

impl<'db> Failure<'db> {
    /// What the code generator had against it. It is `None` if the cause is an error in the
    /// source, which is among the diagnostics of that error's file.
    pub fn diagnostic(&self, db: &'db dyn Db) -> Option<Diagnostic> {
        Some(report::refusal(db, self)?.map(|place| place.locate(db)))
    }

    fn in_source(item: Item<'db>) -> Self {
        Self {
            item,
            cause: Cause::Source,
        }
    }
}

/// The function's name in the IR. The prelude's scalar functions keep their plain names.
#[salsa::tracked(returns(deref))]
pub(crate) fn symbol<'db>(db: &'db dyn Db, item: Item<'db>) -> String {
    let (file, name) = (item.file(db), item.name(db));
    let mut symbol = format!("{}{name}", file.symbol_prefix(db));
    let overloads = file.scope(db).own.get(name);
    let is_scalar = |it: &&Item| it.header(db).is_some_and(Header::is_componentwise);
    if overloads.len() > 1 && overloads.iter().find(is_scalar) != Some(&item) {
        let types = item
            .header(db)
            .into_iter()
            .flat_map(Header::parameter_types);
        let types: Vec<_> = types.map(ToString::to_string).collect();
        symbol += &format!(".{}", types.join("_"));
    }
    symbol
}

pub(crate) struct Linked<'db> {
    pub module: Module,
    functions: Functions<'db>,
}

/// Gathers a function and all that it calls.
pub(crate) fn link<'db>(
    db: &'db dyn Db,
    root: Item<'db>,
    pending: &Pending<'db>,
) -> Result<Linked<'db>, Failure<'db>> {
    link_lowered(root, |item| pending.lowered(db, item))
}

fn link_lowered<'db>(
    root: Item<'db>,
    lowered: impl Fn(Item<'db>) -> Option<Arc<Lowered<'db>>>,
) -> Result<Linked<'db>, Failure<'db>> {
    let mut linked = Linked {
        module: Module::new(),
        functions: Functions::default(),
    };
    let (mut broken, mut tally) = (None, Tally::default());
    let walk = graph::walk([root], |item| {
        if tally.excess().is_some() {
            return Vec::new().into_iter();
        }
        let Some(lowered) = lowered(item) else {
            broken.get_or_insert(item);
            return Vec::new().into_iter();
        };
        linked
            .functions
            .0
            .insert(lowered.function.symbol().into(), item);
        linked.module.add(lowered.function.clone());
        tally.add(lowered.work);
        let callees: Vec<_> = lowered.calls.iter().map(|&(callee, _)| callee).collect();
        callees.into_iter()
    });
    if tally.excess().is_some() {
        let error = CompileError::TooLarge {
            limit: Limit::Instructions,
            at: Vec::new(),
        };
        return Err(Failure {
            item: root,
            cause: Cause::Refused(Box::new(error), linked.functions),
        });
    }
    match broken.or(walk.cycles.first().map(|cycle| cycle[0])) {
        Some(item) => Err(Failure::in_source(item)),
        None => Ok(linked),
    }
}

/// A function with the options to compile it with.
#[salsa::tracked]
pub(crate) struct Request<'db> {
    #[returns(copy)]
    item: Item<'db>,
    #[returns(copy)]
    options: Options,
}

/// Salsa keeps the key of a query with two arguments for good, and its result with it. So the
/// requests that an editor makes on every key belong to the item, and go when it is renamed.
pub(crate) fn request<'db>(db: &'db dyn Db, item: Item<'db>, options: Options) -> Request<'db> {
    match options.with_fast_math(false) == Options::default() {
        true => usual_requests(db, item)[usize::from(options.fast_math)],
        false => *unusual_request(db, item, options),
    }
}

#[salsa::tracked]
fn usual_requests<'db>(db: &'db dyn Db, item: Item<'db>) -> Vec<Request<'db>> {
    let request = |fast| Request::new(db, item, Options::default().with_fast_math(fast));
    vec![request(false), request(true)]
}

#[salsa::tracked]
fn unusual_request<'db>(db: &'db dyn Db, item: Item<'db>, options: Options) -> Request<'db> {
    Request::new(db, item, options)
}

#[salsa::tracked]
pub(crate) fn compile<'db>(
    db: &'db dyn Db,
    request: Request<'db>,
) -> Result<Built<'db>, Failure<'db>> {
    compile_once(db, request.item(db), request.options(db))
}

pub(crate) fn compile_once<'db>(
    db: &'db dyn Db,
    item: Item<'db>,
    options: Options,
) -> Result<Built<'db>, Failure<'db>> {
    generate(db, item, link(db, item, &Pending::default())?, options)
}

/// The same program, with the range of each local. Only an editor pays for those.
#[salsa::tracked]
pub(crate) fn compile_observed<'db>(db: &'db dyn Db, request: Request<'db>) -> Option<Built<'db>> {
    let (item, options) = (request.item(db), request.options(db));
    let pending = Pending::default();
    let lowered = |other| {
        if other == item {
            return lower::lower_with(db, item, &pending, true).ok();
        }
        pending.lowered(db, other)
    };
    generate(db, item, link_lowered(item, lowered).ok()?, options).ok()
}

fn generate<'db>(
    db: &'db dyn Db,
    item: Item<'db>,
    linked: Linked<'db>,
    options: Options,
) -> Result<Built<'db>, Failure<'db>> {
    let Linked { module, functions } = linked;
    let poll = || db.unwind_if_revision_cancelled();
    let cause = match fmag_ir::compile_cancellable(&module, symbol(db, item), &options, &poll) {
        Ok(compiled) => {
            db.count_code(compiled.program.code().len());
            return Ok(Built {
                item,
                compiled,
                functions,
            });
        }
        Err(CompileError::TooManyRegisters { limit, fewest }) => Cause::Registers(
            limit,
            Box::new(Built {
                item,
                compiled: *fewest,
                functions,
            }),
        ),
        Err(error) => Cause::Refused(Box::new(error), functions),
    };
    Err(Failure { item, cause })
}
