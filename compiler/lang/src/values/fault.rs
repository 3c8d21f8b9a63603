//! The operations of a run that went wrong, and their diagnostics.

use fmag_ir::internal::{Event, Mark};

use super::{Detail, ScopeKind, Sighting, Values, spell};
use crate::item::Place;
use crate::parse::{ExpressionKind as E, Node, StatementKind};
use crate::types::Type;
use crate::wording::list;
use crate::{Code, Diagnostic, Item};

/// The most calls that a diagnostic points at.
const SHOWN_CALLS: usize = 4;

/// An operation that went wrong.
#[derive(Debug)]
pub struct Fault<'db> {
    pub(super) flaw: Flaw<'db>,
    pub(super) item: Item<'db>,
    pub(super) node: Node,
    pub(super) scope: Option<usize>,
    /// The sightings so far. The last is of the operation's result, unless it breaks a promise.
    pub(super) time: usize,
    /// The sightings of its operands.
    pub(super) operands: Vec<usize>,
    /// The slots of the values that are wrong.
    pub(super) spoiled: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Flaw<'db> {
    /// A NaN or an infinity from finite operands.
    NotFinite,
    NanOfInfinity,
    Domain(&'db Mark),
    Promise(&'db Mark),
}

impl<'db> Fault<'db> {
    /// The function and the node of the operation.
    pub fn place(&self) -> (Item<'db>, Node) {
        (self.item, self.node)
    }
}

impl<'db> Values<'db> {
    /// The faults at which a checked run stops, in order. A long list is cut short.
    pub fn faults(&self) -> impl Iterator<Item = &Fault<'db>> {
        (self.faults.iter()).filter(|fault| !matches!(fault.flaw, Flaw::NanOfInfinity))
    }

    /// The operation that made a NaN of the results, or else an infinity, or else the first fault.
    pub fn cause(&self) -> Option<&Fault<'db>> {
        let behind = |passes: fn(f32) -> bool| {
            let results = || self.tracer.trace.results();
            (self.faults.iter()).find(|fault| self.run.feeds(&fault.spoiled, results(), passes))
        };
        behind(f32::is_nan)
            .or_else(|| behind(|value| !value.is_finite()))
            .or_else(|| self.faults().next())
    }

    /// The fault with its operands and the calls that led to it.
    pub fn diagnostic(&self, fault: &Fault<'db>) -> Diagnostic {
        let db = self.db;
        let mut error = self.headline(fault);
        for operand in fault.operands.iter().map(|&it| &self.sightings[it]) {
            let (place, value) = (self.place(operand), self.spell(operand, Detail::Full));
            if !matches!(place, Place::Tokens(item, tokens) if item.quote(db, tokens) == value) {
                error.add_cause(place, format!("this is {value}"));
            }
        }
        let calls = self
            .outward(fault.scope)
            .filter_map(|scope| match scope.kind {
                ScopeKind::Call(callee) => Some((scope, callee.name(db))),
                ScopeKind::Round(..) => None,
            });
        for (call, callee) in calls.take(SHOWN_CALLS) {
            let place = call.item.place(call.item.syntax(db).tokens_of(call.node));
            error.add_cause(
                place,
                format!("`{}` calls `{callee}` here", call.item.name(db)),
            );
        }
        if fault.scope.is_some() {
            error = error.note(format!("in {}", self.describe_scopes(fault.scope)));
        }
        error.map(|place| place.locate(db))
    }

    fn place(&self, sighting: &Sighting<'db>) -> Place<'db> {
        let tree = sighting.item.syntax(self.db);
        sighting.item.place(tree.tokens_of(sighting.point.node()))
    }

    fn headline(&self, fault: &Fault<'db>) -> Diagnostic<Place<'db>> {
        let place = (fault.item).place(fault.item.syntax(self.db).tokens_of(fault.node));
        let (name, operation) = self.operation(fault);
        let result = &self.sightings[fault.time.saturating_sub(1)];
        let gives = self.spell(result, Detail::Full);
        let (code, message) = match fault.flaw {
            Flaw::Promise(mark) => {
                let message = self.broken_promise(mark, &operation);
                return Diagnostic::new(Code::BrokenRange, place, message)
                    .label("the result is unspecified")
                    .hint("mend the value, or widen the range");
            }
            Flaw::Domain(mark) => {
                let stray = self.stray_in_library(fault, mark);
                let fact = stray.unwrap_or_else(|| format!("is outside the domain of `{name}`"));
                (
                    Code::Domain,
                    format!("`{operation}` {fact}, and gives {gives}"),
                )
            }
            Flaw::NotFinite if fault.operands.is_empty() => {
                (Code::NotFinite, format!("`{name}` is {gives}"))
            }
            Flaw::NotFinite => (
                Code::NotFinite,
                format!("`{operation}` gives {gives}, from finite operands"),
            ),
            Flaw::NanOfInfinity => (Code::NotFinite, format!("`{operation}` gives {gives}")),
        };
        Diagnostic::new(code, place, message)
            .label(format!("this gives {gives}"))
            .hint("clamp the operands, or guard the operation with an `if`")
    }

    /// Names the routine, unless it is the operation itself.
    fn stray_in_library(&self, fault: &Fault<'db>, mark: &Mark) -> Option<String> {
        let Event::Domain { routine, arguments } = mark.event else {
            return None;
        };
        let arguments = list(
            self.run[mark.slots.clone()][1..=arguments]
                .iter()
                .map(number),
        );
        let routine = self.tracer.items[routine].name(self.db);
        (self.tracer.items[mark.function] != fault.item)
            .then(|| format!("takes `{routine}({arguments})` outside its domain"))
    }

    fn broken_promise(&self, mark: &Mark, operation: &str) -> String {
        let [value, low, high] = [0, 1, 2].map(|it| number(&self.run[mark.slots.clone()][it]));
        let Event::Argument { callee, input } = mark.event else {
            return format!("`{operation}` does not hold: {value} is not from {low} to {high}");
        };
        let signature = &self.tracer.trace.functions()[callee].1;
        let input = signature.components().nth(input);
        let name = input.map(|(parameter, index)| parameter.component_name(index));
        format!(
            "`{operation}` gets {value} for `{}`, outside its `@range({low}, {high})`",
            name.unwrap_or_default()
        )
    }

    /// The name or the sign of the operation, and the whole with numbers for its operands.
    fn operation(&self, fault: &Fault<'db>) -> (&'db str, String) {
        let tree = fault.item.syntax(self.db);
        let operator = match fault.node {
            Node::Expression(id) => match tree[id].kind {
                E::Binary { operator, .. } => Some(operator),
                _ => None,
            },
            Node::Statement(id) => match tree[id].kind {
                StatementKind::Assign { operator, .. } => operator,
                _ => None,
            },
            Node::Local(_) => None,
        };
        let operands = fault.operands.iter();
        let operands =
            Vec::from_iter(operands.map(|&it| self.spell(&self.sightings[it], Detail::Full)));
        match operator.map(|it| it.symbol()) {
            Some(sign) => (sign, operands.join(&format!(" {sign} "))),
            None => {
                let name = fault.item.quote(self.db, tree.sign_of(fault.node));
                (name, format!("{name}({})", list(operands)))
            }
        }
    }
}

fn number(value: &f32) -> String {
    spell(&Type::F32, &[*value], Detail::Full)
}
