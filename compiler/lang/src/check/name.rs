//! Names of values, and what to say when a name is unknown.

use super::{Checker, Report, Target};
use crate::diagnostic::Edit;
use crate::intrinsic::Intrinsic;
use crate::item::Place;
use crate::names::{Found, Scope};
use crate::parse::{ExpressionId, ItemKind, TYPE_NAMES, Tokens};
use crate::types::Type;
use crate::{Code, Diagnostic, Item, habits, names, spelling};

/// Finding a suggestion looks at every name in scope, so only the first errors get one.
const MOST_SUGGESTIONS: usize = 50;
/// A generated file may have any number of names, and as many errors.
const MOST_CANDIDATES: usize = 4096;

impl<'db> Checker<'db> {
    pub(super) fn name(&mut self, id: ExpressionId, name: &'db str) -> Type {
        let tokens = self.tree[id].tokens;
        if let Some(&local) = self.bindings.get(name) {
            self.refer(id, Target::Local(local), tokens);
            let facts = &mut self.result.locals[local.index()];
            facts.is_read = true;
            return facts.declared.clone();
        }
        if self.alias_in(id).is_some() {
            return self.alias(id, name);
        }
        let Some(Found { item, rival }) = self.scope.find(self.db, name, ItemKind::Constant) else {
            return self.unknown_name(Code::UnknownName, name, tokens);
        };
        self.refer(id, Target::Item(item), tokens);
        if let Some(rival) = rival {
            self.guess(id, Target::Item(item));
            return self.ambiguous(name, tokens, [item, rival]);
        }
        self.constant_type(item)
    }

