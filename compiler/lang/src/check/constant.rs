//! Constants, and values that must be known while compiling.

use super::{Checker, Report, Semantics, Target, inference};
use crate::intrinsic::Intrinsic;
use crate::parse::{ExpressionId, ExpressionKind as E, ItemKind, LocalKind, Tree, TypeName};
use crate::types::Type;
use crate::{Code, Diagnostic, Item};

impl Semantics<'_> {
    /// `root` and what is inside it, but for the argument of a `len`, which is never computed.
    pub(crate) fn computed_parts(&self, tree: &Tree, root: ExpressionId) -> Vec<ExpressionId> {
        let (mut parts, mut end) = (Vec::new(), root.0 + 1);
        while end > tree[root].first.0 {
            let id = ExpressionId(end - 1);
            let is_len = self.target(id) == Some(Target::Intrinsic(Intrinsic::Len));
            end = if is_len { tree[id].first.0 } else { id.0 };
            parts.push(id);
        }
        parts.reverse();
        parts
    }
}

impl<'db> Checker<'db> {
    pub(super) fn constant(&mut self, annotation: Option<&TypeName>, value: ExpressionId) {
        self.is_muted = self.tree[value].kind == E::Missing;
        self.attributes(&self.tree.attributes, None);
        let found = self.expression(value);
        if let Some(annotation) = annotation {
            let declared = self.single_type(annotation, "a constant");
            self.expect_type(
                value,
                &declared,
                annotation.tokens,
                "the type is declared here",
            );
        } else if let Type::Tuple(_) = found {
            self.misplaced_tuple(self.tree[value].tokens, "a constant");
        }
        self.require_constant(value, "a constant");
    }

    pub(super) fn constant_type(&self, constant: Item<'db>) -> Type {
        let (db, user) = (self.db, self.item);
        match user.declares(db) == ItemKind::Constant && user.file(db) == constant.file(db) {
            true => inference::inferred(db, constant).clone(),
            false => constant.value_type(db).clone(),
        }
    }

    /// Whether an expression can be computed now, given the same of its operands.
    pub(super) fn can_be_known(&self, id: ExpressionId) -> bool {
        let is_known = |id| self.result.is_constant(id);
        match self.result.target(id) {
            Some(Target::Intrinsic(Intrinsic::Len)) => true,
            Some(Target::Local(local)) => {
                matches!(self.tree[local].kind, LocalKind::Let | LocalKind::LoopIndex)
                    && self.result.locals[local.index()]
                        .initializer
                        .is_none_or(is_known)
            }
            _ => self.tree[id].kind.children().all(is_known) && self.call_obstacle(id).is_none(),
        }
    }

    /// Requires that `root` can be computed now, and marks each `let` that this needs.
    pub(super) fn require_constant(&mut self, root: ExpressionId, what: &str) {
        let mut work = vec![root];
        while let Some(expression) = work.pop() {
            for id in self.result.computed_parts(self.tree, expression) {
                if let Some(error) = self.obstacle(root, id, what) {
                    self.report(error);
                    return;
                }
                if let Some(Target::Local(local)) = self.result.target(id) {
                    let facts = &mut self.result.locals[local.index()];
                    let is_new = !std::mem::replace(&mut facts.is_folded, true);
                    work.extend(facts.initializer.filter(|_| is_new));
                }
            }
        }
    }

    /// The error, if `id` keeps `root` from being known.
    fn obstacle(&self, root: ExpressionId, id: ExpressionId, what: &str) -> Option<Report<'db>> {
        let varying = match what {
            "a loop bound" => {
                "loop to the largest count, and leave early with `if i >= count { break; }`"
            }
            _ => "write a number, or the name of a constant",
        };
        let mut keyword = None;
        let (reason, hint) = match (self.result.target(id)?, &self.tree[id].kind) {
            (Target::Local(local), E::Name(name)) => match self.tree[local].kind {
                LocalKind::Let | LocalKind::LoopIndex => return None,
                LocalKind::Parameter => (format!("`{name}` is a parameter"), varying),
                LocalKind::Var if self.result.locals[local.index()].is_assigned => {
                    (format!("`{name}` is a `var`"), varying)
                }
                // The parser reads `int n = 4;` as a `var`.
                LocalKind::Var if self.tree.has_errors => return None,
                LocalKind::Var => {
                    keyword = self.keyword_of(local);
                    (format!("`{name}` is a `var`"), "declare it with `let`")
                }
            },
            _ => self.call_obstacle(id)?,
        };
        let message = format!("{what} must be known when compiling");
        let error = Diagnostic::new(Code::NotConstant, self.at_expression(root), message)
            .sure_fix(hint, keyword.map(|it| (it, "let")));
        Some(if id == root {
            error.label(reason)
        } else {
            error
                .label("not a constant")
                .cause(self.at_expression(id), reason)
        })
    }

    /// Why a call cannot be run now, and what to do instead.
    fn call_obstacle(&self, id: ExpressionId) -> Option<(String, &'static str)> {
        match self.result.target(id)? {
            Target::Intrinsic(intrinsic) if intrinsic.reads_context() => Some((
                format!(
                    "`{}` is only known once calls are inlined",
                    intrinsic.name()
                ),
                "compute it without that call",
            )),
            // Running a function of the user's here could lead from body to body without bound.
            Target::Item(item)
                if self.tree.function().is_some()
                    && item.is_function(self.db)
                    && !item.file(self.db).is_library(self.db) =>
            {
                Some((
                    format!("`{}` is not a library function", item.name(self.db)),
                    "name the result with a top-level `const`, which may call any function",
                ))
            }
            _ => None,
        }
    }
}
