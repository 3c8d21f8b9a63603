//! Follows the path of a run through the source: its rounds, its calls and its faults.

use fmag_ir::internal::{Event, Mark, Run};
use rustc_hash::FxHashMap;

use super::fault::{Fault, Flaw};
use super::{Point, Scope, ScopeKind, Sighting, Tracer, Values};
use crate::check::Target;
use crate::intrinsic::Intrinsic;
use crate::parse::{
    BinaryOperator, ExpressionId, ExpressionKind as E, LocalId, LocalKind, Node, StatementKind,
};
use crate::types::Type;
use crate::{Db, Item};

/// One fault in a loop comes again in every round, and only the first few can help.
const MOST_FAULTS: usize = 256;

/// Whether a node computes numbers, and does not only read, arrange or choose them. A constant
/// that holds a NaN stands for the operation that made it.
pub(super) fn is_operation<'db>(db: &'db dyn Db, item: Item<'db>, node: Node) -> bool {
    let Node::Expression(id) = node else {
        return matches!(node, Node::Statement(_));
    };
    match (&item.syntax(db)[id].kind, item.meaning(db).target(id)) {
        (E::Call { .. }, Some(Target::Intrinsic(it))) => it != Intrinsic::RangeOf,
        (E::Call { .. }, Some(Target::Item(callee))) => callee.is_function(db),
        (E::Binary { operator, .. }, _) => operator.is_arithmetic(),
        (_, Some(Target::Item(constant))) => {
            (constant.constant_value(db)).is_some_and(|all| all.iter().any(|it| it.is_nan()))
        }
        _ => false,
    }
}

/// What is known of one function. None is open twice, as there is no recursion.
struct Frame {
    calls: usize,
    /// The latest statement that began.
    statement: Option<Node>,
    /// The latest sighting of each expression.
    latest: Vec<Option<usize>>,
    /// For the left side of each `&&` and `||`: the whole, and the truth that decides it.
    deciders: FxHashMap<ExpressionId, (ExpressionId, bool)>,
}

impl Frame {
    fn new<'db>(db: &'db dyn Db, item: Item<'db>) -> Self {
        let (expressions, semantics) = (&item.syntax(db).expressions, item.meaning(db));
        let kinds = (0..).map(ExpressionId).zip(expressions);
        let deciders = kinds.filter_map(|(id, expression)| match expression.kind {
            E::Binary { operator, left, .. } if *semantics.type_of(id) == Type::Bool => {
                match operator {
                    BinaryOperator::And => Some((left, (id, false))),
                    BinaryOperator::Or => Some((left, (id, true))),
                    _ => None,
                }
            }
            _ => None,
        });
        Self {
            calls: 0,
            statement: None,
            latest: vec![None; expressions.len()],
            deciders: deciders.collect(),
        }
    }
}

struct Walker<'db> {
    values: Values<'db>,
    frames: FxHashMap<usize, Frame>,
    scope: Option<usize>,
    /// The routines that left their domains during the operation under way.
    strays: Vec<&'db Mark>,
    /// Whether that operation is a call whose inside was seen.
    has_returned: bool,
    /// The code of a right side runs even where the left has decided. All is skipped up to here.
    resumption: Option<(usize, Point)>,
}

pub(super) fn walk<'db>(db: &'db dyn Db, tracer: &'db Tracer<'db>, run: Run<'db>) -> Values<'db> {
    let path = Vec::from_iter(run.path());
    let mut walker = Walker {
        values: Values {
            db,
            tracer,
            run,
            scopes: Vec::new(),
            sightings: Vec::with_capacity(path.len()),
            faults: Vec::new(),
        },
        frames: FxHashMap::default(),
        scope: None,
        strays: Vec::new(),
        has_returned: false,
        resumption: None,
    };
    for mark in path {
        let point = Point::of(mark.site).filter(|_| mark.event == Event::Observed);
        (walker.resumption).take_if(|it| Some(*it) == point.map(|point| (mark.function, point)));
        match point {
            _ if walker.resumption.is_some() => {}
            Some(point) => walker.pass(mark, point),
            None => walker.follow(mark),
        }
    }
    walker.values
}