    pub(super) fn ambiguous(&mut self, name: &str, tokens: Tokens, rivals: [Item<'db>; 2]) -> Type {
        let (message, hint) = match rivals[0].file(self.db) == rivals[1].file(self.db) {
            true => (
                format!("two overloads of `{name}` fit this call"),
                "give an argument that only one of them takes",
            ),
            false => (
                format!("two imports define `{name}`"),
                "rename one of them, or give one import a name with `as`",
            ),
        };
        let mut error = Diagnostic::new(Code::Ambiguous, self.at(tokens), message)
            .label("this could be either");
        for rival in rivals {
            self.depend_on(rival, tokens);
            error = error.cause(rival.name_place(self.db), "one is defined here");
        }
        self.report(error.hint(hint))
    }

    /// Reports a name of a value or of a function, once for all of its uses in the item.
    pub(super) fn unknown_name(&mut self, code: Code, name: &'db str, tokens: Tokens) -> Type {
        let place = self.at(tokens);
        let is_explained = self.tree.unread.contains(name)
            || code == Code::UnknownName && self.tree.unread.contains("")
            || self.scope.is_incomplete() && !self.expired.contains_key(name)
            || self.has_item(name, ItemKind::Invalid);
        let earlier = self
            .unknown
            .get(name)
            .and_then(|&index| self.result.diagnostics.get_mut(index));
        if let Some(earlier) = earlier.filter(|it| it.code == code) {
            if !self.is_muted {
                add_use(earlier, place);
            }
        } else if is_explained || !self.has_room() {
            self.unknown.entry(name).or_insert(usize::MAX);
        } else {
            self.unknown.insert(name, self.result.diagnostics.len());
            let error = match code {
                Code::UnknownName => self.unknown_value(name, place),
                _ => self.unknown_function(name, place),
            };
            self.report(error);
        }
        Type::Unknown
    }

    fn unknown_value(&self, name: &str, place: Place<'db>) -> Report<'db> {
        let message = format!("cannot find `{name}` in this scope");
        let error = Diagnostic::new(Code::UnknownName, place, message).label("unknown name");
        let is_function =
            self.has_item(name, ItemKind::Function) || Intrinsic::named(name).is_some();
        if let Some(&local) = self.expired.get(name) {
            let error = error.cause(self.at_local(local), "this one ends with its block");
            return error.hint("declare it with `var` before that block, and assign to it inside");
        }
        if is_function || Type::named(name).is_some() || self.has_item(name, ItemKind::Struct) {
            let message = format!(
                "`{name}` is a {}, not a value",
                if is_function { "function" } else { "type" }
            );
            let error =
                Diagnostic::new(Code::UnknownName, place, message).label("no arguments follow");
            return error.hint(format!("call it: `{name}(…)`"));
        }
        let later = self
            .tree
            .locals
            .iter()
            .find(|local| local.name.text == name);
        if let Some(later) = later {
            let error = error.cause(self.at(later.name.tokens), "it is declared only here");
            return error.hint("declare it before its first use");
        }
        let constants = self.candidates(self.scope, name, ItemKind::Constant);
        let candidates = self
            .bindings
            .keys()
            .copied()
            .chain(constants)
            .chain(self.scope.aliases())
            .chain(["true", "false"]);
        self.suggest(
            error,
            name,
            candidates,
            "declare it with `let` or `var`, or as a parameter",
        )
    }

    fn unknown_function(&self, name: &str, place: Place<'db>) -> Report<'db> {
        if self.bindings.contains_key(name) || self.has_item(name, ItemKind::Constant) {
            let message = format!("`{name}` is a value, not a function");
            let error = Diagnostic::new(Code::UnknownFunction, place, message).label("called here");
            return error.hint(format!("to multiply, write `{name} * (…)`"));
        }
        let message = format!("cannot find a function named `{name}`");
        let error =
            Diagnostic::new(Code::UnknownFunction, place, message).label("unknown function");
        let functions = self
            .candidates(self.scope, name, ItemKind::Function)
            .chain(self.candidates(self.scope, name, ItemKind::Struct));
        let built_in = Intrinsic::ALL
            .iter()
            .map(|it| it.name())
            .chain(TYPE_NAMES.iter().copied());
        self.suggest(
            error,
            name,
            functions.chain(built_in),
            "define it, or import the file that does",
        )
    }

    pub(super) fn has_item(&self, name: &str, kind: ItemKind) -> bool {
        let mut items = self.scope.lookup(name).into_iter().flatten();
        items.any(|item| item.declares(self.db) == kind)
    }

    /// The names of items of one kind that could be what `name` was meant to be.
    pub(super) fn candidates(
        &self,
        scope: Scope<'db>,
        name: &str,
        kind: ItemKind,
    ) -> impl Iterator<Item = &'db str> {
        let names = scope.names().take(MOST_CANDIDATES);
        names.filter(move |it| {
            spelling::may_be_close(name, it) && scope.find(self.db, it, kind).is_some()
        })
    }

    /// Adds how to reach a name that an import has or could have, or gives the error back.
    #[allow(clippy::result_large_err, reason = "both sides are the one diagnostic")]
    pub(super) fn suggest_import(
        &self,
        error: Report<'db>,
        name: &str,
    ) -> Result<Report<'db>, Report<'db>> {
        let offers = |alias: &&str| {
            self.scope
                .module(self.db, alias)
                .is_some_and(|it| !it.lookup(name)[0].is_empty())
        };
        if let Some(alias) = self.scope.aliases().filter(offers).min() {
            let (place, path) = (error.primary.location, format!("{alias}.{name}"));
            return Ok(error.fix(format!("write `{path}`"), [(place, &*path)]));
        }
        if let Some(module) = names::module_with(self.db, name) {
            let import = format!("import \"{module}\";\n");
            let top = Place::Top(self.item.file(self.db));
            return Ok(error.fix(format!("add `{}`", import.trim_end()), [(top, &*import)]));
        }
        if let Some(home) = names::import_of_import_with(self.db, self.item.file(self.db), name) {
            let error = error.cause(home.name_place(self.db), "it is defined here");
            return Ok(error.hint("import that file here too: imports are not passed on"));
        }
        Err(error)
    }

    fn suggest(
        &self,
        error: Report<'db>,
        name: &str,
        candidates: impl Iterator<Item = &'db str>,
        otherwise: &str,
    ) -> Report<'db> {
        let place = error.primary.location;
        if let Some(ours) = habits::library_name(name).or(habits::likely_name(name)) {
            let error = error.fix(format!("here it is called `{ours}`"), [(place, ours)]);
            // A name of the user's would catch the new one.
            let is_hidden =
                self.bindings.contains_key(ours) || !self.scope.lookup(ours)[0].is_empty();
            return error.certain_if(habits::library_name(name).is_some() && !is_hidden);
        }
        if let Some(advice) = habits::missing_feature(name) {
            return error.hint(advice);
        }
        let error = match self.suggest_import(error, name) {
            Ok(advised) => return advised,
            Err(error) => error,
        };
        let is_early = self.result.diagnostics.len() < MOST_SUGGESTIONS;
        match is_early
            .then(|| spelling::closest(name, candidates))
            .flatten()
        {
            Some(meant) => error.fix(format!("did you mean `{meant}`?"), [(place, meant)]),
            None => error.hint(otherwise),
        }
    }
}

/// Extends the error about a name, and any edit that renames it, to one more use.
fn add_use<'db>(error: &mut Report<'db>, location: Place<'db>) {
    const MOST_LABELS: usize = 3;
    if error.secondary.len() < MOST_LABELS {
        error.add_cause(location, "also used here");
    }
    for hint in &mut error.hints {
        if let Some(rename) = hint
            .edits
            .iter()
            .find(|it| it.location == error.primary.location)
        {
            let replacement = rename.replacement.clone();
            hint.edits.push(Edit {
                location,
                replacement,
            });
        }
    }
}
