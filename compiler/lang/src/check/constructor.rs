//! `f32x3(…)` and its like.

use super::call::Call;
use super::{Checker, Report, Target};
use crate::parse::ExpressionId;
use crate::types::Type;
use crate::wording::count;
use crate::{Code, Diagnostic, habits};

impl<'db> Checker<'db> {
    pub(super) fn constructor(&mut self, call: &Call<'db>, built: Type) -> Type {
        self.refer(call.id, Target::Constructor, call.callee.tokens);
        if habits::is_integer(&call.callee.text) {
            self.report(self.integer_constructor(call, &built));
        } else if Type::named(&call.callee.text).is_none() {
            self.unknown_type(call.callee);
        }
        let (place, name) = (self.at_expression(call.id), &call.callee.text);
        let given: usize = call.types.iter().map(Type::width).sum();
        let is_no_number =
            |&&it: &&ExpressionId| matches!(self.type_of(it), Type::Bool | Type::Tuple(_));
        if built == Type::Bool {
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
        } else if let Some(&argument) = call.arguments.iter().find(is_no_number) {
            let message = format!(
                "`{built}` is built from numbers, not from `{}`",
                self.type_of(argument)
            );
            let error = self.typed_error(Code::Constructor, argument, message);
            self.report(self.suggest_conversion(error, argument, &Type::F32));
        } else if given != 1 && given != built.width() && !call.types.iter().any(Type::is_unknown) {
            self.report(self.wrong_components(call, &built, given));
        }
        built
    }

    fn integer_constructor(&self, call: &Call<'db>, built: &Type) -> Report<'db> {
        let error = self.no_such_type(call.callee);
        let (callee, end) = (
            self.at(call.callee.tokens),
            self.at(self.tree[call.id].tokens.after()),
        );
        let advice = "every number is an `f32`; drop the fraction with `trunc`";
        match built.is_vector() {
            true => error.fix(advice, [(callee, &*format!("trunc({built}")), (end, ")")]),
            false => error.fix(advice, [(callee, "trunc")]),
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
            [only] if given > needed => self.suggest_conversion(error, *only, built),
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
