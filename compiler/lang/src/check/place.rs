//! Assignments, and what can be assigned to.

use super::{Checker, Target, component};
use crate::item::Place;
use crate::parse::{BinaryOperator, ExpressionId, ExpressionKind as E, LocalId, LocalKind, Tokens};
use crate::types::Type;
use crate::{Code, Diagnostic};

impl<'db> Checker<'db> {
    pub(super) fn assignment(
        &mut self,
        target: ExpressionId,
        operator: Option<BinaryOperator>,
        sign: Tokens,
        value: ExpressionId,
    ) {
        let given = self.expression(value);
        let places = match &self.tree[target].kind {
            E::Tuple(parts) if operator.is_none() => &parts[..],
            _ => std::slice::from_ref(&target),
        };
        let mut types = Vec::new();
        for (index, &place) in places.iter().enumerate() {
            let is_ignored = matches!(&self.tree[place].kind, E::Name(name) if name == "_");
            types.push(if is_ignored && place != target {
                let ignored = given.parts().get(index).cloned().unwrap_or(Type::F32);
                self.result.types[place.index()] = ignored.clone();
                ignored
            } else {
                self.place(place)
            });
        }
        let wanted = Type::of_parts(types);
        self.result.types[target.index()] = wanted.clone();
        if let Some(operator) = operator {
            self.operator_target(operator, sign);
            let result = self.binary(operator, sign, target, value);
            if result == wanted || result.is_unknown() {
                return;
            }
        }
        let why = format!("this is `{wanted}`");
        self.expect_type(value, &wanted, self.tree[target].tokens, &why);
    }

    /// Checks one thing that is assigned to. That does not count as reading it.
    fn place(&mut self, place: ExpressionId) -> Type {
        let root = self.tree[place].first;
        let local = match &self.tree[root].kind {
            E::Name(name) => self.bindings.get(name.as_str()).copied(),
            _ => None,
        };
        let was_read = local.map(|local| (local, self.result.locals[local.index()].is_read));
        let found = self.expression(place);
        if let Some((local, was_read)) = was_read {
            self.result.locals[local.index()].is_read = was_read;
        }
        let mut inner = place;
        loop {
            inner = match self.tree[inner].kind {
                E::Swizzle { .. } if self.result.target(inner).is_some() => break,
                E::Swizzle { base, ref letters }
                    if !found.is_unknown() && self.type_of(base).has_components() =>
                {
                    self.refuse_repeats(&letters.text, letters.tokens);
                    base
                }
                E::Swizzle { base, .. } | E::Index { base, .. } | E::Group(base) => base,
                _ => break,
            };
        }
        let at = self.at_expression(inner);
        let error = |message: String| Diagnostic::new(Code::Immutable, at, message);
        match (&self.tree[inner].kind, self.result.target(inner)) {
            (E::Name(_), Some(Target::Local(local))) => self.assign_to(local, inner),
            (E::Name(_) | E::Swizzle { .. }, Some(Target::Item(constant))) => {
                let (name, text) = (constant.name(self.db), self.quote(inner));
                let error =
                    error(format!("cannot assign to the constant `{name}`")).label("a constant");
                let error = error.cause(constant.name_place(self.db), "defined here");
                self.report(error.hint(format!("copy it first: `var {name} = {text};`")));
            }
            _ if found.is_unknown() => {}
            _ => {
                let error =
                    error("cannot assign to this expression".into()).label("not a variable");
                return self.report(error.hint("assign to a `var`, or to a part of one"));
            }
        }
        found
    }

    fn refuse_repeats(&mut self, letters: &str, tokens: Tokens) {
        let is_repeat = |&(index, letter): &(usize, char)| {
            letters[..index]
                .chars()
                .any(|it| component(it) == component(letter))
        };
        if let Some((_, letter)) = letters.char_indices().find(is_repeat) {
            let message = format!("`{letters}` assigns to `{letter}` twice");
            let error = Diagnostic::new(Code::Swizzle, self.at(tokens), message)
                .label("a repeated component");
            self.report(error.hint("name each component at most once"));
        }
    }

    /// The `let` or `var` that declares a local.
    pub(super) fn keyword_of(&self, local: LocalId) -> Option<Place<'db>> {
        // Statements are in the order of their ends.
        let (statements, name) = (&self.tree.statements, self.tree[local].name.tokens);
        let owner = statements.partition_point(|it| it.tokens.end <= name.start);
        statements.get(owner).map(|it| self.at(it.tokens.first()))
    }

    fn assign_to(&mut self, local: LocalId, at: ExpressionId) {
        let was_assigned =
            std::mem::replace(&mut self.result.locals[local.index()].is_assigned, true);
        let (name, kind) = (&self.tree[local].name, self.tree[local].kind);
        if kind == LocalKind::Var {
            return self.assignments.push(local);
        }
        // One edit cures every assignment to the name.
        if was_assigned {
            return;
        }
        let text = &name.text;
        let error = |what: &str| {
            let message = format!("cannot assign to `{text}`, which is {what}");
            let error = Diagnostic::new(Code::Immutable, self.at_expression(at), message);
            error
                .label("assigned to here")
                .cause(self.at(name.tokens), "declared here")
        };
        let copy = format!("var {text} = {text};");
        let error = match (kind, self.tree.function()) {
            (LocalKind::Parameter, Some(function)) => {
                let first = Tokens::one(self.tree[function.body].tokens.start + 1);
                let word = self.item.quote(self.db, first);
                let shadowed = match self.item.indentation(self.db, first) {
                    Some(indentation) => format!("{copy}\n{indentation}{word}"),
                    None => format!("{copy} {word}"),
                };
                let advice = format!("shadow it first: `{copy}`");
                error("a parameter").sure_fix(advice, [(self.at(first), &*shadowed)])
            }
            (LocalKind::LoopIndex, _)
                if self.result.locals[local.index()].initializer.is_some() =>
            {
                error("a copy of an element")
                    .hint("to change the array, count through `0..len(a)` and assign to `a[i]`")
            }
            (LocalKind::LoopIndex, _) => {
                error("a loop index").hint(format!("copy it first: `{copy}`"))
            }
            _ => {
                let keyword = self.keyword_of(local);
                error("a `let`").fix(
                    "declare it with `var`",
                    keyword.map(|keyword| (keyword, "var")),
                )
            }
        };
        self.report(error);
    }
}
