//! The least work that lowering a function will take, read from its tree.
//!
//! Unrolling up to a limit takes seconds, and a refusal must not. Only what is certain counts: an
//! operation on a value that depends on a parameter, and code that no known condition can skip.

use super::control::Loop;
use super::{Lowerer, Outcome, Tally};
use crate::check::Target;
use crate::intrinsic::Intrinsic;
use crate::parse::{
    BinaryOperator as B, ExpressionId, ExpressionKind as E, LocalKind, StatementId,
    StatementKind as S,
};
use crate::{Db, Item};

/// How often the variables are gone through before none but the parameters is trusted to vary.
const MOST_ROUNDS: usize = 4;

/// What a part of the tree is sure to take.
#[derive(Clone, Copy, Default)]
struct Least {
    operations: f64,
    steps: f64,
    iterations: f64,
    /// For an expression: no component is known while compiling.
    varies: bool,
    /// For a statement: what follows it may be left out.
    may_leave: bool,
    /// The outermost loop in it with the most steps: those steps, the loop and its count.
    longest: Option<(f64, StatementId, f64)>,
}

impl Least {
    fn add(&mut self, other: Self, times: f64) {
        self.operations += other.operations * times;
        self.steps += other.steps * times;
        self.iterations += other.iterations * times;
        if other.longest.map(|it| it.0) > self.longest.map(|it| it.0) {
            self.longest = other.longest;
        }
    }
}

#[salsa::tracked]
pub(super) fn estimate<'db>(db: &'db dyn Db, item: Item<'db>) -> Outcome<'db, Tally> {
    let tree = item.syntax(db);
    let has_loop = tree
        .statements
        .iter()
        .any(|it| matches!(it.kind, S::For { .. } | S::Each { .. }));
    let function = tree
        .function()
        .filter(|_| has_loop && !item.file(db).is_library(db));
    let Some((function, Ok(mut lowerer))) = function.map(|it| (it, Lowerer::new(db, item))) else {
        return Ok(Tally::default());
    };
    let (expressions, mut statements) = (lowerer.least_of_expressions(), Vec::new());
    for id in (0..tree.statements.len() as u32).map(StatementId) {
        statements.push(lowerer.least_of_statement(id, &expressions, &statements));
    }
    let whole = statements[function.body.index()];
    let mut inner = whole;
    while let Some((_, id, count)) = inner.longest
        && let S::For { body, .. } | S::Each { body, .. } = tree[id].kind
    {
        lowerer.loops.push(Loop::new(id, count));
        inner = statements[body.index()];
    }
    lowerer.count_iterations(whole.iterations as usize)?;
    (lowerer.work.operations, lowerer.work.visited) =
        (whole.operations as usize, whole.steps as usize);
    lowerer.stay_within_limits()?;
    Ok(lowerer.work)
}

