//! From a checked tree to IR, through the public builder.
//!
//! Every value becomes a row of scalars, variables become SSA values, and loops are unrolled. Numbers that are
//! known are computed here, with the machine's own rounding, since loop bounds and indices need
//! them. The same code computes constants and the values of attributes.

mod access;
mod attribute;
mod call;
mod constants;
mod control;
mod estimate;
mod expression;
mod generic;
mod index;
mod lanes;
mod leaves;
mod link;
mod scalar;
mod statement;
mod watch;
mod work;

use std::sync::Arc;

use fmag_ir::internal::Fact;
use fmag_ir::{BuildError, Function, FunctionBuilder, Signature};
use smallvec::SmallVec;

pub use attribute::Budget;
pub(crate) use constants::{constant, excess_constant, new_value};
pub use leaves::Leaves;
pub(crate) use leaves::checked_leaves;
pub(crate) use link::{Functions, Linked, Unlinked, link, symbol};
pub(crate) use watch::MOST_WATCHED;
pub use watch::Point;
pub(crate) use work::Tally;

use crate::attributes::AttributeKind;
use crate::item::Place;

use crate::check::Semantics;
use crate::parse::{self, Attribute, ExpressionId, Node, Tree};

use crate::{Code, Db, Diagnostic, Item};
use control::Join;
use scalar::Scalar;
use watch::Watch;

/// A function as IR.
#[derive(Debug, PartialEq, Eq, salsa::SalsaValue)]
pub(crate) struct Lowered<'db> {
    pub function: Arc<Function>,
    /// Each function that it calls, and how often.
    pub calls: Vec<(Item<'db>, usize)>,
    pub helpers: Vec<Helper<'db>>,
    pub needed_facts: &'static [Fact],
    pub work: Tally,
}

/// A function that a routine names as one of its facts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub(crate) struct Helper<'db> {
    pub fact: Fact,
    pub item: Item<'db>,
}

/// Why an item could not be lowered.
#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub(crate) enum Stop<'db> {
    /// An error that is reported elsewhere.
    Unsound,
    Error(Box<Diagnostic<Place<'db>>>),
}

impl<'db> From<Diagnostic<Place<'db>>> for Stop<'db> {
    fn from(error: Diagnostic<Place<'db>>) -> Self {
        Self::Error(Box::new(error))
    }
}

pub(crate) type Outcome<'db, T = ()> = Result<T, Stop<'db>>;

pub(crate) fn lower<'db>(db: &'db dyn Db, item: Item<'db>) -> &'db Outcome<'db, Lowered<'db>> {
    constants::prepare(db, item.file(db));
    lowered(db, item)
}

/// The same IR, which also asks for the range of each local wherever it is named.
pub(crate) fn lower_observed<'db>(db: &'db dyn Db, item: Item<'db>) -> Outcome<'db, Lowered<'db>> {
    watched(db, item, Watch::Ranges)
}

/// The same IR, which also notes every value, unless it is the library's.
pub(crate) fn lower_traced<'db>(
    db: &'db dyn Db,
    item: Item<'db>,
) -> &'db Outcome<'db, Lowered<'db>> {
    if item.file(db).is_library(db) {
        return lower(db, item);
    }
    constants::prepare(db, item.file(db));
    traced(db, item)
}

/// A function that makes the calls of these constant expressions, which are otherwise run at once.
pub(crate) fn lower_unfolded<'db>(
    db: &'db dyn Db,
    item: Item<'db>,
    expressions: &[ExpressionId],
) -> Outcome<'db, Lowered<'db>> {
    constants::prepare(db, item.file(db));
    let mut lowerer = Lowerer::new(db, item)?;
    lowerer.builder.set_symbol(symbol(db, item));
    for &expression in expressions {
        lowerer.expression(expression, false)?;
    }
    lowerer.finish_function(&[Scalar::Known(0.0)])
}

#[salsa::tracked]
fn traced<'db>(db: &'db dyn Db, item: Item<'db>) -> Outcome<'db, Lowered<'db>> {
    watched(db, item, Watch::Values)
}

fn watched<'db>(db: &'db dyn Db, item: Item<'db>, watch: Watch) -> Outcome<'db, Lowered<'db>> {
    least_work(db, item).clone()?;
    Lowerer {
        watch,
        ..Lowerer::new(db, item)?
    }
    .function()
}

/// It fails only for a function that is certain to pass a limit.
pub(crate) fn least_work<'db>(db: &'db dyn Db, item: Item<'db>) -> &'db Outcome<'db, Tally> {
    constants::prepare(db, item.file(db));
    estimate::estimate(db, item)
}

pub(crate) fn budget<'db>(db: &'db dyn Db, item: Item<'db>) -> Outcome<'db, Budget> {
    constants::prepare(db, item.file(db));
    Lowerer::new(db, item)?.budget()
}

#[salsa::tracked]
fn lowered<'db>(db: &'db dyn Db, item: Item<'db>) -> Outcome<'db, Lowered<'db>> {
    let lowerer = Lowerer::new(db, item)?;
    estimate::estimate(db, item).clone()?;
    lowerer.function()
}

