//! Running a function with all of its values in view.
//!
//! A [`Tracer`] is made once for a function, and gives the [`Values`] for any inputs.

mod fault;
mod spell;
mod variables;
mod walk;

use std::ops::Range;

use fmag_bytecode::{Interface, Program};
use fmag_ir::CompileError;
use fmag_ir::internal::{Fact, Mark, Run, Trace};

pub use self::fault::Fault;
pub use self::spell::{Detail, spell};
use crate::build::{self, Failure, Request};
use crate::check::Target;
pub use crate::lower::Point;
use crate::lower::{self, Linked};
use crate::parse::{LocalId, Node, StatementKind, Tokens};
use crate::types::Type;
use crate::{Db, Item, Options};

/// A function that is ready to be run with its values.
#[derive(Debug, salsa::SalsaValue)]
pub struct Tracer<'db> {
    request: Request<'db>,
    trace: Trace,
    /// The item of each of the trace's functions.
    items: Vec<Item<'db>>,
    interface: Interface,
    /// For each number that the function takes, whether it belongs to a uniform.
    is_uniform: Vec<bool>,
}

impl<'db> Item<'db> {
    /// The function, prepared to be run with its values.
    #[doc(hidden)]
    pub fn tracer(
        self,
        db: &'db dyn Db,
        options: Options,
    ) -> Result<&'db Tracer<'db>, &'db Failure<'db>> {
        tracer(
            db,
            build::request(db, self, options.with_max_registers(None)),
        )
        .as_ref()
    }
}

#[salsa::tracked(no_eq)]
fn tracer<'db>(db: &'db dyn Db, request: Request<'db>) -> Result<Tracer<'db>, Failure<'db>> {
    let (item, options) = (request.item(db), request.options(db));
    let facts = [Fact::Divides, Fact::Domain];
    let Linked { module, functions } =
        build::link_with(item, &facts, |it| lower::lower_traced(db, it))?;
    let poll = || db.unwind_if_revision_cancelled();
    let trace = match Trace::new(&module, lower::symbol(db, item), &options, &poll) {
        Ok(trace) => trace,
        Err(error) => return Err(Failure::refused(item, error, functions)),
    };
    db.count_code(trace.marks().len());
    let symbols = trace.functions().iter().map(|(symbol, _)| symbol);
    Ok(Tracer {
        items: symbols
            .map(|it| functions.item(it).unwrap_or(item))
            .collect(),
        is_uniform: trace.entry().uniform_components().collect(),
        interface: trace.entry().interface(),
        request,
        trace,
    })
}

impl<'db> Tracer<'db> {
    /// The inputs, the uniforms and the results.
    pub fn interface(&self) -> &Interface {
        &self.interface
    }

    /// The function, and then all that it may call.
    pub fn functions(&self) -> &[Item<'db>] {
        &self.items
    }

    /// A row of inputs and the values of the uniforms, in the order of the parameters.
    pub fn arguments<'a>(
        &'a self,
        inputs: &'a [f32],
        uniforms: &'a [f32],
    ) -> impl Iterator<Item = f32> + use<'a> {
        let mut supplies = [inputs.iter(), uniforms.iter()];
        let next = move |&is_uniform: &bool| supplies[usize::from(is_uniform)].next().copied();
        self.is_uniform.iter().map_while(next)
    }

    /// Runs the function on a row of inputs, with these values of the uniforms.
    pub fn run(&'db self, db: &'db dyn Db, inputs: &[f32], uniforms: &[f32]) -> Values<'db> {
        let arguments = Vec::from_iter(self.arguments(inputs, uniforms));
        walk::walk(db, self, self.trace.run(&arguments))
    }

    /// A program that takes the [arguments](Self::arguments), and gives 0 where a run is certain
    /// to have no [fault](Values::faults). An engine can so clear most rows at its own speed.
    pub fn alarm(&self, db: &'db dyn Db) -> Result<Program, CompileError> {
        let is_watched = |mark: &Mark| match Point::of(mark.site) {
            Some(Point::Value(node)) => walk::is_operation(db, self.items[mark.function], node),
            _ => false,
        };
        (self.trace).alarm(is_watched, &|| db.unwind_if_revision_cancelled())
    }
}

/// All that happened in one run.
pub struct Values<'db> {
    db: &'db dyn Db,
    tracer: &'db Tracer<'db>,
    run: Run<'db>,
    scopes: Vec<Scope<'db>>,
    sightings: Vec<Sighting<'db>>,
    faults: Vec<Fault<'db>>,
}

/// A run's passing of one point. A point in a loop or in a callee can have many.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sighting<'db> {
    /// The function.
    pub item: Item<'db>,
    /// The point in it.
    pub point: Point,
    scope: Option<usize>,
    slots: Range<usize>,
}

/// One call, or one round of a loop.
struct Scope<'db> {
    outer: Option<usize>,
    /// The function that has the call or the loop.
    item: Item<'db>,
    node: Node,
    /// Counts the rounds of the loop, or all calls of the callee, from 1.
    ordinal: usize,
    kind: ScopeKind<'db>,
}