impl Lowerer<'_> {
    /// A local varies if all that it is ever given does.
    fn least_of_expressions(&self) -> Vec<Least> {
        let locals = self.tree.locals.iter();
        let mut varies: Vec<_> = locals.map(|it| it.kind != LocalKind::LoopIndex).collect();
        for round in 0.. {
            let mut all = Vec::with_capacity(self.tree.expressions.len());
            for id in (0..self.tree.expressions.len() as u32).map(ExpressionId) {
                all.push(self.least_of_expression(id, &all, &varies));
            }
            let before = varies.clone();
            for statement in &self.tree.statements {
                let mut give = |local: usize, holds| varies[local] &= holds && round < MOST_ROUNDS;
                match statement.kind {
                    S::Declare {
                        ref locals, value, ..
                    } => {
                        locals
                            .iter()
                            .for_each(|it| give(it.index(), all[value.index()].varies));
                    }
                    S::Assign {
                        target,
                        operator: None,
                        value,
                        ..
                    } => {
                        let places = match &self.tree[target].kind {
                            E::Tuple(places) => &places[..],
                            _ => &[target],
                        };
                        for &place in places {
                            if let Some(Target::Local(local)) =
                                self.semantics.target(self.tree[place].first)
                            {
                                give(local.index(), all[value.index()].varies);
                            }
                        }
                    }
                    _ => {}
                }
            }
            if varies == before {
                return all;
            }
        }
        unreachable!("the last round changes nothing")
    }

    fn least_of_expression(&self, id: ExpressionId, all: &[Least], locals: &[bool]) -> Least {
        let (kind, target) = (&self.tree[id].kind, self.semantics.target(id));
        let operands = || kind.children().map(|child| all[child.index()]);
        let is_lazy = matches!(
            kind,
            E::Conditional { .. }
                | E::Binary {
                    operator: B::And | B::Or,
                    ..
                }
        );
        let may_skip = is_lazy && operands().next().is_some_and(|first| !first.varies)
            || matches!(kind, E::Repeat { .. });
        let mut least = Least {
            steps: 1.0,
            ..Least::default()
        };
        // A length is read from the type, and a constant is one step however it is named.
        if target == Some(Target::Intrinsic(Intrinsic::Len))
            || self.is_stored(id) && !matches!(target, Some(Target::Local(_)))
        {
            return least;
        }
        for operand in operands().take(if may_skip { 1 } else { usize::MAX }) {
            least.add(operand, 1.0);
        }
        let (any, every) = (
            operands().any(|it| it.varies),
            operands().all(|it| it.varies),
        );
        let operations = match (kind, target) {
            (_, Some(Target::Local(local))) => {
                least.varies = locals[local.index()];
                return least;
            }
            (E::Binary { .. } | E::Negate(_) | E::Not(_), _) if !is_lazy => self.width(id),
            (E::Call { .. }, Some(Target::Item(callee))) if callee.is_function(self.db) => {
                let is_lifted = callee
                    .function_header(self.db)
                    .is_some_and(|it| it.is_componentwise());
                if is_lifted {
                    self.semantics.type_of(id).parts()[0].width()
                } else {
                    1
                }
            }
            // An index that varies takes a guard for each element but the first.
            (&E::Index { base, index }, _) if all[index.index()].varies => {
                least.operations += (self.width(base) / self.width(id) - 1) as f64;
                0
            }
            // A struct's defaults are known.
            (E::Call { .. }, Some(Target::Item(_))) => return least,
            (E::Call { .. }, Some(Target::Intrinsic(intrinsic))) => {
                usize::from(!intrinsic.is_generic())
            }
            _ => 0,
        };
        least.varies = any && (every || operations > 0);
        least.operations += if least.varies { operations as f64 } else { 0.0 };
        least
    }

    fn least_of_statement(&mut self, id: StatementId, values: &[Least], all: &[Least]) -> Least {
        let mut least = Least {
            steps: 1.0,
            ..Least::default()
        };
        match self.tree[id].kind {
            S::Declare { value, .. } => least.add(values[value.index()], 1.0),
            S::Assign {
                target,
                operator,
                value,
                ..
            } => {
                least.add(values[value.index()], 1.0);
                least.operations += values[target.index()].operations;
                if operator.is_some()
                    && (values[target.index()].varies || values[value.index()].varies)
                {
                    least.operations += self.width(target) as f64;
                }
            }
            S::Return(_) | S::Break | S::Continue => least.may_leave = true,
            S::Block(ref statements) => {
                least.steps = 0.0;
                for statement in statements.iter().map(|it| all[it.index()]) {
                    if !least.may_leave {
                        least.add(statement, 1.0);
                        least.may_leave = statement.may_leave;
                    }
                }
            }
            S::If {
                ref arms,
                otherwise,
            } => {
                let open = arms
                    .iter()
                    .take_while(|arm| values[arm.0.index()].varies)
                    .count();
                let blocks = arms
                    .iter()
                    .map(|arm| arm.1)
                    .chain(otherwise)
                    .map(|it| all[it.index()]);
                for (condition, _) in arms.iter().take(open + 1) {
                    least.add(values[condition.index()], 1.0);
                }
                let built = open + usize::from(open == arms.len());
                blocks
                    .clone()
                    .take(built)
                    .for_each(|block| least.add(block, 1.0));
                least.operations += open as f64;
                least.may_leave = blocks.clone().take(open).all(|it| it.may_leave)
                    && blocks.skip(open).any(|it| it.may_leave);
            }
            S::For { body, .. } | S::Each { body, .. } => {
                let (count, body) = (self.certain_count(id), all[body.index()]);
                if count > 0.0 {
                    least.add(body, if body.may_leave { 1.0 } else { count });
                    least.iterations += count;
                    least.longest = Some((least.steps + count, id, count));
                }
                least.may_leave = body.may_leave;
            }
            S::Expression(_) | S::Empty => {}
        }
        least
    }

    /// The count of a loop, or 0 if it depends on a local.
    fn certain_count(&mut self, id: StatementId) -> f64 {
        let (start, end) = match self.tree[id].kind {
            S::For { start, end, .. } => (start, end),
            S::Each { element, array, .. } => {
                return (self.width(array) / self.semantics.local_type(element).width()) as f64;
            }
            _ => return 0.0,
        };
        let mut bounds = [start, end]
            .into_iter()
            .flat_map(|it| self.semantics.computed_parts(self.tree, it));
        if bounds.any(|id| matches!(self.semantics.target(id), Some(Target::Local(_)))) {
            return 0.0;
        }
        match (self.number(start), self.number(end)) {
            (Ok(start), Ok(end)) => (f64::from(end) - f64::from(start)).max(0.0),
            _ => 0.0,
        }
    }
}
