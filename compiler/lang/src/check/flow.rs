//! Missing returns, code that never runs, and unused variables.

use rustc_hash::FxHashSet;

use super::{Checker, Report};
use crate::parse::{
    ExpressionId, ExpressionKind as E, Function, ItemKind, LocalId, LocalKind, StatementId,
    StatementKind as S,
};
use crate::{Code, Diagnostic};

/// Completes the warning at an unused name. The name that it offers must hide no other.
pub(crate) fn never_read<'db>(
    warning: Report<'db>,
    name: &str,
    is_taken: impl Fn(&str) -> bool,
) -> Report<'db> {
    let mut quiet = format!("_{name}");
    while is_taken(&quiet) {
        quiet.push('_');
    }
    let (advice, place) = (
        format!("if that is intended, name it `{quiet}`"),
        warning.primary.location,
    );
    warning.label("never read").fix(advice, [(place, &*quiet)])
}

impl Checker<'_> {
    pub(super) fn flow(&mut self, function: &Function) {
        // What the parser skipped may have been the missing `return`, or the missing use.
        if self.tree.has_errors {
            return;
        }
        let has_errors = !self.result.is_sound;
        // Whether each statement can be followed by the next. Children come before parents.
        let mut ends = Vec::with_capacity(self.tree.statements.len());
        for statement in &self.tree.statements {
            let can_end = |id: &StatementId| ends[id.index()];
            let can_end: bool = match &statement.kind {
                S::Return(_) | S::Break | S::Continue => false,
                S::If { arms, otherwise } => {
                    otherwise.as_ref().is_none_or(can_end) || arms.iter().any(|arm| can_end(&arm.1))
                }
                S::Block(statements) => {
                    let exit = statements.iter().position(|id| !can_end(id));
                    if let Some(exit) = exit.filter(|_| !has_errors) {
                        self.unreachable(statements[exit], &statements[exit + 1..]);
                    }
                    exit.is_none()
                }
                _ => true,
            };
            ends.push(can_end);
        }
        if ends[function.body.index()] {
            self.missing_return(function);
        }
        // A name may be unused only because its one use is misspelt.
        if self.unknown.is_empty() {
            self.unused_locals(function);
        }
    }

    fn unreachable(&mut self, exit: StatementId, rest: &[StatementId]) {
        let mut rest = rest
            .iter()
            .map(|&id| &self.tree[id])
            .filter(|it| it.kind != S::Empty);
        let Some(first) = rest.next() else {
            return;
        };
        let all = self.at(first.tokens.to(rest.next_back().unwrap_or(first).tokens));
        let why = match self.tree[exit].kind {
            S::If { .. } => "every branch of this `if` leaves",
            _ => "nothing runs after this",
        };
        let warning =
            Diagnostic::new(Code::Unreachable, all, "unreachable code").label("this never runs");
        self.report(
            warning
                .cause(self.at(self.tree[exit].tokens), why)
                .fix("remove it", [(all, "")]),
        );
    }

    /// Only literal bounds count: computed ones may well make a loop empty on purpose.
    pub(super) fn backward_loop(&mut self, start: ExpressionId, end: ExpressionId) {
        let number = |id| match self.tree[self.tree.ungrouped(id)].kind {
            E::Number(bits) => Some(f32::from_bits(bits)),
            _ => None,
        };
        let literal = |id| match self.tree[self.tree.ungrouped(id)].kind {
            E::Negate(inner) => number(inner).map(|it| -it),
            _ => number(id),
        };
        if let (Some(from), Some(to)) = (literal(start), literal(end))
            && from > to
        {
            let place = self.at(self.tree[start].tokens.to(self.tree[end].tokens));
            let warning = Diagnostic::new(Code::BackwardLoop, place, "this loop never runs");
            let hint = format!(
                "count through `0..{}`, and subtract the index from {from}",
                from - to
            );
            self.report(warning.label("a loop only counts up").hint(hint));
        }
    }

    fn missing_return(&mut self, function: &Function) {
        let body = &self.tree[function.body];
        let last = match &body.kind {
            S::Block(statements) => statements.last().map(|&id| &self.tree[id]),
            _ => None,
        };
        let hint = match last.map(|last| &last.kind) {
            // That statement has its own error, which suggests the `return`.
            Some(S::Expression(_)) => return,
            Some(S::If {
                otherwise: None, ..
            }) => "add an `else`, or a `return` after the `if`",
            Some(S::For { .. } | S::Each { .. }) => {
                "add a `return` after the loop, for when it runs to its end"
            }
            _ => "add a `return` at the end",
        };
        let message = format!("`{}` can end without returning a value", function.name.text);
        let error = Diagnostic::new(Code::MissingReturn, self.at(body.tokens.last()), message)
            .label("this can be reached")
            .cause(
                self.at(function.result.tokens),
                "the function must return this",
            );
        self.report(error.hint(hint));
    }

    fn unused_locals(&mut self, function: &Function) {
        let names = self.tree.locals.iter().map(|it| it.name.text.as_str());
        let taken: FxHashSet<_> = names.filter(|it| it.starts_with('_')).collect();
        for (id, local) in (0..).map(LocalId).zip(&self.tree.locals) {
            let (facts, name) = (&self.result.locals[id.index()], &local.name.text);
            let noun = match local.kind {
                // The host decides what an entry point takes.
                LocalKind::Parameter if function.name.text == "main" => continue,
                LocalKind::LoopIndex => continue,
                _ if facts.is_read
                    || facts.declared.is_unknown()
                    || name.starts_with('_')
                    || !self.has_room() =>
                {
                    continue;
                }
                LocalKind::Parameter => "parameter",
                LocalKind::Let | LocalKind::Var => "variable",
            };
            let place = self.at_local(id);
            let warning = Diagnostic::new(
                Code::UnusedVariable,
                place,
                format!("unused {noun} `{name}`"),
            );
            self.report(if facts.is_assigned {
                warning
                    .label("assigned to, but never read")
                    .hint("remove it and the assignments")
            } else {
                let is_taken =
                    |quiet: &str| taken.contains(quiet) || self.has_item(quiet, ItemKind::Constant);
                never_read(warning, name, is_taken)
            });
        }
    }
}
