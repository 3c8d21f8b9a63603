//! Imports with a name, and what is reached through one.

use super::{Checker, Mention, Target};
use crate::names::Scope;
use crate::parse::{ExpressionId, ExpressionKind as E, ItemKind, Name, Tokens};
use crate::types::Type;
use crate::{Code, Diagnostic, spelling};

impl<'db> Checker<'db> {
    pub(super) fn import(&mut self, alias: Option<&Name>) {
        self.attributes(&self.tree.attributes, None);
        let Some(alias) = alias.filter(|it| !it.text.is_empty()) else {
            return;
        };
        let first = self
            .scope
            .import_named(&alias.text)
            .filter(|&it| it != self.item);
        let own = self.scope.own.get(&alias.text).iter().copied();
        let constant = || {
            own.clone()
                .find(|it| it.declares(self.db) == ItemKind::Constant)
        };
        if let Some(other) = first.or_else(constant) {
            let message = format!("`{}` is defined twice", alias.text);
            let error = Diagnostic::new(Code::Duplicate, self.at(alias.tokens), message)
                .label("defined here")
                .cause(other.name_place(self.db), "and here");
            self.report(error.hint("rename one of them"));
        }
    }

    /// Whether a name is that of an import. If so, notes it.
    pub(super) fn is_alias(&mut self, name: &str, tokens: Tokens) -> bool {
        let import = self.scope.import_named(name);
        self.result
            .mentions
            .extend(import.map(|it| (tokens, Mention::Module(it))));
        import.is_some()
    }

    /// The `shapes` of `shapes.RADIUS`, unless a local hides the import.
    pub(super) fn alias_in(&self, id: ExpressionId) -> Option<&'db str> {
        let E::Name(name) = &self.tree[id].kind else {
            return None;
        };
        let is_alias =
            self.scope.import_named(name).is_some() && !self.bindings.contains_key(name.as_str());
        is_alias.then_some(name)
    }

    /// The name of an import where an expression stands.
    pub(super) fn alias(&mut self, id: ExpressionId, alias: &str) -> Type {
        self.is_alias(alias, self.tree[id].tokens);
        let next = self.tree.expressions.get(id.index() + 1);
        if next.is_some_and(|it| matches!(it.kind, E::Swizzle { base, .. } if base == id)) {
            // It is no value, but an expression without a type would stand for an error.
            return Type::F32;
        }
        let message = format!("`{alias}` is an import, not a value");
        let error = Diagnostic::new(Code::UnknownName, self.at_expression(id), message);
        self.report(
            error
                .label("no `.` follows")
                .hint(format!("name one of its constants: `{alias}.NAME`")),
        )
    }

    pub(super) fn imported_constant(&mut self, id: ExpressionId, alias: &str, name: &Name) -> Type {
        let Some(module) = self.scope.module(self.db, alias) else {
            return Type::Unknown;
        };
        let Some(found) = module.find(self.db, &name.text, ItemKind::Constant) else {
            return self.not_in_module(module, alias, name, ItemKind::Constant);
        };
        self.refer(id, Target::Item(found.item), name.tokens);
        self.constant_type(found.item)
    }

    pub(super) fn not_in_module(
        &mut self,
        module: Scope<'db>,
        alias: &str,
        name: &Name,
        kind: ItemKind,
    ) -> Type {
        let has = |name: &str, kind| module.find(self.db, name, kind).is_some();
        if name.text.is_empty() || has(&name.text, ItemKind::Invalid) || !self.has_room() {
            self.result.is_sound = false;
            return Type::Unknown;
        }
        let (code, noun) = match kind {
            ItemKind::Function => (Code::UnknownFunction, "function"),
            ItemKind::Struct => (Code::UnknownType, "struct"),
            _ => (Code::UnknownName, "constant"),
        };
        let (text, place) = (name.text.as_str(), self.at(name.tokens));
        let error = Diagnostic::new(code, place, format!("`{alias}` has no {noun} `{text}`"))
            .label(format!("unknown {noun}"));
        let candidates = self.candidates(module, text, kind);
        self.report(
            match (module.lookup(text)[0], spelling::closest(text, candidates)) {
                ([other, ..], _) => {
                    let error =
                        error.cause(other.name_place(self.db), format!("this is no {noun}"));
                    match other.call_header(self.db) {
                        Some(_) if kind == ItemKind::Constant => {
                            error.hint(format!("call it: `{alias}.{text}(…)`"))
                        }
                        _ => error.hint(format!("name a {noun} here")),
                    }
                }
                (_, Some(meant)) => error.fix(format!("did you mean `{meant}`?"), [(place, meant)]),
                _ => error.hint("define it in that file: its own imports are not passed on"),
            },
        )
    }
}
