//! Values that do not have the type that their place needs.

use super::{Checker, Report};
use crate::parse::{BinaryOperator as B, ExpressionId, ExpressionKind as E, Tokens};
use crate::types::Type;
use crate::wording::count;
use crate::{Code, Diagnostic};

impl<'db> Checker<'db> {
    /// Requires a type of a value, for the reason given at `cause`.
    pub(super) fn expect_type(
        &mut self,
        value: ExpressionId,
        wanted: &Type,
        cause: Tokens,
        why: &str,
    ) {
        let found = self.type_of(value);
        if found == *wanted || found.is_unknown() || wanted.is_unknown() {
            return;
        }
        if let E::Tuple(parts) = &self.tree[value].kind
            && parts.len() == wanted.parts().len()
        {
            for (&part, wanted) in parts.iter().zip(wanted.parts()) {
                self.expect_type(part, wanted, cause, why);
            }
            return;
        }
        if let (E::Array(elements), Type::Array(array)) = (&self.tree[value].kind, wanted)
            && elements.len() == array.length
        {
            return self.expect_type(elements[0], &array.element, cause, why);
        }
        let error = self.typed_error(
            Code::Mismatch,
            value,
            format!("expected `{wanted}`, found `{found}`"),
        );
        self.report(self.suggest_conversion(error.cause(self.at(cause), why), value, wanted));
    }

    /// Requires a `bool`, and gives that type either way.
    pub(super) fn expect_condition(&mut self, value: ExpressionId) -> Type {
        let found = self.type_of(value);
        if found != Type::Bool && !found.is_unknown() {
            let message = format!("a condition must be a `bool`, but this is `{found}`");
            let error = Diagnostic::new(Code::Condition, self.at_expression(value), message);
            self.report(self.suggest_conversion(
                error.label("neither true nor false"),
                value,
                &Type::Bool,
            ));
        }
        Type::Bool
    }

    /// Adds the edit that turns a value into the wanted type, where there is a natural one.
    pub(super) fn suggest_conversion(
        &self,
        error: Report<'db>,
        value: ExpressionId,
        wanted: &Type,
    ) -> Report<'db> {
        if !self.has_room() {
            return error;
        }
        let (found, text) = (self.type_of(value), self.quote(value));
        let kind = &self.tree[value].kind;
        let grouped = match kind {
            E::Binary { .. } | E::Conditional { .. } | E::Negate(_) | E::Not(_) => {
                format!("({text})")
            }
            _ => text.into(),
        };
        let (advice, replacement) = match (&found, wanted) {
            (Type::Float(1), Type::Bool) => {
                // `!x` and `a && x` need no more than this, but `!x > 0` would negate first.
                let is_negated = self
                    .tree
                    .expressions
                    .get(value.index() + 1)
                    .is_some_and(|it| it.kind == E::Not(value));
                let operand = if matches!(kind, E::Conditional { .. }) {
                    &grouped
                } else {
                    text
                };
                let compared = format!("{operand} > 0");
                (
                    "compare it, as with `> 0` or `!= 0`".into(),
                    if is_negated {
                        format!("({compared})")
                    } else {
                        compared
                    },
                )
            }
            // In GLSL, vectors are equal or not as a whole.
            (Type::Bools(_), Type::Bool)
                if let E::Binary {
                    operator: operator @ (B::Equal | B::NotEqual),
                    ..
                } = self.tree[self.tree.ungrouped(value)].kind =>
            {
                let (name, inner) = (
                    if operator == B::Equal { "all" } else { "any" },
                    self.tree.ungrouped(value),
                );
                let edit = (
                    self.at_expression(inner),
                    &*format!("{name}({})", self.quote(inner)),
                );
                return error.sure_fix(
                    format!("compare the whole vectors, with `{name}(…)`"),
                    [edit],
                );
            }
            (Type::Bools(_), Type::Bool) => {
                let place = self.at_expression(value);
                let ask = |error: Report<'db>, (name, which)| {
                    let advice = format!("ask whether {which} true, with `{name}(…)`");
                    error.fix(advice, [(place, &*format!("{name}({text})"))])
                };
                return [("all", "all components are"), ("any", "any component is")]
                    .into_iter()
                    .fold(error, ask);
            }
            (&Type::Bools(have), &Type::Float(need)) if have == need => (
                "turn it into numbers with `? 1 : 0`".into(),
                format!("({grouped} ? 1 : 0)"),
            ),
            (Type::Bool, Type::Bools(_)) => (
                format!("repeat it with `{wanted}(…)`"),
                format!("{wanted}({text})"),
            ),
            (Type::Array(have), Type::Array(need)) if have.element == need.element => {
                let (have, need) = (count(have.length, "element"), need.length);
                return error.hint(format!(
                    "this has {have}: give it {need}, or change the length that is expected"
                ));
            }
            (Type::Array(have), Type::Float(_))
                if have.element == Type::F32
                    && have.length == wanted.width()
                    && matches!(kind, E::Array(_)) =>
            {
                let inner = text[1..].strip_suffix(']').unwrap_or_default();
                (
                    format!("build a vector with `{wanted}(…)`"),
                    format!("{wanted}({inner})"),
                )
            }
            (_, Type::Array(need)) if found == need.element => (
                format!("repeat it with `[…; {}]`", need.length),
                format!("[{text}; {}]", need.length),
            ),
            (Type::Array(have), _) if have.element == *wanted => {
                return error.hint("choose one element, as with `[0]`");
            }
            (Type::Struct(_), Type::Struct(_)) if found.to_string() == wanted.to_string() => {
                return error.hint(format!(
                    "two files declare a `{wanted}`: declare it in one, and import that"
                ));
            }
            (Type::Struct(have), _)
                if let Some(field) = have.fields.iter().find(|it| it.declared == *wanted) =>
            {
                return error.hint(format!("choose a field, such as `.{}`", field.name));
            }
            (Type::Float(_), Type::Bool) => {
                return error.hint("compare one component, or the `length`");
            }
            (Type::Bool, Type::Float(1)) => (
                "turn it into a number with `? 1 : 0`".into(),
                format!("({grouped} ? 1 : 0)"),
            ),
            (Type::Float(1), Type::Float(_)) => (
                format!("repeat it with `{wanted}(…)`"),
                format!("{wanted}({text})"),
            ),
            (Type::Float(have), Type::Float(need)) if have > need => {
                let letters = &"xyzw"[..wanted.width()];
                (
                    format!("take a part of it, such as `.{letters}`"),
                    format!("{grouped}.{letters}"),
                )
            }
            (Type::Float(have), Type::Float(need)) => {
                let zeros = ", 0".repeat(usize::from(need - have));
                (
                    format!("add components with `{wanted}(…{zeros})`"),
                    format!("{wanted}({text}{zeros})"),
                )
            }
            (Type::Tuple(_), Type::Float(_))
                if found.width() == wanted.width() && matches!(kind, E::Tuple(_)) =>
            {
                (
                    format!("build a vector with `{wanted}(…)`"),
                    format!("{wanted}{text}"),
                )
            }
            (Type::Tuple(_), Type::Float(_) | Type::Bool) => {
                return error.hint("take the tuple apart with `let (a, b) = …`");
            }
            _ => {
                return error.hint(format!(
                    "make this `{wanted}`, or change the type that is expected"
                ));
            }
        };
        error.fix(advice, [(self.at_expression(value), &*replacement)])
    }
}
