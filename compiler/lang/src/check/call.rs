//! Calls: overloads, componentwise lifting and intrinsics.

use smallvec::SmallVec;

use super::{Checker, Mention, Target};
use crate::intrinsic::Intrinsic;
use crate::names::{self, Scope};
use crate::parse::{ExpressionId, ItemKind, LocalId, Name, Tokens};
use crate::types::{Header, Type};
use crate::{Code, Item, habits};

/// A call with the types of its arguments.
pub(super) struct Call<'db> {
    pub id: ExpressionId,
    pub callee: &'db Name,
    pub arguments: &'db [ExpressionId],
    pub types: Vec<Type>,
}

/// How well a call fits a header. The least is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    /// Whether the function is applied to each component.
    is_lifted: bool,
    defaults: usize,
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
        if let Some(alias) = self.tree.module(id) {
            return self.call_through(&call, alias);
        }
        let name = callee.text.as_str();
        let groups = self.scope.lookup(name);
        if let Some(result) = groups
            .iter()
            .find_map(|group| self.call_among(&call, group))
        {
            return result;
        }
        let intrinsic = Intrinsic::named(name);
        if let Some(result) = intrinsic.and_then(|it| self.call_intrinsic(&call, it)) {
            return result;
        }
        if let Some(result) = self
            .inferred_array(&call)
            .or_else(|| self.foreign_call(&call))
        {
            return result;
        }
        let mut candidates = self.callable(self.scope, name);
        // A function of the user's is likelier to be meant than an intrinsic that takes so much.
        let intrinsic = intrinsic.filter(|it| !it.is_generic() || candidates.is_empty());
        candidates.extend(intrinsic.map(|it| (Target::Intrinsic(it), it.function_header())));
        match Type::named(habits::type_name(name).unwrap_or(name)) {
            _ if !candidates.is_empty() => self.misfit(&call, &candidates),
            Some(built) => self.constructor(&call, built),
            None => self.unknown_name(Code::UnknownFunction, name, callee.tokens),
        }
    }

    fn callable(&self, scope: Scope<'db>, name: &str) -> Vec<(Target<'db>, Header)> {
        let items = scope.lookup(name).into_iter().flatten();
        let candidate =
            |&it: &Item<'db>| Some((Target::Item(it), it.call_header(self.db)?.clone()));
        items.filter_map(candidate).collect()
    }

    /// `shapes.ring(p)`, or a method as other languages have them.
    fn call_through(&mut self, call: &Call<'db>, alias: &'db Name) -> Type {
        let name = call.callee.text.as_str();
        if !self.is_alias(&alias.text, alias.tokens) {
            return self.method(call, alias);
        }
        let Some(module) = self.scope.module(self.db, &alias.text) else {
            return Type::Unknown;
        };
        if let Some(result) = self.call_among(call, module.lookup(name)[0]) {
            return result;
        }
        match &self.callable(module, name)[..] {
            [] => self.not_in_module(module, &alias.text, call.callee, ItemKind::Function),
            candidates => self.misfit(call, candidates),
        }
    }

    fn method(&mut self, call: &Call<'db>, object: &'db Name) -> Type {
        let (word, name) = (object.text.as_str(), call.callee.text.as_str());
        let local = self.bindings.get(word).copied();
        if let Some(local) = local {
            self.result.locals[local.index()].is_read = true;
        }
        let is_value = local.is_some() || self.has_item(word, ItemKind::Constant);
        if !is_value && !habits::is_math_module(word) {
            return self.unknown_name(Code::UnknownName, word, object.tokens);
        }
        let is_array = local.is_some_and(|it| matches!(self.result.local_type(it), Type::Array(_)));
        let name = if is_array && matches!(name, "length" | "size") {
            "len"
        } else {
            name
        };
        let head = Tokens::new(object.tokens.start, call.callee.tokens.end + 1);
        let places = [call.callee.tokens, head].map(|it| self.at(it));
        self.report(habits::method(
            word,
            name,
            !call.arguments.is_empty(),
            places,
        ))
    }

    fn fit(&self, call: &Call<'db>, header: &Header) -> Option<(Fit, Type)> {
        let given = header.arrange(self.tree, call.arguments).ok()?;
        let is_exact = |(argument, wanted): (&Option<ExpressionId>, &Type)| {
            argument.is_none_or(|it| self.result.type_of(it) == wanted)
        };
        let fit = Fit {
            is_lifted: !given.iter().zip(header.parameter_types()).all(is_exact),
            defaults: given.len() - call.arguments.len(),
        };
        if !fit.is_lifted {
            return Some((fit, header.result.clone()));
        }
        let widest = call
            .types
            .iter()
            .try_fold(Type::F32, |wide, it| wide.broadcast(it));
        let widest = widest.filter(|_| header.is_componentwise())?;
        let parts = header.result.parts().iter().map(|_| widest.clone());
        Some((fit, Type::of_parts(parts)))
    }

    fn call_intrinsic(&mut self, call: &Call<'db>, intrinsic: Intrinsic) -> Option<Type> {
        let header = intrinsic.function_header();
        let result = if intrinsic.is_generic() {
            let given = header.arrange(self.tree, call.arguments).ok()?;
            let given: Vec<_> = given.into_iter().flatten().collect();
            let result = self.generic_result(intrinsic, &given)?;
            if intrinsic == Intrinsic::Gradient && !call.types.iter().any(Type::is_unknown) {
                self.variable(given[0], given[1]);
            }
            result
        } else {
            self.fit(call, &header)?.1
        };
        self.refer(call.id, Target::Intrinsic(intrinsic), call.callee.tokens);
        Some(result)
    }

    /// Resolves a call if the group has a function or a struct that fits.
    fn call_among(&mut self, call: &Call<'db>, group: &[Item<'db>]) -> Option<Type> {
        let db = self.db;
        let headers = group
            .iter()
            .filter_map(|&item| Some((item, item.call_header(db)?)));
        let fitting = headers.clone().filter_map(|(item, header)| {
            let (fit, result) = self.fit(call, header)?;
            let gives_way = names::gives_way(db, item, call.arguments.len() > header.required());
            Some(((gives_way, fit), item, header, result))
        });
        let fitting: SmallVec<[_; 2]> = fitting.collect();
        let Some(&(best, item, header, ref result)) = fitting.iter().min_by_key(|it| it.0) else {
            // A function with an error in its header may be the one that was meant.
            let is_in_doubt = |it: &&Item| {
                it.declares(db) == ItemKind::Invalid
                    || it.call_header(db).is_some_and(|it| it.is_broken)
            };
            self.guess(call.id, Target::Item(*group.iter().find(is_in_doubt)?));
            return Some(Type::Unknown);
        };
        self.refer(call.id, Target::Item(item), call.callee.tokens);
        self.mention_labels(call, item, header);
        // Two of one file with the same types have had their error.
        let is_rival = |other: Item, theirs: &Header| match other.file(db) == item.file(db) {
            true => !theirs.parameter_types().eq(header.parameter_types()),
            false => names::are_rivals(db, item, other),
        };
        let Some(&(_, rival, ..)) = fitting
            .iter()
            .find(|it| it.0 == best && is_rival(it.1, it.2))
        else {
            return Some(result.clone());
        };
        self.guess(call.id, Target::Item(item));
        Some(self.ambiguous(&call.callee.text, call.callee.tokens, [item, rival]))
    }

    pub(super) fn mention_labels(&mut self, call: &Call<'db>, callee: Item<'db>, header: &Header) {
        if call
            .arguments
            .iter()
            .all(|&it| self.tree.label(it).is_none())
        {
            return;
        }
        let given = header.pair(self.tree, call.arguments).unwrap_or_default();
        for (local, argument) in (0..).map(LocalId).zip(given) {
            if let Some(label) = argument.and_then(|it| self.tree.label(it)) {
                self.mention(label.tokens, Mention::Member(callee, local));
            }
        }
    }
}
