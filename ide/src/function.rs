//! A function as lenses and live views name it.

use std::collections::HashSet;

use fmag_bytecode::{Interface, Parameter, Program};
use fmag_lang::cost::{self, Cost};
use fmag_lang::internal::attributes::AttributeKind;
use fmag_lang::internal::syntax::Attribute;
use fmag_lang::internal::values::Tracer;
use fmag_lang::internal::{Item, Location, Options, Span};
use fmag_vm::image::Kind;

use crate::names::{Definition, mention_at};
use crate::obstacle::Obstacle;
use crate::{Context, report};

/// The most operations, before optimizing, that one request for hints or lenses compiles.
const UNASKED_WORK: usize = 1 << 19;

#[derive(Clone, Copy)]
pub struct Function<'db> {
    pub context: Context<'db>,
    pub item: Item<'db>,
}

impl<'db> Function<'db> {
    pub fn new(context: Context<'db>, item: Item<'db>) -> Option<Self> {
        let is_named_function = item.is_function(context.db) && !item.name(context.db).is_empty();
        is_named_function.then_some(Self { context, item })
    }

    pub fn all(context: Context<'db>) -> Vec<Self> {
        let items = context.file.items(context.db).iter();
        items.filter_map(|&item| Self::new(context, item)).collect()
    }

    pub fn at(context: Context<'db>, offset: usize) -> Option<Self> {
        let item = context.items_in(Span::at(offset)).last()?;
        Self::new(context, item)
    }

    /// The function with this id. If its header is being edited, it is the likeliest of that name.
    pub fn with_id(context: Context<'db>, id: &str) -> Option<Self> {
        let mut named = Self::all(context);
        named.retain(|function| Some(function.name()) == id.split('(').next());
        named.into_iter().rev().max_by_key(|function| {
            let (own, header) = (function.id(), function.item.function_header(context.db));
            let shared = own
                .bytes()
                .zip(id.bytes())
                .take_while(|(a, b)| a == b)
                .count();
            (own == id, header.is_some_and(|it| it.is_broken), shared)
        })
    }

    /// The functions that are small enough to compile merely because they are on the screen.
    pub fn affordable(context: Context<'db>, functions: &[Self]) -> HashSet<Item<'db>> {
        let items: Vec<_> = functions.iter().map(|function| function.item).collect();
        HashSet::from_iter(cost::affordable(context.db, &items, UNASKED_WORK))
    }

    pub fn name(self) -> &'db str {
        self.item.name(self.context.db)
    }

    /// The name and the parameter types, as `--entry` takes them.
    pub fn id(self) -> String {
        self.item.full_name(self.context.db)
    }

    pub fn span(self) -> Span {
        self.item.span(self.context.db)
    }

    pub fn name_span(self) -> Span {
        self.item.name_span(self.context.db)
    }

    pub fn is_test(self) -> bool {
        self.item.is_test(self.context.db)
    }

    /// A limit on registers and a project's tolerance are for programs, which tests are not.
    pub(crate) fn options(self) -> Options {
        let options = self.context.options();
        match self.is_test() {
            true => options.with_max_registers(None).with_tolerance(None),
            false => options,
        }
    }

    /// Whether its header suits one of the kinds of picture.
    pub fn is_renderable(self) -> bool {
        let db = self.context.db;
        self.item.function_header(db).is_some_and(|header| {
            let mut parameters = header.parameter_types().zip(self.item.syntax(db).members());
            let first = parameters
                .find(|it| Attribute::find(&it.1.attributes, AttributeKind::Uniform).is_none());
            let mut shape = Interface::new("");
            shape.inputs = first.map_or_else(Vec::new, |it| it.0.leaves("", 4));
            shape.inputs.truncate(1);
            shape.inputs.retain(|it| !it.is_bool);
            shape.results = header
                .result
                .parts()
                .iter()
                .flat_map(|it| it.leaves("", 8))
                .collect();
            Kind::of(&shape.signature()).is_ok()
        })
    }

    /// There are none unless it compiles.
    pub fn parameters(self) -> &'db [Parameter] {
        self.compiled()
            .map_or(&[], |cost| &cost.program().signature().parameters)
    }

    /// The cost, or why there is none.
    pub fn cost(self) -> Result<Cost<'db>, Obstacle> {
        Cost::of(self.context.db, self.item, self.options())
            .map_err(|failure| Obstacle::of(self.context, self.item, failure))
    }

    /// The function, ready to be run with its values.
    pub fn tracer(self) -> Result<&'db Tracer<'db>, Obstacle> {
        (self.item.tracer(self.context.db, self.options()))
            .map_err(|failure| Obstacle::of(self.context, self.item, failure))
    }

    /// The variables that can be drawn in place of its results.
    pub fn variables(self) -> Vec<String> {
        self.tracer()
            .map_or_else(|_| Vec::new(), |it| it.variables(self.context.db))
    }

    /// The one of them that is named at an offset of some file.
    pub fn variable_at(self, context: Context<'db>, offset: usize) -> Option<String> {
        let Definition::Local(item, local) = mention_at(context, offset)?.definition else {
            return None;
        };
        let name = self.tracer().ok()?.variable(context.db, item, local);
        let is_part = |path: &String| {
            let rest = path.strip_prefix(&name);
            rest.is_some_and(|it| it.is_empty() || it.starts_with(['.', '[']))
        };
        self.variables().into_iter().find(is_part)
    }

    /// The program that gives a variable in place of the results.
    pub fn showing(self, variable: &str) -> Result<&'db Program, Obstacle> {
        Ok(self.tracer()?.showing(self.context.db, variable)?)
    }

    /// The same, where the reason would be wasted.
    pub(crate) fn compiled(self) -> Option<Cost<'db>> {
        Cost::of(self.context.db, self.item, self.options()).ok()
    }

    /// The cost in one line, or the error that stands in its way with its place.
    pub fn summary(self) -> (String, Option<Location>) {
        match self.cost() {
            Ok(cost) => (report::headline(cost.program()), None),
            Err(obstacle) => (format!("No cost: {obstacle}"), obstacle.location),
        }
    }
}
