//! Calls: overloads, componentwise lifting and intrinsics.

use super::{Checker, Report, Target};
use crate::intrinsic::Intrinsic;
use crate::parse::{ExpressionId, ExpressionKind as E, ItemKind, Name};
use crate::types::{Header, Type};
use crate::wording::{count, list};
use crate::{Code, Diagnostic, Item, habits};

/// A call with the types of its arguments.
pub(super) struct Call<'db> {
    pub id: ExpressionId,
    pub callee: &'db Name,
    pub arguments: &'db [ExpressionId],
    pub types: Vec<Type>,
}

impl Call<'_> {
    fn fits_exactly(&self, header: &Header) -> bool {
        header.parameter_types().eq(&self.types)
    }

    /// The result of applying the function to each component.
    fn lifted_result(&self, header: &Header) -> Option<Type> {
        if !header.is_componentwise() || header.parameters.len() != self.types.len() {
            return None;
        }
        let widest = self
            .types
            .iter()
            .try_fold(Type::F32, |wide, it| wide.broadcast(it))?;
        Some(Type::of_parts(
            header.result.parts().iter().map(|_| widest.clone()),
        ))
    }

    fn result(&self, header: &Header) -> Option<Type> {
        let exact = self.fits_exactly(header).then(|| header.result.clone());
        exact.or_else(|| self.lifted_result(header))
    }
}

impl<'db> Checker<'db> {
    pub(super) fn call(
        &mut self,
        id: ExpressionId,
        callee: &'db Name,
        arguments: &'db [ExpressionId],
    ) -> Type {
        let types = arguments.iter().map(|&it| self.type_of(it)).collect();
        let call = Call {
            id,
            callee,
            arguments,
            types,
        };
        let name = callee.text.as_str();
        let groups = self.scope.lookup(name);
        for group in groups {
            if let Some(result) = self.call_among(&call, group) {
                return result;
            }
        }
        let intrinsic =
            Intrinsic::named(name).map(|it| (Target::Intrinsic(it), it.function_header()));
        if let Some((target, header)) = &intrinsic
            && let Some(result) = call.result(header)
        {
            self.refer(id, *target, callee.tokens);
            return result;
        }
        let functions = groups.into_iter().flatten();
        let functions = functions
            .filter_map(|&it| Some((Target::Item(it), it.function_header(self.db)?.clone())));
        let candidates: Vec<_> = functions.chain(intrinsic).collect();
        if !candidates.is_empty() {
            return self.misfit(&call, &candidates);
        }
        match Type::named(habits::type_name(name).unwrap_or(name)) {
            Some(built) => self.constructor(&call, built),
            None => self.unknown_name(Code::UnknownFunction, name, callee.tokens),
        }
    }