struct Lowerer<'db> {
    db: &'db dyn Db,
    item: Item<'db>,
    tree: &'db Tree,
    semantics: &'db Semantics<'db>,
    builder: FunctionBuilder,
    watch: Watch,
    /// The scalars of each local, as they are at the current point.
    locals: Vec<SmallVec<[Scalar; 4]>>,
    /// The components of the operands that wait for their expression.
    stack: Vec<Scalar>,
    /// The rest of the expression being lowered. It is a field to keep its allocation.
    steps: Vec<expression::Step>,
    lanes: lanes::Lanes,
    /// The widths of a call's arguments, a field for the same reason.
    widths: Vec<usize>,
    /// The node that operations are being built for.
    node: Option<Node>,
    /// Whether calls are run now, since the value is needed while compiling.
    is_folding: bool,
    is_reachable: bool,
    loops: Vec<control::Loop>,
    exit: Join,
    calls: call::Calls<'db>,
    helpers: Vec<Helper<'db>>,
    iterations: usize,
    work: Tally,
}

impl<'db> Lowerer<'db> {
    fn new(db: &'db dyn Db, item: Item<'db>) -> Outcome<'db, Self> {
        let (tree, semantics) = (item.syntax(db), item.meaning(db));
        // The real signature needs the values of `@range`. Computing those builds nothing.
        let builder = FunctionBuilder::new(Signature::scalars("constant", 0, 1));
        Ok(Self {
            db,
            item,
            tree,
            semantics,
            builder: builder
                .ok()
                .filter(|_| semantics.is_sound && !constants::is_cut(db, item))
                .ok_or(Stop::Unsound)?,
            watch: Watch::Nothing,
            locals: vec![SmallVec::new(); tree.locals.len()],
            stack: Vec::new(),
            steps: Vec::new(),
            lanes: lanes::Lanes::default(),
            widths: Vec::new(),
            node: None,
            is_folding: false,
            is_reachable: true,
            loops: Vec::new(),
            exit: Join::default(),
            calls: call::Calls::default(),
            helpers: Vec::new(),
            iterations: 0,
            work: Tally::default(),
        })
    }

    /// Lowers the parameters and the body.
    fn enter_function(&mut self, function: &'db parse::Function) -> Outcome<'db> {
        let leaves = self.leaves()?;
        let signature = leaves.signature(&function.name.text);
        let Leaves { members, results } = leaves;
        self.builder = FunctionBuilder::new(signature).map_err(|error| self.refused(&error))?;
        self.builder.set_symbol(symbol(self.db, self.item));
        self.declare_math()?;

        let mut inputs = self.builder.inputs().into_iter().map(Scalar::Value);
        let mut first_leaf = 0;
        for (parameter, leaves) in function.parameters.iter().zip(&members) {
            self.set_node(Node::Local(parameter.local));
            for leaf in leaves {
                let width = leaf.width as usize;
                self.stack.extend(inputs.by_ref().take(width));
                if leaf.is_bool {
                    // A host may pass any number for a `bool`.
                    self.map_components(scalar::Operation::IsPositive, &[width], width)?;
                }
            }
            if Attribute::find(&parameter.attributes, AttributeKind::Uniform).is_some() {
                let marked = (first_leaf..first_leaf + leaves.len())
                    .try_for_each(|it| self.builder.set_uniform(it));
                marked.map_err(|error| self.refused(&error))?;
            }
            first_leaf += leaves.len();
            self.bind(parameter.local)?;
        }
        let described = self
            .builder
            .describe(members.into_iter().flatten().collect(), results);
        described.map_err(|error| refusal(self.item.name_place(self.db), &error))?;
        self.body(function.body)
    }

    fn function(mut self) -> Outcome<'db, Lowered<'db>> {
        self.enter_function(self.tree.function().ok_or(Stop::Unsound)?)?;
        let exit = std::mem::take(&mut self.exit);
        let results = self.merge(exit)?.ok_or(Stop::Unsound)?;
        self.finish_function(&results)
    }

    fn finish_function(mut self, results: &[Scalar]) -> Outcome<'db, Lowered<'db>> {
        let results = self.values(results);
        self.build(|builder| builder.ret(&results))?;
        self.db.count_code(self.work.operations);
        let place = self.item.name_place(self.db);
        let function = (self.builder.finish()).map_err(|error| refusal(place, &error))?;
        Ok(Lowered {
            needed_facts: function.needed_facts(),
            function: Arc::new(function),
            helpers: self.helpers,
            calls: self.calls.counts,
            work: self.work,
        })
    }

    fn set_node(&mut self, node: Node) {
        self.node = Some(node);
        self.builder.set_site(node.site());
    }

    fn at(&self, expression: ExpressionId) -> Place<'db> {
        self.item.place(self.tree[expression].tokens)
    }

    fn width(&self, expression: ExpressionId) -> usize {
        match self.lanes.current {
            Some(_) => 1,
            None => self.semantics.type_of(expression).width(),
        }
    }

    /// Adds one operation to the IR.
    fn build<T>(
        &mut self,
        add: impl FnOnce(&mut FunctionBuilder) -> Result<T, BuildError>,
    ) -> Outcome<'db, T> {
        self.work.operations += 1;
        self.stay_within_limits()?;
        add(&mut self.builder).map_err(|error| self.refused(&error))
    }

    fn refused(&self, error: &BuildError) -> Stop<'db> {
        let place = self
            .node
            .map(|node| self.item.place(self.tree.tokens_of(node)));
        refusal(place.unwrap_or(self.item.name_place(self.db)), error)
    }
}

fn refusal<'db>(place: Place<'db>, error: &BuildError) -> Stop<'db> {
    let code = match error {
        BuildError::Signature(_) | BuildError::TooLarge => Code::Limit,
        _ => Code::Internal,
    };
    Diagnostic::new(code, place, error.to_string())
        .label("cannot be compiled")
        .into()
}
