//! What to say when a call fits no function.

use super::call::Call;
use super::member::some_of;
use super::{Checker, Report, Target};
use crate::intrinsic::Intrinsic;
use crate::parse::ExpressionId;
use crate::types::{Header, Misfit, Type};
use crate::wording::{count, list};
use crate::{Code, Diagnostic, spelling};

impl<'db> Checker<'db> {
    pub(super) fn misfit(
        &mut self,
        call: &Call<'db>,
        candidates: &[(Target<'db>, Header)],
    ) -> Type {
        let has_arrays = call.types.iter().any(|it| matches!(it, Type::Array(_)));
        let distance = |(_, header): &&(Target, Header)| {
            let misses = header
                .parameter_types()
                .zip(&call.types)
                .filter(|(a, b)| a != b);
            (
                header.arrange(self.tree, call.arguments).is_err(),
                header.parameters.len().abs_diff(call.types.len()),
                misses.clone().count(),
                misses
                    .map(|(a, b)| a.width().abs_diff(b.width()))
                    .sum::<usize>()
                    * usize::from(has_arrays),
            )
        };
        let Some(&(target, ref nearest)) = candidates.iter().min_by_key(distance) else {
            return Type::Unknown;
        };
        self.guess(call.id, target);
        let callee = match target {
            Target::Item(item) => Some(item),
            _ => None,
        };
        callee
            .into_iter()
            .for_each(|item| self.mention_labels(call, item, nearest));
        let is_struct = callee.is_some_and(|it| it.is_struct(self.db));
        let mut error = match (nearest.arrange(self.tree, call.arguments), target) {
            (Ok(_), _) if call.types.iter().any(Type::is_unknown) => return Type::Unknown,
            _ if let Some(error) = self.bool_guard(call, target) => return self.report(error),
            (Ok(given), Target::Intrinsic(intrinsic)) if intrinsic.is_generic() => {
                let given: Vec<_> = given.into_iter().flatten().collect();
                return self.report(self.generic_misfit(intrinsic, call.callee, &given));
            }
            (Ok(given), _) => self.wrong_argument(call, nearest, &given),
            (Err(misfit), _) => self.unpaired(
                call,
                nearest,
                misfit,
                if is_struct { "field" } else { "parameter" },
            ),
        };
        match (callee, candidates) {
            (Some(item), [_]) if !item.file(self.db).is_library(self.db) => {
                error = error.cause(item.name_place(self.db), "defined here");
            }
            _ => {
                const MOST_LISTED: usize = 6;
                let mut listed: Vec<_> = candidates.iter().collect();
                if listed.len() > MOST_LISTED {
                    listed.sort_by_key(distance);
                }
                for (target, header) in listed.into_iter().take(MOST_LISTED) {
                    error = error.note(match target {
                        Target::Item(item) => format!("there is `{}`", item.declaration(self.db)),
                        _ => format!("there is `fn {}{header}`", call.callee.text),
                    });
                }
            }
        }
        self.report(error)
    }

    fn unpaired(
        &self,
        call: &Call<'db>,
        header: &Header,
        misfit: Misfit,
        noun: &str,
    ) -> Report<'db> {
        let label = |argument| match self.tree.label(argument) {
            Some(label) => (label.text.as_str(), self.at(label.tokens)),
            None => ("", self.at_expression(argument)),
        };
        match misfit {
            Misfit::TooMany | Misfit::Missing => self.wrong_count(call, header),
            Misfit::Unknown(argument) => {
                let ((text, place), names) = (
                    label(argument),
                    header.parameters.iter().map(|it| it.0.as_str()),
                );
                let message = format!("`{}` has no {noun} `{text}`", call.callee.text);
                let error = Diagnostic::new(Code::ArgumentName, place, message)
                    .label(format!("no such {noun}"));
                match spelling::closest(text, names.clone()) {
                    Some(meant) => error.fix(format!("did you mean `{meant}`?"), [(place, meant)]),
                    None if self.bindings.contains_key(text)
                        && header.parameter_types().any(Type::is_truth) =>
                    {
                        error.hint("to compare, write `==`")
                    }
                    None if names.len() == 0 => error.hint("remove the argument"),
                    None => error.hint(format!("use {}", some_of(names))),
                }
            }
            Misfit::Twice(first, second) => {
                let (text, place) = label(second);
                Diagnostic::new(
                    Code::ArgumentName,
                    place,
                    format!("`{text}` is given twice"),
                )
                .label("given again")
                .cause(self.at_expression(first), "first given here")
                .hint("remove one of them")
            }
            Misfit::Unnamed(argument) => {
                let message = "an argument without a name cannot follow one with a name";
                let error =
                    Diagnostic::new(Code::ArgumentName, self.at_expression(argument), message);
                error
                    .label("this has no name")
                    .hint("name it too, or move it before the named ones")
            }
        }
    }

    fn wrong_count(&self, call: &Call<'db>, header: &Header) -> Report<'db> {
        let (name, given, most) = (&call.callee.text, call.types.len(), header.parameters.len());
        let paired = header.pair(self.tree, call.arguments).unwrap_or_default();
        let is_missing = |&index: &usize| paired[index].is_none() && !header.has_default[index];
        let missing: Vec<_> = (0..paired.len())
            .filter(is_missing)
            .map(|index| &header.parameters[index])
            .collect();
        let (wanted, verb) = (
            count(most, "argument"),
            if given == 1 { "was" } else { "were" },
        );
        let is_plain = !header.has_default.contains(&true);
        let message = match missing.first() {
            _ if is_plain => format!("`{name}` takes {wanted}, but {given} {verb} given"),
            Some((first, _)) => {
                format!("`{name}` needs a value for `{first}`, which has no default")
            }
            None => format!("`{name}` takes at most {wanted}, but {given} {verb} given"),
        };
        let error = Diagnostic::new(Code::Arguments, self.at_expression(call.id), message);
        let error = error.label(count(given, "argument"));
        match (name.as_str(), &missing[..]) {
            ("atan", []) if given == 2 => {
                error.sure_fix("call `atan2`", [(self.at(call.callee.tokens), "atan2")])
            }
            ("min" | "max", []) => error.hint(format!("nest the calls: `{name}({name}(a, b), c)`")),
            (_, []) => error.hint(format!(
                "remove the last {}",
                count(given.saturating_sub(most), "argument")
            )),
            _ => error.hint(format!(
                "add {}",
                list(missing.iter().map(|(name, it)| format!("`{name}: {it}`")))
            )),
        }
    }

    /// The error at the first argument that does not fit.
    fn wrong_argument(
        &self,
        call: &Call<'db>,
        header: &Header,
        given: &[Option<ExpressionId>],
    ) -> Report<'db> {
        let lifted = call
            .types
            .iter()
            .find(|it| it.is_vector())
            .filter(|_| header.is_componentwise());
        let mut pairs = given
            .iter()
            .zip(&header.parameters)
            .filter_map(|(argument, parameter)| Some(((*argument)?, parameter)));
        let is_wrong = |&(argument, (_, declared)): &(ExpressionId, &(_, Type))| {
            let found = self.result.type_of(argument);
            found != declared && Some(found) != lifted
        };
        let (argument, (parameter, declared)) = pairs
            .find(is_wrong)
            .unwrap_or((call.arguments[0], &header.parameters[0]));
        let (name, found) = (&call.callee.text, self.result.type_of(argument));
        let message = format!("`{name}` cannot take ({})", list(&call.types));
        let error = Diagnostic::new(Code::Arguments, self.at_expression(argument), message);
        match lifted.filter(|_| found.is_vector()) {
            Some(first) => {
                let error = error.label(format!(
                    "this is `{found}`, but an earlier vector is `{first}`"
                ));
                let note =
                    format!("`{name}` applies to each component, so its vectors need one width");
                self.suggest_conversion(error.note(note), argument, first)
            }
            None => {
                let error = error.label(format!(
                    "`{parameter}` is `{declared}`, but this is `{found}`"
                ));
                self.suggest_conversion(error, argument, declared)
            }
        }
    }

    fn bool_guard(&self, call: &Call<'db>, target: Target<'db>) -> Option<Report<'db>> {
        let (Target::Intrinsic(Intrinsic::Fmag), &[_, _, _, _, guard]) = (target, call.arguments)
        else {
            return None;
        };
        (self.type_of(guard) == Type::Bool).then(|| {
            let choice = self.instantiate("@4 ? fma($0, $1, $2) : @3", call.id, call.arguments);
            let message = "the guard of `fmag` is a number; for a `bool`, use `?:`";
            self.typed_error(Code::BoolGuard, guard, message).sure_fix(
                "write `condition ? a : b`",
                [(self.at_expression(call.id), &*choice)],
            )
        })
    }
}