    /// Resolves a call if the group has a function that fits. An exact fit beats a lifted one.
    fn call_among(&mut self, call: &Call<'db>, group: &[Item<'db>]) -> Option<Type> {
        let db = self.db;
        let headers = group
            .iter()
            .filter_map(|&item| Some((item, item.function_header(db)?)));
        let exact = headers
            .clone()
            .find(|(_, header)| call.fits_exactly(header));
        let lifted = || {
            headers
                .clone()
                .find(|(_, header)| call.lifted_result(header).is_some())
        };
        let Some((item, header)) = exact.or_else(lifted) else {
            // A function with an error in its header may be the one that was meant.
            let is_in_doubt = |it: &&Item| {
                it.declares(db) == ItemKind::Invalid
                    || it.function_header(db).is_some_and(|it| it.is_broken)
            };
            self.guess(call.id, Target::Item(*group.iter().find(is_in_doubt)?));
            return Some(Type::Unknown);
        };
        self.refer(call.id, Target::Item(item), call.callee.tokens);
        let is_rival = |(other, theirs): &(Item, &Header)| {
            other.file(db) != item.file(db) && theirs.parameter_types().eq(header.parameter_types())
        };
        match headers.clone().find(is_rival) {
            Some((rival, _)) => {
                self.guess(call.id, Target::Item(item));
                Some(self.ambiguous(&call.callee.text, call.callee.tokens, [item, rival]))
            }
            None => call.result(header),
        }
    }

    fn misfit(&mut self, call: &Call<'db>, candidates: &[(Target<'db>, Header)]) -> Type {
        let distance = |(_, header): &&(Target, Header)| {
            let misses = header
                .parameter_types()
                .zip(&call.types)
                .filter(|(a, b)| a != b);
            (
                header.parameters.len().abs_diff(call.types.len()),
                misses.count(),
            )
        };
        let Some((target, nearest)) = candidates.iter().min_by_key(distance) else {
            return Type::Unknown;
        };
        self.guess(call.id, *target);
        let has_right_count = nearest.parameters.len() == call.types.len();
        if has_right_count && call.types.iter().any(Type::is_unknown) {
            return Type::Unknown;
        }
        if let Some(error) = self.bool_guard(call, *target) {
            return self.report(error);
        }
        let name = &call.callee.text;
        let mut error = if has_right_count {
            self.wrong_argument(call, nearest)
        } else {
            self.wrong_count(call, nearest)
        };
        match (target, candidates) {
            (Target::Item(item), [_]) if !item.file(self.db).is_library(self.db) => {
                error = error.cause(item.name_place(self.db), "defined here");
            }
            _ => {
                const MOST_LISTED: usize = 6;
                for (_, header) in candidates.iter().take(MOST_LISTED) {
                    error = error.note(format!("there is `fn {name}{header}`"));
                }
            }
        }
        self.report(error)
    }

    fn wrong_count(&self, call: &Call<'db>, header: &Header) -> Report<'db> {
        let (name, given) = (&call.callee.text, call.types.len());
        let wanted = count(header.parameters.len(), "argument");
        let verb = if given == 1 { "was" } else { "were" };
        let message = format!("`{name}` takes {wanted}, but {given} {verb} given");
        let error = Diagnostic::new(Code::Arguments, self.at_expression(call.id), message);
        let error = error.label(count(given, "argument"));
        match (name.as_str(), header.parameters.get(given..)) {
            ("atan", None) if given == 2 => {
                error.fix("call `atan2`", [(self.at(call.callee.tokens), "atan2")])
            }
            ("min" | "max", None) => {
                error.hint(format!("nest the calls: `{name}({name}(a, b), c)`"))
            }
            (_, None) => error.hint(format!(
                "remove the last {}",
                count(given - header.parameters.len(), "argument")
            )),
            (_, Some(missing)) => error.hint(format!(
                "add {}",
                list(missing.iter().map(|(name, it)| format!("`{name}: {it}`")))
            )),
        }
    }

    /// The error at the first argument that does not fit.
    fn wrong_argument(&self, call: &Call<'db>, header: &Header) -> Report<'db> {
        let lifted = call
            .types
            .iter()
            .find(|it| it.is_vector())
            .filter(|_| header.is_componentwise());
        let is_wrong = |&index: &usize| {
            let found = &call.types[index];
            *found != header.parameters[index].1 && Some(found) != lifted
        };
        let index = (0..call.types.len()).find(is_wrong).unwrap_or(0);
        let (argument, (parameter, declared)) = (call.arguments[index], &header.parameters[index]);
        let (name, found) = (&call.callee.text, &call.types[index]);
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
        let quote = |&id: &ExpressionId| self.quote(id);
        let (guard, then, otherwise) = match (target, call.arguments) {
            (Target::Intrinsic(Intrinsic::Select), [t, f, guard]) => (guard, quote(t).into(), f),
            (Target::Intrinsic(Intrinsic::Fmag), [product @ .., f, guard])
                if product.len() == 3 =>
            {
                (
                    guard,
                    format!("fma({})", list(product.iter().map(quote))),
                    f,
                )
            }
            _ => return None,
        };
        (self.type_of(*guard) == Type::Bool).then(|| {
            let condition = match self.tree[*guard].kind {
                E::Conditional { .. } => format!("({})", quote(guard)),
                _ => quote(guard).into(),
            };
            let choice = format!("({condition} ? {then} : {})", quote(otherwise));
            let message = format!("the guard of `{}` is a number; for a `bool`, use `?:`", call.callee.text);
            self.typed_error(Code::BoolGuard, *guard, message)
                .note("`select(t, f, g)` is `g > 0 ? t : f`; WGSL's `select` has `t` and `f` the other way round")
                .fix("write `condition ? a : b`", [(self.at_expression(call.id), &*choice)])
        })
    }
}
