//! The intrinsics that take a whole family of types.

use super::{Checker, Report, Target};
use crate::intrinsic::Intrinsic;
use crate::parse::{ExpressionId, ExpressionKind as E, LocalId, LocalKind, Name};
use crate::types::Type;
use crate::{Code, Diagnostic};

impl<'db> Checker<'db> {
    /// The result for these arguments, which are in the order of the parameters.
    pub(super) fn generic_result(
        &self,
        intrinsic: Intrinsic,
        arguments: &[ExpressionId],
    ) -> Option<Type> {
        let types = |index: usize| self.result.type_of(arguments[index]);
        let is_numbers = |it: &Type| !it.holds(true) && !matches!(it, Type::Tuple(_));
        Some(match (intrinsic, types(0)) {
            (Intrinsic::Len, Type::Array(_)) => Type::F32,
            (Intrinsic::Any | Intrinsic::All, it) if it.is_truth() => Type::Bool,
            (Intrinsic::Transpose, &Type::Matrix { columns, rows }) => Type::Matrix {
                columns: rows,
                rows: columns,
            },
            (Intrinsic::Gradient, value) => match (value, types(1)) {
                (&Type::F32, other) | (other, &Type::F32) if is_numbers(other) => other.clone(),
                (&Type::Float(rows), &Type::Float(columns)) => Type::Matrix { columns, rows },
                _ => return None,
            },
            _ => return None,
        })
    }

    pub(super) fn generic_misfit(
        &self,
        intrinsic: Intrinsic,
        callee: &Name,
        arguments: &[ExpressionId],
    ) -> Report<'db> {
        let (first, name) = (arguments[0], intrinsic.name());
        let found = self.type_of(first);
        let takes = |what| {
            self.typed_error(
                Code::Arguments,
                first,
                format!("`{name}` takes {what}, not `{found}`"),
            )
        };
        match intrinsic {
            Intrinsic::Len if found.is_vector() => takes("an array").fix(
                "for the size of a vector, call `length`",
                [(self.at(callee.tokens), "length")],
            ),
            Intrinsic::Len => takes("an array").hint("build one, as in `[a, b, c]`"),
            Intrinsic::Transpose => {
                takes("a matrix").hint("build one from columns, as in `f32x2x2(a, b)`")
            }
            Intrinsic::Gradient => {
                let x = arguments[1];
                let message = format!(
                    "there is no derivative of `{found}` by `{}`",
                    self.type_of(x)
                );
                self.typed_error(Code::Gradient, first, message)
                    .cause(self.at_expression(x), self.type_label(x))
                    .hint("both must hold only numbers, and one must be an `f32` unless both are vectors")
            }
            _ => takes("a vector of `bool`s").hint("compare it first, as in `v > 0`"),
        }
    }

    /// Checks what the `gradient` of a value is taken by, and marks its local.
    pub(super) fn variable(&mut self, value: ExpressionId, x: ExpressionId) {
        let mut root = x;
        while let E::Group(base) | E::Swizzle { base, .. } | E::Index { base, .. } =
            self.tree[root].kind
        {
            if let E::Index { index, .. } = self.tree[root].kind
                && !self.result.is_constant(index)
            {
                self.no_variable(
                    index,
                    "this index is only known when running",
                    "take it by the whole, and index the result",
                );
                return;
            }
            root = base;
        }
        let hint = "name it with `let`, and compute the value from that name";
        match self.result.target(root) {
            Some(Target::Local(local)) => match self.tree[local].kind {
                LocalKind::Let | LocalKind::Parameter => {
                    self.result.locals[local.index()].gradient.get_or_insert(x);
                    self.warn_if_flat(value, x, local);
                }
                LocalKind::Var => self.no_variable(root, "a `var` can change", hint),
                LocalKind::LoopIndex => self.no_variable(root, "this belongs to a loop", hint),
            },
            _ => self.no_variable(root, "not a parameter or a `let`", hint),
        }
    }

    /// Warns if the value reads only what was settled before the variable existed.
    fn warn_if_flat(&mut self, value: ExpressionId, x: ExpressionId, variable: LocalId) {
        let may_depend = |id| match self.result.target(id) {
            Some(Target::Local(local)) => match self.tree[local].kind {
                LocalKind::Var => true,
                LocalKind::Parameter => local == variable,
                _ => local >= variable,
            },
            _ => self.result.type_of(id).is_unknown(),
        };
        if !self.tree.subtree(value).any(may_depend) {
            let name = &self.tree[variable].name.text;
            let message = format!("this value is not computed from `{name}`, so its gradient is 0");
            let warning = Diagnostic::new(Code::FlatGradient, self.at_expression(value), message)
                .label(format!("this does not read `{name}`"))
                .cause(self.at_expression(x), "the gradient is taken by this")
                .hint(format!(
                    "take the gradient in the function that computes the value from `{name}`"
                ));
            self.report(warning);
        }
    }

    fn no_variable(&mut self, at: ExpressionId, label: &str, hint: &str) {
        let message = "a gradient is taken by a parameter, a `let`, or a part of one";
        let error = Diagnostic::new(Code::Gradient, self.at_expression(at), message);
        self.report(error.label(label).hint(hint));
    }

    /// What is computed while compiling has no derivative left to take.
    pub(super) fn refuse_folded_variables(&mut self) {
        for local in (0..self.tree.locals.len() as u32).map(LocalId) {
            let facts = &self.result.locals[local.index()];
            if let Some(x) = facts.gradient.filter(|_| facts.is_folded) {
                let message = format!("cannot take a gradient by `{}`", self.tree[local].name.text);
                let error = Diagnostic::new(Code::Gradient, self.at_expression(x), message)
                    .label("a loop bound or an index needs its value while compiling");
                self.report(
                    error.hint("copy it with another `let`, and compute the value from the copy"),
                );
            }
        }
    }
}
