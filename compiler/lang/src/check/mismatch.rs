//! Written types, and values that do not have the type that their place needs.

use super::{Checker, Report};
use crate::parse::{
    ExpressionId, ExpressionKind as E, ItemKind, Name, TYPE_NAMES, Tokens, TypeName,
};
use crate::types::Type;
use crate::{Code, Diagnostic, habits, spelling};

impl<'db> Checker<'db> {
    pub(super) fn written_type(&mut self, written: &TypeName) -> Type {
        for part in &written.parts {
            if !part.text.is_empty() && Type::named(&part.text).is_none() {
                self.unknown_type(part);
            }
        }
        Type::meant_by(written)
    }

    /// The type of `what`, which cannot be a tuple.
    pub(super) fn single_type(&mut self, written: &TypeName, what: &str) -> Type {
        match self.written_type(written) {
            Type::Tuple(_) => self.misplaced_tuple(written.tokens, what),
            single => single,
        }
    }

    pub(super) fn misplaced_tuple(&mut self, tokens: Tokens, what: &str) -> Type {
        let error = Diagnostic::new(
            Code::Tuple,
            self.at(tokens),
            format!("{what} cannot be a tuple"),
        );
        let error = error.label("a tuple is only a function's result");
        self.report(error.hint(format!("use a vector, or {what} for each value")))
    }

    pub(super) fn no_such_type(&self, name: &Name) -> Report<'db> {
        let message = format!("there is no type `{}`", name.text);
        Diagnostic::new(Code::UnknownType, self.at(name.tokens), message).label("unknown type")
    }

    pub(super) fn unknown_type(&mut self, name: &Name) {
        // A `struct` of this name has had its error.
        if self.has_item(&name.text, ItemKind::Invalid) {
            self.result.is_sound = false;
            return;
        }
        let (text, place) = (name.text.as_str(), self.at(name.tokens));
        let mut error = self.no_such_type(name);
        if habits::is_integer(text) {
            error = error
                .note("`/` keeps the fraction: to divide as integers do, write `trunc(a / b)`");
        }
        self.report(if let Some(ours) = habits::type_name(text) {
            let advice = match ours {
                "f32" => "every number is an `f32`".into(),
                _ => format!("here it is called `{ours}`"),
            };
            error.fix(advice, [(place, ours)])
        } else if let Some(advice) = habits::missing_feature(text) {
            error.hint(advice)
        } else {
            let error = error.note("the types are `f32`, `f32x2`, `f32x3`, `f32x4` and `bool`");
            let is_wrong_width = text.starts_with("f32x");
            match spelling::closest(text, TYPE_NAMES.iter().copied()).filter(|_| !is_wrong_width) {
                Some(meant) => error.fix(format!("did you mean `{meant}`?"), [(place, meant)]),
                None => error,
            }
        });
    }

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