enum ScopeKind<'db> {
    Call(Item<'db>),
    /// The loop's variable, and its slots.
    Round(LocalId, Range<usize>),
}

impl<'db> Sighting<'db> {
    /// The variable that gets a value here, if any.
    pub fn binding(&self, db: &'db dyn Db) -> Option<LocalId> {
        bound_at(db, self.item, self.point)
    }

    /// The line that it starts on.
    pub fn line(&self, db: &'db dyn Db) -> usize {
        line_of(
            db,
            self.item,
            self.item.syntax(db).tokens_of(self.point.node()),
        )
    }

    /// The type of its value. The start of a statement has none.
    pub fn its_type(&self, db: &'db dyn Db) -> Option<&'db Type> {
        let (tree, semantics) = (self.item.syntax(db), self.item.meaning(db));
        Some(match (self.binding(db), self.point) {
            (Some(local), _) => semantics.local_type(local),
            (_, Point::Value(Node::Expression(id))) => semantics.type_of(id),
            (_, Point::Value(Node::Statement(id))) => match tree[id].kind {
                StatementKind::Assign { target, .. } => semantics.type_of(target),
                _ => return None,
            },
            _ => return None,
        })
    }
}

fn line_of<'db>(db: &'db dyn Db, item: Item<'db>, tokens: Tokens) -> usize {
    (item.file(db).source(db)).line_at(item.span_of(db, tokens).start)
}

fn bound_at<'db>(db: &'db dyn Db, item: Item<'db>, point: Point) -> Option<LocalId> {
    match point {
        Point::Value(Node::Local(local)) => Some(local),
        Point::Effect(Node::Expression(name)) => match item.meaning(db).target(name)? {
            Target::Local(local) => Some(local),
            _ => None,
        },
        _ => None,
    }
}

impl<'db> Values<'db> {
    /// The function that ran, and then all that it may call.
    pub fn functions(&self) -> &'db [Item<'db>] {
        self.tracer.functions()
    }

    /// What the function returned.
    pub fn results(&self) -> &[f32] {
        &self.run[self.tracer.trace.results()]
    }

    /// The points on the path, in order.
    pub fn sightings(&self) -> &[Sighting<'db>] {
        &self.sightings
    }

    /// The value that was seen, in words.
    pub fn spell(&self, sighting: &Sighting<'db>, detail: Detail) -> String {
        let numbers = &self.run[sighting.slots.clone()];
        match sighting.its_type(self.db) {
            Some(whole) if self.is_component(sighting) => {
                spell(&whole.element().unwrap_or_default().0, numbers, detail)
            }
            Some(whole) => spell(whole, numbers, detail),
            None => String::new(),
        }
    }

    /// Whether it is of one component only. A `?:` of vectors runs for each in turn.
    pub fn is_component(&self, sighting: &Sighting<'db>) -> bool {
        sighting.slots.len() == 1 && sighting.its_type(self.db).is_some_and(Type::has_components)
    }

    /// Its rounds and calls, from the outermost, such as `round 3 (i=2), call 3 of f at line 9`.
    pub fn circumstances(&self, sighting: &Sighting<'db>) -> String {
        self.describe_scopes(sighting.scope)
    }

    /// Whether it was seen in the rounds and calls that `fault` is in.
    pub fn is_around(&self, sighting: &Sighting<'db>, fault: &Fault<'db>) -> bool {
        let mut around = std::iter::successors(fault.scope, |&it| self.scopes[it].outer);
        sighting.scope.is_none_or(|own| around.any(|it| it == own))
    }

    fn outward(&self, scope: Option<usize>) -> impl Iterator<Item = &Scope<'db>> {
        let indices = std::iter::successors(scope, |&it| self.scopes[it].outer);
        indices.map(|it| &self.scopes[it])
    }

    fn describe_scopes(&self, innermost: Option<usize>) -> String {
        const MOST: usize = 8;
        let scopes = self.outward(innermost).take(MOST + 1).enumerate();
        let mut words = Vec::from_iter(scopes.map(|(depth, scope)| match depth {
            MOST => "…".to_owned(),
            _ => self.describe(scope),
        }));
        words.reverse();
        words.join(", ")
    }

    fn describe(&self, scope: &Scope<'db>) -> String {
        let (db, Scope { item, ordinal, .. }) = (self.db, scope);
        let tree = item.syntax(db);
        match &scope.kind {
            ScopeKind::Call(callee) => {
                let line = line_of(db, *item, tree.sign_of(scope.node));
                format!("call {ordinal} of {} at line {line}", callee.name(db))
            }
            ScopeKind::Round(local, slots) => match &self.run[slots.clone()] {
                value @ [_] => {
                    let value = spell(item.meaning(db).local_type(*local), value, Detail::Brief);
                    format!("round {ordinal} ({}={value})", tree[*local].name.text)
                }
                _ => format!("round {ordinal}"),
            },
        }
    }
}
