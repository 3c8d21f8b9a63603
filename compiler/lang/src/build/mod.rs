//! From a function to a program.

mod entry;
mod export;

use fmag_bytecode::Program;
use fmag_ir::internal::Fact;
use fmag_ir::{CompileError, Compiled, Module, Range};

use crate::lower::{self, Functions, Linked, Lowered, Outcome, Unlinked};
use crate::parse::Node;
use crate::{Db, Item, Options};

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

    pub(crate) fn functions(&self) -> &Functions<'db> {
        &self.functions
    }

    /// Where an instruction came from: a node of the compiled function, and then one in each
    /// function that was inlined on the way. It is empty for the final shuffle into the outputs.
    pub fn origin(&self, instruction: usize) -> Vec<(Item<'db>, Node)> {
        let places = self.compiled.origin(instruction).into_iter();
        places
            .map_while(|place| self.functions.node(place.symbol, place.site))
            .collect()
    }

    /// The first node of [`Self::origin`], in constant time.
    pub(crate) fn own_node(&self, instruction: usize) -> Option<Node> {
        Node::of(self.compiled.entry_site(instruction)?)
    }

    /// The function that has this symbol in the origins.
    pub(crate) fn function(&self, symbol: &str) -> Option<Item<'db>> {
        self.functions.item(symbol)
    }
}

/// Why a function has no program.
#[derive(Debug, PartialEq, salsa::SalsaValue)]
pub struct Failure<'db> {
    /// The function that was compiled, or the one with an error that it needs.
    pub(crate) item: Item<'db>,
    pub(crate) cause: Cause<'db>,
}

impl<'db> Failure<'db> {
    pub(crate) fn refused(item: Item<'db>, error: CompileError, functions: Functions<'db>) -> Self {
        let cause = Cause::Refused(Box::new(error), functions);
        Self { item, cause }
    }
}

#[derive(Debug, PartialEq, salsa::SalsaValue)]
pub(crate) enum Cause<'db> {
    Source,
    /// The bound, and the best that could be done.
    Registers(usize, Box<Built<'db>>),
    Refused(Box<CompileError>, Functions<'db>),
}

/// The facts of routines whose functions a compilation can ask for.
fn compiling(options: Options) -> &'static [Fact] {
    options.tolerance.map_or(&[Fact::Divides], |_| Fact::ALL)
}

fn link<'db>(
    db: &'db dyn Db,
    root: Item<'db>,
    facts: &[Fact],
) -> Result<Linked<'db>, Failure<'db>> {
    link_with(root, facts, |item| lower::lower(db, item))
}

pub(crate) fn link_with<'db>(
    root: Item<'db>,
    facts: &[Fact],
    lower: impl Fn(Item<'db>) -> &'db Outcome<'db, Lowered<'db>>,
) -> Result<Linked<'db>, Failure<'db>> {
    let linked = lower::link(root, facts, |item| lower(item).as_ref().ok());
    linked.map_err(|unlinked| match unlinked {
        Unlinked::Broken(item) => Failure {
            item,
            cause: Cause::Source,
        },
        Unlinked::TooLarge(error) => Failure {
            item: root,
            cause: Cause::Refused(error, Functions::default()),
        },
    })
}

impl<'db> Item<'db> {
    /// The function as IR, with every function that it calls, and its symbol in that module.
    pub fn module(self, db: &'db dyn Db) -> Result<(Module, &'db str), Failure<'db>> {
        let linked = link(db, self, Fact::ALL)?;
        Ok((linked.module, lower::symbol(db, self)))
    }

    /// The function as a program. It aims for its `@budget`, but missing that is a diagnostic of
    /// the file.
    pub fn compile(
        self,
        db: &'db dyn Db,
        options: Options,
    ) -> Result<&'db Built<'db>, &'db Failure<'db>> {
        compile(db, request(db, self, options)).as_ref()
    }

    /// The same program, which the database does not keep. As calls are inlined, the programs of
    /// all the functions of a file can be far larger than any one of them.
    pub fn compile_once(
        self,
        db: &'db dyn Db,
        options: Options,
    ) -> Result<Built<'db>, Failure<'db>> {
        compile_once(db, self, options)
    }

    /// The range of each component of a local, joined over all iterations of the loops around it.
    ///
    /// The node is the local's declaration, or a name that reads it or assigns to it. The answer
    /// is `None` if the function does not compile or no path reaches the node.
    pub fn ranges_at(self, db: &'db dyn Db, node: Node, options: Options) -> Option<&'db [Range]> {
        let request = request(db, self, options.with_max_registers(None));
        let built = compile_observed(db, request).as_ref()?;
        built.compiled().observed(node.site())
    }
}

/// A function with the options to compile it with.
#[salsa::tracked(debug)]
pub(crate) struct Request<'db> {
    #[returns(copy)]
    pub item: Item<'db>,
    #[returns(copy)]
    pub options: Options,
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
fn compile<'db>(db: &'db dyn Db, request: Request<'db>) -> Result<Built<'db>, Failure<'db>> {
    compile_once(db, request.item(db), request.options(db))
}

fn compile_once<'db>(
    db: &'db dyn Db,
    item: Item<'db>,
    options: Options,
) -> Result<Built<'db>, Failure<'db>> {
    generate(db, item, link(db, item, compiling(options))?, options)
}

/// The same program, with the range of each local. Only an editor pays for those.
#[salsa::tracked]
fn compile_observed<'db>(db: &'db dyn Db, request: Request<'db>) -> Option<Built<'db>> {
    let (item, options) = (request.item(db), request.options(db));
    let observed = lower::lower_observed(db, item).ok()?;
    let lowered = |other| match other == item {
        true => Some(&observed),
        false => lower::lower(db, other).as_ref().ok(),
    };
    generate(
        db,
        item,
        lower::link(item, compiling(options), lowered).ok()?,
        options,
    )
    .ok()
}

fn generate<'db>(
    db: &'db dyn Db,
    item: Item<'db>,
    linked: Linked<'db>,
    options: Options,
) -> Result<Built<'db>, Failure<'db>> {
    let Linked { module, functions } = linked;
    let budget = lower::budget(db, item).unwrap_or_default();
    let options = options.with_budget(budget.instructions, budget.registers);
    let poll = || db.unwind_if_revision_cancelled();
    let cause =
        match fmag_ir::compile_cancellable(&module, lower::symbol(db, item), &options, &poll) {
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