impl<'db> Walker<'db> {
    fn item(&self, function: usize) -> Item<'db> {
        self.values.tracer.items[function]
    }

    fn frame(&mut self, function: usize) -> &mut Frame {
        let (db, item) = (self.values.db, self.item(function));
        (self.frames.entry(function)).or_insert_with(|| Frame::new(db, item))
    }

    fn follow(&mut self, mark: &'db Mark) {
        let numbers = &self.values.run[mark.slots.clone()];
        match (mark.event, numbers, Node::of(mark.site)) {
            (Event::Call { callee }, _, Some(node)) => {
                let frame = self.frame(callee);
                frame.calls += 1;
                let ordinal = frame.calls;
                self.open(mark, node, ordinal, ScopeKind::Call(self.item(callee)));
            }
            (Event::Return, ..) => {
                while matches!(self.close(), Some(ScopeKind::Round(..))) {}
                self.has_returned = true;
            }
            (Event::Argument { .. } | Event::Assumption, &[value, low, high], Some(node))
                if !(low..=high).contains(&value) =>
            {
                self.raise(Flaw::Promise(mark), mark, node, vec![mark.slots.start]);
            }
            // A NaN that comes in is no doing of the routine's.
            (Event::Domain { arguments, .. }, &[holds, ref rest @ ..], _)
                if holds <= 0.0 && !rest[..arguments].iter().any(|it| it.is_nan()) =>
            {
                self.strays.push(mark);
            }
            _ => {}
        }
    }

    fn pass(&mut self, mark: &'db Mark, point: Point) {
        let item = self.item(mark.function);
        match point {
            Point::Effect(node @ Node::Statement(_)) => {
                self.leave_loops_without(item, node);
                self.frame(mark.function).statement = Some(node);
            }
            Point::Value(Node::Local(local)) => self.declare(mark, local),
            _ => {}
        }
        let index = self.values.sightings.len();
        self.values.sightings.push(Sighting {
            item,
            point,
            scope: self.scope,
            slots: mark.slots.clone(),
        });
        if let Point::Value(node) = point {
            self.check(mark, node);
        }
        if let Point::Value(Node::Expression(id)) = point {
            let frame = self.frame(mark.function);
            frame.latest[id.index()] = Some(index);
            if let Some(&(whole, decisive)) = frame.deciders.get(&id)
                && matches!(self.values.run[mark.slots.clone()], [it] if (it > 0.0) == decisive)
            {
                self.resumption = Some((mark.function, Point::Value(Node::Expression(whole))));
            }
        }
    }

    /// The variable of a loop is declared anew in each round.
    fn declare(&mut self, mark: &Mark, local: LocalId) {
        let item = self.item(mark.function);
        if item.syntax(self.values.db)[local].kind != LocalKind::LoopIndex {
            return;
        }
        self.leave_loops_without(item, Node::Local(local));
        let is_own = |it: &&Scope| matches!(it.kind, ScopeKind::Round(own, _) if own == local);
        let earlier = self.values.outward(self.scope).next().filter(is_own);
        let (node, ordinal) = match earlier.map(|it| (it.node, it.ordinal)) {
            Some((node, ordinal)) => (self.close().map(|_| node), ordinal + 1),
            None => (self.frame(mark.function).statement, 1),
        };
        if let Some(node) = node {
            self.open(
                mark,
                node,
                ordinal,
                ScopeKind::Round(local, mark.slots.clone()),
            );
        }
    }

    fn leave_loops_without(&mut self, item: Item<'db>, node: Node) {
        let tree = item.syntax(self.values.db);
        let is_left = |scope: &Scope| {
            matches!(scope.kind, ScopeKind::Round(..)) && {
                let (whole, own) = (tree.tokens_of(scope.node), tree.tokens_of(node));
                !(whole.start..whole.end).contains(&own.start)
            }
        };
        while self.values.outward(self.scope).next().is_some_and(is_left) {
            self.close();
        }
    }

    fn open(&mut self, mark: &Mark, node: Node, ordinal: usize, kind: ScopeKind<'db>) {
        let scope = Scope {
            outer: self.scope.replace(self.values.scopes.len()),
            item: self.item(mark.function),
            node,
            ordinal,
            kind,
        };
        self.values.scopes.push(scope);
    }

    fn close(&mut self) -> Option<&ScopeKind<'db>> {
        let scope = &self.values.scopes[self.scope?];
        self.scope = scope.outer;
        Some(&scope.kind)
    }

    /// Looks at a value that has just been computed.
    fn check(&mut self, mark: &'db Mark, node: Node) {
        let (has_returned, strays) = (self.has_returned, std::mem::take(&mut self.strays));
        self.has_returned = false;
        let run = &self.values.run;
        let results_of = |stray: &Mark| match stray.event {
            Event::Domain { arguments, .. } => stray.slots.clone().skip(1 + arguments).collect(),
            _ => Vec::new(),
        };
        // The library may compute what it then throws away.
        let matters = |stray: &&Mark| {
            stray.function == mark.function
                || run.feeds(&results_of(stray), mark.slots.clone(), |_| true)
        };
        let strays = Vec::from_iter(strays.into_iter().filter(matters));
        let slots = mark.slots.clone().zip(&run[mark.slots.clone()]);
        let mut spoiled = Vec::from_iter(slots.filter(|it| !it.1.is_finite()).map(|it| it.0));
        if let Some(&first) = strays.first() {
            spoiled.extend(strays.into_iter().flat_map(results_of));
            return self.raise(Flaw::Domain(first), mark, node, spoiled);
        }
        let item = self.item(mark.function);
        if spoiled.is_empty() || has_returned || !is_operation(self.values.db, item, node) {
            return;
        }
        let operands = self.operands(mark.function, node);
        let Values { run, sightings, .. } = &self.values;
        let mut given = (operands.iter()).flat_map(|&it| &run[sightings[it].slots.clone()]);
        let makes_nan = run[mark.slots.clone()].iter().any(|it| it.is_nan());
        if given.clone().all(|it| it.is_finite()) {
            self.raise(Flaw::NotFinite, mark, node, spoiled);
        } else if makes_nan && !given.any(|it| it.is_nan()) {
            self.raise(Flaw::NanOfInfinity, mark, node, spoiled);
        }
    }

    /// The sightings of a node's operands.
    fn operands(&mut self, function: usize, node: Node) -> Vec<usize> {
        let tree = self.item(function).syntax(self.values.db);
        let operands = match node {
            Node::Expression(id) => tree[id].kind.children().collect(),
            Node::Statement(id) => match tree[id].kind {
                StatementKind::Assign { target, value, .. } => vec![target, value],
                _ => Vec::new(),
            },
            Node::Local(_) => Vec::new(),
        };
        let latest = &self.frame(function).latest;
        (operands.iter().filter_map(|id| latest[id.index()])).collect()
    }

    fn raise(&mut self, flaw: Flaw<'db>, mark: &Mark, node: Node, spoiled: Vec<usize>) {
        if self.values.faults.len() < MOST_FAULTS {
            let fault = Fault {
                flaw,
                item: self.item(mark.function),
                node,
                scope: self.scope,
                time: self.values.sightings.len(),
                operands: self.operands(mark.function, node),
                spoiled,
            };
            self.values.faults.push(fault);
        }
    }
}
