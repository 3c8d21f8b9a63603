//! `f32x3(…)` and its like.

use super::call::Call;
use super::{Checker, Report, Target};
use crate::parse::{ExpressionId, Tokens};
use crate::types::Type;
use crate::wording::{count, list};
use crate::{Code, Diagnostic, habits};

impl<'db> Checker<'db> {
    pub(super) fn constructor(&mut self, call: &Call<'db>, built: Type) -> Type {
        self.refer(call.id, Target::Constructor, call.callee.tokens);
        if habits::is_integer(&call.callee.text) {
            // Its fix ends the call, so it waits until several `bool`s have become one.
            let waits =
                |it: &Type| it.is_unknown() || matches!(it, Type::Bools(_)) && built == Type::F32;
            let is_ready = !call.types.iter().any(waits);
            self.report(self.integer_constructor(call).certain_if(is_ready));
        } else if Type::named(&call.callee.text).is_none() {
            self.unknown_type(call.callee);
        }
        let (place, name) = (self.at_expression(call.id), &call.callee.text);
        let given: usize = call.types.iter().map(Type::width).sum();
        let is_stranger = |&&it: &&ExpressionId| match self.type_of(it) {
            Type::Unknown => false,
            Type::Float(_) => built.is_truth(),
            found => !(found.is_truth() && built.is_truth()),
        };
        if let Some(label) = call.arguments.iter().find_map(|&it| self.tree.label(it)) {
            let message = format!("the arguments of `{name}` have no names");
            let whole = self.at(Tokens::new(label.tokens.start, label.tokens.end + 1));
            let error = Diagnostic::new(Code::Constructor, whole, message);
            self.report(
                error
                    .label("not a parameter")
                    .hint("give the components in their order"),
            );
        } else if let Type::Matrix { columns, rows } = built {
            self.matrix(call, columns, rows);
        } else if built == Type::Bool {
            let error = Diagnostic::new(
                Code::Constructor,
                place,
                format!("`{name}` is not a function"),
            );
            self.report(
                error
                    .label("there are no casts")
                    .hint("compare instead, as in `x > 0`"),
            );
        } else if let Some(&argument) = call.arguments.iter().find(is_stranger) {
            let (kind, scalar) = if built.is_truth() {
                ("`bool`s", Type::Bool)
            } else {
                ("numbers", Type::F32)
            };
            let message = format!(
                "`{built}` is built from {kind}, not from `{}`",
                self.type_of(argument)
            );
            let error = self.typed_error(Code::Constructor, argument, message);
            let (found, is_truth) = (self.type_of(argument), built.is_truth());
            let scalar = match found.is_truth() {
                // In GLSL, `float(a == b)` asks whether whole vectors are equal.
                true if built == Type::F32 && found != Type::Bool => Type::Bool,
                true => Type::Float(found.width() as u8),
                false => scalar,
            };
            let is_certain = found.is_truth() && !is_truth;
            let error = self.suggest_conversion(error, argument, &scalar);
            self.report(match scalar {
                Type::Bool => error,
                _ => error.certain_if(is_certain),
            });
        } else if given != 1 && given != built.width() && !call.types.iter().any(Type::is_unknown) {
            self.report(self.wrong_components(call, &built, given));
        }
        built
    }

    fn matrix(&mut self, call: &Call<'db>, columns: u8, rows: u8) {
        let (built, column) = (Type::Matrix { columns, rows }, Type::Float(rows));
        let are = |count: u8, wanted: &Type| {
            call.types.len() == usize::from(count) && call.types.iter().all(|it| it == wanted)
        };
        if are(columns, &column)
            || are(columns * rows, &Type::F32)
            || are(1, &built)
            || call.types.iter().any(Type::is_unknown)
        {
            return;
        }
        let (whole, width) = (self.at_expression(call.id), built.width());
        let message = format!(
            "`{built}` is built from {columns} `{column}` columns, or from {width} numbers"
        );
        let wrong = call
            .arguments
            .iter()
            .find(|&&it| self.type_of(it) != column);
        let error = Diagnostic::new(Code::Constructor, whole, message)
            .label(count(call.types.len(), "argument"));
        self.report(match (&call.types[..], wrong) {
            ([Type::F32], Some(&only)) => {
                let entry = |at| {
                    if at / rows == at % rows {
                        self.quote(only)
                    } else {
                        "0"
                    }
                };
                let diagonal = format!("{built}({})", list((0..columns * rows).map(entry)));
                error.fix("put the number on the diagonal", [(whole, &*diagonal)])
            }
            ([Type::Matrix { .. }], _) => error.hint("take its columns, as in `m[0].xyz`"),
            (_, Some(&wrong)) if call.types.len() == usize::from(columns) => {
                let index = call.arguments.partition_point(|&it| it < wrong);
                let message = format!("column {index} of an `{built}` must be an `{column}`");
                self.suggest_conversion(
                    self.typed_error(Code::Constructor, wrong, message),
                    wrong,
                    &column,
                )
            }
            _ => error.hint("give only columns, or only numbers, column by column"),
        });
    }

    fn integer_constructor(&self, call: &Call<'db>) -> Report<'db> {
        let error = self.no_such_type(call.callee);
        let (callee, end) = (
            self.at(call.callee.tokens),
            self.at(self.tree[call.id].tokens.after()),
        );
        let advice = "every number is an `f32`; drop the fraction with `trunc`";
        match habits::constructor(&call.callee.text) {
            Some((head, tail)) if tail.is_empty() => error.fix(advice, [(callee, &*head)]),
            Some((head, tail)) => error.fix(advice, [(callee, &*head), (end, &*tail)]),
            None => error,
        }
    }

    fn wrong_components(&self, call: &Call<'db>, built: &Type, given: usize) -> Report<'db> {
        let needed = built.width();
        let message = format!(
            "`{built}` needs {}, but {given} are given",
            count(needed, "component")
        );
        let mut error = Diagnostic::new(Code::Constructor, self.at(call.callee.tokens), message);
        error = error.label(format!("this needs {needed}"));
        for (&argument, found) in call
            .arguments
            .iter()
            .zip(&call.types)
            .filter(|it| it.1.is_vector())
            .take(4)
        {
            error = error.cause(
                self.at_expression(argument),
                format!("`{found}` gives {}", found.width()),
            );
        }
        match call.arguments {
            [only] if given > needed => self
                .suggest_conversion(error, *only, built)
                .certain_if(true),
            _ if given > needed => {
                error.hint(format!("remove {}", count(given - needed, "component")))
            }
            _ => error.hint(format!(
                "add {}, or give one scalar to repeat",
                count(needed - given, "component")
            )),
        }
    }
}
